"""Numbers the lines of a table along a ray, so that each can have a bitset."""

from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import NDArray

from gametheory.values.rays.form import Vector


@dataclass(frozen=True)
class Lines:
    """A numbering of the lines along one step.

    Slide a cell back along the step until its `pivot` coordinate is below the step's. Where
    it lands names the line, and is read as a number with the given `strides`.
    """

    step: Vector
    pivot: int
    strides: Vector
    count: int
    ring: int  # a mask for the number where lines are recycled, and otherwise -1

    @staticmethod
    def of(step: Vector, shape: Vector, tile: Vector) -> "Lines":
        pivot = min((a for a in range(len(step)) if step[a]), key=lambda a: shape[a] // step[a])
        slides = (shape[pivot] - 1) // step[pivot]
        spans = [side + slides * part for side, part in zip(shape, step, strict=True)]
        spans[pivot] = step[pivot]
        order = sorted(range(len(shape)), key=shape.__getitem__)
        strides = tuple(prod(spans[a] for a in order[: order.index(b)]) for b in range(len(shape)))
        count, longest = prod(spans), order[-1]
        if pivot != longest:
            # In a strip, few of the lines that cross it are in use during any one wave.
            tiles_in_wave = 1 + sum((shape[axis] - 1) // tile[axis] for axis in order[:-1])
            window = tiles_in_wave * tile[longest] + slides * step[longest]
            ring = 1 << (window * strides[longest] - 1).bit_length()
            if 2 * ring < count:
                return Lines(step, pivot, strides, ring, ring - 1)
        return Lines(step, pivot, strides, count, -1)

    def parts(self, shape: Vector) -> list[NDArray[np.int64]]:
        """For each axis, what each coordinate adds to the number."""
        parts = [np.arange(side) * stride for side, stride in zip(shape, self.strides, strict=True)]
        slides = np.arange(shape[self.pivot]) // self.step[self.pivot]
        own = self.step[self.pivot] * self.strides[self.pivot]
        others = sum(map(int.__mul__, self.step, self.strides)) - own
        parts[self.pivot] += (slides[-1] - slides) * others - slides * own
        return parts
