"""`read`, `generate`, `rate`, `canon`, `shuffle` and `check`."""

import csv
import gzip
import io
import lzma
import pickle

import ninefold
import numpy as np
import pytest
from conftest import CLASH, PUZZLE, ROOT, SOLUTION, TWO_SOLUTIONS, digits, pencilmarks

MIXED = ROOT / "datasets/mixed.txt"


def test_read_takes_paths_archives_and_open_files(tmp_path):
    table = f"id,quiz,answer\r\n1,{PUZZLE},{SOLUTION}\r\n2,{PUZZLE},{SOLUTION}\r\n"
    path = tmp_path / "train.csv.gz"
    path.write_bytes(gzip.compress(table.encode("utf-8-sig")))
    for file in (path, str(path), io.StringIO(table), io.BytesIO(table.encode("utf-16"))):
        puzzles = ninefold.read(file)
        assert (puzzles.shape, puzzles.dtype) == ((2, 81), np.uint8)
        assert (puzzles == digits(PUZZLE)).all()
    for column in ("answer", 3):
        assert (ninefold.read(path, column=column) == digits(SOLUTION)).all()
    assert ninefold.read(io.StringIO("")).shape == (0, 81)
    marks = [pencilmarks(PUZZLE), pencilmarks(PUZZLE).replace("123", "1.3")]
    assert (ninefold.read(io.StringIO("\n".join(marks))) == [digits(it) for it in marks]).all()


def test_read_raises_or_marks_an_invalid_record(tmp_path):
    path = tmp_path / "set.txt"
    path.write_text(f"# a comment\n{PUZZLE}\n{PUZZLE[1:]}\n{PUZZLE}\n")
    with pytest.raises(ValueError, match=r"^row 1: .*set\.txt:3: .*80"):
        ninefold.read(path)
    result = ninefold.solve(ninefold.read(path, errors="mark"), errors="status")
    assert result.status.tolist() == ["unique", "invalid", "unique"]


def test_read_says_why_it_cannot(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing"):
        ninefold.read(tmp_path / "missing")
    with pytest.raises(IsADirectoryError):
        ninefold.read(tmp_path)
    with pytest.raises(TypeError, match="path"):
        ninefold.read(3)
    with pytest.raises(ValueError, match=r"lzma\.open"):
        ninefold.read(io.BytesIO(lzma.compress(PUZZLE.encode())))
    with pytest.raises(ValueError, match="column="):
        ninefold.read(io.StringIO(f"a,b\n{PUZZLE},{CLASH}\n"))
    with pytest.raises(ValueError, match="archive|gzip"):
        ninefold.read(io.BytesIO(gzip.compress(MIXED.read_bytes())[:-100]))


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"clues": (26, 32), "symmetry": "half-turn"}, "--clues 26-32 --symmetry half-turn"),
        ({"clues": range(30, 33), "difficulty": 1}, "--clues 30-32 --difficulty 1"),
        ({"box": (2, 3), "diagonal": True}, "--box 2x3 --diagonal"),
    ],
)
def test_generate_makes_the_puzzles_of_the_command(command, options, flags):
    puzzles = ninefold.generate(20, seed=5, **options)
    expected = command("generate", "-n", "20", "--seed", "5", *flags.split())
    assert ninefold.to_text(puzzles, box=options.get("box")) == expected
    assert (ninefold.generate(5, seed=5, start=15, threads=1, **options) == puzzles[15:]).all()


def test_generate_is_random_without_a_seed():
    assert (ninefold.generate(1) != ninefold.generate(1)).any()
    assert ninefold.generate(0).shape == (0, 81)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"clues": 16}, "17"),
        ({"clues": (30, 20)}, "clues"),
        ({"symmetry": "round"}, "symmetry is one of"),
        ({"difficulty": 4}, "difficulty is at most 3"),
        ({"seed": -1}, "seed is at least 0"),
    ],
)
def test_generate_refuses_what_it_cannot_make(options, cause):
    with pytest.raises(ValueError, match=cause):
        ninefold.generate(1, **options)


def test_rate_gives_the_grades_of_the_command(command):
    rows = list(csv.reader(command("rate", MIXED), delimiter="\t"))
    rated = pickle.loads(pickle.dumps(ninefold.rate(ninefold.read(MIXED))))
    assert (rated.status == "unique").tolist() == [len(row) == 3 for row in rows]
    grades = zip(rated.rating, rated.technique, rated.level)
    assert [[str(it) for it in grade] for grade in grades if grade[2]] == [
        row for row in rows if len(row) == 3
    ]
    assert repr(ninefold.rate(SOLUTION)) == "<Rated: 1.0, none, level 1>"
    assert repr(ninefold.rate(CLASH)) == "<Rated: conflict>"
    small = ninefold.rate(["..4..32.3..41...", "." * 16])
    assert repr(small) == "<Rated: 2 puzzles, 1 at level 1, 1 multiple>"


def test_canon_gives_the_forms_of_the_command(command):
    puzzles = ninefold.read(MIXED)
    assert ninefold.to_text(ninefold.canon(puzzles)) == command("canon", MIXED)
    copies = ninefold.shuffle(puzzles[:50], seed=1, copies=3)
    assert (ninefold.canon(copies, unique=True) == ninefold.canon(puzzles[:50])).all()
    with pytest.raises(ValueError, match="minlex"):
        ninefold.canon(np.zeros((1, 256)))


@pytest.mark.parametrize(
    ("count", "clues", "rules"),
    [(5000, 40, {}), (50, 20, {"box": (2, 3)}), (50, 40, {"diagonal": True})],
)
def test_shuffle_moves_a_puzzle_and_its_solution_alike(count, clues, rules):
    puzzles = ninefold.generate(count, seed=1, clues=clues, **rules)
    size = int(puzzles.shape[1] ** 0.5)
    solutions = ninefold.solve(puzzles, **rules).grids.reshape(-1, size, size)
    x, y = ninefold.shuffle(puzzles, solutions, seed=2, **rules)
    assert (x.shape, y.shape) == (puzzles.shape, solutions.shape)
    assert (ninefold.solve(x, **rules).grids == y.reshape(count, -1)).all()
    assert (x != puzzles).any(axis=1).all() and ((x > 0).sum(axis=1) == clues).all()
    assert (ninefold.shuffle(puzzles, seed=2, threads=1, **rules) == x).all()
    assert (ninefold.shuffle(puzzles, seed=3, **rules) != x).any()


def test_shuffle_gives_each_row_its_own_isomorphism():
    assert len(np.unique(ninefold.shuffle(PUZZLE, seed=1, copies=5000), axis=0)) == 5000
    marks, solution = ninefold.shuffle(pencilmarks(PUZZLE), SOLUTION, seed=1)
    assert (ninefold.solve(marks).grids == solution).all()


def test_one_pair_is_shuffled_as_the_first_of_a_batch():
    puzzle, solution = digits(PUZZLE), digits(SOLUTION).reshape(9, 9)
    for seed in range(20):
        x, y = ninefold.shuffle([puzzle], [solution], seed=seed)
        for given in (solution, np.asfortranarray(solution), solution.astype(int)):
            own_x, own_y = ninefold.shuffle(puzzle, given, seed=seed)
            assert np.array_equal(own_x, x[0]) and np.array_equal(own_y, y[0])
    with pytest.raises(ValueError, match="r1c1 is 10"):
        ninefold.shuffle(puzzle * 2, solution, seed=1)


def test_shuffle_takes_a_clue_to_every_cell_and_digit_about_equally_often():
    images = ninefold.shuffle("1".ljust(81, "."), seed=1, copies=729 * 200)
    counts = np.bincount(images.argmax(axis=1) * 9 + images.max(axis=1) - 1, minlength=729)
    assert counts.min() > 130 and counts.max() < 270


def test_shuffle_wants_pairs():
    with pytest.raises(ValueError, match="2 puzzles and 1 solutions"):
        ninefold.shuffle([PUZZLE] * 2, [SOLUTION], seed=1)
    with pytest.raises(ValueError, match="the solutions are 4x4"):
        ninefold.shuffle(PUZZLE, np.zeros(16), seed=1)
    with pytest.raises(ValueError, match="^solutions: row 0"):
        ninefold.shuffle([PUZZLE], ["?"], seed=1)


def test_check_finds_in_a_file_what_the_command_does(command):
    other = ROOT / "datasets/minimal.txt"
    rows = csv.DictReader(command("check", MIXED, "--against", other, "--csv", "-"))
    expected = [(int(row["line"]), row["finding"], row["detail"], row["puzzle"]) for row in rows]
    findings = ninefold.check(MIXED, against=[str(other)])
    assert [(it.line, it.kind, it.detail, it.puzzle) for it in findings] == expected
    in_memory = ninefold.check(ninefold.read(MIXED), against=other)
    assert [(it.row, it.kind) for it in in_memory] == [(it.row, it.kind) for it in findings]
    assert pickle.loads(pickle.dumps(findings)) == findings


def test_check_names_rows_in_memory():
    fresh = ninefold.generate(2, seed=1)
    puzzles = [fresh[0], PUZZLE, PUZZLE, ninefold.shuffle(PUZZLE, seed=1), TWO_SOLUTIONS, "?"]
    solutions = ninefold.solve(puzzles, mode="first", errors="status").grids
    solutions[1] = solutions[0]
    findings = ninefold.check(puzzles, solutions=solutions, against=fresh[::-1])
    assert [(it.row, it.kind) for it in findings] == [
        (0, "leak"),
        (1, "wrong_solution"),
        (2, "duplicate"),
        (3, "isomorph"),
        (4, "multiple"),
        (5, "invalid"),
    ]
    assert findings[0].detail.endswith("against[1]") and findings[3].detail.endswith("puzzles[1]")
    assert ninefold.check(fresh) == []
    with pytest.raises(FileNotFoundError, match="trian"):
        ninefold.check(fresh, against="trian.csv")
