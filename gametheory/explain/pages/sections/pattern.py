"""The formula or the period, with its status, and for Beatty pairs where it comes from."""

from gametheory.explain.pages.markup import Section, render
from gametheory.explain.pages.pairs import Pairs
from gametheory.explain.pages.study import Study

_FRACTIONS_LISTED = 9


def section(study: Study) -> Section:
    fractions = _fractions(study.pairs) if study.pairs else None
    return Section("The pattern", render("pattern", study=study, fractions=fractions))


def _fractions(pairs: Pairs) -> dict[str, object]:
    """The convergents of β/α, and the rule that makes each from the two before, if it is fixed."""
    found = pairs.convergents(_FRACTIONS_LISTED)
    whole = pairs.ratio.floor()
    repeats = ((pairs.ratio - whole).inverse() - pairs.ratio).sign() == 0
    return {"convergents": found, "multiplier": whole if repeats else None}
