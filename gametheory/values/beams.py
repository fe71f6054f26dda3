"""The directions in which positions on two heaps run. Measured, never proved."""

from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LINE = 0.16  # radians: a beam no wider than this is called a line
_FOR_A_FIT = 32  # fewer points give a better slope by their mean


@dataclass(frozen=True)
class Beam:
    """P-positions in neighbouring directions, from slope y/x = `low` to `high`.

    For a narrow beam the two are equal, and give its slope.
    """

    low: float
    high: float

    def __str__(self) -> str:
        ends = dict.fromkeys((self.low, self.high))
        return " to ".join("∞" if slope == inf else f"{round(slope, 2):g}" for slope in ends)


def beams_of(points: NDArray[Any], gap: float) -> tuple[Beam, ...]:
    """The beams of some far points, which `gap` radians without a point set apart."""
    angles = np.arctan2(points[:, 1], points[:, 0], dtype=float)
    order = np.argsort(angles)
    found = []
    for group in filter(len, np.split(order, np.flatnonzero(np.diff(angles[order]) > gap) + 1)):
        ends = [group] if np.ptp(angles[group]) <= _LINE else [group[:1], group[-1:]]
        slopes = [_slope(*points[end].T.astype(float)) for end in ends]
        found.append(Beam(slopes[0], slopes[-1]))
    return tuple(found)


def _slope(xs: NDArray[Any], ys: NDArray[Any]) -> float:
    """By least squares where possible, which a constant offset from the line does not disturb."""
    across = xs - xs.mean()
    if len(xs) >= _FOR_A_FIT and np.ptp(xs) * ys.mean() > np.ptp(ys) * xs.mean() / 2 and ys.any():
        return max(0.0, float(across @ ys / (across @ across)))
    return float(ys.mean() / xs.mean()) if xs.any() else inf
