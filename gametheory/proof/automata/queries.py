"""Membership and moves for one position, in time linear in its number of digits."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import numpy as np

from gametheory.proof.automata.long_words import value_of, word_of
from gametheory.proof.kernel.automata.dfa import Automaton, letters
from gametheory.proof.kernel.automata.numeration import Numeration

States = frozenset[int]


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


def completions(automaton: Automaton, numbers: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The numbers on the last tracks that are accepted with these on the first, lazily.

    There must be finitely many.
    """
    numeration = automaton.numeration
    digits = letters(numeration, len(automaton.tracks) - len(numbers))
    values = [0] * digits.shape[1]
    old: list[int] = []
    for changed, path in _Paths(automaton, len(numbers)).along(spell(numeration, numbers)):
        for track in range(len(values)):  # neighbours tend to differ only in their last digits
            values[track] += value_of(numeration, digits[path[changed:], track].tolist())
            values[track] -= value_of(numeration, digits[old[changed:], track].tolist())
        old[changed:] = path[changed:]
        yield tuple(values)


class _Paths:
    """The accepting paths of an automaton when the letters of its first tracks are given."""

    def __init__(self, automaton: Automaton, given: int) -> None:
        self._automaton = automaton
        self._table = automaton.table.reshape(
            len(automaton), automaton.numeration.digits**given, -1
        )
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
        stack, changed = [(-1, 0, 0)], 0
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
        period = self._automaton.numeration.period
        reached, count = frozenset({0}), 0
        while len(reached) > count:
            count = len(reached)
            for _ in range(period):
                reached = self._after(reached, 0)
        return count * period

    def _live(self, word: Sequence[int]) -> list[States]:
        """After each number of letters, the states that lie on an accepting path."""
        layers = [frozenset({0})]
        for letter in word:
            layers.append(self._after(layers[-1], letter))
        layers[-1] = frozenset(state for state in layers[-1] if self._automaton.accepting[state])
        for index in reversed(range(len(word))):
            layers[index] = self._before(layers[index], word[index], layers[index + 1])
        return layers

    def _find_edges(self, state: int, letter: int) -> list[tuple[int, int]]:
        targets = enumerate(self._table[state, letter].tolist())
        return [(choice, target) for choice, target in targets if not self._automaton.dead[target]]

    def _find_after(self, states: States, letter: int) -> States:
        return frozenset(target for state in states for _, target in self._edges(state, letter))

    def _find_before(self, states: States, letter: int, targets: States) -> States:
        return frozenset(
            state
            for state in states
            if any(target in targets for _, target in self._edges(state, letter))
        )
