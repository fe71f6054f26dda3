"""Edge lists as people and spreadsheets save them.

One stray line read as a vertex would change who wins, so a doubtful file is refused.
"""

import csv
import re
import unicodedata
from decimal import Decimal
from typing import Any, TypeAlias

import networkx as nx

from gametheory.errors import PositionError

Graph: TypeAlias = "nx.Graph[Any]"
_Rows: TypeAlias = dict[int, list[str]]  # the cells of each line, by its number

_ENDS = ("source|src|from|start|u|(node|vertex).?[1a]", "target|dst|to|end|v|(node|vertex).?[2b]")
_WEIGHT = re.compile(r"(?i)[-+−]?(?:[\d.,]*\d\.?(?:e[-+]?\d+)?|inf|nan)|")
_ARC = re.compile(r'\s*("[^"]+"|[^\s",;<>]+)\s*(?:->|→)\s*("[^"]+"|[^\s",;<>→]+)[\s;]*')
# A comment, a spreadsheet's note of its separator, or the attributes that NetworkX writes.
_IGNORED = re.compile(r"""^\s*"?(?!#N/A|#[A-Z/0]+[!?])[#%].*|\s#\s.*|^sep=.$|\{(?:['"].*)?\}\s*$""")
_MARK = re.compile(r'[-–#%={"(→]')  # most lines have none, and need no closer look
_KIND = re.compile("(?i)(?:un)?directed")
_HEADING = "may be a heading, a count or an edge; remove it, or start with the header source,target"


def parse_adjacency_list(text: str, directed: bool) -> Graph:
    text = re.sub(r"(?m)#.*|^\s*%.*", "", text)
    if mark := re.search(r'[(\[{">]', text):
        raise PositionError(f"it has a {mark[0]} in it; write each name as one bare word")
    lines = filter(str.strip, re.sub("[,;:]", " ", text).splitlines())
    return nx.parse_adjlist(lines, create_using=nx.DiGraph if directed else nx.Graph)


def parse_edge_list(text: str, directed: bool) -> Graph:
    """The graph with an edge for each line of two names, and a vertex for each line of one."""
    lines = [_IGNORED.sub("", x) if _MARK.search(x) else x for x in text.splitlines()]
    filled = list(filter(str.strip, lines))
    if all(re.fullmatch(r"\s*[^\s:,;]+\s*:[^:]*", line) for line in filled):  # as in 1: 2 5
        heads = {line.partition(":")[0] for line in filled}
        if len(heads) == len(filled) or all(": " in line for line in filled):
            return parse_adjacency_list("\n".join(filled), directed)
    separator = _separator(filled[:1000])
    rows = {at: row for at, line in enumerate(lines, 1) if any(row := split(line, separator))}
    while rows and not any(row[0] for row in rows.values()):  # an empty first column
        rows = {at: row[1:] for at, row in rows.items()}
    kinds = {cell.lower() for row in rows.values() for cell in row[2:] if _KIND.fullmatch(cell)}
    if len(kinds) > 1:
        raise PositionError("it has both directed and undirected edges; keep one kind")
    _refuse_tgf(rows, text)
    below = _below_header(rows)
    rows = rows if below is None else below
    if not any(row[1:] and row[0] and row[1] for row in rows.values()):
        raise PositionError("it lists no edge; write two names on each line, as in: a b")
    _require_one_format(rows, headed=below is not None, spreadsheet=separator != " ")
    graph: Graph = nx.DiGraph() if ("directed" in kinds if kinds else directed) else nx.Graph()
    graph.add_nodes_from(name for row in rows.values() for name in row[:2] if name)
    graph.add_edges_from((r[0], r[1]) for r in rows.values() if r[1:] and r[0] and r[1])
    _require_clear_names(graph, rows)
    return graph


def _separator(lines: list[str]) -> str:
    """The separator that most lines have. A space counts only in lines that have no other."""
    # The commas in quotes, in "(0, 1)" and in "a b 0,5" separate nothing.
    bare = [re.sub(r'"[^"]*"|\([^)]*\)|(?<=\w) +\w+ +\d+,\d+$', "_", x.strip()) for x in lines]
    found = [mark for line in bare if (mark := next(filter(line.count, "\t;|, "), None))]
    return " " if set(found) in ({" "}, {" ", "\t"}) else max("\t;|,", key=found.count)


def split(line: str, separator: str = " ") -> list[str]:
    """The cells of a line. An arrow or a dash between two names becomes a cell for the kind."""
    if separator == " " and not _MARK.search(line):
        return line.split()
    if arc := _ARC.fullmatch(line):
        return [arc[1].strip('"'), arc[2].strip('"'), "directed"]
    if separator != " ":
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        return [" ".join(cell.split()) for cell in cells]
    words = list(filter(None, map("".join, re.findall(r'"([^"]*)"|#.*|(\([^)]*\)|\S+)', line))))
    dashed = len(words) > 2 and not words[1].strip("-–")
    return [words[0], *words[2:], "undirected"] if dashed else words


def _refuse_tgf(rows: _Rows, text: str) -> None:
    """That format has an id and a label on each line, then a lone #, then edges between ids."""
    mark = next((at for at, line in enumerate(text.splitlines(), 1) if line.strip() == "#"), 0)
    above = [row for at, row in rows.items() if at < mark]
    ids, labels = {row[0] for row in above}, {name for row in above for name in row[1:2]}
    ends = {name for at, row in rows.items() if at > mark for name in row[:2]} if labels else set()
    if ends and ends <= ids and not labels & ids:
        raise _refusal(rows, min(rows), "may be a vertex and its label, as in TGF; list only edges")


def _below_header(rows: _Rows) -> _Rows | None:
    """The two columns that a header such as `source,target` names, or None without a header."""
    for line, header in list(rows.items())[:10]:
        ends = [next((c for c in header if re.fullmatch(f"(?i){end}", c)), "") for end in _ENDS]
        others = {at: row for at, row in rows.items() if row != header} if all(ends) else {}
        if all(ends) and all(map(set(ends).isdisjoint, others.values())):  # or they are vertices
            if ends == ["u", "v"] or any(at < line and any(row[1:2]) for at, row in rows.items()):
                raise _refusal(rows, line, _HEADING)
            below = [(at, row) for at, row in others.items() if at > line]
            first, second = map(header.index, ends)
            return {at: row[first : first + 1] + row[second : second + 1] for at, row in below}
    return None


def _require_one_format(rows: _Rows, *, headed: bool, spreadsheet: bool) -> None:
    """Refuse a third column or a first line that could belong to another format."""
    first, *later = rows.values()
    top, rest = set(first[:2]) - {""}, {name for row in later for name in row[:2] if name}
    names, numbered = top | rest, all(map(str.isdecimal, rest))
    if len(rows) > 2 and names <= {"0", "1"} and all(len(row) == len(rows) for row in later):
        raise PositionError("it looks like an adjacency matrix; list one edge on each line")
    edges = {at: row for at, row in rows.items() if any(row[1:])}
    extras = [_KIND.sub("", " ".join(row[2:])).strip() for row in edges.values()]
    heads, weights = {row[0] for row in edges.values()}, set(extras)
    partly = "" in weights and any(map(str.isdecimal, names))  # 1 2 3, and then 2 4
    tagged = all(row[1].isdecimal() > row[0].isdecimal() for row in edges.values())  # e 1 2
    listed = len(heads) == len(edges) and 1 < len(weights) < 2 * len(weights & names)
    for at, extra in zip(edges, extras, strict=True):
        if (partly or tagged or listed) if extra.isdecimal() else not _WEIGHT.fullmatch(extra):
            fix = "quote names with spaces, name the columns in a header (source, target, …)"
            fix += ", end the name of an adjacency list with .adjlist, or give DIMACS its p line"
            raise _refusal(rows, at, f"may have more than two names; {fix}")
    unlike = numbered and not all(map(str.isdecimal, top))
    apart = rest.isdisjoint(top) and (spreadsheet or unlike or len(top) == 1)
    numbers = [int(cell) for cell in first[: 3 if len(top) == 1 else 2] if cell.isdecimal()]
    counts = not any(first[1:]) or any(len(later) in (number, 2 * number) for number in numbers)
    counts &= (
        max(numbers, default=-1) >= max(map(int, rest), default=0)
        if numbered
        else rest.isdisjoint(top)
    )
    if rest and (apart and unlike if headed else apart or counts):  # a header may have units
        raise _refusal(rows, min(rows), _HEADING)


def _require_clear_names(graph: Graph, rows: _Rows) -> None:
    """Refuse debris, an edge taken for one name, and two spellings of one name."""
    lone, spellings = set(nx.isolates(graph)), dict[object, str]()
    for name in graph:
        # 7, 07 and 7.0 are alike, and so are Rome and ROME; but a and A stay apart.
        plain = unicodedata.normalize("NFKC", name).rstrip(".")
        plain = plain.casefold() if sum(map(str.isalpha, plain)) > 1 else plain
        number = re.fullmatch(r"(?i)\d+([.,]0+|(\.\d+)?e\+\d\d?)?", plain)
        key = Decimal(plain.replace(",", ".")) if number else plain
        if re.search(r'[\x00-\x1f`→]|^[^"]*"$|:$|->|<-|^#N/A|^#.*[!?]$|^[\[{][^]}]*$', name):
            problem = "has a stray character or a broken line; write just two names, or a -> b"
        elif name in ("0", "-1") and rows[max(rows)] == [name, name] and len(graph[name]) == 1:
            raise _refusal(rows, max(rows), "may mark the end, or be a vertex; remove it")
        elif name in lone and name.lower() in ("total", "sum"):
            problem = "may be a total or a vertex; remove it, or rename the vertex"
        elif name in lone and any(n in graph and n not in lone for n in re.split("[- ]", name)):
            problem = "may be an edge or one name; separate names as other lines do"
        elif (other := spellings.setdefault(key, name)) != name:
            problem = f"has {name}, which may be {other}; spell it so, or rename one"
        else:
            continue
        raise _refusal(rows, next(at for at, row in rows.items() if name in row[:2]), problem)


def _refusal(rows: _Rows, line: int, problem: str) -> PositionError:
    shown = " ".join(cell for cell in rows[line] if not _KIND.fullmatch(cell)).strip()
    return PositionError(f"line {line} ({shown[:50]!r}) {problem}")
