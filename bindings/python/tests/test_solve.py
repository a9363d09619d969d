"""The modes, the budgets and the result of `solve`."""

import csv
import pickle
from datetime import timedelta

import ninefold
import numpy as np
import pytest
from conftest import CLASH, NO_SOLUTION, PUZZLE, ROOT, SOLUTION, TWO_SOLUTIONS, digits

VERDICTS = [PUZZLE, TWO_SOLUTIONS, NO_SOLUTION, CLASH]
EMPTY = "." * 81


@pytest.mark.parametrize("strategy", ["auto", "lanes", "wide", "learn", "bitboard", "dlx", "sat"])
def test_each_verdict_is_the_same_alone_and_in_a_batch(strategy):
    batch = ninefold.solve(VERDICTS, strategy=strategy)
    assert batch.status.tolist() == ["unique", "multiple", "none", "conflict"]
    assert batch.count.tolist() == [1, 2, 0, 0]
    assert (batch.grids == np.outer([1, 0, 0, 0], digits(SOLUTION))).all()
    for row, puzzle in enumerate(VERDICTS):
        alone = ninefold.solve(puzzle, strategy=strategy)
        assert (alone.status, alone.count) == (batch.status[row], batch.count[row])
        assert (alone.grids == batch.grids[row]).all()


@pytest.mark.parametrize("name", ["easy", "minimal", "mixed", "hard"])
@pytest.mark.parametrize("mode", ["unique", "first", "count"])
def test_answers_and_counts_are_those_of_the_command(command, name, mode):
    path, limit = ROOT / f"datasets/{name}.txt", 5 if mode == "count" else None
    flags = ["--mode", mode, "-s", "lanes", *(["--limit", "5"] if limit else [])]
    rows = list(csv.DictReader(command("solve", path, "--csv", "-", *flags)))
    result = ninefold.solve(ninefold.read(path), mode=mode, strategy="lanes", limit=limit)
    assert result.status.tolist() == [row["status"] for row in rows]
    assert ninefold.to_text(result.grids) == [row["solution"] or EMPTY for row in rows]
    for column, own in [("solutions", result.count), ("nodes", result.nodes)]:
        assert own.tolist() == [int(row[column]) for row in rows]
    assert result.guesses.tolist() == [int(row["guesses"]) for row in rows]
    assert result.time_ns.sum() > 0


def test_mode_all_lists_each_solution_once():
    both, none = ninefold.solve([TWO_SOLUTIONS, CLASH], mode="all").solutions
    assert len(set(ninefold.to_text(both)) - {SOLUTION}) == 1
    assert (both.shape, none.shape) == ((2, 81), (0, 81))
    assert ninefold.solve(EMPTY, mode="all", limit=7).solutions.shape == (7, 81)
    small = ninefold.solve(np.zeros((4, 4)), mode="all").solutions
    assert np.unique(small, axis=0).shape == (288, 4, 4)
    with pytest.raises(AttributeError, match='mode="all"'):
        _ = ninefold.solve(PUZZLE).solutions


@pytest.mark.parametrize(
    "budget", [{"max_nodes": 100}, {"timeout": 0.2}, {"timeout": timedelta(seconds=0.2)}]
)
def test_a_budget_ends_only_the_search_that_passes_it(budget):
    result = ninefold.solve([EMPTY, PUZZLE], mode="count", **budget)
    assert result.status.tolist() == ["limit", "unique"]


def test_a_huge_timeout_is_none():
    assert ninefold.solve(PUZZLE, timeout=float("inf")).status == "unique"


@pytest.mark.parametrize("puzzles", [PUZZLE, digits(PUZZLE), [PUZZLE, "?"]])
@pytest.mark.parametrize("mode", ["unique", "all"])
def test_a_result_can_be_pickled(puzzles, mode):
    result = ninefold.solve(puzzles, mode=mode, errors="status")
    copy = pickle.loads(pickle.dumps(result))
    assert (repr(copy), copy.errors) == (repr(result), result.errors)
    assert (copy.grids == result.grids).all() and np.all(copy.time_ns == result.time_ns)


def test_one_grid_prints_as_a_grid():
    rows = [" ".join(SOLUTION[start : start + 9]) for start in range(0, 81, 9)]
    assert repr(ninefold.solve(PUZZLE)).splitlines()[1:] == rows
    assert repr(ninefold.solve(VERDICTS + [PUZZLE])) == (
        "<Solved: 5 puzzles of 9x9, 2 unique, 1 multiple, 1 none, 1 conflict>"
    )
