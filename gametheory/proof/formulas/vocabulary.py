"""The terms that formulas are made of, the plainest first."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, permutations, product
from math import gcd

from gametheory.rules.expressions import Linear
from gametheory.rules.functions import maximum, minimum, nim_sum
from gametheory.rules.terms import Term, as_linear, heap


@cache
def compared(count: int) -> list[Linear]:
    """Terms that a formula may compare with a small number."""
    heaps = [heap(index) for index in range(count)]
    terms = [*heaps, *(a - b for a, b in combinations(heaps, 2))]
    if count > 1:
        least, most = minimum(heaps), maximum(heaps)
        terms += [least, most, _total(heaps), abs(terms[-1]) if count == 2 else most - least]
    if count == 2:
        x, y = heaps
        ratios = [(a, b) for a, b in product(range(1, 6), repeat=2) if gcd(a, b) == 1 and a != b]
        terms += [a * x - b * y for a, b in ratios]
        terms += [a * most - b * least for a, b in ratios if a < b]
    elif 2 < count <= 6:
        terms += [one - extreme for extreme in (least, most) for one in heaps]
        triples = permutations(range(count), 3)
        terms += [heaps[a] + heaps[b] - heaps[c] for a, b, c in triples if a < b]
        for a, b, c, d in combinations(heaps, 4):
            terms += [a + b - c - d, a + c - b - d, a + d - b - c]
        terms += [_total(heaps) - times * extreme for extreme in (least, most) for times in (2, 3)]
    return list(map(as_linear, terms))


@cache
def equated(count: int, binary: bool) -> list[Linear]:
    """Terms that a formula may only equate with a number."""
    heaps = [heap(index) for index in range(count)]
    terms = list(_nim_sums(heaps)) if binary else []
    if count == 2:
        x, y = heaps
        terms += [x // size - y // size for size in range(2, 7)]
        terms += [x % a - y % b for a, b in product(range(2, 7), repeat=2) if a != b]
    elif count == 3:
        terms += [a // size - b // size for size in (2, 3) for a, b in combinations(heaps, 2)]
    return list(map(as_linear, terms))


@cache
def remainders(count: int, period: int) -> list[tuple[Linear, ...]]:
    """Remainders, alone or together, whose values a formula may list."""
    heaps = [heap(index) for index in range(count)]
    if count == 1:
        return [
            (as_linear(heaps[0] % modulus),)
            for modulus in range(2, period + 1)
            if period % modulus == 0
        ]
    terms = [*heaps, _total(heaps), minimum(heaps), maximum(heaps)]
    if count <= 3:
        terms += [a - b for a, b in combinations(heaps, 2)]
    if count == 3:
        terms += [a + b for a, b in combinations(heaps, 2)]
        terms += [_total(heaps) - extreme(heaps) for extreme in (maximum, minimum)]
    if count == 2:
        terms += [abs(heaps[0] - heaps[1]), heaps[0] + 2 * heaps[1], 2 * heaps[0] + heaps[1]]
    keys = [(term % modulus,) for modulus in range(2, 13 if count == 2 else 5) for term in terms]
    moduli = [modulus for modulus in range(2, 9) if modulus**count <= 64]
    together = [tuple(one % modulus for one in heaps) for modulus in moduli]
    return [tuple(map(as_linear, key)) for key in (*keys, *together)]


def _nim_sums(heaps: list[Term]) -> Iterator[Term]:
    if len(heaps) < 2:
        return
    yield nim_sum(heaps)
    for size in range(3, len(heaps)):
        yield from map(nim_sum, combinations(heaps, size))
    if len(heaps) == 3:
        yield from map(nim_sum, combinations(heaps, 2))
    for size in range(2, 9):
        yield nim_sum(one // size for one in heaps)
        yield nim_sum(one % size for one in heaps)
    if len(heaps) <= 3:
        for shifts in product((0, 1, -1), repeat=len(heaps)):
            yield nim_sum(one + shift for one, shift in zip(heaps, shifts, strict=True))
    if len(heaps) == 4:
        for a, b in combinations(range(4), 2):
            rest = (one for index, one in enumerate(heaps) if index not in (a, b))
            yield nim_sum(heaps[a] + heaps[b], *rest)


def _total(heaps: list[Term]) -> Term:
    return sum(heaps[1:], heaps[0])
