"""Further rules, and Latin squares."""

import ninefold
import numpy as np
import pytest


@pytest.mark.parametrize("rules", ["windoku", ["anti-knight", "diagonal"], "latin"])
def test_each_call_takes_the_rules(rules):
    puzzles = ninefold.generate(4, seed=1, rules=rules)
    solutions = ninefold.solve(puzzles, rules=rules).grids
    assert solutions.all()
    assert not ninefold.solve(puzzles).grids.any()
    images, labels = ninefold.shuffle(puzzles, solutions, seed=1, rules=rules)
    assert ((images > 0) != (puzzles > 0)).any()
    assert (ninefold.solve(images, rules=rules).grids == labels).all()


@pytest.mark.parametrize("size", [5, 7, 8])
def test_a_latin_square_is_known_by_its_size(size):
    puzzles = ninefold.generate(50, seed=1, size=size, rules="latin")
    squares = ninefold.solve(puzzles.reshape(-1, size, size), rules="latin").grids
    for axis in (1, 2):
        assert (np.sort(squares, axis).swapaxes(axis, 2) == np.arange(1, size + 1)).all()
    texts = ninefold.to_text(puzzles, rules="latin")
    assert (ninefold.solve(texts, rules="latin").grids == squares.reshape(50, -1)).all()


def test_an_invalid_row_among_small_grids_spares_the_others():
    puzzles = ninefold.generate(3, seed=1, box=(2, 3))
    expected = ninefold.solve(puzzles, box=(2, 3)).grids
    puzzles[1, 0], expected[1] = 7, 0
    assert (ninefold.solve(puzzles, box=(2, 3), errors="status").grids == expected).all()


def test_requests_that_cannot_be_met_say_why():
    with pytest.raises(ValueError, match="there is no rule"):
        ninefold.generate(1, rules="knight")
    with pytest.raises(ValueError, match="no way to fill"):
        ninefold.generate(1, size=4, rules="anti-king")
    with pytest.raises(ValueError, match="clues, of which"):
        ninefold.generate(1, size=36, timeout=0.05)
