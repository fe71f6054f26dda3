"""A user's rules. The stored survey holds this file's hash, so it must never change."""

from sympy import sqrt

from gametheory import BeattyPairs, Game, HeapGame, Move, Take, VectorGame
from gametheory.symbols import k


class Wrong(VectorGame):
    moves = (Move(k, 0), Move(0, k), Move(k, k))
    p_positions = BeattyPairs(sqrt(2))


class King(VectorGame):
    moves = (Move(1, 0), Move(0, 1), Move(1, 1))


class Officers(HeapGame):
    moves = (Take(1, leave=(1, 2)),)


class Halving(Game):
    heaps = 1

    def options(self, position):
        (n,) = position
        return [(n - 1,), (n // 2,)] if n else []
