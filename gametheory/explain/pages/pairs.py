"""What a newcomer can see in a proved set of Beatty pairs, and how to win with it."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt

from gametheory.explain.pages.recipe_moves import allows_recipe
from gametheory.proof.beatty import statement
from gametheory.rules.cells import Cell
from gametheory.rules.normal_form import Rules
from gametheory.rules.notation import show
from gametheory.rules.surds import Surd


@dataclass(frozen=True)
class Pairs:
    """The pairs (⌊nα⌋, ⌊nβ⌋). Floats appear only in the decimals that are displayed."""

    alpha: Surd

    @cached_property
    def beta(self) -> Surd:
        return statement.partner(self.alpha)

    @cached_property
    def ratio(self) -> Surd:
        """β/α, which the ratios of the pairs approach."""
        return (self.alpha - 1).inverse()

    @cached_property
    def gap(self) -> int | None:
        """β − α if it is a whole number: then the n-th difference is n times that."""
        return statement.whole_gap(self.alpha)

    def pair(self, n: int) -> Cell:
        return self.alpha.floor(n), self.beta.floor(n)

    def holding(self, heap: int) -> Cell:
        """The one pair that has this number in it."""
        lower = self.pair(self.alpha.inverse().floor(heap + 1))
        return lower if heap in lower else self.pair(self.beta.inverse().floor(heap + 1))

    def __contains__(self, position: Cell) -> bool:
        return self.holding(min(position)) == tuple(sorted(position))

    def convergents(self, count: int) -> list[Cell]:
        """The best fractions for `ratio`, from its continued fraction, as (below, above)."""
        found: list[Cell] = [(1, 0), (0, 1)]
        rest = self.ratio
        for _ in range(count):
            whole = rest.floor()
            found.append((whole * found[-1][0] + found[-2][0], whole * found[-1][1] + found[-2][1]))
            rest = (rest - whole).inverse()
        return found[2:]

    @staticmethod
    def decimal(number: Surd) -> float:
        return (number.whole + number.root * sqrt(number.radicand)) / number.divisor


@dataclass(frozen=True)
class Recipe:
    """A way to find a winning move from the table of pairs, with no search."""

    pairs: Pairs
    gap: int

    def move(self, position: Cell) -> Cell:
        smaller, larger = sorted(position)
        partner = sum(self.pairs.holding(smaller)) - smaller
        by_difference = self.pairs.pair((larger - smaller) // self.gap)
        target = (smaller, partner) if partner < larger else by_difference
        return target if position[0] <= position[1] else (target[1], target[0])

    def explain(self, position: Cell) -> str:
        smaller, larger = sorted(position)
        pair = self.pairs.holding(smaller)
        partner, difference = sum(pair) - smaller, larger - smaller
        start = f"The smaller heap is {smaller}, and the pair that holds it is {show(pair)}."
        if partner < larger:
            return f"{start} Its partner {partner} is below {larger}, so cut {larger} to {partner}."
        wanted = difference - difference % self.gap
        return (
            f"{start} Its partner {partner} is above {larger}, out of reach. So use the "
            f"difference, {larger} − {smaller} = {difference}: the pair with difference {wanted} "
            f"is {show(self.pairs.pair(wanted // self.gap))}."
        )


def recipe_for(pairs: Pairs, rules: Rules) -> Recipe | None:
    """The recipe, if the rules allow its moves at any size."""
    return Recipe(pairs, pairs.gap) if pairs.gap and allows_recipe(rules, pairs.gap) else None
