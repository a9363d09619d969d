"""Bad input names its row and its cause, and is never taken for something else."""

import random
from pathlib import Path

import ninefold
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import PUZZLE, SOLUTION, digits, pencilmarks

FLAT = digits(PUZZLE)


def with_value(value, dtype, text=PUZZLE):
    puzzles = np.stack([digits(text)] * 3).astype(dtype)
    puzzles[1, 11] = value
    return puzzles


BAD_SECOND_ROWS = [
    (with_value(10, "u1"), "r2c3 is 10, not a whole number from 0 to 9"),
    (with_value(266, "i2"), "r2c3 is 266,"),
    (with_value(257, "u8"), "r2c3 is 257,"),
    (with_value(-1, "i1"), "r2c3 is -1,"),
    (with_value(-255, "i8"), "r2c3 is -255,"),
    (with_value(1.5, "f4"), "r2c3 is 1.5,"),
    (with_value(np.nan, "f8"), "r2c3 is nan,"),
    (with_value(np.inf, "f2"), "r2c3 is inf,"),
    (with_value(2**64 + 1, object).tolist(), "r2c3 is 18446744073709551617,"),
    (with_value(None, object).tolist(), "r2c3 is None,"),
    (pd.DataFrame(with_value(None, object)).astype("Int64"), "r2c3 is <NA>,"),
    (np.asfortranarray(with_value(10, "i4").reshape(3, 9, 9)), "r2c3 is 10,"),
    (with_value(5, "u1", pencilmarks(PUZZLE)), "pencilmark 3 of r1c2 is 5, not 0 or 3"),
    ([PUZZLE, PUZZLE[1:], PUZZLE], "80"),
    ([PUZZLE, PUZZLE + "1", PUZZLE], "82"),
    ([PUZZLE, "€" + PUZZLE[1:], PUZZLE], "€"),
    ([PUZZLE, "\ud800" + PUZZLE[1:], PUZZLE], "unexpected|cells"),
    ([PUZZLE, "", PUZZLE], "empty"),
    ([PUZZLE, "# a comment", PUZZLE], "nothing like a puzzle"),
    ([PUZZLE, f"{PUZZLE}\n{PUZZLE}", PUZZLE], "found 2"),
    ([PUZZLE, "1..4.4....4.4..1", PUZZLE], "16|4x4"),
    ([PUZZLE, None, PUZZLE], "None stands where a string should"),
    ([PUZZLE, 5, PUZZLE], "5 stands where a string should"),
    ([FLAT, FLAT[1:], FLAT], r"shape \(80,\)"),
    ([FLAT, FLAT[:16] * 0, FLAT], "16 values, and those before it have 81"),
    ([FLAT, [FLAT, FLAT], FLAT], "2 puzzles"),
    ([FLAT, None, FLAT], "NoneType"),
    (pd.Series([PUZZLE, None, PUZZLE]), "stands where a string should"),
    (pl.Series([PUZZLE, None, PUZZLE]), "stands where a string should"),
    (pa.array([PUZZLE, None, PUZZLE]), "stands where a string should"),
]


@pytest.mark.parametrize(("puzzles", "cause"), BAD_SECOND_ROWS)
def test_a_bad_row_is_raised_or_marked(puzzles, cause):
    calls = [ninefold.solve, ninefold.rate, ninefold.canon, lambda it: ninefold.shuffle(it, seed=1)]
    for call in calls:
        with pytest.raises(ValueError, match=f"^row 1: .*({cause})") as raised:
            call(puzzles)

    result = ninefold.solve(puzzles, errors="status")
    assert result.status.tolist() == ["unique", "invalid", "unique"]
    assert (result.grids.reshape(3, 81) == np.outer([1, 0, 1], digits(SOLUTION))).all()
    assert result.errors == {1: str(raised.value).removeprefix("row 1: ")}
    assert (1, "invalid") in [(it.row, it.kind) for it in ninefold.check(puzzles)]


@pytest.mark.parametrize("options", [{}, {"strategy": "dlx"}, {"mode": "all"}, {"diagonal": True}])
def test_marked_rows_shift_nothing_in_a_long_batch(options):
    puzzles = ninefold.generate(1500, seed=1, clues=40)
    expected = ninefold.solve(puzzles, **options)
    is_bad = np.random.default_rng(1).random(len(puzzles)) < 0.1
    is_bad[[0, -1]] = True
    puzzles[is_bad, 80] = 10
    result = ninefold.solve(puzzles, errors="status", **options)
    assert (result.status == np.where(is_bad, "invalid", expected.status)).all()
    assert (result.grids == expected.grids * ~is_bad[:, None]).all()
    assert list(result.errors) == np.flatnonzero(is_bad).tolist()


def test_the_first_bad_row_of_a_large_array_is_named():
    puzzles = np.tile(FLAT, (300_000, 1))
    puzzles[[250_000, 299_999], 0] = 10
    with pytest.raises(ValueError, match="^row 250000: "):
        ninefold.solve(puzzles)


def test_a_row_has_an_index_on_each_batch_axis():
    with pytest.raises(ValueError, match=r"^row \(0, 1\): "):
        ninefold.solve(with_value(10, int)[None])


@pytest.mark.parametrize(
    ("puzzles", "error", "cause"),
    [
        (None, TypeError, "NoneType"),
        (7, TypeError, "int"),
        ({"puzzle": PUZZLE}, TypeError, "dict"),
        ({PUZZLE}, TypeError, "set"),
        (Path("train.csv"), TypeError, "ninefold.read"),
        (__file__, ValueError, "ninefold.read"),
        (FLAT > 0, TypeError, "bool"),
        (FLAT + 0j, TypeError, "complex"),
        (np.ma.masked_equal(FLAT, 5), TypeError, "filled"),
        (np.zeros((3, 80)), ValueError, r"shape \(3, 80\)"),
        (np.zeros((3, 0)), ValueError, r"shape \(3, 0\)"),
        (np.zeros((65, 65)), ValueError, r"shape \(65, 65\)"),
        (np.zeros((7, 7)), ValueError, "7x7"),
        (np.eye(9)[digits(SOLUTION).reshape(9, 9) - 1], ValueError, "one-hot"),
        (pd.Series([int(SOLUTION)] * 3), ValueError, "dtype=str"),
        (pd.Series([float(SOLUTION)] * 3), ValueError, "dtype=str"),
    ],
)
def test_what_holds_no_puzzles_is_refused(puzzles, error, cause):
    with pytest.raises(error, match=cause):
        ninefold.solve(puzzles)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"mode": "any"}, ValueError, "mode is one of 'unique'"),
        ({"strategy": "magic"}, ValueError, "magic.*lanes"),
        ({"strategy": 1}, TypeError, "strategy is a string"),
        ({"strategy": "bitboard", "diagonal": True}, ValueError, "bitboard"),
        ({"simd": "mmx"}, ValueError, "simd is one of"),
        ({"errors": "ignore"}, ValueError, "errors is one of"),
        ({"limit": 5}, ValueError, "limit goes with"),
        ({"mode": "count", "limit": 0}, ValueError, "limit is at least 1"),
        ({"mode": "count", "limit": 1.5}, TypeError, "limit is a whole number"),
        ({"max_nodes": 2**64}, ValueError, "max_nodes is at most"),
        ({"timeout": -1}, ValueError, "timeout is above 0"),
        ({"timeout": float("nan")}, ValueError, "timeout is above 0"),
        ({"timeout": "2s"}, TypeError, "seconds"),
        ({"threads": 0}, ValueError, "threads is at least 1"),
        ({"threads": True}, TypeError, "threads is a whole number"),
        ({"box": 3}, TypeError, "box is a pair"),
        ({"box": (2, 2)}, ValueError, "1 to 4|no 4x4 grids"),
        ({"box": (2**63, 2)}, ValueError, "64"),
        ({"box": (3, 3), "regions": "ab"}, ValueError, "not both"),
        ({"column": 1}, TypeError, "unexpected keyword argument 'column'"),
    ],
)
def test_a_bad_keyword_is_named(options, error, cause):
    for puzzles in (PUZZLE, FLAT):
        with pytest.raises(error, match=cause):
            ninefold.solve(puzzles, **options)


def test_no_input_ends_in_another_exception():
    chance = random.Random(1)
    atoms = [0, 1, 4, 9, 300, -1, 0.5, None, "", ".", "1", "12", "x", b"1", "\n", PUZZLE, True, {}]

    def anything(depth):
        if depth == 0:
            return chance.choice(atoms)
        usual = anything(depth - 1)
        length = chance.choice([0, 1, 2, 4, 9, 16, 64, 81][: 8 if depth < 3 else 3])
        return [anything(0) if chance.random() < 0.02 else usual for _ in range(length)]

    calls = [
        lambda it: repr(ninefold.solve(it, max_nodes=50, errors="status")),
        lambda it: ninefold.shuffle(it, it, seed=1),
        lambda it: ninefold.check([it], max_nodes=50),
        ninefold.to_text,
    ]
    refused = 0
    for _ in range(1500):
        try:
            chance.choice(calls)(anything(chance.randrange(4)))
        except (TypeError, ValueError):
            refused += 1
    assert 300 < refused < 1400
