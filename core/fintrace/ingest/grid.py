"""What every file format gives: rows of text, numbered as a spreadsheet numbers them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import pyarrow as pa

# How far down a header or a known layout is looked for.
HEAD_ROWS = 100
MAX_COLUMNS = 2_000


@dataclass
class Grid:
    """A text file, or one sheet of a workbook."""

    rows: Callable[[], Iterator[list[str]]]
    sheet: str | None = None
    first_row: int = 1
    # Set where a separator that lacks its quotes can push cells into the wrong columns.
    separator: str | None = None
    # Given the table's width and some column positions: those columns of all rows, read at speed.
    # It gives None for a file too irregular for that.
    columns: Callable[[int, Sequence[int]], list[pa.ChunkedArray] | None] | None = None

    @cached_property
    def head(self) -> list[list[str]]:
        return [row[:MAX_COLUMNS] for row in islice(self.rows(), HEAD_ROWS)]


def without_trailing_blanks(row: list[str]) -> list[str]:
    size = len(row)
    while size and not row[size - 1].strip():
        size -= 1
    return row[:size]
