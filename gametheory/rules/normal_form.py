"""`Rules`: the normal form of a whole vector game, which kernels, provers and pages read."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from gametheory.errors import RuleError
from gametheory.rules.cases import Case
from gametheory.rules.moves import Move, cases_of
from gametheory.rules.terms import Condition, symbols_in


@dataclass(frozen=True)
class Rules:
    """The moves of a vector game, with the terminal condition and the play convention.

    Attributes:
        misere: Whether a player with no move wins, so that such a position has value 1.
    """

    moves: tuple[Move, ...]
    terminal: Condition | None = None
    misere: bool = False

    def __post_init__(self) -> None:
        if not self.moves:
            raise RuleError("the game has no moves; list them, as in moves = (Move(k, 0),)")
        for move in self.moves:
            if not isinstance(move, Move):
                raise RuleError(f"moves holds {move!r}; write each as a Move, as in Move(1, 2)")
            if len(move._take) != self.heaps:
                raise RuleError(
                    f"{move} and {self.moves[0]} differ in length; "
                    "give every move one amount for each heap, with 0 for a heap it leaves alone"
                )
        for symbol in symbols_in(self.terminal):
            if symbol.kind == "amount" or symbol.index >= self.heaps:
                raise RuleError(f"terminal mentions {symbol}; it may use only the game's heaps")

    @property
    def heaps(self) -> int:
        return len(self.moves[0]._take)

    @cached_property
    def in_misere_play(self) -> "Rules":
        return replace(self, misere=True)

    @cached_property
    def cases_by_move(self) -> tuple[tuple[Case, ...], ...]:
        """For each move, its cases. None of them starts at a terminal position."""
        if self.terminal is None:
            return tuple(move._cases for move in self.moves)
        return tuple(cases_of(move, ~self.terminal) for move in self.moves)

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        """Every case once, in an order that does not depend on the order of the moves."""
        unique = {(c.take, c.rows): c for cases in self.cases_by_move for c in cases}
        return tuple(unique[key] for key in sorted(unique))

    @cached_property
    def only_takes(self) -> bool:
        """True only if no move adds to a heap. Then every move lowers the total."""
        return all(case.only_takes for case in self.cases)

    @cached_property
    def fingerprint(self) -> str:
        """Names these rules in caches. It changes whenever a rule does."""
        rows = [
            [[list(map(hex, row)) for row in part] for part in (c.take, c.rows)] for c in self.cases
        ]
        return hashlib.sha256(repr((self.heaps, self.misere, rows)).encode()).hexdigest()

    def options(self, position: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """The positions one move away, each once, lazily and in the order of the moves."""
        seen = set()
        for cases in self.cases_by_move:
            for case in cases:
                for option in case.options(position):
                    if option not in seen:
                        seen.add(option)
                        yield option
