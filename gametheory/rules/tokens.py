"""Turns mathematics, as people type and paste it, into Python's syntax for `text.py` to parse.

Operators that the language lacks stand in for what Python lacks: `^` for ⊕, `@` for the word
mod, `is` for ≡, and `<<` for the (mod m) that ends a congruence.
"""

import re
from keyword import iskeyword

from gametheory.errors import RuleError
from gametheory.support.numerals import plain, read_integer, shorten

_FUNCTIONS = {"abs", "floor", "ceil", "sqrt", "min", "max", "nim_sum", "heap", "amount"}
_SPELLINGS = {
    "==": "=", "!=": "≠ <> ne neq", "<=": "≤ ⩽ le leq", ">=": "≥ ⩾ ge geq",
    "-": "– —", "*": "× · ⋅ ∗ cdot times", "**": "^", "//": "div", "@": "mod bmod",
    "^": "⊕ xor oplus", "is": "≡ equiv", "is not": "≢", "in": "∈", "not in": "∉ notin",
    "and": "& && ∧ land wedge", "or": "|| ∨ lor vee", "not": "~ ! ¬ neg",
    "phi": "φ varphi goldenratio", "sqrt": "√", "min": "minimum", "max": "maximum",
    "nim_sum": "nimsum", "ceil": "ceiling",
    "floor (": "⌊ lfloor", "ceil (": "⌈ lceil", ")": "⌋ ⌉ rfloor rceil",
}  # fmt: skip
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_SIGNS = {*_SPELLINGS, *"+/%<>(){},|"} - {"@"}
_ADVICE = {
    "=> -> ⇒ ⟹ → implies rightarrow if then": "for 'A implies B' write not A or B",
    "<=> <-> ⇔ ⟺ ↔ iff": "for 'A iff B' write (A and B) or (not A and not B)",
    "for ∃ ∀ exists forall": "n alone means some n ≥ 0, which a comparison may narrow: and n >= 1",
    "is even odd": "for 'x is even' write x % 2 == 0",
}
_INSTEAD = {word: advice for words, advice in _ADVICE.items() for word in words.split()}
_GROUP = r"\s*(\{(?:[^{}]|\{[^{}]*\})*\})"
_FRACTION = re.compile(rf"\\[dt]?frac{_GROUP}{_GROUP}")
_NOISE = re.compile(r"\\(left|right|quad)\b|\\[,;! ]|[$`\u200b]|(?<=_)\{(\d+)\}|\\text\{([^{}]*)\}")
_TOKEN = re.compile(
    r"\d*\.\d+|\d+(?:_\d+)*(?:e\d+)?|[a-z][a-z_]*\d*|<?[=-]>|[=!<>]=|<>|//|&&"
    r"|(?<=\s)\|\|(?=\s)|\S"
)
_FOR_SOME_N = re.compile(r",?\s*for\s+some\s+n\s*((≥|>=|geq?)\s*0)?\s*$")
_MAX_LENGTH = 400_000


def as_python(text: str) -> tuple[str, list[int]]:
    """The source, and the numbers. Each number in the source is an index into them."""
    if len(text) > _MAX_LENGTH:
        raise RuleError(f"it is longer than {_MAX_LENGTH:,} characters; shorten it")
    text = plain(text).lower().replace("\\left|", " abs(").replace("\\right|", ")")
    text = _NOISE.sub(lambda found: found[2] or f" {found[3] or ''} ", text)
    if grouped := re.search(r"\b\d{1,3}(,\d{3})*,0\d\d(,\d{3})*\b", text):
        raise RuleError(f"a comma never groups thousands; write {grouped[0].replace(',', '')}")
    text = _FRACTION.sub(r"(\1/\2)", text)
    text = re.sub(r"\\pmod\s*\{(\d+)\}", r"(mod \1)", text).replace("\\", " ")
    text = _FOR_SOME_N.sub("", text.strip(" '\"‘’“”").rstrip(". "))
    words = re.sub(r"(√|sqrt)\s*(?:(\d+)|\{(\d+)\})", r" sqrt(\2\3)", text)
    source: list[str] = []
    numbers: list[int] = []
    brackets: list[str] = []
    for found in _TOKEN.finditer(words):
        for token in _meaning(found[0]).split():
            follows = bool(source) and _ends_operand(source[-1])
            if token == "|":
                factor = follows and (source[-1].isdigit() or source[-1] == "phi")
                scaled = factor and words[found.end() :][:1] != " "
                if follows and brackets[-1:] == ["|"]:
                    token = ")"
                elif follows and not (scaled and "|" in words[found.end() :]):
                    token = "or"
                else:
                    source += ["*"] * follows + ["abs", "("]
                    brackets.append("|")
                    continue
            if token == "@" and source[-1:] == ["("]:  # x = y (mod 3)
                source[-2:] = ["<<", "("]
                continue
            if (
                token == "@"
                and "is" in source
                and "<<" not in source[::-1][: source[::-1].index("is")]
            ):
                token = "<<" if not brackets else token  # x ≡ y mod 3
            if token in "({":
                brackets.append(token)
            elif token in ")}":
                del brackets[-1:]
            if follows and (token == "(" or _is_name(token)):
                source.append("*")
            if token[0].isdigit():
                numbers.append(read_integer(token))
                token = str(len(numbers) - 1)
            source.append(token)
    return " ".join(source), numbers


def _meaning(token: str) -> str:
    if "." in token and token != ".":
        raise RuleError(
            f"{shorten(token)} is a rounded number; write it exactly, as phi, sqrt(2) or 3/2"
        )
    if token in _MEANINGS:
        return _MEANINGS[token]
    if token in _INSTEAD:
        raise RuleError(f"{token} is not part of a formula; {_INSTEAD[token]}")
    if token in _SIGNS or (token.isascii() and token[0].isalnum()):
        if iskeyword(token) and token not in ("and", "or", "not", "in"):
            raise RuleError(
                f"{token} is not part of a formula; join comparisons by and, or and not"
            )
        return token
    fix = "write floor(…) for a floor and {1, 2} for a set" if token in "[]" else "remove it"
    raise RuleError(f"the sign {token!r} has no meaning here; {fix}")


def _is_name(token: str) -> bool:
    return token[0].isalpha() and not iskeyword(token)


def _ends_operand(token: str) -> bool:
    return token in ")}" or token.isdigit() or (_is_name(token) and token not in _FUNCTIONS)
