"""Cram."""

from gametheory import TileGame


class Cram(TileGame):
    """Put a domino on two empty cells that share a side.

    A position is a size such as `4x5`, or a board written row by row, with `.` for an empty
    cell and `x` for a covered one: `xx../..../....`.

    As the board fills, it falls apart into regions that are separate games. When both sides
    are even, the second player wins by answering each domino with its image under a half turn.

    References:
        J. Lemoine and S. Viennot, Nimbers are inevitable, Theoretical Computer Science 462
        (2012), 70–79.
    """

    tiles = ("xx",)
    examples = ("..../..../....", ".../.../...", "x..../...x.")
