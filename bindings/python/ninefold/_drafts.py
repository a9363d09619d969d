"""Files that only get their names once they are all whole."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager


@contextmanager
def drafts_of(paths: Sequence[str]) -> Iterator[list[str]]:
    """Gives a path to write to for each of `paths`. After an error, those stay as they were.

    A pipe or a device is written to directly.
    """
    with ExitStack() as folders:
        drafts, moves = [], []
        for path in paths:
            if os.path.exists(path) and not os.path.isfile(path):
                drafts.append(path)
                continue
            real_path = os.path.realpath(path)
            folder = tempfile.TemporaryDirectory(prefix=".ninefold", dir=os.path.dirname(real_path))
            drafts.append(os.path.join(folders.enter_context(folder), os.path.basename(path)))
            moves.append((drafts[-1], real_path))
        yield drafts
        for draft, real_path in moves:
            os.replace(draft, real_path)
