"""`Kind`: the one place where the engine asks what sort of game it has."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import networkx as nx

    from gametheory.rules.game import Game


@dataclass(frozen=True)
class Kind:
    """What follows from a game's class and its way of play. Each class fills in its own part.

    Attributes:
        base: The game in normal play.
        misere: Whether a player with no move wins.
        loopy: Whether play may return to a position, so that it may be drawn.
        summands: For a sum, its games. A position holds one position of each.
        loose_heaps: Whether a position is any number of heaps, in no order.
        arcs: The graph of all positions and moves, if the game is given as one.
        ends: Whether the kind of game alone shows that play always ends.
    """

    base: "Game"
    misere: bool = False
    loopy: bool = False
    summands: "tuple[Game, ...]" = ()
    loose_heaps: bool = False
    arcs: "nx.DiGraph[Any] | None" = None
    ends: bool = False


def kind_of(game: "Game") -> Kind:
    return game._kind_()
