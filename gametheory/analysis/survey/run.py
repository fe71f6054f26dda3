"""`survey`: `period` or `discover` over a family of games, with one row of a file for each."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from queue import SimpleQueue
from typing import Literal

from gametheory.analysis.survey.family import Member, load_member, members
from gametheory.analysis.survey.file import FAILED, ResultsFile, Row
from gametheory.analysis.survey.task import Task, examine, failure
from gametheory.analysis.survey.workers import LocalProcesses
from gametheory.errors import GameError
from gametheory.rules.game import Game
from gametheory.support.files import require_writable
from gametheory.support.progress import progress

_MAX_IN_FLIGHT = 4096
_FAILURES_SHOWN = 5


@dataclass(frozen=True)
class Survey:
    """A finished survey. Printing it gives a summary.

    Attributes:
        task: "period" or "discover".
        path: The results file.
        rows: For each game in order, a dictionary of its row's cells, with None for an empty one.
        resumed: How many of the rows an earlier run had finished.
    """

    task: str
    path: Path
    rows: list[Row] = field(repr=False)
    resumed: int

    @property
    def counts(self) -> dict[str, int]:
        """The number of rows of each status: "proved", "unknown" or "error"."""
        return dict(sorted(Counter(str(row["status"]) for row in self.rows).items()))

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.counts.items())
        games = f"{len(self.rows)} game{'s' * (len(self.rows) != 1)}"
        earlier = f" ({self.resumed} from an earlier run)" if self.resumed else ""
        failed = [row for row in self.rows if row["status"] == FAILED][:_FAILURES_SHOWN]
        return "\n".join(
            [
                f"Ran {self.task} on {games}{earlier}: {counts}.",
                *(f"  {row['game']}: {row['reason']}" for row in failed),
                f"The rows are in {self.path}.",
            ]
        )

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def survey(
    games: Member | Iterable[Member],
    out: str | Path,
    *,
    task: Literal["period", "discover"] | None = None,
    executor: Executor | None = None,
    up_to: int | None = None,
    value: int = 0,
    time_limit: float | None = None,
) -> Survey:
    """Run `period` or `discover` on each game, and add its row to a CSV file as it finishes.

    Run it again to resume: finished rows are kept, and games that failed are tried again.

    Args:
        games: Games, or their names. A name may hold ranges, as in `octal:0.{0..7}{0..7}`, and
            may add a fixed move, as in `wythoff+Move({1..3},{0..3})`.
        out: The results file.
        task: By default `discover` if the first game has several heaps, and otherwise `period`.
        executor: Where the games run. The default is a local process for each core.
        up_to: For `period`, the last heap to look at.
        value: For `discover`, the Grundy value.
        time_limit: For `discover`, the seconds that each game may take.
    """
    family, path = members(games), Path(out).expanduser()
    require_writable(path)
    several_heaps = (_first_game(family).heaps or 1) > 1
    job = Task.of(task or ("discover" if several_heaps else "period"), up_to, value, time_limit)
    results = ResultsFile(path, job.findings, {name: job.stamp(family[name]) for name in family})
    finished = {name for name, row in results.rows.items() if row["status"] != FAILED}
    waiting = {name: member for name, member in family.items() if name not in finished}
    results.rows = {name: results.rows[name] for name in finished}
    results.rewrite()
    with progress("survey", len(waiting), "games") as advance:

        def record(name: str, findings: Row) -> None:
            results.append(name, findings)
            del waiting[name]
            advance(1)

        try:
            if executor is not None:
                _run(executor, job, dict(waiting), record)
        except BrokenProcessPool:  # one death ends such a pool for good, so use our own
            pass
        if waiting:
            with LocalProcesses(os.cpu_count() or 1) as workers:
                _run(workers, job, dict(waiting), record)
    results.rewrite()
    return Survey(job.name, path, [results.rows[name] for name in family], len(finished))


def _first_game(family: Mapping[str, Member]) -> Game:
    """The first game that loads. If none does, the mistake is in the survey and not in a game."""
    first_error = None
    for member in family.values():
        try:
            return load_member(member)
        except GameError as error:
            first_error = first_error or error
    assert first_error is not None
    raise first_error


def _run(
    executor: Executor,
    task: Task,
    family: Mapping[str, Member],
    record: Callable[[str, Row], None],
) -> None:
    running: dict[Future[Row], str] = {}
    done: SimpleQueue[Future[Row]] = SimpleQueue()

    def record_next() -> None:
        future = done.get()
        name = running.pop(future)
        if future.cancelled():
            raise _stopped("it cancelled a job")
        if isinstance(error := future.exception(), BrokenProcessPool):
            raise error
        record(name, future.result() if error is None else failure(error))

    try:
        for name, member in family.items():
            future = _submit(executor, task, member)
            running[future] = name
            future.add_done_callback(done.put)
            while not done.empty() or len(running) >= _MAX_IN_FLIGHT:
                record_next()
        while running:
            record_next()
    finally:
        for future in running:
            future.cancel()


def _submit(executor: Executor, task: Task, member: Member) -> Future[Row]:
    try:
        return executor.submit(examine, task, member)
    except BrokenProcessPool:
        raise
    except (RuntimeError, OSError) as error:
        raise _stopped(str(error)) from error


def _stopped(why: str) -> GameError:
    return GameError(
        f"the executor has stopped ({why}); the finished rows are kept, so run the survey again"
    )
