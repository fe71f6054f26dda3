"""The rules of one board, as data. A set of elements is a number, with bit i for element i."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

Shape = tuple[tuple[int, int], ...]  # the (row, column) cells of a tile, in order


@dataclass(frozen=True)
class Subsets:
    """What every search needs to know of a board.

    Attributes:
        elements: The name of each element.
        moves: What each move needs, and all that it removes, which includes the former.
        shapes: If the elements are (row, column) cells and the moves are all the places for
            some tiles, those tiles.
    """

    elements: Sequence[Hashable]
    moves: tuple[tuple[int, int], ...]
    shapes: frozenset[Shape] = frozenset()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.moves)

    def options(self, left: int) -> list[int]:
        return [left & ~removes for needs, removes in self.moves if left & needs == needs]

    def within(self, left: int) -> list[tuple[int, int]]:
        """The moves that can still be made, cut down to what is left."""
        return [(needs, removes & left) for needs, removes in self.moves if left & needs == needs]

    def parts(self, left: int) -> list[int]:
        """The least sets that no move joins. Elements that no move touches are left out."""
        found: list[int] = []
        if (playable := self._playable_alone) is not None:
            links = self.links
            while rest := left:
                frontier = left & -left
                left ^= frontier
                while frontier and left:
                    at = frontier.bit_length() - 1
                    reached = links[at] & left
                    left ^= reached
                    frontier ^= reached | 1 << at
                if (part := rest ^ left) & (part - 1 | playable):
                    found.append(part)
            return found
        touched = 0
        for _, joined in self.within(left):
            if found and joined & touched == joined & found[-1] != 0:  # the usual case
                found[-1] |= joined
            else:
                whole = joined | sum(part for part in found if part & joined)
                found = [part for part in found if not part & joined] + [whole]
            touched |= joined
        return found

    def names(self, mask: int) -> list[Hashable]:
        return [self.elements[at] for at in members(mask)]

    def picks(self, left: int, after: int) -> Iterator[list[Hashable]]:
        """What each move from `left` to `after` needs."""
        return (self.names(needs) for needs, gone in self.within(left) if left ^ gone == after)

    @cached_property
    def links(self) -> list[int]:
        """For each element, those that a move removes with it, where it needs one of the two."""
        links = [0] * len(self.elements)
        for needs, removes in self.moves:
            for at in members(needs):
                links[at] |= removes
            for at in members(removes):
                links[at] |= needs
        return links

    @cached_property
    def _playable_alone(self) -> int | None:
        """The elements that are a move by themselves; or None, if two linked ones may have none."""
        if any(needs.bit_count() > 1 and removes.bit_count() > 2 for needs, removes in self.moves):
            return None
        return sum({needs for needs, _ in self.moves if needs.bit_count() == 1})

    def numbering(self, left: int) -> dict[int, int]:
        """A new bit for each element that is left, such that most boards of one shape agree.

        To make all of them agree would cost more than it saves.
        """
        links = self.links
        linked = {at: _few_members(links[at] & left & ~(1 << at)) for at in members(left)}
        colour = {at: len(others) for at, others in linked.items()}
        for _ in range(2):  # tell elements apart by the degrees around them
            get = colour.__getitem__
            colour = {at: get(at) * 4096 + sum(map(get, others)) for at, others in linked.items()}
        bit: dict[int, int] = {}
        get = colour.__getitem__
        for start in sorted(linked, key=get):  # breadth first
            if len(bit) == len(linked):
                break
            queue = [start]
            for at in queue:
                if at not in bit:
                    bit[at] = 1 << len(bit)
                    queue += sorted(linked[at], key=get)
        return bit

    def renumbered(self, left: int, bit: dict[int, int]) -> "Subsets":
        """The board of what is left, with those new bits and without names."""
        moves = {(moved(needs, bit), moved(gone, bit)) for needs, gone in self.within(left)}
        return Subsets(range(len(bit)), tuple(sorted(moves)))


def members(mask: int) -> list[int]:
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found


_few_members = lru_cache(maxsize=1024)(members)  # the same neighbourhoods come up again and again


def moved(mask: int, bit: dict[int, int]) -> int:
    """The set, with a new bit for each element."""
    image = 0
    while mask:
        at = mask.bit_length() - 1
        image |= bit[at]
        mask ^= 1 << at
    return image
