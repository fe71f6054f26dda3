"""Ways to write numbers: a base, or an Ostrowski system such as Zeckendorf's. Trusted.

Digit i has the place value U(i), where U(−1) = U(0) = 1 and U(i+1) = a(i)·U(i) + b·U(i−1).
A base has b = 0 and digits below a. An Ostrowski system has b = 1 and digits up to a(i), with
a 0 after any digit that equals a(i). By induction on m, the valid words of m digits are then
the numbers below U(m), each once and in order.

Words run from the most significant digit, and their length is a multiple of the period of a.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Numeration:
    """`quotients` is one period of a(0), a(1), …; for a base it holds just the base."""

    quotients: tuple[int, ...]
    ostrowski: bool = True

    @property
    def period(self) -> int:
        return len(self.quotients)

    @property
    def digits(self) -> int:
        """How many different digits there are."""
        return max(self.quotients) + self.ostrowski

    def quotient(self, place: int) -> int:
        return self.quotients[place % self.period]

    def append(self, prefix: tuple[int, int], place: int, digit: int) -> tuple[int, int]:
        """Extend a prefix by the digit at `place`.

        A prefix (s, t) with m digits still to come is worth s·U(m) + t·U(m−1).
        """
        s, t = prefix
        return self.quotient(place) * s + t + digit, s if self.ostrowski else 0

    def places(self, count: int) -> list[int]:
        """U(0), …, U(count)."""
        values = [1, 1]
        for place in range(count):
            values.append(self.quotient(place) * values[-1] + self.ostrowski * values[-2])
        return values[1:]

    def length(self, number: int) -> int:
        """The length of the shortest word for a number."""
        count, lower, value = 0, 1, 1
        while value <= number or count % self.period:
            lower, value = value, self.quotient(count) * value + self.ostrowski * lower
            count += 1
        return count

    def word(self, number: int, length: int) -> list[int]:
        """The digits of a number below U(length)."""
        word = []
        for value in reversed(self.places(length)[:-1]):
            digit, number = divmod(number, value)
            word.append(digit)
        return word

    def value(self, word: Sequence[int]) -> int:
        prefix = (0, 0)
        for index, digit in enumerate(word, 1):
            prefix = self.append(prefix, len(word) - index, digit)
        return sum(prefix)

    def __str__(self) -> str:
        if not self.ostrowski:
            return "binary" if self.digits == 2 else f"base {self.digits}"
        return "Zeckendorf" if self.quotients == (1,) else f"Ostrowski {list(self.quotients)}"


BINARY = Numeration((2,), ostrowski=False)
ZECKENDORF = Numeration((1,))
