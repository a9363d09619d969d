"""Traces hold up when an independent checker replays them."""

import copy
import json
import re
from collections import Counter

import ninefold
import pandas as pd
import pyarrow.parquet as pq
import pytest
from conftest import CLASH, NO_SOLUTION, PUZZLE, ROOT, SOLUTION, TWO_SOLUTIONS
from replay import replay
from sentences import replay_text

#: Arto Inkala's puzzle of 2012.
HARDEST = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


def solutions_of(puzzles, **rules):
    return ninefold.to_text(ninefold.solve(puzzles, **rules).grids, **rules)


@pytest.fixture(scope="module")
def samples():
    """Two bundled puzzles for each hardest technique, and their solutions."""
    puzzles, chosen = [HARDEST], Counter()
    for name in ["minimal", "hard"]:
        rows = ninefold.read(ROOT / f"datasets/{name}.txt")
        for row, technique in zip(rows, ninefold.rate(rows).technique, strict=True):
            chosen[technique] += 1
            puzzles += [ninefold.to_text(row)] * (chosen[technique] <= 2)
    return puzzles, solutions_of(puzzles)


@pytest.mark.parametrize("placements", [False, True])
def test_every_step_follows_from_what_it_cites(samples, placements):
    traces = ninefold.trace(samples[0], placements=placements)
    used = sum(map(replay, traces, samples[1]), Counter())
    assert {trace["status"] for trace in traces} == {"unique"}
    assert set(used) >= {
        *("hidden-single", "naked-single", "locked-candidates", "naked-pair", "hidden-pair"),
        *("naked-triple", "hidden-triple", "x-wing", "swordfish", "xy-wing", "xyz-wing"),
        *("x-chain", "chain", "forcing-chain", "guess", "contradiction", "undo"),
    }
    for trace in traces if placements else []:
        assert [len(step["place"]) for step in trace["steps"]] == [1] * trace["puzzle"].count(".")


def test_the_checker_notices_a_step_that_is_missing_or_does_not_follow(samples):
    forged = set()
    for trace, solution in zip(ninefold.trace(samples[0]), samples[1], strict=True):
        with pytest.raises(AssertionError):
            replay({**trace, "steps": trace["steps"][:-1]}, solution)
        for index, step in enumerate(trace["steps"]):
            if step["technique"] not in forged and (step["place"] or step["remove"]):
                forged.add(step["technique"])
                wrong = copy.deepcopy(trace)
                mark = (wrong["steps"][index]["place"] or wrong["steps"][index]["remove"])[0]
                mark[2] = mark[2] % 9 + 1
                with pytest.raises(AssertionError):
                    replay(wrong)
    assert len(forged) > 12


@pytest.mark.parametrize(
    "rules",
    [
        {"box": (2, 2)},
        {"box": (2, 3)},
        {"box": (3, 2), "diagonal": True},
        {"box": (2, 4)},
        {"box": (3, 3), "diagonal": True},
    ],
)
def test_other_shapes(rules):
    puzzles = ninefold.generate(10, seed=1, **rules)
    traces = ninefold.trace(puzzles, **rules)
    for trace, solution in zip(traces, solutions_of(puzzles, **rules), strict=True):
        assert replay(trace, solution, **rules).total() >= trace["puzzle"].count(".")


def test_puzzles_without_one_solution_and_paths_that_are_cut():
    traces = ninefold.trace([TWO_SOLUTIONS, NO_SOLUTION, SOLUTION, CLASH])
    assert [trace["status"] for trace in traces] == ["multiple", "none", "unique", "conflict"]
    used = [replay(trace) for trace in traces[:3]]
    assert (used[0]["guess"], used[1]["contradiction"], used[2].total()) == (1, 1, 0)
    cut = ninefold.trace(PUZZLE, max_steps=5)
    assert (cut["status"], cut["steps"]) == ("limit", ninefold.trace(PUZZLE)["steps"][:5])


def test_the_command_writes_the_same(samples, command, tmp_path):
    (tmp_path / "in.txt").write_text("\n".join(samples[0]))
    written = [json.loads(line) for line in command("trace", tmp_path / "in.txt", "--placements")]
    assert written == ninefold.trace(samples[0], placements=True)


@pytest.mark.parametrize("placements", [False, True])
def test_the_sentences_lead_to_the_solution(samples, placements):
    rows = ninefold.trace(samples[0], text=True, placements=placements)
    replayed = [replay_text(row["text"]) for row in rows]
    assert [reached for reached, _ in replayed] == samples[1]
    used = sum(map(replay, ninefold.trace(samples[0]), samples[1]), Counter())
    assert sum((own for _, own in replayed), Counter()) == used


@pytest.mark.parametrize(("box", "clues"), [((2, 2), None), ((2, 3), None), ((4, 4), 110)])
def test_the_sentences_of_other_shapes_lead_to_the_solution(box, clues):
    rules = {"box": box, "diagonal": box == (2, 3)}
    puzzles = ninefold.generate(5, seed=1, clues=clues, **rules)
    reached = [
        replay_text(it["text"], **rules)[0] for it in ninefold.trace(puzzles, text=True, **rules)
    ]
    assert reached == solutions_of(puzzles, **rules)


def test_the_reader_of_sentences_notices_a_forged_one():
    text = ninefold.trace(PUZZLE, text=True)["text"]
    first = next(line for line in text.splitlines() if line.startswith("Hidden single"))
    for forged in ["", re.sub(r"in box \d", "in box 9", first)]:
        with pytest.raises(AssertionError):
            replay_text(text.replace(first + "\n", forged and forged + "\n"))


def test_chat_is_the_same_text_and_streams_to_a_file(tmp_path):
    frame = pd.DataFrame({"id": [1, 2, 3], "puzzle": [PUZZLE, HARDEST, NO_SOLUTION]})
    with pytest.raises(ValueError, match="has no solution"):
        ninefold.trace(frame, tmp_path / "chat.parquet", chat=True)
    assert not list(tmp_path.iterdir())
    flags = {"chat": True, "errors": "skip", "where": "steps<100"}
    assert ninefold.trace(frame, tmp_path / "chat.parquet", **flags) == 1
    (row,) = pq.read_table(tmp_path / "chat.parquet").to_pylist()
    assert [row] == ninefold.trace(frame, **flags) and row["id"] == 1
    contents = [row[name][0]["content"] for name in ("prompt", "completion")]
    assert "\n\n".join(contents) == ninefold.trace(PUZZLE, text=True)["text"]
    assert ninefold.reward(PUZZLE, row["completion"], answer_tag="answer") == 1.0
    assert ninefold.trace(HARDEST, where="steps<100") is None
