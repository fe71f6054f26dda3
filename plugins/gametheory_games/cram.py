"""Cram."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from gametheory import Game, PositionError, TooLargeError, read_size

if TYPE_CHECKING:
    import networkx as nx

MAX_CELLS = 1_000

_EMPTY_AS_ONE = bytes.maketrans(b".x/", b"\1\0\0")
_UNCOVER = ord("x") - ord(".")


class Cram(Game):
    """Put a domino on two empty cells that share a side.

    A position is a size such as `4x5`, or a board written row by row, with `.` for an empty
    cell and `x` for a covered one: `xx../..../....`.

    As the board fills, it falls apart into regions that are separate games. When both sides
    are even, the second player wins by answering each domino with its image under a half turn.

    References:
        J. Lemoine and S. Viennot, Nimbers are inevitable, Theoretical Computer Science 462
        (2012), 70–79.
    """

    axes = 2
    examples = ("..../..../....", ".../.../...", "x..../...x.")

    def options(self, position: str) -> Iterator[str]:
        stride = _stride(position)
        for at, cell in enumerate(position):
            if cell == ".":
                for other in (at + 1, at + stride):
                    if position[other : other + 1] == ".":
                        yield f"{position[:at]}x{position[at + 1 : other]}x{position[other + 1 :]}"

    def parts(self, position: str) -> Iterator[str]:
        """The regions, found by flooding a number that has a byte for each cell: 1 if empty."""
        text, stride = position.encode(), 8 * _stride(position)
        empty = int.from_bytes(text.translate(_EMPTY_AS_ONE))
        covered = int.from_bytes(text.replace(b".", b"x"))
        left = empty & _beside(empty, stride)
        while left:
            region = left & -left
            while (grown := left & (region | _beside(region, stride))) != region:
                region = grown
            left ^= region
            yield (covered - region * _UNCOVER).to_bytes(len(text)).decode()

    def canonical(self, position: str) -> str:
        return _least_image(position)

    def table_position(self, cell: tuple[int, ...]) -> str:
        rows, columns = cell
        _require_small(rows * columns)
        return "/".join(["." * columns] * rows) if rows and columns else "x"

    def read_position(self, text: str) -> str:
        if re.search(r"\d", text):
            return self.make_position(read_size(text))
        rows = re.findall(
            r"""[^\s/|,;"'\[\]]+""", text.lower().replace("#", "x").replace("…", "...")
        )
        if not rows or set("".join(rows)) - set(".x"):
            raise PositionError(
                "that is not a Cram board; give a size like 4x5, or rows of . (empty) and "
                "x (covered) like xx./..."
            )
        if len(set(map(len, rows))) > 1:
            raise PositionError("the rows differ in length; fill the short ones with x")
        _require_small(len(rows) * len(rows[0]))
        return "/".join(rows)

    def make_position(self, value: Any) -> str:
        match value:
            case str():
                return value
            case (int(rows), int(columns)) if rows > 0 and columns > 0:
                return self.table_position((rows, columns))
            case (str(), *_):
                return self.read_position("/".join(map(str, value)))
        raise PositionError("a Cram board needs its rows and columns, each 1 or more, as in 4x5")

    def describe_move(self, position: str, option: str) -> str:
        (row, column), (last_row, _) = sorted(_cells(position) - _cells(option))
        if row == last_row:
            return f"cover row {row + 1}, columns {column + 1} and {column + 2}, leaving {option}"
        return f"cover column {column + 1}, rows {row + 1} and {row + 2}, leaving {option}"

    def diagram(self, position: str) -> "nx.Graph[Any]":
        import networkx as nx

        grid = nx.grid_2d_graph(position.count("/") + 1, _stride(position) - 1)
        grid.remove_nodes_from(set(grid) - _cells(position))
        return grid


def _stride(board: str) -> int:
    """How far a cell is from the one below it."""
    return board.find("/") + 1 or len(board) + 1


def _beside(cells: int, stride: int) -> int:
    return cells << 8 | cells >> 8 | cells << stride | cells >> stride


@lru_cache(maxsize=1 << 14)  # small regions come up again and again
def _least_image(board: str) -> str:
    """The least of the board's eight images, without covered rows and columns at its edge."""
    rows = _trim(board.split("/"))
    columns = _trim(list(map("".join, zip(*rows, strict=True))))
    rows = list(map("".join, zip(*columns, strict=True)))
    images = ["/".join(lines) for lines in (rows, rows[::-1], columns, columns[::-1])]
    return min(images + [image[::-1] for image in images]) or "x"


def _trim(lines: list[str]) -> list[str]:
    used = [index for index, line in enumerate(lines) if "." in line]
    return lines[used[0] : used[-1] + 1] if used else []


def _cells(board: str) -> set[tuple[int, int]]:
    return {divmod(at, _stride(board)) for at, cell in enumerate(board) if cell == "."}


def _require_small(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TooLargeError(f"a Cram board has at most {MAX_CELLS:,} cells; give a smaller one")
