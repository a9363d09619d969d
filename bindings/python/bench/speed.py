#!/usr/bin/env python3
"""Measures the Python package beside the Rust library, py-sudoku, and libraries called by ctypes.

Install the package and py-sudoku, and run it from the root of the repository. The contestants take
turns. Each time is a median over the rounds, and each ratio the median of the rounds' ratios.
"""

from __future__ import annotations

import argparse
import ctypes
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ninefold
import numpy as np
from numpy.typing import NDArray
from sudoku import Sudoku

#: The puzzles of a pass that makes one call for each.
SINGLE_CALLS = 20_000
PY_SUDOKU_CALLS = 100


@dataclass
class Contestant:
    name: str
    puzzles: int
    #: Makes one pass, and returns its seconds.
    run: Callable[[], float]
    #: The contestant to which its ratio refers.
    beside: str | None = None


def timed(job: Callable[[], object]) -> Callable[[], float]:
    def run() -> float:
        started = time.perf_counter()
        result = job()
        seconds = time.perf_counter() - started
        del result
        return seconds

    return run


def isomorphs(path: Path, count: int) -> NDArray[np.uint8]:
    puzzles = ninefold.read(path)
    return ninefold.shuffle(np.resize(puzzles, (count, 81)), seed=1)


def ask(rust: subprocess.Popen[str], job: str) -> float:
    assert rust.stdin and rust.stdout
    print(job, file=rust.stdin, flush=True)
    return float(rust.stdout.readline())


def through_ctypes(library: str, texts: list[str]) -> Callable[[], float]:
    """`library` is PATH:SYMBOL of a function with tdoku's signature."""
    path, symbol = library.rsplit(":", 1)
    function = getattr(ctypes.CDLL(path), symbol)
    size, text = ctypes.c_size_t, ctypes.c_char_p
    function.argtypes = [text, size, ctypes.c_uint32, text, ctypes.POINTER(size)]
    function.restype = size
    solution, guesses = ctypes.create_string_buffer(81), ctypes.pointer(size())
    lines = [line.encode() for line in texts[:SINGLE_CALLS]]
    if any(function(line, 2, 0, solution, guesses) != 1 for line in lines):
        raise SystemExit(f"{library} finds a puzzle that is not unique")

    def job() -> None:
        for line in lines:
            function(line, 2, 0, solution, guesses)

    return timed(job)


def solving(
    rust: subprocess.Popen[str], easy: NDArray[np.uint8], texts: list[str], libraries: list[str]
) -> list[Contestant]:
    all_contestants = []
    for threads in (1, 2):
        base = f"Rust, threads={threads}"
        solve = partial(ninefold.solve, threads=threads)
        all_contestants += [
            Contestant(base, len(easy), partial(ask, rust, f"batch {threads}")),
            Contestant(
                f"uint8 array, threads={threads}", len(easy), timed(partial(solve, easy)), base
            ),
            Contestant(
                f"strings, threads={threads}", len(easy), timed(partial(solve, texts)), base
            ),
        ]

    def strings() -> None:
        for text in few:
            ninefold.solve(text)

    def strings_with_grids() -> None:
        for text in few:
            _ = ninefold.solve(text).grids

    def py_sudoku() -> None:
        for board in boards:
            Sudoku(3, 3, board=board).solve()

    base, few, boards = (
        "Rust, one string",
        texts[:SINGLE_CALLS],
        easy[:PY_SUDOKU_CALLS].reshape(-1, 9, 9).tolist(),
    )
    all_contestants += [
        Contestant(base, len(few), partial(ask, rust, f"singly {len(few)}")),
        Contestant("one string", len(few), timed(strings), base),
        Contestant("one string, and its .grids", len(few), timed(strings_with_grids), base),
        Contestant("py-sudoku, any solution", len(boards), timed(py_sudoku), base),
    ]
    for library in libraries:
        name = f"ctypes, {library.rsplit(':', 1)[1]}"
        all_contestants.append(Contestant(name, len(few), through_ctypes(library, texts), base))
    return all_contestants


def shuffling(minimal: NDArray[np.uint8]) -> list[Contestant]:
    def singles() -> None:
        for puzzle, _ in pairs:
            ninefold.solve(puzzle)

    def single_pairs() -> None:
        for seed, (puzzle, solution) in enumerate(pairs):
            ninefold.shuffle(puzzle, solution, seed=seed)

    solutions = ninefold.solve(minimal).grids
    pairs = list(zip(minimal[:SINGLE_CALLS], solutions))
    solve = partial(ninefold.solve, minimal, threads=1)
    shuffle = partial(ninefold.shuffle, minimal, solutions, seed=1, threads=1)
    return [
        Contestant("solve minimal", len(minimal), timed(solve)),
        Contestant("shuffle pairs", len(minimal), timed(shuffle), "solve minimal"),
        Contestant("solve one minimal array", len(pairs), timed(singles)),
        Contestant("shuffle one pair", len(pairs), timed(single_pairs), "solve one minimal array"),
    ]


def report(contestants: list[Contestant], rounds: int) -> None:
    times: dict[str, list[float]] = {it.name: [] for it in contestants}
    for number in range(rounds):
        for it in contestants[:: -1 if number % 2 else 1]:
            times[it.name].append(it.run() / it.puzzles * 1e6)
    print(f"{'':40}{'µs a puzzle':>12}{'ratio':>9}{'µs more':>10}")
    for it in contestants:
        line = f"{it.name:40}{statistics.median(times[it.name]):12.3f}"
        if it.beside:
            pairs = list(zip(times[it.name], times[it.beside]))
            line += f"{statistics.median(own / base for own, base in pairs):9.2f}"
            line += f"{statistics.median(own - base for own, base in pairs):10.2f}"
        print(line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--easy", type=Path, default=Path("datasets/easy.txt"))
    parser.add_argument("--minimal", type=Path, default=Path("datasets/minimal.txt"))
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument(
        "--library",
        action="append",
        default=["target/release/libninefold.so:ninefold_solve_one"],
        metavar="PATH:SYMBOL",
        help="another function with tdoku's signature",
    )
    arguments = parser.parse_args()
    build = (
        "cargo build --quiet --release -p ninefold-c -p ninefold-python --lib --example baseline"
    )
    subprocess.run(build.split(), check=True)

    easy = isomorphs(arguments.easy, arguments.rows)
    texts = ninefold.to_text(easy)
    with tempfile.NamedTemporaryFile("w") as file:
        print(*texts, sep="\n", file=file, flush=True)
        baseline, pipe = ["target/release/examples/baseline", file.name], subprocess.PIPE
        with subprocess.Popen(baseline, stdin=pipe, stdout=pipe, text=True) as rust:
            contestants = solving(rust, easy, texts, arguments.library)
            contestants += shuffling(isomorphs(arguments.minimal, arguments.rows))
            report(contestants, arguments.rounds)


if __name__ == "__main__":
    main()
