"""Each kind of input gives the same answer, in its own shape."""

import tracemalloc

import ninefold
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import PUZZLE, SOLUTION, digits, pencilmarks

FLAT = digits(PUZZLE)
GRID = FLAT.reshape(9, 9)
ROWS = [PUZZLE[start : start + 9] for start in range(0, 81, 9)]
THREE = np.stack([FLAT] * 3)


class Tensor:
    def __array__(self, dtype=None, copy=None):
        return THREE.astype(np.int64)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


KINDS = {
    "string": (PUZZLE, (81,)),
    "zeros": (PUZZLE.replace(".", "0"), (81,)),
    "string with a line end": (f" {PUZZLE}\r\n", (81,)),
    "string of rows": ("\n".join(ROWS), (81,)),
    "pretty string": (ninefold.to_text(PUZZLE, format="pretty"), (81,)),
    "pencilmark string": (pencilmarks(PUZZLE), (81,)),
    "bytes": (PUZZLE.encode(), (81,)),
    "numpy string": (np.str_(PUZZLE), (81,)),
    "list of numbers": (FLAT.tolist(), (81,)),
    "list of characters": (list(PUZZLE), (81,)),
    "nested list": (GRID.tolist(), (9, 9)),
    "nested characters": ([list(row) for row in ROWS], (9, 9)),
    "nested, with empty strings": ([[it.strip(".") for it in row] for row in ROWS], (9, 9)),
    "list of rows": (ROWS, (9, 9)),
    "list of lists of rows": ([ROWS] * 2, (2, 9, 9)),
    "list of strings": ([PUZZLE] * 3, (3, 81)),
    "81 strings": ([PUZZLE] * 81, (81, 81)),
    "strings of several forms": ([PUZZLE, "\n".join(ROWS), " ".join(PUZZLE)], (3, 81)),
    "strings and pencilmarks": ([PUZZLE, pencilmarks(PUZZLE), PUZZLE], (3, 81)),
    "strings and arrays": ([PUZZLE, FLAT, GRID], (3, 81)),
    "list of grids": ([GRID] * 9, (9, 9, 9)),
    "tuple": ((PUZZLE,), (1, 81)),
    "array of strings": (np.array([[PUZZLE] * 2] * 3), (3, 2, 81)),
    "array of bytes": (np.array([PUZZLE.encode()] * 3), (3, 81)),
    "grids": (THREE.reshape(3, 9, 9), (3, 9, 9)),
    "two batch axes": (np.stack([THREE] * 2), (2, 3, 81)),
    "Fortran order": (np.asfortranarray(THREE), (3, 81)),
    "strided": (THREE.repeat(2, axis=1)[::-1, ::2], (3, 81)),
    "broadcast": (np.broadcast_to(FLAT, (3, 81)), (3, 81)),
    "read-only": (read_only(THREE), (3, 81)),
    "memoryview": (memoryview(THREE), (3, 81)),
    "objects": (THREE.astype(object), (3, 81)),
    "pencilmark array": (np.stack([digits(pencilmarks(PUZZLE))] * 2), (2, 81)),
    "tensor": (Tensor(), (3, 81)),
    "pandas strings": (pd.Series([PUZZLE] * 3, index=[5, 1, 3]), (3, 81)),
    "pandas objects": (pd.Series([PUZZLE] * 3, dtype=object), (3, 81)),
    "pandas categories": (pd.Series([PUZZLE] * 3, dtype="category"), (3, 81)),
    "pandas arrays": (pd.Series(list(THREE)), (3, 81)),
    "pandas cells": (pd.DataFrame(THREE), (3, 81)),
    "pandas nullable cells": (pd.DataFrame(THREE).astype("Int64"), (3, 81)),
    "polars strings": (pl.Series([PUZZLE] * 3), (3, 81)),
    "polars lists": (pl.Series(THREE.tolist()), (3, 81)),
    "Arrow strings": (pa.array([PUZZLE] * 3), (3, 81)),
    "Arrow chunks": (pa.chunked_array([[PUZZLE], [PUZZLE] * 2], pa.large_string()), (3, 81)),
    "Arrow lists": (pa.array(THREE.tolist()), (3, 81)),
    "empty list": ([], (0, 81)),
    "empty array": (np.zeros((0, 9, 9), int), (0, 9, 9)),
    "empty column": (pd.Series([], dtype=str), (0, 81)),
}
for dtype in ("i1", "u1", "i2", "u2", ">i4", "u4", "i8", "u8", "f2", "f4", "f8"):
    KINDS[dtype] = (THREE.astype(dtype), (3, 81))


@pytest.mark.parametrize("kind", KINDS)
def test_the_solution_has_the_shape_of_the_input(kind):
    puzzles, shape = KINDS[kind]
    result = ninefold.solve(puzzles)
    assert (result.grids.shape, result.grids.dtype) == (shape, np.uint8)
    assert (result.grids.reshape(-1, 81) == digits(SOLUTION)).all()
    axes = shape[:-1] if shape[-1] == 81 else shape[:-2]
    for figures in (result.status, result.count, result.nodes, result.guesses, result.time_ns):
        assert figures.shape == axes
    assert np.all(result.status == "unique")
    assert repr(result).startswith("<Solved: ")


def test_an_iterator_is_taken_as_a_list():
    assert ninefold.solve(iter([PUZZLE + "\n"] * 2)).count.tolist() == [1, 1]


@pytest.mark.parametrize(("box", "clues"), [((2, 2), 8), ((2, 3), 20), ((2, 4), 40), ((4, 4), 170)])
@pytest.mark.parametrize("count", [1, 16, 36, 64])
def test_other_sizes_are_known_by_their_cells(box, clues, count):
    size = box[0] * box[1]
    puzzles = ninefold.generate(count, seed=1, box=box, clues=clues)
    expected = ninefold.solve(puzzles, box=box).grids
    assert (np.sort(expected.reshape(-1, size)) == np.arange(1, size + 1)).all()
    assert ((puzzles == 0) | (puzzles == expected)).all()

    rules = {} if box[0] == box[1] else {"box": box}
    squares, texts = puzzles.reshape(-1, size, size), ninefold.to_text(puzzles, box=box)
    rows = [texts[0][start : start + size] for start in range(0, size * size, size)]
    cells = [[str(value or "") for value in row] for row in squares[0]]
    for given in (puzzles, squares, texts):
        assert (ninefold.solve(given, **rules).grids.reshape(count, -1) == expected).all()
    for given in (squares[0], rows, cells):
        assert (ninefold.solve(given, **rules).grids == expected[0].reshape(size, size)).all()


def test_sixteen_by_sixteen_with_two_readings_needs_a_box():
    with pytest.raises(ValueError, match="one 16x16 grid or 16 grids of 4x4; say which with box="):
        ninefold.solve(np.zeros((16, 16)))
    assert ninefold.solve(np.zeros((16, 16)), box="4x4").status == "multiple"
    assert ninefold.solve(np.zeros((16, 16)), box=(2, 2)).status.shape == (16,)


def test_rows_of_64_are_pencilmarks_only_if_they_stand_in_place():
    assert ninefold.solve([1, 2, 3, 4] * 16, mode="count").count == 288
    assert ninefold.solve([1] + [0] * 63, mode="first", box=(2, 4)).grids.max() == 8


def test_rules_change_the_answer():
    empty = np.zeros(16, int)
    assert ninefold.solve(empty, mode="count", diagonal=True).count == 48
    assert ninefold.solve(empty, mode="count", regions="aaaabbbbccccdddd").count == 576
    result = ninefold.solve("WXYZ" + "." * 12, mode="first", symbols="ZYXW")
    assert result.grids[:4].tolist() == [4, 3, 2, 1]


def test_a_contiguous_array_of_bytes_is_neither_copied_nor_changed():
    puzzles = np.tile(FLAT, (20_000, 1))
    tracemalloc.start()
    result = ninefold.solve(puzzles.reshape(-1, 9, 9))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    results = result.grids.nbytes + 5 * result.count.nbytes
    assert results <= peak < results + puzzles.nbytes / 2
    assert (puzzles == FLAT).all()
