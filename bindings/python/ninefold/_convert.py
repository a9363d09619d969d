"""`convert`."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Literal

from . import _native
from ._arguments import (
    Budget,
    ReadHints,
    budget_of,
    one_of,
    positive_or_none,
    text,
    texts,
    whole_number,
)
from ._drafts import drafts_of
from ._sets import DataSet, valid_set_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

Form = Literal["line", "grid", "pretty", "csv", "tsv", "jsonl", "json", "npy", "parquet", "arrow"]


@dataclass
class Order:
    """What the native `convert` is to do."""

    to: str | None
    add: list[str]
    filters: list[str]
    sample: int | None
    top: int | None
    by: str | None
    seed: int
    blank: str | None
    budget: Budget
    stops_at_fault: bool


def convert(
    puzzles: DataSet,
    target: str | os.PathLike[str],
    *,
    to: Form | None = None,
    add: str | Iterable[str] = (),
    where: str | Iterable[str] = (),
    sample: int | None = None,
    top: int | None = None,
    by: str | None = None,
    seed: int = 1,
    blank: str | None = None,
    errors: Literal["raise", "keep"] = "raise",
    max_nodes: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    **hints: Unpack[ReadHints],
) -> int:
    """Streams a file, a data frame or puzzles into the file `target`. Returns the records written.

    to: the form. By default the target's name tells, and then the input.
    add: columns among solution, status, clues, rating, technique, level, canon, depth, backdoor,
        guesses, se, se_pearl, se_diamond and se_technique.
    where: tests that a record must pass, such as ``"clues<=22"``.
    sample, by, seed: keeps so many at random, evenly over the values of the column `by`. It warns
        if some value has too few.
    top, by: keeps so many with the highest numbers in the column `by`, the highest first.
    blank: the sign for a puzzle's blank cell.
    errors: with "keep", an invalid record keeps its place, unless only some records are kept.
    max_nodes, timeout: the budget of each puzzle that must be solved, as for `solve`.

    If it fails, `target` stays as it was.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "small.csv")
    ...     convert(["..4..32.3..41..."], path, add=["solution", "clues"])
    ...     print(path.read_text(), end="")
    1
    puzzle,solution,clues
    ..4..32.3..41...,2143432132141432,6
    """
    if blank is not None and len(text("blank", blank)) != 1:
        raise ValueError(f"blank is one character, not {blank!r}")
    order = Order(
        to=None if to is None else text("to", to),
        add=[name.strip() for names in texts("add", add) for name in names.split(",")],
        filters=texts("where", where),
        sample=None if sample is None else whole_number("sample", sample),
        top=None if top is None else whole_number("top", top),
        by=None if by is None else text("by", by),
        seed=whole_number("seed", seed),
        blank=blank,
        budget=budget_of(max_nodes, timeout),
        stops_at_fault=one_of("errors", errors, ("raise", "keep")) == "raise",
    )
    threads = positive_or_none("threads", threads)
    source = valid_set_of(puzzles, hints, order.stops_at_fault)
    with drafts_of([os.fsdecode(target)]) as [draft]:
        written, unevenness = _native.convert(source, draft, order, threads)
    if unevenness:
        warnings.warn(unevenness, stacklevel=2)
    return written
