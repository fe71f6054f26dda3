"""Finds symmetries of a board from its moves alone."""

from collections.abc import Iterator

from gametheory.rules.boards.subsets import Subsets, members

_WORK = 3_000_000  # elements of moves to look at, after which those found so far must do

_Moves = list[tuple[list[int], list[int]]]


def symmetries(board: Subsets, most: int) -> list[list[int]]:
    """Some permutations of the elements, other than the identity, that keep the set of moves.

    Colour the elements by the moves around them. Where some stay alike, single out each in turn
    and go on. Two such numberings that give the same moves differ by a symmetry.
    """
    moves = [(members(needs), members(removes)) for needs, removes in set(board.moves)]
    rounds = _WORK // (1 + sum(len(removes) for _, removes in moves))
    numberings = _numberings(moves, [0] * len(board.elements), iter(range(rounds)))
    first = next(numberings, [])
    same = {(frozenset(needs), frozenset(removes)) for needs, removes in moves}
    found = []
    for other in numberings:
        element = {number: at for at, number in enumerate(other)}
        image = [element[number] for number in first]
        to = image.__getitem__
        if all((frozenset(map(to, n)), frozenset(map(to, r))) in same for n, r in moves):
            found.append(image)
        if len(found) == most:
            break
    return found


def _numberings(moves: _Moves, start: list[int], rounds: Iterator[int]) -> Iterator[list[int]]:
    waiting = [(start, -1)]
    while waiting and next(rounds, None) is not None:
        colours, chosen = waiting.pop()
        colours = [hash((colour, at == chosen)) for at, colour in enumerate(colours)]
        before = 0
        while before < len(set(colours)) < len(colours):
            if next(rounds, None) is None:
                return
            before, colours = len(set(colours)), _refined(moves, colours)
        groups: dict[int, list[int]] = {}
        for at, colour in enumerate(colours):
            groups.setdefault(colour, []).append(at)
        if alike := [group for _, group in sorted(groups.items()) if len(group) > 1]:
            waiting += [(colours, at) for at in alike[0]]
        else:
            rank = {colour: number for number, colour in enumerate(sorted(colours))}
            yield [rank[colour] for colour in colours]


def _refined(moves: _Moves, colours: list[int]) -> list[int]:
    """Each colour, mixed with those of the moves that need or remove the element."""
    needed, removed, get = [0] * len(colours), [0] * len(colours), colours.__getitem__
    for needs, removes in moves:
        colour = hash((sum(map(get, needs)), sum(map(get, removes))))
        for at in needs:
            needed[at] += colour
        for at in removes:
            removed[at] += colour
    return list(map(hash, zip(colours, needed, removed, strict=True)))
