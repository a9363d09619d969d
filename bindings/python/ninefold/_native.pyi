from collections.abc import Sequence
from os import PathLike
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._batch import Batch
from ._convert import Order
from ._generate import Request
from .hunt import _Climb, _Vicinity

__all__ = [
    "VERSION",
    "Hints",
    "Search",
    "all_minimal",
    "canon",
    "check",
    "climb",
    "convert",
    "faulty_cells",
    "generate",
    "grade",
    "hunt_each",
    "interval",
    "measure",
    "near",
    "objections",
    "parse",
    "parse_plain",
    "rate",
    "read",
    "require_classic",
    "require_own_rules",
    "shuffle",
    "shuffle_pair",
    "statuses",
    "to_text",
    "trace",
]

_Bytes: TypeAlias = NDArray[np.uint8]
_Path: TypeAlias = str | PathLike[str]
_Set: TypeAlias = tuple[_Path, Hints] | tuple[str, Batch]
_Table: TypeAlias = tuple[_Bytes, int, int, list[tuple[int, str]], Hints | None]

VERSION: str

@final
class Hints:
    def __new__(
        cls,
        *,
        box: tuple[int, int] | None = None,
        regions: str | None = None,
        diagonal: bool = False,
        symbols: str | None = None,
        input_format: str | None = None,
        column: str | None = None,
        solution_column: str | None = None,
        gaps: tuple[int, int] | None = None,
        strict: bool = False,
        encoding: str | None = None,
    ) -> Hints: ...
    def for_patterns(self) -> Hints: ...
    @property
    def size(self) -> int | None: ...

@final
class Search:
    def __new__(
        cls,
        solutions: int | None,
        strategy: str,
        simd: str,
        max_nodes: int | None,
        timeout: float | None,
    ) -> Search: ...
    def solve_line(self, text: str) -> tuple[_Bytes, list[int]] | None: ...
    def solve(
        self, batch: Batch, grids: _Bytes, figures: NDArray[np.int64], threads: int | None
    ) -> None: ...
    def solve_all(
        self, batch: Batch, grids: _Bytes, figures: NDArray[np.int64], threads: int | None
    ) -> list[_Bytes]: ...

def all_minimal(batch: Batch, limit: int | None) -> _Bytes: ...
def canon(batch: Batch, is_of_pattern: bool, out: _Bytes, threads: int | None) -> None: ...
def check(
    set: _Set, others: Sequence[_Set], search: Search, threads: int | None
) -> list[list[tuple[str, int | None, int, str, str]]]: ...
def climb(
    batch: Batch, request: _Climb, threads: int | None
) -> tuple[_Bytes, list[int], int, bool]: ...
def convert(set: _Set, target: _Path, order: Order, threads: int | None) -> int: ...
def faulty_cells(batch: Batch, most: int, threads: int | None) -> list[tuple[int, int]]: ...
def generate(
    request: Request, hints: Hints, others: Sequence[_Set], out: _Bytes, threads: int | None
) -> int: ...
def grade(
    batch: Batch,
    predictions: _Bytes | list[str],
    labels: _Bytes | list[str] | None,
    figures: NDArray[np.int64],
    answers: _Bytes,
    threads: int | None,
) -> None: ...
def hunt_each(batch: Batch, job: str, seed: int, out: _Bytes, threads: int | None) -> None: ...
def interval(correct: int, graded: int) -> tuple[float, float] | None: ...
def measure(batch: Batch, scale: str, threads: int | None) -> list[float]: ...
def near(
    seeds: _Set, known: Sequence[_Set], request: _Vicinity, threads: int | None
) -> tuple[_Bytes, str]: ...
def objections(puzzles: Batch, solutions: Batch) -> list[tuple[int, str]]: ...
def parse(texts: list[str], hints: Hints, stops_at_fault: bool, threads: int | None) -> _Table: ...
def parse_plain(items: list[Any], out: _Bytes) -> bool: ...
def rate(batch: Batch, threads: int | None) -> list[tuple[int, float, str, int]]: ...
def read(
    file: _Path | tuple[str, bytes], hints: Hints, stops_at_fault: bool, threads: int | None
) -> _Table: ...
def require_classic(batch: Batch, job: str) -> None: ...
def require_own_rules(puzzles: Batch, labels: Batch | None) -> None: ...
def shuffle(batches: list[Batch], outs: list[_Bytes], seed: int, threads: int | None) -> None: ...
def shuffle_pair(puzzle: object, solution: object, seed: int) -> tuple[_Bytes, _Bytes] | None: ...
def statuses() -> list[str]: ...
def to_text(batch: Batch, format: str) -> list[str]: ...
def trace(
    batch: Batch, is_by_placement: bool, most_steps: int, threads: int | None
) -> list[str]: ...
