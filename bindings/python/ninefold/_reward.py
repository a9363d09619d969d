"""`reward`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._answers import as_lists, is_chat, is_list_of_replies, reply_text
from ._arguments import Budget, Rules, hints_of, one_of, positive_or_none, text
from ._batch import Batch
from ._inputs import Puzzles, any_batch

if TYPE_CHECKING:
    from typing_extensions import Unpack


def reward(
    puzzles: Puzzles,
    replies: Any,
    *,
    partial: bool = False,
    answer_tag: str | None = None,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Any:
    """A float from 0 to 1 for each reply, in a list shaped like `replies`. It is 1 for a solution.

    puzzles: one puzzle for all replies, or one for each. They may differ in size. ``box`` then
        holds for the puzzles of its size, as ``box=(2, 3)`` does for 6x6.
    replies: strings, chat messages or conversations, which are read as `grade` reads them. In place
        of one reply, a puzzle may have a list of them.
    partial: whether a wrong grid gets the share of the blanks that it has right, and not 0. It still
        gets 0 if it changes a clue. If the puzzle has several solutions, the nearest that is found
        counts.
    answer_tag: the tag that the answer must stand in, such as "answer". It must be closed.

    No reply is an error. A puzzle that cannot be read, or has no solution, raises `ValueError`.

    >>> reward("..4..32.3..41...", ["2143432132141432", "2143432132141423", "Hm."], partial=True)
    [1.0, 0.8, 0.0]
    >>> chat = [{"role": "assistant", "content": "<answer>2143 4321 3214 1432</answer>"}]
    >>> reward(["..4..32.3..41..."] * 2, [chat, "2143432132141432"], answer_tag="answer")
    [1.0, 0.0]
    """
    is_partial = bool(one_of("partial", partial, (True, False)))
    tag = None if answer_tag is None else text("answer_tag", answer_tag)
    threads = positive_or_none("threads", threads)
    batches = _batches_by_size(puzzles, rules)
    count, is_single = sum(len(rows) for rows, _ in batches), not batches[0][1].axes

    if hasattr(replies, "columns"):
        raise TypeError("replies is one column, not a whole table")
    replies = as_lists(list(replies) if isinstance(replies, Iterator) else replies)
    is_one_reply = not _is_collection(replies) or (count == 1 and is_chat(replies))
    items = [replies] if is_one_reply else list(replies)
    if count not in (1, len(items)):
        raise ValueError(f"there are {count} puzzles and {len(items)} replies")
    lengths = [len(item) if is_list_of_replies(item) else None for item in items]
    is_nested = lengths.count(None) < len(lengths)
    owners = np.arange(len(items)) if count > 1 else np.zeros(len(items), np.intp)
    if is_nested:
        owners = np.repeat(owners, [1 if length is None else length for length in lengths])
        items = [it for item, n in zip(items, lengths) for it in ([item] if n is None else item)]

    if any(map(_has_numbers, items)):
        raise TypeError("replies are strings or chat messages; for grids of numbers, use grade")

    texts, rewards = [reply_text(item) for item in items], np.empty(len(items))
    for rows, batch in batches:
        places = np.flatnonzero(np.isin(owners, rows))
        own = replace(batch, rows=batch.rows[np.searchsorted(rows, owners[places])])
        own_texts = texts if len(batches) == 1 else [texts[place] for place in places]
        rewards[places] = _rewards(own, own_texts, is_partial, tag, threads)
    for place in np.flatnonzero(np.isnan(rewards))[:1]:
        raise ValueError(
            ("" if is_single else f"row {owners[place]}: ") + "the puzzle has no solution"
        )

    if is_one_reply and is_single:
        return float(rewards[0])
    return _nested(rewards.tolist(), lengths) if is_nested else rewards.tolist()


def _rewards(
    puzzles: Batch, texts: list[str], is_partial: bool, tag: str | None, threads: int | None
) -> NDArray[np.float64]:
    """It is NaN for a puzzle without a solution."""
    reading = (tag, False)
    columns = _native.grade(("puzzles", puzzles), texts, None, reading, Budget(None, None), threads)
    words, indices = columns.words("result")
    by_result = {"correct": 1.0, "invalid": np.nan}
    rewards: NDArray[np.float64] = np.array([by_result.get(word, 0.0) for word in words])[indices]
    if not is_partial:
        return rewards
    shares = columns.integers("blanks_right", 0) / np.maximum(columns.integers("blanks", 0), 1)
    return np.maximum(rewards, shares)


def _nested(rewards: list[float], lengths: list[int | None]) -> list[Any]:
    """An item is a list of so many rewards, or one reward if its length is None."""
    left = iter(rewards)
    return [next(left) if n is None else [next(left) for _ in range(n)] for n in lengths]


def _is_collection(value: object) -> bool:
    is_whole = isinstance(value, (str, bytes, bytearray, Mapping)) or hasattr(value, "model_dump")
    return isinstance(value, Iterable) and not is_whole


def _has_numbers(item: object) -> bool:
    """NaN is what pandas has for a missing reply."""
    if isinstance(item, list):
        return bool(item) and _has_numbers(item[0])
    return isinstance(item, (int, float)) and not math.isnan(item)


def _batches_by_size(
    puzzles: Any, rules: Mapping[str, Any]
) -> list[tuple[NDArray[np.intp], Batch]]:
    """The rows of the puzzles of each size, in rising order, with their batch."""
    by_length: dict[int, list[int]] = {}
    is_array = getattr(puzzles, "ndim", 1) != 1 or hasattr(puzzles, "columns")
    if _is_collection(puzzles) and not is_array:
        puzzles = list(as_lists(puzzles) if hasattr(puzzles, "to_pylist") else puzzles)
        for row, puzzle in enumerate(puzzles):
            length = len(puzzle) if hasattr(puzzle, "__len__") else 0
            by_length.setdefault(length, []).append(row)
    if len(by_length) < 2:
        batch = _batch(puzzles, rules)
        batch.raise_first_fault()
        return [(np.arange(len(batch.rows)), batch)]

    batches = []
    for rows in by_length.values():
        batch = _batch([puzzles[row] for row in rows], rules)
        for at, cause in batch.faults.items():
            raise ValueError(f"row {rows[at]}: {cause}")
        if len(batch.rows) != len(rows):
            raise ValueError(f"row {rows[0]}: it is no whole puzzle")
        batches.append((np.array(rows), batch))
    return batches


def _batch(puzzles: Any, rules: Mapping[str, Any]) -> Batch:
    """Puzzles of one size. If that is not the size of the box in `rules`, they get their usual one."""
    batch = _try_batch(puzzles, rules)
    if rules.get("box") is not None and (isinstance(batch, ValueError) or _is_all_faults(batch)):
        usual = _try_batch(puzzles, {**rules, "box": None})
        if isinstance(usual, Batch) and not _is_all_faults(usual):
            batch = usual
    if isinstance(batch, ValueError):
        raise batch
    batch.hints = batch.as_written or batch.hints
    return batch


def _try_batch(puzzles: Any, rules: Mapping[str, Any]) -> Batch | ValueError:
    hints = hints_of(rules)
    try:
        return any_batch(puzzles, hints)
    except ValueError as error:
        return error


def _is_all_faults(batch: Batch) -> bool:
    return len(batch.faults) == len(batch.rows)
