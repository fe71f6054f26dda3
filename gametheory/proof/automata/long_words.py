"""Converts numbers of many thousand digits to words and back, a block of digits at a time.

Digit by digit, each step would cost a pass over the whole number.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from operator import mul
from typing import NamedTuple

from gametheory.proof.kernel.automata.numeration import Numeration, Vector

_PERIODS_PER_BLOCK = 1024


class _Block(NamedTuple):
    """The place values of one block of digits.

    Attributes:
        places: As numbers, highest first.
        ones: As prefixes at the block's lower end, lowest first, with one row for each entry.
        steps: The entries of the level at its upper end, as such prefixes.
    """

    places: list[int]
    ones: list[Vector]
    steps: list[Vector]


def word_of(numeration: Numeration, number: int) -> list[int]:
    """The shortest word for a number."""
    places, _, (step, *_) = _block(numeration)
    if number < (words_in_block := sum(step)):
        # The place values at least double every second place.
        return _trimmed(numeration, _digits(places[-2 * number.bit_length() - 1 :], number))
    word = []
    levels = list(takewhile(lambda level: level[0] <= number, _levels(numeration)))
    for level in reversed(levels):
        # One block leaves a rest that the later digits can spell. Its rank is near the estimate.
        rank = min(number * words_in_block // _worth(step, level), words_in_block - 1)
        while True:
            digits = _digits(places, rank)
            rest = number - _worth(_prefix(numeration, digits), level)
            if 0 <= rest < level[_matched(numeration, digits)]:
                break
            rank += -1 if rest < 0 else 1
        word += digits
        number = rest
    return _trimmed(numeration, word)


def value_of(numeration: Numeration, word: Sequence[int]) -> int:
    """The number that a word, or the end of one, stands for."""
    block = _PERIODS_PER_BLOCK * numeration.period
    if len(word) <= block:
        return sum(map(mul, reversed(word), reversed(_block(numeration).places)))
    return sum(
        _worth(_prefix(numeration, word[max(end - block, 0) : end]), level)
        for end, level in zip(range(len(word), 0, -block), _levels(numeration), strict=False)
    )


def _levels(numeration: Numeration) -> Iterator[Vector]:
    """`Numeration.levels` at the lower end of each block."""
    level = next(numeration.levels())
    while True:
        yield level
        level = tuple(_worth(step, level) for step in _block(numeration).steps)


@lru_cache(maxsize=16)
def _block(numeration: Numeration) -> _Block:
    size, ones = len(numeration.empty), []
    steps = [tuple(int(i == j) for j in range(size)) for i in range(size)]
    for place in range(_PERIODS_PER_BLOCK * numeration.period):  # as `Numeration.levels` does
        ones.append(steps[0])
        pairs = zip(numeration.coefficients(place), [*steps[1:], numeration.empty], strict=True)
        steps = [tuple(c * a + b for a, b in zip(steps[0], rest, strict=True)) for c, rest in pairs]
    return _Block([*map(sum, reversed(ones))], [*zip(*ones, strict=True)], steps)


def _prefix(numeration: Numeration, digits: Sequence[int]) -> Vector:
    """The prefix that the digits of one block make."""
    return tuple(sum(map(mul, reversed(digits), ones)) for ones in _block(numeration).ones)


def _digits(places: Sequence[int], number: int) -> list[int]:
    digits = []
    for place in places:
        digit, number = divmod(number, place) if number >= place else (0, number)
        digits.append(digit)
    return digits


def _matched(numeration: Numeration, digits: list[int]) -> int:
    """`Numeration.follow` at the end of a block. It forgets all that came before a 0."""
    matched, start = 0, digits[::-1].index(0) if 0 in digits else len(digits)
    for place in reversed(range(start)):
        matched = numeration.follow(matched, place, digits[-1 - place]) or 0
    return matched


def _trimmed(numeration: Numeration, word: list[int]) -> list[int]:
    """Without whole periods of leading zeros."""
    length = len(bytes(word).lstrip(b"\0"))
    return [0] * (-length % numeration.period) + word[len(word) - length :]


def _worth(prefix: Vector, level: Vector) -> int:
    return sum(map(mul, prefix, level))
