"""Lays out tables and notes as text."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

_NOTE_WIDTH = 100

_Row = TypeVar("_Row")


@dataclass(frozen=True)
class Column(Generic[_Row]):
    heading: str
    cell: Callable[[_Row], str]
    align: str = ">"


def table(columns: Sequence[Column[_Row]], rows: Sequence[_Row]) -> list[str]:
    """Returns its lines, without the columns that are empty."""
    padded = []
    for column in columns:
        cells = [column.heading, *map(column.cell, rows)]
        if any(cells[1:]):
            width = max(map(len, cells))
            padded.append([f"{cell:{column.align}{width}}" for cell in cells])
    return ["  ".join(line).rstrip() for line in zip(*padded, strict=True)]


def paragraph(text: str) -> str:
    return textwrap.fill(text, _NOTE_WIDTH, break_long_words=False)


def percent(share: float) -> str:
    """Keeps two digits of even a tiny share."""
    return f"{rounded(100 * share, 2)}%"


def rounded(value: float, digits: int) -> str:
    if value == 0:
        return "0"
    decimals = digits - 1 - math.floor(math.log10(value))
    return f"{value:.{max(decimals, 0)}f}"
