"""How large a table a page can afford. Sizes depend on counted work, never on the clock."""

from itertools import islice

from gametheory.errors import TooLargeError
from gametheory.rules.game import Game, normal_form
from gametheory.rules.heap_game import takes_of
from gametheory.rules.kind import kind_of
from gametheory.support.limits import limits
from gametheory.values.table import Table, grundy_table

SEARCH_LIMIT = 20_000  # positions that any one search for a page may hold
MAX_AXES = 4

_SIDES = {1: (400, 100, 24), 2: (256, 128, 64, 32, 12), 3: (16, 8), 4: (8, 4)}
_BOARD_SIDES = {1: (21, 11, 6), 2: (5, 4, 3)}  # the work on a board grows exponentially
_MOVES_IN_PYTHON = 800_000
_MOVES_COMPILED = 100_000_000


def affordable_table(game: Game, axes: int) -> Table | None:
    """The largest table that takes a second or so, or None if there is none."""
    for side in affordable_sides(game, axes):
        try:
            with limits(positions=SEARCH_LIMIT):
                return grundy_table(game, side)
        except TooLargeError:
            continue
    return None


def affordable_sides(game: Game, axes: int) -> list[int]:
    """The sides worth trying for a table, largest first."""
    if game.heaps is None and not (kind_of(game).loose_heaps and not kind_of(game).misere):
        sides = _BOARD_SIDES.get(axes, (3, 2) if 0 < axes <= MAX_AXES else ())
        return list(sides[kind_of(game).misere :])  # misère values do not split into parts
    rules = normal_form(game)
    compiled = (rules is not None and rules.only_takes) or takes_of(game) is not None
    budget = _MOVES_COMPILED if compiled else _MOVES_IN_PYTHON
    return [side for side in _SIDES.get(axes, ()) if _fits(game, axes, side, budget // side**axes)]


def _fits(game: Game, axes: int, side: int, most: int) -> bool:
    """Whether the far corners of the table have at most so many options."""
    corners = [(side - 1,) * axes, (side - 1,) + (side // 2,) * (axes - 1)]
    return not any(
        list(islice(game.options(corner), most, most + 1))
        for corner in filter(game.exists, corners)
    )
