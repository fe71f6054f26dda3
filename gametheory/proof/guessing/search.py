"""The order of `discover`'s work: the simplest guesses first, on more data each round.

No step looks at the clock, which can only end the search.
"""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from math import isqrt

from gametheory.errors import TooLargeError
from gametheory.proof.automata.description import count_states
from gametheory.proof.guessing.construction import Greedy
from gametheory.proof.guessing.formulas import beatty_guess
from gametheory.proof.guessing.learning import learn
from gametheory.proof.guessing.samples import Sample, first_misfit, sample_sizes
from gametheory.proof.guessing.slopes import numerations, slopes
from gametheory.proof.kernel import RejectedError
from gametheory.proof.kernel.automata.body import write_body
from gametheory.proof.kernel.automata.budget import (
    OutOfTimeError,
    OutOfWorkError,
    afford,
    seconds_left,
    within,
)
from gametheory.proof.kernel.automata.checker import WrongSetError, check_value, lowers
from gametheory.proof.kernel.automata.dfa import Automaton
from gametheory.proof.kernel.automata.numeration import BINARY, ZECKENDORF, Numeration
from gametheory.proof.methods import rules_of
from gametheory.proof.store import certify
from gametheory.proof.verdict import Verdict
from gametheory.rules.domain import quote
from gametheory.rules.game import Game
from gametheory.rules.reading import holding_rules
from gametheory.rules.termination import find_weights
from gametheory.support.progress import progress

_PAIRS_TO_FIT = 3
_FORMULA_WORK = 20_000_000
_OPEN_RACE = 4096  # in larger samples, only the numerations that have proved the most go on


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


class Search:
    """One search for the sets up to `value`, perhaps in `only` one numeration."""

    def __init__(
        self, game: Game, value: int, *, formula: bool, only: Numeration | None = None
    ) -> None:
        self._game, self._rules, self._value, self._only = game, rules_of(game), value, only
        self._formula = formula and value == 0 and not self._rules.misere
        self._formula_outcome = ""
        self._first = [only] if only else [BINARY, ZECKENDORF]
        self._attempts = {system: _Attempt(system) for system in self._first}
        self._weights = find_weights(self._rules.cases, self._rules.heaps) or ()
        self._sizes = sample_sizes(self._rules)
        self._slopes: list[float] = []
        self._size = 0

    @holding_rules()
    def run(self) -> Verdict:
        if not self._weights or not lowers(self._rules, self._weights):
            reason = "no weighted total of the heaps was found that every move lowers"
            return Verdict("unknown", reason=f"{reason}, so play may not end")
        try:
            with progress("discover", unit="rounds") as advance:
                for size in self._sizes:
                    if verdict := self._round(Sample(self._game, size)):
                        return verdict
                    if all(map(self._is_stuck, self._attempts.values())):
                        break
                    advance(1)
        except TooLargeError as error:
            if not isinstance(error, OutOfTimeError) or not any(
                map(self._is_stuck, self._leaders())
            ):
                return self._unknown(str(error))
        return self._unknown(f"it needs more data, which stops at heaps below {self._sizes[-1]:,}")

    def _is_stuck(self, attempt: _Attempt) -> bool:
        """Whether a guess that fits the data has failed further out than any data will reach."""
        return attempt.wrong_below > self._sizes[-1]

    def _leaders(self) -> list[_Attempt]:
        most = max(len(attempt.proved) for attempt in self._attempts.values())
        return [attempt for attempt in self._attempts.values() if len(attempt.proved) == most]

    def _round(self, sample: Sample) -> Verdict | None:
        points = sample.of_value(len(self._leaders()[0].proved))
        self._slopes, self._size = slopes(points, sample.size), sample.size
        if self._formula and (verdict := self._try_formula(sample)) is not None:
            return verdict
        systems = [*self._first, *(key for key, tried in self._attempts.items() if tried.proved)]
        systems += [] if self._only else numerations(self._slopes, sample.size)
        self._attempts = {key: self._attempts.get(key, _Attempt(key)) for key in systems}
        for attempt in self._attempts.values():
            goes_on = sample.size <= _OPEN_RACE or attempt in self._leaders()
            if goes_on and (verdict := self._try(attempt, sample)):
                return verdict
        return None

    def _try_formula(self, sample: Sample) -> Verdict | None:
        self._formula = len(sample.of_value(0)) < _PAIRS_TO_FIT
        if self._formula or (claim := beatty_guess(sample.of_value(0), sample.size)) is None:
            self._formula_outcome = "none fits"
            return None
        from gametheory.proof.beatty.prover import prove_pairs

        self._formula_outcome = "one fits but was not proved"
        with suppress(OutOfWorkError), within(work=_FORMULA_WORK):
            verdict = prove_pairs(self._game, claim, time.monotonic() + seconds_left())
            if verdict.status == "proved":
                return verdict
            if verdict.counterexample is not None:
                self._formula_outcome = f"refuted at {quote(verdict.counterexample.position)}"
                for attempt in self._attempts.values():
                    attempt.wrong_below = max(verdict.counterexample.position) + 1
        afford()
        return None

    def _try(self, attempt: _Attempt, sample: Sample) -> Verdict | None:
        """Guess and check one value after another, for as long as this sample helps."""
        while attempt.wrong_below <= sample.size:
            reach = max(attempt.wrong_below, 2 * isqrt(sample.size), 16)
            value, window = len(attempt.proved), attempt.window
            if (guess := self._guess(attempt, sample, reach)) is None:
                break
            attempt.outcome = f"a guess with {count_states(guess)} was not checked to the end"
            try:
                if value == self._value:
                    body = write_body(self._weights, [*attempt.proved, guess])
                    return certify(self._game, "automaton", body)
                check_value(self._rules, attempt.proved, guess)
                attempt.proved.append(guess)
                attempt.wrong_below = attempt.window = 0
                attempt.outcome = "not finished"
            except WrongSetError as error:
                attempt.outcome = f"a guess failed at {quote(error.position)}"
                if attempt.window > window:
                    continue  # it needs longer windows, not more data
                attempt.wrong_below = max(attempt.wrong_below, max(error.position) + 1)
                if attempt.wrong_below <= reach:
                    break  # the guess had looked there already, so only more data can help
            except RejectedError as error:
                attempt.outcome = str(error)
                break
        return None

    def _guess(self, attempt: _Attempt, sample: Sample, reach: int) -> Automaton | None:
        """The next value's automaton, if one that fits the data can be learnt or constructed."""
        value = len(attempt.proved)
        points = sample.of_value(value)
        while True:
            learnt = learn(points, sample.size, attempt.numeration, reach)
            attempt.outcome = f"still growing at {learnt.states:,} states"
            if not learnt.settled and attempt.numeration == ZECKENDORF:
                levels = [sample.of_value(lower) for lower in range(value + 1)]
                if greedy := Greedy.fitted(self._rules, levels, sample.size, attempt.window):
                    attempt.window = greedy.left
                    attempt.outcome += ", and a construction not finished"
                    return greedy.construct()
            if learnt.guess is None:
                return None
            if not (misfit := first_misfit(learnt.guess, points, sample.size)):
                return learnt.guess
            if not learnt.settled or misfit <= reach:
                return None
            reach = misfit

    def _unknown(self, limit: str) -> Verdict:
        value = len(self._leaders()[0].proved)
        tried = [f"Beatty formulas ({self._formula_outcome})"] if self._formula_outcome else []
        tried += [f"{each.numeration} automata ({each.outcome})" for each in self._leaders()]
        sentences = [f"nothing was proved for value {value}: {limit}"]
        if value:
            sentences.append(f"The lower values can be proved with --value {value - 1}")
        if self._size:
            sentences.append(f"Tried, on heaps below {self._size:,}: {', '.join(tried)}")
        observed = ""
        if self._slopes:
            ratios = ", ".join(f"{slope:.4f}" for slope in self._slopes)
            name = "y/x" if self._rules.heaps == 2 else "between heaps"
            observed = f"slopes {name} ≈ {ratios}, observed up to {self._size:,} and not proved"
            sentences.append(f"Observed slopes: {name} ≈ {ratios}")
        return Verdict("unknown", reason=". ".join(sentences) + ".", description=observed)
