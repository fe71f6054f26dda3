"""Positions as text for the terminal."""

from gametheory.rules.game import Game, Position
from gametheory.rules.kind import kind_of

_MAX_WIDTH = 35  # tokens or cells in a row
_MAX_ROWS = 20


def position_text(game: Game, position: Position) -> str:
    """The position, under a picture of it if it is small enough."""
    if game.heaps or kind_of(game).loose_heaps:
        picture = _heap_rows(position)
    else:
        picture = _board_rows(game, position)
    return "\n".join([*picture, f"Position: {game.show_position(position)}"])


def _heap_rows(heaps: tuple[int, ...]) -> list[str]:
    if max(heaps) > _MAX_WIDTH or len(heaps) > _MAX_ROWS:
        return []
    return [f"{size:>4} {' o' * size}".rstrip() for size in heaps]


def _board_rows(game: Game, position: Position) -> list[str]:
    """The cells that are left, with rows and columns numbered from 1."""
    diagram = game.diagram(position)
    if not diagram or diagram.graph.get("look") == "graph" or not all(map(_is_small_cell, diagram)):
        return []
    rows, columns = (range(max(cell[axis] for cell in diagram) + 1) for axis in (0, 1))
    marks = {cell: str(data.get("label", "o"))[:1] for cell, data in diagram.nodes(data=True)}
    lines = ["    " + "".join(f"{column + 1:>3}" for column in columns)]
    for row in rows:
        cells = "".join(f"{marks.get((row, column), ''):>3}" for column in columns)
        lines.append(f"{row + 1:>4}{cells}".rstrip())
    return lines


def _is_small_cell(node: object) -> bool:
    match node:
        case (int(row), int(column)):
            return 0 <= row < _MAX_ROWS and 0 <= column < _MAX_ROWS
    return False
