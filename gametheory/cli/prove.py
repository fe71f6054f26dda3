"""`gametheory prove`, and what the commands that give a verdict share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gametheory.cli.shared import OutputFile, json_option, limit_options, report, reserve_stdout
from gametheory.errors import GameError

if TYPE_CHECKING:
    from gametheory.proof.verdict import Verdict

out_option = click.option("--out", type=OutputFile(), help="Write the certificate to this file.")
time_limit_option = click.option(
    "--time-limit",
    type=click.FloatRange(min=0, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="Answer unknown after this long.",
)


@click.command("prove")
@click.argument("game")
@out_option
@click.option("--for-all", metavar="NAME", help="Prove it for every value of this parameter.")
@click.option(
    "--latex", is_flag=True, callback=reserve_stdout, help="Print the proof as a LaTeX document."
)
@time_limit_option
@json_option
@limit_options
def command(
    game: str, out: Path | None, for_all: str | None, latex: bool, time_limit: float, as_json: bool
) -> None:
    """Prove the game's P-positions from its rules, for all positions.

    \b
    Examples:
      gametheory prove wythoff --out wythoff.json
      gametheory prove fraenkel --for-all a
    """
    from gametheory.proof.prove import prove
    from gametheory.rules.registry import load_game

    if latex and as_json:
        raise GameError("--latex and --json both set what is printed; choose one")
    verdict = prove(load_game(game), time_limit=time_limit, for_all=for_all)
    finish(verdict, out, as_json, verdict.latex() if latex else None)


def finish(verdict: "Verdict", out: Path | None, as_json: bool, text: str | None = None) -> None:
    """Save any certificate, print the verdict, and exit with status 1 unless it is proved."""
    if out is not None and verdict.certificate is not None:
        verdict.save(out)
    report(as_json, verdict.as_data(), text or verdict)
    if verdict.status != "proved":
        click.get_current_context().exit(1)
