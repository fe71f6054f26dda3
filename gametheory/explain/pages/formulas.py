"""The engine's formulas as MathML, which browsers typeset without a script."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, tostring

from latex2mathml.converter import convert
from markupsafe import Markup

_BREAK_BEFORE = set("=≠<>≤≥≡∈∉∪⊔∖⧵∧∨⇒⇔⟺+−⊕")


def mathml(latex: str) -> Markup:
    """A short formula in a line of text."""
    return Markup(convert(latex))


def displayed(latex: str) -> Markup:
    """A formula on lines of its own.

    Browsers never break MathML, so it is cut into clauses at spaces and words, and those into
    parts at their signs. A clause is broken only if it does not fit on a line.
    """
    (row,) = fromstring(convert(latex, xmlns=""))
    clauses: list[list[list[Element]]] = [[[]]]
    for element in _flattened(row):
        text, part = element.text or "", clauses[-1][-1]
        if element.tag == "mtext" and text.strip():  # "and", "or" or "for some"
            clauses.append([[]])
        elif text in _BREAK_BEFORE and part:
            element.tag, element.attrib["form"] = "mo", "infix"
            clauses[-1].append([])
        elif [earlier.text for earlier in part[-2:]] == [")", ","]:  # in a list of positions
            clauses[-1].append([])
        clauses[-1][-1].append(element)
        if element.tag == "mspace" or text == "\xa0":
            clauses.append([[]])
    spans = (f"<span>{''.join(map(_part, filter(None, parts)))}</span>" for parts in clauses)
    return Markup(f'<p class="gt-formula gt-scroll">{"".join(spans)}</p>')


def _flattened(row: Element) -> Iterator[Element]:
    """Brackets that hold words are opened up, so that they too can be broken."""
    for element in row:
        if element.tag == "mrow" and element.find(".//mtext") is not None:
            for fence in element.findall("mo[@stretchy]"):
                fence.set("stretchy", "false")
            yield from _flattened(element)
        else:
            yield element


def _part(elements: list[Element]) -> str:
    inner = "".join(tostring(element, encoding="unicode") for element in elements)
    return f'<math displaystyle="true">{inner}</math>'
