"""Games and a reference for the tests of stated claims."""

from functools import cache
from itertools import count, product

from gametheory import Move, VectorGame
from gametheory.symbols import amount, k

ROOK = (Move(k, 0), Move(0, k))


def game_of(*moves, **attributes):
    return type("Stated", (VectorGame,), {"moves": moves, **attributes})()


def ring(heaps):
    """Take any amounts from two neighbours."""

    def taking(*places):
        return Move(*(amount(places.index(p)) if p in places else 0 for p in range(heaps)))

    singles = (taking(place) for place in range(heaps))
    return game_of(*singles, *(taking(place, (place + 1) % heaps) for place in range(heaps)))


def true_values(game, total, misere=False):
    """The value of each position up to a total, in order, by the plain definition."""

    @cache
    def value(position):
        reached = set(map(value, game.options(position)))
        return 1 if misere and not reached else next(g for g in count() if g not in reached)

    cells = (p for p in product(range(total + 1), repeat=game.heaps) if sum(p) <= total)
    return {p: value(p) for p in sorted(cells, key=lambda p: (sum(p), p)) if game.exists(p)}
