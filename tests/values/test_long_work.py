"""Estimates and refusals of long work, and compiling with a cache that cannot be trusted."""

import runpy
from contextlib import contextmanager
from importlib import import_module

import numpy as np
import pytest

from gametheory import GameError, TooLargeError, limits
from gametheory.support import bits, progress
from gametheory.support import compiled as compiling


@pytest.fixture
def clock(monkeypatch):
    """The time, which a test moves by hand."""
    now = [0.0]
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    return now


def work(clock, total, steps=5, **options):
    """Do one unit a second."""
    with progress.progress("job", total, **options) as advance:
        for _ in range(steps):
            clock[0] += 1
            advance(1)


@pytest.mark.parametrize(
    ("total", "options", "expected"),
    [
        (50, {}, ""),
        (None, {}, ""),
        (603, {}, "will take about 10 minutes"),
        (180, {"growth": 2}, "will take about 3 hours"),
        (180, {"growth": lambda: 2}, "will take about 3 hours"),
        (5, {"seconds": 7200}, "will take about 2 hours"),
        (10**400, {"at_most": True}, "may take up to 10^392 years"),
    ],
)
def test_work_over_a_minute_is_announced_once(clock, capsys, total, options, expected):
    work(clock, total, **options)
    assert capsys.readouterr().err == (expected and f"job: this {expected}; Ctrl-C stops it.\n")


@pytest.mark.parametrize("options", [{}, {"seconds": 10**7, "steps": 0}])
def test_work_over_a_month_is_refused_unless_the_user_insists(clock, capsys, options):
    with pytest.raises(TooLargeError, match=r"about 116 days.*--max-days"):
        work(clock, 10**7, **options)
    with limits(days=200):
        work(clock, 10**7, **options)
    assert "116 days" in capsys.readouterr().err


def test_compiling_is_no_part_of_the_pace(clock, capsys):
    with progress.progress("job", 1000) as advance:
        with progress.uncounted(), progress.uncounted():
            clock[0] += 10
        clock[0] += 3
        advance(500)
    assert not capsys.readouterr().err


def test_bit_instructions():
    @compiling.compiled
    def measure(words):
        bits.prefetch(words, 1)
        word = words[0]
        return bits.trailing_zeros(word), bits.leading_zeros(word), bits.popcount(word)

    assert measure(np.array([0], np.uint64)) == (64, 64, 0)
    assert measure(np.array([0b101100], np.uint64)) == (2, 58, 3)


def test_kernels_cannot_run_with_the_compiler_switched_off(monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", True)
    with pytest.raises(GameError, match="unset NUMBA_DISABLE_JIT"):
        compiling.compiled(lambda: 0)


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads a small kernel as a new process would, and tells whether it came from the cache."""
    monkeypatch.setattr("numba.core.config.CACHE_DIR", str(tmp_path))
    path = tmp_path / "kernel.py"
    path.write_text(
        "from gametheory.support.compiled import compiled\n"
        "@compiled\n"
        "def double(n):\n"
        "    return 2 * n\n"
    )

    def from_cache():
        double = runpy.run_path(str(path), run_name="builtins")["double"]
        assert double(21) == 42
        return bool(double.stats.cache_hits)

    return from_cache


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 40])
def test_a_damaged_cache_file_costs_one_compile(load, tmp_path, ending, kept):
    assert not load()
    (file,) = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(file.read_bytes()[:kept])
    assert [load(), load()] == [False, True]


def test_a_kernel_is_compiled_again_when_a_module_that_it_uses_changes(load, tmp_path, monkeypatch):
    assert [load(), load()] == [False, True]
    (tmp_path / "changed.py").write_text("")
    monkeypatch.setattr(compiling, "__file__", str(tmp_path / "changed.py"))
    assert not load()


@pytest.mark.parametrize("name", ["values.boards.stack", "values.boards.parts", "support.bits"])
def test_modules_count_whether_imported_whole_or_through_another(name, tmp_path, monkeypatch):
    kernel = import_module("gametheory.values.boards.kernel").__file__
    before = compiling._checksums(kernel)
    (tmp_path / "changed.py").write_text("")
    monkeypatch.setattr(f"gametheory.{name}.__file__", str(tmp_path / "changed.py"))
    assert compiling._checksums(kernel) != before


@pytest.mark.parametrize("failing", ["os.replace", "tempfile.TemporaryFile"])
def test_a_full_or_read_only_disk_costs_a_compile(load, monkeypatch, failing):
    def fail(*_arguments, **_options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(failing, fail)
    assert [load(), load()] == [False, False]


@contextmanager
def command_line():
    token = progress.wanted.set(True)
    yield
    progress.wanted.reset(token)


def test_only_the_command_line_says_that_it_compiles(load, capsys):
    compiling._say_compiling.cache_clear()
    compiling.compiled(lambda: 1)()
    with command_line():
        assert not capsys.readouterr().err
        load()
        assert capsys.readouterr().err.count("compiling, once") == 1
        compiling._say_compiling.cache_clear()
        load()
    assert not capsys.readouterr().err
