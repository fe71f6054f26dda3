"""GAME: the text that names a game, in every command and in `load_game`."""

import re
from dataclasses import dataclass
from pathlib import Path

from gametheory.errors import GameError
from gametheory.support.numerals import shorten

_PLAY = re.compile(r"\s*(mis[eè]re|loopy)\s*:", re.IGNORECASE)
_FILE = re.compile(r"(.+?\.py)\s*(?::(.*))?", re.IGNORECASE)
_ADDED = re.compile(r"\s*\+\s*(move|mirrored)\s*(?=\()", re.IGNORECASE)


@dataclass(frozen=True)
class GameName:
    """The parts of `misere:my_game.py:Band:3+Mirrored(1, 2)`.

    Attributes:
        plays: The ways of play before it, such as "misere".
        source: The name of an installed game, or the path of a file.
        arguments: What follows that after a colon. For a file, it may start with a class.
        added: Each "move" or "mirrored" at the end, with the text in its brackets.
    """

    plays: tuple[str, ...]
    source: str | Path
    arguments: str
    added: tuple[tuple[str, str], ...]


def parse_name(spec: str | Path) -> GameName:
    text, plays = str(spec), []
    while play := _PLAY.match(text):
        text = text[play.end() :]
        plays.append(play[1].lower().replace("è", "e"))
    text, *tail = _ADDED.split(text.strip())
    if not all(brackets.endswith(")") for brackets in tail[1::2]):
        raise GameError(f"'{shorten(str(spec))}' has a move cut short; end it as in +Move(1,2)")
    added = tuple(
        (word.lower(), rest[1:-1]) for word, rest in zip(tail[::2], tail[1::2], strict=True)
    )
    if file := _FILE.fullmatch(text):
        return GameName(tuple(plays), Path(file[1]).expanduser(), file[2] or "", added)
    name, _, arguments = text.partition(":")
    return GameName(tuple(plays), name, arguments, added)
