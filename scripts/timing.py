"""Times commands in turn, and lays out figures as Markdown. It is a part of speed.py."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float


def cost_of(command: str) -> Cost:
    """Runs a line of shell. One that prints only a number to standard error has timed itself."""
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, shell=True, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        messages.seek(0)
        said = messages.read().decode().strip()
    if status != 0:
        sys.exit(f"{command} has failed: {said}")
    seconds = float(said) if said.replace(".", "", 1).isdigit() else seconds
    return Cost(seconds, usage.ru_utime + usage.ru_stime)


def in_turn(commands: Mapping[str, str], rounds: int) -> dict[str, Cost]:
    """The median cost of each command, by its name. Every other round runs them backwards."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for number in range(rounds):
        for name in list(commands)[:: -1 if number % 2 else 1]:
            costs[name].append(cost_of(commands[name]))
    return {name: Cost(*map(statistics.median, zip(*own))) for name, own in costs.items()}


def duration(seconds: float) -> str:
    """With two or three digits, as in `0.24 µs`, `13 ms` or `150 µs`."""
    units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)]
    unit, size = next((it for it in units if seconds >= it[1]), units[-1])
    return f"{rounded(seconds / size)} {unit}"


def rounded(number: float) -> str:
    return f"{number:.0f}" if number >= 9.95 else f"{number:#.2g}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """All columns but the first hold figures."""
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
