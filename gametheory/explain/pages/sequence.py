"""The values of a game whose table has one axis, laid out so that their period shows."""

from dataclasses import dataclass

from gametheory.explain.pages.study import Study

_MAX_CHART = 1500
_CHART_WITHOUT_PERIOD = 400
_ROW_WITHOUT_PERIOD = 20
_MAX_ROW = 40
_MAX_ROWS = 12


@dataclass(frozen=True)
class Sequence:
    """The first values. `period` and `preperiod` are None unless they are proved.

    Attributes:
        values: From heap 0 on, with None where the heap is no position.
    """

    values: list[int | None]
    period: int | None = None
    preperiod: int | None = None
    saltus: int = 0

    @property
    def points(self) -> list[tuple[int, int]]:
        return [(heap, value) for heap, value in enumerate(self.values) if value is not None]

    @property
    def top(self) -> int:
        return max((value for _, value in self.points), default=0) or 1

    @property
    def repeats(self) -> range:
        """The heaps in the chart at which a period starts."""
        if self.period is None or self.preperiod is None:
            return range(0)
        return range(self.preperiod, len(self.values), self.period)

    @property
    def width(self) -> int:
        """The length of a row of the table: a multiple of the period, if that fits."""
        if self.period is None or self.period > _MAX_ROW:
            return min(len(self.values), _ROW_WITHOUT_PERIOD)
        return self.period * max(1, _ROW_WITHOUT_PERIOD // 2 // self.period)

    @property
    def rows(self) -> list[tuple[int, list[int | None]]]:
        most = _MAX_ROWS if self.period else _MAX_ROWS // 2
        starts = range(0, len(self.values), self.width)[:most]
        return [(start, self.values[start : start + self.width]) for start in starts]

    def ticks(self, last: int) -> range:
        """Round numbers for an axis that ends at `last`."""
        steps = (unit * 10**power for power in range(last + 1) for unit in (1, 2, 5))
        return range(0, last + 1, next(step for step in steps if last <= 8 * step))


def sequence_of(study: Study) -> Sequence | None:
    found = study.periodicity
    if found and found.period is not None and found.preperiod is not None:
        start, period = found.preperiod, found.period
        count = min(_MAX_CHART, max(40, start + 3 * period))
        values = [int(value) for value in found.values[: start + period][:count]]
        while len(values) < count:
            values.append(values[-period] + (found.saltus or 0))
        return Sequence([*values], period, start, found.saltus or 0)
    if study.table is not None and study.table.ndim == 1:
        return Sequence(study.table[:_CHART_WITHOUT_PERIOD].tolist())
    return None
