"""`split`, `reward`, pass@k and the top of a list."""

import math

import ninefold
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import NO_SOLUTION, PUZZLE, ROOT, SOLUTION, TWO_SOLUTIONS, digits

SMALL, RIGHT, WRONG = "..4..32.3..41...", "2143432132141432", "2143432132141423"


def said(content):
    return [{"role": "assistant", "content": content}]


def test_split_gives_the_parts_of_the_command(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = ROOT / "datasets/minimal.txt"
    command("split", path, "--part=a.txt=rest", "--part=b.txt=5%", "--by=level", "--seed=4")
    frame = pd.DataFrame({"puzzle": ninefold.to_text(ninefold.read(path))})
    for source in [path, ninefold.read(path), frame, pl.from_pandas(frame)]:
        parts = ninefold.split(source, {"c.txt": "rest", "d.parquet": 0.05}, by="level", seed=4)
        assert np.array_equal(ninefold.read("d.parquet"), ninefold.read("b.txt"))
        assert np.array_equal(ninefold.read("c.txt"), ninefold.read("a.txt"))
    levels = np.bincount(ninefold.rate(ninefold.read("b.txt")).level)
    assert parts["d.parquet"] == ninefold.Part(250, {str(it): levels[it] for it in (1, 2, 3)})


def test_a_split_that_fails_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "all.txt").write_text(f"{PUZZLE}\n{PUZZLE[1:]}\n{NO_SOLUTION}\n")
    small = ninefold.generate(500, box=(2, 2), seed=1)
    for source, parts, message in [
        (small, {"a.txt": "rest", "b.txt": "10%"}, 'apart="isomorphs" would work'),
        (small, {"a.txt": "rest", "b.txt": 5.0}, "a count is an int"),
        (small, {"a.txt": "rest", "./a.txt": 5}, "the same file"),
        (small, {"a.txt": "rest", "b.xlsx": 5}, "cannot write b.xlsx"),
        ("all.txt", {"a.txt": 1, "b.txt": 1}, "all.txt:2: "),
        ("all.txt", {"a.txt": 1, "all.txt": 1}, "also the input"),
    ]:
        with pytest.raises(ValueError, match=message):
            ninefold.split(source, parts)
    assert [path.name for path in tmp_path.iterdir()] == ["all.txt"]
    assert ninefold.split("all.txt", {"a.txt": "rest"}, errors="skip")["a.txt"].records == 2
    with pytest.warns(UserWarning, match="has 100 records, not 101"):
        ninefold.split(np.repeat(ninefold.generate(50), 4, 0), {"a.txt": 101})


def test_apart_decides_what_is_new():
    train = ninefold.generate(1000, box=(2, 2), seed=1)
    test = ninefold.generate(100, box=(2, 2), seed=2, against=train, apart="copies")
    assert len(test) == 100 and ninefold.check(test, against=train, apart="copies") == []
    assert "leak" in {finding.kind for finding in ninefold.check(test, against=train)}
    with pytest.raises(ValueError, match="apart is one of"):
        ninefold.check(test, apart="nothing")


def test_the_top_and_an_uneven_sample(tmp_path):
    frame, path = pd.DataFrame({"puzzle": [PUZZLE] * 5, "n": [2, 7, 2, 2, 10]}), tmp_path / "a.csv"
    assert ninefold.convert(frame, path, top=3, by="n") == 3
    assert pd.read_csv(path)["n"].tolist() == [10, 7, 2]
    with pytest.warns(UserWarning, match="not even over n"):
        ninefold.convert(frame, path, sample=5, by="n")


def test_a_reward_has_the_shape_of_the_replies():
    assert ninefold.reward(SMALL, RIGHT) == ninefold.reward(SMALL, said(RIGHT)) == 1.0
    assert ninefold.reward([SMALL], [said(RIGHT)]) == [1.0]
    assert ninefold.reward([SMALL], [RIGHT, WRONG, None, said(RIGHT)]) == [1.0, 0.0, 0.0, 1.0]
    assert ninefold.reward(digits(SMALL).reshape(4, 4), pd.Series([WRONG, RIGHT])) == [0.0, 1.0]
    assert ninefold.reward([SMALL, PUZZLE], [[WRONG, said(RIGHT)], SOLUTION]) == [[0.0, 1.0], 1.0]
    assert ninefold.reward([SMALL] * 2, said(WRONG) + said(RIGHT)) == [0.0, 1.0]
    assert ninefold.reward([], []) == []
    # A model cannot earn a reward by hedging with a list.
    assert ninefold.reward(SMALL, [f'<answer>["{WRONG}", "{RIGHT}"]</answer>']) == [0.0]
    assert ninefold.reward(SMALL, [f'["{RIGHT}", "{WRONG}"]']) == [0.0]


def test_a_partial_reward_is_the_share_of_the_blanks():
    changed_clue = RIGHT.replace("4", "1", 1)
    replies = [RIGHT, WRONG, changed_clue, SMALL, "No"]
    assert ninefold.reward(SMALL, replies, partial=True) == [1.0, 0.8, 0.0, 0.0, 0.0]
    assert ninefold.reward(RIGHT, [RIGHT, WRONG], partial=True) == [1.0, 0.0]
    for solution in ninefold.to_text(ninefold.solve(TWO_SOLUTIONS, mode="all").solutions):
        blank = TWO_SOLUTIONS.index(".")
        nearly = solution[:blank] + "." + solution[blank + 1 :]
        assert ninefold.reward(TWO_SOLUTIONS, [solution, nearly], partial=True) == [1.0, 0.75]


def test_a_reward_takes_puzzles_of_mixed_sizes():
    pairs = []
    for box, clues in [((2, 2), None), ((2, 3), None), ((3, 3), None), ((4, 4), 150)]:
        puzzles = ninefold.generate(16, box=box, clues=clues, seed=1)
        texts = [
            ninefold.to_text(it, box=box)
            for it in (puzzles, ninefold.solve(puzzles, box=box).grids)
        ]
        pairs += zip(*texts, strict=True)
    pairs = [pairs[at] for at in np.random.default_rng(1).permutation(len(pairs))]
    puzzles = [puzzle for puzzle, _ in pairs]
    replies = [said(f"It is {pair[at % 2]}.") for at, pair in enumerate(pairs)]
    for given in [puzzles, np.array(puzzles), pd.Series(puzzles), pl.Series(puzzles)]:
        assert ninefold.reward(given, replies, box=(2, 3)) == [0.0, 1.0] * 32
    assert ninefold.reward([digits(PUZZLE), digits(SMALL)], [SOLUTION, RIGHT], box=(2, 3)) == [1, 1]
    assert ninefold.reward([PUZZLE], [SOLUTION], box=(2, 3)) == [1.0]
    with pytest.raises(ValueError, match=r"box=\(2, 3\)"):
        ninefold.reward(puzzles, replies)


def test_a_bad_puzzle_is_an_error_with_its_row():
    for puzzles, message in [
        ([SMALL, PUZZLE, NO_SOLUTION], "row 2: the puzzle has no solution"),
        ([SMALL, PUZZLE, PUZZLE[1:]], "row 2: "),
        ([PUZZLE, SMALL, None], "row 2: "),
        ([SMALL, SMALL], "2 puzzles and 3 replies"),
    ]:
        with pytest.raises(ValueError, match=message):
            ninefold.reward(puzzles, [RIGHT] * 3)


def test_samples_give_pass_at_k():
    samples = [[RIGHT, WRONG, "No", WRONG], [said(RIGHT), said(RIGHT), said(WRONG), said("")]]
    texts = [samples[0], [RIGHT, RIGHT, WRONG, ""]]
    grids = np.array([[digits(it if len(it) == 16 else SMALL) for it in own] for own in texts])
    frame = pd.DataFrame({"puzzle": [SMALL] * 2, "replies": texts})
    for graded in [
        ninefold.grade([SMALL] * 2, samples),
        ninefold.grade([SMALL] * 2, np.array(texts)),
        ninefold.grade([SMALL] * 2, grids),
        ninefold.grade([SMALL] * 2, grids.reshape(2, 4, 4, 4)),
        ninefold.grade(frame, "replies"),
        ninefold.grade(frame["puzzle"], frame["replies"]),
    ]:
        assert graded.correct.tolist() == [[True, False, False, False], [True, True, False, False]]
        assert graded.answer.shape == (2, 4, 16) and graded.accuracy == graded.pass_at(1) == 3 / 8
        assert math.isclose(graded.pass_at(2), (1 / 2 + 5 / 6) / 2) and graded[0].pass_at(2) == 0.5
        with pytest.raises(ValueError, match="pass@5 needs 5 samples"):
            graded.pass_at(5)

    uneven = ninefold.grade([SMALL] * 2, [[RIGHT], [WRONG, WRONG, WRONG]])
    assert uneven.correct.tolist() == [True, False, False, False] and uneven.accuracy == 0.5
    rows = ninefold.grade([SMALL] * 2, [["2143", "4321", "3214", "1432"]] * 2)
    assert rows.correct.tolist() == [True, True]
    tagged = ninefold.grade(SMALL, [f"<a>{RIGHT}</a>", RIGHT], answer_tag="a")
    assert tagged.result.tolist() == ["correct", "unreadable"]


def test_samples_are_found_in_every_kind_of_column():
    texts = [[RIGHT, WRONG], [WRONG, WRONG]]
    chats = [[said(it) for it in own] for own in texts]
    table = pa.table({"puzzle": [SMALL] * 2, "texts": texts, "chats": chats})
    for frame in [table, table.to_pandas(), pl.from_arrow(table)]:
        for column in [frame["texts"], frame["chats"]]:
            assert ninefold.reward(frame["puzzle"], column) == [[1.0, 0.0], [0.0, 0.0]]
            assert ninefold.grade(frame["puzzle"], column).accuracy == 0.25


def test_a_reward_refuses_what_is_no_text():
    grids = np.array([digits(RIGHT)] * 2)
    for replies in [grids, grids[0], grids.tolist(), pd.DataFrame({"a": [RIGHT], "b": [RIGHT]})]:
        with pytest.raises(TypeError, match="replies"):
            ninefold.reward(SMALL, replies)
    assert ninefold.reward(SMALL, pd.Series([RIGHT, None])) == [1.0, 0.0]
