"""`discover`: from the rules alone to a proved description of the positions of one value."""

import time
from dataclasses import dataclass, field
from math import isqrt
from pathlib import Path

from gametheory.errors import TooLargeError
from gametheory.proof.automata.description import count_states
from gametheory.proof.automata.theorem import AutomatonTheorem
from gametheory.proof.automata.walnut import as_walnut
from gametheory.proof.claims import DEFAULT_TIME_LIMIT, require_time_limit
from gametheory.proof.guessing.construction import Greedy
from gametheory.proof.guessing.formulas import beatty_guess
from gametheory.proof.guessing.learning import UnsettledError, learn
from gametheory.proof.guessing.samples import Sample, samples
from gametheory.proof.guessing.slopes import numerations, slopes
from gametheory.proof.kernel.automata.body import write_body
from gametheory.proof.kernel.automata.budget import seconds_left, within
from gametheory.proof.kernel.automata.checker import WrongSetError, check_value, lowers
from gametheory.proof.kernel.automata.dfa import Automaton
from gametheory.proof.kernel.automata.numeration import BINARY, ZECKENDORF, Numeration
from gametheory.proof.methods import rules_of
from gametheory.proof.store import certify
from gametheory.proof.verdict import RejectedError, Verdict
from gametheory.rules.domain import quote
from gametheory.rules.game import Game
from gametheory.rules.termination import find_weights
from gametheory.support.files import require_writable, write_text
from gametheory.support.numerals import whole_number
from gametheory.support.progress import progress

MAX_VALUE = 1000
_PAIRS_TO_FIT = 3
_OPEN_RACE = 4096  # in larger samples, only the numerations that have proved the most go on


def discover(
    game: Game,
    *,
    value: int = 0,
    time_limit: float = DEFAULT_TIME_LIMIT,
    walnut: str | Path | None = None,
) -> Verdict:
    """Guess the positions of a Grundy value from the rules alone, and prove the guess.

    The verdict is "proved", with a formula or an automaton, or else "unknown", with what was
    tried. A proof is stored, so that `solve` and `positions` can use it at any size.

    Args:
        game: A vector game, in normal or misère play. Its claim is not read.
        value: The Grundy value; 0 gives the P-positions. Every lower value is proved too.
        time_limit: Seconds, after which the verdict is "unknown".
        walnut: A file for the automaton, in Walnut's format. Then no formula is tried.

    Examples:
        >>> from gametheory import load_game
        >>> discover(load_game("nim:3")).description
        'the P-positions are those with x ⊕ y ⊕ z = 0'
    """
    rules = rules_of(game)
    value = whole_number(value, "the value", 0, MAX_VALUE)
    require_time_limit(time_limit)
    path = None if walnut is None else Path(walnut).expanduser()
    if path is not None:
        require_writable(path)
    search = _Search(game, value, formula=value == 0 and path is None and not rules.misere)
    with within(time_limit):
        verdict = search.run()
    if path is not None and isinstance(verdict.theorem, AutomatonTheorem):
        write_text(path, as_walnut(verdict.theorem.sets[-1]))
    return verdict


@dataclass
class _Attempt:
    """The work so far in one numeration.

    Attributes:
        proved: The automata for the values from 0 up.
        wrong_below: The last guess failed with all heaps below this, so the next must look there.
        window: The `left` of the last construction for the next value; each is longer.
        outcome: What became of the last guess.
    """

    numeration: Numeration
    proved: list[Automaton] = field(default_factory=list)
    wrong_below: int = 0
    window: int = 0
    outcome: str = "not finished"


class _Search:
    """Tries the simplest guesses first, on more data each round."""

    def __init__(self, game: Game, value: int, *, formula: bool) -> None:
        self._game, self._rules, self._value = game, rules_of(game), value
        self._formula = formula
        self._formula_outcome = ""
        self._attempts = {system: _Attempt(system) for system in (BINARY, ZECKENDORF)}
        self._weights: tuple[int, ...] = ()
        self._slopes: list[float] = []
        self._size = 0

    def run(self) -> Verdict:
        try:
            weights = find_weights(self._rules.cases, self._rules.heaps)
            if weights is None or not lowers(self._rules, weights):
                return Verdict(
                    "unknown",
                    reason="no weighted total of the heaps was found that every move lowers, "
                    "so play may not end",
                )
            self._weights = weights
            with progress("discover", unit="rounds") as advance:
                for sample in samples(self._game):
                    if (verdict := self._round(sample)) is not None:
                        return verdict
                    advance(1)
        except TooLargeError as error:
            return self._unknown(str(error))
        raise AssertionError("the samples end only with an error")

    def _round(self, sample: Sample) -> Verdict | None:
        points = sample.of_value(self._most_proved())
        self._slopes, self._size = slopes(points, sample.size), sample.size
        if self._formula and (verdict := self._try_formula(sample)) is not None:
            return verdict
        started = [system for system, attempt in self._attempts.items() if attempt.proved]
        systems = [BINARY, ZECKENDORF, *started, *numerations(self._slopes, sample.size)]
        self._attempts = {
            system: self._attempts.get(system, _Attempt(system)) for system in systems
        }
        for attempt in self._attempts.values():
            leads = len(attempt.proved) == self._most_proved()
            if (leads or sample.size <= _OPEN_RACE) and (verdict := self._try(attempt, sample)):
                return verdict
        return None

    def _try_formula(self, sample: Sample) -> Verdict | None:
        self._formula = len(sample.of_value(0)) < _PAIRS_TO_FIT
        if self._formula or (claim := beatty_guess(sample.of_value(0), sample.size)) is None:
            self._formula_outcome = "none fits"
            return None
        from gametheory.proof.beatty.prover import prove_pairs

        verdict = prove_pairs(self._game, claim, time.monotonic() + seconds_left() / 2)
        if verdict.status == "proved":
            return verdict
        self._formula_outcome = "one fits but was not proved"
        if verdict.counterexample is not None:
            self._formula_outcome = f"refuted at {quote(verdict.counterexample.position)}"
            for attempt in self._attempts.values():
                attempt.wrong_below = max(verdict.counterexample.position) + 1
        return None

    def _try(self, attempt: _Attempt, sample: Sample) -> Verdict | None:
        """Guess and check one value after another, for as long as this sample helps."""
        while attempt.wrong_below <= sample.size:
            reach = max(attempt.wrong_below, 2 * isqrt(sample.size), 16)
            window = attempt.window
            try:
                guess = self._guess(attempt, sample, reach)
                attempt.outcome = f"a guess with {count_states(guess)} was not checked to the end"
                if len(attempt.proved) == self._value:
                    body = write_body(self._weights, [*attempt.proved, guess])
                    return certify(self._game, "automaton", body)
                check_value(self._rules, attempt.proved, guess)
                attempt.proved.append(guess)
                attempt.wrong_below, attempt.window, attempt.outcome = 0, 0, "not finished"
            except WrongSetError as error:
                attempt.outcome = f"a guess failed at {quote(error.position)}"
                if attempt.window > window:
                    continue  # it needs longer windows, not more data
                attempt.wrong_below = max(attempt.wrong_below, max(error.position) + 1)
                if attempt.wrong_below <= reach:
                    break  # the guess had looked there already, so only more data can help
            except (UnsettledError, RejectedError) as error:
                attempt.outcome = str(error)
                break
        return None

    def _guess(self, attempt: _Attempt, sample: Sample, reach: int) -> Automaton:
        """Learn the next value's automaton, or construct it where the data runs out."""
        value = len(attempt.proved)
        try:
            return learn(sample.of_value(value), sample.size, attempt.numeration, reach)
        except UnsettledError as error:
            if attempt.numeration != ZECKENDORF:
                raise
            levels = [sample.of_value(lower) for lower in range(value + 1)]
            if (greedy := Greedy.fitted(self._rules, levels, sample.size, attempt.window)) is None:
                raise
            attempt.window = greedy.left
            attempt.outcome = f"learning {error}, and a construction not finished"
            return greedy.construct()

    def _most_proved(self) -> int:
        return max(len(attempt.proved) for attempt in self._attempts.values())

    def _unknown(self, limit: str) -> Verdict:
        value = self._most_proved()
        tried = [f"Beatty formulas ({self._formula_outcome})"] if self._formula_outcome else []
        tried += [
            f"{attempt.numeration} automata ({attempt.outcome})"
            for attempt in self._attempts.values()
            if len(attempt.proved) == value
        ]
        sentences = [f"nothing was proved for value {value}: {limit}"]
        if value:
            sentences.append(f"The lower values can be proved with --value {value - 1}")
        if self._size:
            sentences.append(f"Tried, on heaps below {self._size:,}: {', '.join(tried)}")
        observed = ""
        if self._slopes:
            ratios = ", ".join(f"{slope:.4f}" for slope in self._slopes)
            observed = f"slopes y/x ≈ {ratios}, observed up to {self._size:,} and not proved"
            sentences.append(f"Observed slopes: y/x ≈ {ratios}")
        return Verdict("unknown", reason=". ".join(sentences) + ".", description=observed)
