"""Numba's compiler, with the settings that every kernel uses and a type for it.

Compiling is what a new user waits for. It is quickest if Python calls one `compiled` function,
that calls only `inner` ones, and all arrays are made outside and read one item at a time.
"""

import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

from numba import njit
from numba.core import event

from gametheory.support.progress import note, uncounted, wanted

_Function = TypeVar("_Function", bound=Callable[..., Any])

_SETTINGS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: _Function) -> _Function:
    """Compile on first use, keep the result on disk if possible, and run without the GIL."""
    dispatcher = njit(nogil=True, **_SETTINGS)(function)
    with suppress(RuntimeError, OSError, AttributeError):  # such as no folder to write in
        dispatcher.enable_caching()
        dispatcher._cache = _ForgivingCache(dispatcher._cache)
        stored = dispatcher._cache._cache_file
        stored._source_stamp = stored._source_stamp, _imported_sources(function)
    return cast(_Function, dispatcher)


def inner(function: _Function) -> _Function:
    """A part of a kernel, merged into its callers. It makes no array; Python cannot call it."""
    options = {"no_cpython_wrapper": True, "forceinline": True, "_nrt": False}
    return cast(_Function, njit(**options, **_SETTINGS)(function))


def _imported_sources(function: Callable[..., Any]) -> list[int]:
    """Checksums of our modules that a kernel draws on. Numba watches only its own file."""
    homes = {str(getattr(thing, "__module__", "")) for thing in function.__globals__.values()}
    ours = (sys.modules[name] for name in sorted(homes) if name.startswith("gametheory."))
    return [crc32(Path(str(module.__file__)).read_bytes()) for module in ours]


class _ForgivingCache:
    """Numba's cache, except that a damaged file or a full disk only costs a compile."""

    def __init__(self, strict: Any) -> None:
        self._strict = strict

    def __getattr__(self, name: str) -> Any:
        return getattr(self._strict, name)

    def load_overload(self, *arguments: Any) -> Any:
        with uncounted(), suppress(Exception):  # unpickling a cut file can raise anything
            return self._strict.load_overload(*arguments)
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
