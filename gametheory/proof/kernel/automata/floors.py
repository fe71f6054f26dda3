"""The floors of the multiples of a quadratic irrational, in an Ostrowski system. Trusted.

The place values U(i) are the denominators of the convergents P(i)/U(i) of the number
θ = [0; a(0) + 1, a(1), a(2), …]. For valid digits d(i), the sum of d(i)·(U(i)·θ − P(i)) lies
strictly between −θ and 1 − θ: the terms alternate in sign, and those of each sign telescope.
So if the digits spell x, then ⌊(x + 1)·θ⌋ is the sum of d(i)·P(i). That sum is the t of their
prefix (s, t), because P(0) = 0 and P(−1) = 1.
"""

from functools import lru_cache

from gametheory.errors import TooLargeError
from gametheory.proof.kernel.automata.arithmetic import constant, summing, valid
from gametheory.proof.kernel.automata.dfa import Automaton
from gametheory.proof.kernel.automata.logic import solutions
from gametheory.proof.kernel.automata.numeration import Numeration
from gametheory.rules.inequalities import opposite
from gametheory.rules.reals import Real, sqrt
from gametheory.rules.surds import Surd

_MAX_GROWTH = 100  # of the place values over one period; the adders' states go with its square


@lru_cache(maxsize=64)
def theta(numeration: Numeration) -> Real | None:
    """θ, or None unless this is an Ostrowski system with short enough a period."""
    if not numeration.ostrowski:
        return None
    (a, c), (b, d) = _after_zeros(numeration, (1, 0)), _after_zeros(numeration, (0, 1))
    if a + c > _MAX_GROWTH:
        return None
    # θ is the limit of t/(s + t) under (s, t) → (a·s + b·t, c·s + d·t), which fixes s/t there.
    return 1 / ((sqrt((a - d) ** 2 + 4 * b * c) + (a - d)) / (2 * c) + 1)


@lru_cache(maxsize=16)
def multiples(numeration: Numeration) -> Automaton:
    """z on track 0, and ⌊z·θ⌋ on track 1."""
    period, base = numeration.period, numeration.digits

    def follow(ahead: tuple[int, ...] | None, letter: int) -> tuple[int, ...] | None:
        """The state is the last digits of x′, which must be the next digits of x."""
        return (*ahead[1:], letter % base) if ahead and ahead[0] == letter // base else None

    # Track 2 holds x = z − 1, and track 3 holds x′: the digits of x and then a period of zeros.
    start: tuple[int, ...] | None = (0,) * period
    shift = summing(numeration, [base, 1], start, follow, lambda ahead: ahead == start)
    shift = shift.on((2, 3)) & valid(numeration, (2, 3))
    # As x = s + t and x′ = upper·s + lower·t, the two give t.
    lower, upper = numeration.places(period)[-2:]
    equations = [(0, lower - upper, upper, -1, 0), (1, 0, -1, 0, -1)]
    positive = solutions(numeration, (0, 1), [*equations, *map(opposite, equations)], [shift])
    return positive | (constant(numeration, 0, 0) & constant(numeration, 0, 1))


def ostrowski_for(radicand: int) -> Numeration:
    """The system of the shortest period for numbers made of this root. Only speed rests on it."""
    number = Surd(1, 1, radicand, 2) if radicand % 4 == 1 else Surd(0, 1, radicand)
    quotients: dict[Surd, int] = {}
    while (number := (number - number.floor()).inverse()) not in quotients and len(quotients) < 12:
        quotients[number] = number.floor()
    period = tuple(quotients.values())
    numeration = Numeration(min(period[turn:] + period[:turn] for turn in range(len(period))))
    if theta(numeration) is None:
        raise TooLargeError(f"the continued fraction of sqrt({radicand}) is too large for automata")
    return numeration


def _after_zeros(numeration: Numeration, prefix: tuple[int, int]) -> tuple[int, int]:
    for place in reversed(range(numeration.period)):
        prefix = numeration.quotients[place] * prefix[0] + prefix[1], prefix[0]
    return prefix
