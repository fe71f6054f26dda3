"""Each way to fill a table equals the mex over the DAG of an independent oracle."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gametheory import Misere, Move, grundy_table, load_game
from gametheory.rules.game import normal_form
from gametheory.symbols import k, l, x, y
from gametheory.values.dag import graph_from
from gametheory.values.general_table import GeneralPlan
from gametheory.values.rays.table import RayPlan
from gametheory.values.table import compiled_plan, compiled_table, searched_table
from support.random_rules import Spelling, spellings

SIDES = {1: (6, 70), 2: (5, 11), 3: (3, 6)}


def dag_table(game, shape):
    graph = graph_from(game, np.ndindex(shape))
    return np.reshape([graph.nodes[cell]["grundy"] for cell in np.ndindex(shape)], shape)


@st.composite
def tables(draw, **kinds):
    """A game, its oracle and a shape."""
    heaps = 2 if kinds.get("symmetric") else draw(st.sampled_from([2, 2, 1, 3]))
    spelling = draw(spellings(heaps, **kinds))
    shape = draw(st.tuples(*[st.integers(*SIDES[heaps])] * heaps))
    play = draw(st.sampled_from([lambda game: game, lambda game: game, Misere]))
    shape = (shape[0],) * 2 if kinds.get("symmetric") else shape
    return play(spelling.game()), play(spelling.oracle()), shape


def assert_fills(plan, shape, expected):
    for threads in (1, 3):
        np.testing.assert_array_equal(compiled_table(plan, shape, threads), expected)


@settings(max_examples=120)
@given(tables() | tables(symmetric=True), st.sampled_from([1, 4, 16, 4096]))
def test_bitset_kernel_equals_the_dag(case, tile_cells):
    game, oracle, shape = case
    plan = RayPlan.of(normal_form(game), shape, tile_cells)
    assert_fills(plan, shape, dag_table(oracle, shape))


@settings(max_examples=80)
@given(tables(general=True), st.sampled_from([1, 4, 4096]))
def test_general_kernel_and_search_equal_the_dag(case, tile_cells):
    game, oracle, shape = case
    expected = dag_table(oracle, shape)
    assert_fills(GeneralPlan(normal_form(game), shape, tile_cells), shape, expected)
    np.testing.assert_array_equal(searched_table(game, shape), expected)


@settings(max_examples=80)
@given(
    spellings() | spellings(symmetric=True),
    st.sampled_from([(150, 150), (9, 700), (700, 13), (130, 260)]),
    st.sampled_from([64, 1024]),
)
def test_kernels_agree_where_values_fill_words_and_lines_are_recycled(spelling, shape, tile_cells):
    game = spelling.game().with_moves(Move(k, 0), Move(0, k))
    rules = normal_form(game)
    plan = RayPlan.of(rules, shape, tile_cells)
    assume(plan is not None)
    assert_fills(plan, shape, compiled_table(GeneralPlan(rules, shape), shape))


@settings(max_examples=25)
@given(spellings(3), st.permutations([6, 7, 200]))
def test_kernels_agree_on_three_heap_strips(spelling, shape):
    rules, shape = normal_form(spelling.game()), tuple(shape)
    expected = compiled_table(GeneralPlan(rules, shape), shape)
    assert_fills(RayPlan.of(rules, shape, 64), shape, expected)


def test_kernels_agree_where_values_fill_summary_words():
    game = load_game("wythoff").with_moves(Move(k, l, where=abs(k - l) < 2))
    rules, shape = normal_form(game), (6, 9000)
    assert_fills(RayPlan.of(rules, shape), shape, compiled_table(GeneralPlan(rules, shape), shape))


@pytest.mark.parametrize(
    ("move", "kind"),
    [
        (Move(1, 2), RayPlan),
        (Move(k, 2 * k), RayPlan),
        (Move(k, l, where=abs(k - l) < 5), RayPlan),
        (Move(k, 3 * k, where=(x >= y) & (k % 3 != 0)), RayPlan),
        (Move(k, 3 * k, where=k <= 10**40), RayPlan),
        (Move(10**40, 1), RayPlan),
        (Move(k, l, where=l < k), GeneralPlan),
        (Move(x // 2, 1), GeneralPlan),
        (Move(2, -1), type(None)),
        (Move(k, 1, where=(10**30 * k) % (10**30 + 1) > 10**30 - 3), type(None)),
    ],
)
def test_the_kernel_is_chosen_from_the_shape_of_the_moves(move, kind):
    assert type(compiled_plan(load_game("wythoff").with_moves(move), (4096, 4096))) is kind


def test_constants_beyond_64_bits_stay_exact():
    where = "(10**30 * k) % (10**30 + 1) > 10**30 - 3"
    spelling = Spelling(((("k", "0"), where), (("0", "k"), "k < 10**30"), (("10**30", "1"), None)))
    shape = (40, 160)
    np.testing.assert_array_equal(
        grundy_table(spelling.game(), shape), dag_table(spelling.oracle(), shape)
    )


def test_values_outgrow_16_bits_without_overflow():
    table = grundy_table(load_game("nim"), (6, 70_000))
    np.testing.assert_array_equal(table, np.arange(6)[:, None] ^ np.arange(70_000))


def test_a_strip_needs_memory_in_proportion_to_its_cells():
    wythoff = load_game("wythoff")
    short, long = (compiled_plan(wythoff, (50, n)).working_bytes for n in (200_000, 2_000_000))
    assert short < 50 * 200_000 * 4
    assert long < 11 * short
