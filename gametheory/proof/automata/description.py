"""Says in one line what an automaton accepts.

A formula is given only when its own automaton accepts exactly the same words.
"""

from dataclasses import replace
from functools import reduce
from itertools import product
from operator import or_

from gametheory.proof.automata.queries import accepts
from gametheory.proof.kernel.automata.arithmetic import constant
from gametheory.proof.kernel.automata.dfa import Automaton, letters
from gametheory.proof.kernel.automata.logic import solutions
from gametheory.proof.kernel.automata.numeration import BINARY
from gametheory.proof.theorem import Formula
from gametheory.rules.inequalities import subtract, unit

_MAX_CELLS = 64  # in one repeating block
_MAX_CLASSES = 12


def describe(members: Automaton, value: int, formula: Formula | None) -> str:
    """A sentence about the positions of a value, given their `formula_for`."""
    subject = "the P-positions" if value == 0 else f"the positions of value {value}"
    if not members.accepting.any():
        return f"no position has value {value}"
    if formula is not None:
        return f"{subject} are those with {formula.text}"
    return (
        f"{subject} are those that an automaton with {count_states(members)} accepts, "
        f"reading the heaps in {members.numeration} digits"
    )


def formula_for(members: Automaton, value: int) -> Formula | None:
    """A nim-sum or a list of residues that gives the same set, if there is one."""
    return _nim_sum(members, value) or _residues(members)


def count_states(automaton: Automaton) -> str:
    """The size in words, without the dead state."""
    count = int((~automaton.dead).sum())
    return f"{count:,} state{'s' * (count != 1)}"


def heap_names(count: int) -> list[str]:
    """Names that read the same in text and in LaTeX."""
    return list("xyz"[:count]) if count <= 3 else [f"x{number + 1}" for number in range(count)]


def _nim_sum(members: Automaton, value: int) -> Formula | None:
    if members.numeration != BINARY:
        return None
    total = constant(BINARY, value, 0)
    parities = letters(BINARY, len(members.tracks)).sum(axis=1) % 2
    if not _same(members, replace(total, tracks=members.tracks, table=total.table[:, parities])):
        return None
    names = heap_names(len(members.tracks))
    return Formula(f"{' ⊕ '.join(names)} = {value}", r" \oplus ".join(names) + f" = {value}")


def _residues(members: Automaton) -> Formula | None:
    heaps = len(members.tracks)
    for modulus in (m for m in range(2, _MAX_CELLS + 1) if m**heaps <= _MAX_CELLS):
        block = product(range(modulus), repeat=heaps)
        classes = [cell for cell in block if accepts(members, cell)]
        if not 0 < len(classes) <= _MAX_CLASSES:
            continue
        shifted = ((cell[0] + n * modulus, *cell[1:]) for cell in classes for n in (1, 2, 3, 5))
        if all(accepts(members, cell) for cell in shifted) and _same(
            members, reduce(or_, (_congruent(members, cell, modulus) for cell in classes))
        ):
            left = _as_tuple(heap_names(heaps))
            right = ", ".join(_as_tuple([str(part) for part in cell]) for cell in classes)
            return Formula(
                f"{left} ≡ {right} (mod {modulus})", rf"{left} \equiv {right} \pmod{{{modulus}}}"
            )
    return None


def _congruent(like: Automaton, cell: tuple[int, ...], modulus: int) -> Automaton:
    size = 2 * len(cell)  # the heaps, then their quotients
    rows = []
    for heap, residue in enumerate(cell):
        multiple = tuple(modulus * entry for entry in unit(len(cell) + heap, size))
        rest = unit(heap, size, -residue)
        rows += [subtract(rest, multiple), subtract(multiple, rest)]
    return solutions(like.numeration, like.tracks, rows)


def _same(first: Automaton, second: Automaton) -> bool:
    return (first ^ second).example() is None


def _as_tuple(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"
