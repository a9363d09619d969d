"""The calls that make puzzles: `generate`, `shuffle` and `canon`."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, overload

import numpy as np

from . import _native
from ._arguments import (
    LARGEST_NUMBER,
    Rules,
    hints_of,
    pair_of_numbers,
    positive_or_none,
    text,
    whole_number,
)
from ._batch import Batch, Bytes
from ._inputs import Puzzles, valid_batch

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass
class Request:
    """What the native `generate` is to make."""

    seed: int
    start: int
    clues: tuple[int, int] | None
    symmetry: str
    difficulty: int | None


def generate(
    n: int,
    *,
    seed: int | None = None,
    clues: int | tuple[int, int] | range | None = None,
    symmetry: str | None = None,
    difficulty: int | None = None,
    start: int = 0,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Bytes:
    """Makes `n` puzzles that have one solution each, as an ``(n, cells)`` array.

    seed: it gives the same puzzles as the command's, on any number of threads.
    clues: a number, or the least and the most. By default the puzzles are minimal.
    symmetry: "half-turn", "quarter-turn", "mirror", "diagonal" or "full".
    difficulty: the level that `rate` gives, from 1 to 3.
    start: the puzzles of this seed to pass over, so that workers can share one seed.

    >>> (generate(2, seed=1, clues=30) > 0).sum(axis=1).tolist()
    [30, 30]
    >>> generate(5, box=(2, 2)).shape
    (5, 16)
    """
    n, hints = whole_number("n", n), hints_of(rules)
    request = Request(
        seed=secrets.randbits(64) if seed is None else whole_number("seed", seed),
        start=whole_number("start", start, most=LARGEST_NUMBER - n),
        clues=None if clues is None else _least_and_most(clues),
        symmetry="none" if symmetry is None else text("symmetry", symmetry),
        difficulty=None if difficulty is None else whole_number("difficulty", difficulty, 1, 3),
    )
    puzzles = np.zeros((n, (hints.size or 9) ** 2), np.uint8)
    _native.generate(request, hints, puzzles, positive_or_none("threads", threads))
    return puzzles


def _least_and_most(clues: object) -> tuple[int, int]:
    if isinstance(clues, range) and clues.step == 1:
        clues = (clues.start, clues.stop - 1)
    return pair_of_numbers("clues", clues if isinstance(clues, (tuple, list)) else (clues, clues))


@overload
def shuffle(
    puzzles: Puzzles,
    solutions: None = None,
    *,
    seed: int,
    copies: int = 1,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Bytes: ...


@overload
def shuffle(
    puzzles: Puzzles,
    solutions: Puzzles,
    *,
    seed: int,
    copies: int = 1,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> tuple[Bytes, Bytes]: ...


def shuffle(
    puzzles: Puzzles,
    solutions: Puzzles | None = None,
    *,
    seed: int,
    copies: int = 1,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Bytes | tuple[Bytes, Bytes]:
    """Gives each puzzle a random isomorphism, and its solution the same one.

    The isomorphism depends only on `seed` and the row, so give each batch a seed of its own. With
    `copies`, each row is first repeated that often. A jigsaw or diagonal grid is only relabelled.

    >>> import ninefold
    >>> puzzles = generate(100, seed=1)
    >>> x, y = shuffle(puzzles, ninefold.solve(puzzles).grids, seed=7)
    >>> bool((ninefold.solve(x).grids == y).all())
    True
    """
    seed, hints = whole_number("seed", seed), hints_of(rules)
    threads = positive_or_none("threads", threads)
    copies = whole_number("copies", copies, least=1)
    if not rules and copies == 1 and (pair := _native.shuffle_pair(puzzles, solutions, seed)):
        return pair

    batches = [valid_batch(puzzles, hints, threads)]
    if solutions is not None:
        try:
            batches.append(valid_batch(solutions, hints, threads))
        except ValueError as error:
            raise ValueError(f"solutions: {error}") from None
        require_pairs(*batches)
    if copies > 1:
        batches = [_repeated(batch, copies) for batch in batches]

    images = [np.empty_like(batch.rows) for batch in batches]
    _native.shuffle(batches, images, seed, threads)
    first = batches[0].shaped(images[0])
    return first if solutions is None else (first, batches[1].shaped(images[1]))


def require_pairs(puzzles: Batch, solutions: Batch) -> None:
    if len(puzzles.rows) != len(solutions.rows):
        counts = len(puzzles.rows), len(solutions.rows)
        raise ValueError(f"there are {counts[0]} puzzles and {counts[1]} solutions")
    if puzzles.size != solutions.size:
        sizes = [f"{batch.size}x{batch.size}" for batch in (puzzles, solutions)]
        raise ValueError(f"the puzzles are {sizes[0]}, and the solutions are {sizes[1]}")


def _repeated(batch: Batch, copies: int) -> Batch:
    *outer, last = batch.axes or (1,)
    return replace(batch, rows=batch.rows.repeat(copies, axis=0), axes=(*outer, last * copies))


def canon(
    puzzles: Puzzles, *, unique: bool = False, threads: int | None = None, **rules: Unpack[Rules]
) -> Bytes:
    """The minlex form of each 4x4, 6x6 or 9x9 puzzle, which all of its isomorphs share.

    With `unique`, it returns each form once, in the order of their first rows.

    >>> canon("...............3").tolist()
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    >>> canon(shuffle(generate(2, seed=1), seed=1, copies=50), unique=True).shape
    (2, 81)
    """
    threads = positive_or_none("threads", threads)
    batch = valid_batch(puzzles, hints_of(rules), threads)
    forms = np.empty_like(batch.rows)
    _native.canon(batch, forms, threads)
    if not unique:
        return batch.shaped(forms)
    width = forms.shape[1]
    _, firsts = np.unique(forms.view(f"V{width}"), return_index=True)
    return forms[np.sort(firsts)].reshape(-1, *batch.grid_shape(width))
