"""`split` and its result."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from numbers import Integral, Real
from typing import TYPE_CHECKING, Literal, TypeVar

from . import _native
from ._arguments import (
    Apart,
    Budget,
    ReadHints,
    budget_of,
    one_of,
    positive_or_none,
    text,
    whole_number,
)
from ._drafts import drafts_of
from ._sets import DataSet, refuse_to_replace, valid_set_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path = TypeVar("Path", bound=str | os.PathLike[str])


@dataclass
class Request:
    """What the native `split` is to do."""

    by: str | None
    apart: str
    seed: int
    budget: Budget
    stops_at_fault: bool


@dataclass(frozen=True)
class Part:
    """What one part of a `split` has got.

    records: their number.
    mix: the number of records with each value of the column `by`. The values are given as text.
    """

    records: int
    mix: dict[str, int]


def split(
    puzzles: DataSet,
    parts: Mapping[Path, int | float | str],
    *,
    by: str | None = None,
    apart: Apart = "solutions",
    seed: int = 1,
    errors: Literal["raise", "skip"] = "raise",
    max_nodes: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    **hints: Unpack[ReadHints],
) -> dict[Path, Part]:
    """Divides a file, a data frame or puzzles into files that cannot leak into each other.

    parts: the size of each file, whose name chooses its form. A size is a count, a share such as
        ``"5%"`` or ``0.05``, or ``"rest"``.
    by: the column whose values each part gets in the same mix. It may be a computed one.
    apart: which records stay in one part: "copies", also "isomorphs", or also puzzles whose
        "solutions" are isomorphs.
    seed: it gives the same parts as the command's, on any number of threads.
    errors: with "skip", a record that is invalid or meets its budget goes to no part.
    max_nodes, timeout: the budget of each puzzle, as for `solve`.

    All files are written, or none is. If whole groups of related records do not add up to a size,
    it warns, and if they miss it by more than a tenth, it raises `ValueError`.

    >>> import ninefold, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     train, test = pathlib.Path(folder, "train.txt"), pathlib.Path(folder, "test.txt")
    ...     split(ninefold.generate(100, seed=1), {train: "rest", test: 0.1})[test]
    Part(records=10, mix={})
    """
    if not isinstance(parts, Mapping):
        raise TypeError(f"parts is a dict with the size of each file, not {parts!r}")
    request = Request(
        by=None if by is None else text("by", by),
        apart=text("apart", apart),
        seed=whole_number("seed", seed),
        budget=budget_of(max_nodes, timeout),
        stops_at_fault=one_of("errors", errors, ("raise", "skip")) == "raise",
    )
    threads = positive_or_none("threads", threads)
    source = valid_set_of(puzzles, hints, request.stops_at_fault)
    names, sizes = [os.fsdecode(path) for path in parts], [_size(it) for it in parts.values()]
    if len(set(map(os.path.realpath, names))) < len(names):
        raise ValueError("two parts are the same file")
    refuse_to_replace(source, names)

    with drafts_of(names) as drafts:
        values, outcomes = _native.split(source, list(zip(names, drafts, sizes)), request, threads)
    for name, (records, wanted, _) in zip(names, outcomes):
        if records != wanted:
            message = (
                f"{name} has {records:,} records, not {wanted:,}, to keep related ones together"
            )
            warnings.warn(message, stacklevel=2)
    return {
        path: Part(records, {} if by is None else dict(sorted(zip(values, mix))))
        for path, (records, _, mix) in zip(parts, outcomes)
    }


def _size(size: object) -> str:
    if isinstance(size, Real) and not isinstance(size, Integral):
        if not 0 < float(size) <= 1:
            raise ValueError(f"a share lies between 0 and 1, not at {size}; a count is an int")
        return f"{100 * float(size):.7g}%"
    return size if isinstance(size, str) else str(whole_number("a part's size", size, least=1))
