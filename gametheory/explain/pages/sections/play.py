"""A picture to play on. The page carries every position, so its script needs no rules."""

from functools import reduce

from gametheory.explain.pages.markup import Section, render
from gametheory.explain.pages.pictures.frame import Box, Frame
from gametheory.explain.pages.pictures.heaps import Rows
from gametheory.explain.pages.stages import Stage
from gametheory.explain.pages.study import Study
from gametheory.rules.game import Position

_LEAST_HEIGHT, _LIST_HEIGHT = 80, 150  # pixels
_BESIDE_CONTROLS = 340


def section(study: Study) -> Section:
    stages = study.stages
    if not any(stage.small.options(at) for stage in stages for at in stage.index):
        return Section("Play", render("play", study=study, data=None))
    examples = list(filter(study.address, study.examples))
    menu = [("Examples", examples), ("All positions", _in_menu_order(study))]
    data = {
        "misere": study.misere,
        "boards": [_board(study, stage) for stage in stages],
        "starts": list(map(study.address, _good_starts(study))),
        "menu": [(heading, list(map(study.address, starts))) for heading, starts in menu if starts],
    }
    width, height = map(max, zip(*map(_size, stages), strict=True))
    html = render("play", study=study, data=data, height=height, wide=width > _BESIDE_CONTROLS)
    return Section("Play", html)


def _size(stage: Stage) -> tuple[int, int]:
    """The natural size of the picture at the start. A grid or a list takes the room there is."""
    if stage.frame is None or stage.small.size:
        return 0, _LIST_HEIGHT
    left, top, right, bottom = stage.frame.box(stage.frame.scene(stage.small.top))
    return right - left, max(_LEAST_HEIGHT, bottom - top)


def _board(study: Study, stage: Stage) -> dict[str, object]:
    """What `Board` in moves.js reads."""
    small, index, frame = stage.small, stage.index, stage.frame
    scenes = {at: frame.scene(at) if frame else frozenset() for at in index}
    always = (
        reduce(frozenset.intersection, scenes.values()) if frame and frame.has_tokens else set()
    )
    boxes = _boxes(stage, frame) if frame else {}

    def record(position: Position) -> dict[str, object]:
        options, best = [index[to] for to in small.options(position)], small.best_moves(position)
        entry: dict[str, object] = {
            "label": small.game.show_position(position),
            "value": str(small.value(position)),
            "outcome": small.outcome(position),
            "options": options,
            "best": [index[to] for to in best],
            "words": study.move(position, best[0]) if best else "",
            "box": boxes.get(position),
        }
        if isinstance(frame, Rows):
            return entry | {"runs": frame.runs(position)}
        picks = stage.picks[position] if stage.picks else [[(to,)] for to in options]
        return entry | {"runs": [sorted(scenes[position] - always)], "picks": picks}

    board: dict[str, object] = {
        "look": frame and frame.look,
        "named": not study.pictured,
        "always": sorted(always),
        "outcomes": _outcomes(study, stage, frame) if frame else {},
        "box": frame.whole_box if frame and small.size else None,
        "positions": list(map(record, index)),
    }
    if isinstance(frame, Rows):  # by the number of places in a row
        board["breaks"] = {2 * size - 1: ways for size, ways in frame.breaks.items()}
    return board


def _boxes(stage: Stage, frame: Frame) -> dict[Position, Box]:
    """For each position, the part of the picture that a game from it needs."""
    boxes: dict[Position, Box] = {}
    for position in stage.index:
        later = [] if isinstance(frame, Rows) else stage.small.options(position)
        needed = [
            frame.box(frame.scene(position)),
            *(boxes.get(to, frame.whole_box) for to in later),
        ]
        left, top, right, bottom = zip(*needed, strict=True)
        boxes[position] = min(left), min(top), max(right), max(bottom)
    return boxes


def _good_starts(study: Study) -> list[Position]:
    """Games that the first player can win: the examples, then long ones that take several moves."""
    small_of = {at: stage.small for stage in study.stages for at in stage.index}
    movable = [at for at, small in small_of.items() if small.options(at)]
    movable.sort(key=lambda at: -small_of[at].length[at])
    won = [at for at in movable if small_of[at].outcome(at) == "N"]
    hard = [at for at in won if all(map(small_of[at].options, small_of[at].winning_moves(at)))]
    own = [at for at in won if at in study.own_examples]
    return list(dict.fromkeys(own + hard)) or won or movable


def _outcomes(study: Study, stage: Stage, frame: Frame) -> dict[str, list[int]]:
    """Where a place is a position, or holds a token: those that are losing, and those drawn."""
    places, small = stage.index if stage.small.size else study.vertices, study.stages[0].small
    return {
        name: [frame.number(at) for at in places if small.outcome(at) == outcome]
        for name, outcome in (("losing", "P"), ("drawn", "D"))
    }


def _in_menu_order(study: Study) -> list[Position]:
    positions = dict.fromkeys(at for stage in study.stages for at in reversed(stage.index))
    return sorted(positions) if study.of_heaps else list(positions)
