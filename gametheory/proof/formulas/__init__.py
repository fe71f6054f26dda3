"""Puts a proved set into words: a formula for it, or else bounds on where it lies.

All here is guesswork, limited by counted work. The kernel compares each guess with the set.
"""

from gametheory.proof.formulas.lines import bounds
from gametheory.proof.formulas.search import find_formula, rewritten

__all__ = ["bounds", "find_formula", "rewritten"]
