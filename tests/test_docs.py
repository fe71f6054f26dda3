"""Every example in the README, the manual and the docstrings runs and shows what it says."""

import doctest
import pkgutil
import re
import shlex
from importlib import import_module
from pathlib import Path
from textwrap import dedent

import pytest

import gametheory

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r'^( *)```(\w+)(?: title="(.+?)")?\n(.*?)^\1```$', re.DOTALL | re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def runnable_blocks(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (language, title, dedent(code))
        for _, language, title, code in blocks
        if title or language in ("python", "pycon", "console")
    ]


PAGES = [p for p in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))] if runnable_blocks(p)]
MODULES = [
    module.name
    for module in pkgutil.walk_packages(gametheory.__path__, "gametheory.")
    if not module.ispkg
    and ">>>" in Path(module.module_finder.find_spec(module.name).origin).read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_page(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, title, code in runnable_blocks(page):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            report = []
            runner = doctest.DocTestRunner(optionflags=FLAGS)
            failed = runner.run(test, out=report.append, clear_globs=False).failed
            assert not failed, "".join(report)
            names = test.globs
        else:
            for example in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
                line, _, shown = example.partition("\n")
                program, *arguments = shlex.split(line, comments=True)
                assert program == "gametheory", f"put `{line}` in an sh block"
                run = cli(arguments)
                output = run.out + run.err
                assert doctest.OutputChecker().check_output(shown, output, FLAGS), (line, output)


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testmod(import_module(name), optionflags=FLAGS)
    assert tried
    assert not failed
