"""Families of games: names with ranges in them, and lists of names."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from pathlib import Path

from gametheory.errors import GameError, TooLargeError
from gametheory.rules.game import Game, require_game
from gametheory.rules.registry import load_game
from gametheory.support.numerals import shorten

MAX_GAMES = 1_000_000

_RANGE = re.compile(r"\{\s*(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})\s*\}")

Member = str | Game


def members(games: Member | Iterable[Member]) -> dict[str, Member]:
    """Each game of the family once, in order, under the name that its row has."""
    found: dict[str, Member] = {}
    for entry in [games] if isinstance(games, str | Path | Game) else games:
        if isinstance(entry, str | Path):
            found.update((spec, spec) for spec in _expand(str(entry).strip()))
        elif found.setdefault(name := " ".join(str(require_game(entry)).split()), entry) != entry:
            raise GameError(f"two games are called {shorten(name)}; give each its own title")
        if len(found) > MAX_GAMES:
            raise _too_many()
    if not found:
        raise GameError('the survey has no games; name some, as in "octal:0.{0..7}{0..7}"')
    return found


def load_member(member: Member) -> Game:
    return member if isinstance(member, Game) else load_game(member)


def read_list(path: Path) -> list[str]:
    """The names in a file: one on each line, apart from blank lines and # comments."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise GameError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    names = (re.sub(r"(^|\s)#.*", "", line).strip() for line in lines)
    # A spreadsheet quotes a cell that holds a comma.
    return [name[1:-1] if name[0] == name[-1] == '"' else name for name in names if name]


def _expand(pattern: str) -> Iterator[str]:
    """Replace each `{a..b}` by each of its numbers, as a shell does."""
    if not pattern or not pattern.isprintable():
        raise GameError(f"{shorten(repr(pattern))} is not a game's name; give one line of text")
    texts = _RANGE.split(pattern)[::3]
    if any(re.search(r"\{[^{}]*\.\.", text) for text in texts):
        raise GameError(f"'{shorten(pattern)}' has a faulty range; write each like {{0..7}}")
    bounds = _RANGE.findall(pattern)
    if prod(abs(int(last) - int(first)) + 1 for first, last in bounds) > MAX_GAMES:
        raise _too_many()
    for numbers in product(*(_numbers(*pair) for pair in bounds)):
        yield "".join(text + number for text, number in zip(texts, (*numbers, ""), strict=True))


def _numbers(first: str, last: str) -> list[str]:
    padded = any(re.match(r"-?0\d", end) for end in (first, last))
    width = max(len(first), len(last)) if padded else 0
    step = 1 if int(first) <= int(last) else -1
    return [str(number).zfill(width) for number in range(int(first), int(last) + step, step)]


def _too_many() -> TooLargeError:
    return TooLargeError(f"a survey may have at most {MAX_GAMES:,} games; narrow the ranges")
