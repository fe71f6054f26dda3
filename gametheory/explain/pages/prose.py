"""A game's own words, read from its class docstring. They are plain text, never markup."""

import re
from dataclasses import dataclass

from gametheory.rules.game import Game
from gametheory.rules.kind import kind_of
from gametheory.rules.registry import docstring

# The first paragraph may itself say who wins in normal play.
_MISERE = "Misère play reverses the usual ending: whoever moves last loses."
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])[.?!] ")  # not the stop after an initial


@dataclass(frozen=True)
class Prose:
    """The parts of a docstring.

    Attributes:
        rules: The first paragraph.
        notes: Each further paragraph, as the question that it opens with, if any, and the rest.
        references: The entries under `References:`.
    """

    rules: str = ""
    notes: tuple[tuple[str, str], ...] = ()
    references: tuple[str, ...] = ()


def prose_of(game: Game) -> Prose:
    """The prose. A misère game keeps only the rules: the rest speaks of normal play."""
    body, *tail = re.split(r"^References:[ \t]*$", docstring(game), maxsplit=1, flags=re.MULTILINE)
    rules, *notes = _paragraphs(body) or [""]
    if kind_of(game).misere:
        return Prose(f"{rules} {_MISERE}".strip())
    return Prose(rules, tuple(map(_note, notes)), tuple(_paragraphs("".join(tail))))


def _paragraphs(text: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", text) if part.strip()]


def _note(paragraph: str) -> tuple[str, str]:
    end = _SENTENCE_END.search(paragraph)
    if end is None or end[0] != "? ":
        return "", paragraph
    return paragraph[: end.end() - 1], paragraph[end.end() :]
