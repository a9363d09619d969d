"""Reads the sentences of `trace --text` back into steps, and replays them from the prompt's grid.

It shares no code with what writes them. Each reason must hold on the board as it then stands.
"""

import re
from collections import Counter

from replay import SYMBOLS, Board

CELL = r"r(\d+)c(\d+)"
UNIT = r"(?:row|column|box|diagonal) \d+"


def cells_in(text):
    return [(int(row), int(column)) for row, column in re.findall(CELL, text)]


def digits_in(text):
    words = re.findall(r"\b[1-9A-G]\b", re.sub(UNIT, "", text))
    return [SYMBOLS.index(word) + 1 for word in words]


def marks_in(clause):
    return [[*cell, digit] for cell in cells_in(clause) for digit in digits_in(clause)]


def follow_chain(board, reason):
    """Returns the mark that it refutes. Each fact must follow from earlier ones by one rule."""
    body = reason.removeprefix("if ").removesuffix(", which is a contradiction")
    facts = [(*cells_in(it), *digits_in(it), " not " not in it) for it in body.split(", ")]
    for index, (cell, digit, holds) in enumerate(facts[1:], 1):
        groups = [board.marks([cell], board.digits)]
        groups += [board.marks(unit, [digit]) for unit in board.units.values() if cell in unit]
        rivals = [{(*it, not holds) for it in group - {(cell, digit)}} for group in groups]
        earlier = set(facts[:index])
        assert any(group <= earlier if holds else group & earlier for group in rivals), reason
    assert facts[0][2] and (*facts[-1][:2], not facts[-1][2]) in facts
    return facts[0][:2]


def take(board, sentence):
    """Returns the name of the technique."""
    title, rest = sentence.removesuffix(".").split(": ")
    reason, _, conclusion = rest.partition(", so ")
    name = title.lower().replace(" ", "-")
    clauses = conclusion.split("; ")
    place = [mark for it in clauses if " not " not in it for mark in marks_in(it)]
    remove = [mark for it in clauses if " not " in it for mark in marks_in(it)]
    if name.endswith("chain"):
        cell, digit = follow_chain(board, reason)
        assert remove == [[*cell, digit]]
        board.open.remove((cell, digit))
        return name

    base, _, cover = reason.partition(" can only be in ")
    because = {
        "cells": cells_in(reason),
        "digits": digits_in(reason) or [digit for *_, digit in place],
        "units": re.findall(UNIT, base),
        "cover": re.findall(UNIT, cover),
    }
    if cover:
        cells = set().union(*(board.units[unit] for unit in because["units"]))
        because["cells"] = [cell for cell, _ in board.marks(cells, because["digits"])]
    board.take({"technique": name, "place": place, "remove": remove, "because": because})
    return name


def replay_text(text, box=(3, 3), diagonal=False):
    """Fails unless the steps lead to the answer. Returns that, and the techniques that were used."""
    _, puzzle, _, completion = text.split("\n\n")
    steps, answer = completion.removesuffix("</answer>").split("<answer>")
    board = Board("".join(puzzle.split()), box, diagonal)
    used = Counter(take(board, it) for it in re.split(r"(?<=\.)\s", steps) if it)
    reached = "".join(SYMBOLS[digit - 1] for _, digit in sorted(board.placed.items()))
    assert reached == "".join(answer.split())
    return reached, used
