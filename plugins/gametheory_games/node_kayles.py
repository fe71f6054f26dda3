"""Node Kayles."""

from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx

from gametheory import Game, PositionError, TooLargeError
from gametheory.rules import graph_text as _graphs

MAX_VERTICES = 1_000


class Board(NamedTuple):
    """What is left of a graph. A set of vertices is a number, with bit i for `names[i]`."""

    names: Sequence[Hashable]
    neighbours: tuple[int, ...]
    left: int


class NodeKayles(Game):
    """Pick a vertex of a graph, and remove it together with its neighbours.

    A position is a graph: a file, a NetworkX graph, or its edges written as `{a-b, b-c, d}`.
    The components of a graph are separate games.

    The table gives the values of paths. They are those of Dawson's chess.

    References:
        OEIS A002187 (paths) and A316632 (grids with three rows).
    """

    @property
    def examples(self) -> list[Board]:
        graphs = (nx.petersen_graph(), nx.path_graph(7), nx.grid_2d_graph(3, 3))
        return [self.make_position(graph) for graph in graphs]

    def options(self, position: Board) -> Iterator[Board]:
        names, neighbours, left = position
        for vertex in _members(left):
            yield Board(names, neighbours, left & ~(neighbours[vertex] | 1 << vertex))

    def parts(self, position: Board) -> Iterator[Board]:
        names, neighbours, left = position
        while left:
            before, frontier = left, left & -left
            while frontier:
                vertex = frontier.bit_length() - 1
                left ^= 1 << vertex
                frontier = (frontier | neighbours[vertex]) & left
            yield Board(names, neighbours, before ^ left)

    def canonical(self, position: Board) -> Board:
        """The graph without names, numbered so that most graphs of one shape become equal.

        Equal results always have the same shape. The converse would cost more than it saves.
        """
        _, neighbours, left = position
        adjacent = {vertex: _members(neighbours[vertex] & left) for vertex in _members(left)}
        colour = {vertex: len(others) for vertex, others in adjacent.items()}
        for _ in range(2):  # tell vertices apart by the degrees around them
            colour = {
                vertex: colour[vertex] * 4096 + sum(map(colour.__getitem__, others))
                for vertex, others in adjacent.items()
            }
        bit: dict[int, int] = {}
        for start in sorted(adjacent, key=colour.__getitem__):  # number breadth first
            queue = [start]
            for vertex in queue:
                if vertex not in bit:
                    bit[vertex] = 1 << len(bit)
                    queue += sorted(adjacent[vertex], key=colour.__getitem__)
        renamed = tuple([sum(map(bit.__getitem__, adjacent[vertex])) for vertex in bit])
        return Board(range(len(bit)), renamed, (1 << len(bit)) - 1)

    def table_position(self, cell: tuple[int, ...]) -> Board:
        if len(cell) != 1:
            raise PositionError("a table of Node Kayles lists paths; give one size, like 20")
        return self.make_position(nx.path_graph(cell[0]))

    def read_position(self, text: str) -> Board:
        return self.make_position(_graphs.read(text))

    def make_position(self, value: Any) -> Board:
        if isinstance(value, Board):
            return value
        graph = _graphs.read(str(value)) if isinstance(value, Path) else value
        if not isinstance(graph, nx.Graph):
            raise PositionError("Node Kayles is played on a graph; give a file or a networkx.Graph")
        if graph.is_directed():
            raise PositionError(
                "the graph is directed, and Node Kayles needs an undirected one; "
                "save it as undirected (in Python, graph.to_undirected())"
            )
        if len(graph) > MAX_VERTICES:
            raise TooLargeError(
                f"a graph has at most {MAX_VERTICES:,} vertices; give a smaller one"
            )
        bit = {name: 1 << vertex for vertex, name in enumerate(graph)}
        neighbours = (sum(bit[other] for other in graph[name]) & ~bit[name] for name in graph)
        return Board(tuple(graph), tuple(neighbours), (1 << len(graph)) - 1)

    def write_position(self, position: Board) -> object:
        graph, as_data = self.diagram(position), super().write_position
        return {"nodes": as_data(tuple(graph)), "edges": as_data(tuple(graph.edges))}

    def show_position(self, position: Board) -> str:
        return _graphs.show(self.diagram(position))

    def describe_move(self, position: Board, option: Board) -> str:
        removed = position.left ^ option.left
        picked = next(
            vertex
            for vertex in _members(removed)
            if (position.neighbours[vertex] | 1 << vertex) & position.left == removed
        )
        name = _graphs.show_name(position.names[picked])
        return f"pick {name}, leaving {self.show_position(option)}"

    def diagram(self, position: Board) -> "nx.Graph[Any]":
        names, neighbours, left = position
        return nx.from_dict_of_lists(
            {
                names[vertex]: [names[other] for other in _members(neighbours[vertex] & left)]
                for vertex in _members(left)
            }
        )


def _members(vertices: int) -> list[int]:
    found = []
    while vertices:
        lowest = vertices & -vertices
        found.append(lowest.bit_length() - 1)
        vertices ^= lowest
    return found
