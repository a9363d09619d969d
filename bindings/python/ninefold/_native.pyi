from collections.abc import Sequence
from os import PathLike
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._arguments import Budget
from ._arrow import Frame
from ._batch import Batch
from ._convert import Order
from ._generate import Request
from ._split import Request as SplitRequest
from ._trace import Request as TraceRequest
from .hunt import _Climb, _Vicinity

__all__ = [
    "VERSION",
    "Catalogue",
    "Columns",
    "Hints",
    "Search",
    "Table",
    "canon",
    "catalogue",
    "check",
    "climb",
    "convert",
    "faulty_cells",
    "generate",
    "grade",
    "hunt",
    "near",
    "objections",
    "parse",
    "parse_plain",
    "pass_rates",
    "rate",
    "read",
    "require_classic",
    "require_own_rules",
    "run_command",
    "shuffle",
    "shuffle_pair",
    "split",
    "statuses",
    "to_text",
    "trace",
    "write_traces",
]

_Bytes: TypeAlias = NDArray[np.uint8]
_Path: TypeAlias = str | PathLike[str]
_Set: TypeAlias = tuple[_Path, Hints] | tuple[str, Batch | Frame]
_Read: TypeAlias = tuple[_Bytes, int, int, list[tuple[int, str]], Hints | None]

VERSION: str

@final
class Hints:
    def __new__(
        cls,
        *,
        box: tuple[int, int] | None = None,
        regions: str | None = None,
        diagonal: bool = False,
        rules: str | None = None,
        symbols: str | None = None,
        input_format: str | None = None,
        column: str | None = None,
        solution_column: str | None = None,
        gaps: tuple[int, int] | None = None,
        strict: bool = False,
        encoding: str | None = None,
        regions_column: str | None = None,
    ) -> Hints: ...
    def beside(self, column: str) -> Hints: ...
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
        budget: Budget,
    ) -> Search: ...
    def solve_line(self, text: str) -> tuple[_Bytes, list[int]] | None: ...
    def solve(
        self, batch: Batch, grids: _Bytes, figures: NDArray[np.int64], threads: int | None
    ) -> None: ...
    def solve_all(
        self, batch: Batch, grids: _Bytes, figures: NDArray[np.int64], threads: int | None
    ) -> list[_Bytes]: ...

@final
class Table:
    def __new__(cls, exporter: object) -> Table: ...
    @property
    def names(self) -> list[str] | None: ...
    @property
    def is_numeric(self) -> bool: ...
    def keep(self) -> int: ...
    def numbers(self) -> tuple[NDArray[Any], list[int]] | None: ...
    def texts(self) -> list[str | None] | None: ...

@final
class Catalogue: ...

@final
class Columns:
    @property
    def messages(self) -> str: ...
    def integers(self, name: str, missing: int) -> NDArray[np.int64]: ...
    def floats(self, name: str) -> NDArray[np.float64]: ...
    def texts(self, name: str) -> list[str]: ...
    def words(self, name: str) -> tuple[list[str], NDArray[np.int64]]: ...
    def grids(self, name: str, width: int) -> _Bytes: ...

def canon(batch: Batch, is_of_pattern: bool, is_unique: bool, threads: int | None) -> Columns: ...
def catalogue(sets: Sequence[_Set], threads: int | None) -> tuple[Catalogue, str]: ...
def check(
    set: _Set, others: Sequence[_Set], search: Search, apart: str | None, threads: int | None
) -> list[list[tuple[str, int | None, int, str, str]]]: ...
def climb(
    batch: Batch, known: Catalogue, request: _Climb, threads: int | None
) -> tuple[tuple[_Bytes, list[int], list[float]], int, bool]: ...
def convert(
    set: _Set, target: _Path, order: Order, threads: int | None
) -> tuple[int, str | None]: ...
def faulty_cells(batch: Batch, most: int, threads: int | None) -> list[tuple[int, int]]: ...
def generate(
    request: Request, hints: Hints, others: Sequence[_Set], out: _Bytes, threads: int | None
) -> int: ...
def grade(
    set: _Set,
    predictions: _Bytes | list[str] | str,
    labels: _Bytes | list[str] | str | None,
    reading: tuple[str | None, bool],
    budget: Budget,
    threads: int | None,
) -> Columns: ...
def hunt(batch: Batch, step: str, number: int | None, threads: int | None) -> Columns: ...
def near(
    seeds: _Set, known: Catalogue, request: _Vicinity, threads: int | None
) -> tuple[_Bytes, str]: ...
def objections(puzzles: Batch, solutions: Batch) -> list[tuple[int, str]]: ...
def parse(texts: list[str], hints: Hints, stops_at_fault: bool, threads: int | None) -> _Read: ...
def parse_plain(items: list[Any], out: _Bytes) -> bool: ...
def pass_rates(
    puzzles: NDArray[np.uint64], k: int
) -> tuple[float | None, tuple[float, float] | None]: ...
def rate(batch: Batch, scale: str | None, budget: Budget, threads: int | None) -> Columns: ...
def read(
    file: _Path | tuple[str, bytes] | Table, hints: Hints, stops_at_fault: bool, threads: int | None
) -> _Read: ...
def require_classic(batch: Batch, job: str) -> None: ...
def require_own_rules(puzzles: Batch, labels: Batch | None) -> None: ...
def run_command(arguments: Sequence[str], program: tuple[str, str, str]) -> int: ...
def shuffle(
    puzzles: tuple[Batch, _Bytes],
    labels: tuple[Batch, _Bytes] | None,
    seed: int,
    threads: int | None,
) -> None: ...
def shuffle_pair(puzzle: object, solution: object, seed: int) -> tuple[_Bytes, _Bytes] | None: ...
def split(
    set: _Set, parts: Sequence[tuple[str, _Path, str]], request: SplitRequest, threads: int | None
) -> tuple[list[str], list[tuple[int, int, list[int]]]]: ...
def statuses() -> list[str]: ...
def to_text(batch: Batch, format: str) -> list[str]: ...
def trace(batch: Batch, request: TraceRequest, threads: int | None) -> Columns: ...
def write_traces(set: _Set, target: _Path, request: TraceRequest, threads: int | None) -> int: ...
