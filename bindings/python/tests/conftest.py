"""Puzzles with known answers, and the command whose answers the package must give."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[3]

#: The command that the debug build made, or NINEFOLD.
BINARY = Path(os.environ.get("NINEFOLD", ROOT / "target/debug/ninefold")).absolute()

PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLUTION = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
TWO_SOLUTIONS = "53467891267219534819834256785976.42.42685.79.713924856961537284287419635345286179"
NO_SOLUTION = "12345678.........9".ljust(81, ".")
CLASH = "55".ljust(81, ".")


def digits(text):
    return np.array([0 if symbol == "." else int(symbol) for symbol in text], np.uint8)


def pencilmarks(text):
    return "".join(d if clue in (".", d) else "." for clue in text for d in "123456789")


@pytest.fixture(scope="session")
def command():
    """Runs the command, and returns its lines."""

    def run(*arguments):
        done = subprocess.run(
            [BINARY, *arguments, "-q"], capture_output=True, text=True, check=False
        )
        assert done.returncode in (0, 1), done.stderr
        return done.stdout.splitlines()

    return run
