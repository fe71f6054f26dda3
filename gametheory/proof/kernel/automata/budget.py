"""Limits on the time, states and memory that work on automata may take."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

from gametheory.errors import TooLargeError
from gametheory.support.limits import position_limit, require_memory

_deadline: ContextVar[float] = ContextVar("deadline", default=inf)


class OutOfTimeError(TooLargeError):
    """The deadline has passed."""


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Give the block a deadline, never later than the one already set."""
    outer = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(outer)


def seconds_left() -> float:
    return _deadline.get() - time.monotonic()


def afford(states: int = 0, memory: int = 0) -> None:
    """Stop if the time is up, or if an automaton has outgrown the limits."""
    if seconds_left() < 0:
        raise OutOfTimeError("the time ran out; raise the limit with --time-limit")
    if states > position_limit():
        raise TooLargeError(
            f"an automaton passes the limit of {position_limit():,} states; "
            "raise it with --max-positions (in Python, gametheory.limits)"
        )
    require_memory(memory, "an automaton")
