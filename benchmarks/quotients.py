"""Misère quotients against Siegel's MisereSolver: `python -m benchmarks.quotients`."""

import shlex
import subprocess
from functools import partial

import click

from benchmarks.timing import fresh_cache, gametheory, seconds, show


@click.command()
@click.option("--peer", help="A command that runs MisereSolver on an octal code and a last heap.")
def main(peer: str | None) -> None:
    """Time whole commands, from an empty cache of proofs."""
    gametheory("quotient", "octal:0.31")  # compiles the loops
    for code, heap in (("0.77", "200"), ("0.07", "33")):
        with fresh_cache():
            arguments = ("quotient", f"octal:{code}", "--up-to", heap)
            ours = seconds(partial(gametheory, *arguments, statuses=(0, 1)))
        if peer is None:
            show(f"{code} to heap {heap}", f"{ours:.2f} s")
            continue
        command = [*shlex.split(peer), code, heap]
        theirs = seconds(partial(subprocess.run, command, check=True, capture_output=True))
        figure = f"{ours:.2f} s, {ours / theirs:.2f}× its {theirs:.2f} s"
        target = code == "0.07"
        show(
            f"{code} to heap {heap}",
            figure,
            "≤ 3×" * target,
            met=ours <= 3 * theirs if target else None,
        )


if __name__ == "__main__":
    main()
