"""The directions in which the P-positions of a two-heap table run."""

import numpy as np

from gametheory.values.beams import Beam as Beam
from gametheory.values.beams import beams_of
from gametheory.values.table import Table

MIN_SIDE = 40
_MAX_DEPTH = 200  # of the rim that is measured
_GAP = 0.08


def beams(table: Table) -> tuple[Beam, ...] | None:
    """The beams in the outer rim of the table's largest square; None if that is too small."""
    side = min(table.shape)
    if table.ndim != 2 or side < MIN_SIDE:
        return None
    inner = side - min(side // 2, _MAX_DEPTH)
    right = np.argwhere(np.ma.filled(table[inner:side, :side] == 0, False)) + np.array([inner, 0])
    top = np.argwhere(np.ma.filled(table[:inner, inner:side] == 0, False)) + np.array([0, inner])
    return beams_of(np.concatenate([right, top]), _GAP)
