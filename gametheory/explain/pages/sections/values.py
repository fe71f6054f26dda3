"""Grundy values: one mex worked out on a small DAG, the table, and the large picture."""

from gametheory.explain.pages.markup import Section, render
from gametheory.explain.pages.pictures.heat import heat_map
from gametheory.explain.pages.pictures.position_graph import position_graph
from gametheory.explain.pages.sequence import sequence_of
from gametheory.explain.pages.small_positions import SmallPositions
from gametheory.explain.pages.study import Study
from gametheory.values.table import Table

_GRAPH_POSITIONS = 9
_TABLE_SIDE = 13
_LEAST_HEAT_MAP, _HEAT_MAP_SIDE = 32, 128


def section(study: Study) -> Section:
    table, small = study.table, study.small
    flat = None if table is None or table.ndim == 1 else layer(table)
    heat = None
    if flat is not None and len(flat) >= _LEAST_HEAT_MAP:
        heat = heat_map(flat[:_HEAT_MAP_SIDE, :_HEAT_MAP_SIDE], study.folder / "heat-map.png")
    html = render(
        "values",
        study=study,
        mex=_worked_mex(study, small) if small else None,
        columns=None if flat is None else flat[:_TABLE_SIDE, :_TABLE_SIDE].tolist(),
        sequence=sequence_of(study),
        heat=heat,
        heat_side=0 if flat is None else min(len(flat), _HEAT_MAP_SIDE),
    )
    return Section("Grundy values", html)


def layer(table: Table) -> Table:
    """The first two axes of a table, with 1 in every other heap."""
    return table[(slice(None),) * 2 + (1,) * (table.ndim - 2)]


def _worked_mex(study: Study, small: SmallPositions) -> dict[str, object] | None:
    """A small position, at best one whose value is a gap among those of its options."""

    def merit(position: object) -> tuple[bool, int, int]:
        value = small.value(position)
        has_gap = any(small.value(option) > value for option in small.options(position))
        return has_gap and value > 0, min(value, 2), small.reach[position]

    fitting = [at for at in small.graph if 1 < small.reach[at] <= _GRAPH_POSITIONS]
    if not fitting:
        return None
    start = max(fitting, key=merit)
    options = sorted(small.options(start), key=small.value)
    return {
        "start": start,
        "options": options,
        "seen": sorted(set(map(small.value, options))),
        "graph": position_graph(small.below(start), study.shown, pictured=study.pictured),
    }
