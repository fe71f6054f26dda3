"""Random take-and-break games, each with an evaluator that shares no code with the engine."""

from dataclasses import dataclass
from functools import reduce
from itertools import combinations_with_replacement
from operator import xor

from hypothesis import strategies as st

from gametheory import Game, HeapGame, Take

ENDLESS = {
    "any": None,
    "odd": lambda amount: amount % 2 == 1,
    "from 3": lambda amount: amount >= 3,
    "not 2 or 5": lambda amount: amount not in (2, 5),
    "powers of 2": lambda amount: amount.bit_count() == 1,
}
BARRED = {"from 3": range(3), "not 2 or 5": (2, 5)}  # the engine gets these as `all_but`


@dataclass(frozen=True)
class Rule:
    amounts: frozenset[int] | str
    leave: frozenset[int]
    unequal: bool

    def take(self):
        if self.amounts in BARRED:
            return Take(all_but=BARRED[self.amounts], leave=self.leave, unequal=self.unequal)
        amounts = ENDLESS[self.amounts] if isinstance(self.amounts, str) else self.amounts
        return Take(amounts, leave=self.leave, unequal=self.unequal)

    def allows(self, heap, pieces):
        taken = heap - sum(pieces)
        if len(pieces) not in self.leave or (self.unequal and len(set(pieces)) < len(pieces)):
            return False
        if isinstance(self.amounts, str):
            return taken > 0 and (self.amounts == "any" or ENDLESS[self.amounts](taken))
        return taken in self.amounts


def game_of(*takes):
    return type("Random", (HeapGame,), {"moves": takes})()


def legal_pieces(rules, heap):
    """Tries every multiset of pieces."""
    return {
        pieces
        for count in {count for rule in rules for count in rule.leave}
        for pieces in combinations_with_replacement(range(1, heap), count)
        if any(rule.allows(heap, pieces) for rule in rules)
    }


def oracle_values(rules, count):
    values = []
    for heap in range(count):
        reached = {reduce(xor, (values[p] for p in ps), 0) for ps in legal_pieces(rules, heap)}
        values.append(min(set(range(len(reached) + 1)) - reached))
    return values


class Oracle(Game):
    """The same game on sorted tuples of nonempty heaps, with no parts."""

    def __init__(self, rules):
        self._pieces = [legal_pieces(rules, heap) for heap in range(12)]

    def options(self, position):
        for index, heap in enumerate(position):
            for pieces in self._pieces[heap]:
                yield tuple(sorted(position[:index] + pieces + position[index + 1 :]))


@st.composite
def _rule(draw, most_pieces, endless):
    leave = draw(st.frozensets(st.integers(0, most_pieces), min_size=1))
    amounts = st.frozensets(st.integers(0 if min(leave) > 1 else 1, 5), min_size=1, max_size=3)
    if endless:
        amounts |= st.sampled_from(sorted(ENDLESS))
    return Rule(draw(amounts), leave, max(leave) > 1 and draw(st.integers(0, 2)) == 2)


def rule_lists(most_pieces=2, endless=True):
    return st.lists(_rule(most_pieces, endless), min_size=1, max_size=3)


def game_from(rules):
    return game_of(*(rule.take() for rule in rules))
