"""Replays traces by the rules of Sudoku alone. It shares no code with what makes them.

To check a whole corpus:

    ninefold solve -q FILE > solutions.txt
    ninefold trace -q FILE | python bindings/python/tests/replay.py solutions.txt
"""

import json
import sys
from collections import Counter
from functools import cache
from math import isqrt
from pathlib import Path

SYMBOLS = "123456789ABCDEFG"
SUBSET_SIZES = {"pair": 2, "triple": 3, "quad": 4}
FISH_SIZES = {"locked-candidates": 1, "x-wing": 2, "swordfish": 3, "jellyfish": 4}


@cache
def units_of(box, diagonal):
    """The cells of each unit by its name, and the peers of each cell."""
    size, units = box[0] * box[1], {}
    for row in range(1, size + 1):
        for column in range(1, size + 1):
            number = (row - 1) // box[0] * box[0] + (column - 1) // box[1] + 1
            names = [f"row {row}", f"column {column}", f"box {number}"]
            names += ["diagonal 1"] * (diagonal and row == column)
            names += ["diagonal 2"] * (diagonal and row + column == size + 1)
            for name in names:
                units.setdefault(name, set()).add((row, column))
    cells = set().union(*units.values())
    peers = {it: set().union(*(u for u in units.values() if it in u)) - {it} for it in cells}
    return units, peers


def grid_of(text):
    size = isqrt(len(text))
    cells = [(at // size + 1, at % size + 1) for at in range(len(text))]
    return {cell: SYMBOLS.index(it) + 1 for cell, it in zip(cells, text, strict=True) if it != "."}


def marks_of(candidates):
    return {((row, column), digit) for row, column, digit in candidates}


class Board:
    """The placed digits, and the open marks. A mark is a cell and a digit."""

    def __init__(self, puzzle, box, diagonal):
        self.units, self.peers = units_of(box, diagonal)
        self.digits = range(1, box[0] * box[1] + 1)
        self.open = {(cell, digit) for cell in self.peers for digit in self.digits}
        self.placed, self.guesses, self.is_stuck = {}, [], False
        for mark in grid_of(puzzle).items():
            self.place(mark)

    def place(self, mark):
        assert mark in self.open
        cell, digit = mark
        self.placed[cell] = digit
        self.open -= self.marks([cell], self.digits) | self.marks(self.peers[cell], [digit])

    def marks(self, cells, digits):
        return {(cell, digit) for cell in cells for digit in digits} & self.open

    def digits_of(self, cell):
        return {digit for _, digit in self.marks([cell], self.digits)}

    def lacks(self, unit, digit):
        return all(self.placed.get(cell) != digit for cell in unit)

    def take(self, step):
        name, because = step["technique"], step["because"]
        place, remove = marks_of(step["place"]), marks_of(step["remove"])
        cells, digits = [tuple(it) for it in because["cells"]], set(because["digits"])
        units = [self.units[it] for it in because["units"]]
        assert self.is_stuck == (name == "undo")
        assert len(place) == (name in ("hidden-single", "naked-single", "guess"))
        assert bool(remove) == (not place and name != "contradiction")
        if name == "undo":
            guess, self.open, placed = self.guesses.pop()
            assert remove == {guess} and set(cells) == set(self.placed) - set(placed)
            self.placed, self.is_stuck = placed, False
        elif name == "contradiction":
            self.check_contradiction(cells, digits, units)
            self.is_stuck = True
        elif name == "guess":
            self.guesses.append((*place, set(self.open), dict(self.placed)))
        elif name == "naked-single":
            assert len(cells) == 1 and place == self.marks(cells, self.digits)
        elif name == "hidden-single":
            assert len(units) == len(digits) == 1 and place == self.marks(units[0], digits)
        elif name in FISH_SIZES:
            cover = [self.units[it] for it in because["cover"]]
            assert len(units) == len(cover) == FISH_SIZES[name]
            assert remove <= self.lost_to_fish(cells, digits, units, cover)
        elif name in ("xy-wing", "xyz-wing"):
            assert remove <= self.lost_to_wing(cells, digits, len(name) - len("-wing"))
        elif name.endswith("chain"):
            assert remove == {self.refuted_by(because["links"], name)}
        else:
            kind, size = name.split("-")
            assert len(cells) == len(digits) == SUBSET_SIZES[size]
            assert remove <= self.lost_to_subset(set(cells), digits, *units, kind)
        assert remove <= self.open
        self.open -= remove
        for mark in place:
            assert cells == [mark[0]] and mark[1] in digits
            self.place(mark)

    def check_contradiction(self, cells, digits, units):
        if units:
            (unit,), (digit,) = units, digits
            assert self.lacks(unit, digit) and not self.marks(unit, digits)
        else:
            (cell,) = cells
            assert cell not in self.placed and not self.digits_of(cell)

    def lost_to_subset(self, cells, digits, unit, kind):
        assert cells <= unit and not cells & set(self.placed)
        if kind == "naked":
            assert all(self.digits_of(cell) <= digits for cell in cells)
            return self.marks(unit - cells, digits)
        assert kind == "hidden" and all(self.lacks(unit, digit) for digit in digits)
        assert not self.marks(unit - cells, digits)
        return self.marks(cells, set(self.digits) - digits)

    def lost_to_fish(self, cells, digits, bases, covers):
        (digit,) = digits
        base, cover = set().union(*bases), set().union(*covers)
        assert len(base) == sum(map(len, bases)) and all(self.lacks(it, digit) for it in bases)
        assert {cell for cell, _ in self.marks(base, digits)} == set(cells) <= cover
        return self.marks(cover - base, digits)

    def lost_to_wing(self, cells, digits, pivot_size):
        pivot, *pincers = cells
        of_pivot, first, second = map(self.digits_of, cells)
        (common,) = first & second
        assert (len(of_pivot), len(first), len(second)) == (pivot_size, 2, 2)
        assert of_pivot - {common} == first ^ second and digits == first | second
        assert set(pincers) <= self.peers[pivot]
        holders = [cell for cell in cells if common in self.digits_of(cell)]
        return self.marks(set.intersection(*(self.peers[it] for it in holders)), [common])

    def refuted_by(self, links, name):
        facts = [(*marks_of([link["candidate"]]), link["holds"]) for link in links]
        assert facts[0][1] and not links[0]["from"]
        for index, link in enumerate(links[1:], 1):
            (cell, digit), holds = facts[index]
            if link["in"] == "cell":
                members = self.marks([cell], self.digits)
            else:
                members = self.marks(self.units[link["in"]], [digit])
            assert (cell, digit) in members and all(0 <= it < index for it in link["from"])
            rivals, reasons = members - {(cell, digit)}, {facts[it] for it in link["from"]}
            if holds:
                assert reasons == {(rival, False) for rival in rivals}
            else:
                assert reasons & {(rival, True) for rival in rivals}
            assert name == "forcing-chain" or link["from"] == [index - 1]
            assert name != "x-chain" or digit == facts[0][0][1]
        assert (facts[-1][0], not facts[-1][1]) in facts
        return facts[0][0]


def in_order(steps):
    """The steps, with those that `placements` has nested in front of their placement."""
    for step in steps:
        lead = step["because"].get("steps", [])
        yield from lead
        yield {**step, "remove": []} if lead else step


def replay(trace, solution=None, box=(3, 3), diagonal=False):
    """Fails unless each step follows. `solution` is the only one, if there is one."""
    board, truth = Board(trace["puzzle"], box, diagonal), grid_of(solution or "")
    for step in in_order(trace["steps"]):
        board.take(step)
        if all(truth.get(cell) == digit for (cell, digit), _, _ in board.guesses):
            assert all(
                board.placed.get(it) == d or (it, d) in board.open for it, d in truth.items()
            )
    if trace["status"] == "none":
        assert board.is_stuck and not board.guesses
    else:
        assert len(board.placed) == len(board.peers) and truth in ({}, board.placed)
    return Counter(step["technique"] for step in in_order(trace["steps"]))


if __name__ == "__main__":
    solutions, used = Path(sys.argv[1]).read_text().split(), Counter()
    for line, solution in zip(sys.stdin, solutions, strict=True):
        used += replay(json.loads(line), solution)
    print(f"{len(solutions)} traces, {used.total()} steps: {dict(used.most_common())}")
