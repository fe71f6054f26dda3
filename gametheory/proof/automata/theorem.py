"""The theorem that checked automata give: values, moves and positions at any size."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from gametheory.proof.automata.description import describe, formula_for
from gametheory.proof.automata.queries import accepts, completions
from gametheory.proof.automata.report import write_report
from gametheory.proof.kernel.automata import checker
from gametheory.proof.kernel.automata.dfa import Automaton
from gametheory.proof.kernel.automata.moves import moves_into, target_tracks
from gametheory.proof.methods import rules_of
from gametheory.proof.theorem import Formula, Heaps, Report, VectorTheorem
from gametheory.rules.cases import Case
from gametheory.rules.game import Game


@dataclass(frozen=True, eq=False)
class AutomatonTheorem(VectorTheorem):
    """`sets[g]` accepts exactly the positions of value g."""

    sets: tuple[Automaton, ...]
    _moves: dict[tuple[Case, int], Automaton] = field(default_factory=dict, repr=False)
    method = "proved automaton"

    @property
    def top(self) -> int:
        return len(self.sets) - 1

    @cached_property
    def _formula(self) -> Formula | None:
        """The set of value `top` as a formula, where it has a simple one."""
        return formula_for(self.sets[-1], self.top)

    @property
    def description(self) -> str:
        return describe(self.sets[-1], self.top, self._formula)

    @property
    def p_key(self) -> Hashable:
        """Equal for two theorems only if they have the same P-positions."""
        members = self.sets[0]
        return (
            members.numeration,
            members.table.shape,
            members.table.tobytes(),
            (*members.accepting,),
        )

    def value(self, position: Heaps) -> int | None:
        return next((g for g, members in enumerate(self.sets) if accepts(members, position)), None)

    def options_with_value(self, position: Heaps, value: int) -> Iterator[Heaps]:
        seen = set()
        for case in (case for cases in self.rules.cases_by_move for case in cases):
            if (case, value) not in self._moves:
                self._moves[case, value] = moves_into(case, self.sets[value])
            moves = self._moves[case, value]
            for changed in completions(moves, position):
                numbers = dict(zip(moves.tracks, (*position, *changed), strict=True))
                option = tuple(numbers[track] for track in target_tracks(case))
                if option not in seen:
                    seen.add(option)
                    yield option

    def automaton(self, value: int) -> Automaton:
        return self.sets[value]

    def report(self) -> Report:
        return write_report(self.rules, self.weights, self.sets, self.description, self._formula)


def verify(game: Game, body: object) -> AutomatonTheorem:
    """The theorem, if the body proves it from the game's rules."""
    rules = rules_of(game)
    return AutomatonTheorem(rules, *checker.verify(rules, body))
