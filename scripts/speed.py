#!/usr/bin/env python3
"""Measures every figure of docs/speed.md on this machine, and writes them into that page.

The Python that runs it needs the packages ninefold, pyarrow and polars. Peers must be built
already, and one that is not given is left out. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import random
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import ninefold
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet
from timing import Cost, cost_of, duration, in_turn, rounded, table

ROOT = Path(__file__).absolute().parents[1]
PAGE = ROOT / "docs/speed.md"

#: The rows of the files on which formats and data-set tools are timed.
ROWS = 1_000_000

#: Each corpus gets as many isomorphs as our command solves in this time. A peer takes far longer.
SECONDS_PER_PASS = 0.025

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


def run(line: str) -> str:
    return subprocess.run(line, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout


def records_in(path: Path | str) -> int:
    return run(f"ninefold convert -q {shlex.quote(str(path))} --to line").count("\n")


def bench(flags: str, rounds: int) -> dict[tuple[str, str], float]:
    """The seconds for each puzzle, by corpus and contestant. `bench` checks every answer."""
    common = f"--mode unique -j 1 --rounds {rounds} --latency-passes 0 --out run --force"
    run(f"ninefold bench -q {flags} {common}")
    with open("run/summary.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {
        (Path(row["corpus"]).stem, row["contestant"]): float(row["ns_per_puzzle"]) / 1e9
        for row in rows
    }


def libraries(options: argparse.Namespace) -> str:
    functions = [
        ("tdoku", options.tdoku, "TdokuSolverDpllTriadSimd"),
        ("sudoku-crate", options.sudoku_crate, "solve"),
    ]
    flags = [f"--library={name}={path}:{symbol}" for name, path, symbol in functions if path]
    return shlex.join(flags)


def whole_command(options: argparse.Namespace) -> str:
    ours = {"ninefold": "", "ninefold-avx2": "--simd avx2"}
    engines = [f"--engine={name}=ninefold solve -q -j 1 {it} {{in}}" for name, it in ours.items()]
    times: dict[tuple[str, str], float] = {}
    for corpus in options.corpora:
        path = shlex.quote(str(corpus))
        verdicts = run(f"ninefold solve -q {path}")
        seconds = min(cost_of(f"ninefold solve -q -j 1 {path}").seconds for _ in range(3))
        seconds -= min(cost_of("ninefold --version").seconds for _ in range(3))
        count = round(SECONDS_PER_PASS * verdicts.count("\n") / max(seconds, 1e-3))
        flags = [*engines, f"--puzzles={count}"]
        # Schoku does not say when a puzzle has no solution, or several.
        if options.schoku and "SOLUTION" not in verdicts:
            command = f"{shlex.quote(str(options.schoku))} -t1 -rM {{in}} {{out}}"
            flags += [f"--engine=Schoku={command}", "--no-probe=Schoku"]
        times |= bench(f"{path} -s none {shlex.join(flags)} {libraries(options)}", options.rounds)

    corpora = [corpus.stem for corpus in options.corpora]
    peers = sorted({name for _, name in times} - set(ours), key=str.lower)
    rows = [
        [name, *(rounded(1e6 * times[it, name]) if (it, name) in times else "" for it in corpora)]
        for name in [*ours, *peers]
    ]
    for name in ours if peers else []:
        best = {it: min(times[it, peer] for peer in peers if (it, peer) in times) for it in corpora}
        leads = [f"**{best[it] / times[it, name]:.1f}**" for it in corpora]
        rows.append([f"**Lead of {name}**", *leads])
    return table(["µs for each puzzle", *corpora], rows)


def strategies(options: argparse.Namespace) -> str:
    paths = shlex.join(map(str, options.corpora))
    flags = f"{paths} -s lanes,wide,bitboard,dlx,sat {libraries(options)} --puzzles 300"
    times = bench(flags, options.rounds)
    run(f"ninefold report run --chart {shlex.quote(str(PAGE.with_suffix('.svg')))}")
    corpora = [corpus.stem for corpus in options.corpora]
    names = sorted({name for _, name in times}, key=lambda it: times[corpora[-1], it])
    rows = [[name, *(rounded(1e6 * times[it, name]) for it in corpora)] for name in names]
    return table(["µs for each puzzle", *corpora], rows)


def write_tables() -> None:
    """Parquet and Arrow are written as other programs write them."""
    if Path("all.csv").exists():
        return
    run(f"ninefold generate -q -n {ROWS} --seed 1 --add solution,clues -o all.csv")
    for ending in ("txt", "npy", "txt.gz", "txt.zst"):
        run(f"ninefold convert -q all.csv -o all.{ending}")
    as_text = pyarrow.csv.ConvertOptions(column_types={"puzzle": "string", "solution": "string"})
    whole = pyarrow.csv.read_csv("all.csv", convert_options=as_text)
    pyarrow.parquet.write_table(whole, "all.parquet")
    pyarrow.feather.write_feather(whole, "all.arrow", compression="uncompressed")


def cost_table(title: str, costs: dict[str, Cost]) -> str:
    rows = [[name, f"{it.seconds:.2f} s", f"{it.cpu_seconds:.2f} s"] for name, it in costs.items()]
    return table([title, "Time", "CPU time"], rows)


def formats(options: argparse.Namespace) -> str:
    write_tables()
    names = {"txt": "Lines", "npy": "`.npy`", "csv": "CSV", "arrow": "Arrow"}
    names |= {"parquet": "Parquet", "txt.zst": "Lines in zstd", "txt.gz": "Lines in gzip"}
    commands = {"Lines, on one thread": "ninefold solve -q -j 1 all.txt"}
    commands |= {name: f"ninefold solve -q -j 2 all.{ending}" for ending, name in names.items()}
    return cost_table("`solve` from", in_turn(commands, options.rounds))


def data_sets(options: argparse.Namespace) -> str:
    write_tables()
    commands = {}
    for name, path in [("CSV", "all.csv"), ("Parquet", "all.parquet")]:
        polars = shlex.join([sys.executable, "-c", CONVERT_BY_POLARS, path])
        commands[f"`convert` {name} to Parquet"] = f"ninefold convert -q -j 2 {path} -o out.parquet"
        commands[f"polars, {name} to Parquet"] = f"POLARS_MAX_THREADS=2 {polars}"
    split = "ninefold split -q -j 2 all.csv --part a.csv=rest --part b.csv=5% --by clues"
    commands |= {
        "`check` of the CSV": "ninefold check -q -j 2 all.csv",
        "`split --apart isomorphs`": f"{split} --apart isomorphs",
        "`split --apart solutions`": split,
        "`grade` of its solutions": "ninefold grade -q -j 2 all.csv --prediction solution",
    }
    return cost_table("Job", in_turn(commands, 3))


def shapes(_: argparse.Namespace) -> str:
    jigsaw = (ROOT / "datasets/shapes/jigsaw.txt").read_text().splitlines()[0].split()
    rows = []
    for name, shape, clues, count in [
        ("4x4", "--box 2x2", "", 200_000),
        ("6x6", "--box 2x3", "", 100_000),
        ("9x9", "", "", 50_000),
        ("9x9, diagonal", "--diagonal", "", 4_000),
        ("9x9, jigsaw", f"--regions {max(jigsaw, key=len)}", "", 4_000),
        ("16x16 with 120 clues", "--box 4x4", "--clues 120", 4_000),
        ("16x16", "--box 4x4", "", 50),
    ]:
        generate = f"ninefold generate -q -j 1 -n {count} --seed 1 {shape} {clues} > shape.txt"
        solve = f"ninefold solve -q -j 1 shape.txt {shape}"
        costs = in_turn({"generate": generate, "solve": solve}, 3)
        rows.append([name, *(duration(costs[it].seconds / count) for it in ("solve", "generate"))])
    return table(["Time for each puzzle", "`solve`", "`generate`"], rows)


def hooks_puzzle(size: int, dice: random.Random) -> str:
    """The sums of a grid whose hooks are filled at random."""
    rows, columns = [0] * size, [0] * size
    for hook in range(size):
        cells = [(hook, it) for it in range(hook + 1)] + [(it, hook) for it in range(hook)]
        for row, column in dice.sample(cells, hook + 1):
            rows[row] += hook + 1
            columns[column] += hook + 1
    return " ".join(map(str, [*rows, "|", *columns]))


def other_jobs(options: argparse.Namespace) -> str:
    dice, bundled = random.Random(1), shlex.quote(str(ROOT / "datasets"))
    for size in (9, 20):
        lines = [hooks_puzzle(size, dice) + "\n" for _ in range(50)]
        Path(f"hooks{size}.txt").write_text("".join(lines))
    for size in (60, 1000):
        run(f"ninefold convert -q {bundled}/minimal.txt --sample {size} -o {size}.txt")
    minimal, extreme = ROOT / "datasets/minimal.txt", ROOT / "datasets/extreme.txt"
    jobs: list[tuple[str, str, Path | str, int | None]] = [
        ("`rate`", "rate", minimal, None),
        ("`rate --scale se`", "rate --scale se", "1000.txt", None),
        ("`rate --scale depth`, on `extreme.txt`", "rate --scale depth", extreme, None),
        ("`trace --text`", "trace --text", "1000.txt", None),
        ("`canon`", "canon", minimal, None),
        ("`hunt redundant`", "hunt redundant", minimal, None),
        ("`hunt near --minimal`", "hunt near --minimal", "60.txt", None),
        ("`hooks`, 9x9", "hooks", "hooks9.txt", 50),
        ("`hooks`, 20x20", "hooks", "hooks20.txt", 50),
    ]
    rows = []
    for name, arguments, path, count in jobs:
        commands = {name: f"ninefold {arguments} -q -j 1 {shlex.quote(str(path))}"}
        if arguments.endswith(" se") and options.sukaku_forge:
            forge = f"{shlex.quote(str(options.sukaku_forge))} --allow-uniqueness"
            commands["sukaku-forge, on the same puzzles"] = f"{forge} < {path}"
        count = count or records_in(path)
        rows += [[own, duration(it.seconds / count)] for own, it in in_turn(commands, 3).items()]
    return table(["Job", "Time for each puzzle"], rows)


def rewards(options: argparse.Namespace) -> str:
    puzzles = ninefold.generate(20_000, seed=1)
    grids = ninefold.solve(puzzles).grids.copy()
    grids[::2, :2] = grids[::2, 1::-1]
    rows = ["\n".join(" ".join(map(str, row)) for row in it.reshape(9, 9).tolist()) for it in grids]
    thoughts = "In row 3, the 7 can't go in column 2, since its box has one. So r3c5 is 7. " * 14
    tagged = [f"<think>{thoughts}</think>\n<answer>\n{it}\n</answer>" for it in rows]
    kinds: dict[str, list[object]] = {
        "A bare grid": [*ninefold.to_text(grids)],
        "A chat message with tags": [[{"role": "assistant", "content": it}] for it in tagged],
        "Prose without tags": [f"{thoughts}\nThe solution is:\n{it}" for it in rows],
    }
    texts, lines = ninefold.to_text(puzzles), []
    for name, replies in kinds.items():
        times = []
        for _ in range(options.rounds):
            start = time.perf_counter()
            scores = ninefold.reward(texts, replies, threads=1)
            times.append(time.perf_counter() - start)
        assert statistics.mean(scores) == 0.5
        lines.append([name, f"{round(len(replies) / statistics.median(times), -3):,.0f}"])
    return table(["Reply", "Replies a second"], lines)


def machine(_: argparse.Namespace) -> str:
    bench(f"{shlex.quote(str(ROOT / 'datasets/easy.txt'))} --puzzles 10", 1)
    own = json.loads(Path("run/meta.json").read_text())
    compiler = " ".join(own["compiler"].split()[:2])
    return f"{own['cpu']}, {own['cores']} cores, SIMD level `{own['simd']}`, {compiler}.\n"


#: Each one's text stands between two comments with its name in the page.
SECTIONS: list[Callable[[argparse.Namespace], str]] = [
    machine,
    whole_command,
    strategies,
    formats,
    data_sets,
    rewards,
    shapes,
    other_jobs,
]


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ninefold", type=path, help="a release build, under that name")
    parser.add_argument("corpora", type=path, nargs="+", help="files of classic puzzles")
    parser.add_argument("--tdoku", type=path, help="its shared library")
    parser.add_argument("--sudoku-crate", type=path, help="the library of its adapter")
    parser.add_argument("--schoku", type=path, help="its program")
    parser.add_argument("--sukaku-forge", type=path, help="its program sukaku-forge-rate")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", nargs="+", choices=[it.__name__ for it in SECTIONS])
    options = parser.parse_args()
    os.environ["PATH"] = f"{options.ninefold.parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for section in SECTIONS:
            name = section.__name__
            if name in (options.only or [name]):
                before, _, after = re.split(f"<!-- /?{name} -->\n", PAGE.read_text())
                text = section(options)
                print(text, flush=True)
                PAGE.write_text(f"{before}<!-- {name} -->\n{text}\n<!-- /{name} -->\n{after}")


if __name__ == "__main__":
    main()
