"""SVG paths on a board whose cell (x, y) has its centre at (30 x, −30 y)."""

from collections.abc import Iterable, Mapping

Cell = tuple[int, ...]

PITCH = 30


def squares(cells: Iterable[Cell]) -> str:
    return "".join(f"M{PITCH * x - 14} {-PITCH * y - 14}h28v28h-28z" for x, y in cells)


def dots(cells: Iterable[Cell]) -> str:
    """Points, which round line caps turn into discs."""
    return "".join(f"M{PITCH * x} {-PITCH * y}h0" for x, y in cells)


def pointers(moves: Mapping[Cell, Cell]) -> str:
    """A small arrow inside each cell, pointing the way of its move."""
    return "".join(
        _arrow(_centre(cell) - 6 * (way := _way(cell, target)), _centre(cell) + 6 * way, 3.5)
        for cell, target in moves.items()
    )


def arrows(start: Cell, targets: Iterable[Cell]) -> str:
    """An arrow from one cell all the way to each of the others."""
    return "".join(
        _arrow(_centre(start) + 11 * (way := _way(start, target)), _centre(target) - 9 * way, 6)
        for target in targets
    )


def arrow_head(tail: complex, tip: complex, size: float) -> str:
    back = (tail - tip) / abs(tail - tip) * size
    return f"M{point(tip + back * (1 + 0.9j))}L{point(tip)} {point(tip + back * (1 - 0.9j))}"


def point(at: complex) -> str:
    return f"{round(at.real, 1):g} {round(at.imag, 1):g}"


def _centre(cell: Cell) -> complex:
    return complex(PITCH * cell[0], -PITCH * cell[1])


def _way(start: Cell, target: Cell) -> complex:
    step = _centre(target) - _centre(start)
    return step / abs(step)


def _arrow(tail: complex, tip: complex, head: float) -> str:
    return f"M{point(tail)}L{point(tip)}{arrow_head(tail, tip, head)}"
