"""Turns one winning move into a formula that may serve all the positions like it.

The index n of the member reached is written as the least that some bound on it allows, such as
⌈x/α⌉ or ⌊(y − x)/a⌋. The amounts then follow, each from its own tightest bound.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from gametheory.proof.beatty.reach import Pairs
from gametheory.proof.beatty.search.lemmas import Terms
from gametheory.proof.beatty.search.linear import Form, added, scaled, substituted, variable
from gametheory.proof.kernel.beatty.obligations import SIDES
from gametheory.rules.cases import Case
from gametheory.rules.inequalities import Loops, Row, evaluate, opposite

_N, _U = 2, 3  # the columns of `Pairs.landing_rows` after the heaps
_STAYING = Case((), 0, 0, take=((0, 0, 0), (0, 0, 0)), rows=())
_HEAPS = variable(0), variable(1)


@dataclass(frozen=True)
class _Route:
    """One goal of absorption: a case and a side."""

    goal: int
    case: Case
    side: str
    loops: Loops


class Strategy:
    """The advisor for absorption."""

    def __init__(self, cases: Sequence[Case], pairs: Pairs) -> None:
        self._pairs = pairs
        self._routes = [
            _Route(
                goal, case, side, Loops.of(pairs.landing_rows(case, side), 4, case.variables + 2)
            )
            for goal, (case, side) in enumerate(product([_STAYING, *cases], SIDES))
        ]

    def __call__(self, terms: Terms) -> tuple[int, list[Form]] | None:
        options = list(self._options(terms))
        if not options:
            return None
        _, goal, n, bound = min(options)
        loops = self._routes[goal].loops
        values = next(loops.points((*terms.point[:2], n, self._pairs.slope.floor(n))))
        known = [*_HEAPS, _matched(terms, _least_index(terms, bound), n)]
        known.append(_smaller_heap(terms, loops.guard, known))
        for column, rows in enumerate(loops.levels, len(known)):
            bound = max(
                (row for row in rows if row[column] > 0),
                key=lambda row: (-evaluate(row, values) // row[column], opposite(row) in rows),
            )
            least = scaled(terms.floor(_as_form(bound, known), (), (bound[column], 0)), -1)
            known.append(_matched(terms, least, values[column]))
        return goal, [known[_N], *known[_U + 1 :]]

    def _options(self, terms: Terms) -> Iterator[tuple[tuple[int, ...], int, int, Row]]:
        """Each way to explain a winning move, after its rank: exact and forced ones come first."""
        position = tuple(terms.point[:2])
        for route in self._routes:
            n = next(self._pairs.reached(route.case, route.side, position), None)
            if n is None:
                continue
            for bound in route.loops.guard:
                if terms.numbers.sign(bound[_N], bound[_U]) > 0:
                    trial = Terms(terms.numbers, list(terms.point), list(terms.floors))
                    miss = abs(n - trial.value(_least_index(trial, bound)))
                    forced = opposite(bound) in route.loops.guard
                    yield (miss, not forced, not any(bound[:2])), route.goal, n, bound


def cover_advice(pairs: Pairs, terms: Terms) -> tuple[int, list[Form]]:
    """The advisor for the cover: x is the term ⌈x/α⌉ of one sequence, or ⌈x/β⌉ of the other."""
    x = terms.point[0]
    in_first = pairs.slope.floor(-pairs.slope.inverse().floor(-x)) == x
    index = terms.floor(scaled(variable(0), -1), (), (0 if in_first else pairs.gap, 1))
    return int(not in_first), [scaled(index, -1)]


def _least_index(terms: Terms, bound: Row) -> Form:
    """The least n that the bound allows, given that nα − 1 < u ≤ nα."""
    rest, rate = _as_form(bound, _HEAPS), (bound[_N], bound[_U])
    if bound[_U] >= 0:
        return scaled(terms.floor(rest, (), rate), -1)
    return added(terms.floor(added(scaled(rest, -1), (bound[_U],)), (), rate), (1,))


def _smaller_heap(terms: Terms, guard: Sequence[Row], known: list[Form]) -> Form:
    """The term for u: from an equation if the move has one, which saves a floor."""
    for row in guard:
        if row[_U] == -1 and opposite(row) in guard:
            return _as_form(row, known)
    return terms.floor((), known[_N], (1, 0))


def _as_form(row: Row, known: Sequence[Form]) -> Form:
    """The row with terms for its first variables, and without the rest."""
    return substituted((row[-1], *row[:-1]), known)


def _matched(terms: Terms, form: Form, value: int) -> Form:
    """The form, shifted to have this value at the solution."""
    return added(form, (value - terms.value(form),))
