"""Rules and positions as text for the terminal."""

from textwrap import wrap

from gametheory.rules import wording
from gametheory.rules.game import Game, Position, normal_form
from gametheory.rules.kind import kind_of
from gametheory.rules.registry import summary

_MAX_WIDTH = 35  # tokens or cells in a row
_MAX_ROWS = 20
_LINE = 80


def rules_text(game: Game) -> str:
    """The rules, with who wins."""
    ending = "A player with no move loses."
    if kind_of(game).misere:  # the game's own words may say who wins in normal play
        ending = "Misère play reverses the usual ending. A player with no move wins."
    return "\n".join([*_rule_lines(kind_of(game).base), ending])


def position_text(game: Game, position: Position) -> str:
    """The position, under a picture of it if it is small enough."""
    inner = kind_of(game).base
    if inner.heaps or kind_of(inner).loose_heaps:
        picture = _heap_rows(position)
    else:
        picture = _board_rows(game, position)
    return "\n".join([*picture, f"Position: {game.show_position(position)}"])


def _rule_lines(game: Game) -> list[str]:
    if summands := kind_of(game).summands:
        parts = (line for part in summands for line in (f"{part}:", *_rule_lines(part)))
        return ["Move in one of the parts.", *parts]
    if (rules := normal_form(game)) is None:
        return wrap(summary(game), _LINE)
    lines = ["You may:", *(f"  {wording.move_in_words(move)}" for move in rules.moves)]
    if rules.terminal is not None:
        lines.append(f"There is no move where {wording.condition_in_words(rules.terminal)}.")
    return lines


def _heap_rows(heaps: tuple[int, ...]) -> list[str]:
    if max(heaps) > _MAX_WIDTH or len(heaps) > _MAX_ROWS:
        return []
    return [f"{size:>4} {' o' * size}".rstrip() for size in heaps]


def _board_rows(game: Game, position: Position) -> list[str]:
    """The cells that are left, with rows and columns numbered from 1."""
    diagram = game.diagram(position)
    if not diagram or not all(map(_is_small_cell, diagram)):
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
