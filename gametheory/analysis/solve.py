"""`solve` and `grundy`: who wins a position, and how."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Literal

from gametheory.analysis.methods.choice import evaluate
from gametheory.analysis.methods.evaluation import Evaluation, UnlistedOptionsError
from gametheory.errors import GameError
from gametheory.proof.theorem import Theorem
from gametheory.rules.domain import accept_position
from gametheory.rules.game import Game, Position
from gametheory.rules.reading import holding_rules
from gametheory.support.basis import IN_WORDS, Basis
from gametheory.support.numerals import digits

DEFAULT_MAX_MOVES = 100


@dataclass(frozen=True)
class Solution:
    """The answer for one position. Printing it gives the answer in words.

    Attributes:
        outcome: "P" if the player to move loses against best play, "N" if that player wins.
        grundy: The Grundy value, or None where only the outcome is known.
        winning_moves: The positions that the winning moves reach.
        winning_moves_complete: Whether those are all of them.
        method: How the answer was found.
        rests_on: "computation" from the rules, a checked "certificate", a "theorem" applied to
            computed values, or the word of the "plugin".
    """

    game: Game
    position: Position
    outcome: Literal["P", "N"]
    grundy: int | None
    winning_moves: list[Position]
    winning_moves_complete: bool
    method: str
    rests_on: Basis = "computation"

    def as_data(self) -> dict[str, object]:
        """The answer as JSON data."""
        read = self.game.count_position(self.position)
        return {
            "outcome": self.outcome,
            "grundy": self.grundy,
            "winning_moves": list(map(self.game.write_position, self.winning_moves)),
            "winning_moves_complete": self.winning_moves_complete,
            "method": self.method,
            "rests_on": self.rests_on,
            **({"read": read} if read else {}),
        }

    def __str__(self) -> str:
        verdict = "loses (P-position)" if self.outcome == "P" else "wins (N-position)"
        value = "not known, but not 0" if self.grundy is None else digits(self.grundy)
        lines = [
            f"{self.game} at {self.game.show_position(self.position)}: "
            f"the player to move {verdict}.",
            f"Grundy value: {value}",
        ]
        if read := self.game.count_position(self.position):
            lines.insert(1, f"Read: {', '.join(map(_counted, read.items()))}")
        if self.winning_moves:
            more = "" if self.winning_moves_complete else " (there may be more)"
            lines.append(f"Winning moves{more}:")
            lines += [f"  {self.game.describe_move(self.position, o)}" for o in self.winning_moves]
        elif not self.winning_moves_complete:
            lines.append("Winning moves: too many options to find one.")
        elif self.outcome == "N":
            lines.append("There is no move, and in misère play that wins.")
        lines.append(f"Method: {self.method}")
        if self.rests_on != "computation":
            lines.append(f"Rests on: {IN_WORDS[self.rests_on]}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


@holding_rules()
def solve(
    game: Game,
    position: Position,
    *,
    max_moves: int = DEFAULT_MAX_MOVES,
    certificate: object = None,
) -> Solution:
    """The outcome, the Grundy value and the winning moves of a position.

    Args:
        game: Any game, sum or misère game.
        position: One of its positions, or the text for one.
        max_moves: The most winning moves to list.
        certificate: The path of a certificate for this game, to check and then use.

    Examples:
        >>> from gametheory import load_game
        >>> solve(load_game("wythoff"), (9, 5)).winning_moves
        [(3, 5)]
    """
    game, position = accept_position(game, position)
    if max_moves < 1:
        raise GameError("cannot list fewer than one winning move; ask for 1 or more")
    theorem = None if certificate is None else _checked(game, certificate)
    evaluation = evaluate(game, position, theorem=theorem)
    moves: list[Position] = []
    complete = True
    try:
        for option in _winning_moves(evaluation):
            if len(moves) == max_moves:
                raise UnlistedOptionsError
            moves.append(option)
    except UnlistedOptionsError:
        complete = False
    outcome: Literal["P", "N"] = "P" if evaluation.grundy == 0 else "N"
    return Solution(
        game,
        position,
        outcome,
        evaluation.grundy,
        moves,
        complete,
        evaluation.method,
        evaluation.basis,
    )


@holding_rules()
def grundy(game: Game, position: Position) -> int:
    """The Grundy value of a position, by the fastest method that gives it.

    Examples:
        >>> from gametheory import load_game
        >>> grundy(load_game("wythoff"), (3, 4))
        2
    """
    value = evaluate(*accept_position(game, position), need_value=True).grundy
    assert value is not None
    return value


def _checked(game: Game, certificate: object) -> Theorem:
    from gametheory.proof.prove import check

    verdict = check(game, certificate)
    if verdict.theorem is None:
        raise GameError(f"the certificate is rejected: {verdict.reason}")
    return verdict.theorem


def _winning_moves(evaluation: Evaluation) -> Iterator[Position]:
    if evaluation.grundy != 0:
        yield from evaluation.options_with_value(0)


def _counted(item: tuple[str, int]) -> str:
    plural, count = item
    one = "vertex" if plural == "vertices" else plural.removesuffix("s")
    return f"{count:,} {one if count == 1 else plural}"
