"""Runs a kernel over a table's tiles, on all cores.

No move adds to a heap, so a tile needs only tiles that are nowhere beyond it. Tiles whose
indices have the same sum, a wave, are therefore independent.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import prod

from gametheory.rules.cells import cells_with_total
from gametheory.support.progress import progress

Corner = tuple[int, ...]


def tile_shape(shape: Sequence[int], cells: int) -> tuple[int, ...]:
    """A near-cubic tile of at most that many cells, its sides powers of two."""
    tile = [1] * len(shape)
    while growing := [axis for axis, side in enumerate(shape) if tile[axis] < side]:
        if 2 * prod(map(min, tile, shape)) > cells:
            break
        tile[min(reversed(growing), key=tile.__getitem__)] *= 2
    return tuple(tile)


def sweep(
    shape: Sequence[int],
    tile: Sequence[int],
    fill: Callable[[Corner, Corner], None],
    threads: int,
    seconds: float = 0,
    *,
    upper_half: bool = False,
) -> None:
    """Call `fill(start, stop)` for each tile, after the tiles that it needs.

    `seconds` is the estimate for one core. With `upper_half`, skip the tiles of a square table
    that lie below its diagonal.
    """
    counts = [-(-side // edge) for side, edge in zip(shape, tile, strict=True)]

    def work(indices: Iterator[Corner]) -> None:
        for index in indices:
            start = tuple(place * edge for place, edge in zip(index, tile, strict=True))
            fill(start, tuple(map(min, map(int.__add__, start, tile), shape)))

    seconds /= min(threads, prod(counts) // max(counts))
    with (
        progress("table", prod(counts), "tiles", seconds=seconds) as advance,
        ThreadPoolExecutor(threads) as pool,
    ):
        for total in range(sum(counts) - len(counts) + 1):
            wave = list(cells_with_total(counts, total))
            waiting = [index for index in wave if not upper_half or index[0] <= index[1]]
            shared = iter(waiting)
            helpers = [pool.submit(work, shared) for _ in range(min(threads, len(waiting)) - 1)]
            try:
                work(shared)
            finally:
                waiting.clear()  # after Ctrl-C, the other threads start no further tile
            for helper in helpers:
                helper.result()
            advance(len(wave))
