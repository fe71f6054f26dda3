"""Converts numbers of many thousand digits to words and back, a block of digits at a time.

Digit by digit, each step would cost a pass over the whole number.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from gametheory.proof.kernel.automata.numeration import Numeration

_PERIODS_PER_BLOCK = 1024

Pair = tuple[int, int]


def word_of(numeration: Numeration, number: int) -> list[int]:
    """The shortest word for a number."""
    step, _ = _steps(numeration)
    if number < (words_in_block := sum(step)):
        return numeration.word(number, numeration.length(number))
    levels = list(takewhile(lambda level: level[0] <= number, _levels(numeration)))
    word = []
    for level in reversed(levels):
        # One block leaves a rest that the later digits can spell. Its rank is near the estimate.
        rank = min(number * words_in_block // _worth(step, level), words_in_block - 1)
        while True:
            digits, prefix = _block(numeration, rank)
            rest = number - _worth(prefix, level)
            room = level[digits[-1] == numeration.quotient(0)]  # less if a 0 must follow
            if 0 <= rest < room:
                break
            rank += -1 if rest < 0 else 1
        word += digits
        number = rest
    zeros = next(index for index, digit in enumerate(word) if digit)
    return word[zeros - zeros % numeration.period :]


def value_of(numeration: Numeration, word: Sequence[int]) -> int:
    """The number that a word, or the end of one, stands for."""
    block = _PERIODS_PER_BLOCK * numeration.period
    if len(word) <= block:
        return numeration.value(word)
    return sum(
        _worth(_prefix(numeration, word[max(end - block, 0) : end]), level)
        for end, level in zip(range(len(word), 0, -block), _levels(numeration), strict=False)
    )


def _levels(numeration: Numeration) -> Iterator[Pair]:
    """(U(m), U(m−1)) at the lower end of each block."""
    level, (upper, lower) = (1, 1), _steps(numeration)
    while True:
        yield level
        level = _worth(upper, level), _worth(lower, level)


@lru_cache(maxsize=16)
def _steps(numeration: Numeration) -> tuple[Pair, Pair]:
    """The two place values of one level, as prefixes at the level below."""
    zeros = [0] * (_PERIODS_PER_BLOCK * numeration.period)
    return _prefix(numeration, zeros, (1, 0)), _prefix(numeration, zeros, (0, 1))


def _block(numeration: Numeration, rank: int) -> tuple[list[int], Pair]:
    """The digits of the block that spells `rank`, and the prefix that they make."""
    digits = []
    for place in _block_places(numeration):
        digit, rank = divmod(rank, place) if rank >= place else (0, rank)
        digits.append(digit)
    return digits, _prefix(numeration, digits)


@lru_cache(maxsize=16)
def _block_places(numeration: Numeration) -> list[int]:
    return numeration.places(_PERIODS_PER_BLOCK * numeration.period)[-2::-1]


def _prefix(numeration: Numeration, digits: Sequence[int], prefix: Pair = (0, 0)) -> Pair:
    """`Numeration.append` for each digit of a word that ends a period."""
    (s, t), carries = prefix, numeration.ostrowski
    quotients = (numeration.quotients * len(digits))[: len(digits)][::-1]
    for quotient, digit in zip(quotients, digits, strict=True):
        s, t = quotient * s + t + digit, s if carries else 0
    return s, t


def _worth(prefix: Pair, level: Pair) -> int:
    return prefix[0] * level[0] + prefix[1] * level[1]
