"""Plans a table for any moves that only take, and runs the general kernel over it."""

from collections.abc import Sequence
from functools import cached_property
from math import prod
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gametheory.rules.cases import Case
from gametheory.rules.inequalities import Row, evaluate
from gametheory.rules.normal_form import Rules
from gametheory.values.rays.form import Vector, cases_within
from gametheory.values.tiles import Corner, sweep, tile_shape

_LOOKUPS_PER_TILE = 1 << 24  # keeps a tile short enough for Ctrl-C
_MAX_TILE_CELLS = 1 << 12
_SECONDS_PER_LOOKUP = 0.6e-9
_LOOKUPS_PER_LOOP = 20  # what it costs to start a loop over an amount
_SAMPLES = 200


class GeneralPlan:
    """How to fill one table by trying every option."""

    def __init__(self, rules: Rules, shape: Vector, tile_cells: int | None = None) -> None:
        self._shape, self._misere = shape, rules.misere
        self._cases = list(cases_within(rules, shape))
        self.largest_value = sum(shape) - len(shape) + 1  # no play is longer
        cells = _LOOKUPS_PER_TILE // options_bound(self._cases, shape)
        self._tile = tile_shape(shape, tile_cells or min(cells, _MAX_TILE_CELLS))
        self.working_bytes = 16 * self.largest_value

    @cached_property
    def seconds(self) -> float:
        """An estimate for one core, from the options of some random cells."""
        random = Random(0)
        cells = [tuple(map(random.randrange, self._shape)) for _ in range(_SAMPLES)]
        lookups = sum(_sample_cost(case, cell, random) for case in self._cases for cell in cells)
        return _SECONDS_PER_LOOKUP * prod(self._shape) * lookups / _SAMPLES

    def fill(self, table: NDArray[Any], threads: int) -> None:
        from gametheory.values.general_kernel import fill_tile

        flat, shape, program = table.reshape(-1), np.array(self._shape), self._program()

        def fill(start: Corner, stop: Corner) -> None:
            seen = np.zeros(self.largest_value + 2, np.uint16)
            rows, levels, depths, targets = program
            corners = np.array(start), np.array(stop)
            fill_tile(flat, shape, *corners, rows, levels, depths, targets, seen, self._misere)

        sweep(self._shape, self._tile, fill, threads, self.seconds)

    def _program(self) -> list[NDArray[np.int64]]:
        """The kernel's `rows`, `levels`, `depths` and `targets`."""
        depths = [len(case.unknowns) for case in self._cases]
        deepest = max(depths, default=0)
        width = len(self._shape) + deepest + 1
        strides = [prod(self._shape[axis + 1 :]) for axis in range(len(self._shape))]

        def padded(row: Row) -> Row:
            return (*row[:-1], *[0] * (width - len(row)), row[-1])

        rows: list[Row] = []
        levels, targets = [], []
        for case in self._cases:
            bounds = [len(rows)]
            for level in (case.loops.guard, *case.loops.levels):
                rows += map(padded, level)
                bounds.append(len(rows))
            levels.append(bounds + [0] * (deepest + 2 - len(bounds)))
            columns = zip(*case.target, strict=True)
            targets.append(padded(tuple(sum(map(int.__mul__, c, strides)) for c in columns)))
        return [
            np.array(rows, np.int64).reshape(-1, width),
            np.array(levels, np.int64).reshape(-1, deepest + 2),
            np.array(depths, np.int64),
            np.array(targets, np.int64).reshape(-1, width),
        ]


def _sample_cost(case: Case, cell: Vector, random: Random) -> int:
    """The cost of a case's loops at a cell, as one random way down through them suggests."""
    cost, turns, point = 0, 1, cell
    if all(evaluate(row, cell) >= 0 for row in case.loops.guard):
        for _ in case.loops.levels:
            cost += turns * _LOOKUPS_PER_LOOP
            if not (span := case.loops.span(point)):
                return cost
            turns *= span.stop - span.start
            point = (*point, random.randrange(span.start, span.stop))
    return cost + turns


def options_bound(cases: Sequence[Case], shape: Vector) -> int:
    """Roughly the most options that a cell of the table has, and at least 1."""
    return max(1, sum(min(prod(shape), max(shape) ** case.amounts) for case in cases))


def fits_machine_integers(case: Case, shape: Vector) -> bool:
    """Whether 64 bits hold every sum that a kernel forms for this case."""
    sizes = list(shape)

    def size(row: Row) -> int:
        return sum(abs(a) * b for a, b in zip(row[:-1], sizes, strict=False)) + abs(row[-1])

    for column, rows in enumerate(case.loops.levels, case.heaps):
        sizes.append(max(size(row) // abs(row[column]) + 1 for row in rows))
    rows = (*case.rows, *case.loops.guard, *(row for level in case.loops.levels for row in level))
    return max(prod(shape) * sum(map(size, case.target)), *map(size, rows), 0) < 1 << 62
