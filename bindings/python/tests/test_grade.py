"""`grade`, in Python and as a command, against a plain reference."""

import csv
import json
import math
import pickle
import random

import ninefold
import numpy as np
import pytest
from conftest import NO_SOLUTION, PUZZLE, SOLUTION, TWO_SOLUTIONS, digits

COUNTS = ["blanks", "blanks_right", "cells_right", "clues_changed"]


def units_of(box):
    size = box[0] * box[1]
    cells = np.arange(size**2).reshape(size, size)
    boxes = cells.reshape(box[1], box[0], box[0], box[1]).swapaxes(1, 2).reshape(size, size)
    return [*cells.tolist(), *cells.T.tolist(), *boxes.tolist()]


def reference(puzzle, prediction, solution, box):
    """The result and the counts, for lists of values. `prediction` is None if it is unreadable."""
    blanks = [at for at, clue in enumerate(puzzle) if not clue]
    if prediction is None:
        return ["unreadable", len(blanks), 0, 0, 0]
    changed = sum(clue not in (0, value) for clue, value in zip(puzzle, prediction, strict=True))
    values = list(range(1, box[0] * box[1] + 1))
    is_valid = all(sorted(prediction[at] for at in unit) == values for unit in units_of(box))
    if is_valid and not changed:
        return ["correct", len(blanks), len(blanks), len(puzzle), 0]
    right = [at for at, value in enumerate(solution) if prediction[at] == value]
    blanks_right = 0 if changed else len(set(right) & set(blanks))
    return ["wrong", len(blanks), blanks_right, len(right), changed]


def planted(puzzle, solution, size, rng):
    """The solution, and one prediction for each kind of error."""
    blank = rng.choice([at for at, clue in enumerate(puzzle) if not clue])
    clue = rng.choice([at for at, clue in enumerate(puzzle) if clue])

    def with_cell(at, value):
        return [*solution[:at], value, *solution[at + 1 :]]

    return [
        solution,
        with_cell(blank, solution[blank] % size + 1),
        with_cell(clue, solution[clue] % size + 1),
        with_cell(blank, 0),
        [solution[1], solution[0], *solution[2:]],
        [value % size + 1 for value in solution],
        [(at // size + at) % size + 1 for at in range(size**2)],
        puzzle,
        None,
    ]


def replies_with(grid, puzzle, size):
    """Texts whose last whole grid is `grid`, or which have none."""

    def rows(values, gap):
        return [gap.join(map(str, values[at : at + size])) for at in range(0, len(values), size)]

    if grid is None:
        spaced = rows(puzzle, " ")
        return ["", "I give up.", "\n".join(spaced[:-1]), "".join(map(str, puzzle))[1:], "=1+1"]
    return [
        "".join(map(str, grid)),
        f"The answer is {''.join(map(str, grid))}.",
        "Given:\n" + "\n".join([*rows(puzzle, " "), "", "So we get:", *rows(grid, " ")]),
        "```\n" + "\n".join(f"| {row} |" for row in rows(grid, " | ")) + "\n```\nThat is all.",
        f"<answer>{np.reshape(grid, (size, size)).tolist()}</answer>",
    ]


def columns_of(graded):
    columns = [graded.result.tolist(), *(getattr(graded, name).tolist() for name in COUNTS)]
    return [list(row) for row in zip(*columns, strict=True)]


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (3, 3)])
def test_planted_errors_of_each_kind(box, command, tmp_path):
    size, rng = box[0] * box[1], random.Random(1)
    puzzles = ninefold.generate(20, seed=1, box=box)
    solutions = ninefold.solve(puzzles, box=box).grids
    cases = [
        (puzzle, grid, reply, reference(puzzle, grid, solution, box))
        for puzzle, solution in zip(puzzles.tolist(), solutions.tolist(), strict=True)
        for grid in planted(puzzle, solution, size, rng)
        for reply in replies_with(grid, puzzle, size)
    ]
    puzzles, grids, replies, expected = map(list, zip(*cases, strict=True))
    graded = ninefold.grade(puzzles, replies, box=box)
    assert columns_of(graded) == expected
    arrays = np.array([grid or [size + 1] * size**2 for grid in grids]).reshape(-1, size, size)
    assert columns_of(ninefold.grade(puzzles, arrays, box=box)) == expected

    results, blanks, blanks_right, _, _ = zip(*expected, strict=True)
    assert graded.accuracy == results.count("correct") / len(results)
    assert graded.blank_accuracy == sum(blanks_right) / sum(blanks)
    for end in graded.interval:
        deviation = math.sqrt(end * (1 - end) / len(results))
        assert abs(end - graded.accuracy) / deviation == pytest.approx(1.96, abs=1e-3)

    path = tmp_path / "replies.jsonl"
    records = [{"puzzle": it[0], "reply": it[2]} for it in cases]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    flags = ["--prediction", "reply", "--box", "{}x{}".format(*box), "--csv", "-"]
    rows = csv.DictReader(command("grade", path, *flags))
    assert [[it["result"], *(int(it[name] or -1) for name in COUNTS)] for it in rows] == expected


def test_every_solution_is_correct_whatever_the_label():
    first, second = ninefold.solve(TWO_SOLUTIONS, mode="all").solutions
    puzzles, wrong = [TWO_SOLUTIONS] * 3, np.roll(first, 1)
    graded = ninefold.grade(puzzles, [first, second, wrong], solutions=[first] * 3)
    assert graded.result.tolist() == ["correct", "correct", "wrong"]
    assert graded.cells_right.tolist() == [81, 81, (wrong == first).sum()]
    nearest = max((wrong == first).sum(), (wrong == second).sum())
    assert ninefold.grade(puzzles, [first, second, wrong]).cells_right.tolist() == [81, 81, nearest]


def test_invalid_puzzles_keep_their_rows_and_have_no_part_in_a_share():
    puzzles = [PUZZLE, NO_SOLUTION, "oops", PUZZLE]
    predictions = [SOLUTION, SOLUTION, SOLUTION, None]
    with pytest.raises(ValueError, match="row 2"):
        ninefold.grade(puzzles, predictions)
    graded = pickle.loads(pickle.dumps(ninefold.grade(puzzles, predictions, errors="status")))
    assert graded.result.tolist() == ["correct", "invalid", "invalid", "unreadable"]
    assert (graded.accuracy, graded[:2].accuracy) == (0.5, 1.0)
    assert math.isnan(graded[1:3].accuracy)


@pytest.mark.parametrize("value", [10, 261, -251, 5.5, math.nan])
def test_a_value_is_never_wrapped_or_rounded(value):
    assert ninefold.grade(PUZZLE, [value, *digits(SOLUTION)[1:].tolist()]).result == "unreadable"


def test_the_counts_must_agree():
    with pytest.raises(ValueError, match="2 puzzles of 9x9"):
        ninefold.grade([PUZZLE] * 2, [SOLUTION] * 3)
