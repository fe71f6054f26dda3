"""Writes an automaton in the text format of the Walnut theorem prover."""

from collections import defaultdict

from gametheory.proof.kernel.automata.body import listing
from gametheory.proof.kernel.automata.dfa import Automaton
from gametheory.proof.kernel.automata.numeration import ZECKENDORF, Numeration


def as_walnut(automaton: Automaton) -> str:
    """The numeration of each heap, then each state with its output and its transitions."""
    name, command = _system(automaton.numeration)
    data = listing(_for_any_length(automaton))
    transitions = defaultdict(list)
    for state, digits, target in data["transitions"]:
        transitions[state].append(f"{' '.join(map(str, digits))} -> {target}")
    lines = [f"# First define the numeration: {command}"] if command else []
    lines.append(" ".join([f"msd_{name}"] * len(automaton.tracks)))
    accepting = set(data["accepting"])
    for state in range(data["states"]):
        lines += ["", f"{state} {int(state in accepting)}", *transitions[state]]
    return "\n".join(lines) + "\n"


def _system(numeration: Numeration) -> tuple[str, str]:
    """Walnut's name for a numeration, and the command that defines it unless it is built in."""
    if not numeration.ostrowski:
        return str(numeration.digits), ""
    if numeration == ZECKENDORF:
        return "fib", ""
    first, *rest = numeration.quotients
    name = "cf" + "x".join(map(str, numeration.quotients))
    return name, f"ost {name} [0 {first + 1}] [{' '.join(map(str, [*rest, first]))}];"


def _for_any_length(automaton: Automaton) -> Automaton:
    """Walnut does not pad words to whole periods, so start at every place of the period."""
    starts = [0]
    for _ in range(automaton.numeration.period - 1):
        starts.append(int(automaton.table[starts[-1], 0]))
    return automaton.determinised(automaton.tracks, automaton.table[:, :, None], set(starts))
