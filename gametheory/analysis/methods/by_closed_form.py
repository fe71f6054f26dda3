"""Values from the formula that a plugin declares."""

from collections.abc import Iterator

from gametheory.analysis.methods.evaluation import Evaluation, UnlistedOptionsError
from gametheory.rules.game import Game, Position, outdated

_MAX_TRIED = 200_000


def evaluate(game: Game, position: Position) -> Evaluation | None:
    grundy = None if outdated(game, "closed_form") else game.closed_form(position)
    if grundy is None:
        return None

    def options_with_value(value: int) -> Iterator[Position]:
        if (declared := game.options_with_value(position, value)) is not None:
            yield from declared
            return
        seen, complete = set(), True
        for tried, option in enumerate(game.options(position)):
            if tried == _MAX_TRIED:
                raise UnlistedOptionsError
            found = game.closed_form(option)
            complete &= found is not None
            if found == value and option not in seen:
                seen.add(option)
                yield option
        if not complete:
            raise UnlistedOptionsError

    return Evaluation("closed form (declared, not proved)", grundy, options_with_value, "plugin")
