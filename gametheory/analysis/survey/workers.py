"""Local worker processes for surveys. Run as a module, this is one worker.

In a `ProcessPoolExecutor`, one dead worker fails every job, a running job cannot be stopped, and
each worker imports the caller's script again. Here a death costs one job, and the worker is
replaced.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class WorkerDiedError(Exception):
    """A job's process ended without an answer, and so did its replacement."""


class LocalProcesses(ThreadPoolExecutor):
    """Each thread hands its jobs to a process of its own. Shutting down stops running jobs."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._starting = threading.Lock()
        self._closed = False

    def submit(
        self,
        fn: Callable[_Arguments, _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> Future[_Result]:
        return super().submit(self._run, (fn, args, kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        super().shutdown(wait=False, cancel_futures=True)
        with self._starting:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        super().shutdown()
        for worker in self._workers.values():
            _reap(worker)

    def _run(self, call: object) -> Any:
        message = pickle.dumps(call)
        for _attempt in range(2):  # the first death may not be this job's fault
            worker = self._worker()
            assert worker.stdin
            assert worker.stdout
            try:
                _send(message, worker.stdin)
                result, error = pickle.load(worker.stdout)
            except (EOFError, OSError, pickle.UnpicklingError):
                status = _reap(worker)
                continue
            if error is not None:
                raise error
            return result
        raise WorkerDiedError(f"its process died twice, with status {status}")

    def _worker(self) -> "subprocess.Popen[bytes]":
        thread = threading.get_ident()
        with self._starting:
            if self._closed:
                raise WorkerDiedError("the survey has stopped")
            if thread not in self._workers or self._workers[thread].returncode is not None:
                self._workers[thread] = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                    start_new_session=True,  # Ctrl-C is for the parent, which then stops them
                )
            return self._workers[thread]


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _reap(worker: "subprocess.Popen[bytes]") -> int:
    worker.kill()
    for pipe in (worker.stdin, worker.stdout):
        with suppress(OSError):
            if pipe:
                pipe.close()
    return worker.wait()


def _serve() -> None:
    """Answer each job that arrives on stdin."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a game prints must not mix with the answers
    jobs: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                jobs.put(pickle.load(requests))
        os._exit(0)  # the parent is gone, so stop even in the middle of a job

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            function, arguments, keywords = pickle.loads(jobs.get())
            _send((function(*arguments, **keywords), None), answers)
        except Exception as error:
            _send((None, error), answers)


if __name__ == "__main__":
    _serve()
