"""Octal and hexadecimal games, and two that have names."""

import re
import unicodedata
from dataclasses import dataclass, field

from gametheory import GameError, HeapGame, Take

_OCTAL, _HEXADECIMAL = "01234567", "0123456789ABCDEF"


@dataclass(frozen=True)
class Octal(HeapGame):
    """Take tokens from one heap as the code d₀.d₁d₂… allows. Digit dₖ is the rule for taking k
    tokens: it adds 1 if that may leave no heap, 2 if it may leave one, and 4 if it may leave two.

    Every finite octal game is conjectured to have periodic values in the end. Even for 0.6,
    called Officers, no period is known.

    References:
        T. Czajka, octal-games, https://github.com/tczajka/octal-games.
    """

    code: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", _standard(self.code, _OCTAL))

    @property
    def moves(self) -> list[Take]:
        return _takes(self.code)

    def __str__(self) -> str:
        return self.title or f"Octal game {self.code}"


@dataclass(frozen=True)
class Kayles(Octal):
    """Knock down one pin, or two that stand side by side, in a row of pins.

    This is the octal game 0.77. Its values have period 12 from heap 71 on.

    References:
        The On-Line Encyclopedia of Integer Sequences, A002186.
    """

    code: str = field(default="0.77", init=False, repr=False)
    title = "Kayles"


@dataclass(frozen=True)
class DawsonsChess(Octal):
    """Take one token from a row, together with the tokens next to it.

    This is the octal game 0.137, which pawns play on a board of three ranks when captures are
    forced. Its values have period 34 from heap 52 on.

    References:
        The On-Line Encyclopedia of Integer Sequences, A002187.
    """

    code: str = field(default="0.137", init=False, repr=False)
    title = "Dawson's Chess"


@dataclass(frozen=True)
class Hexadecimal(HeapGame):
    """Take tokens from one heap as the code d₀.d₁d₂… allows. Digit dₖ is the rule for taking k
    tokens: it adds 1, 2, 4 and 8 if that may leave no heap, one, two and three.

    Unlike those of an octal game, the values may rise by a constant, the saltus, in each period.
    """

    code: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", _standard(self.code, _HEXADECIMAL))

    @property
    def moves(self) -> list[Take]:
        return _takes(self.code)

    def __str__(self) -> str:
        return self.title or f"Hexadecimal game {self.code}"


def _takes(code: str) -> list[Take]:
    return [
        Take(amount, leave=[heaps for heaps in range(4) if int(digit, 16) >> heaps & 1])
        for amount, digit in enumerate(code.replace(".", ""))
        if digit != "0"
    ]


def _standard(code: object, digits: str) -> str:
    """The code with its first digit, capitals and a plain point: ·3f becomes 0.3F."""
    kind, example = ("an octal", "77") if digits == _OCTAL else ("a hexadecimal", "3F")
    if not isinstance(code, str):
        raise GameError(f'{kind} code is text; write it in quotes, as in "{code}"')
    text = re.sub("[·•∙⋅]", ".", "".join(unicodedata.normalize("NFKC", code).upper().split()))
    first, _, rest = text.partition(".")
    if wrong := re.fullmatch(r"\d?\.[0-7]*([89A-F])[\dA-F]*", text) if digits == _OCTAL else None:
        raise GameError(
            f"{wrong[1]} is not an octal digit; write the code with 0 to 7, as in 0.77, "
            f"or ask for hexadecimal:{text[:40]}"
        )
    splits = digits[::4]  # taking nothing is a move only if it splits the heap
    if not re.fullmatch(rf"[{digits}]?\.[{digits}]+|[{splits}]\.?", text):
        raise GameError(f"'{text[:40]}' is not {kind} code; write it like 0.{example} or 4.7")
    if first not in splits:
        others = " or ".join(splits[1:])
        raise GameError(f"{kind} code cannot start with {first}; use 0, or {others} for splits")
    return f"{first or 0}.{rest or 0}"
