"""The compiled sweep. The window lies in a ring of columns, with `words` words for each trail."""

from functools import lru_cache
from math import inf

import numpy as np
from numpy.typing import NDArray

from gametheory.analysis.periods.sweep import Block
from gametheory.proof.kernel.rows import Strip, Window
from gametheory.support.bits import trailing_zeros
from gametheory.support.compiled import compiled

Numbers = NDArray[np.int64]

_NEVER = 1 << 62
_OUTSIDE = 1  # marks a step that leaves the strip; every other distance is negative


def compiled_block(strip: Strip, window: Window, count: int, words: int) -> tuple[Window, Block]:
    """Up to `count` columns. It ends early at a value that needs more words."""
    size, trails = 8 * words, len(window.trails[0])
    data = b"".join(t.to_bytes(size, "little") for column in window.trails for t in column)
    ring = np.frombuffer(bytearray(data) + bytes(size * trails), "<u8")
    block = np.empty((count, len(strip.links)), np.int64)
    patience = strip.cycle + strip.depth
    start = (window.column, window.base, min(strip.settled, _NEVER), patience, strip.misere)
    ends, links, steps = _layout(strip, words)
    done, base = _fill(ring, words, ends, links, steps, block, *start)
    data = np.roll(ring, -(done % (strip.depth + 1)) * trails * words).tobytes()
    masks = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
    columns = (tuple(masks[i * trails : (i + 1) * trails]) for i in range(strip.depth))
    return Window(window.column + done, base, tuple(columns)), block[:done]


@lru_cache(1)
def _layout(strip: Strip, words: int) -> tuple[Numbers, Numbers, Numbers]:
    """Where each row's links start, the links, and each row's steps. Distances are in words,
    from the cell's first trail.
    """
    column = len(strip.links) * len(strip.steps)

    def distance(step: tuple[int, int], dx: int, dy: int) -> int:
        return (strip.trail(-dx, step) - dy * column) * words

    links = [
        (distance(step, dx, dy), min(first, _NEVER), min(stop, _NEVER), not step[0] and stop == inf)
        for links in strip.links
        for step, dx, dy, first, stop in links
    ]
    steps = [
        [distance(step, *step) if step[0] <= x else _OUTSIDE for step in strip.steps]
        for x in range(len(strip.links))
    ]
    ends = np.cumsum([0, *map(len, strip.links)], dtype=np.int64)
    return ends, np.array(links, np.int64), np.array(steps, np.int64)


@compiled
def _fill(
    ring: NDArray[np.uint64],
    words: int,
    ends: Numbers,
    links: Numbers,
    steps: Numbers,
    block: Block,
    column: int,
    base: int,
    settled: int,
    patience: int,
    misere: bool,
) -> tuple[int, int]:
    """Returns the columns done and the new base. Unsigned indices spare Numba a test.

    Once the growing trails have filled word 0 of every position for `patience` columns, they
    always will, so that word is dropped.
    """
    rows, count = steps.shape
    full, one = ~np.uint64(0), np.uint64(1)
    here, filled = len(ring) - rows * count * words, 0
    for done in range(len(block)):
        y, lasting = column + done, full
        for x in range(rows):
            # The mex: the first word that the links do not fill.
            word, options, stuck = -1, full, misere
            while options == full:
                word += 1
                if word == words:
                    return done, base
                options = growing = np.uint64(0)
                for index in range(ends[x], ends[x + 1]):
                    link = np.uint64(index)
                    if links[link, 1] <= y < links[link, 2]:
                        at = here + links[link, 0] + word
                        trail = ring[np.uint64(at + len(ring) if at < 0 else at)]
                        options |= trail
                        growing |= trail if links[link, 3] else np.uint64(0)
                        stuck = False
                lasting &= full if word else growing
            bit = one if stuck else trailing_zeros(~options)
            block[done, x] = base + 64 * word + np.int64(bit)
            # The cell's trails: each is the one a step back, with this value.
            for step in range(count):
                back, to = steps[np.uint64(x), np.uint64(step)], np.uint64(here + step * words)
                at = here + back
                source = np.uint64(to if back > 0 else at + len(ring) if at < 0 else at)
                kept = np.uint64(0) if back > 0 else full
                for offset in range(np.uint64(words)):
                    ring[to + offset] = ring[source + offset] & kept
                ring[to + np.uint64(word)] |= one << bit
            here += count * words
        here %= len(ring)
        filled = filled + 1 if lasting == full and y >= settled else 0
        if filled == patience:
            for at in range(len(ring) - 1):
                ring[at] = ring[at + 1]
            for trails in range(len(ring) // words):
                ring[trails * words + words - 1] = 0
            base, filled = base + 64, 0
    return len(block), base
