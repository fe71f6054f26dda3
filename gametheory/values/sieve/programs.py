"""Writes cases of moves as the programs that `witnesses` runs."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations

import numpy as np

from gametheory.rules.inequalities import Loops, Row, opposite
from gametheory.rules.relation import rows_of
from gametheory.values.sieve.witnesses import FAR, Longs, Programs

Vector = tuple[int, ...]

_MIXER = 0x1F0B4C5
_KEYS = 2**26
_SHORT = 8  # no line is followed along an axis this short


def fits(loops: Loops, shape: Vector) -> bool:
    """Whether 64 bits hold every sum that the loops form."""
    sizes = list(shape)

    def size(row: Row) -> int:
        return sum(abs(a) * b for a, b in zip(row[:-1], sizes, strict=False)) + abs(row[-1])

    for column, rows in enumerate(loops.levels, loops.given):
        sizes.append(max(*shape, *(size(row) // abs(row[column]) + 1 for row in rows)))
    return all(size(row) < FAR // 2 for row in rows_of(loops))


def lasting_step(loops: Loops, shape: Vector) -> Vector | None:
    """A short step to a later row, along which a cell keeps its witness for ever."""
    rows, long = rows_of(loops), [axis for axis, side in enumerate(shape) if side > _SHORT]
    for chosen in (chosen for count in (1, 2, 3) for chosen in combinations(long[::-1], count)):
        if chosen[-1] < len(shape) - 1 and all(sum(row[a] for a in chosen) >= 0 for row in rows):
            return tuple(int(axis in chosen) for axis in range(len(shape)))
    return None


def assemble(
    axes: int, moves: list[tuple[Loops, int]], domain: list[Loops], any_move: list[Loops]
) -> Programs:
    """The programs for some moves, each given with its family, and for what `is_open` asks."""
    every = [*(loops for loops, _ in moves), *domain, *any_move]
    depth = max((len(loops.levels) for loops in every), default=0)
    rows: list[Row] = []
    levels, details, cell_keys, turns = [], [], [], []
    chains: dict[Vector, int] = {}
    for program, loops in enumerate(every):
        ends = [*accumulate(map(len, (loops.guard, *loops.levels)), initial=len(rows))]
        levels.append((*ends, *[0] * (depth + 2 - len(ends))))
        rows += [
            (*row[:-1], *[0] * (axes + depth + 1 - len(row)), row[-1]) for row in rows_of(loops)
        ]
        details.append((len(loops.levels), -1, -1))
        if program < len(moves):
            cell_key, member_key = _keys(loops)
            chain = chains.setdefault(member_key, len(chains)) if any(member_key) else -1
            details[-1] = (len(loops.levels), chain, moves[program][1])
            cell_keys.append(cell_key)
            # Cheap searches go first, and of those the ones whose witness serves many cells.
            rank = 3 if chain < 0 else 2 if cell_key[axes - 1] else 0
            turns += [(rank, program), (1, ~program)][: 1 + (chain < 0)]
    return Programs(
        rows=table(rows, axes + depth + 1),
        levels=table(levels, depth + 2),
        details=table(details, 3),
        cell_keys=table(cell_keys, axes + 1),
        member_keys=table(chains, axes),
        order=np.array([turn for _, turn in sorted(turns)], np.int64),
        needs=np.cumsum([len(moves), len(domain), len(any_move)]),
    )


def table(rows: Iterable[Sequence[int]], width: int) -> Longs:
    return np.array(list(rows), np.int64).reshape(-1, width)


def _keys(loops: Loops) -> tuple[Vector, Vector]:
    """Hashes of a cell and of a member, which the equations of the loops make equal."""
    axes, mixed = loops.given, [0] * (2 * loops.given + 1)
    for column, level in enumerate(loops.levels[:axes], axes):
        for row in (row for row in level if row[column] > 0 and opposite(row) in level):
            terms = zip(mixed, (*row[: 2 * axes], row[-1]), strict=True)
            mixed = [(total * _MIXER + term) % _KEYS for total, term in terms]
    return (*(-a % _KEYS for a in (*mixed[:axes], mixed[-1])),), (*mixed[axes:-1],)
