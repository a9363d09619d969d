#!/usr/bin/env python3
"""Catch slowdowns in the criterion benchmarks.

`save` keeps the benchmark program as it is now. `compare` builds it again, runs the two in turn,
and exits 1 if a benchmark got slower. The baseline is a program and not a list of times, because
a machine's speed drifts by more between two runs than most regressions cost.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FEWEST_PAIRS = 5
MOST_PAIRS = 25
SHORT_RUN = ["--warm-up-time=0.01", "--measurement-time=0.06", "--sample-size=10", "--nresamples=1001"]


def output_of(command: list[str], env: dict[str, str] | None = None) -> str:
    """Run a command, and end the script with its complaints if it fails."""
    run = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(f"{run.stderr}{command[0]} failed", file=sys.stderr)
        sys.exit(2)
    return run.stdout


def build() -> Path:
    """Build the benchmarks, and return the program."""
    command = "cargo bench --bench throughput --no-run --message-format=json-render-diagnostics"
    messages = map(json.loads, output_of(command.split()).splitlines())
    built = (m for m in messages if m.get("executable") and m["target"]["name"] == "throughput")
    return Path(next(built)["executable"])


def benchmarks(program: Path, pattern: str) -> list[str]:
    lines = output_of([str(program), "--bench", "--list", pattern]).splitlines()
    return [line.removesuffix(": benchmark") for line in lines if line.endswith(": benchmark")]


def best_time(program: Path, name: str) -> float:
    """The fastest sample of one short run. Noise only ever adds time."""
    with tempfile.TemporaryDirectory() as home:
        command = [str(program), "--bench", "--noplot", *SHORT_RUN, "--exact", name]
        output_of(command, env={**os.environ, "CRITERION_HOME": home})
        sample = json.loads(next(Path(home).glob("**/new/sample.json")).read_text())
    return float(min(time / runs for time, runs in zip(sample["times"], sample["iters"])))


def slowdown(old: Path, new: Path, name: str, allowed: float) -> float:
    """The median of new time over old time, from pairs of runs. Doubt buys more pairs."""
    ratios: list[float] = []
    while len(ratios) < MOST_PAIRS:
        order = (old, new) if len(ratios) % 2 else (new, old)
        times = {program: best_time(program, name) for program in order}
        ratios.append(times[new] / times[old])
        if len(ratios) >= FEWEST_PAIRS and statistics.quantiles(ratios, n=4)[2] <= allowed:
            break
    return statistics.median(ratios)


def compare(old: Path, pattern: str, percent: float) -> int:
    if not old.exists():
        print(f"there is no baseline {old.name!r}; run `save` first", file=sys.stderr)
        return 2
    new, allowed = build(), 1 + percent / 100
    known = benchmarks(old, pattern)
    names = [name for name in benchmarks(new, pattern) if name in known]
    if not names:
        print(f"no benchmark of both builds matches {pattern!r}", file=sys.stderr)
        return 2
    slower = 0
    for name in names:
        ratio = slowdown(old, new, name, allowed)
        slower += ratio > allowed
        print(f"{name:24} {ratio - 1:+7.1%}{'  SLOWER' if ratio > allowed else ''}", flush=True)
    print(f"{slower} of {len(names)} benchmarks are over {percent:g}% slower")
    return int(slower > 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["save", "compare"])
    parser.add_argument("--name", default="main", help="the baseline's name (default: main)")
    parser.add_argument("--only", default="", metavar="REGEX", help="compare these benchmarks")
    parser.add_argument("--percent", type=float, default=10, help="slowdown allowed (default: 10)")
    args = parser.parse_args()
    baseline = ROOT / "target" / "baselines" / args.name
    if args.action == "compare":
        return compare(baseline, args.only, args.percent)
    baseline.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(build(), baseline)
    print(f"saved the baseline {args.name!r}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
