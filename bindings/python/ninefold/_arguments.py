"""Checking the keywords that several calls share."""

from __future__ import annotations

import operator
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from numbers import Real
from typing import Any, Literal, NamedTuple, TypedDict

from ._native import Hints

LARGEST_NUMBER = 2**64 - 1

Layout = Literal["lines", "grids", "table", "jsonl", "json", "npy", "parquet", "arrow"]

Apart = Literal["solutions", "isomorphs", "copies"]


class Rules(TypedDict, total=False):
    """Keywords for puzzles that are not in plain boxes of the usual shape.

    box: the rows and columns of a box, as ``(2, 3)`` or ``"2x3"``.
    regions: a jigsaw's map, with one symbol for each cell.
    diagonal: whether both diagonals hold each value too.
    rules: further rules, as a list or with commas between them: "diagonal", "windoku", "disjoint",
        "anti-knight", "anti-king" or "latin".
    symbols: the symbols of the values in text, lowest first.
    """

    box: tuple[int, int] | str | None
    regions: str | None
    diagonal: bool
    rules: str | Collection[str] | None
    symbols: str | None


class ReadHints(Rules, total=False):
    """Keywords for what cannot be recognised in a file, besides those of `Rules`.

    input_format: the layout.
    column: the puzzles' column, by its name or by its number from 1.
    solution_column: the same for the solutions that `check` compares.
    regions_column: the same for each puzzle's own jigsaw map.
    gaps: a sheet's empty rows above the first grid, and between two grids.
    strict: whether prose and titles are invalid records.
    encoding: that of text without a byte order mark, such as "latin1". The default is UTF-8.
    """

    input_format: Layout | None
    column: str | int | None
    solution_column: str | int | None
    regions_column: str | int | None
    gaps: tuple[int, int] | None
    strict: bool
    encoding: str | None


class Budget(NamedTuple):
    """What the search of one puzzle may take."""

    max_nodes: int | None
    seconds: float | None


def budget_of(max_nodes: object, timeout: object) -> Budget:
    return Budget(positive_or_none("max_nodes", max_nodes), seconds_or_none("timeout", timeout))


NO_HINTS = Hints()


def hints_of(keywords: Mapping[str, Any], known: type = Rules) -> Hints:
    """`keywords` must be among the keys of `known`."""
    if not keywords:
        return NO_HINTS
    checked: dict[str, Any] = {}
    for name, value in keywords.items():
        if name not in known.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if value is not None:
            checked[name] = _hint(name, value)
    return Hints(**checked)


def _hint(name: str, value: Any) -> Any:
    if name in ("box", "gaps"):
        if name == "box" and isinstance(value, str):
            value = [int(side) if side.isdecimal() else side for side in value.lower().split("x")]
        return pair_of_numbers(name, value)
    if name in ("diagonal", "strict"):
        return bool(one_of(name, value, (True, False)))
    if name == "rules" and isinstance(value, (list, tuple, set, frozenset)):
        return ",".join(text("a rule", rule) for rule in value)
    if name.endswith("column") and not isinstance(value, str):
        return str(whole_number(name, value, least=1))
    return text(name, value)


def rules_among(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if name in Rules.__annotations__}


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} is a string, not {value!r}")
    return value


def texts(name: str, value: str | Iterable[str]) -> list[str]:
    """One string or several."""
    is_many = isinstance(value, Iterable) and not isinstance(value, str)
    return [text(name, item) for item in (value if is_many else [value])]


def whole_number(name: str, value: Any, least: int = 0, most: int = LARGEST_NUMBER) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} is a whole number, not {value!r}")
    number = operator.index(value)
    if not least <= number <= most:
        bound = f"at least {least}" if number < least else f"at most {most}"
        raise ValueError(f"{name} is {bound}, not {number}")
    return number


def positive_or_none(name: str, value: object) -> int | None:
    return None if value is None else whole_number(name, value, least=1)


def pair_of_numbers(name: str, value: object) -> tuple[int, int]:
    if not isinstance(value, (tuple, list)) or len(value) != 2:
        raise TypeError(f"{name} is a pair of whole numbers, not {value!r}")
    return whole_number(name, value[0]), whole_number(name, value[1])


def one_of(name: str, value: object, choices: tuple[object, ...]) -> object:
    if value not in choices:
        raise ValueError(f"{name} is one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def seconds_or_none(name: str, value: object) -> float | None:
    if value is None:
        return None
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} is a number of seconds or a timedelta, not {value!r}")
    seconds = float(value)
    if not seconds > 0:
        raise ValueError(f"{name} is above 0, not {value}")
    return seconds
