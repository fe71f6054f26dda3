"""Plans a table of rays and fixed moves, and runs the bitset kernel over it."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gametheory.rules.normal_form import Rules
from gametheory.rules.symmetry import is_symmetric
from gametheory.values.guards import guard_bits
from gametheory.values.rays.form import FixedMoves, Guard, RayForm, Rays, Vector, ray_form
from gametheory.values.rays.lines import Lines
from gametheory.values.tiles import Corner, sweep, tile_shape

_TILE_CELLS = 1 << 16
_MAX_CROSSED_EDGE = 256
_SHORT_RAY = 4  # a ray with no more cells than this is cheaper as fixed moves
_MAX_GUARDS = 62
_MAX_RAYS = 32


class RayPlan:
    """How to fill one table with the bitset kernel."""

    def __init__(self, rules: Rules, form: RayForm, shape: Vector, tile_cells: int) -> None:
        self._shape, self._misere = shape, rules.misere
        self._rays, self._fixed = _fit(form, shape)
        self._guards = list(
            ({rays.guard for rays in self._rays} | {moves.guard for moves in self._fixed}) - {()}
        )
        self._upper_half = (
            len(shape) == 2
            and shape[0] == shape[1]
            and all(self._mirror_of(rays) is not None for rays in self._rays)
            and is_symmetric(rules)
        )
        self._tile = tile_shape(shape, tile_cells)
        if self._upper_half:
            self._tile = (min(self._tile),) * 2
        if len(shape) > 1 and any(
            sum(rays.step) > rays.step[np.argmax(shape)] for rays in self._rays
        ):
            # Along a strip, each line that crosses a tile needs a bitset.
            self._tile = tuple(min(edge, _MAX_CROSSED_EDGE) for edge in self._tile)
        self._lines = [Lines.of(rays.step, shape, self._tile) for rays in self._rays]
        self._first_lines, self._line_count = self._allocate()
        options = sum(len(moves.offsets) for moves in self._fixed) + sum(
            len(rays.offsets) * _length(rays.step, shape) for rays in self._rays
        )
        # A value is at most the number of options, and at most the length of the longest play.
        self.largest_value = min(options, sum(shape) - len(shape)) + 1
        self._words = self.largest_value // 64 + 1

    @staticmethod
    def of(rules: Rules, shape: Vector, tile_cells: int | None = None) -> "RayPlan | None":
        """The plan, or None if the rules are not rays and fixed moves."""
        if (form := ray_form(rules, shape)) is None:
            return None
        # A small table needs small tiles, or its waves would not be worth sharing.
        cells = tile_cells or max(_TILE_CELLS // 4, min(_TILE_CELLS, prod(shape) // 64))
        plan = RayPlan(rules, form, shape, cells)
        return plan if len(plan._guards) <= _MAX_GUARDS and len(plan._rays) <= _MAX_RAYS else None

    @property
    def working_bytes(self) -> int:
        """The memory that filling takes, besides the table."""
        bitsets = self._line_count * (self._words + self._words // 64 + 3)
        return 8 * (bitsets + 3 * len(self._rays) * sum(self._shape))

    def fill(self, table: NDArray[Any], threads: int) -> None:
        from gametheory.values.rays.kernel import fill_tile, recycle_tile

        lookups, pulled, fixed = self._lookups()
        rays, steps, line_parts = self._ray_arrays()
        bits = np.zeros(self._words * self._line_count, np.uint64)
        summary = np.zeros((self._words // 64 + 1) * self._line_count, np.uint64)
        low = np.zeros(self._line_count, np.uint32)
        flat, shape, lines = table.reshape(-1), np.array(self._shape), (np.uint64(0),) * len(rays)

        extras = bool(fixed or self._guards or self._misere or not self._rays) or None
        recycles = any(numbering.ring >= 0 for numbering in self._lines)

        def fill(start: Corner, stop: Corner) -> None:
            tile = flat, shape, np.array(start), np.array(stop)
            guards = guard_bits(self._guards, start, stop)
            scratch = np.zeros(self._words, np.uint64)
            fill_tile(
                *tile, lines, rays, line_parts, lookups, pulled, fixed, guards,
                bits, summary, low, scratch, self._misere, self._upper_half, extras,
            )  # fmt: skip
            if recycles:
                recycle_tile(*tile, rays, steps, line_parts, lookups, bits, summary, low)
            if self._upper_half and start[0] != start[1]:
                # Through a copy: down a column, a table's cells often share one cache set.
                xs, ys = map(slice, start, stop)
                table[ys, xs] = table[xs, ys].copy().T

        sweep(self._shape, self._tile, fill, threads, upper_half=self._upper_half)

    def _mirror_of(self, rays: Rays) -> int | None:
        """The family whose lines are the mirror images of these."""
        offsets = {offset[::-1] for offset in rays.offsets}
        if rays.step[0] == rays.step[1]:
            return self._rays.index(rays)
        images = (
            index
            for index, other in enumerate(self._rays)
            if other.step == rays.step[::-1] and set(other.offsets) == offsets
        )
        return next(images, None)

    def _borrows_from(self, rays: Rays) -> int | None:
        """A line that comes from below the diagonal takes over its mirror image's bitset."""
        return self._mirror_of(rays) if self._upper_half and rays.step[0] < rays.step[1] else None

    def _allocate(self) -> tuple[list[int], int]:
        """Where each family's lines start, and how many lines there are."""
        firsts, count = [], 8
        for rays, lines in zip(self._rays, self._lines, strict=True):
            firsts.append(count)
            count += lines.count if self._borrows_from(rays) is None else 0
        return firsts, 8 * (count // 8 + 1 | 1)  # an odd number of cache lines spreads the sets

    def _guard_bit(self, guard: Guard) -> int:
        return 2 << self._guards.index(guard) if guard else 1

    def _ray_arrays(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        """The kernel's `rays`, `steps` and `line_parts`. With no ray, one that stays empty."""
        count = max(len(self._rays), 1)
        columns = np.tile([0, -1, 0, 1], (count, 1))
        steps = np.zeros((count, len(self._shape)), np.int64)
        parts = np.zeros((count, sum(self._shape)), np.int64)
        for index, rays in enumerate(self._rays):
            lender = self._borrows_from(rays)
            owner = index if lender is None else lender
            lines, pushes = self._lines[owner], rays.step in rays.offsets
            columns[index] = (
                self._first_lines[owner],
                lines.ring,
                pushes,
                self._guard_bit(rays.guard),
            )
            steps[index] = rays.step
            parts[index] = np.concatenate(lines.parts(self._shape)[:: 1 if lender is None else -1])
        return columns, steps, parts

    def _lookups(self) -> tuple[NDArray[np.int64], int, int]:
        """The kernel's `lookups`, `pulled` and `fixed`."""
        strides = [prod(self._shape[axis + 1 :]) for axis in range(len(self._shape))]

        def row(ray: int, guard: Guard, offset: Vector) -> Vector:
            return ray, self._guard_bit(guard), sum(map(int.__mul__, offset, strides)), *offset

        pulled: list[Vector] = []
        pushed: list[Vector] = []
        for index, rays in enumerate(self._rays):
            for offset in rays.offsets:
                (pushed if offset == rays.step else pulled).append(row(index, rays.guard, offset))
        fixed = [row(-1, moves.guard, offset) for moves in self._fixed for offset in moves.offsets]
        rows = np.array([*pulled, *fixed, *pushed], np.int64).reshape(-1, 3 + len(strides))
        return rows, len(pulled), len(pulled) + len(fixed)


def _length(step: Vector, shape: Vector) -> int:
    """The most cells on one line."""
    return min((side - 1) // part + 1 for side, part in zip(shape, step, strict=True) if part)


def _fit(form: RayForm, shape: Vector) -> tuple[list[Rays], list[FixedMoves]]:
    """Drop the offsets that leave the table, and turn short rays into fixed moves."""

    def inside(offsets: Sequence[Vector]) -> tuple[Vector, ...]:
        return tuple(offset for offset in offsets if all(map(int.__lt__, offset, shape)))

    rays, fixed = [], [FixedMoves(moves.guard, inside(moves.offsets)) for moves in form.fixed]
    for family in form.rays:
        length = _length(family.step, shape)
        if length > _SHORT_RAY:
            rays.append(Rays(family.guard, family.step, inside(family.offsets)))
            continue
        points = [
            tuple(part + times * stride for part, stride in zip(offset, family.step, strict=True))
            for offset in family.offsets
            for times in range(length)
        ]
        fixed.append(FixedMoves(family.guard, inside(points)))
    return [family for family in rays if family.offsets], [
        moves for moves in fixed if moves.offsets
    ]
