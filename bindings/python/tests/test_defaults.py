"""No default gives a wrong label, a wrong reward or a hidden leak."""

import io
import json

import ninefold
import numpy as np
import pytest
from conftest import NO_SOLUTION, PUZZLE, SOLUTION, TWO_SOLUTIONS, digits

WRONG = SOLUTION[:2] + "1" + SOLUTION[3:]


@pytest.mark.parametrize("box", [(3, 3), (2, 3)])
def test_labels_that_count_from_zero_stay_right(box):
    puzzles = ninefold.generate(200, seed=1, box=box)
    solutions = ninefold.solve(puzzles, box=box).grids
    x, y = ninefold.shuffle(puzzles, solutions - 1, seed=1, box=box)
    assert (ninefold.solve(x, box=box).grids == y + 1).all()
    assert (x == ninefold.shuffle(puzzles, seed=1, box=box)).all()


def test_a_single_label_that_counts_from_zero_stays_right():
    x, y = ninefold.shuffle(digits(PUZZLE), digits(SOLUTION) - 1, seed=1)
    assert (ninefold.solve(x).grids == y + 1).all()


def test_shuffle_refuses_puzzles_of_other_rules():
    puzzles = ninefold.generate(20, seed=1, diagonal=True)
    solutions = ninefold.solve(puzzles, diagonal=True).grids
    for arguments in [(puzzles,), (puzzles, solutions), (puzzles[0], solutions[0])]:
        with pytest.raises(ValueError, match="diagonal=True"):
            ninefold.shuffle(*arguments, seed=1)
    x, y = ninefold.shuffle(puzzles, solutions, seed=1, diagonal=True)
    assert ninefold.grade(x, y, diagonal=True).accuracy == 1


@pytest.mark.parametrize(("box", "clues"), [((2, 4), None), ((4, 4), 150)])
def test_check_finds_a_shuffled_set_of_any_shape(box, clues):
    source = ninefold.generate(5, seed=1, box=box, clues=clues)
    findings = ninefold.check(ninefold.shuffle(source, seed=1, box=box), against=source, box=box)
    assert [it.detail for it in findings] == [f"an isomorph of against[{at}]" for at in range(5)]


def test_check_finds_a_shuffled_solution_and_refuses_an_empty_set():
    other = ninefold.shuffle("..." + SOLUTION[3:], seed=1)
    (finding,) = ninefold.check([PUZZLE], against=[other])
    assert finding.kind == "same_solution" and finding.detail.endswith("against[0]")
    with pytest.raises(ValueError, match="no record"):
        ninefold.check([PUZZLE], against=[])


def test_requests_with_one_seed_are_independent():
    test, train = (ninefold.generate(50, seed=7, clues=clues) for clues in (30, 36))
    assert ninefold.check(test, against=train) == []


def test_only_the_final_answer_of_a_message_counts():
    message = {"role": "assistant", "content": WRONG, "reasoning_content": SOLUTION}
    right = [{"role": "user", "content": PUZZLE}, {"role": "assistant", "content": SOLUTION}]
    assert ninefold.grade(PUZZLE, message).result == "wrong"
    assert ninefold.grade(PUZZLE, right).result == "correct"
    assert ninefold.grade([PUZZLE] * 2, [right, right]).correct.tolist() == [True, True]
    replies = [message, right, f"<think>{SOLUTION}</think> I cannot solve it"]
    graded = ninefold.grade([PUZZLE] * 3, replies)
    assert graded.result.tolist() == ["wrong", "correct", "unreadable"]
    assert ninefold.to_text(graded.answer) == [WRONG, SOLUTION, "." * 81]
    assert ninefold.to_text(graded[1].answer) == SOLUTION


def test_the_share_of_right_blanks_is_between_0_and_1():
    over_the_clues = np.where(digits(PUZZLE) > 0, digits(PUZZLE) % 9 + 1, digits(SOLUTION))
    one_off = digits(SOLUTION)
    one_off[TWO_SOLUTIONS.index(".")] = 9
    puzzles = [PUZZLE, TWO_SOLUTIONS, NO_SOLUTION]
    graded = ninefold.grade(puzzles, [over_the_clues, one_off, digits(SOLUTION)])
    assert (graded.blanks_right / graded.blanks).tolist() == [0, 0.75, 0]


def test_a_grade_is_true_only_if_it_is_correct():
    assert ninefold.grade(PUZZLE, SOLUTION) and not ninefold.grade(PUZZLE, WRONG)
    with pytest.raises(ValueError, match="correct.all"):
        bool(ninefold.grade([PUZZLE], [SOLUTION]))


def test_an_output_is_what_its_name_says(tmp_path):
    ninefold.convert([PUZZLE], tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == [{"puzzle": PUZZLE}]
    with pytest.raises(ValueError, match="says xlsx"):
        ninefold.convert([PUZZLE], tmp_path / "out.xlsx")
    assert [path.name for path in tmp_path.iterdir()] == ["out.json"]


def test_text_is_decoded_as_named_or_refused(tmp_path):
    source, target = tmp_path / "in.csv", tmp_path / "out.jsonl"
    source.write_text(f"name,puzzle\nJos\xe9,{PUZZLE}\n", encoding="latin1")
    with pytest.raises(ValueError, match="in.csv:2.*encoding="):
        ninefold.convert(source, target)
    ninefold.convert(source, target, encoding="latin1")
    assert json.loads(target.read_text(encoding="utf-8"))["name"] == "Jos\xe9"
    assert ninefold.to_text(ninefold.read(io.StringIO(PUZZLE), encoding="utf-16le")) == [PUZZLE]


def test_a_one_hot_grid_is_refused(tmp_path):
    np.save(tmp_path / "in.npy", np.eye(10, dtype=np.uint8)[digits(PUZZLE), 1:].reshape(9, 9, 9))
    with pytest.raises(ValueError, match="one-hot"):
        ninefold.read(tmp_path / "in.npy")
