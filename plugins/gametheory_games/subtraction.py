"""Subtraction games."""

from dataclasses import dataclass
from math import isqrt

from gametheory import GameError, HeapGame, Take


@dataclass(frozen=True)
class Subtraction(HeapGame):
    """Take from one heap a number of tokens that is in a given set.

    The value of a heap depends only on the few values before it, so the values of every such
    game are periodic in the end.
    """

    amounts: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not self.amounts:
            raise GameError("the subtraction set is empty; list it, as in subtraction:1,3,4")
        if min(self.amounts) < 1:
            raise GameError("a subtraction set holds only numbers from 1 up; try subtraction:1,3,4")
        object.__setattr__(self, "amounts", tuple(sorted(set(self.amounts))))

    @property
    def moves(self) -> list[Take]:
        return [Take(self.amounts)]

    def __str__(self) -> str:
        return f"Subtraction game {{{', '.join(map(str, self.amounts))}}}"


@dataclass(frozen=True)
class AllBut(HeapGame):
    """Take from one heap any number of tokens that is not in a given set.

    The values grow for ever, and in the end they rise by a constant, the saltus, in each period.
    """

    amounts: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not self.amounts or min(self.amounts) < 1:
            raise GameError("list the barred amounts, each from 1 up, as in all-but:2,3")
        object.__setattr__(self, "amounts", tuple(sorted(set(self.amounts))))

    @property
    def moves(self) -> list[Take]:
        return [Take(all_but=self.amounts)]

    def __str__(self) -> str:
        return f"Subtraction of all but {{{', '.join(map(str, self.amounts))}}}"


class SubtractASquare(HeapGame):
    """Take a square number of tokens from one heap: 1, 4, 9, 16, …

    The values are never periodic. If they had period p, a large heap and the one p² above it
    would have the same value, although they are one move apart.

    References:
        The On-Line Encyclopedia of Integer Sequences, A014586 (values) and A030193 (P-positions).
    """

    title = "Subtract a square"
    moves = (Take(lambda amount: isqrt(amount) ** 2 == amount),)
