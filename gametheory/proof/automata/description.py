"""Says in one line what a set of positions is."""

from gametheory.proof.kernel.automata.dfa import Automaton
from gametheory.rules.phrases import as_words
from gametheory.rules.terms import Condition


def set_in_words(members: Condition | Automaton, heaps: int, value: int) -> str:
    """That these are the positions of a value."""
    if isinstance(members, Condition):
        return f"{subject(value)} are those with {as_words(members, heaps)}"
    if not members.accepting.any():
        return f"no position has value {value}"
    return (
        f"{subject(value)} are those that an automaton with {count_states(members)} accepts, "
        f"reading the heaps in {members.numeration} digits"
    )


def subject(value: int) -> str:
    return "the P-positions" if value == 0 else f"the positions of value {value}"


def count_states(automaton: Automaton) -> str:
    """The size in words, without the dead state."""
    count = int((~automaton.dead).sum())
    return f"{count:,} state{'s' * (count != 1)}"
