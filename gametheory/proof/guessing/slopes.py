"""Measures the lines that two-heap positions gather on, and names a numeration to suit them."""

from collections.abc import Iterator
from math import isqrt

from gametheory.proof.kernel.automata.body import MAX_PERIOD, MAX_QUOTIENT
from gametheory.proof.kernel.automata.numeration import Numeration
from gametheory.values.beams import beams_of
from gametheory.values.level_sets import Points

_MAX_POINTS = 200_000
_MAX_LINES = 8
_GAP = 0.01
_MAX_HEIGHT = 40
_CHANCE = 0.3  # about height³ equations each match a slope within the tolerance


def slopes(points: Points, size: int) -> list[float]:
    """The ratios y/x of the far positions, if they gather on a few lines; otherwise none."""
    if points.shape[1] != 2:
        return []
    points = points[:: 1 + len(points) // _MAX_POINTS]
    far = points[(points.max(axis=1) >= size // 2) & (points.min(axis=1) > 0)]
    beams = beams_of(far, _GAP)
    if len(beams) > min(_MAX_LINES, len(far) // 4) or any(b.low != b.high for b in beams):
        return []
    return [beam.low for beam in beams]


def numerations(measured: list[float], size: int) -> Iterator[Numeration]:
    """The Ostrowski system of each slope that looks like a quadratic irrational."""
    for slope in measured:
        equation = _equation(slope, tolerance=8 * (1 + slope) / size**1.5)
        if equation is not None and (period := _period(*equation)) is not None:
            yield Numeration(period)


def _equation(slope: float, tolerance: float) -> tuple[int, int, int] | None:
    """The smallest a, b, c with a root of a·t² + b·t + c near the slope, if it beats chance."""
    for height in range(1, min(_MAX_HEIGHT, int((_CHANCE / tolerance) ** (1 / 3))) + 1):
        for a in range(1, height + 1):
            for b in range(-height, height + 1):
                c = -round(a * slope**2 + b * slope)
                miss = abs(a * slope**2 + b * slope + c)
                if abs(c) <= height and miss <= tolerance * abs(2 * a * slope + b):
                    return a, b, c
    return None


def _period(a: int, b: int, c: int) -> tuple[int, ...] | None:
    """The period of a root's continued fraction, if it has one that a certificate can hold."""
    radicand = b * b - 4 * a * c
    if radicand <= 0 or (root := isqrt(radicand)) ** 2 == radicand:
        return None
    quotients: dict[tuple[int, int], int] = {}
    p, q = -b, 2 * a  # the number is (p + √radicand) / q
    while (p, q) not in quotients:
        quotients[p, q] = quotient = (p + root + (q < 0)) // q
        p = quotient * q - p
        q = (radicand - p * p) // q
    period = tuple(quotients.values())[list(quotients).index((p, q)) :]
    if len(period) > MAX_PERIOD or max(period) > MAX_QUOTIENT:
        return None
    return min(period[turn:] + period[:turn] for turn in range(len(period)))
