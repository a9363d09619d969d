#!/usr/bin/env python3
"""Times whole commands on one data set in each format, beside polars and an older ninefold.

The commands of a group take turns. It prints their medians, and each one's ratio to the first.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

#: It writes the table as other programs do: with pyarrow's usual row groups, and with Snappy.
WRITE_TABLES = """
import pyarrow as pa, pyarrow.feather, pyarrow.parquet, polars
puzzles, solutions = (open(name).read().split() for name in ("minimal.txt", "solutions.txt"))
table = pa.table({"puzzle": puzzles, "solution": solutions, "number": range(len(puzzles))})
pa.parquet.write_table(table, "minimal.parquet")
pa.feather.write_feather(table, "minimal.arrow", compression="uncompressed")
polars.from_arrow(table).write_csv("minimal.csv")
"""

#: It prints the seconds without the start of Python. Like ninefold, it waits for the disk.
CONVERT_BY_POLARS = """
import os, sys, time, polars
start, name = time.perf_counter(), sys.argv[1]
texts = {"puzzle": polars.String, "solution": polars.String}
is_csv = name.endswith("csv")
frame = polars.scan_csv(name, schema_overrides=texts) if is_csv else polars.scan_parquet(name)
frame.sink_parquet("out.parquet", compression="snappy")
os.fsync(os.open("out.parquet", os.O_RDONLY))
print(time.perf_counter() - start, file=sys.stderr)
"""

#: The commands that are compared, by their names.
Group = dict[str, list[str]]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost_of(command: list[str]) -> Cost:
    """A command that prints a number to its standard error has timed itself."""
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        messages.seek(0)
        said = messages.read().decode()
    if status != 0:
        sys.exit(f"{' '.join(command)} has failed: {said}")
    return Cost(float(said or seconds), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def compare(group: Group, rounds: int) -> None:
    costs: dict[str, list[Cost]] = {name: [] for name in group}
    for number in range(rounds):
        for name in list(group)[:: -1 if number % 2 else 1]:
            costs[name].append(cost_of(group[name]))
    first = next(iter(costs.values()))
    for name, own in costs.items():
        seconds, cpu_seconds, megabytes = map(statistics.median, zip(*own))
        ratio = statistics.median(a.seconds / b.seconds for a, b in zip(own, first))
        cpu_ratio = statistics.median(a.cpu_seconds / b.cpu_seconds for a, b in zip(own, first))
        print(
            f"{name:<36}{seconds:7.3f} s {ratio:5.2f}   "
            f"CPU {cpu_seconds:7.3f} s {cpu_ratio:5.2f} {megabytes:6.0f} MB"
        )
    print(flush=True)


def write_inputs(ninefold: str, rows: int) -> None:
    for arguments in [
        f"generate -n {rows} --seed 1 -o minimal.txt",
        f"generate -n {rows} --seed 1 --clues 36 -o easy.txt",
        "solve minimal.txt -o solutions.txt",
        "convert easy.txt --add solution,clues -o easy.csv",
        "convert easy.txt -o easy.npy",
        *(f"convert minimal.txt -o minimal.{end}" for end in ("npy", "txt.gz", "txt.zst")),
    ]:
        subprocess.run([ninefold, *arguments.split(), "-q"], check=True)
    subprocess.run([sys.executable, "-c", WRITE_TABLES], check=True)


def groups(ninefold: str, older: str | None, threads: int) -> list[Group]:
    def command(binary: str, arguments: str) -> list[str]:
        return [binary, *arguments.split(), "-q", "-j", str(threads)]

    ends = ["txt", "npy", "csv", "parquet", "arrow", "txt.zst", "txt.gz"]
    all_groups = [
        {f"solve minimal.{end}": command(ninefold, f"solve minimal.{end}") for end in ends}
    ]
    for name in ("minimal.parquet", "minimal.csv"):
        ours = command(ninefold, f"convert {name} -o out.parquet")
        polars = [sys.executable, "-c", CONVERT_BY_POLARS, name]
        all_groups.append({f"polars on {name}": polars, f"convert {name}": ours})
    jobs = [f"solve {kind}.{end}" for kind in ("easy", "minimal") for end in ends[:3]]
    for job in [*jobs, "check minimal.csv", "check minimal.parquet"]:
        before = {f"{job}, older": command(older, job)} if older else {}
        all_groups.append({**before, job: command(ninefold, job)})
    return all_groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ninefold", type=Path, help="a release build")
    parser.add_argument("--older", type=Path, help="another build, to compare with")
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    ninefold = str(options.ninefold.absolute())
    older = str(options.older.absolute()) if options.older else None
    os.environ["POLARS_MAX_THREADS"] = str(options.threads)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_inputs(ninefold, options.rows)
        for group in groups(ninefold, older, options.threads):
            compare(group, options.rounds)


if __name__ == "__main__":
    main()
