"""Forks, Python's threads and Ctrl-C. A wait here only keeps a hang from lasting."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import ninefold
import numpy as np
import pytest
from conftest import PUZZLE, ROOT, SOLUTION

PATIENCE = 60
MINIMAL = ROOT / "datasets/minimal.txt"


def use_every_call(_=None):
    puzzles = ninefold.read(MINIMAL)
    return [
        ninefold.solve(ninefold.shuffle(puzzles, seed=1, copies=5), threads=2).grids.tobytes(),
        ninefold.solve(PUZZLE).grids.tobytes(),
        int(ninefold.solve(" ".join(PUZZLE), mode="count").count),
        int(ninefold.solve("." * 81, mode="count", limit=50_000).count),
        ninefold.generate(8, seed=1).tobytes(),
        ninefold.rate(puzzles[:20]).rating.tolist(),
        ninefold.canon(puzzles[:100]).tobytes(),
        ninefold.check(puzzles[:100], against=puzzles[:2]),
    ]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_children_work_when_forked_after_calls():
    expected = use_every_call()
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        assert pool.map_async(use_every_call, range(4), 1).get(PATIENCE) == [expected] * 4


def test_a_child_works_when_forked_during_the_first_call_of_another_thread():
    program = f"""
import ninefold, numpy, os, signal, threading

def call():
    ninefold.solve(ninefold.shuffle(numpy.zeros((1000, 81), "u1"), seed=1), threads=2)

def status_of(job):
    child = os.fork()
    if child == 0:
        signal.alarm({PATIENCE})
        os._exit(bool(job()))
    return os.waitpid(child, 0)[1]

def fork_during_a_call():
    threading.Thread(target=call).start()
    return status_of(call)

assert not any(status_of(fork_during_a_call) for _ in range(40))
"""
    subprocess.run([sys.executable, "-W", "ignore", "-c", program], check=True)


def test_threads_may_call_at_once_and_share_an_array():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(use_every_call, range(8))) == [use_every_call()] * 8
        shared = ninefold.shuffle(PUZZLE, seed=1, copies=3000)
        for result in pool.map(ninefold.solve, [shared] * 8):
            assert np.all(result.status == "unique")
        singles = pool.map(lambda it: ninefold.to_text(ninefold.solve(it).grids), [PUZZLE] * 2000)
        assert set(singles) == {SOLUTION}


def test_python_runs_while_a_call_does():
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(ninefold.solve, "." * 81, mode="count", timeout=1, threads=1)
        turns = 0
        while not call.done():
            turns += not threading.Event().wait(0.001)
    assert call.result().status == "limit"
    assert turns > 20


@pytest.mark.parametrize(
    "endless",
    [
        "ninefold.solve('.' * 81, mode='count')",
        "ninefold.solve(['.' * 81] * 100, mode='count', threads=1)",
        "ninefold.solve('.' * 256, mode='count', strategy='dlx')",
        "ninefold.solve('.' * 256, mode='count', strategy='sat')",
        "ninefold.solve('.' * 256, mode='all', strategy='sat')",
        "ninefold.generate(1000, clues=18)",
        "ninefold.rate(hard)",
        "ninefold.canon(ninefold.solve(hard[:100]).grids.repeat(10_000, 0))",
        "ninefold.check(hard, strategy='backtrack')",
    ],
)
def test_ctrl_c_ends_a_long_call(endless):
    program = f"""
import ninefold, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
hard = ninefold.read({str(ROOT / "datasets/hard.txt")!r}).repeat(1000, 0)
try:
    print("started", flush=True)
    {endless}
except KeyboardInterrupt:
    print(ninefold.solve({PUZZLE!r}).status)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
        try:
            assert child.stdout.readline() == b"started\n"
            threading.Event().wait(0.3)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=PATIENCE)[0] == b"unique\n"
        finally:
            child.kill()
