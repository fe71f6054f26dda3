"""The data to guess from: every position of each value in ever larger boxes."""

from itertools import count

import numpy as np

from gametheory.errors import TooLargeError
from gametheory.proof.kernel.automata.budget import afford
from gametheory.proof.kernel.automata.dfa import Automaton
from gametheory.proof.methods import rules_of
from gametheory.rules.game import Game
from gametheory.rules.normal_form import Rules
from gametheory.values.level_sets import Points, level_sets
from gametheory.values.table import grundy_table

MAX_ROWS = 2**24
MAX_POSITIONS = 2**26

_FIRST_ROWS = 256
_FIRST_CELLS = 4096
_POINTS_TO_TRY = 20_000


class Sample:
    """The positions with every heap below `size`, one value at a time."""

    def __init__(self, game: Game, size: int) -> None:
        self.size = size
        self._levels = (
            level_sets(rules_of(game), size, _watch) if rules_of(game).domain is None else None
        )
        if self._levels is None:
            _watch(size ** rules_of(game).heaps)
            table = grundy_table(game, size)
            self._levels = (
                np.argwhere(np.ma.filled(table == value, False)).astype(np.int32)
                for value in count()
            )
        self._found: list[Points] = []

    def of_value(self, value: int) -> Points:
        """In lexicographic order."""
        while len(self._found) <= value:
            self._found.append(next(self._levels))
        return self._found[value]


def sample_sizes(rules: Rules) -> list[int]:
    if level_sets(rules, 256) is not None:
        return [4**power for power in range(4, 13) if 4**power <= MAX_ROWS]
    size = min(
        max(4, round(_FIRST_CELLS ** (1 / rules.heaps))), _FIRST_ROWS if rules.only_takes else 16
    )
    return [
        size << power
        for power in range(16)
        if (size << power) ** rules.heaps <= 2 ** (22 if rules.heaps < 3 else 26)
    ]


def first_misfit(guess: Automaton, points: Points, size: int) -> int:
    """A bound on the heaps within which the guess differs from the data; 0 if none is seen.

    The guess must accept a spread of the points, and as many words of each length as there are.
    """
    numeration = guess.numeration
    places = numeration.places(numeration.length(size))
    largest = np.maximum.reduce(list(points.T))
    afford(work=len(points) // 64 + len(places) * (_POINTS_TO_TRY + guess.table.size) // 64)
    totals = np.bincount(np.searchsorted(places, largest, "right"), minlength=len(places)).cumsum()
    ways = (np.arange(len(guess)) == 0).astype(float)
    for length, place in enumerate(places):
        whole = place <= size and length % numeration.period == 0
        if whole and ways[guess.accepting].sum() != totals[length]:
            return place
        ways = np.bincount(guess.table.ravel(), ways.repeat(guess.table.shape[1]), len(guess))
    stride = 1 + len(points) // _POINTS_TO_TRY
    rest, states = points[::stride].astype(np.int64), np.zeros(len(points[::stride]), np.int64)
    letter = numeration.digits ** np.arange(points.shape[1])[::-1]
    for place in reversed(places[:-1]):
        digits, rest = np.divmod(rest, place)
        states = guess.table[states, digits @ letter]
    missed = largest[::stride][~guess.accepting[states]]
    return int(missed.min()) + 1 if len(missed) else 0


def _watch(held: int) -> None:
    afford(work=10_000)
    if held > MAX_POSITIONS:
        raise TooLargeError(f"the data stops at {MAX_POSITIONS:,} positions")


def samples(game: Game):  # type: ignore[no-untyped-def]
    return (Sample(game, size) for size in sample_sizes(rules_of(game)))
