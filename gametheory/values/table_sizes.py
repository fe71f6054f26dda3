"""How large a table to make when nobody gave a size. It depends on counted work, not the clock."""

from itertools import islice
from typing import Literal

from gametheory.rules.game import Game, declares, normal_form
from gametheory.rules.heap_game import takes_of
from gametheory.rules.kind import kind_of

Purpose = Literal["check", "compare", "page"]

# The sides for one axis, two axes and so on, best first. A check holds the whole DAG.
_ON_HEAPS = {
    "check": ((14,), (12,), (6,), (4,)),
    "compare": ((1000,), (100,)),
    "page": ((400, 100, 24), (256, 128, 64, 32, 12), (16, 8), (8, 4)),
}
_ON_BOARDS = {  # the work grows exponentially
    "check": ((8,), (4,)),
    "compare": ((20,), (5, 4)),
    "page": ((21, 11, 6), (5, 4, 3), (3, 2), (3, 2)),
}
_CELLS_ON_MANY_HEAPS = 4096
_MOVES_IN_PYTHON = 800_000
_MOVES_COMPILED = 100_000_000


def table_sides(game: Game, purpose: Purpose, axes: int | None = None) -> list[int]:
    """The sides worth trying, best first. Only a page may be left with none."""
    kind, axes = kind_of(game), game.heaps or game.axes if axes is None else axes
    # Several heaps are as hard as a board wherever their values do not simply XOR.
    on_heaps = game.heaps or (kind.loose_heaps and not kind.misere and purpose != "check")
    by_axes = (_ON_HEAPS if on_heaps else _ON_BOARDS)[purpose]
    if purpose == "page" and not 0 < axes <= len(by_axes):
        return []
    if purpose == "check" and declares(game, "table_position"):
        return [4]  # even one axis may stand for a square board
    if axes > len(by_axes) and (on_heaps or purpose == "check"):
        return [2 if purpose == "check" else max(2, round(_CELLS_ON_MANY_HEAPS ** (1 / axes)))]
    sides = list(by_axes[min(axes, len(by_axes)) - 1])
    if not on_heaps:
        return sides[kind.misere :] or sides
    return [side for side in sides if purpose != "page" or _is_quick(game, axes, side)]


def _is_quick(game: Game, axes: int, side: int) -> bool:
    """Whether the table takes a second or so, to judge by the options of its far corners."""
    rules = normal_form(game)
    compiled = (rules is not None and rules.only_takes) or takes_of(game) is not None
    most = (_MOVES_COMPILED if compiled else _MOVES_IN_PYTHON) // side**axes
    corners = [(side - 1,) * axes, (side - 1,) + (side // 2,) * (axes - 1)]
    return not any(
        list(islice(game.options(corner), most, most + 1))
        for corner in filter(game.exists, corners)
    )
