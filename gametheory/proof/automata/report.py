"""An automaton proof, for people to read."""

from collections.abc import Iterator

from gametheory.proof.automata.description import count_states, heap_names
from gametheory.proof.kernel.automata.body import listing as as_data
from gametheory.proof.kernel.automata.dfa import Automaton
from gametheory.proof.kernel.automata.numeration import Numeration
from gametheory.proof.theorem import Diagram, Formula, Report, Step
from gametheory.rules.normal_form import Rules
from gametheory.rules.wording import condition_in_words, listing, move_in_words

_DECIDED = "proved"
_MAX_STATES, _MAX_TRANSITIONS = 14, 40  # a larger drawing would be a tangle


def write_report(
    rules: Rules,
    weights: tuple[int, ...],
    sets: tuple[Automaton, ...],
    words: str,
    formula: Formula | None,
) -> Report:
    return Report(
        rules=tuple(_rules(rules)),
        theorem=Step("Theorem", f"{words[0].upper()}{words[1:]}.", (formula,) if formula else ()),
        argument=_argument(sets[0].numeration, len(sets) - 1, misere=rules.misere),
        lemmas=(_termination(weights), *_lemmas(rules, sets)),
        diagrams=tuple(_diagrams(sets)),
    )


def _rules(rules: Rules) -> Iterator[Step]:
    for number, move in enumerate(rules.moves, 1):
        yield Step(move._name or f"Move {number}", f"{move_in_words(move)}.")
    if rules.terminal is not None:
        yield Step("End of play", f"there is no move where {condition_in_words(rules.terminal)}.")
    if rules.misere:
        yield Step("Misère play", "a player with no move wins.")


def _argument(numeration: Numeration, top: int, *, misere: bool) -> tuple[Step, ...]:
    places = ", ".join(map(str, numeration.places(5)))
    padding = "" if numeration.period == 1 else f", a multiple of {numeration.period}"
    later = " Each later value is found in the same way among the positions that are left."
    others = "and every other position"
    if misere:
        others = f"every member has a move, {others} that has any move"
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
            f"Play always ends, no move joins two members of the set, {others} "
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


def _diagrams(sets: tuple[Automaton, ...]) -> Iterator[Diagram]:
    for value, members in enumerate(sets):
        if len(members) > _MAX_STATES + 1 or not members.accepting.any():
            continue
        if len((data := as_data(members))["transitions"]) <= _MAX_TRANSITIONS:
            arrows: dict[tuple[int, int], list[str]] = {}
            separator = "" if members.numeration.digits <= 10 else ","
            for source, digits, target in data["transitions"]:
                arrows.setdefault((source, target), []).append(separator.join(map(str, digits)))
            subject = "the P-positions" if value == 0 else f"the positions of value {value}"
            yield Diagram(
                f"The automaton for {subject}. Start at A. Each label is the next "
                f"{members.numeration} digit of {listing(heap_names(len(members.tracks)))}. "
                "A double ring accepts, and a missing arrow rejects.",
                tuple(state in data["accepting"] for state in range(data["states"])),
                arrows,
            )
