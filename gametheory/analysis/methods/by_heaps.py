"""Values as the XOR of single heaps, read from their table or from a proved period."""

from collections.abc import Iterator
from functools import reduce
from itertools import count
from operator import xor

import numpy as np

from gametheory.analysis.methods.evaluation import Evaluation, UnlistedOptionsError
from gametheory.analysis.period import Periodicity, period
from gametheory.errors import TooLargeError
from gametheory.proof.kernel.period import reach_of
from gametheory.rules.game import Game, Position, normal_form
from gametheory.rules.heap_game import HeapGame, Heaps, after_move, pieces_of, takes_of
from gametheory.rules.kind import kind_of
from gametheory.rules.take import Pieces, Take, partitions
from gametheory.support.limits import position_limit
from gametheory.values.heaps.sequence import has_heap_values, heap_values

_MAX_TRIED = 200_000


def evaluate(game: Game, position: Position) -> Evaluation | None:
    """For a `HeapGame`, and for a heap too large to tabulate in a one-heap vector game."""
    inner = kind_of(game).base
    if not isinstance(inner, HeapGame):
        return _evaluate_vector(game, position)
    if not has_heap_values(game) or (kind_of(game).misere and sum(map(bool, position)) > 1):
        return None
    known = _Known(_values_reaching(game, max(position)))
    if kind_of(game).misere:  # one heap at most is left, and an empty one has value 1
        grundy = known.value(max(position))
        return Evaluation(
            known.method,
            grundy,
            lambda value: (o for o in game.options(position) if known.value(max(o)) == value),
        )
    grundy = known.total(position)

    def options_with_value(value: int) -> Iterator[Heaps]:
        complete = True
        for heap in dict.fromkeys(position):
            seen = set()
            try:
                for pieces in known.moves(inner, heap, known.value(heap) ^ grundy ^ value):
                    if pieces not in seen:
                        seen.add(pieces)
                        yield after_move(position, heap, pieces)
            except UnlistedOptionsError:
                complete = False
        if not complete:
            raise UnlistedOptionsError

    return Evaluation(known.method, grundy, options_with_value)


def _evaluate_vector(game: Game, position: Position) -> Evaluation | None:
    if game.heaps != 1 or normal_form(game) is None or position[0] < position_limit():
        return None
    if reach_of(game) is None or (found := period(game)).status != "proved":
        return None
    known = _Known(found)
    return Evaluation(
        known.method,
        known.value(*position),
        lambda value: (o for o in game.options(position) if known.value(*o) == value),
    )


def _values_reaching(game: Game, heap: int) -> Periodicity:
    """A proved period, or else the values up to this heap."""
    provable, within_limit = reach_of(game) is not None, heap < position_limit()
    if within_limit and not provable:
        return Periodicity(game, "unknown", None, None, "", heap_values(game, heap + 1))
    if within_limit:
        return period(game, up_to=heap)
    found = period(game) if provable else None
    if found and found.status == "proved":
        return found
    why = f"none showed up to heap {found.checked_up_to:,}" if found else "no theorem gives one"
    raise TooLargeError(
        f"a heap of {position_limit():,} or more in {game} needs a proved period, and {why}; "
        "raise the limit with --max-positions (in Python, gametheory.limits)"
    )


class _Known:
    """The value of each heap that a table holds, and with a period of every heap."""

    def __init__(self, found: Periodicity) -> None:
        self._values = found.values
        self._start, self._period = max(1, found.preperiod or 0), found.period or 0
        self.method = "values of single heaps"
        if found.period:
            self.method = f"proved period {found.period} from heap {found.preperiod}"

    def value(self, heap: int) -> int:
        if heap >= len(self._values):
            heap = self._start + (heap - self._start) % self._period
        return int(self._values[heap])

    def total(self, heaps: Heaps) -> int:
        return reduce(xor, map(self.value, heaps), 0)

    def moves(self, game: HeapGame, heap: int, value: int) -> Iterator[Pieces]:
        """What the moves on one heap leave, where that has the given value."""
        if value >= 2 << int(self._values.max()).bit_length():
            return
        if (takes := takes_of(game)) is None:
            yield from (p for p in pieces_of(game, heap) if self.total(p) == value)
            return
        for count_left in sorted({heaps for take in takes for heaps in take.leave}):
            for take in takes:
                if count_left in take.leave:
                    yield from self._moves_of(take, count_left, heap, value)

    def _moves_of(self, take: Take, count_left: int, heap: int, value: int) -> Iterator[Pieces]:
        for amount in take.amounts(heap):
            rest = heap - amount
            if count_left == 2:
                most = (rest - take.unequal) // 2
                yield from ((first, rest - first) for first in self._splits(rest, most, value))
                continue
            for tried, pieces in enumerate(partitions(rest, count_left, take.unequal)):
                if tried == _MAX_TRIED:
                    raise UnlistedOptionsError
                if self.total(pieces) == value:
                    yield pieces

    def _splits(self, rest: int, most: int, value: int) -> Iterator[int]:
        """The smaller pieces, up to `most`, of the splits of `rest` that have the value."""
        values, start, step = self._values, self._start, self._period
        if rest < len(values):
            firsts = np.arange(1, most + 1)
            yield from firsts[values[firsts] ^ values[rest - firsts] == value].tolist()
            return
        # The larger piece is past the preperiod, so a hit that is past it too recurs each period.
        firsts = np.arange(1, min(start + step, most + 1))
        seconds = start + ((rest - start) % step - firsts) % step
        hits = firsts[values[firsts] ^ values[seconds] == value].tolist()
        yield from hits
        recurring = [first for first in hits if first >= start]
        for shift in count(step, step) if recurring else ():
            for first in recurring:
                if first + shift > most:
                    return
                yield first + shift
