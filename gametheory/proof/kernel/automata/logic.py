"""Decides "there are integers that satisfy these inequalities and automata". Trusted.

A variable is a column of the rows, and the track of the same number.
"""

from collections.abc import Iterator, Sequence

from gametheory.proof.kernel.automata.arithmetic import inequality, valid
from gametheory.proof.kernel.automata.budget import afford
from gametheory.proof.kernel.automata.dfa import Automaton, Tracks
from gametheory.proof.kernel.automata.numeration import Numeration
from gametheory.rules.inequalities import Row, impossible, negate, opposite, tidy, unit


def solutions(
    numeration: Numeration, free: Tracks, rows: Sequence[Row], automata: Sequence[Automaton] = ()
) -> Automaton:
    """The whole numbers on the `free` tracks for which the other variables can be chosen.

    Every row must be at least 0 and every automaton must accept. A variable that is neither
    free nor read by an automaton may be negative.
    """
    whole = {*free, *(track for automaton in automata for track in automaton.tracks)}
    signs = [unit(column, len(rows[0]) - 1) for column in _variables(rows) & whole]
    rows = _without_determined(tidy([*rows, *signs]), whole)
    everything = valid(numeration, free)
    found = everything - everything
    for piece in _by_signs(rows, sorted(_variables(rows) - whole)):
        found |= _hide([*automata, *_inequalities(numeration, piece), everything], free)
    return found


def _inequalities(numeration: Numeration, rows: Sequence[Row]) -> list[Automaton]:
    """One automaton for the rows on each set of tracks, so that an equation is one part."""
    parts: dict[Tracks, Automaton] = {}
    for row in rows:
        if min(row) < 0:  # any other row holds for all whole numbers
            part = inequality(numeration, row)
            parts[part.tracks] = parts[part.tracks] & part if part.tracks in parts else part
    return list(parts.values())


def _variables(rows: Sequence[Row]) -> set[int]:
    return {column for row in rows for column, weight in enumerate(row[:-1]) if weight}


def _without_determined(rows: list[Row], whole: set[int]) -> list[Row]:
    """Substitute away each integer variable that an equation gives with coefficient 1."""
    for equation in rows:
        if opposite(equation) in rows:
            for column in _variables([equation]) - whole:
                if equation[column] == 1:
                    substituted = (
                        tuple(a - row[column] * b for a, b in zip(row, equation, strict=True))
                        for row in rows
                    )
                    return _without_determined(tidy(substituted), whole)
    return rows


def _by_signs(rows: list[Row], columns: Sequence[int]) -> Iterator[list[Row]]:
    """Systems over whole numbers that together cover the integers: each is n, or −n − 1."""
    afford()
    if not columns:
        yield rows
        return
    column = columns[0]
    positive = unit(column, len(rows[0]) - 1)
    if not impossible([*rows, positive]):
        yield from _by_signs(rows, columns[1:])
    if not impossible([*rows, negate(positive)]):
        mirrored = [
            (*row[:column], -row[column], *row[column + 1 : -1], row[-1] - row[column])
            for row in rows
        ]
        yield from _by_signs(mirrored, columns[1:])


def _hide(parts: list[Automaton], free: Tracks) -> Automaton:
    """The conjunction, without the tracks that are not free. The order only affects speed."""

    def cost(track: int) -> tuple[int, int]:
        readers = [part for part in parts if track in part.tracks]
        return len({other for part in readers for other in part.tracks}), len(readers)

    while hidden := sorted({track for part in parts for track in part.tracks} - {*free}):
        track = min(hidden, key=cost)
        joined = _conjoin([part for part in parts if track in part.tracks])
        parts = [joined.without(track), *(part for part in parts if track not in part.tracks)]
    return _conjoin(parts)


def _conjoin(parts: list[Automaton]) -> Automaton:
    """Start wide and small, and add new tracks late: unrelated parts multiply their states."""
    joined, *rest = sorted(parts, key=lambda part: (-len(part.tracks), len(part)))
    while rest:
        nearest = min(rest, key=lambda part: (len({*part.tracks} - {*joined.tracks}), len(part)))
        rest.remove(nearest)
        joined &= nearest
    return joined
