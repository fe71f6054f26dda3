"""The Tribonacci game."""

from gametheory import Move, VectorGame
from gametheory.symbols import k, l, m, x, y, z

_ASCENDING = (x <= y) & (y <= z)


class Tribonacci(VectorGame):
    """Take from one or two of three heaps at will, or from all three under a condition.

    - Three amounts are allowed if none is larger than the other two together.
    - So are two equal amounts and a third that is more than twice as large, unless the heap that
      was largest ends strictly between the other two, with the heap that was in the middle on top.

    The rules were made to fit their solution. Wythoff's pairs are the places of the two letters
    in the Fibonacci word, and the losing triples here are the places of the three letters in the
    Tribonacci word: (1, 2, 4), (3, 6, 11), (5, 9, 17), …

    `gametheory discover tribonacci` proves the losing triples, as an automaton. That takes more
    work than a page does unasked.

    References:
        E. Duchêne and M. Rigo, A morphic approach to combinatorial games: the Tribonacci case,
        RAIRO Theoretical Informatics and Applications 42 (2008).
    """

    title = "The Tribonacci game"
    moves = (
        *Move(k, 0, 0).in_every_order(),
        *Move(k, l, 0).in_every_order(),
        Move(k, l, m, where=(k <= l + m) & (l <= k + m) & (m <= k + l)),
        *(
            move
            for a, b, c in ((l, k, k), (k, l, k), (k, k, l))
            for move in Move(
                a, b, c, where=(l > 2 * k) & _ASCENDING & ~((x - a < z - c) & (z - c < y - b))
            ).in_every_order()
        ),
    )
