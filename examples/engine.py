#!/usr/bin/env python3
"""A small contestant for `ninefold bench --engine`.

    ninefold bench datasets/easy.txt --puzzles 200 \
        --engine 'python=python3 examples/engine.py' --engine-flushes python

It reads one puzzle per line, and writes the solution, NO SOLUTION or MULTIPLE SOLUTIONS.
"""

import sys
from collections.abc import Iterator
from itertools import islice


def units(cell: int) -> set[int]:
    row, column = divmod(cell, 9)
    return {row, 9 + column, 18 + row // 3 * 3 + column // 3}


PEERS = [[b for b in range(81) if b != a and units(a) & units(b)] for a in range(81)]


def candidates(grid: str, cell: int) -> set[str]:
    return set("123456789") - {grid[peer] for peer in PEERS[cell]}


def solutions(grid: str) -> Iterator[str]:
    blanks = [cell for cell in range(81) if grid[cell] == "."]
    if not blanks:
        yield grid
        return
    cell = min(blanks, key=lambda blank: len(candidates(grid, blank)))
    for digit in sorted(candidates(grid, cell)):
        yield from solutions(grid[:cell] + digit + grid[cell + 1 :])


def answer(puzzle: str) -> str:
    if any(clue != "." and clue not in candidates(puzzle, i) for i, clue in enumerate(puzzle)):
        return "NO SOLUTION"
    found = list(islice(solutions(puzzle), 2))
    if len(found) == 1:
        return found[0]
    return "MULTIPLE SOLUTIONS" if found else "NO SOLUTION"


if __name__ == "__main__":
    for line in sys.stdin:
        print(answer(line.strip()), flush=True)
