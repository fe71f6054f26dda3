"""Grundy values: one mex worked out on a small DAG, the table, and the large picture."""

from functools import partial
from itertools import takewhile

from networkx import get_node_attributes, is_directed_acyclic_graph

from gametheory.analysis.period import Periodicity, period
from gametheory.explain.pages.markup import Section, render
from gametheory.explain.pages.pictures.heat import heat_map
from gametheory.explain.pages.pictures.position_graph import position_graph
from gametheory.explain.pages.sequence import sequence_of
from gametheory.explain.pages.small_positions import SmallPositions, has_no_empty_heap
from gametheory.explain.pages.study import Study
from gametheory.proof.kernel.rows import strip_of
from gametheory.rules.game import Position, normal_form
from gametheory.values.table import Table

_GRAPH_POSITIONS = 9
_TABLE_SIDE = 13
_ROWS, _COLUMNS_FOR_A_PERIOD = 8, 2000
_LEAST_HEAT_MAP, _HEAT_MAP_SIDE = 32, 128


def section(study: Study) -> Section:
    table, small = study.table, study.small
    flat = None if table is None or table.ndim == 1 else layer(table)
    heat = None
    if flat is not None and min(flat.shape) >= _LEAST_HEAT_MAP:
        heat = heat_map(flat[:_HEAT_MAP_SIDE, :_HEAT_MAP_SIDE], study.folder / "heat-map.png")
    html = render(
        "values",
        study=study,
        mex=_worked_mex(study, small) if small else None,
        columns=None if flat is None else flat[:_TABLE_SIDE, :_TABLE_SIDE].tolist(),
        sequence=sequence_of(study),
        rows=_rows(study),
        heat=heat,
        heat_side=0 if flat is None else min(len(flat), _HEAT_MAP_SIDE),
    )
    return Section("Grundy values", html)


def layer(table: Table) -> Table:
    """The first two axes of a table, with 1 in every other heap that can hold it."""
    return table[:, :, *(min(1, side - 1) for side in table.shape[2:])]


def _rows(study: Study) -> list[Periodicity]:
    """The first rows of a two-heap table, as far as their periods are proved."""
    rules = normal_form(study.game)
    if rules is None or rules.heaps != 2 or study.gaps(_ROWS):
        return []
    provable = takewhile(partial(strip_of, rules), range(_ROWS))  # others need whole tables
    found = (period(study.game, row=row, up_to=_COLUMNS_FOR_A_PERIOD) for row in provable)
    return list(takewhile(lambda row: row.period, found))


def _worked_mex(study: Study, small: SmallPositions) -> dict[str, object] | None:
    """A small position, at best one whose value is a gap among those of its options."""

    def merit(position: Position) -> tuple[bool, bool, int, int]:
        value = values[position]
        has_gap = any(values[option] > value for option in small.options(position))
        return (
            has_gap and value > 0,
            has_no_empty_heap(position),
            min(value, 2),
            small.reach[position],
        )

    values = get_node_attributes(small.graph, "grundy")
    fitting = [at for at in small.graph if 1 < small.reach[at] <= _GRAPH_POSITIONS]
    if study.loopy:
        fitting = [at for at in fitting if is_directed_acyclic_graph(small.below(at))]
    if not fitting:
        return None
    start = max(fitting, key=merit)
    options = sorted(small.options(start), key=values.__getitem__)
    return {
        "start": start,
        "options": options,
        "seen": sorted({values[option] for option in options}),
        "graph": position_graph(small.below(start), study.shown, pictured=study.pictured),
    }
