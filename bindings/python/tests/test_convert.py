"""Parquet and .npy files pass between us and NumPy, pyarrow, polars and pandas."""

import contextlib
import datetime
import decimal

import ninefold
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import PUZZLE, ROOT, SOLUTION

PUZZLES = ninefold.generate(50, seed=1)
TEXTS = ninefold.to_text(PUZZLES)
SOLUTIONS = ninefold.to_text(ninefold.solve(PUZZLES).grids)


@pytest.mark.parametrize("dtype", ["u1", "i1", "<i2", ">i4", "i8", "f4", "f8"])
@pytest.mark.parametrize("shape", [(-1, 81), (-1, 9, 9)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_arrays_that_numpy_saves(dtype, shape, order, tmp_path):
    np.save(tmp_path / "in.npy", PUZZLES.reshape(shape).astype(dtype, order=order))
    assert np.array_equal(ninefold.read(tmp_path / "in.npy"), PUZZLES)


def test_an_array_s_bad_value_is_never_wrapped(tmp_path):
    array = PUZZLES.astype(np.int32)
    array[3, 0] = 257
    np.save(tmp_path / "in.npy", array)
    rows = ninefold.read(tmp_path / "in.npy", errors="mark")
    assert (rows != PUZZLES).any(axis=1).nonzero()[0].tolist() == [3] and rows[3, 0] == 255


def test_numpy_opens_ours(command, tmp_path):
    assert ninefold.convert(TEXTS, tmp_path / "out.npy") == 50
    array = np.load(tmp_path / "out.npy", mmap_mode="r")
    assert array.dtype == np.uint8 and np.array_equal(array, PUZZLES)
    command("solve", tmp_path / "out.npy", "-o", tmp_path / "solved.npy")
    assert ninefold.to_text(np.load(tmp_path / "solved.npy")) == SOLUTIONS


@pytest.mark.parametrize(
    "options",
    [
        *({"compression": it} for it in ["none", "snappy", "gzip", "zstd", "lz4", "brotli"]),
        {"use_dictionary": False, "row_group_size": 7},
        {"data_page_version": "2.0", "write_page_checksum": True},
    ],
)
def test_pyarrow_s_codecs_and_pages(options, tmp_path):
    table = pa.table({"answer": SOLUTIONS, "question": TEXTS})
    pq.write_table(table, tmp_path / "in.parquet", **options)
    assert np.array_equal(ninefold.read(tmp_path / "in.parquet"), PUZZLES)


@pytest.mark.parametrize(
    "column",
    [
        pa.array(TEXTS, pa.large_string()),
        pa.array(TEXTS).dictionary_encode(),
        pa.array(PUZZLES.tolist()),
        pa.array(PUZZLES.tolist(), pa.list_(pa.uint8(), 81)),
        pa.array(PUZZLES.reshape(-1, 9, 9).tolist()),
        pa.array({"id": 1, "puzzle": grid} for grid in PUZZLES.reshape(-1, 9, 9).tolist()),
    ],
)
def test_string_and_list_columns(column, tmp_path):
    pq.write_table(pa.table({"id": range(50), "grid": column}), tmp_path / "arrow.parquet")
    pl.read_parquet(tmp_path / "arrow.parquet").write_parquet(tmp_path / "polars.parquet")
    for name in ["arrow.parquet", "polars.parquet"]:
        assert np.array_equal(ninefold.read(tmp_path / name), PUZZLES)


def test_other_columns_keep_their_types_and_values(tmp_path):
    def column(first, kind=None):
        return pa.array([first, None], kind)

    table = pa.table(
        {
            "puzzle": TEXTS[:2],
            "small": column(-3, pa.int8()),
            "large": column(2**64 - 1, pa.uint64()),
            "single": column(0.1, pa.float32()),
            "double": column(float("inf")),
            "flag": column(True),
            "text": column('=a,"b"\n\u00e9'),
            "empty": column(""),
            "bytes": column(b"\xff\0"),
            "day": column(datetime.date(2020, 2, 29)),
            "time": column(1_600_000_000_123_456_789, pa.timestamp("ns", "UTC")),
            "price": column(decimal.Decimal("-12.50")),
            "list": column([1, None]),
            "struct": column({"a": 1, "b": ["x"]}),
            "map": column([("k", 1)], pa.map_(pa.string(), pa.int32())),
        }
    )
    pq.write_table(table, tmp_path / "in.parquet")
    ninefold.convert(tmp_path / "in.parquet", tmp_path / "out.parquet", add="solution")
    written = pq.read_table(tmp_path / "out.parquet")
    assert written.select(table.column_names).equals(pq.read_table(tmp_path / "in.parquet"))
    assert written["solution"].to_pylist() == SOLUTIONS[:2]


def test_ours_opens_in_each_with_the_right_types(tmp_path):
    (tmp_path / "in.csv").write_text(f"id,zip,puzzle\n1,007,{PUZZLE.replace('.', '0')}\n2,12,x\n")
    path, add = tmp_path / "out.parquet", "solution,clues,rating,level"
    with pytest.raises(ValueError, match="in.csv:3"):
        ninefold.convert(tmp_path / "in.csv", path, add=add)
    assert [it.name for it in tmp_path.iterdir()] == ["in.csv"]
    assert ninefold.convert(tmp_path / "in.csv", path, add=add, errors="keep") == 2
    first = {"id": 1, "zip": "007", "puzzle": PUZZLE.replace(".", "0"), "solution": SOLUTION}
    first |= {"clues": 30, "rating": 1.2, "level": 1}
    types = ["int64", "string", "string", "string", "int64", "double", "int64"]
    assert list(map(str, pq.read_schema(path).types)) == types
    assert pq.read_table(path).to_pylist()[0] == first
    assert pl.read_parquet(path).to_dicts()[0] == first
    assert pd.read_parquet(path).to_dict("records")[0] == first
    assert pq.read_table(path)["solution"].to_pylist() == [SOLUTION, None]


def test_a_damaged_parquet_file_is_an_error_or_the_same_puzzles(tmp_path, capfd):
    path = tmp_path / "in.parquet"
    pq.write_table(pa.table({"puzzle": TEXTS[:5]}), path, write_page_checksum=True)
    whole, refused = path.read_bytes(), 0
    for at in range(0, len(whole), 7):
        for damaged in [whole[: at + 4], whole[:at] + bytes([whole[at] ^ 0x15]) + whole[at + 1 :]]:
            path.write_bytes(damaged)
            try:
                assert np.array_equal(ninefold.read(path), PUZZLES[:5]), at
            except (ValueError, OSError):
                refused += 1
    assert refused > len(whole) // 7
    # This makes sizes negative, which the Parquet decoder answers with a panic.
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        with contextlib.suppress(ValueError, OSError):
            ninefold.read(path)
    assert "panicked" not in capfd.readouterr().err


def test_a_sample_is_the_command_s(command, tmp_path):
    source, ours, theirs = (
        ROOT / "datasets/minimal.txt",
        tmp_path / "a.parquet",
        tmp_path / "b.parquet",
    )
    options = {"add": "level", "where": "clues<=25", "sample": 90, "by": "level", "seed": 3}
    options["add"] += ",clues"
    assert ninefold.convert(source, ours, **options) == 90
    command("convert", source, "-o", theirs, *(f"--{key}={it}" for key, it in options.items()))
    assert ours.read_bytes() == theirs.read_bytes()
    assert pd.read_parquet(ours)["level"].value_counts().to_dict() == {1: 30, 2: 30, 3: 30}


def test_generate_goes_on_until_the_puzzles_are_new():
    old = ninefold.generate(300, seed=1, box=(2, 3))
    new = ninefold.generate(300, seed=1, box=(2, 3), against=old[:3])
    assert len(new) == 300 and ninefold.check(new, against=old[:3], box=(2, 3)) == []
    with pytest.warns(UserWarning, match="only 36 of the 50"):
        assert len(ninefold.generate(50, seed=1, box=(2, 2), distinct=True)) == 36
    assert set(ninefold.rate(ninefold.generate(30, seed=1, difficulty=(2, 3))).level) == {2, 3}
