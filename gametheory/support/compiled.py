"""Numba's compiler, with the settings that every kernel uses and a type for it.

Compiling is what a new user waits for. It is quickest if Python calls one `compiled` function,
that calls only `inner` ones, and all arrays are made outside and read one item at a time.
"""

import re
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

from numba import config, njit
from numba.core import event
from numba.core.runtime import rtsys

from gametheory.errors import GameError
from gametheory.support.progress import note, uncounted, wanted

_Function = TypeVar("_Function", bound=Callable[..., Any])

_SETTINGS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_IMPORT = re.compile(r"^from (gametheory\S*) import (\([^)]*|.*)", re.MULTILINE)


def compiled(function: _Function) -> _Function:
    """Compile on first use, keep the result on disk if possible, and run without the GIL."""
    if config.DISABLE_JIT:
        raise GameError("this job needs compiled code; unset NUMBA_DISABLE_JIT")
    dispatcher = njit(nogil=True, **_SETTINGS)(function)
    with suppress(RuntimeError, OSError, AttributeError):  # such as no folder to write in
        dispatcher.enable_caching()
        dispatcher._cache = _ForgivingCache(dispatcher._cache)
        stored = dispatcher._cache._cache_file
        stored._source_stamp = stored._source_stamp, _checksums(function.__code__.co_filename)
    return cast(_Function, dispatcher)


def inner(function: _Function) -> _Function:
    """A part of a kernel, merged into its callers. It makes no array; Python cannot call it."""
    options = {"no_cpython_wrapper": True, "forceinline": True, "_nrt": False}
    return cast(_Function, njit(**options, **_SETTINGS)(function))


def _checksums(path: str) -> list[int]:
    """Of a kernel's file and of ours that it draws on, since Numba watches only the first.

    A file without compiled code may lend it constants, and there the trail ends.
    """
    paths, sums = [path], []
    for file in paths:
        text = Path(file).read_text("utf-8")
        sums.append(crc32(text.encode()))
        for home, names in _IMPORT.findall(text if f"from {__name__} " in text else ""):
            for name in (home, *(f"{home}.{word}" for word in re.findall(r"\w+", names))):
                other = getattr(sys.modules.get(name), "__file__", None)
                paths += [other] if other and other not in paths else []
    return sums


class _ForgivingCache:
    """Numba's cache, except that a damaged file or a full disk only costs a compile."""

    def __init__(self, strict: Any) -> None:
        self._strict = strict

    def __getattr__(self, name: str) -> Any:
        return getattr(self._strict, name)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that it can compile; stored code needs only its runtime."""
        with uncounted(), suppress(Exception):  # unpickling a cut file can raise anything
            rtsys.initialize(context)
            if load := getattr(self._strict, "_load_overload", None):
                return load(signature, context)
            return self._strict.load_overload(signature, context)
        with suppress(OSError):
            self._strict.flush()
        return None

    def save_overload(self, *arguments: Any) -> None:
        with uncounted(), suppress(Exception):
            self._strict.save_overload(*arguments)


class _Compiling(event.Listener):  # type: ignore[misc]
    """Tells the command line's user of the wait, and keeps it out of estimates."""

    def __init__(self) -> None:
        self._open: list[ExitStack] = []

    def on_start(self, _event: object) -> None:
        if wanted.get():
            _say_compiling()
        self._open.append(ExitStack())
        self._open[-1].enter_context(uncounted())

    def on_end(self, _event: object) -> None:
        self._open.pop().close()


@cache
def _say_compiling() -> None:
    note("compiling, once; later runs start sooner")


event.register("numba:compile", _Compiling())
