"""One game between a person and the engine."""

from random import Random

import click

from gametheory.analysis.opponent import best_move, engine_move, is_over
from gametheory.cli.playing.drawing import position_text
from gametheory.cli.playing.reading import (
    MAX_LISTED,
    IllegalMoveError,
    is_played_by_number,
    listed_options,
    read_move,
)
from gametheory.errors import GameError, RuleError
from gametheory.explain.rules_text import rules_text
from gametheory.rules.game import Game, Position
from gametheory.rules.kind import kind_of
from gametheory.support.numerals import plain, shorten

_QUIT = ("quit", "q", "exit", "resign")


class Match:
    """The position, and those at which the person has moved, for undoing."""

    def __init__(self, game: Game, start: Position, random: Random) -> None:
        self._game = game
        self._position = start
        self._random = random
        self._earlier: list[Position] = []

    def play(self, *, engine_first: bool) -> None:
        """Play until the game ends, the person quits, or the input ends."""
        click.echo(f"{self._game}\n{rules_text(self._game)}")
        engines_turn = engine_first
        if not is_over(self._game, self._position):
            self._help()
            if engine_first:
                self._show_position()
        while not is_over(self._game, self._position):
            if engines_turn:
                self._move("Engine", engine_move(self._game, self._position, self._random))
            elif not self._persons_turn():
                click.echo("Stopped before the end of the game.")
                return
            engines_turn = not engines_turn
        stuck = "The engine has" if engines_turn else "You have"
        engine_wins = engines_turn == kind_of(self._game).misere
        click.echo(f"{stuck} no move. {'The engine wins' if engine_wins else 'You win'}.")

    def _persons_turn(self) -> bool:
        """Ask until there is a move; False if none will come."""
        commands = {
            ("hint", "h"): self._hint,
            ("undo", "u", "back"): self._undo,
            ("moves", "m", "list", "options"): self._list_moves,
            ("rules", "r"): lambda: click.echo(rules_text(self._game)),
            ("help", "?", ""): self._help,
        }
        self._show_turn()
        while (text := _ask()) is not None and (word := plain(text).lower()) not in _QUIT:
            if action := next((commands[names] for names in commands if word in names), None):
                action()
            elif self._try_move(text):
                return True
        return False

    def _try_move(self, text: str) -> bool:
        try:
            option = read_move(self._game, self._position, text)
        except RuleError:
            raise
        except IllegalMoveError as error:
            click.echo(f"Illegal move: {error}\nType rules or moves to see what is allowed.")
        except GameError as error:
            click.echo(f"Try again: {error}")
        else:
            self._earlier.append(self._position)
            self._move("You", option)
            return True
        return False

    def _move(self, player: str, option: Position) -> None:
        click.echo(f"{player}: {self._game.describe_move(self._position, option)}")
        self._position = option

    def _show_position(self) -> None:
        click.echo(f"\n{position_text(self._game, self._position)}")

    def _show_turn(self) -> None:
        self._show_position()
        if is_played_by_number(self._game):
            self._list_moves()

    def _list_moves(self) -> None:
        options = listed_options(self._game, self._position)
        for number, option in enumerate(options[:MAX_LISTED], 1):
            words = self._game.describe_move(self._position, option)
            click.echo(f"{f'#{number}':>5}  {words if len(words) < 200 else shorten(words, 200)}")
        if len(options) > MAX_LISTED:
            click.echo("       and more, which you can type in words or as the position to leave")

    def _hint(self) -> None:
        option = best_move(self._game, self._position)
        if option is None:
            click.echo("Hint: this is a P-position, so every move loses against best play.")
        else:
            click.echo(f"Hint: {self._game.describe_move(self._position, option)}")

    def _undo(self) -> None:
        if not self._earlier:
            click.echo("You have no move to undo.")
            return
        self._position = self._earlier.pop()
        self._show_turn()

    def _help(self) -> None:
        example = listed_options(self._game, self._position)[0]
        words = self._game.describe_move(self._position, example).split(", leaving")[0]
        if is_played_by_number(self._game):
            ways = "the number of a move, its words, or the position to leave"
        else:
            leaving = shorten(self._game.show_position(example))
            ways = f'the position to leave, like "{leaving}", or words like "{shorten(words)}"'
        click.echo(f"Type {ways}.\nOr type moves, hint, undo, rules, help or quit.")


def _ask() -> str | None:
    """One line, or None at the end of the input."""
    try:
        return input("Your move: ")
    except EOFError:
        click.echo()
        return None
