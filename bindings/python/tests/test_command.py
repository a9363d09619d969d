"""The package's own `ninefold` command does what the binary does."""

import hashlib
import json
import signal
import subprocess
import sys
from pathlib import Path

import ninefold_command
import pytest
from conftest import BINARY, PUZZLE, ROOT, SOLUTION
from ninefold import _native

SCRIPT = [sys.executable, ninefold_command.__file__]


def run(program, *arguments, **options):
    done = subprocess.run([*program, *arguments], capture_output=True, check=False, **options)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("program", [SCRIPT, [sys.executable, "-m", "ninefold"]])
@pytest.mark.parametrize(
    "arguments",
    [
        ["solve", "-q", "datasets/mixed.txt"],
        ["solve", "-q", "tests/cases/bad/short-line.txt"],
        ["solve", b"missing-\xff.txt"],
        ["solve", "--nothing"],
        ["--help"],
    ],
)
def test_it_prints_the_same_and_ends_alike(program, arguments):
    assert run(program, *arguments, cwd=ROOT) == run([BINARY], *arguments, cwd=ROOT)


def test_it_does_not_import_numpy():
    _, _, imports = run([sys.executable, "-X", "importtime", *SCRIPT[1:]], "--version")
    assert b"signal" in imports and b"numpy" not in imports


def test_ctrl_c_ends_it_and_leaves_no_file(tmp_path):
    with subprocess.Popen(
        [*SCRIPT, "solve", "-q", "--csv", "rows.csv"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=tmp_path,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        print(PUZZLE, file=process.stdin, flush=True)
        assert process.stdout.readline().strip() == SOLUTION
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), list(tmp_path.iterdir())) == (130, [])


def test_bench_starts_it_again_for_a_library_and_hashes_the_module(tmp_path):
    compiler = ["cc", "-O2", "-shared", "-fPIC", ROOT / "examples/library.c", "-o", "example.so"]
    subprocess.run(compiler, cwd=tmp_path, check=True)
    config = f'corpora = ["{ROOT}/datasets/easy.txt"]\npuzzles = 20\nrounds = 1\nthreads = 1\n'
    (tmp_path / "bench.toml").write_text(config)
    flags = "bench --config bench.toml --library example=./example.so:solve --out run"
    status, _, messages = run(SCRIPT, *flags.split(), cwd=tmp_path)
    assert status == 0, messages
    contestants = json.loads((tmp_path / "run/meta.json").read_text())["contestants"]
    own_hash = hashlib.sha256(Path(_native.__file__).read_bytes()).hexdigest()
    assert [it["sha256"] == own_hash for it in contestants] == [True, False]
