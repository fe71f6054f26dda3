"""The positions of one Grundy value, far beyond any table, for two-heap games of rays.

Only the members are stored, never the cells between them. Where each row holds a few members
and the lines fill up in order, as in most variants of Wythoff's game, a row costs a few steps.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from math import lcm
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gametheory.errors import TooLargeError
from gametheory.rules.inequalities import Row
from gametheory.rules.normal_form import Rules
from gametheory.support.limits import require_memory
from gametheory.support.progress import progress
from gametheory.values.level_sets_kernel import MAX_STEP, Lines, Plan, Rows, fill_rows
from gametheory.values.rays.form import ray_form

Points: TypeAlias = NDArray[np.int32]  # one position in each row

_MAX_SIZE = 2**31 - 1
_MAX_COEFFICIENT = 2**20
_FAR_CONSTANT = 2**60  # decides a guard on its own, as any larger one does
_MAX_VALUE = 100  # each value costs a pass over all the lower ones
_BYTES_PER_ROW = 40
_BYTES_PER_POINT = 48


def level_sets(
    rules: Rules, size: int, watch: Callable[[int], object] = lambda _held: None
) -> Iterator[Points] | None:
    """The positions of value 0, 1, 2, … with both heaps below `size`, each in lexicographic order.

    None unless the game has two heaps, and its moves are rays and fixed moves whose guards
    have no `%` or `//`. `watch` is told often how many positions are held, and may raise.
    """
    plan = _plan(rules, size)
    return None if plan is None else _levels(plan, rules.misere, watch)


def far_positions(
    rules: Rules, count: int, value: int = 0, start: int = 0, *, ascending_only: bool = False
) -> Points | None:
    """`count` positions of a value, by total and then lexicographically, after the first `start`.

    With `ascending_only` it counts only those with x ≤ y. None if the rules do not suit
    `level_sets`, or if the value is too high or too rare for it to beat a table.
    """
    wanted, size = start + count, 256
    require_memory(wanted * _BYTES_PER_POINT, "the list of positions")

    def watch(held: int) -> None:
        if held > 64 * (value + 1) * wanted + 10**6:
            raise _TooRareError

    while value <= _MAX_VALUE and size <= 256 * (wanted + value + 4):
        if (levels := level_sets(rules, size, watch)) is None:
            return None
        try:
            points = next(islice(levels, value, None))
        except _TooRareError:
            return None
        totals = points.sum(axis=1)
        kept = (totals < size) & (points[:, 0] <= points[:, 1] if ascending_only else True)
        if (found := int(kept.sum())) >= wanted:
            order = np.argsort(totals[kept], kind="stable")
            return np.take(points[kept], order[start:wanted], axis=0)
        growth = (wanted / max(found, 1)) ** (0.5 if found > 4 * size else 1)
        size = int(size * min(1.02 * growth, 8)) + 64
    return None


class _TooRareError(Exception):
    """Lower values have filled far more room than the positions asked for."""


def _levels(plan: Plan, misere: bool, watch: Callable[[int], object]) -> Iterator[Points]:
    lower = Rows(np.zeros(plan.size + 1, np.int64), np.zeros(0, np.int32))
    keys = np.zeros(0, np.int64)  # of the lower values, as x·size + y
    while True:
        found = _level(plan, lower, misere, watch)
        xs = np.repeat(np.arange(plan.size, dtype=np.int32), np.diff(found.starts))
        yield np.column_stack([xs, found.ys])
        keys = np.concatenate([keys, xs.astype(np.int64) * plan.size + found.ys])
        keys.sort(kind="stable")
        lower = Rows(lower.starts + found.starts, (keys % plan.size).astype(np.int32))
        misere = False  # a position with no move has value 1 by the usual rule


def _level(plan: Plan, lower: Rows, must_move: bool, watch: Callable[[int], object]) -> Rows:
    size = plan.size
    words = int(plan.families[:, 1] @ plan.families[:, 4])

    def require_room(points: int) -> None:
        needed = 16 * words + size * _BYTES_PER_ROW + (points + len(lower.ys)) * _BYTES_PER_POINT
        require_memory(needed, f"listing the positions in {size:,} rows")

    require_room(size)
    lines = Lines(np.zeros(words, np.uint64), np.arange(words))
    found = Rows(np.zeros(size + 1, np.int64), np.empty(3 * size, np.int32))
    x = 0
    with progress("positions", size, "rows") as advance:
        while x < size:
            if (held := int(found.starts[x])) + size > len(found.ys):
                require_room(2 * held)
                found = Rows(found.starts, np.resize(found.ys, 2 * held + size))
            watch(held + len(lower.ys))
            done, x = x, fill_rows(plan, lines, lower, found, x, must_move)
            advance(x - done)
    return Rows(found.starts, found.ys[: found.starts[size]])


def _plan(rules: Rules, size: int) -> Plan | None:
    if rules.heaps != 2 or (form := ray_form(rules, (size, size))) is None:
        return None
    if size > _MAX_SIZE:
        raise TooLargeError(f"positions are listed in at most {_MAX_SIZE:,} rows; ask for fewer")
    groups = [(moves.guard, (0, 0), moves.offsets) for moves in form.fixed]
    groups += [(rays.guard, (rays.step[0], rays.step[1]), rays.offsets) for rays in form.rays]
    guards: dict[tuple[Row, ...], int] = {}
    fixed: list[Row] = []
    slanted: list[Row] = []
    upright: list[Row] = []
    families: dict[Row, int] = {}
    for alternatives, (across, up), offsets in groups:
        if any(loops.levels for loops in alternatives):
            return None
        for rows in [loops.guard for loops in alternatives] or [()]:
            guard = guards.setdefault(rows, len(guards))
            for dx, dy in (offset for offset in offsets if max(offset) < size):
                if not 0 < max(across, up) < size:
                    fixed.append((guard, dx, dy))
                elif across == 0:
                    upright.append((guard, dx, dy, up))
                else:
                    if dx == 0:  # the ray's first move stays within the row
                        fixed.append((guard, dx, dy))
                        dx, dy = across, dy + up
                    family = families.setdefault((guard, across, up), len(families))
                    slanted.append((guard, dx, dy, family))
    cycle = lcm(*(move[-1] for move in upright))
    steps = [cycle, *(step for family in families for step in family[1:])]
    coefficients = [abs(entry) for rows in guards for row in rows for entry in row[:-1]]
    if max(steps) > MAX_STEP or max(coefficients, default=0) > _MAX_COEFFICIENT:
        return None
    guard_rows = [
        (guard, a, b, max(-_FAR_CONSTANT, min(c, _FAR_CONSTANT)))
        for rows, guard in guards.items()
        for a, b, c in rows
    ]
    return Plan(
        size=size,
        guard_count=len(guards),
        guards=_array(guard_rows, 4),
        fixed=_array(fixed, 3),
        slanted=_array(slanted, 4),
        families=_array(list(_laid_out(list(families), size)), 5),
        upright=_array(upright, 4),
        cycle=cycle,
    )


def _laid_out(families: list[Row], size: int) -> Iterator[Row]:
    """Each family with its place among the words. Spare words end every run of full ones."""
    first = 0
    for guard, across, up in families:
        words = (size + up * (size // across)) // 64 + 3
        yield guard, across, up, first, words
        first += across * words


def _array(rows: list[Row] | list[tuple[int, int, int, int]], width: int) -> NDArray[np.int64]:
    return np.array(rows, np.int64).reshape(-1, width)
