"""How much is known of a game's losing positions. This decides every status on a page."""

from dataclasses import dataclass
from math import inf

import numpy as np

from gametheory.analysis.period import Periodicity
from gametheory.errors import RuleError
from gametheory.explain.pages.pairs import Pairs
from gametheory.explain.pages.prose import formula_in_words
from gametheory.explain.pages.small_positions import SmallPositions
from gametheory.explain.pages.table_sizes import MAX_AXES, SEARCH_LIMIT
from gametheory.proof.claims import claim_of
from gametheory.proof.discover import discover_by_work
from gametheory.proof.prove import known_theorem, prove
from gametheory.proof.verdict import Verdict
from gametheory.rules.game import Game, normal_form
from gametheory.rules.notation import show
from gametheory.support.limits import limits
from gametheory.values.table import Table

DISCOVER_WORK = 2_500_000  # a few seconds, but counted, so that every machine proves the same


@dataclass(frozen=True)
class Standing:
    """A statement about a game, with its status.

    Attributes:
        status: "proved", "declared", "checked up to N", "refuted" or "computed".
        remark: What the status rests on.
    """

    status: str
    statement: str
    remark: str


def seek_proof(game: Game) -> None:
    """Give the provers a short try, unless a proof is stored. They store what they find."""
    rules = normal_form(game)
    if rules is None or rules.heaps > MAX_AXES or known_theorem(game) or claim_of(game):
        return
    discover_by_work(game, DISCOVER_WORK)


def claim_verdict(game: Game, stored: Verdict | None) -> Verdict | None:
    """The verdict on the game's own claim. A stored proof may be of another set."""
    if (claim := claim_of(game)) is None:
        return None
    if stored and stored.theorem and stored.theorem.states(claim):
        return stored
    with limits(positions=SEARCH_LIMIT):  # on the states of an automaton, and not on the clock
        return prove(game, time_limit=inf)


def of_proof(verdict: Verdict) -> Standing:
    remark = "The checker accepted a certificate for all positions, from the rules alone."
    return Standing("proved", verdict.description, remark)


def of_unproved_claim(game: Game, verdict: Verdict, table: Table | None) -> Standing:
    """A claim that the prover did not accept, held against the table."""
    claim, statement = claim_of(game), f"The game claims: {verdict.description}"
    if verdict.status == "refuted" or claim is None or table is None:
        status = "refuted" if verdict.status == "refuted" else "declared"
        return Standing(status, statement, verdict.reason)
    pairs, size = Pairs(claim._slope), len(table)
    claimed = np.zeros_like(table, np.bool_, subok=False)
    for x, y in (pair for pair in map(pairs.pair, range(size)) if pair[1] < size):
        claimed[x, y] = claimed[y, x] = True
    if wrong := np.argwhere(claimed != (table == 0)).tolist():
        remark = f"The table disagrees at {show(tuple(min(wrong, key=sum)))}."
        return Standing("refuted", statement, remark)
    remark = f"It fits the table, but is not proved: {verdict.reason}"
    return Standing(f"checked up to {size - 1}", statement, remark)


def of_period(found: Periodicity) -> Standing:
    if found.status != "proved":
        statement = f"No period is proved; heaps up to {found.checked_up_to:,} were computed"
        return Standing("computed", statement, f"The period command reports: {found.reason}")
    statement = f"The values have period {found.period} from heap {found.preperiod} on"
    return Standing("proved", statement, found.reason)


def of_closed_form(game: Game, small: SmallPositions) -> Standing | None:
    """The game's declared formula. A wrong one would spoil the whole page, so it is an error."""
    declared = {at: value for at in small.graph if (value := game.closed_form(at)) is not None}
    for position, value in declared.items():
        if value != small.value(position):
            raise RuleError(
                f"closed_form of {game} gives {value} for {game.show_position(position)}, "
                f"whose value is {small.value(position)}; correct the formula"
            )
    if not declared:
        return None
    return Standing(
        "declared",
        formula_in_words(game) or "The game declares a formula for its Grundy values",
        f"It is right at the {len(declared):,} positions tried here, and no checker has proved it.",
    )
