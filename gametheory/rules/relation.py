"""A case of a move as a relation between a position and its option."""

from gametheory.rules.cases import Case
from gametheory.rules.inequalities import Loops, Row, opposite, subtract, tidy, unit


def relation(case: Case) -> Loops:
    """The case as loops over the target and then the unknowns that no equation fixes."""
    rows, size = _substituted(case)
    return Loops.of(rows, case.heaps, size)


def rows_of(loops: Loops) -> list[Row]:
    return [*loops.guard, *(row for level in loops.levels for row in level)]


def plain_relation(case: Case) -> list[Row] | None:
    """The case as rows on the heaps before and after, if it needs no other unknown."""
    rows, size = _substituted(case)
    return rows if size == 2 * case.heaps else None


def _substituted(case: Case) -> tuple[list[Row], int]:
    heaps, size = case.heaps, case.variables + case.heaps
    rows = [(*row[:heaps], *[0] * heaps, *row[heaps:]) for row in (*case.target, *case.constraints)]
    for heap in range(heaps):
        equation = subtract(rows[heap], unit(heaps + heap, size))
        rows += [equation, opposite(equation)]
    rows = tidy(rows)
    for column in reversed(range(2 * heaps, size)):
        if fixing := next((r for r in rows if r[column] == 1 and opposite(r) in rows), None):
            rows = [subtract(row, tuple(row[column] * a for a in fixing)) for row in rows]
            rows, size = tidy((*row[:column], *row[column + 1 :]) for row in rows), size - 1
    return rows, size
