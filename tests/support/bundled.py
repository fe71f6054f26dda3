"""The name of every bundled game, with arguments where it needs some."""

from pathlib import Path

from gametheory.rules.registry import game_names

_ARGUMENTS = {
    "all-but": "2,3",
    "digraph": Path(__file__).with_name("arcs.txt"),
    "hexadecimal": "0.3F",
    "octal": "0.137",
    "subtraction": "1,3,4",
}

BUNDLED = {name: f"{name}:{_ARGUMENTS.get(name, '')}".rstrip(":") for name in game_names()}
