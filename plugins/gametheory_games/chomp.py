"""Chomp."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from gametheory import OrderGame, PositionError, TooLargeError, read_size

if TYPE_CHECKING:
    import networkx as nx

MAX_CELLS = 2_000

Cell = tuple[int, int]
Rows = tuple[int, ...]


class Chomp(OrderGame):
    """Eat a cell of a chocolate bar, with every cell below it and to its right. The top left
    cell is poisoned and cannot be eaten, so the player who is left with it has no move.

    A position is a size such as `3x5`, or the lengths of the rows from the top: `5 5 3`.

    The first player wins every rectangle but 1 × 1: if eating the bottom right cell had a
    winning answer, that answer could have been played at once. The argument names no move.
    """

    axes = 2
    examples = ((5, 5, 5), (4, 2, 1), (3, 3, 3, 3))

    def takes(self, picked: Cell, other: Cell) -> bool:
        return picked[0] <= other[0] and picked[1] <= other[1]

    def elements(self, position: Rows) -> list[Cell]:
        return [(r, c) for r, length in enumerate(position) for c in range(length)][1:]

    def leave(self, elements: Collection[Cell]) -> Rows:
        return tuple(Counter(sorted([0, *(row for row, _ in elements)])).values())

    def exists(self, position: Rows) -> bool:
        return bool(position)

    def canonical(self, position: Rows) -> Rows:
        """The bar or its reflection in the diagonal, whichever is wider."""
        if position[0] > len(position):
            return position
        columns = tuple(sum(length > at for length in position) for at in range(position[0]))
        return max(position, columns)

    def table_position(self, cell: tuple[int, ...]) -> Rows:
        rows, columns = cell
        _require_small(rows * columns)
        return (columns,) * rows if columns else ()

    def read_position(self, text: str) -> Rows:
        if not re.search(r"[xX×]|(?<!\*)\*(?!\*)", text):
            return self.make_position(super().read_position(text) if text.strip() else ())
        if len(size := read_size(text)) != 2 or min(size) < 1:
            raise PositionError("a bar needs its rows and columns, each 1 or more, as in 3x5")
        return self.table_position(size)

    def make_position(self, value: Any) -> Rows:
        lengths = value if isinstance(value, tuple) else (value,)
        if not all(isinstance(length, int) and length >= 0 for length in lengths) or not any(
            lengths
        ):
            raise PositionError("give a size like 3x5, or the lengths of the rows like 5 5 3")
        _require_small(sum(lengths))
        if any(upper < lower for upper, lower in pairwise(lengths)):
            raise PositionError(
                "a row cannot be longer than the one above it; give the longest first, as in "
                "5 5 3, or a size like 3x5"
            )
        return tuple(length for length in lengths if length)

    def describe_move(self, position: Rows, option: Rows) -> str:
        row, column = min({*self.elements(position)} - {*self.elements(option)})
        return f"bite at row {row + 1}, column {column + 1}, leaving {self.show_position(option)}"

    def diagram(self, position: Rows) -> "nx.Graph[Any]":
        import networkx as nx

        grid = nx.grid_2d_graph(len(position), position[0])
        grid.remove_nodes_from(set(grid) - {(0, 0), *self.elements(position)})
        grid.nodes[0, 0]["label"] = "☠"
        return grid


def _require_small(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TooLargeError(f"a Chomp bar has at most {MAX_CELLS:,} cells; give a smaller one")
