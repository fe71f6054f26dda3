"""What a prover is asked: the claim, and the time that it may take."""

from gametheory.errors import GameError, RuleError
from gametheory.rules.claims import BeattyPairs
from gametheory.rules.game import Game, normal_form
from gametheory.support.numerals import shorten

DEFAULT_TIME_LIMIT = 60.0


def require_time_limit(time_limit: object) -> None:
    if not isinstance(time_limit, int | float) or not time_limit > 0:
        raise GameError("the time limit must be a positive number of seconds; try 60")


def claim_of(game: Game) -> BeattyPairs | None:
    """The game's claim. Misère play and variants have none."""
    claim = getattr(game, "p_positions", None) if normal_form(game) else None
    if claim is None:
        return None
    if not isinstance(claim, BeattyPairs):
        raise RuleError(
            f"p_positions of {game} is {shorten(repr(claim))}; write BeattyPairs(alpha), or None"
        )
    if game.heaps != 2:
        raise RuleError(
            f"BeattyPairs needs two heaps and {game} has {game.heaps}; remove the claim"
        )
    return claim
