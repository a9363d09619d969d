"""Between text and arrays: `read` and `to_text`."""

from __future__ import annotations

import os
from typing import IO, TYPE_CHECKING, Any, Literal

from . import _native
from ._arguments import ReadHints, Rules, hints_of, one_of, positive_or_none, text
from ._batch import Bytes, batch_of_table
from ._inputs import Puzzles, valid_batch

if TYPE_CHECKING:
    from typing_extensions import Unpack


def read(
    path: str | os.PathLike[str] | IO[bytes] | IO[str],
    *,
    errors: Literal["raise", "mark"] = "raise",
    threads: int | None = None,
    **hints: Unpack[ReadHints],
) -> Bytes:
    """Reads any file that the command does, as an ``(N, cells)`` array with 0 for a blank.

    path: a path, or an open file.
    errors: with "mark", an invalid record is a row of 255s, so that later rows keep their places.

    To read a table's solutions, name their column.

    >>> import io
    >>> table = "id,puzzle,solution\\n7,1..4..1.2..3.3..,1234341221434321\\n"
    >>> read(io.StringIO(table))
    array([[1, 0, 0, 4, 0, 0, 1, 0, 2, 0, 0, 3, 0, 3, 0, 0]], dtype=uint8)
    >>> read(io.StringIO(table), column="solution")[0, :4].tolist()
    [1, 2, 3, 4]
    """
    stops_at_fault = one_of("errors", errors, ("raise", "mark")) == "raise"
    checked, threads = hints_of(hints, ReadHints), positive_or_none("threads", threads)
    batch = batch_of_table(_native.read(_file(path), checked, stops_at_fault, threads), checked)
    if stops_at_fault:
        batch.raise_first_fault()
    return batch.rows


def _file(path: Any) -> str | tuple[str, bytes]:
    if isinstance(path, (str, bytes, os.PathLike)):
        return os.fsdecode(path)
    if not hasattr(path, "read"):
        raise TypeError(f"path is a path or an open file, not {type(path).__name__}")
    content = path.read()
    if isinstance(content, str):
        # The byte order mark overrules the keyword `encoding`.
        content = content.removeprefix("\ufeff").encode("utf-8-sig", errors="surrogateescape")
    return ascii(getattr(path, "name", "the file")).strip("'"), content


def to_text(
    puzzles: Puzzles, *, format: Literal["line", "grid", "pretty"] = "line", **rules: Unpack[Rules]
) -> Any:
    """Writes one grid as a string, or many as a flat list of strings, with dots for blanks.

    >>> to_text([[1, 0, 0, 4], [0, 0, 1, 0], [2, 0, 0, 3], [0, 3, 0, 0]])
    '1..4..1.2..3.3..'
    """
    batch = valid_batch(puzzles, hints_of(rules))
    texts = _native.to_text(batch, text("format", format))
    return texts if batch.axes else texts[0]
