"""Fits shifted Beatty pairs: members whose smaller heap is ⌊αn + γ⌋ when they differ by gn + r."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from gametheory.proof.automata.members import accepted
from gametheory.proof.formulas.lines import is_symmetric, slope_of, upper_half
from gametheory.proof.kernel.automata.budget import afford
from gametheory.proof.kernel.automata.dfa import Automaton
from gametheory.rules.cells import Cell
from gametheory.rules.functions import floor, maximum, minimum, n
from gametheory.rules.reals import Real
from gametheory.rules.terms import Condition, Term, heap, value_at

_MAX_GAP = 16
_FITTED = range(24, 90)  # the n that a family must get right before the kernel is asked
_STRAY = 20
_MAX_PARTS = 6


@dataclass(frozen=True)
class Family:
    """The positions at which `low` is `smaller`, and `high` is gap·n + rest more, for n ≥ first."""

    low: Term
    high: Term
    smaller: Term
    gap: int
    rest: int
    first: int

    @property
    def condition(self) -> Condition:
        ((floored, _),) = self.smaller._linear.terms
        assert floored.function == "floor"
        whole, root = floored.arguments
        larger = Real(whole, root, floored.radicand, floored.modulus) + self.gap * n
        shift = self.smaller._linear.constant + self.rest
        # A whole number goes inside or outside, whichever is shorter.
        spellings = (
            floor(larger + inside) + (shift - inside) for inside in range(-self.gap, self.gap + 1)
        )
        both = (self.low == self.smaller) & (self.high == min(spellings, key=lambda t: len(str(t))))
        return both & (n >= self.first) if self.first else both

    def holds(self, position: Cell) -> bool:
        low = value_at(self.low, position)
        index, off = divmod(value_at(self.high, position) - low - self.rest, self.gap)
        return not off and index >= self.first and low == value_at(self.smaller, (), index)


def beatty_families(members: Automaton) -> list[Family]:
    """Families whose first pairs are all members."""
    if len(members.tracks) != 2 or not members.numeration.ostrowski:
        return []
    x, y = heap(0), heap(1)
    if is_symmetric(members):
        return list(_families(upper_half(members), minimum(x, y), maximum(x, y)))
    mirrored = upper_half(members.on((1, 0)))
    return [*_families(upper_half(members), x, y), *_families(mirrored, y, x)]


def _families(half: Automaton, low: Term, high: Term) -> Iterator[Family]:
    """Those of the smallest gap that has any."""
    if (slope := slope_of(half)) is None or slope.is_rational:
        return
    for gap in range(1, _MAX_GAP + 1):
        rate, found = gap / (slope - 1), False
        guide = np.array([value_at(floor(rate * n), (), index) for index in _FITTED])
        for rest in range(gap):
            xs = np.maximum(guide[:, None] + np.arange(-_STRAY, _STRAY), 0)
            ys = xs + (gap * np.array(_FITTED) + rest)[:, None]
            afford(work=1000)
            hits = accepted(half, np.stack([xs, ys], axis=-1).reshape(-1, 2)).reshape(xs.shape)
            if not (hits.sum(axis=1) == 1).all():
                continue
            if np.ptp(xs[hits] - guide) <= 1 and (fit := _fit(rate, xs[hits].tolist())):
                yield _from_the_start(half, Family(low, high, fit[0], gap, rest - gap * fit[1], 0))
                found = True
        if found:
            return


def _fit(rate: Real, sizes: list[int]) -> tuple[Term, int] | None:
    """A term in n, and a number j for which it gives the sizes at n + j."""
    for parts, shift in product(range(1, _MAX_PARTS + 1), sorted(range(-8, 9), key=abs)):
        for along, up in product(range(parts), repeat=2):
            afford(work=60)
            term = floor(rate * (n + Real.of(along) / parts) + Real.of(up) / parts)
            lift = sizes[0] - value_at(term, (), _FITTED[0] + shift)
            pairs = zip(_FITTED, sizes, strict=True)
            if all(value_at(term, (), index + shift) + lift == size for index, size in pairs):
                return term + lift, shift
    return None


def _from_the_start(half: Automaton, family: Family) -> Family:
    """The family from the first n after which all of its pairs are members."""
    sizes = [value_at(family.smaller, (), index) for index in range(_FITTED[-1])]
    pairs = np.array([(x, x + family.gap * i + family.rest) for i, x in enumerate(sizes)])
    wrong = (pairs.min(axis=1) >= 0) & ~accepted(half, np.maximum(pairs, 0))
    wrong &= pairs[:, 0] <= pairs[:, 1]
    return replace(family, first=int(np.flatnonzero(wrong).max(initial=-1)) + 1)
