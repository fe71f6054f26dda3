"""The body of an automaton certificate, read strictly. Trusted.

`docs/reference/discover.md` has the format. It holds no prose: descriptions come from the automata.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gametheory.proof.kernel import RejectedError
from gametheory.proof.kernel.automata.budget import afford
from gametheory.proof.kernel.automata.dfa import Automaton, letters, minimal
from gametheory.proof.kernel.automata.numeration import Numeration

MAX_QUOTIENT = 16
MAX_PERIOD = 12
MAX_ORDER = 6
_MAX_WEIGHT = 10**100


def read_body(body: object, heaps: int) -> tuple[tuple[int, ...], list[Automaton]]:
    """The weights, and the minimal automaton for each value from 0 up."""
    system, weights, automata = _fields(body, "the proof", "numeration", "weights", "automata")
    numeration = _read_numeration(system)
    weights = [_integer(w, "a weight", 0, _MAX_WEIGHT) for w in _list(weights, "weights", heaps)]
    if not _list(automata, "automata"):
        raise _malformed("automata", "a list that starts with the automaton for value 0")
    return tuple(weights), [_read_automaton(data, numeration, heaps) for data in automata]


def write_body(weights: Sequence[int], automata: Sequence[Automaton]) -> dict[str, Any]:
    return {
        "numeration": _write_numeration(automata[0].numeration),
        "weights": list(weights),
        "automata": [listing(automaton) for automaton in automata],
    }


def listing(automaton: Automaton) -> dict[str, Any]:
    """A minimal automaton as JSON data, without its dead state."""
    alive = ~automaton.dead
    numbers = (np.cumsum(alive) - 1).tolist()
    digits = letters(automaton.numeration, len(automaton.tracks)).tolist()

    def transitions() -> Iterator[list[Any]]:
        for state, letter in np.argwhere(alive[automaton.table]).tolist():
            yield [numbers[state], list(digits[letter]), numbers[automaton.table[state, letter]]]

    return {
        "states": max(1, int(alive.sum())),
        "accepting": [numbers[state] for state in np.flatnonzero(automaton.accepting)],
        "transitions": list(transitions()),
    }


def _write_numeration(numeration: Numeration) -> dict[str, Any]:
    if numeration.ostrowski:
        return {"ostrowski": list(numeration.quotients)}
    first, *rest = numeration.coefficients(0)
    return {"recurrence": [first, *rest]} if rest else {"base": first}


def _read_numeration(data: object) -> Numeration:
    if type(data) is dict and "base" in data:
        (base,) = _fields(data, "numeration", "base")
        return Numeration((_integer(base, "the base", 2, MAX_QUOTIENT),), ())
    if type(data) is dict and "recurrence" in data:
        (terms,) = _fields(data, "numeration", "recurrence")
        _integer(len(_list(terms, "recurrence")), "the length of the recurrence", 2, MAX_ORDER)
        first, *tail = (_integer(a, "a coefficient", 1, MAX_QUOTIENT) for a in terms)
        if terms != sorted(terms, reverse=True):
            raise _malformed("the recurrence", "a list that never rises")
        return Numeration((first,), tuple(tail))
    (period,) = _fields(data, "numeration", "ostrowski")
    _integer(len(_list(period, "ostrowski")), "the length of the period", 1, MAX_PERIOD)
    return Numeration(tuple(_integer(a, "a partial quotient", 1, MAX_QUOTIENT) for a in period))


def _read_automaton(data: object, numeration: Numeration, heaps: int) -> Automaton:
    states, finals, transitions = _fields(
        data, "an automaton", "states", "accepting", "transitions"
    )
    dead = _integer(states, "the number of states", 1, 2**31 - 2)  # one past the last state
    afford(dead, 24 * dead * numeration.digits**heaps)
    table = np.full((dead + 1, numeration.digits**heaps), dead, np.int32)
    for transition in _list(transitions, "transitions"):
        source, digits, target = _list(transition, "a transition", 3)
        letter = 0
        for digit in _list(digits, "a transition's digits", heaps):
            _integer(digit, "a digit", 0, numeration.digits - 1)
            letter = letter * numeration.digits + digit
        if table[_integer(source, "a state", 0, dead - 1), letter] != dead:
            raise RejectedError(f"state {source} has two transitions on {digits}")
        table[source, letter] = _integer(target, "a state", 0, dead - 1)
    accepting = np.zeros(dead + 1, np.bool_)
    for state in _list(finals, "accepting"):
        accepting[_integer(state, "a state", 0, dead - 1)] = True
    return minimal(Automaton(numeration, tuple(range(heaps)), table, accepting))


def _fields(data: object, name: str, *keys: str) -> list[Any]:
    if type(data) is not dict or data.keys() != set(keys):
        raise _malformed(name, f"an object with just {', '.join(keys)}")
    return [data[key] for key in keys]


def _list(data: object, name: str, length: int | None = None) -> list[Any]:
    if type(data) is not list or length not in (None, len(data)):
        raise _malformed(name, "a list" if length is None else f"a list of {length}")
    return data


def _integer(data: object, name: str, least: int, most: int) -> int:
    if type(data) is not int or not least <= data <= most:
        raise _malformed(name, f"a whole number from {least} to {most}")
    return data


def _malformed(name: str, wanted: str) -> RejectedError:
    return RejectedError(f"the certificate is malformed: {name} must be {wanted}")
