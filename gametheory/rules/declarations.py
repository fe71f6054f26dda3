"""Refuses class bodies that would silently define another game than the one meant."""

import dataclasses
import inspect
import re
from collections.abc import Sequence
from functools import cached_property

from gametheory.errors import RuleError
from gametheory.rules.claims import BeattyPairs
from gametheory.rules.moves import Move
from gametheory.rules.take import Take
from gametheory.rules.terms import Condition, Term
from gametheory.rules.wording import listing

NO_EFFECT = "has no effect; ask for misere:GAME, or Misere(game) in Python"

_LISTED = ("moves", "terminal", "domain", "p_positions", "grundy_formula")
_DEFINING = (
    "moves",
    "terminal",
    "domain",
    "options",
    "heap_options",
    "exists",
    "tiles",
    "turn_tiles",
    "board_moves",
    "takes",
)
_FORMULAS = ("parts", "canonical", "closed_form", "options_with_value")
_POSITION_METHODS = ("options", "exists", "parts", "canonical", "closed_form")


def drop_stale_inheritance(cls: type) -> None:
    """A class that changes another game's rules must not keep that game's formulas or title."""
    plugins = _plugin_classes(cls)
    engine = next(base for base in cls.__mro__ if base not in plugins)
    defining = [base for base in plugins if not vars(base).keys().isdisjoint(_DEFINING)]
    for name in (*_FORMULAS, "title"):
        owner = next((base for base in plugins if name in vars(base)), cls)
        known = [base for base in defining if base in owner.__mro__]
        if known and known != defining:
            setattr(cls, name, getattr(engine, name))


def as_written(holder: object) -> dict[str, tuple[object, ...]]:
    """What a class or a game now holds as its rules and formulas. No property is run."""
    found = {name: inspect.getattr_static(holder, name, None) for name in _DEFINING + _FORMULAS}
    return {name: tuple(x) if isinstance(x, list | tuple) else (x,) for name, x in found.items()}


def is_stale(game: object, hook: str, written: dict[str, tuple[object, ...]]) -> bool:
    """Whether a plugin's hook is older than a change of the rules that its class never mentions."""
    plugins = _plugin_classes(type(game))
    if (owner := next((base for base in plugins if hook in vars(base)), None)) is None:
        return False
    changed = [
        name
        for name, now in as_written(game).items()
        if list(map(id, now)) != list(map(id, written[name]))
        and not isinstance(getattr(type(game), name, None), cached_property)
    ]
    return hook not in changed and any(n in _DEFINING and not is_read(owner, n) for n in changed)


def check_declarations(cls: type, listed: Sequence[str], derived: Sequence[str]) -> None:
    """Check what a game's class and its bases declare.

    Args:
        listed: The attributes that the engine reads as rules in this kind of game.
        derived: What the engine works out from those, so that a plugin may not declare it.
    """
    if dataclasses.is_dataclass(cls) and not cls.__dataclass_params__.frozen:  # type: ignore[attr-defined]
        raise RuleError(f"{cls.__name__} could change its rules; use @dataclass(frozen=True)")
    for base in _plugin_classes(cls):
        for name, value in vars(base).items():
            if name in derived:
                problem: str | None = "would disagree with the moves; use those, or subclass Game"
            elif name in listed and not _is_helper(name, value):
                problem = _frozen_default(base, value)
            else:
                problem = (
                    _malformed(name, value)
                    or _ignored_override(base, name, value)
                    or _unread(cls, base, name, value, listed)
                )
            if problem:
                raise RuleError(f"{base.__name__}.{name} {problem}")


def unread_names(cls: type) -> list[str]:
    """The public names in the plugin's classes that none of its own code mentions."""
    names = dict.fromkeys(name for base in _plugin_classes(cls) for name in vars(base))
    return [name for name in names if not name.startswith("_") and not is_read(cls, name)]


def is_read(cls: type, name: str) -> bool:
    """Whether the source of some method or property of the plugin has `.name` in it."""
    for base in _plugin_classes(cls):
        for own_name, member in vars(base).items():
            function = getattr(member, "fget", None) or getattr(member, "func", None) or member
            if not inspect.isfunction(function := inspect.unwrap(function)):
                continue
            try:
                if re.search(rf"\.{name}\b", inspect.getsource(function)):
                    return True
            except OSError:  # typed at a prompt, so it may read anything; or written by dataclass
                if not own_name.startswith("__"):
                    return True
    return False


def _plugin_classes(cls: type) -> list[type]:
    return [base for base in cls.__mro__[:-1] if base.__module__.partition(".")[0] != "gametheory"]


def _is_helper(name: str, value: object) -> bool:
    """Whether a plugin uses one of these two common words for something else than a rule."""
    if name not in ("domain", "grundy_formula") or isinstance(value, Condition | Term):
        return False
    return not inspect.isfunction(value) or len(inspect.signature(value).parameters) > 1


def _frozen_default(base: type, value: object) -> str | None:
    if callable(value):
        return "is a method; put @property above it"
    has_parameters = (
        "__init__" in vars(base) and len(inspect.signature(vars(base)["__init__"]).parameters) > 1
    )
    if has_parameters and _is_constant(value):
        return "would freeze the default parameters; make it a @property that reads self"
    return None


def _malformed(name: str, value: object) -> str | None:
    if name in ("heaps", "axes") and _is_constant(value):
        whole = type(value) is int and value >= (name == "heaps")
        return None if whole else "must be a whole number, as in heaps = 2"
    if name in _POSITION_METHODS and inspect.isfunction(value):
        try:
            inspect.signature(value).bind("self", "position")
        except TypeError:
            return f"has the wrong arguments; write def {name}(self, position)"
    return None


def _ignored_override(base: type, name: str, value: object) -> str | None:
    """A new value for a parent's parameter, which the parent's rules would never see."""
    if not _is_constant(value) or name.startswith("__") or name in ("title", "examples"):
        return None
    if name in getattr(base, "__dataclass_fields__", ()):
        if "__dataclass_fields__" in vars(base) and name in inspect.get_annotations(base):
            return None
        kind = type(value).__name__
        return f"would be ignored; write {name}: {kind} = {value!r} under @dataclass(frozen=True)"
    for parent in _plugin_classes(base)[1:]:
        for rule in _LISTED:
            inherited = getattr(base, rule, None) is vars(parent).get(rule, ...)
            if name in vars(parent) and inherited and _is_constant(vars(parent)[rule]):
                return f"comes too late for {parent.__name__}.{rule}; make that a @property"
    return None


def _unread(cls: type, base: type, name: str, value: object, listed: Sequence[str]) -> str | None:
    """A rule that neither the engine nor the plugin's own code reads."""
    rules = _rules_in(value)
    is_misere = name.lower().removeprefix("is_") in ("misere", "misère")
    if name.startswith("_") or not (rules or is_misere):
        return None
    used = repr([vars(base).get(rule) for rule in listed])
    if (rules and all(_appears(rule, used) for rule in rules)) or is_read(cls, name):
        return None
    if is_misere:
        return NO_EFFECT
    if name in _LISTED:
        return "is read only in a VectorGame; subclass that, or put the rule in options()"
    places = listing(listed, "or") or "options()"
    return f"is never read; put it in {places}, or start a helper's name with _"


def _appears(rule: object, text: str) -> bool:
    return repr(rule) in text or (isinstance(rule, Condition) and repr(~rule) in text)


def _is_constant(value: object) -> bool:
    return value is not None and not hasattr(value, "__get__")


def _rules_in(value: object) -> list[object]:
    items = value if isinstance(value, tuple | list) else [value]
    return [item for item in items if isinstance(item, Move | Take | Condition | BeattyPairs)]
