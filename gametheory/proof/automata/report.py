"""An automaton proof, for people to read."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gametheory.proof.automata.description import count_states, heap_names
from gametheory.proof.automata.drawing import draw
from gametheory.proof.kernel.automata.dfa import Automaton
from gametheory.proof.kernel.automata.numeration import Numeration
from gametheory.proof.theorem import Report, Step
from gametheory.rules.normal_form import Rules
from gametheory.rules.wording import condition_in_words, listing, move_in_words

if TYPE_CHECKING:
    from gametheory.proof.automata.theorem import AutomatonTheorem

_DECIDED = "proved"


def report(theorem: "AutomatonTheorem") -> Report:
    words = theorem.description
    statement = Step(
        "Theorem", f"{words[0].upper()}{words[1:]}.", (theorem.formula,) if theorem.formula else ()
    )
    return Report(
        rules=tuple(_rules(theorem.rules)),
        theorem=statement,
        argument=_argument(theorem.sets[0].numeration, theorem.top),
        lemmas=(_termination(theorem.weights), *_lemmas(theorem.rules, theorem.sets)),
        drawings=tuple(_drawings(theorem.sets)),
    )


def _rules(rules: Rules) -> Iterator[Step]:
    for number, move in enumerate(rules.moves, 1):
        yield Step(move._name or f"Move {number}", f"{move_in_words(move)}.")
    if rules.terminal is not None:
        yield Step("End of play", f"there is no move where {condition_in_words(rules.terminal)}.")
    if rules.misere:
        yield Step("Misère play", "a player with no move wins.")


def _argument(numeration: Numeration, top: int) -> tuple[Step, ...]:
    places = ", ".join(map(str, numeration.places(5)))
    padding = "" if numeration.period == 1 else f", a multiple of {numeration.period}"
    later = " Each later value is found in the same way among the positions that are left."
    return (
        Step(
            "Positions as words",
            f"Write each heap in {numeration} digits: the place values are {places}, …, and the "
            f"largest is used first. Pad with zeros to one length{padding}. An automaton reads "
            "one digit of every heap at a time, from the left. It has finitely many states, and "
            "the state in which it ends says whether the position is in the set.",
        ),
        Step(
            "What must be shown",
            "Play always ends, no move joins two members of the set, and every other position "
            "has a move into it. Only the P-positions have these properties." + later * (top > 0),
        ),
        Step(
            "Why a finite check covers every position",
            "Automata can also add and compare numbers written in these digits. So the positions "
            "that would break a property are those accepted by one more automaton, built from "
            "the rules and the set. That automaton has no accepting state.",
        ),
    )


def _termination(weights: tuple[int, ...]) -> Step:
    pairs = zip(weights, heap_names(len(weights)), strict=True)
    total = " + ".join(
        f"{weight}{name}" if weight > 1 else name for weight, name in pairs if weight
    )
    return Step("Termination", f"every move lowers {total}.", verdict=_DECIDED)


def _lemmas(rules: Rules, sets: tuple[Automaton, ...]) -> Iterator[Step]:
    for value, members in enumerate(sets):
        suffix = f" of value {value}" if len(sets) > 1 else ""
        accepted = f"the automaton ({count_states(members)}) accepts"
        others, members_have = "every other position", ""
        if value:
            others, members_have = f"{others} without a lower value", "no lower value"
        elif rules.misere:
            others, members_have = f"{others} that has a move", "a move"
        stable = f"no move joins two positions that {accepted}"
        if members_have:
            stable += f", and each has {members_have}"
        yield Step(f"Stability{suffix}", f"{stable}.", verdict=_DECIDED)
        yield Step(f"Absorption{suffix}", f"{others} has a move to one of them.", verdict=_DECIDED)


def _drawings(sets: tuple[Automaton, ...]) -> Iterator[tuple[str, str]]:
    for value, members in enumerate(sets):
        if (image := draw(members)) is not None:
            subject = "the P-positions" if value == 0 else f"the positions of value {value}"
            yield (
                f"The automaton for {subject}. Start at A. Each label is the next "
                f"{members.numeration} digit of {listing(heap_names(len(members.tracks)))}. "
                "A double ring accepts, and a missing arrow rejects.",
                image,
            )
