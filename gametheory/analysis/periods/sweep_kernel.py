"""The compiled sweep.

The window lies in a ring of columns, indexed by column, step, row and word. So a step's trails
reach the next column by one long copy, and each cell only adds its own value.
"""

from functools import lru_cache
from math import inf

import numpy as np
from numpy.typing import NDArray

from gametheory.analysis.periods.sweep import Block
from gametheory.proof.kernel.rows import Strip, Window
from gametheory.support.bits import trailing_zeros
from gametheory.support.compiled import compiled, inner

Numbers = NDArray[np.int64]
Words = NDArray[np.uint64]

_NEVER = 1 << 62


def compiled_block(strip: Strip, window: Window, count: int, words: int) -> tuple[Window, Block]:
    """Up to `count` columns. It ends early at a value that needs more words."""
    size, rows, steps = 8 * words, len(strip.links), len(strip.steps)
    data = b"".join(t.to_bytes(size, "little") for column in window.trails for t in column)
    ring = np.zeros((strip.depth + 1, steps, rows, words), np.uint64)
    ring[:-1] = np.frombuffer(data, "<u8").reshape(-1, rows, steps, words).swapaxes(1, 2)
    block = np.empty((count, rows), np.int64)
    ends, links = _links(strip, words)
    moves, open_words = np.array(strip.steps, np.int64), np.zeros((strip.cycle, rows), np.int64)
    start = (window.column, window.base, min(strip.settled, _NEVER), strip.misere)
    done, base = _fill(ring.ravel(), words, ends, links, moves, open_words, block, *start)
    data = np.roll(ring, -done, axis=0)[:-1].swapaxes(1, 2).astype("<u8").tobytes()
    masks = (int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size))
    columns = tuple(zip(*[masks] * (rows * steps), strict=True))
    return Window(window.column + done, base, columns), block[:done]


@lru_cache(1)
def _links(strip: Strip, words: int) -> tuple[Numbers, Numbers]:
    """Where each row's links start; and for each link, its distance in the ring from the cell's
    first trail, its first column and its stop, and whether it grows for ever.
    """
    rows, steps = len(strip.links), len(strip.steps)
    links = [
        (
            ((strip.steps.index(step) - dy * steps) * rows - dx) * words,
            min(first, _NEVER),
            min(stop, _NEVER),
            step[0] == 0 and stop == inf,
        )
        for links in strip.links
        for step, dx, dy, first, stop in links
    ]
    return np.cumsum([0, *map(len, strip.links)], dtype=np.int64), np.array(links, np.int64)


@compiled
def _fill(
    ring: Words,
    words: int,
    ends: Numbers,
    links: Numbers,
    steps: Numbers,
    open_words: Numbers,
    block: Block,
    column: int,
    base: int,
    settled: int,
    misere: bool,
) -> tuple[int, int]:
    """Returns the columns done and the new base. Unsigned indices spare Numba a test.

    A word that a row's growing trails have filled stays full in every `cycle`-th column, so
    `open_words` keeps the first that they have not. Once word 0 is full throughout a whole ring
    of settled columns, it is dropped.
    """
    (cycle, rows), full = open_words.shape, ~np.uint64(0)
    plane = rows * words  # one step's trails in one column
    width = plane * len(steps)
    here, filled = len(ring) - width, 0
    for done in range(len(block)):
        y, least = column + done, words
        for step in range(len(steps)):  # the trails so far, from earlier columns
            to, skipped = here + step * plane, min(plane, steps[step, 0] * words)
            for at in range(skipped):
                ring[np.uint64(to + at)] = 0
            if steps[step, 1]:
                _copy(ring, to - steps[step, 1] * width, to + skipped, plane - skipped)
        first_open = open_words[y % cycle]
        for row in range(rows):
            x, cell = np.uint64(row), here + row * words
            word, options, stuck = first_open[x] - 1, full, misere
            while options == full:  # the mex is in the first word that the links do not fill
                word += 1
                if word == words:
                    return done, base
                options = growing = np.uint64(0)
                for link in range(np.uint64(ends[x]), np.uint64(ends[x + np.uint64(1)])):
                    if y >= links[link, 1] and y < links[link, 2]:
                        at = cell + links[link, 0] + word
                        trail = ring[np.uint64(at + len(ring) if at < 0 else at)]
                        options |= trail
                        growing |= trail if links[link, 3] else np.uint64(0)
                        stuck = False
                first_open[x] += growing == full and word == first_open[x]
            bit = np.uint64(1) if stuck else trailing_zeros(~options)
            block[done, x], least = base + 64 * word + np.int64(bit), min(least, first_open[x])
            for step in range(len(steps)):
                to = cell + step * plane
                if steps[step, 1] == 0 and steps[step, 0] <= row:  # from this column
                    _copy(ring, to - steps[step, 0] * words, to, words)
                ring[np.uint64(to + word)] |= np.uint64(1) << bit
        here = (here + width) % len(ring)
        filled = filled + 1 if least and y >= settled else 0
        if filled == cycle + len(ring) // width:
            _drop_word(ring, words, open_words)
            base, filled = base + 64, 0
    return len(block), base


@inner
def _copy(ring: Words, source: int, to: int, count: int) -> None:
    start = np.uint64(source + len(ring) if source < 0 else source)
    for at in range(np.uint64(count)):
        ring[np.uint64(to) + at] = ring[start + at]


@inner
def _drop_word(ring: Words, words: int, open_words: Numbers) -> None:
    for at in range(len(ring) - 1):
        ring[at] = ring[at + 1]
    for trail in range(len(ring) // words):
        ring[trail * words + words - 1] = 0
    for phase in range(len(open_words)):
        for row in range(open_words.shape[1]):
            open_words[phase, row] -= 1
