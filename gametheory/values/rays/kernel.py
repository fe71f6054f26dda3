"""The compiled loop for rays and fixed moves.

Each line of the table along a ray has a bitset of the values that its next cell can reach,
and a summary with one bit for each full word. A cell's value is the first zero in the OR
of its lines, and the summaries find it in about two word reads.

Bitsets are stored word by word, `bits[word * lines + line]`, so that neighbouring cells,
whose values are close, share cache lines. Indices are unsigned, which spares Numba the
test for negative ones; `U` converts.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.tuple import tuple_setitem
from numpy.typing import NDArray

from gametheory.support.bits import trailing_zeros
from gametheory.support.compiled import compiled

U: Any = np.uint64
Array = NDArray[Any]

# Columns of `rays`, one row for each family of parallel rays.
FIRST_LINE, RING, PUSHES, RAY_GUARD = range(4)
# Columns of `lookups`, one row for each offset. RAY is -1 for a fixed move.
RAY, GUARD, BACK, OFFSET = range(4)
NO_LINE = 0  # stays empty, and stands in for the line of a ray that is switched off
_NEVER = 1 << 62


@compiled
def fill_tile(
    table: Array,
    shape: Array,
    start: Array,
    stop: Array,
    lines: Any,
    rays: Array,
    line_parts: Array,
    lookups: Array,
    pulled: int,
    fixed: int,
    guards: Array,
    bits: Array,
    summary: Array,
    low: Array,
    scratch: Array,
    misere: bool,
    upper_half: bool,
    extras: bool | None,
) -> None:
    """Fill the cells from `start` up to `stop` of the flat table.

    Args:
        lines: A tuple with one entry for each ray. Its length lets the loops unroll.
        line_parts: For each ray and each coordinate on each axis, its share of the line's number.
        lookups: First the `pulled` offsets, whose values a cell adds to its lines on arrival;
            then, up to `fixed`, the fixed moves; then the offsets equal to their ray's step,
            which need no lookup because each cell pushes its own value.
        guards: For each cell of the tile, a bit for each guard that holds; empty without guards.
        low: For each line, how many of its first summary words are full.
        scratch: An empty bitset, for the values that fixed moves reach.
        extras: None if there are only plain rays: no lookup, guard or misère play. Numba then
            compiles the loop without them.
    """
    one, last, count = U(1), len(shape) - 1, U(len(low))
    width = stop[last] - start[last]
    cell = start.copy()
    reach = np.empty(len(lookups), np.int64)  # the first column where each offset fits
    row_lines = np.empty((len(lines), width), np.uint64)
    plain = extras is None
    guarded = not plain and len(guards) > 0
    if plain:
        pulled, fixed, misere = 0, 0, False
    for row in range(_count_rows(start, stop)):
        base = _locate_row(cell, shape, start, stop, row, lookups, reach)
        _number_lines(cell, shape, rays, line_parts, row_lines)
        first = start[last]
        if upper_half:
            first = max(first, cell[0])
            for y in range(start[last], first):
                table[U(base + y)] = table[U(y * shape[1] + cell[0])]
        for y in range(first, stop[last]):
            column = U(y - start[last])
            holds = guards[U(row * width) + column] if guarded else one
            for index in range(pulled):
                if y >= reach[U(index)]:
                    seen = U(table[U(base + y - lookups[U(index), BACK])])
                    line = row_lines[U(lookups[U(index), RAY]), column]
                    place = (seen >> U(6)) * count + line
                    merged = bits[place] | one << (seen & U(63))
                    bits[place] = merged
                    if not ~merged:
                        _mark_full(summary, low, line, seen >> U(6))
            for index in range(pulled, fixed):
                if y >= reach[U(index)] and holds & U(lookups[U(index), GUARD]):
                    seen = U(table[U(base + y - lookups[U(index), BACK])])
                    scratch[seen >> U(6)] |= one << (seen & U(63))

            group = U(0)
            for ray in range(len(lines)):
                line = row_lines[ray, column]
                if guarded and not holds & U(rays[ray, RAY_GUARD]):
                    line = U(NO_LINE)
                lines = tuple_setitem(lines, ray, line)
                group = max(group, U(low[line]))
            free = word = U(0)
            while not free:
                full = U(0)
                for ray in range(len(lines)):
                    full |= summary[group * count + lines[ray]]
                candidates = ~full
                while candidates:
                    word = group << U(6) | U(trailing_zeros(candidates))
                    taken = U(0) if plain else scratch[word]
                    for ray in range(len(lines)):
                        taken |= bits[word * count + lines[ray]]
                    free = ~taken
                    if free:
                        break
                    candidates &= candidates - one
                group += one
            bit = U(trailing_zeros(free))
            if misere and not word | bit and not _has_move(y, holds, lookups, reach):
                bit = one
            table[U(base + y)] = word << U(6) | bit

            for ray in range(len(lines)):
                if plain or rays[ray, PUSHES]:
                    line = lines[ray] if plain else row_lines[ray, column]
                    merged = bits[word * count + line] | one << bit
                    bits[word * count + line] = merged
                    if not ~merged:
                        _mark_full(summary, low, line, word)
            for index in range(pulled, fixed):
                if y >= reach[U(index)]:
                    scratch[U(table[U(base + y - lookups[U(index), BACK])]) >> U(6)] = 0


@compiled
def recycle_tile(
    table: Array,
    shape: Array,
    start: Array,
    stop: Array,
    rays: Array,
    steps: Array,
    line_parts: Array,
    lookups: Array,
    bits: Array,
    summary: Array,
    low: Array,
) -> None:
    """Empty the bitsets of the lines that end in this tile, if their numbers are used again."""
    cell, reach = start.copy(), np.empty(len(lookups), np.int64)
    row_lines = np.empty((len(rays), stop[-1] - start[-1]), np.uint64)
    for row in range(_count_rows(start, stop)):
        _locate_row(cell, shape, start, stop, row, lookups, reach)
        _number_lines(cell, shape, rays, line_parts, row_lines)
        for ray in range(len(rays)):
            if rays[ray, RING] >= 0:
                _recycle(
                    table, shape, cell, row_lines[ray], ray, steps, lookups, bits, summary, low
                )


@compiled
def _count_rows(start: Array, stop: Array) -> int:
    rows = 1
    for axis in range(len(start) - 1):
        rows *= stop[axis] - start[axis]
    return rows


@compiled
def _locate_row(
    cell: Array, shape: Array, start: Array, stop: Array, row: int, lookups: Array, reach: Array
) -> int:
    """Set `cell` to the row's first cell and fill `reach`. Returns the index of column 0."""
    last = len(shape) - 1
    base, stride = 0, shape[last]
    for axis in range(last - 1, -1, -1):
        row, along = divmod(row, stop[axis] - start[axis])
        cell[axis] = start[axis] + along
        base += cell[axis] * stride
        stride *= shape[axis]
    for index in range(len(lookups)):
        reach[index] = lookups[index, OFFSET + last]
        for axis in range(last):
            if cell[axis] < lookups[index, OFFSET + axis]:
                reach[index] = _NEVER
    return base


@compiled
def _number_lines(
    cell: Array, shape: Array, rays: Array, line_parts: Array, row_lines: Array
) -> None:
    """Fill in the line along each ray through each cell of the row."""
    for ray in range(len(rays)):
        outer = skip = 0
        for axis in range(len(shape) - 1):
            outer += line_parts[ray, skip + cell[axis]]
            skip += shape[axis]
        skip += cell[-1]
        ring, first = rays[ray, RING], rays[ray, FIRST_LINE]
        for column in range(row_lines.shape[1]):
            row_lines[ray, column] = first + ((outer + line_parts[ray, U(skip + column)]) & ring)


@compiled
def _mark_full(summary: Array, low: Array, line: Any, word: Any) -> None:
    count = U(len(low))
    summary[(word >> U(6)) * count + line] |= U(1) << (word & U(63))
    while not ~summary[U(low[line]) * count + line]:
        low[line] += 1


@compiled
def _has_move(y: int, holds: Any, lookups: Array, reach: Array) -> bool:
    for index in range(len(lookups)):
        if y >= reach[index] and holds & U(lookups[index, GUARD]):
            return True
    return False


@compiled
def _recycle(
    table: Array,
    shape: Array,
    cell: Array,
    lines: Array,
    ray: int,
    steps: Array,
    lookups: Array,
    bits: Array,
    summary: Array,
    low: Array,
) -> None:
    """Empty the bitsets of the lines that end in this row, by walking back along them."""
    last, count = len(shape) - 1, len(low)
    first = shape[last] - steps[ray, last] - cell[last]
    here = back = 0
    for axis in range(last + 1):
        if axis < last and cell[axis] + steps[ray, axis] >= shape[axis]:
            first = 0
        here = here * shape[axis] + cell[axis]
        back = back * shape[axis] + steps[ray, axis]
    for column in range(max(first, 0), len(lines)):
        line = np.int64(lines[column])
        low[line] = 0
        for index in range(-1, len(lookups)):  # -1 is for the values that the line pushed
            if index >= 0 and lookups[index, RAY] != ray:
                continue
            length = _NEVER
            for axis in range(last + 1):
                room = cell[axis] + (column if axis == last else 0)
                room -= lookups[index, OFFSET + axis] if index >= 0 else 0
                if room < 0:
                    length = 0
                elif steps[ray, axis]:
                    length = min(length, room // steps[ray, axis] + 1)
            end = here + column - (lookups[index, BACK] if index >= 0 else 0)
            for distance in range(length):
                word = np.int64(table[end - distance * back]) >> 6
                bits[word * count + line] = summary[(word >> 6) * count + line] = 0
