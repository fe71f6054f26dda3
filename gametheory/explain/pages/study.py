"""`Study`: the facts about one game that the sections of its page share, each computed once."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gametheory.analysis.period import Periodicity, period
from gametheory.errors import TooLargeError
from gametheory.explain.export import save_figure
from gametheory.explain.pages import standing
from gametheory.explain.pages.catalogue import identity
from gametheory.explain.pages.pairs import Pairs, Recipe, recipe_for
from gametheory.explain.pages.prose import prose_of
from gametheory.explain.pages.relatives import relatives
from gametheory.explain.pages.small_positions import (
    Cell,
    is_heap_game,
    own_examples,
    small_positions,
    table_axes,
)
from gametheory.explain.pages.standing import Standing
from gametheory.explain.pages.table_sizes import SEARCH_LIMIT, affordable_table
from gametheory.proof.store import stored_verdict
from gametheory.proof.theorem import Report
from gametheory.proof.verdict import Verdict
from gametheory.rules.game import Game, Position, normal_form
from gametheory.rules.heap_game import takes_of
from gametheory.rules.kind import kind_of
from gametheory.support.limits import limits
from gametheory.support.numerals import shorten
from gametheory.values.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEAPS_FOR_A_PERIOD = 5000


class Study:
    """One game, on its way to becoming a page.

    Args:
        game: Any game.
        links: For each game in the site, by its `identity`, the folder of its page.
        folder: Where the page and its files are written.
    """

    def __init__(self, game: Game, links: Mapping[str, str], folder: Path) -> None:
        self.game = game
        self.folder = folder
        self._links = links
        self.misere = kind_of(game).misere
        self.provable = normal_form(game) is not None
        self.prose = prose_of(game)
        self.small = small_positions(game)
        self.axes = table_axes(game)
        self.of_heaps = game.heaps is not None or is_heap_game(game)
        self.splits = is_heap_game(game) and not self.misere
        self.drawn = self.small is not None and game.diagram(self.small.top) is not None

    @cached_property
    def table(self) -> Table | None:
        return affordable_table(self.game, self.axes)

    @cached_property
    def relatives(self) -> list[Game]:
        return relatives(self.game)

    @cached_property
    def periodicity(self) -> Periodicity | None:
        if self.game.heaps == 1 or self.splits:
            with suppress(TooLargeError), limits(positions=SEARCH_LIMIT):
                if takes_of(self.game) is not None:
                    return period(self.game, up_to=_HEAPS_FOR_A_PERIOD)
                if self.table is not None:
                    return period(self.game, up_to=len(self.table) - 1)
        return None

    @cached_property
    def _stored(self) -> Verdict | None:
        return stored_verdict(self.game)

    @cached_property
    def claimed(self) -> Verdict | None:
        return standing.claim_verdict(self.game, self._stored)

    @cached_property
    def proof(self) -> Verdict | None:
        """The proof of the P-positions. That of the game's own claim comes first."""
        return self.claimed if self.claimed and self.claimed.theorem else self._stored

    @cached_property
    def report(self) -> Report | None:
        return self.proof.report() if self.proof else None

    @cached_property
    def pairs(self) -> Pairs | None:
        slope = getattr(self.proof and self.proof.theorem, "slope", None)
        return slope and Pairs(slope)

    @cached_property
    def recipe(self) -> Recipe | None:
        rules = normal_form(self.game)
        return recipe_for(self.pairs, rules) if self.pairs and rules else None

    @cached_property
    def standings(self) -> list[Standing]:
        """What is claimed or known, with what a reader most needs to hear first."""
        found = [
            self.claimed
            and not self.claimed.theorem
            and standing.of_unproved_claim(self.game, self.claimed, self.table),
            self.proof and standing.of_proof(self.proof),
            self.periodicity and standing.of_period(self.periodicity),
            self.small and standing.of_closed_form(self.game, self.small),
        ]
        return [entry for entry in found if isinstance(entry, Standing)]

    @cached_property
    def examples(self) -> list[Position]:
        """The game's own examples, or else winning positions of two sizes."""
        small = self.small
        if (own := own_examples(self.game)) or small is None:
            return own
        pool = small.cells if small.size else list(small.graph)
        winning = sorted(filter(small.winning_moves, pool), key=small.length.__getitem__)
        hard = [at for at in winning if all(map(small.options, small.winning_moves(at)))] or winning
        chosen = [hard[len(hard) * share // 4] for share in (1, 3)] if hard else pool[-1:]
        return list(dict.fromkeys(chosen))

    def move(self, position: Position, option: Position) -> str:
        """A move in words, short enough for a caption."""
        words = self.game.describe_move(position, option)
        if self.drawn:  # the picture says what is left
            words = words.removesuffix(f", leaving {self.game.show_position(option)}")
        return shorten(words, 160)

    def heap_values(self, position: Position) -> list[int]:
        """The values of several heaps that are separate games, if the table has them all."""
        table = self.table
        if not self.splits or table is None or max(position) >= len(table):
            return []
        return [int(table[heap]) for heap in position] if len(position) > 1 else []

    def gaps(self, size: int) -> list[Cell]:
        """The cells that are not positions, in a corner of the board."""
        return [cell for cell in (self.small.gaps if self.small else []) if max(cell) < size]

    def losing_cells(self, size: int) -> list[Cell]:
        """The P-positions in a corner of the board."""
        small = self.small
        return [at for at in small.cells if max(at) < size and not small.value(at)] if small else []

    def too_large(self, figure: str) -> str:
        """The sentence that stands in for a figure."""
        if not (self.axes or self.game.examples):
            return f"There is no position for {figure}; the game can name some in its examples."
        return f"This game is too large for {figure}."

    def no_small_move(self, figure: str) -> str:
        """The sentence that stands in for a figure of some moves."""
        if self.small and not self.small.has_moves:
            return f"The positions that are small enough for {figure} have no move."
        return self.too_large(figure)

    def link(self, game: Game) -> str | None:
        """The address of another game's page, if the site has one."""
        folder = self._links.get(identity(game))
        return folder and f"../{folder}/index.html"

    def add_figure(self, name: str, figure: "Figure") -> str:
        """Save a figure beside the page, and return the file's name."""
        save_figure(figure, self.folder / name)
        return name
