"""Applies the rules for one cell to whole columns, and tracks the rows that break them.

A rule runs once for each distinct value, so ten million rows cost little more than their variety.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fintrace.graph.sources import Reject
from fintrace.ingest import arrays
from fintrace.ingest.arrays import Ints, Mask
from fintrace.ingest.table import TOO_MANY_CELLS, Table
from fintrace.ingest.values import MAX_NAME, Unreadable, placeholders, read_id, read_name

T = TypeVar("T")

# These match at least the cells that `read_name` and `read_id` would change or refuse.
_UNTIDY_NAME = r"^#|  |[\pC\pM\x{1100}-\x{11ff}]|[^\PZ ]"
_UNTIDY_ID = r"^#|  |[^ -~]|[.,]0$|[eE]\+"


@dataclass(frozen=True)
class Cleaned(Generic[T]):
    """A column as its distinct values, and each row's position among them."""

    values: list[T | None]
    codes: Ints

    def __getitem__(self, index: int) -> T | None:
        return self.values[self.codes.item(index)]

    def spread(self, number: Callable[[T | None], int]) -> Ints:
        """For each row, a number worked out from its value."""
        return np.array([number(value) for value in self.values], np.int32)[self.codes]

    def where(self, test: Callable[[T], bool]) -> Mask:
        """The rows whose value passes a test."""
        return np.array([v is not None and test(v) for v in self.values], bool)[self.codes]


class Problems:
    """The first thing wrong with each row of a table."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._kinds: list[tuple[str, str]] = []
        self._kind_of_row = np.zeros(len(table.rows), np.int8)
        self.rejected: Mask = np.zeros(len(table.rows), bool)
        self.add(table.overflowing, next(iter(table.cells)), TOO_MANY_CELLS)

    def add(self, rows: Mask, role: str, reason: str) -> None:
        if rows.any():
            self._kind_of_row[rows & ~self.rejected] = len(self._kinds)
            self._kinds.append((role, reason))
            self.rejected |= rows

    def clean(
        self,
        role: str,
        rule: Callable[[str], T | None],
        column: tuple[list[str], Ints] | None = None,
    ) -> Cleaned[T]:
        """A column read by a rule. A cell that the rule refuses is None, and rejects its row."""
        texts, codes = column or self._table.distinct(role)
        values: list[T | None] = []
        refused: dict[str, list[int]] = {}
        for code, text in enumerate(texts):
            try:
                values.append(rule(text))
            except Unreadable as error:
                values.append(None)
                refused.setdefault(str(error), []).append(code)
        for reason, bad in refused.items():
            self.add(np.isin(codes, bad), role, reason)
        return Cleaned(values, codes)

    def rejects(self, most: int) -> tuple[int, list[Reject]]:
        """How many rows are rejected, and the first of them."""
        indexes = np.flatnonzero(self.rejected)
        # Of the readings of a row with too many cells, the last is the row as it was split.
        rows = self._table.rows[indexes]
        indexes = indexes[np.diff(rows, append=0) != 0]
        return len(indexes), [
            self._table.reject(index, *self._kinds[self._kind_of_row[index]])
            for index in indexes[:most].tolist()
        ]


def is_placeholder(column: pa.Array, *kinds: str) -> Mask:
    words = arrays.strings(sorted(placeholders(*kinds)))
    return arrays.mask(pc.is_in(pc.utf8_lower(column), words))


def blanks_to_nulls(column: pa.Array) -> pa.Array:
    blank = arrays.booleans(is_placeholder(column, "blank"))
    return pc.if_else(blank, pa.nulls(1, pa.string())[0], column)


def _mend(column: pa.Array, suspect: str, rule: Callable[[str], str]) -> pa.Array:
    """The column with a rule applied where it may matter; the same object if that is nowhere."""
    found = arrays.mask(pc.match_substring_regex(column, suspect))
    found |= arrays.numbers(pc.binary_length(column)) > MAX_NAME
    if not found.any():
        return column
    chosen = arrays.booleans(found)
    mended = arrays.strings([rule(text) for text in column.filter(chosen).to_pylist()])
    return pc.replace_with_mask(column, chosen, mended)


def clean_names(column: pa.Array) -> pa.Array:
    return _mend(column, _UNTIDY_NAME, read_name)


def clean_ids(column: pa.Array) -> pa.Array:
    return _mend(column, _UNTIDY_ID, read_id)
