"""`positions`: the first P-positions, or the first positions of another value."""

from itertools import islice
from math import prod
from typing import TYPE_CHECKING

from gametheory.errors import GameError, TooLargeError
from gametheory.rules.cells import by_total
from gametheory.rules.domain import accept_shape, quote
from gametheory.rules.game import Game, declares, normal_form
from gametheory.rules.symmetry import is_symmetric
from gametheory.support.limits import require_memory
from gametheory.support.numerals import whole_number

if TYPE_CHECKING:
    from gametheory.values.table import Table

Heaps = tuple[int, ...]

_BYTES_PER_POSITION = 250
_FIRST_SIDE = 8
_SMALL_COUNT = 20  # comes from a table before a proof could be loaded
_LONG_LIST, _FAR_START = 2000, 10**7  # a long list that starts near is quickest sieved
_BARREN_CELLS = {True: 1 << 24, False: 1 << 14}  # with and without a compiled kernel


def positions(game: Game, count: int, value: int = 0, start: int = 0) -> list[Heaps]:
    """The first positions of a Grundy value, by their total and then lexicographically.

    Where the moves treat all heaps alike, only positions in ascending order are listed and
    counted. With a proved formula, `start` can be of any size.

    Args:
        game: Any game that has a table.
        count: How many positions to return.
        value: Their Grundy value; 0 gives the P-positions.
        start: How many to skip first.

    Examples:
        >>> from gametheory import load_game
        >>> positions(load_game("wythoff"), 4)
        [(0, 0), (1, 2), (3, 5), (4, 7)]
    """
    return find_positions(game, count, value, start)[0]


def find_positions(game: Game, count: int, value: int, start: int) -> tuple[list[Heaps], str]:
    """The positions, and the method that found them."""
    from gametheory.proof.prove import known_theorem

    count, value, start = map(whole_number, (count, value, start), ("count", "value", "start"))
    game, shape = accept_shape(game, 1)
    if len(shape) > 1 and declares(game, "table_position"):
        raise GameError(f"{game} is not played on heaps; use table or solve")
    size = _BYTES_PER_POSITION + len(shape) * start.bit_length()
    require_memory(count * size, f"a list of {quote(count)} positions")
    if count == 0:
        return [], "none needed"
    rules, ascending = normal_form(game), without_mirrors(game)

    def from_proof() -> tuple[list[Heaps], str] | None:
        theorem = known_theorem(game)
        if theorem is None or not theorem.covers(value):
            return None
        found = theorem.positions(value, start, ascending_only=ascending)
        return list(islice(found, count)), theorem.method

    if rules and start + count > _SMALL_COUNT:
        if (count <= _LONG_LIST or start > _FAR_START) and (proved := from_proof()):
            return proved
        from gametheory.values.level_sets import far_positions

        rows = far_positions(rules, count, value, start, ascending_only=ascending)
        if rows is not None:
            return list(map(tuple, rows.tolist())), "sieve"
    try:
        return _from_tables(game, len(shape), value, start + count)[start:], "table"
    except TooLargeError:
        if proved := from_proof():
            return proved
        raise


def without_mirrors(game: Game) -> bool:
    """Whether `positions` leaves out the reorderings of each position."""
    rules = normal_form(game)
    return rules is not None and rules.heaps > 1 and is_symmetric(rules)


def _from_tables(game: Game, axes: int, value: int, count: int) -> list[Heaps]:
    """Grow a table until it holds every position up to the total of the last one wanted."""
    from gametheory.values.table import grundy_table

    require_memory(count * _BYTES_PER_POSITION, f"finding {quote(count)} positions by tables")
    side = _FIRST_SIDE if axes <= 3 else 2
    found: list[Heaps] = []
    while len(found) < count:
        table = grundy_table(game, side)
        before, found = len(found), _settled(table, value, without_mirrors(game))
        if len(found) == before and prod(table.shape) >= _BARREN_CELLS[bool(normal_form(game))]:
            raise TooLargeError(
                f"{game} has only {before} positions of value {quote(value)} with a total "
                f"below {side}, and may have no more; ask for fewer"
            )
        side += side if axes <= 2 else max(1, side // 2)
    return found[:count]


def _settled(table: "Table", value: int, ascending_only: bool) -> list[Heaps]:
    """The table's positions of the value that no position outside it could precede."""
    import numpy as np

    found: list[Heaps] = []
    side = len(table)
    for first, section in enumerate(table if table.ndim > 1 else [table]):
        cells = np.argwhere(np.ma.filled(section == value, False))
        if table.ndim > 1:
            cells = np.column_stack([np.full(len(cells), first), cells])
        keep = cells.sum(axis=1) < side
        if ascending_only:
            keep &= (np.diff(cells, axis=1) >= 0).all(axis=1)
        found += map(tuple, cells[keep].tolist())
    return sorted(found, key=by_total)
