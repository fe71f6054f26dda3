"""`Answer`: what `ask` found."""

from dataclasses import dataclass
from html import escape
from typing import Literal

from gametheory.rules.cells import Cell
from gametheory.support.basis import Basis

Question = Literal["condition", "term", "moves"]

_KEYS = {
    "condition": ("counterexample",),
    "term": ("least", "greatest", "least_at", "greatest_at", "values"),
    "moves": ("moves", "formula"),
}


@dataclass(frozen=True)
class Answer:
    """The answer to a question about all positions of one value. Printing it gives it in words.

    Attributes:
        status: "proved"; "refuted", for a condition that fails; or "unknown".
        description: The answer in one line, or why there is none.
        counterexample: The first position that fails the condition, by total and then
            lexicographically.
        least: The least value of the term. If "proved", None means that there is none.
        greatest: Likewise the greatest.
        least_at: The first position with the least value.
        greatest_at: The first with the greatest.
        values: Every value that the term takes, if there are at most 50. It is empty if no
            position was asked about.
        moves: The first moves that can be added or removed, as the amounts that they take.
        formula: A condition for all such moves, if one was found; x, y, … are the amounts.
        rests_on: None if the status is "unknown".
    """

    question: Question
    status: Literal["proved", "refuted", "unknown"]
    description: str
    counterexample: Cell | None = None
    least: int | None = None
    greatest: int | None = None
    least_at: Cell | None = None
    greatest_at: Cell | None = None
    values: tuple[int, ...] | None = None
    moves: tuple[Cell, ...] | None = None
    formula: str | None = None
    rests_on: Basis | None = "certificate"

    def as_data(self) -> dict[str, object]:
        """What `ask --json` prints."""
        keys = ("status", *_KEYS[self.question], "description", "rests_on")
        return {key: getattr(self, key) for key in keys}

    def __str__(self) -> str:
        return f"{self.status.capitalize()}: {self.description}"

    def _repr_html_(self) -> str:
        return f'<p class="tex2jax_ignore mathjax_ignore">{escape(str(self))}</p>'
