"""Carried columns come out of Parquet and Arrow files as they went in, and a file has its rules."""

import datetime
import decimal
import json
import subprocess
import uuid

import ninefold
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import BINARY
from pyarrow import feather

ROWS = 60
PUZZLES = ninefold.generate(ROWS, seed=1)
TEXTS = ninefold.to_text(PUZZLES)
SOLUTIONS = ninefold.to_text(ninefold.solve(PUZZLES).grids)
LEVELS = ["easy", "medium", "hard"]
FORMS = ["parquet", "arrow"]

#: Two jigsaws of 4x4, each with a puzzle and its solution.
JIGSAWS = [
    ("AAABCABBCCDBCDDD", "123.3.1.2.4.4...", "1234341221434321"),
    ("AABBAABBCCDDCCDD", "..4..32.3..41...", "2143432132141432"),
]


def write(table, path, **options):
    (pq.write_table if path.suffix == ".parquet" else feather.write_feather)(table, path, **options)
    return path


def load(path):
    return (pq.read_table if path.suffix == ".parquet" else feather.read_table)(path)


def refusal(*arguments):
    done = subprocess.run([BINARY, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 2, done.stderr
    return done.stderr


def class_labels(names):
    features = {"label": {"names": names, "_type": "ClassLabel"}}
    return {"huggingface": json.dumps({"info": {"features": features}})}


def rich_frame():
    start = pd.Timestamp("2024-03-01", tz="Europe/Paris")
    return pd.DataFrame(
        {
            "puzzle": TEXTS,
            "tier": pd.Categorical(LEVELS[::-1] * (ROWS // 3), LEVELS, ordered=True),
            "when": pd.date_range(start, periods=ROWS, freq="D"),
            "took": pd.to_timedelta(range(ROWS), unit="s"),
            "votes": pd.array([None, *range(1, ROWS)], dtype="Int16"),
        },
        index=pd.Index([f"p{row}" for row in range(ROWS)], name="key"),
    )


@pytest.mark.parametrize("source", FORMS)
@pytest.mark.parametrize("target", FORMS)
def test_a_pandas_frame_comes_back_whole_with_a_column_added(source, target, tmp_path):
    frame, out = rich_frame(), tmp_path / f"out.{target}"
    given = write(pa.Table.from_pandas(frame), tmp_path / f"in.{source}")
    ninefold.convert(given, out, add="solution")
    back = load(out).to_pandas()
    assert back.pop("solution").tolist() == SOLUTIONS
    pd.testing.assert_frame_equal(back, load(given).to_pandas())
    assert (back.tier >= "medium").sum() == 2 * ROWS // 3


@pytest.mark.parametrize("target", FORMS)
@pytest.mark.parametrize("test", ["tier!=easy", "tier=hard", "clues>24"])
def test_a_filter_keeps_the_order_of_categories_or_claims_none(test, target, tmp_path):
    rich_frame().to_parquet(tmp_path / "in.parquet")
    ninefold.convert(tmp_path / "in.parquet", tmp_path / f"out.{target}", where=test)
    tier = load(tmp_path / f"out.{target}").to_pandas().tier
    categories = tier.cat.categories.tolist()
    assert len(tier) > 0
    assert not tier.cat.ordered or categories == [it for it in LEVELS if it in categories]


@pytest.mark.parametrize("form", FORMS)
def test_a_polars_frame_comes_back_whole(form, tmp_path):
    frame = pl.DataFrame(
        {
            "puzzle": TEXTS,
            "tier": pl.Series(LEVELS[::-1] * (ROWS // 3), dtype=pl.Enum(LEVELS)),
            "source": pl.Series(["a", "b"] * (ROWS // 2), dtype=pl.Categorical),
            "took": [datetime.timedelta(seconds=row) for row in range(ROWS)],
            "cells": pl.Series(PUZZLES[:, :4], dtype=pl.Array(pl.UInt8, 4)),
            "about": [{"by": "x", "tags": [row, None]} for row in range(ROWS)],
        }
    )
    given, out = tmp_path / f"in.{form}", tmp_path / f"out.{form}"
    (frame.write_parquet if form == "parquet" else frame.write_ipc)(given)
    ninefold.convert(given, out, add="clues")
    back = (pl.read_parquet if form == "parquet" else pl.read_ipc)(out).drop("clues")
    assert back.schema == frame.schema and back.equals(frame)


@pytest.mark.parametrize("form", FORMS)
def test_class_labels_tensor_shapes_and_other_metadata_stay(form, tmp_path):
    heat = pa.FixedShapeTensorArray.from_numpy_ndarray(np.random.rand(ROWS, 2, 3))
    table = pa.table({"puzzle": TEXTS, "label": [0, 1] * (ROWS // 2), "heat": heat})
    table = table.replace_schema_metadata({**class_labels(["no", "yes"]), "own": "text"})
    out = tmp_path / f"out.{form}"
    ninefold.convert(write(table, tmp_path / f"in.{form}"), out, add="level")
    back = load(out)
    assert back.select(table.column_names).equals(table)
    assert back.schema.metadata[b"own"] == b"text"
    features = json.loads(back.schema.metadata[b"huggingface"])["info"]["features"]
    assert features["label"]["names"] == ["no", "yes"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (pa.array([1], pa.timestamp("s")), pa.array([1], pa.timestamp("us"))),
        (pa.array([1], pa.duration("ms")), pa.array([1], pa.duration("ns"))),
        (pa.array([{"a": 1, "b": 2}]), pa.array([{"b": 1, "a": 2}])),
        (pa.array([{"a": 1}]), pa.array([{"c": 1}])),
    ],
)
def test_joining_keeps_each_value_or_is_refused(first, second, tmp_path):
    tables = [pa.table({"puzzle": TEXTS[:1], "own": column}) for column in (first, second)]
    paths = [write(table, tmp_path / f"{at}.parquet") for at, table in enumerate(tables)]
    out = tmp_path / "out.parquet"
    done = subprocess.run([BINARY, "convert", *paths, "-o", out], capture_output=True, check=False)
    if done.returncode == 0:
        assert load(out)["own"].to_pylist() == first.to_pylist() + second.to_pylist()
    else:
        assert done.returncode == 2 and b'"own"' in done.stderr and not out.exists()


def test_files_whose_class_labels_differ_are_not_joined(tmp_path):
    table = pa.table({"puzzle": TEXTS[:2], "label": [0, 1]})
    paths = [
        write(table.replace_schema_metadata(class_labels(names)), tmp_path / f"{names[0]}.parquet")
        for names in (["no", "yes"], ["yes", "no"])
    ]
    assert "label" in refusal("convert", *paths, "-o", tmp_path / "out.parquet")


def test_files_of_other_writers_and_column_orders_are_joined(command, tmp_path):
    columns = {"id": list(range(ROWS)), "puzzle": TEXTS, "tags": [["x"]] * ROWS}
    write(pa.table(columns), tmp_path / "a.parquet")
    pl.DataFrame(columns).select("tags", "puzzle", "id").write_parquet(tmp_path / "b.parquet")
    pd.DataFrame(columns).to_feather(tmp_path / "c.feather")
    names = ["a.parquet", "b.parquet", "c.feather"]
    command("convert", *(tmp_path / name for name in names), "-o", tmp_path / "out.parquet")
    assert load(tmp_path / "out.parquet").to_pydict() == {it: columns[it] * 3 for it in columns}


@pytest.mark.parametrize("form", FORMS)
def test_a_large_cell_is_carried_whole(form, command, tmp_path):
    images = [np.random.default_rng(row).bytes(600_000) for row in range(3)]
    table = pa.table({"image": images, "note": ["12 " * 40_000] * 3, "puzzle": TEXTS[:3]})
    given, out = write(table, tmp_path / f"in.{form}"), tmp_path / f"out.{form}"
    assert command("solve", given) == SOLUTIONS[:3]
    command("solve", given, "-o", out)
    assert load(out).select(table.column_names).equals(table)


def test_uuids_times_and_decimals_are_written_as_their_text(tmp_path):
    key, price = uuid.UUID(int=2**100 + 7), decimal.Decimal("12345678901234567890123456.789")
    table = pa.table(
        {
            "puzzle": TEXTS[:1],
            "key": pa.array([key.bytes], pa.uuid()),
            "at": [datetime.time(13, 5, 7)],
            "price": [price],
        }
    )
    ninefold.convert(write(table, tmp_path / "in.parquet"), tmp_path / "out.csv")
    row = (tmp_path / "out.csv").read_text().splitlines()[1]
    assert row == f"{TEXTS[0]},{key},13:05:07,{price}"


@pytest.mark.parametrize("form", FORMS)
def test_a_column_for_each_cell(form, tmp_path):
    table = pa.table({"id": range(ROWS), **{f"c{at}": PUZZLES[:, at] for at in range(81)}})
    assert np.array_equal(ninefold.read(write(table, tmp_path / f"in.{form}")), PUZZLES)


@pytest.mark.parametrize("form", FORMS)
def test_a_table_that_opens_with_nulls(form, command, tmp_path):
    table = pa.table({"id": range(300 + ROWS), "question": [None] * 300 + TEXTS})
    assert command("solve", write(table, tmp_path / f"in.{form}")) == ["INVALID"] * 300 + SOLUTIONS


def test_a_folder_of_parts_has_its_hive_columns(command, tmp_path):
    table = pa.table({"puzzle": TEXTS, "split": ["a b", "test"] * (ROWS // 2), "part": [7] * ROWS})
    pq.write_to_dataset(table, tmp_path / "set", partition_cols=["split", "part"])
    (tmp_path / "set/_SUCCESS").touch()
    command("convert", tmp_path / "set", "-o", tmp_path / "out.parquet")
    assert load(tmp_path / "out.parquet").to_pydict() == table.sort_by("split").to_pydict()
    assert command("solve", tmp_path / "set") == SOLUTIONS[::2] + SOLUTIONS[1::2]


def test_a_folder_of_save_to_disk(tmp_path):
    names = ["data-00000-of-00002.arrow", "data-00001-of-00002.arrow"]
    for name, texts in zip([*names, "cache-1.arrow"], [TEXTS[:9], TEXTS[9:], TEXTS]):
        table = pa.table({"puzzle": texts})
        with pa.ipc.new_stream(tmp_path / name, table.schema) as stream:
            stream.write_table(table)
    state = {"_data_files": [{"filename": name} for name in names]}
    (tmp_path / "state.json").write_text(json.dumps(state))
    (tmp_path / "dataset_info.json").write_text("{}")
    assert np.array_equal(ninefold.read(tmp_path), PUZZLES)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "rules", [["--box", "3x2"], ["--diagonal"], ["--regions", JIGSAWS[0][0], "--symbols", "WXYZ"]]
)
def test_our_file_is_read_without_its_flags(rules, form, command, tmp_path):
    own, copy, lines = tmp_path / f"own.{form}", tmp_path / f"copy.{form}", tmp_path / "own.txt"
    for path in (own, lines):
        command("generate", "-n", "20", "--seed", "1", *rules, "-o", path)
    command("convert", own, "--add", "clues", "-o", copy)
    assert command("solve", own) == command("solve", copy) == command("solve", lines, *rules)
    assert "SOLUTION" not in "".join(command("solve", own))


@pytest.mark.parametrize("form", ["parquet", "csv", "jsonl"])
def test_a_table_of_several_sizes_is_graded_whole(form, command, tmp_path):
    small = ninefold.generate(ROWS, seed=1, box=(2, 2))
    frame = pd.DataFrame(
        {
            "puzzle": TEXTS + ninefold.to_text(small),
            "reply": SOLUTIONS + ["1234341221434321"] * ROWS,
        }
    )
    path = tmp_path / f"in.{form}"
    if form == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    else:
        (frame.to_csv if form == "csv" else frame.to_parquet)(path, index=False)
    rows = command("grade", path, "--prediction", "reply", "--csv", "-")[1:]
    are_right = ninefold.grade(small, ["1234341221434321"] * ROWS).correct
    expected = ["correct"] * ROWS + np.where(are_right, "correct", "wrong").tolist()
    assert [row.split(",")[2] for row in rows] == expected


@pytest.mark.parametrize("form", ["parquet", "csv"])
def test_a_column_of_jigsaw_maps(form, command, tmp_path):
    frame = pd.DataFrame([jigsaw[:2] for jigsaw in JIGSAWS], columns=["map", "puzzle"])
    path = tmp_path / f"in.{form}"
    (frame.to_csv if form == "csv" else frame.to_parquet)(path, index=False)
    expected = [
        ninefold.to_text(ninefold.solve(puzzle, regions=regions).grids)
        for regions, puzzle, _ in JIGSAWS
    ]
    assert command("solve", path, "--regions-column", "map") == expected
    assert "." not in "".join(expected)


def test_more_categories_than_their_type_can_number_are_refused(tmp_path):
    for part in range(3):
        labels = pd.Categorical([f"{part} {row}" for row in range(ROWS)])
        pd.DataFrame({"puzzle": TEXTS, "by": labels}).to_parquet(tmp_path / f"{part}.parquet")
    assert "beyond the 128" in refusal("convert", tmp_path, "-o", tmp_path / "_out.parquet")


def test_a_named_range_stays_the_index_of_the_rows_that_are_kept(tmp_path):
    index = pd.RangeIndex(100, 100 + 2 * ROWS, 2, name="id")
    frame = pd.DataFrame({"puzzle": TEXTS, "fold": [0, 1] * (ROWS // 2)}, index=index)
    frame.to_parquet(tmp_path / "in.parquet")
    ninefold.convert(tmp_path / "in.parquet", tmp_path / "out.parquet", where="fold=1")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet"), frame[frame.fold == 1])


def test_categories_that_are_booleans_are_read(tmp_path):
    flags = pd.Categorical([True, False] * (ROWS // 2))
    pd.DataFrame({"puzzle": TEXTS, "flag": flags}).to_parquet(tmp_path / "in.parquet")
    ninefold.convert(tmp_path / "in.parquet", tmp_path / "out.parquet")
    assert load(tmp_path / "out.parquet")["flag"].to_pylist() == flags.tolist()


def test_unions_and_list_views_are_their_values_in_json(command, tmp_path):
    kinds, members = pa.array([0, 1], pa.int8()), [pa.array([1, 2]), pa.array(["a", "b"])]
    union = pa.UnionArray.from_sparse(kinds, members)
    view = pa.array([[1], [2, 3]], pa.list_view(pa.int8()))
    path = write(pa.table({"puzzle": TEXTS[:2], "u": union, "v": view}), tmp_path / "in.arrow")
    rows = map(json.loads, command("convert", path, "--to", "jsonl"))
    assert [(row["u"], row["v"]) for row in rows] == [(1, [1]), ("b", [2, 3])]
    assert "holds a union" in refusal("convert", path, "-o", tmp_path / "out.parquet")


@pytest.mark.parametrize("column", [pa.array(PUZZLES.tolist()), pa.array(TEXTS, pa.binary(81))])
def test_puzzles_of_any_type_get_other_blanks_and_are_shuffled(column, command, tmp_path):
    path, out = write(pa.table({"puzzle": column}), tmp_path / "in.parquet"), tmp_path / "o.parquet"
    command("convert", path, "--blank", "0", "-o", out)
    assert load(out)["puzzle"].to_pylist() == [text.replace(".", "0") for text in TEXTS]
    command("shuffle", path, "-o", out)
    assert np.array_equal(ninefold.read(out), ninefold.shuffle(PUZZLES, seed=1))


@pytest.mark.parametrize("form", FORMS)
def test_a_table_without_rows_keeps_its_header_in_csv(command, form, tmp_path):
    table = pa.table({"puzzle": TEXTS, "id": range(ROWS)}).slice(0, 0)
    ninefold.convert(write(table, tmp_path / f"none.{form}"), tmp_path / "none.csv")
    assert (tmp_path / "none.csv").read_text() == "puzzle,id\n"
    other = write(pa.table({"quiz": TEXTS[:1]}), tmp_path / f"other.{form}")
    command("convert", tmp_path / f"none.{form}", other, "-o", tmp_path / "both.csv")
    assert (tmp_path / "both.csv").read_text() == f"quiz\n{TEXTS[0]}\n"
