"""Random terms and conditions as text, with an evaluator that shares no code with the engine."""

from functools import reduce
from math import isqrt
from operator import xor

from hypothesis import strategies as st

_SMALL = st.integers(-3, 4)


def _floor_phi(number):
    root = isqrt(5 * number * number)
    return (number + (root if number >= 0 else -root - 1)) // 2


def plainly(text, position, n=0):
    """The value of the text, as Python reads it on integers."""
    names = {"nim_sum": lambda *parts: reduce(xor, parts), "floor_phi": _floor_phi, "n": n}
    return eval(
        text.replace("floor(phi*", "floor_phi("), names, dict(zip("xy", position, strict=True))
    )


def terms(*special):
    """Terms in x and y. `special` may name "nim_sum" and "floor"."""
    templates = [
        "{0} + {1}", "{0} - {1}", "{2}*({0})", "({0}) // {3}", "({0}) % {3}", "abs({0} - {1})",
        "min({0}, {1})", "max({0}, {1}, {2})",
    ]  # fmt: skip
    templates += ["nim_sum({0}, {1})"] * 3 * ("nim_sum" in special)
    templates += ["floor(phi*({0}))"] * 3 * ("floor" in special)

    def grown(inner):
        return st.builds(
            str.format, st.sampled_from(templates), inner, inner, _SMALL, st.integers(2, 3)
        )

    leaves = st.sampled_from(["x", "y", "x", "y", "x - y", "y - 2", "1"])
    return grown(leaves | grown(leaves))


def conditions(*special):
    signs = st.sampled_from(["==", "!=", "<", "<=", ">", ">="])
    one = st.builds("{} {} {}".format, terms(*special), signs, st.sampled_from("xy012"))
    joiners = st.sampled_from(["and", "or", "and not"])
    return one | st.builds("{} {} {}".format, one, joiners, one)
