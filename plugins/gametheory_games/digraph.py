"""Tokens on a directed graph from a file."""

from dataclasses import dataclass
from pathlib import Path

from gametheory import DigraphGame, GameError, read_graph


@dataclass(frozen=True)
class Digraph(DigraphGame):
    """Slide one token along an arrow of the graph. A vertex may hold any number of tokens.

    Every impartial game is this game, played on the graph of its positions. Tokens never get in
    each other's way, so several of them make a sum, and their values add without carrying.
    """

    file: Path

    def __post_init__(self) -> None:
        graph = read_graph(self.file, directed=True)
        if not graph.is_directed():
            raise GameError(f"the graph in {self.file} is undirected; list its arcs, as in a -> b")
        DigraphGame.__init__(self, graph)

    def count_position(self, position: object) -> dict[str, int]:
        return {"vertices": len(self.graph), "arcs": self.graph.number_of_edges()}

    def __str__(self) -> str:
        return f"Tokens on {Path(self.file).name}"
