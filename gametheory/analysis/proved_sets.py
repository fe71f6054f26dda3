"""A game's proved sets as automata, what can be said of one, and where two differ."""

from itertools import islice

from gametheory.errors import TooLargeError
from gametheory.proof.automata.members import is_finite, listed
from gametheory.proof.automata.ordering import in_order
from gametheory.proof.discover import discover
from gametheory.proof.formulas import find_formula, rewritten
from gametheory.proof.kernel.automata.budget import seconds_left
from gametheory.proof.kernel.automata.dfa import Automaton
from gametheory.proof.kernel.automata.moves import existing
from gametheory.proof.prove import known_theorem
from gametheory.rules.cells import Cell
from gametheory.rules.game import Game
from gametheory.rules.normal_form import Rules
from gametheory.rules.terms import Condition

_MAX_COUNTED = 1000


def proved_set(game: Game, value: int) -> Automaton:
    """The positions of a value, from a stored proof, the game's claim, or a search for a proof.

    Raises:
        TooLargeError: If nothing is proved in the time that is left.
    """
    theorem = known_theorem(game)
    if theorem is None or not theorem.covers(value):
        verdict = discover(game, value=value, time_limit=max(seconds_left(), 0.001))
        if (theorem := verdict.theorem) is None:
            raise TooLargeError(verdict.reason)
    return theorem.automaton(value)


def first_members(members: Automaton, count: int) -> list[Cell]:
    """By total, and then lexicographically."""
    if members.example() is None:
        return []
    return list(islice(in_order(members, 0, ascending_only=False), count))


def summary_of(*sets: Automaton, with_formula: bool = True) -> tuple[str, Condition | None]:
    """How many members the sets have together, in words, and a formula for the first set."""
    formula = find_formula(sets[0]) if with_formula else None
    if not all(map(is_finite, sets)):
        return "infinitely many", formula
    lists = [listed(members, _MAX_COUNTED) for members in sets]
    return "finitely many" if None in lists else f"{sum(len(a or ()) for a in lists):,}", formula


def only_in_each(
    first: tuple[Rules, Automaton], second: tuple[Rules, Automaton]
) -> tuple[Automaton, Automaton] | None:
    """The members of just one set, among the positions of both games.

    It is None if no numeration is known that can hold both sets.
    """
    for numeration in dict.fromkeys(members.numeration for _, members in (first, second)):
        ours, theirs = (rewritten(members, rules, numeration) for rules, members in (first, second))
        if ours is not None and theirs is not None:
            shared = existing(first[0], numeration) & existing(second[0], numeration)
            return (ours - theirs) & shared, (theirs - ours) & shared
    return None
