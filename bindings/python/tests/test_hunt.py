import os
import signal
import threading

import ninefold
import numpy as np
import pytest
from ninefold import hunt

EMPTY = "." * 81


@pytest.fixture(scope="module")
def loose():
    return ninefold.generate(300, seed=5, clues=29)


def saved(path, texts):
    path.write_text("".join(line + "\n" for line in texts))
    return path


def test_a_redundant_clue_is_one_whose_loss_leaves_one_solution(loose):
    puzzle = loose[0]
    without = np.where(np.eye(81, dtype=bool), 0, puzzle)
    expected = (ninefold.solve(without).status == "unique") & (puzzle > 0)
    assert expected.any() and (hunt.redundant(loose)[0] == expected).all()
    assert (hunt.redundant(puzzle.reshape(9, 9)) == expected.reshape(9, 9)).all()


@pytest.mark.parametrize(
    ("args", "call"),
    [
        ("minimize --seed 4", lambda it: hunt.minimize(it, seed=4)),
        ("expand", hunt.expand),
        ("minimize --all", lambda it: np.concatenate([hunt.all_minimal(row) for row in it])),
        ("near --remove 2", lambda it: hunt.near(it, remove=2)),
        (
            "search --for hardest --rounds 1",
            lambda it: hunt.search(it, "hardest", rounds=1).puzzles,
        ),
    ],
)
def test_each_call_gives_what_the_command_does(command, loose, tmp_path, args, call):
    path = saved(tmp_path / "puzzles.txt", ninefold.to_text(loose[:4]))
    expected = [line[:81] for line in command("hunt", *args.split(), path) if line]
    assert expected and ninefold.to_text(call(loose[:4])) == expected


@pytest.mark.parametrize("scale", ["depth", "backdoor", "guesses"])
def test_the_scales_are_the_commands(command, loose, tmp_path, scale):
    texts = [*ninefold.to_text(loose[:40]), EMPTY]
    measured = ninefold.rate(texts, scale=scale)
    expected = command("rate", "--scale", scale, saved(tmp_path / "puzzles.txt", texts))
    assert measured.rating[:-1].tolist() == [float(it) for it in expected[:-1]]
    assert measured.status[-1] == "multiple" and np.isnan(measured.rating[-1])
    assert ninefold.rate(texts[0], scale=scale).rating == measured.rating[0]


def test_only_the_scale_of_guesses_takes_other_shapes():
    small = "..4..32.3..41..."
    assert ninefold.rate(small, scale="guesses").rating == 0
    for scale in ["se", "depth", "backdoor"]:
        with pytest.raises(ValueError, match=f"the scale {scale} takes classic 9x9 clues, not 4x4"):
            ninefold.rate(small, scale=scale)


def test_the_scale_of_sudoku_explainer_is_the_commands(command, loose, tmp_path):
    texts = ninefold.to_text(loose[:40])
    rated = ninefold.rate([*texts, EMPTY], scale="se")
    expected = command("rate", "--scale", "se", saved(tmp_path / "puzzles.txt", texts))
    numbers = zip(rated.rating[:-1], rated.pearl, rated.diamond, strict=False)
    assert ["/".join(map(str, three)) for three in numbers] == expected
    assert rated.status[-1] == "multiple" and np.isnan(rated.rating[-1])


def test_a_bad_puzzle_raises_or_is_left_out_with_a_warning(loose):
    texts = [ninefold.to_text(loose[0]), EMPTY, "12345"]
    with pytest.raises(ValueError, match="row 1: it has more than one solution"):
        hunt.expand(texts[:2])
    with pytest.warns(UserWarning, match="row 1: it has more than one solution; row 2: ") as caught:
        minimal = hunt.minimize(texts, errors="warn")
    assert caught[0].filename == __file__
    assert (minimal[0] == hunt.minimize(texts[0])).all() and not minimal[1:].any()
    with pytest.warns(UserWarning, match="row 0"):
        assert (hunt.near(texts[::-1], errors="warn") == hunt.near(texts[0])).all()
    with pytest.raises(ValueError, match="hunting takes classic 9x9 clues, not 4x4"):
        hunt.near("." * 16)


def test_too_large_a_request_is_refused(loose):
    with pytest.raises(ValueError, match=r"row 0: its neighbourhood has about .* see max_bases"):
        hunt.near(loose[:2], remove=5, add=5)
    full = ninefold.solve(loose[0]).grids
    with pytest.raises(ValueError, match="81 redundant clues"):
        hunt.all_minimal(full)
    assert hunt.all_minimal(full, limit=3).shape == (3, 81)


def test_known_puzzles_are_left_out_in_any_orientation(loose, tmp_path):
    forms = hunt.near(loose[0])
    known = ninefold.shuffle(forms[10:], seed=1)
    for catalogue in [known, saved(tmp_path / "known.txt", ninefold.to_text(known))]:
        assert (hunt.near(loose[0], known=catalogue) == forms[:10]).all()


def test_a_seed_with_several_solutions_can_be_completed(loose):
    puzzle = hunt.minimize(loose[0])
    reduced = puzzle.copy()
    reduced[np.flatnonzero(puzzle)[0]] = 0
    forms = hunt.near(reduced, remove=0, any_seed=True)
    assert (forms == ninefold.canon(puzzle)).all(axis=1).any()


@pytest.fixture
def interruptible():
    """Python ignores Ctrl-C if it is started with `&`."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_keeps_the_finds(loose, interruptible):
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.warns(UserWarning, match="interrupted"):
        found = hunt.search(loose[:5], "slowest", strategy="bitboard", time=600, keep=4)
    assert ninefold.solve(found.puzzles, strategy="bitboard").nodes.tolist() == list(found.scores)
    assert len(found.scores) == 4


def test_patterns(loose):
    marks = loose[0] > 0
    text = "".join("x" if mark else "." for mark in marks)
    made = ninefold.generate(3, seed=1, pattern=text)
    assert ((made > 0) == marks).all()
    assert (ninefold.generate(3, seed=1, pattern=marks) == made).all()
    form = ninefold.canon(text, pattern=True)
    assert form.sum() == 29
    assert (ninefold.canon(ninefold.shuffle(made, seed=2), pattern=True) == form).all()
    with pytest.warns(UserWarning, match="pattern=True"):
        ninefold.canon([text])


def test_generate_and_trace_take_the_explainers_scale():
    puzzles = ninefold.generate(3, seed=1, se=(7.0, 7.3))
    ratings = ninefold.rate(puzzles, scale="se").rating
    assert ((ratings >= 7.0) & (ratings <= 7.3)).all()
    traces = ninefold.trace(puzzles, scale="se")
    assert [max(step["score"] for step in it["steps"]) for it in traces] == ratings.tolist()
    wing = ninefold.generate(1, seed=1, technique="xy-wing")
    assert ninefold.rate(wing, scale="se").technique.tolist() == ["xy-wing"]
    with pytest.raises(ValueError, match=r"no puzzle has a rating of 1\.3"):
        ninefold.generate(1, se=1.3)
    with pytest.raises(TypeError, match="se is a rating"):
        ninefold.generate(1, se="7-8")


def test_the_hardest_finds_come_with_their_ratings_and_without_known_ones():
    start = ninefold.generate(3, seed=1)
    found = hunt.search(start, "hardest", rounds=1, keep=5)
    ratings = found.ratings[:, 0].tolist()
    assert ratings == sorted(ninefold.rate(found.puzzles, scale="se").rating, reverse=True)
    others = hunt.search(start, "hardest", rounds=1, keep=5, known=found.puzzles)
    assert len({bytes(it) for it in [*found.puzzles, *others.puzzles]}) == 10
