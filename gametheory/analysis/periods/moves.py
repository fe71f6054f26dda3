"""Finds the moves of a given value on a heap of any size, with the automaton of the saltus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import combinations_with_replacement
from operator import xor

from gametheory.proof.kernel.saltus import Carries, Claim, first_amounts
from gametheory.rules.take import Pieces, Take

States = frozenset[Carries]


def moves_with_value(
    take: Take, count: int, claim: Claim, values: Sequence[int], heap: int, value: int
) -> Iterator[Pieces]:
    """The `count` pieces that each such move leaves, lazily and perhaps more than once.

    `values` are those of the heaps before the end of the first period, and `heap` is past that.
    """
    periods, offset = divmod(heap - claim.start, claim.period)
    high, low = divmod(value, 1 << claim.low_digits)
    amounts, choices = defaultdict(list), defaultdict(list)
    for amount, loose in first_amounts(take, claim.period):
        amounts[(claim.start + offset - amount) % claim.period].append((amount, loose))
    for pieces in combinations_with_replacement(range(1, len(values)), count):
        fitting = amounts.get(sum(pieces) % claim.period, ())
        if fitting and reduce(xor, (values[p] for p in pieces), 0) % (1 << claim.low_digits) == low:
            highs = [values[piece] >> claim.low_digits for piece in pieces]
            early = sum(piece < claim.start for piece in pieces)
            fixed = reduce(xor, highs[:early], 0)
            for amount, loose in fitting:
                total = (sum(pieces) + amount - claim.start) // claim.period
                if total >= 0 or loose:
                    choices[Carries(max(0, total), loose, fixed, (*highs[early:],))].append(pieces)
    for first, multiples in _solutions(frozenset(choices), claim, periods, high):
        for pieces in choices[first]:
            added = [0] * (count - len(multiples)) + multiples
            yield tuple(sorted(b + claim.period * q for b, q in zip(pieces, added, strict=True)))


def _solutions(firsts: States, claim: Claim, q: int, g: int) -> Iterator[tuple[Carries, list[int]]]:
    """Each first state with the qᵢ of each of its accepting paths."""
    length = max(q, g, 1).bit_length()
    digits = [(int(a), int(b)) for a, b in zip(f"{q:0{length}b}", f"{g:0{length}b}", strict=True)]
    digits.reverse()

    @cache
    def steps(state: Carries, pair: tuple[int, int]) -> list[tuple[tuple[int, ...], Carries]]:
        return list(state.steps(claim, *pair))

    @cache
    def after(states: States, pair: tuple[int, int]) -> States:
        return frozenset(new for state in states for _, new in steps(state, pair))

    @cache
    def leading_to(states: States, pair: tuple[int, int], later: States) -> States:
        return frozenset(s for s in states if any(new in later for _, new in steps(s, pair)))

    # The states that each prefix reaches, and then only those from which the rest is accepted.
    alive = [firsts]
    for pair in digits:
        alive.append(after(alive[-1], pair))
    alive[-1] = frozenset(state for state in alive[-1] if state.accepts)
    for place in reversed(range(length)):
        alive[place] = leading_to(alive[place], digits[place], alive[place + 1])
    for first in sorted(alive[0]):
        path: list[tuple[int, ...]] = []
        waiting: list[tuple[int, tuple[int, ...], Carries]] = [(0, (), first)]
        while waiting:
            place, guessed, state = waiting.pop()
            path[place:] = [guessed]
            if place == length:
                columns = zip(*path[:0:-1], strict=True)
                yield first, [int("".join(map(str, column)), 2) for column in columns]
            else:
                following = steps(state, digits[place])
                waiting += [(place + 1, d, new) for d, new in following if new in alive[place + 1]]
