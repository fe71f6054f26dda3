"""`period`: the least period of a one-heap game. Only `period_check` decides what is proved."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from math import inf
from typing import Literal, SupportsIndex

import numpy as np

from gametheory.errors import GameError
from gametheory.proof.kernel.period import Reach, proves, reach_of
from gametheory.rules.game import Game, require_game
from gametheory.rules.kind import kind_of
from gametheory.support.limits import position_limit
from gametheory.support.numerals import shorten
from gametheory.support.progress import progress
from gametheory.values.heaps.sequence import HeapSequence, Values, has_heap_values

FINDINGS = (
    "status",
    "preperiod",
    "period",
    "checked_up_to",
    "largest_value",
    "largest_at",
    "reason",
)

_FIRST_COUNT = 64
_WORK_PER_POSITION = 2_000  # turns the limit on positions into a few seconds of work
_COUNT_WITHOUT_THEOREM = 10_000


@dataclass(frozen=True)
class Periodicity:
    """What is known of the period of a game's values. Printing it gives that in words.

    Attributes:
        status: "proved" for all heaps, or "unknown".
        preperiod: The least n₀ with G(n + period) = G(n) for all n ≥ n₀, counting heap 0.
            None unless proved.
        period: The least period. None unless proved.
        reason: The theorem that proves it, or why nothing does.
        values: The values of the heaps that were looked at, from heap 0 on.
    """

    game: Game
    status: Literal["proved", "unknown"]
    preperiod: int | None
    period: int | None
    reason: str
    values: Values = field(repr=False, compare=False)

    @property
    def checked_up_to(self) -> int:
        """The last heap that was looked at."""
        return len(self.values) - 1

    @property
    def largest_value(self) -> int:
        """The largest value seen. With a proved period, the largest of all."""
        return int(self.values.max())

    @property
    def largest_at(self) -> int:
        """The first heap of the largest value."""
        return int(self.values.argmax())

    def as_data(self) -> dict[str, object]:
        """The findings as JSON data, without the values."""
        return {name: getattr(self, name) for name in FINDINGS}

    def __str__(self) -> str:
        if self.status == "proved":
            verdict = f"period {self.period} from heap {self.preperiod} on, proved"
        else:
            verdict = f"period unknown, checked up to heap {self.checked_up_to}"
        seen = "" if self.status == "proved" else " so far"
        largest = f"Largest value{seen}: {self.largest_value}, first at heap {self.largest_at}."
        return f"{self.game}: {verdict}.\n{self.reason}\n{largest}"

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def period(game: Game, *, up_to: int | None = None) -> Periodicity:
    """The least period and preperiod of the values of single heaps, if they can be proved.

    Args:
        game: A `HeapGame`, or any game on one heap.
        up_to: The last heap to look at. By default it stops after a few seconds of work, or
            at the [limit][gametheory.limits] on positions.

    Examples:
        >>> from gametheory import load_game
        >>> found = period(load_game("kayles"))
        >>> found.status, found.preperiod, found.period
        ('proved', 71, 12)
    """
    game = require_game(game).with_heaps(1)
    up_to = accept_up_to(up_to)
    effort = position_limit() * _WORK_PER_POSITION if up_to is None else inf
    sequence = HeapSequence(game, effort) if has_heap_values(game) else _TableSequence(game)
    reach = reach_of(game)
    if up_to is not None:
        last = up_to + 1
    else:
        last = position_limit() if reach else min(position_limit(), _COUNT_WITHOUT_THEOREM)
    count = min(last, _FIRST_COUNT)
    with progress("period", last, "heaps") as advance:
        while True:
            sequence.extend(count, advance)
            values = sequence.values
            if reach and (found := _candidate(reach, values)) and proves(reach, values, *found):
                return Periodicity(game, "proved", *found, _theorem(reach, *found), values)
            if count == last or sequence.work > effort:
                return Periodicity(game, "unknown", None, None, _obstacle(reach, values), values)
            count = min(last, count + count // 4)


def accept_up_to(up_to: object) -> int | None:
    """A caller's last heap, if there is one."""
    if up_to is None:
        return None
    if not isinstance(up_to, SupportsIndex):
        raise GameError(f"cannot look up to {shorten(repr(up_to))}; give an int, such as 10**6")
    if int(up_to) < 0:
        raise GameError("cannot look up to a negative heap; give 0 or more")
    return int(up_to)


class _TableSequence:
    """The values of a one-heap game that is no `HeapGame`, read from its table."""

    def __init__(self, game: Game) -> None:
        if kind_of(game).loose_heaps:
            raise GameError(
                f"{game} may split heaps, and misère values do not XOR, so no period could be "
                "proved; use table for its first values"
            )
        if game.heaps != 1:
            raise GameError(
                f"{game} is not played on single heaps, so it has no period; "
                "use table, or discover for a game on several heaps"
            )
        self._game = game
        self.values: Values = np.zeros(0, np.uint32)
        self.work = 0

    def extend(self, count: int, advance: Callable[[int], object]) -> None:
        from gametheory.values.table import grundy_table

        known = len(self.values)
        self.values = np.ma.filled(grundy_table(self._game, count), 0).astype(np.uint32)
        self.work += count * _WORK_PER_POSITION // 10
        advance(count - known)


def _candidate(reach: Reach, values: Values) -> tuple[int, int] | None:
    """The least period that these values could prove, after its preperiod.

    A true period repeats the same stretch as each of its multiples, so the least shift that
    repeats the stretch is, once proved, the least period.
    """
    latest = (len(values) - reach.taken) // reach.pieces  # for preperiod + period
    shift = _least_shift(values, len(values) - latest) if 0 < latest < len(values) else None
    if shift is None:
        return None
    differs = np.flatnonzero(values[:-shift] != values[shift:])
    return (int(differs[-1]) + 1 if len(differs) else 0), shift


def _least_shift(values: Values, length: int) -> int | None:
    """The least distance at which the last `length` values occur earlier too."""
    narrow = np.min_scalar_type(int(values.max()))
    backwards, size = values[::-1].astype(narrow).tobytes(), narrow.itemsize
    ending, at = backwards[: length * size], 0
    while (at := backwards.find(ending, at + 1)) > 0:  # takes linear time
        if at % size == 0:
            return at // size
    return None


def _theorem(reach: Reach, preperiod: int, shift: int) -> str:
    name = "the window argument" if reach.pieces == 1 else "the Guy–Smith theorem"
    last = reach.heaps_needed(preperiod, shift) - 1
    return f"The values repeat up to heap {last}, and so for ever by {name}."


def _obstacle(reach: Reach | None, values: Values) -> str:
    if reach is None:
        obstacle = "No periodicity theorem covers these rules"
    else:
        obstacle = "No period holds for long enough to be proved; --up-to looks further"
    if len(values) >= _FIRST_COUNT and (shift := _least_shift(values, len(values) // 2)):
        return f"{obstacle}. The later half repeats at distance {shift}, which may not last."
    return f"{obstacle}."
