"""Membership and moves for one position, in time linear in its number of digits."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import numpy as np

from gametheory.proof.automata.long_words import value_of, word_of
from gametheory.proof.kernel.automata.arithmetic import inequality
from gametheory.proof.kernel.automata.dfa import Automaton, Tracks, letters
from gametheory.proof.kernel.automata.moves import moves_into, target_tracks
from gametheory.proof.kernel.automata.numeration import Numeration
from gametheory.rules.cases import Case
from gametheory.rules.inequalities import tidy
from gametheory.rules.normal_form import Rules
from gametheory.rules.relation import plain_relation

State = tuple[int, ...]  # one for each automaton
States = frozenset[State]


@lru_cache(maxsize=4)
def spell(numeration: Numeration, numbers: tuple[int, ...]) -> Sequence[int]:
    """The letters of the shortest word for these numbers."""
    words = [word_of(numeration, number) for number in numbers]
    spelt = np.zeros(max(map(len, words)), np.int64)
    for word in words:
        spelt *= numeration.digits
        spelt[len(spelt) - len(word) :] += np.array(word, np.int64)
    return tuple(spelt.tolist())


def accepts(automaton: Automaton, numbers: tuple[int, ...]) -> bool:
    state, follow = 0, automaton.table.item
    for letter in spell(automaton.numeration, numbers):
        state = follow(state, letter)
    return bool(automaton.accepting[state])


class Options:
    """Lists a position's options in a set, in time that grows only with its digits."""

    def __init__(self, rules: Rules, members: Automaton) -> None:
        self._cases = [case for cases in rules.cases_by_move for case in cases]
        self._parts = cache(lambda case: _move_in_parts(case, members))

    def of(self, position: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        seen = set()
        for case in self._cases:
            first, *further = self._parts(case)
            after = target_tracks(case)
            tracks = sorted({*range(case.heaps), *after})
            for changed in completions(first, position, *further):
                numbers = dict(zip(tracks, (*position, *changed), strict=True))
                if (option := tuple(numbers[track] for track in after)) not in seen:
                    seen.add(option)
                    yield option


def _move_in_parts(case: Case, members: Automaton) -> list[Automaton]:
    """Automata that together say `moves_into`. For three heaps, one would be too large."""
    if sum(map(any, case.take)) < 3 or (rows := plain_relation(case)) is None:
        return [moves_into(case, members)]
    tracks, parts = [*range(case.heaps), *target_tracks(case)], []
    for *weights, constant in rows:
        row = [0] * (max(tracks) + 1)
        for track, weight in zip(tracks, weights, strict=True):
            row[track] += weight
        parts += [inequality(members.numeration, r, lax=True) for r in tidy([(*row, constant)])]
    return [members.on(target_tracks(case)), *parts]


def completions(
    automaton: Automaton, numbers: tuple[int, ...], *further: Automaton
) -> Iterator[tuple[int, ...]]:
    """The numbers on the last tracks that every automaton accepts with these on the first, lazily.

    There must be finitely many.
    """
    numeration, parts = automaton.numeration, (automaton, *further)
    tracks = tuple(sorted({track for part in parts for track in part.tracks}))
    digits = letters(numeration, len(tracks) - len(numbers))
    values = [0] * digits.shape[1]
    old: list[int] = []
    for changed, path in _Paths(parts, tracks, len(numbers)).along(spell(numeration, numbers)):
        for track in range(len(values)):  # neighbours tend to differ only in their last digits
            values[track] += value_of(numeration, digits[path[changed:], track].tolist())
            values[track] -= value_of(numeration, digits[old[changed:], track].tolist())
        old[changed:] = path[changed:]
        yield tuple(values)


class _Paths:
    """The accepting paths of some automata when the letters of the first tracks are given."""

    def __init__(self, parts: Sequence[Automaton], tracks: Tracks, given: int) -> None:
        self._parts, self._start = parts, (0,) * len(parts)
        width = parts[0].numeration.digits ** given
        self._tables = [
            (part.table if part.tracks == tracks else part.over(tracks)).reshape(
                len(part), width, -1
            )
            for part in parts
        ]
        self._edges = cache(self._find_edges)
        self._after = cache(self._find_after)
        self._before = cache(self._find_before)

    def along(self, word: Sequence[int]) -> Iterator[tuple[int, list[int]]]:
        """The letters of the other tracks on each path, after the index of the first new one."""
        word = [*[0] * self._padding(), *word]
        live = self._live(word)
        if not live[0]:
            return
        path = [0] * len(word)
        stack, changed = [(-1, 0, self._start)], 0
        while stack:
            index, choice, state = stack.pop()
            if index >= 0:
                path[index], changed = choice, min(changed, index)
            index += 1
            if index == len(word):
                yield changed, path
                changed = len(word)
                continue
            for choice, target in reversed(self._edges(state, word[index])):
                if target in live[index + 1]:
                    stack.append((index, choice, target))

    def _padding(self) -> int:
        """Enough leading zeros for the longest completion. A longer one would repeat a state."""
        period = self._parts[0].numeration.period
        reached, count = frozenset({self._start}), 0
        while len(reached) > count:
            count = len(reached)
            for _ in range(period):
                reached = self._after(reached, 0)
        return count * period

    def _live(self, word: Sequence[int]) -> list[States]:
        """After each number of letters, the states that lie on an accepting path."""
        layers = [frozenset({self._start})]
        for letter in word:
            layers.append(self._after(layers[-1], letter))
        layers[-1] = frozenset(filter(self._accepts, layers[-1]))
        for index in reversed(range(len(word))):
            layers[index] = self._before(layers[index], word[index], layers[index + 1])
        return layers

    def _accepts(self, state: State) -> bool:
        return all(part.accepting[own] for part, own in zip(self._parts, state, strict=True))

    def _find_edges(self, state: State, letter: int) -> list[tuple[int, State]]:
        targets = [table[own, letter] for table, own in zip(self._tables, state, strict=True)]
        dead = np.any([part.dead[own] for part, own in zip(self._parts, targets, strict=True)], 0)
        onward = np.transpose(targets)[~dead].tolist()
        return list(zip(np.flatnonzero(~dead).tolist(), map(tuple, onward), strict=True))

    def _find_after(self, states: States, letter: int) -> States:
        return frozenset(target for state in states for _, target in self._edges(state, letter))

    def _find_before(self, states: States, letter: int, targets: States) -> States:
        return frozenset(
            state
            for state in states
            if any(target in targets for _, target in self._edges(state, letter))
        )
