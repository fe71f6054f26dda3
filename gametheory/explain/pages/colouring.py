"""The colouring argument: the losing positions, in the order that a person finds them."""

from dataclasses import dataclass

from gametheory.rules.game import Position
from gametheory.values.dag import Graph


@dataclass(frozen=True)
class Wave:
    """One step of the argument.

    Attributes:
        losing: The positions whose moves all lead to positions known to be winning.
        winning: The positions newly found to have a move to one of those, each with that move.
    """

    losing: list[Position]
    winning: dict[Position, Position]


def waves(graph: Graph, *, misere: bool) -> list[Wave]:
    """The steps that colour all but the drawn positions. It reads moves, never values.

    In misère play the positions with no move are winning from the start, and in no step.
    """
    open_moves = dict(graph.out_degree)  # for each blank position, its moves to blank ones

    def colour(position: Position) -> None:
        del open_moves[position]
        for earlier in graph.pred[position]:
            if earlier in open_moves:
                open_moves[earlier] -= 1

    if misere:
        for position in [position for position, count in open_moves.items() if not count]:
            colour(position)
    steps = []
    while losing := [position for position, count in open_moves.items() if not count]:
        winning: dict[Position, Position] = {}
        for position in losing:
            for earlier in graph.pred[position]:
                if earlier in open_moves:
                    winning.setdefault(earlier, position)
        for position in (*losing, *winning):
            colour(position)
        steps.append(Wave(losing, winning))
    return steps
