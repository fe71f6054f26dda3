"""The theorem that a checked condition gives: that of its automaton, in the user's own terms."""

from gametheory.proof.automata.theorem import AutomatonTheorem
from gametheory.proof.kernel.automata.formulas import verify_condition
from gametheory.proof.methods import rules_of
from gametheory.rules.game import Game


class ConditionTheorem(AutomatonTheorem):
    method = "proved formula"


def verify(game: Game, body: object) -> ConditionTheorem:
    rules = rules_of(game)
    return ConditionTheorem(rules, *verify_condition(rules, body))
