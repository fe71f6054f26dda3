"""Compiled: opens a frame, with what the table knows of each option and the order to try them."""

from gametheory.support.bits import popcount, prefetch
from gametheory.support.compiled import inner
from gametheory.values.boards import stack as at
from gametheory.values.boards.parts import difficulty, first_part, image_of, key_of, seams, trimmed
from gametheory.values.boards.plan import Plan
from gametheory.values.boards.table import RULED_OUT, RULED_OUT_AT, VALUE, home, recall
from gametheory.values.boards.words import Bits, Words, load, size, store, width

PLACE = (1 << 32) - 1  # an item of the order is a cost, and then the place of an option
_EASIER_PER_FACT = 4


@inner
def list_options(plan: Plan, table: Words, stack: Words, frame: int, left: Bits, one: Bits) -> int:
    """Split every option into keys, and start to fetch their entries.

    Gives the number of options, or -1 if the stack is too small. With large values, nearly all
    options are in the table already. They are then kept whole, and split only when opened.
    """
    words = width(one)
    first = end = frame + at.SEEN + words + 1
    whole = plan.large_values and not plan.misere and frame != at.ROOT
    is_sum = frame == at.ROOT or (whole and first_part(plan, left, one ^ one, one) != left)
    stack[frame + at.SUM] = is_sum
    for turn in range(plan.turns if whole else 0):
        store(stack, at.IMAGES + turn * words, image_of(plan, turn, left))
    if is_sum:
        stack[end + at.FIRST] = 0
        end += at.OPTION_WORDS
    else:
        for move in range(0, len(plan.moves), 2 * words):
            stack[end + at.FIRST] = move
            end += 0 if load(plan.moves, move, one) & ~left else at.OPTION_WORDS
    count: int = (end - first) // at.OPTION_WORDS
    stack[frame + at.ORDER] = end
    free = end + count
    for option in range(first, end, at.OPTION_WORDS):
        if free + plan.headroom > stack[at.LENGTH]:
            return -1
        move = stack[option + at.FIRST]
        after = left if is_sum else left & ~load(plan.moves, move + words, one)
        stack[option + at.FIRST], stack[option + at.REFUTED] = free, -2
        if is_sum or not whole or not after:
            free = _split(plan, table, stack, option, free, trimmed(plan, after), one)
            continue
        key = after
        for turn in range(plan.turns):
            removed = load(plan.move_images, move // 2 * plan.turns + turn * words, one)
            image = load(stack, at.IMAGES + turn * words, one) & ~removed
            key = image if image < key else key
        stack[option + at.TOTAL], stack[option + at.COUNT] = 0, 1
        free = _add_part(table, stack, free, key, after)
    stack[frame + at.END] = free
    return count


@inner
def _split(
    plan: Plan, table: Words, stack: Words, option: int, free: int, left: Bits, one: Bits
) -> int:
    """Write an option's parts from `free` on, and give where they end. Equal parts cancel."""
    words, first = width(one), free
    step = at.KEY + 2 * words
    total = 1 if plan.misere and not left else 0
    cut = seams(left, plan.stride) if plan.dominoes and not plan.misere else one ^ one
    while left:
        part = left if plan.misere else first_part(plan, left, cut, one)
        left ^= part
        if cut:
            part = trimmed(plan, part)
        if size(part) <= plan.one_move:
            total ^= 1 if part & load(plan.playable, 0, one) else 0
            continue
        key = key_of(plan, part)
        if key:
            twin = first
            while twin < free and load(stack, twin + at.KEY, one) != key:
                twin += step
            if twin < free:
                free -= step
                _swap(stack, twin, free, step)
            else:
                free = _add_part(table, stack, free, key, part)
    stack[option + at.TOTAL] = total
    stack[option + at.COUNT] = (free - first) // step
    return free


@inner
def _add_part(table: Words, stack: Words, free: int, key: Bits, part: Bits) -> int:
    words = width(key)
    stack[free + at.HOME] = entry = home(table, key)
    prefetch(table, entry)
    prefetch(table, entry + 2 * words + 1)  # the end of the next entry
    store(stack, free + at.KEY, key)
    store(stack, free + at.KEY + words, part)
    return free + at.KEY + 2 * words


@inner
def order_options(plan: Plan, table: Words, stack: Words, frame: int, one: Bits) -> None:
    """Settle the options that the table knows, and sort the others."""
    words = width(one)
    step = at.KEY + 2 * words
    start = end = stack[frame + at.ORDER]
    for option in range(frame + at.SEEN + words + 1, start, at.OPTION_WORDS):
        first, count = stack[option + at.FIRST], stack[option + at.COUNT]
        cost = 0
        part = first
        while part < first + count * step:
            facts = recall(table, stack[part + at.HOME], load(stack, part + at.KEY, one))
            if facts & VALUE:
                stack[option + at.TOTAL] ^= (facts & VALUE) - 1
                count -= 1
                if count:
                    _swap(stack, part, first + count * step, step)
                continue
            hardness = difficulty(plan, load(stack, part + at.KEY + words, one))
            stack[part + at.HARDNESS] = hardness
            if hardness > stack[first + at.HARDNESS]:
                _swap(stack, part, first, step)
            hardness -= _EASIER_PER_FACT * popcount(facts >> RULED_OUT_AT & RULED_OUT)
            cost += hardness * hardness if hardness > 0 else 0
            part += step
        stack[option + at.COUNT] = count
        if count == 0:
            total = stack[option + at.TOTAL]
            stack[frame + at.SEEN + (total >> 6)] |= 1 << (total & 63)
            continue
        item, place = cost << 32 | option, end
        while place > start and stack[place - 1] > item:
            stack[place] = stack[place - 1]
            place -= 1
        stack[place] = item
        end += 1
    stack[frame + at.CURSOR] = start
    stack[frame + at.ORDER_END] = end


@inner
def _swap(stack: Words, first: int, second: int, length: int) -> None:
    for word in range(length):
        stack[first + word], stack[second + word] = stack[second + word], stack[first + word]
