"""What a survey asks of each game, and the work that one worker does."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from gametheory.analysis.period import FINDINGS, accept_up_to, period
from gametheory.analysis.survey.family import Member, load_member
from gametheory.analysis.survey.file import FAILED, FORMAT, Row
from gametheory.errors import GameError
from gametheory.rules.blame import blame
from gametheory.rules.game import Game, normal_form
from gametheory.rules.heap_game import takes_of
from gametheory.rules.kind import kind_of
from gametheory.rules.take import signature
from gametheory.support.numerals import digits, shorten

_LONGEST_TEXT = 2000
_FILE = re.compile(r"(?:mis[eè]re\s*:\s*)?(.+?\.py)\s*(?:[:+]|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Task:
    """`period` or `discover`, with the options that were given, and no others."""

    name: str
    options: dict[str, int | float]

    @staticmethod
    def of(name: str, up_to: int | None, value: int, time_limit: float | None) -> "Task":
        offered: dict[str, dict[str, int | float | None]] = {
            "period": {"up_to": accept_up_to(up_to)},
            "discover": {"value": value or None, "time_limit": time_limit and float(time_limit)},
        }
        if name not in offered:
            raise GameError(f"a survey cannot run '{shorten(name)}'; choose period or discover")
        given = {
            task: {option: setting for option, setting in options.items() if setting is not None}
            for task, options in offered.items()
        }
        for task, options in given.items():
            if options and task != name:
                raise GameError(
                    f"--{next(iter(options)).replace('_', '-')} is for {task}, and this survey "
                    f"runs {name}; drop it, or choose --task {task}"
                )
        if value < 0 or (time_limit is not None and not time_limit > 0):
            raise GameError("a survey's options cannot be negative, nor its time limit 0")
        return Task(name, given[name])

    @property
    def findings(self) -> tuple[str, ...]:
        return FINDINGS if self.name == "period" else ("status", "description", "reason")

    def stamp(self, member: Member) -> str:
        """What a row of this game depends on, with the game's file, or an object's rules."""
        words = [self.name]
        for option, setting in self.options.items():
            words.append(f"{option}={digits(setting) if type(setting) is int else setting}")
        if isinstance(member, Game):
            if rules := _listed_rules(member):
                words.append(f"rules={_digest(rules.encode())}")
        elif (file := _FILE.match(member)) and (path := Path(file[1]).expanduser()).is_file():
            words.append(f"file={_digest(path.read_bytes())}")
        return f"{FORMAT} ({' '.join(words)})"


def _listed_rules(game: Game) -> str:
    """The game's `Move`s or `Take`s as text. Only a game that has them can get a proved row."""
    try:
        if (rules := normal_form(game)) is not None:
            return rules.fingerprint
        return "; ".join(map(signature, takes_of(kind_of(game).base) or ()))
    except Exception:  # the game's row will name the fault
        return ""


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def examine(task: Task, member: Member) -> Row:
    """The findings for one game. Whatever the game does wrong is a finding too."""
    try:
        game = load_member(member)
        if task.name == "period":
            found = period(game, **task.options).as_data()  # type: ignore[arg-type]
        else:
            from gametheory.proof.discover import discover

            verdict = discover(game, **task.options)  # type: ignore[arg-type]
            found = {name: getattr(verdict, name) for name in task.findings}
    except (Exception, SystemExit) as error:
        return failure(error)
    return {name: _tidy(finding) for name, finding in found.items()}


def failure(error: BaseException) -> Row:
    if isinstance(error, GameError):
        reason = str(error)
    else:
        reason = blame(error) or f"{type(error).__name__}: {error}"
    return {"status": FAILED, "reason": _tidy(reason)}


def _tidy(finding: object) -> object:
    """Text as one line that fits a spreadsheet's cell."""
    return (shorten(finding, _LONGEST_TEXT) or None) if isinstance(finding, str) else finding
