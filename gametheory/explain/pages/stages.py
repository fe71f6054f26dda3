"""What a page can be played on: small positions that share one picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from gametheory.explain.pages.pictures.frame import Frame
from gametheory.explain.pages.pictures.heaps import Grid, frame_for
from gametheory.explain.pages.small_positions import SmallPositions, small_part
from gametheory.rules.game import Game, Position

_MAX_STAGES = 4


@dataclass(frozen=True)
class Stage:
    game: Game
    small: SmallPositions

    @cached_property
    def index(self) -> dict[Position, int]:
        """The positions from which play never leaves the board, numbered."""
        small = self.small
        staying: dict[Position, None] = {} if small.size else dict.fromkeys(small.graph)
        for position in small.graph if small.size else ():
            if small.on_board(position) and all(to in staying for to in small.options(position)):
                staying[position] = None
        return {position: number for number, position in enumerate(staying)}

    @cached_property
    def drawing(self) -> Frame | None:
        if self.small.size:
            return Grid(self.game, self.index, self.small.size)
        return frame_for(self.game, list(self.index)[::-1])

    @cached_property
    def picks(self) -> dict[Position, list[list[tuple[int, ...]]]] | None:
        """For each option of each position, the ways to click it.

        It is None if there is no picture, or if that does not tell every move from the others.
        """
        if (frame := self.drawing) is None:
            return None
        found = {
            at: [[way.picks for way in frame.ways(at, to)] for to in self.small.options(at)]
            for at in self.index
        }
        distinct = (
            all(moves) and len(set().union(*moves)) == sum(len(set(ways)) for ways in moves)
            for moves in found.values()
        )
        return found if all(distinct) else None

    @property
    def frame(self) -> Frame | None:
        """The picture to play on. Without one, moves are chosen from a list."""
        return self.drawing if self.picks else None


def stages(game: Game, small: SmallPositions, examples: Sequence[Position]) -> Iterator[Stage]:
    """The page's small positions, and then those of each example that lies outside them."""
    parts = [small]
    for example in () if small.size else examples[:_MAX_STAGES]:
        if not any(example in part.graph for part in parts) and (part := small_part(game, example)):
            parts.append(part)
    return (Stage(game, part) for part in parts)
