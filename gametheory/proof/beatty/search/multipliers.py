"""Simplifies the multipliers of a family's proof, so that the checker can read off their signs.

The simplex method gives determinants, which share factors. With θ = α − 1 the gap is 1/θ − θ,
so each is a polynomial in θ and 1/θ, and there the shared factor is an ordinary gcd.
"""

from collections.abc import Sequence
from functools import reduce

from sympy.polys.domains import ZZ
from sympy.polys.rings import PolyRing

from gametheory.proof.kernel.beatty.algebra import Algebra, Polynomial


def without_common_factor(algebra: Algebra, values: Sequence[Polynomial]) -> list[Polynomial]:
    """Polynomials in α and t, in the same ratios and with the same signs for large t."""
    t = algebra.variables["t"]
    if not algebra.gap.coeff(t):
        return list(values)
    degree = max(value.degree(t) for value in values)
    images = [_in_theta(algebra, value, degree) for value in values]
    common = reduce(lambda left, right: left.gcd(right), images)
    if common.terms()[-1][1] < 0:  # the lowest power gives the sign where θ is small
        common = -common
    images = [image.exquo(common) for image in images]
    middle = max(image.degree() for image in images) // 2
    return [_from_theta(algebra, image, middle) for image in images]


def _in_theta(algebra: Algebra, value: Polynomial, degree: int) -> Polynomial:
    """The value times (rate·θ)^degree, where the gap is first + rate·t."""
    (theta,) = PolyRing(["theta"], ZZ).gens
    first, rate = algebra.gap.coeff(1), algebra.gap.coeff(algebra.variables["t"])
    scaled_t = 1 - first * theta - theta**2
    return sum(
        coefficient * (theta + 1) ** of_alpha * scaled_t**of_t * (rate * theta) ** (degree - of_t)
        for (of_alpha, of_t, *_), coefficient in value.items()
    )


def _from_theta(algebra: Algebra, image: Polynomial, shift: int) -> Polynomial:
    """The image divided by θ^shift, in α and t again."""
    theta, inverse = algebra.alpha - 1, algebra.beta - 1
    terms = (
        coefficient * (theta if power > shift else inverse) ** abs(power - shift)
        for (power,), coefficient in image.items()
    )
    return algebra.reduce(sum(terms))
