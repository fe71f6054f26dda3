"""A quotient's monoid as generators and relations, with a word for each element."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_lowercase

from gametheory.proof.kernel.quotient import Pretension

Word = tuple[int, ...]  # generators by number, ascending


@dataclass(frozen=True)
class Presentation:
    """Words are written as in `a*b^2`, and the identity as `1`.

    Attributes:
        generators: Each generator's name, with the first heap that has it.
        words: For each element, its first word. Words that need only earlier generators come first.
        relations: Each word that is not a first one, though its divisors are, with the first word
            of its element. Rewriting by these turns any word into its first one.
    """

    generators: dict[str, int]
    words: dict[int, str]
    relations: list[tuple[str, str]]


def present(quotient: Pretension) -> Presentation:
    generators = list(dict.fromkeys(filter(None, quotient.elements)))
    for element in generators[::-1]:
        others = [other for other in generators if other != element]
        if element in _first_words(quotient, others):
            generators = others
    words = _first_words(quotient, generators)
    firsts = set(words.values())
    relations = {
        longer: words[quotient.product.item(element, generator)]
        for element, word in words.items()
        for number, generator in enumerate(generators)
        if (longer := tuple(sorted((*word, number)))) not in firsts
        and all(longer[:i] + longer[i + 1 :] in firsts for i in range(len(longer)))
    }
    return Presentation(
        {_spelt((i,)): quotient.elements.index(element) for i, element in enumerate(generators)},
        {element: _spelt(word) for element, word in words.items()},
        [
            (_spelt(word), _spelt(relations[word]))
            for word in sorted(relations, key=lambda w: w[::-1])
        ],
    )


def _first_words(quotient: Pretension, generators: Sequence[int]) -> dict[int, Word]:
    words: dict[int, Word] = {0: ()}
    reached = [0]
    for number, generator in enumerate(generators):
        times = quotient.product[generator].tolist()
        for element in reached:
            if times[element] not in words:
                words[times[element]] = (*words[element], number)
                reached.append(times[element])
    return words


def _spelt(word: Word) -> str:
    powers = (
        (ascii_lowercase[i % 26] + str(i // 26 or ""), len(list(run))) for i, run in groupby(word)
    )
    return "*".join(name if power == 1 else f"{name}^{power}" for name, power in powers) or "1"
