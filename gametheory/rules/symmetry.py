"""Whether the rules of a vector game treat its heaps alike."""

from functools import lru_cache
from itertools import permutations

from gametheory.rules.cases import Case
from gametheory.rules.inequalities import Row, implies
from gametheory.rules.normal_form import Rules

_MAX_UNKNOWNS = 5


@lru_cache(maxsize=64)
def is_symmetric(rules: Rules) -> bool:
    """True only if reordering the heaps maps every move to a move."""
    heaps = list(range(rules.heaps))
    generators = [heaps[1:] + heaps[:1], heaps[1::-1] + heaps[2:]]
    return all(
        any(_maps_into(case, order, other) for other in cases)
        for order in generators
        for cases in (rules.cases, rules.domain_cases)
        for case in cases
    )


def _maps_into(case: Case, heap_order: list[int], other: Case) -> bool:
    """Whether `case`, with its heaps reordered, lies within `other`."""
    if case.variables != other.variables:
        return False
    unknowns = range(case.heaps, case.variables)
    for order in permutations(unknowns) if len(unknowns) <= _MAX_UNKNOWNS else [tuple(unknowns)]:
        columns = [*heap_order, *order, -1]
        if all(_pick(case.take[i], columns) == other.take[j] for j, i in enumerate(heap_order)):
            known = [_pick(row, columns) for row in case.constraints]
            if all(row in known or implies(known, row) for row in other.rows):
                return True
    return False


def _pick(row: Row, columns: list[int]) -> Row:
    return tuple(row[column] for column in columns)
