"""Euclid's game."""

from collections.abc import Iterator

from gametheory import Game


class Euclid(Game):
    """Take a multiple of the smaller heap from the larger, leaving at least 1.

    Both heaps start at 1 or more, and play ends when they are equal: at their greatest common
    divisor, as in Euclid's algorithm.

    This is Grossman's version. In that of Cole and Davie a heap may be emptied, which changes
    the values.

    References:
        Gabriel Nivasch, Euclid, https://www.gabrielnivasch.org/fun/combinatorial-games/euclid
    """

    heaps = 2

    def exists(self, position: tuple[int, int]) -> bool:
        return min(position) >= 1

    def options(self, position: tuple[int, int]) -> Iterator[tuple[int, int]]:
        x, y = position
        yield from ((left, y) for left in range(x - y, 0, -y))
        yield from ((x, left) for left in range(y - x, 0, -x))

    def closed_form(self, position: tuple[int, int]) -> int:
        """The player to move loses exactly when the larger heap is less than the golden ratio,
        about 1.618, times the smaller. The value of (x, y) is ⌊|y/x − x/y|⌋.
        """
        x, y = position
        return abs(y * y - x * x) // (x * y)

    def options_with_value(
        self, position: tuple[int, int], value: int
    ) -> Iterator[tuple[int, int]]:
        x, y = position
        smaller, larger = sorted(position)
        # An option that leaves q ≥ 1 whole copies of the smaller heap has value q or q − 1.
        for copies in sorted({0, value, value + 1}):
            left = copies * smaller + larger % smaller
            option = (left, y) if x > y else (x, left)
            if 0 < left < larger and self.closed_form(option) == value:
                yield option
