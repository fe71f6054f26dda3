"""The game beside the game of plain heaps and its nearest relatives."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import numpy as np
from markupsafe import Markup

from gametheory.analysis.compare import compare
from gametheory.analysis.comparison import Comparison
from gametheory.errors import TooLargeError
from gametheory.explain.pages.markup import Section, render
from gametheory.explain.pages.small_positions import table_axes
from gametheory.explain.pages.study import Study
from gametheory.explain.pages.table_sizes import SEARCH_LIMIT
from gametheory.rules.game import Game
from gametheory.support.limits import limits
from gametheory.values.table import Table
from gametheory.values.table_sizes import table_sides

_SIDES = {1: 100, 2: 48}
_OTHER_SIDE = 8
_PICTURE_SIDE = 40


def section(study: Study) -> Section | None:
    if not study.relatives:
        return None
    found = comparisons(study.game, study.relatives)
    pictures = losing_side_by_side(found, study.link) if found and study.axes == 2 else ""
    html = render("comparisons", study=study, comparisons=found, pictures=pictures)
    return Section("Compared with other games", html)


def comparisons(game: Game, others: Iterable[Game]) -> list[Comparison]:
    """The game against each of the others that a page can afford, all on one size of table."""
    axes = table_axes(game)
    side = min(_SIDES.get(axes, _OTHER_SIDE), max(table_sides(game, "page", axes), default=0))
    found = []
    for other in others:
        if 0 < side <= max(table_sides(other, "page", axes), default=0):
            with suppress(TooLargeError), limits(positions=SEARCH_LIMIT):
                found.append(compare(game, other, side))
    return found


def losing_side_by_side(found: Sequence[Comparison], link: Callable[[Game], str | None]) -> Markup:
    """A small picture of the P-positions of each of some games on two heaps."""
    side = min(_PICTURE_SIDE, *found[0].shape)

    def losing(table: Table) -> list[list[int]]:
        return list(np.argwhere(np.ma.filled(table[:side, :side] == 0, False)).tolist())

    return render("compared_pictures", comparisons=found, link=link, losing=losing, side=side)
