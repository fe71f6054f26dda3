"""Evaluates conditions on the position for a whole tile at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gametheory.rules.inequalities import Loops, Row
from gametheory.values.rays.form import Guard
from gametheory.values.tiles import Corner


def guard_bits(guards: Sequence[Guard], start: Corner, stop: Corner) -> NDArray[np.uint64]:
    """For each cell of a tile, bit 0 and one further bit for each guard that holds."""
    if not guards:
        return np.empty(0, np.uint64)
    heaps = np.ix_(*map(np.arange, start, stop))
    bits = np.ones(np.subtract(stop, start), np.uint64)
    for index, guard in enumerate(guards):
        for loops in guard:
            bits |= _holds(loops, list(heaps)) * np.uint64(2 << index)
    return bits.reshape(-1)


def _holds(loops: Loops, values: list[NDArray[Any]]) -> NDArray[np.bool_]:
    """Where one alternative of a guard holds. Each quotient can only be its lower bound."""
    holds = np.ones((), np.bool_)
    for column, rows in enumerate(loops.levels, loops.given):
        bounds = [-(_evaluate(row, values) // row[column]) for row in rows if row[column] > 0]
        values.append(np.maximum.reduce(np.broadcast_arrays(*bounds)))
    for row in (*loops.guard, *(row for rows in loops.levels for row in rows)):
        holds = holds & (_evaluate(row, values) >= 0)
    return holds


def _evaluate(row: Row, values: list[NDArray[Any]]) -> NDArray[Any]:
    terms = (factor * value for factor, value in zip(row[:-1], values, strict=False) if factor)
    return sum(terms, start=np.array(row[-1]))
