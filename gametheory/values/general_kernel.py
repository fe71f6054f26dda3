"""The compiled loop for any moves that only take: mark each option's value, find the mex."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gametheory.support.compiled import compiled, inner
from gametheory.values.general_table import Program

U: Any = np.uint64
Array = NDArray[Any]

_LAST_STAMP = 0xFFFF


@compiled
def fill_tile(
    table: Array,
    shape: Array,
    start: Array,
    stop: Array,
    program: Program,
    seen: Array,
    loops: Array,
) -> None:
    """Fill the cells from `start` up to `stop` of the flat table.

    Args:
        seen: For each value, the stamp of the last cell that reached it; then the last stamp.
        loops: Room for the cell and its unknowns, and for the unknowns' upper bounds.
    """
    axes, values, cells = len(shape), loops[0], 1
    for axis in range(axes):
        values[axis] = start[axis]
        cells *= stop[axis] - start[axis]
    stamp: Any = np.int64(seen[-1])
    if stamp + cells > _LAST_STAMP:
        stamp = 0
        for value in range(len(seen)):
            seen[value] = 0
    seen[-1] = stamp + cells
    for _ in range(cells):
        stamp, moves = stamp + 1, False
        for case in range(len(program.depths)):
            moves |= _mark(table, axes, program, case, loops, seen, stamp)
        value = 1 if program.misere and not moves else 0
        while seen[U(value)] == stamp:
            value += 1
        index = 0
        for axis in range(axes):
            index = index * shape[axis] + values[axis]
        table[index] = value
        for axis in range(axes - 1, -1, -1):
            values[axis] += 1
            if values[axis] < stop[axis]:
                break
            values[axis] = start[axis]


@inner
def _mark(
    table: Array, axes: int, program: Program, case: int, loops: Array, seen: Array, stamp: int
) -> bool:
    """Stamp the values of one case's options. Returns whether there are any."""
    rows, levels, target = program.rows, program.levels[case], program.targets[case]
    depth, values, highs = program.depths[case], loops[0], loops[1]
    for row in range(levels[0], levels[1]):
        if _evaluate(rows[row], values, axes) < 0:
            return False
    if depth == 0:
        seen[table[_evaluate(target, values, axes)]] = stamp
        return True
    found, level = False, 0
    while level >= 0:
        column = axes + level
        low, high = -(1 << 62), 1 << 62
        for row in range(levels[level + 1], levels[level + 2]):
            rest, factor = _evaluate(rows[row], values, column), rows[row, column]
            if factor > 0:
                low = max(low, -rest if factor == 1 else -(rest // factor))
            else:
                high = min(high, rest if factor == -1 else rest // -factor)
        if low <= high and level < depth - 1:
            values[column], highs[column] = low, high
            level += 1
            continue
        if low <= high:
            found = True
            index = _evaluate(target, values, column) + low * target[column]
            stride = target[column]
            for _ in range(high - low + 1):
                seen[table[U(index)]] = stamp
                index += stride
        while level > 0 and values[axes + level - 1] == highs[axes + level - 1]:
            level -= 1
        if level == 0:
            break
        values[axes + level - 1] += 1
    return found


@inner
def _evaluate(row: Array, values: Array, known: int) -> int:
    total = row[-1]
    for column in range(known):
        total += row[U(column)] * values[U(column)]
    return total  # type: ignore[no-any-return]
