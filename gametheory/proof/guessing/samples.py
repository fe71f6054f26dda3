"""The data to guess from: every position of each value in ever larger boxes."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from gametheory.errors import TooLargeError
from gametheory.proof.kernel.automata.budget import afford, seconds_left
from gametheory.proof.methods import rules_of
from gametheory.rules.game import Game
from gametheory.values.level_sets import Points, level_sets
from gametheory.values.table import Table, grundy_table

MAX_ROWS = 2**24
MAX_POSITIONS = 2**26  # held at once, as members or as the cells of a table

_FIRST_ROWS = 256
_FIRST_CELLS = 4096


@dataclass
class Sample:
    """The positions with every heap below `size`, one value at a time."""

    size: int
    _levels: Iterator[Points]
    _found: list[Points] = field(default_factory=list)

    def of_value(self, value: int) -> Points:
        """In lexicographic order."""
        while len(self._found) <= value:
            self._found.append(next(self._levels))
        return self._found[value]


def samples(game: Game) -> Iterator[Sample]:
    """Larger and larger samples, until a `TooLargeError` says which limit ends them."""
    rules, size = rules_of(game), _FIRST_ROWS
    while (levels := level_sets(rules, size, _watch)) is not None:
        yield Sample(size, levels)
        if size == MAX_ROWS:
            raise TooLargeError(f"the data stops at {MAX_ROWS:,} rows")
        size *= 4
    yield from _tables(game)


def _watch(held: int) -> None:
    afford()
    if held > MAX_POSITIONS:
        raise TooLargeError(f"the data stops at {MAX_POSITIONS:,} positions")


def _tables(game: Game) -> Iterator[Sample]:
    """A table cannot be stopped halfway, so none is begun that is likely to end too late."""
    rules = rules_of(game)
    size = max(4, round(_FIRST_CELLS ** (1 / rules.heaps)))
    size = min(size, _FIRST_ROWS if rules.only_takes else 16)
    growth = 2 ** (rules.heaps + max((case.amounts for case in rules.cases), default=0))
    while True:
        _watch(size**rules.heaps)
        table, seconds = _timed_table(game, size)
        yield Sample(size, (_cells(table, value) for value in count()))
        if seconds < seconds_left() < growth * seconds:  # compiling may have taken that time
            _, seconds = _timed_table(game, size)
        if seconds_left() < growth * seconds:
            raise TooLargeError("a larger table would take too long; raise --time-limit")
        size *= 2


def _timed_table(game: Game, size: int) -> tuple[Table, float]:
    start = time.monotonic()
    return grundy_table(game, size), time.monotonic() - start


def _cells(table: Table, value: int) -> Points:
    return np.argwhere(table == value).astype(np.int32)
