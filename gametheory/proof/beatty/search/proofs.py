"""Searches for the proof of every obligation."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import gcd

from gametheory.proof.beatty.reach import Pairs
from gametheory.proof.beatty.search.integers import Refuter
from gametheory.proof.beatty.search.lemmas import Advisor, LemmaSearch
from gametheory.proof.beatty.search.linear import inequality
from gametheory.proof.beatty.search.simplex import Tableau
from gametheory.proof.beatty.search.strategy import Strategy, cover_advice
from gametheory.proof.beatty.search.transcript import GENERIC_T, Translator
from gametheory.proof.beatty.search.tree import GaveUpError, SolutionFound, assume
from gametheory.proof.kernel.beatty import obligations
from gametheory.proof.kernel.beatty.algebra import Algebra
from gametheory.rules.cases import Case
from gametheory.rules.inequalities import Row, evaluate
from gametheory.rules.normal_form import Rules

_MAX_WEIGHT_TRIES = 40


@dataclass
class Findings:
    """What a search found. None of it is checked yet.

    Attributes:
        lemmas: The steps of each lemma that has a proof.
        left_open: For each lemma that has none, why not.
        obstacle: A lemma that is false, with values of its variables that show it.
    """

    weights: list[int]
    lemmas: dict[str, list[object]] = field(default_factory=dict)
    left_open: dict[str, str] = field(default_factory=dict)
    obstacle: tuple[str, tuple[int, ...]] | None = None


def search(rules: Rules, algebra: Algebra, deadline: float) -> Findings:
    """Go through the obligations until one is found false."""
    translator = Translator(algebra)
    pairs = Pairs(translator.gap)
    cases = [_at_generic_parameter(case) if algebra.parameters else case for case in rules.cases]
    advisors: dict[str, Advisor] = {
        "absorption": Strategy(cases, pairs),
        "difference": lambda _terms: (0, []),
        "cover": partial(cover_advice, pairs),
    }
    findings = Findings([1, 1] if rules.only_takes else _weights(cases, translator, deadline))
    for obligation in obligations.obligations(rules, algebra, findings.weights):
        name = obligation.name
        lemma = LemmaSearch(translator, obligation, advisors.get(name, lambda _: None), deadline)
        try:
            findings.lemmas[name] = lemma.steps()
        except GaveUpError as error:
            findings.left_open[name] = str(error)
        except SolutionFound as found:
            if not name.startswith("termination"):
                findings.obstacle = name, found.point
                break
            findings.left_open[name] = "no weighted total of the heaps was found that always falls"
    return findings


def _weights(cases: Sequence[Case], translator: Translator, deadline: float) -> list[int]:
    """Weights under which every move takes more than it adds, if any are found.

    Each move that a guess fails on bounds the ratio of the weights from one side.
    """
    low, high = (0, 1), (1, 0)
    weights = [1, 1]
    for _ in range(_MAX_WEIGHT_TRIES):
        take = _first_not_lowering(cases, weights, translator, deadline)
        if take is None or max(take) <= 0:
            break
        low, high = ((-take[1], take[0]), high) if take[0] > 0 else (low, (take[1], -take[0]))
        if low[0] * high[1] >= high[0] * low[1]:
            break
        weights = [low[0] + high[0], low[1] + high[1]]
        if not low[0] or not high[1]:  # no bound on one side yet, so stride towards it
            weights[high[1] > 0] *= 2
    return [weight // gcd(*weights) for weight in weights]


def _first_not_lowering(
    cases: Sequence[Case], weights: list[int], translator: Translator, deadline: float
) -> list[int] | None:
    """What some move takes from each heap, if it does not lower the weighted total."""
    for case in cases:
        rise = tuple(-weights[0] * a - weights[1] * b for a, b in zip(*case.take, strict=True))
        facts = [inequality((row[-1], *row[:-1])) for row in (*case.constraints, rise)]
        try:
            assume(Tableau(translator.numbers), facts, Refuter(deadline))
        except SolutionFound as found:
            return [evaluate(row, found.point) for row in case.take]
        except GaveUpError:
            break
    return None


def _at_generic_parameter(case: Case) -> Case:
    """A family's case on two heaps, for the one value of the parameter that the search uses."""

    def fixed(row: Row) -> Row:
        return (*row[:2], *row[3:-1], row[-1] + row[2] * (GENERIC_T + 1))

    return replace(case, take=tuple(map(fixed, case.take[:2])), rows=tuple(map(fixed, case.rows)))
