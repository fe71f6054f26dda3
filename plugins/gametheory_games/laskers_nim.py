"""Lasker's Nim."""

from collections.abc import Iterator
from functools import reduce
from operator import xor

from gametheory import HeapGame, Take

_SHIFT = (-1, 0, 0, 1)  # a positive heap's value less its size, by its size mod 4


class LaskersNim(HeapGame):
    """Take any number from one heap, or split one heap in two.

    The values are those of Nim with 3 and 4 swapped, 7 and 8 swapped, and so on.
    """

    title = "Lasker's Nim"
    moves = (Take(), Take(0, leave=2))

    def closed_form(self, position: tuple[int, ...]) -> int:
        """A heap of n has value n + 1 if n leaves 3 on division by 4, n − 1 if n is a positive
        multiple of 4, and otherwise n. The values of the heaps XOR.
        """
        return reduce(xor, map(_swap, position), 0)

    def options_with_value(
        self, position: tuple[int, ...], value: int
    ) -> Iterator[tuple[int, ...]]:
        change = self.closed_form(position) ^ value
        for heap, index in {heap: index for index, heap in enumerate(position)}.items():
            for pieces in _pieces_with_value(heap, _swap(heap) ^ change):
                yield self.canonical((*position[:index], *pieces, *position[index + 1 :]))


def _swap(number: int) -> int:
    """The value of a heap, and equally the heap of a value."""
    return number + _SHIFT[number % 4] if number else 0


def _pieces_with_value(heap: int, value: int) -> Iterator[tuple[int, ...]]:
    if _swap(value) < heap:
        yield (_swap(value),)
    # Split into values u and v. Given u mod 4, u + v is known, and it is (u ^ v) + 2(u & v).
    for low in range(4):
        both, odd = divmod(heap - _SHIFT[low] - _SHIFT[low ^ value % 4] - value, 2)
        if both < 0 or odd or both & value or low & ~value != both % 4:
            continue
        for high in _submasks(value & ~3):
            first = both | low | high
            if 0 < _swap(first) <= _swap(first ^ value):
                yield _swap(first), _swap(first ^ value)


def _submasks(mask: int) -> Iterator[int]:
    """The numbers whose bits are all in the mask, in ascending order."""
    part = 0
    yield part
    while part := (part - mask) & mask:
        yield part
