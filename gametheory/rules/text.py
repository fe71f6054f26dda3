"""Reads terms and conditions from text, into the symbols that plugins use. Nothing is run."""

import ast
import operator
import re
from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import Any

from gametheory.errors import GameError, RuleError
from gametheory.rules import functions
from gametheory.rules.printing import heap_names
from gametheory.rules.reals import Real, phi, sqrt
from gametheory.rules.terms import Comparison, Condition, Junction, Term, amount, as_linear, heap
from gametheory.rules.tokens import as_python
from gametheory.support.numerals import shorten

_Value = Real | Condition | tuple["_Value", ...]

_ARITHMETIC = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv
}  # fmt: skip
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_OF_MANY = {"min": functions.minimum, "max": functions.maximum, "nim_sum": functions.nim_sum}
_MAX_HEAPS = 1000


def read(text: str, heaps: int | None = None, *, amounts: bool = False) -> Term | Condition:
    """A term or a condition on so many heaps. With `amounts`, it may use k, l and m.

    Examples:
        >>> read("0 < y − ⌊φx⌋ ≤ 4", heaps=2)
        (0 < y - floor(phi*x)) & (y - floor(phi*x) <= 4)
    """
    (expression,) = _read_all(text, heaps, amounts, several=False)
    if not amounts:
        functions.require_claim(heaps or _MAX_HEAPS, expression)
    return expression


def read_condition(text: str, heaps: int | None = None, *, amounts: bool = False) -> Condition:
    if isinstance(expression := read(text, heaps, amounts=amounts), Condition):
        return expression
    raise GameError(f"'{shorten(text)}' is a number, not a condition; compare it, as in x - y == 0")


def read_term(text: str, heaps: int | None = None, *, amounts: bool = False) -> Term:
    if isinstance(expression := read(text, heaps, amounts=amounts), Term):
        return expression
    raise GameError(f"'{shorten(text)}' is a condition, not a number; give a term, as in x + y")


def read_move(text: str) -> tuple[list[Term], Condition | None]:
    """The amounts and the condition in what `Move(…)` holds: `k, 2*k, where=k < 5`."""
    take, *where = re.split(r"(?i),\s*where\b\s*=?", text, maxsplit=1)
    terms = [Term(as_linear(part)) for part in _read_all(take, None, True, several=True)]
    return terms, read_condition(where[0], len(terms), amounts=True) if where else None


def _read_all(text: str, heaps: int | None, amounts: bool, several: bool) -> list[Term | Condition]:
    try:
        source, numbers = as_python(text)
        value = _Reader(heaps, amounts, numbers).value(ast.parse(source, mode="eval").body)
        if isinstance(value, tuple) and not several:
            raise RuleError("a comma joins nothing here; write and, or or")
        parts = value if isinstance(value, tuple) else (value,)
        return [part if isinstance(part, Condition) else _whole(part) for part in parts]
    except (SyntaxError, RecursionError, MemoryError):
        problem = "a sign, an operand or a bracket is missing, or it is nested too deeply; "
        problem += "write it like y - x == 2*n or min(x, y) % 3 < 2"
    except RuleError as error:
        problem = str(error)
    raise GameError(f"cannot read '{shorten(text, 40)}': {problem}")


class _Reader:
    """Gives each node of the syntax tree its value."""

    def __init__(self, heaps: int | None, amounts: bool, numbers: list[int]) -> None:
        self._heaps, self._amounts, self._numbers = heaps, amounts, numbers

    def value(self, node: ast.expr) -> _Value:
        match node:
            case ast.Constant(int(index)):
                return Real.of(self._numbers[index])
            case ast.Name(name):
                return self._name(name)
            case ast.Tuple(parts) if parts:
                return tuple(map(self.value, parts))
            case ast.Set([part]):  # LaTeX's braces
                return self.value(part)
            case ast.UnaryOp(ast.Not(), operand):
                return ~_condition(self.value(operand))
            case ast.UnaryOp(sign, operand):
                return _real(self.value(operand)) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BoolOp(joiner, parts):
                conditions = (_condition(self.value(part)) for part in parts)
                return Junction.of("&" if isinstance(joiner, ast.And) else "|", *conditions)
            case ast.BinOp():
                return self._operation(node)
            case ast.Compare():
                return self._comparison(node)
            case ast.Call(ast.Name(name), arguments, []):
                return Real.of(self._call(name, [self.value(part) for part in arguments]))
        raise SyntaxError

    def _name(self, name: str) -> Real:
        if name == "phi":
            return phi
        if name == "n":
            return Real.of(functions.n)
        if name in ("k", "l", "m") and self._amounts:
            return Real.of(amount("klm".index(name)))
        if name in ("x", "y", "z", "w"):
            return Real.of(self._heap("xyzw".index(name), name))
        if numbered := re.fullmatch(r"x_?([1-9]\d{0,2})", name):
            return Real.of(self._heap(int(numbered[1]) - 1, name))
        others = "k, l, m" if self._amounts else "n, phi, sqrt, floor, nim_sum"
        raise RuleError(
            f"{shorten(name, 20)} is unknown; use {self._names}, {others}, min, max, abs"
        )

    def _heap(self, index: int, name: str) -> Term:
        if not 0 <= index < (self._heaps or _MAX_HEAPS):
            raise RuleError(f"the game has no heap {name}; use {self._names}")
        return heap(index)

    @property
    def _names(self) -> str:
        names = heap_names(self._heaps or 3)
        return ", ".join(names if len(names) < 6 else [names[0], "…", names[-1]])

    def _call(self, name: str, arguments: list[_Value]) -> Term | Real:
        if name in _OF_MANY:
            return _OF_MANY[name](*map(_whole, arguments))
        of_one: dict[str, Callable[[Any], Term | Real]] = {
            "abs": lambda value: abs(_whole(value)),
            "floor": lambda value: functions.floor(_real(value)),
            "ceil": lambda value: -functions.floor(-_real(value)),
            "sqrt": lambda value: sqrt(_number(value, "sqrt")),
            "heap": lambda value: self._heap(_number(value, "heap"), f"heap({value})"),
            "amount": lambda value: amount(_number(value, "amount")),
        }
        if len(arguments) != 1:
            raise RuleError(f"{name} takes one argument, not {len(arguments)}; see its brackets")
        return of_one[name](arguments[0])

    def _operation(self, node: ast.BinOp) -> Real:
        left, right = _real(self.value(node.left)), _real(self.value(node.right))
        match node:
            case ast.BinOp(_, ast.Add() | ast.Sub(), last) if _ends_in_mod(node, last):
                raise RuleError(
                    "it is unclear what mod applies to; write (x + y) mod 3 or x + (y mod 3)"
                )
            case ast.BinOp(op=ast.Pow()):
                if not left.is_number or not right.is_number:
                    raise RuleError(
                        "^ is a power, and only of numbers; for XOR write nim_sum(x, y)"
                    )
                if not _is_whole(right):
                    raise RuleError("a power must be whole; the only roots are like sqrt(5)")
                return left ** _number(right, "a power")
            case ast.BinOp(op=ast.FloorDiv()):
                return Real.of(functions.floor(left / right))
            case ast.BinOp(op=ast.Mod() | ast.MatMult()):
                return Real.of(_whole(left) % _number(right, "a remainder"))
            case ast.BinOp(op=ast.BitXor()):
                return Real.of(functions.nim_sum(_whole(left), _whole(right)))
            case ast.BinOp(op=ast.LShift()):
                raise RuleError("(mod m) ends a congruence; write x ≡ y (mod 3), or x % 3")
        result: Real = _ARITHMETIC[type(node.op)](left, right)
        return result

    def _comparison(self, node: ast.Compare) -> Condition:
        sides, modulus = [node.left, *node.comparators], None
        if isinstance(last := sides[-1], ast.BinOp) and isinstance(last.op, ast.LShift):
            sides[-1], modulus = last.left, _number(self.value(last.right), "a congruence")
        elif _ends_in_mod(node, last) and not any(
            isinstance(n, ast.MatMult) for n in ast.walk(node.left)
        ):
            raise RuleError("a = b mod m has two meanings; write a = b (mod m), or a == b % m")
        parts = []
        for sign, (left, right) in zip(node.ops, pairwise(sides), strict=True):
            negated = isinstance(sign, ast.NotEq | ast.NotIn | ast.IsNot)
            if isinstance(sign, ast.Is | ast.IsNot) and modulus is None:
                raise RuleError("≡ needs a modulus; write x ≡ y (mod 3)")
            if isinstance(sign, ast.In | ast.NotIn):
                if not isinstance(right, ast.Set):
                    raise RuleError(
                        "in needs a set; write x in {1, 2} or (x, y) in {(0, 1), (2, 2)}"
                    )
                members = right.elts
            elif isinstance(sign, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
                members = [right]
            elif modulus is not None:
                raise RuleError("(mod m) goes with = or ≡; for a remainder write x % 3")
            else:
                parts.append(_compared(self.value(left), _RELATIONS[type(sign)], self.value(right)))
                continue
            subject = self.value(left)
            equal = Junction.of("|", *(_equal(subject, self.value(m), modulus) for m in members))
            parts.append(~equal if negated else equal)
        return Junction.of("&", *parts)


def _ends_in_mod(node: ast.expr, last: ast.expr) -> bool:
    """Whether `last`, with no brackets round it, is a remainder spelt with the word mod."""
    spelt = isinstance(last, ast.BinOp) and isinstance(last.op, ast.MatMult)
    return spelt and last.end_col_offset == node.end_col_offset


def _equal(left: _Value, right: _Value, modulus: int | None) -> Condition:
    if isinstance(left, tuple) and isinstance(right, tuple) and len(left) == len(right):
        pairs = zip(left, right, strict=True)
        return reduce(operator.and_, (_equal(a, b, modulus) for a, b in pairs))
    if modulus is None:
        return _compared(left, "==", right)
    if _real(right).is_number:
        return _whole(left) % modulus == _whole(right) % modulus
    return (_whole(left) - _whole(right)) % modulus == 0


def _compared(first: _Value, relation: str, second: _Value) -> Condition:
    left, right = _real(first), _real(second)
    if left.is_rational and right.is_rational:
        return Comparison(left.whole * right.divisor, relation, right.whole * left.divisor)
    if relation == "==":
        _whole(right if left.is_rational else left)
    # Against a whole number, a real one can be rounded: y > r just if y > ⌊r⌋, or y ≥ r if y ≥ ⌈r⌉.
    down = relation in (">", "<=")
    if _is_whole(left):
        return Comparison(left.whole, relation, right.floored() if down else -(-right).floored())
    if not _is_whole(right):
        left, right = left - right, Real.of(0)
    return Comparison(-(-left).floored() if down else left.floored(), relation, right.whole)


def _real(value: _Value) -> Real:
    if isinstance(value, Condition):
        raise RuleError(
            f"{shorten(repr(value))} is a condition, not a number; join it by and or or"
        )
    if isinstance(value, tuple):
        raise RuleError("a tuple is not one number; compare it with one as long: (x, y) == (1, 2)")
    return value


def _is_whole(real: Real) -> bool:
    return real.is_rational and real.divisor == 1


def _whole(value: _Value) -> Term:
    if not _is_whole(real := _real(value)):
        text = shorten(repr(real))
        raise RuleError(f"{text} need not be a whole number; write floor({text})")
    return Term(real.whole)


def _number(value: _Value, user: str) -> int:
    if (linear := as_linear(_whole(value))).terms:
        raise RuleError(f"{user} takes a number, not {shorten(str(linear))}; give one such as 3")
    return linear.constant


def _condition(value: _Value) -> Condition:
    if isinstance(value, Condition):
        return value
    text = shorten(repr(_real(value)))
    raise RuleError(f"{text} is a number, not a condition; compare it, as in {text} == 0")
