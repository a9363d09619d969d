"""Arrow columns, tensors and data frames in memory."""

import ninefold
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

PUZZLES = ninefold.generate(5000, seed=1, clues=34)
GRIDS = ninefold.solve(PUZZLES).grids
TEXTS, SOLUTIONS = ninefold.to_text(PUZZLES), ninefold.to_text(GRIDS)


class Stream:
    """It has nothing but the Arrow stream, which can be taken once."""

    def __init__(self, exporter):
        self.exporters = [exporter]

    def __arrow_c_stream__(self, requested_schema=None):
        return self.exporters.pop().__arrow_c_stream__(requested_schema)


class Tensor:
    """It has nothing but DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **keywords):
        return self.array.__dlpack__(**keywords)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


FRAMES = [pa.table, pd.DataFrame, pl.DataFrame, lambda columns: Stream(pa.table(columns))]


@pytest.mark.parametrize(
    "make",
    [
        lambda: pa.array(TEXTS),
        lambda: pa.chunked_array([TEXTS[:7], [], TEXTS[7:]], pa.large_string()),
        lambda: pa.array(TEXTS).dictionary_encode(),
        lambda: pa.array(PUZZLES.tolist()),
        lambda: pa.array([[], *PUZZLES.tolist()], pa.list_(pa.float32()))[1:],
        lambda: pl.Series(TEXTS),
        lambda: pl.Series(PUZZLES),
        lambda: pd.Series(list(PUZZLES)),
        lambda: Stream(pa.chunked_array([TEXTS])),
        lambda: Stream(pa.chunked_array([PUZZLES.tolist()])),
        lambda: Stream(pa.table({f"c{at}": PUZZLES[:, at] for at in range(81)})),
        lambda: Tensor(PUZZLES.astype(np.int32)),
        *(lambda frame=it: frame({"answer": SOLUTIONS, "question": TEXTS}) for it in FRAMES),
    ],
)
def test_a_column_or_a_table_is_solved(make):
    assert np.array_equal(ninefold.solve(make()).grids, GRIDS)
    assert ninefold.check(make()) == []


def test_lists_of_rows_keep_their_shape():
    squares = pa.array(PUZZLES.reshape(-1, 9, 9).tolist())
    assert np.array_equal(ninefold.solve(squares).grids, GRIDS.reshape(-1, 9, 9))


@pytest.mark.parametrize("bad", [None, [1, 2, 3], [300] * 81, [None] * 80 + [-1]])
def test_a_bad_list_costs_only_its_row(bad):
    column = pa.array([*PUZZLES[:4500].tolist(), bad, *PUZZLES[4500:].tolist()])
    with pytest.raises(ValueError, match="row 4500: "):
        ninefold.solve(column)
    solved = ninefold.solve(column, errors="status")
    assert list(solved.errors) == [4500] and np.array_equal(np.delete(solved.grids, 4500, 0), GRIDS)


@pytest.mark.parametrize("frame", FRAMES)
def test_check_finds_the_rows_of_a_frame(frame):
    columns = {"puzzle": [*TEXTS[:9], TEXTS[2]], "solution": [*SOLUTIONS[:9], SOLUTIONS[3]]}
    findings = ninefold.check(frame(columns), against=frame({"id": [1], "text": TEXTS[5:6]}))
    assert [(it.row, it.kind) for it in findings] == [
        (5, "leak"),
        (9, "wrong_solution"),
        (9, "duplicate"),
    ]
    assert str(findings[0]) == "puzzles[5]: the same puzzle as against[0]"


@pytest.mark.parametrize("frame", FRAMES)
def test_convert_keeps_the_columns_of_a_frame(frame, tmp_path):
    columns = {"id": list(range(len(TEXTS))), "puzzle": TEXTS}
    assert ninefold.convert(frame(columns), tmp_path / "out.parquet", add="solution") == len(TEXTS)
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == {**columns, "solution": SOLUTIONS}


@pytest.mark.parametrize("frame", FRAMES)
def test_grade_takes_a_frame_and_the_name_of_a_column(frame):
    replies = [f"<answer>{SOLUTIONS[0]}</answer>", SOLUTIONS[0], "I give up."]
    graded = ninefold.grade(frame({"reply": replies, "puzzle": TEXTS[:3]}), "reply")
    assert graded.result.tolist() == ["correct", "wrong", "unreadable"]
    assert np.array_equal(graded.blanks_right, ninefold.grade(TEXTS[:3], replies).blanks_right)
    with pytest.raises(ValueError, match="no column is called 'answer', only reply, puzzle"):
        ninefold.grade(frame({"reply": replies, "puzzle": TEXTS[:3]}), "answer")


@pytest.mark.parametrize(
    "make",
    [
        lambda: pl.Series(SOLUTIONS),
        lambda: pa.array(GRIDS.tolist()),
        lambda: Stream(pa.chunked_array([SOLUTIONS])),
        lambda: Tensor(GRIDS),
    ],
)
def test_predictions_in_a_column(make):
    assert ninefold.grade(pl.DataFrame({"puzzle": TEXTS}), make()).accuracy == 1


@pytest.mark.parametrize("box", [(3, 3), (2, 3)])
def test_shuffle_gives_the_isomorphs_of_the_command(box, command, tmp_path):
    puzzles = ninefold.generate(40, seed=1, box=box)
    ninefold.convert(puzzles, tmp_path / "in.parquet", box=box)
    images = ninefold.to_text(ninefold.shuffle(puzzles, seed=5, copies=3, box=box), box=box)
    command(
        "shuffle", tmp_path / "in.parquet", "--seed=5", "--copies=3", "-o", tmp_path / "o.arrow"
    )
    assert command("convert", tmp_path / "o.arrow", "--to", "line") == images


def test_each_search_has_a_budget(tmp_path):
    hard = ninefold.read("datasets/extreme.txt")[:2]
    assert ninefold.rate(hard, max_nodes=1).status.tolist() == ["limit"] * 2
    assert ninefold.trace(hard[0], max_nodes=1)["status"] == "limit"
    graded = ninefold.grade(hard, ["no idea", SOLUTIONS[0]], max_nodes=1)
    assert graded.cells_right.tolist() == [-1, -1] and np.isnan(graded.blank_accuracy)
    ninefold.convert(hard, tmp_path / "out.csv", add="status", max_nodes=1)
    assert (tmp_path / "out.csv").read_text().count(",limit\n") == 2
