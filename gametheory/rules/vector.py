"""`VectorGame`: a game whose moves are vectors taken from a fixed number of heaps."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from gametheory.errors import RuleError
from gametheory.rules.claims import BeattyPairs
from gametheory.rules.game import Game
from gametheory.rules.moves import Move, spelling, without
from gametheory.rules.normal_form import Rules
from gametheory.rules.reading import current_rules, require_derived
from gametheory.rules.terms import Condition, Term, as_condition


class _HeapsOfMoves:
    """The length of the moves. Unlike a property, a dataclass field can replace it."""

    def __get__(self, game: "VectorGame | None", _owner: type) -> int:
        if game is None:
            raise AttributeError("heaps")
        return game._rules_().heaps


class VectorGame(Game):
    """A game on a fixed number of heaps, given by its `moves`.

    These games get compiled tables and can have their P-positions proved. With parameters,
    make the class a frozen dataclass and the attributes below properties.

    Attributes:
        moves: The game's `Move`s.
        terminal: A condition on the heaps under which no move is allowed.
        domain: A condition on the heaps that says which positions exist, such as `z <= 1`.
            A move that would leave it is not allowed.
        p_positions: A claim, never used until it is proved: a condition on the heaps, or
            `BeattyPairs(alpha)`.
        grundy_formula: A claim of every value at once, as a term in the heaps.

    Examples:
        >>> class King(VectorGame):
        ...     moves = (Move(1, 0), Move(0, 1), Move(1, 1))
        >>> list(King().options((2, 0)))
        [(1, 0)]
    """

    if TYPE_CHECKING:  # read-only, so that a plugin may use an attribute or a property

        @property
        def heaps(self) -> int: ...
        @property
        def moves(self) -> Sequence[Move]: ...
        @property
        def terminal(self) -> Condition | None: ...
        @property
        def domain(self) -> Condition | None: ...
        @property
        def p_positions(self) -> BeattyPairs | Condition | None: ...
        @property
        def grundy_formula(self) -> Term | None: ...

    else:
        heaps = _HeapsOfMoves()
        moves = ()
        terminal = None
        domain = None
        p_positions = None
        grundy_formula = None

    _LISTED = ("moves", "terminal", "domain", "p_positions", "grundy_formula")
    _DERIVED = ("options", "exists", "table_position")

    def options(self, position: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """The positions one move away, worked out from `moves`."""
        return self._rules_().options(position)

    def exists(self, position: tuple[int, ...]) -> bool:
        """Whether the position is in the `domain`."""
        return self.domain is None or self._rules_().exists(position)

    def with_moves(self, *moves: Move) -> "VectorGame":
        """A variant with these moves too. It has no claim."""
        rules = self._rules_()
        title = f"{self} with {', '.join(map(repr, moves))}"
        return _Variant(replace(rules, moves=(*rules.moves, *moves)), title)

    def without_moves(self, *moves: Move) -> "VectorGame":
        """A variant without these moves, even where they are part of others. It has no claim."""
        rules = self._rules_()
        Rules((*rules.moves, *moves))  # refuses what is not a move on these heaps
        kept = list(rules.moves)
        for move in moves:
            if (fewer := without(kept, move)) == kept:
                raise RuleError(f"{self} never plays {move}; remove only moves that it has")
            kept = fewer
        title = f"{self} without {', '.join(map(repr, moves))}"
        return _Variant(replace(rules, moves=tuple(kept)), title)

    def _rules_(self) -> Rules:
        return current_rules(self, _read_rules)


def _read_rules(game: VectorGame) -> Rules:
    require_derived(game, VectorGame, VectorGame._DERIVED)
    listed, terminal, domain = game.moves, game.terminal, game.domain
    moves = tuple(listed) if isinstance(listed, Iterable) else (listed,)
    if not all(isinstance(move, Move) for move in moves):
        Rules(moves)  # names the first that is not
    rules = _normalised(
        moves,
        None if terminal is None else as_condition(terminal),
        as_condition(domain) if _is_meant_as_a_rule(domain) else None,
        tuple(map(spelling, moves)),
    )
    declared = vars(game).get("heaps", getattr(type(game), "heaps", None))
    if isinstance(declared, int) and declared != rules.heaps:
        raise RuleError(
            f"{type(game).__name__} has {declared} heaps but {rules.moves[0]} has "
            f"{rules.heaps}; give every move one amount for each heap"
        )
    return rules


def _is_meant_as_a_rule(domain: object) -> bool:
    """A plugin may use the word for a helper, but a misspelt condition must not pass for one."""
    if isinstance(domain, list | tuple) and any(isinstance(part, Condition) for part in domain):
        raise RuleError("domain holds several conditions; join them, as in (x <= 3) & (y <= 3)")
    return isinstance(domain, Condition | Term | bool) or hasattr(domain, "free_symbols")


@lru_cache(maxsize=64)
def _normalised(
    moves: tuple[Move, ...], terminal: Condition | None, domain: Condition | None, _spelt: object
) -> Rules:
    """Rules that are written alike share one object, and so the work that it caches."""
    return Rules(moves, terminal, domain=domain)


@dataclass(frozen=True)
class _Variant(VectorGame):
    """A variant made from another game by adding or removing moves."""

    changed: Rules
    label: str

    @property
    def moves(self) -> Sequence[Move]:
        return self.changed.moves

    @property
    def terminal(self) -> Condition | None:
        return self.changed.terminal

    @property
    def domain(self) -> Condition | None:
        return self.changed.domain

    def __str__(self) -> str:
        return self.label
