"""The slow steps of a site. Each takes and returns plain data, so that it can run in a worker."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from gametheory.errors import GameError, RuleError
from gametheory.explain.pages.cache import Page
from gametheory.rules.blame import blame
from gametheory.rules.game import Game, normal_form
from gametheory.rules.kind import kind_of
from gametheory.rules.reading import holding_rules
from gametheory.rules.registry import load_game


def seek_proof(spec: str) -> None:
    from gametheory.explain.pages import standing

    with _job(spec):
        game = load_game(spec)
        standing.seek_proof(game)
        if kind_of(game).misere:  # its page says how it differs from normal play
            standing.seek_proof(kind_of(game).base)


@holding_rules()
def write_game_page(spec: str, links: Mapping[str, str]) -> Page:
    from gametheory.explain.pages.game_page import game_page
    from gametheory.explain.pages.study import Study

    with _job(spec), tempfile.TemporaryDirectory() as folder:
        study = Study(spec, links, Path(folder))
        card = game_page(study)
        return Page(_files_in(folder), card, _proof_folders([study.game, *study.relatives]))


@holding_rules()
def write_comparison_page(specs: Sequence[str], links: Mapping[str, str]) -> Page:
    from gametheory.explain.pages.comparison_page import comparison_page

    with _job("the comparison"), tempfile.TemporaryDirectory() as folder:
        games = list(map(load_game, specs))
        comparison_page(games, links, Path(folder))
        return Page(_files_in(folder), {}, _proof_folders(games))


def _files_in(folder: str) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in sorted(Path(folder).iterdir())}


def _proof_folders(games: Sequence[Game]) -> list[str]:
    from gametheory.proof.store import proof_folder

    return [str(proof_folder(game)) for game in games if normal_form(game)]


@contextmanager
def _job(subject: str) -> Iterator[None]:
    """Keep the clock and earlier jobs out of this one, and say where in the plugin it failed.

    A traceback does not leave a worker.
    """
    from gametheory.proof.discover import forget_automata
    from gametheory.proof.prove import no_unasked_proofs

    forget_automata()
    try:
        with no_unasked_proofs():
            yield
    except Exception as error:
        if (reason := blame(error)) is None and not isinstance(error, GameError):
            raise
        raise RuleError(f"no page for {subject}: {reason or error}") from error
