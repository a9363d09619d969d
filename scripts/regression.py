#!/usr/bin/env python3
"""Catch slowdowns in the criterion benchmarks.

`save` keeps the benchmark program as it is now. `compare` builds it again, runs the two in turn,
and exits 1 if a benchmark got slower or is gone. The baseline is a program and not a list of times,
because a machine's speed drifts by more between two runs than most regressions cost.

With --instructions, `compare` counts instructions under callgrind in place of measuring time. That
needs valgrind, and no other work on the machine disturbs it.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FEWEST_PAIRS = 5
MOST_PAIRS = 25
COUNTED_FUNCTION = "throughput::run_once"
# It sizes its pieces of work by the clock, so its instructions vary by a third.
UNCOUNTABLE = "corpus/generate"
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


def own_instructions(profile: Path, program: Path) -> int:
    """Those outside the system's libraries, whose `malloc` and `memcpy` vary with the heap's layout."""
    total, is_own, is_call = 0, False, False
    for line in profile.read_text().splitlines():
        if line.startswith("ob="):
            is_own = Path(line.removeprefix("ob=")) == program
        elif line[:1].isdigit() and is_own and not is_call:
            total += int(line.split()[1])
        # The line after a call has the cost of the function called, which is listed there too.
        is_call = line.startswith("calls=")
    return total


def instructions(program: Path, pattern: str) -> dict[str, int]:
    """The instructions of one run of each benchmark."""
    names = benchmarks(program, pattern)
    with tempfile.TemporaryDirectory() as folder:
        callgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={folder}/part"]
        callgrind += [f"--zero-before={COUNTED_FUNCTION}", f"--dump-after={COUNTED_FUNCTION}"]
        callgrind += ["--compress-strings=no", "--compress-pos=no"]
        output_of([*callgrind, str(program), "--bench", "--test", pattern])
        parts = sorted(Path(folder).glob("part.*"), key=lambda part: int(part.suffix[1:]))
        counts = [own_instructions(part, program.resolve()) for part in parts]
    if len(counts) != len(names) or 0 in counts:
        print(f"callgrind did not count all {len(names)} benchmarks of {program}", file=sys.stderr)
        sys.exit(2)
    return dict(zip(names, counts))


def compare(old: Path, pattern: str, percent: float, counts_instructions: bool) -> int:
    if not old.exists():
        print(f"there is no baseline {old.name!r}; run `save` first", file=sys.stderr)
        return 2
    new, allowed = build(), 1 + percent / 100
    known = [name for name in benchmarks(old, pattern) if not (counts_instructions and name == UNCOUNTABLE)]
    names = [name for name in benchmarks(new, pattern) if name in known]
    if not names:
        print(f"no benchmark of both builds matches {pattern!r}", file=sys.stderr)
        return 2
    ratios: Iterable[float]
    if counts_instructions:
        before, after = instructions(old, pattern), instructions(new, pattern)
        ratios = [after[name] / before[name] for name in names]
    else:
        ratios = (slowdown(old, new, name, allowed) for name in names)
    slower = 0
    for name, ratio in zip(names, ratios):
        slower += ratio > allowed
        print(f"{name:24} {ratio - 1:+7.1%}{'  SLOWER' if ratio > allowed else ''}", flush=True)
    gone = [name for name in known if name not in names]
    for name in gone:
        print(f"{name:24} GONE from the new build; --only can leave it out")
    worse = "longer in instructions" if counts_instructions else "slower"
    print(f"{slower} of {len(names)} benchmarks are over {percent:g}% {worse}")
    return int(slower > 0 or bool(gone))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["save", "compare"])
    parser.add_argument("--name", default="main", help="the baseline's name (default: main)")
    parser.add_argument("--only", default="", metavar="REGEX", help="compare these benchmarks")
    parser.add_argument("--instructions", action="store_true", help="count instructions, not time")
    parser.add_argument("--percent", type=float, help="slowdown allowed (default: 10, or 2 in instructions)")
    args = parser.parse_args()
    if args.instructions and not shutil.which("valgrind"):
        parser.error("--instructions needs valgrind")
    percent = args.percent if args.percent is not None else 2 if args.instructions else 10
    baseline = ROOT / "target" / "baselines" / args.name
    if args.action == "compare":
        return compare(baseline, args.only, percent, args.instructions)
    baseline.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(build(), baseline)
    print(f"saved the baseline {args.name!r}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
