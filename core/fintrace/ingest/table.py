"""The rows below a header, as one column of text for each role."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fintrace.graph.sources import Reject
from fintrace.ingest import arrays
from fintrace.ingest.arrays import Ints, Mask
from fintrace.ingest.grid import Grid, without_trailing_blanks
from fintrace.ingest.headings import Header
from fintrace.ingest.values import shorten

TOO_MANY_CELLS = "more cells than the header has; put quotes around a cell that holds a separator"
_PADDING = " \t\r\n\xa0\u3000\ufeff\u200b\x1a"


@dataclass(frozen=True)
class Table:
    sheet: str | None
    header: Header
    # Each row's number. A row with too many cells is here once for each way of reading it, so that
    # every party it may name can be marked.
    rows: Ints
    overflowing: Mask
    # By role; an empty cell is "".
    cells: dict[str, pa.ChunkedArray]

    def distinct(self, role: str) -> tuple[list[str], Ints]:
        """A column's distinct values, and each row's position among them."""
        if role not in self.cells:
            return [""], np.zeros(len(self.rows), np.int32)
        values, codes = arrays.distinct(self.cells[role])
        return values.to_pylist(), codes

    def locate(self, role: str, value: str) -> str:
        """Where a value first is, for a message."""
        found = arrays.mask(pc.is_in(self.cells[role], arrays.strings([value])))
        column = self.header.columns[role]
        return f"Row {self.rows[found.argmax()]} has {shorten(value)!r} under {column!r}"

    def reject(self, index: int, role: str, reason: str) -> Reject:
        return Reject(
            row=int(self.rows[index]),
            sheet=self.sheet,
            column=self.header.columns.get(role, role),
            value=shorten(self.cells[role][index].as_py()) if role in self.cells else "",
            reason=reason,
        )


def _readings(row: list[str], width: int, separator: str) -> list[list[str]]:
    """The rows that a row with too many cells may have been, before one cell fell apart."""
    extra = len(row) - width
    glue = f"{separator} "
    return [
        [*row[:at], glue.join(row[at : at + extra + 1]), *row[at + extra + 1 :]]
        for at in range(width)
    ] + [row]


def _numbered(grid: Grid, header: Header) -> Iterator[tuple[int, bool, list[str]]]:
    width = len(header.headings)
    for number, row in islice(enumerate(grid.rows(), grid.first_row), header.index + 1, None):
        if len(row) > width and grid.separator:
            row = without_trailing_blanks(row)
            if len(row) > width:
                yield from ((number, True, each) for each in _readings(row, width, grid.separator))
                continue
        yield number, False, row + [""] * (width - len(row))


def _row_by_row(
    grid: Grid, header: Header, wanted: Sequence[int]
) -> tuple[Ints, Mask, list[pa.ChunkedArray]]:
    numbers: list[int] = []
    overflowing: list[bool] = []
    chunks: list[list[pa.Array]] = [[] for _ in wanted]
    rows = _numbered(grid, header)
    while batch := list(islice(rows, 5_000)):
        numbers += [number for number, _, _ in batch]
        overflowing += [over for _, over, _ in batch]
        for column, position in zip(chunks, wanted, strict=True):
            column.append(arrays.strings([row[position] for _, _, row in batch]))
    columns = [pa.chunked_array(column, pa.string()) for column in chunks]
    return np.array(numbers, np.int32), np.array(overflowing, bool), columns


def _rows_holding(columns: list[pa.ChunkedArray], texts: Sequence[str]) -> Mask:
    found = np.ones(len(columns[0]), bool)
    for column, text in zip(columns, texts, strict=True):
        if found.any():
            found &= arrays.mask(pc.equal(column, arrays.strings([text])[0]))
    return found


def read_table(grid: Grid, header: Header) -> Table:
    """The table without its empty rows and repeats of its header."""
    wanted = list(header.positions.values())
    if columns := grid.columns and grid.columns(len(header.headings), wanted):
        below = header.index + 1
        rows = np.arange(below, len(columns[0]), dtype=np.int32) + grid.first_row
        overflowing = np.zeros(len(rows), bool)
        columns = [column[below:] for column in columns]
    else:
        rows, overflowing, columns = _row_by_row(grid, header, wanted)

    # Columns are replaced one at a time, so that the table is never in memory twice.
    for at in range(len(columns)):
        columns[at] = pc.utf8_trim(columns[at], _PADDING)
    kept = ~_rows_holding(columns, [""] * len(columns)) | overflowing
    kept &= ~_rows_holding(columns, list(header.columns.values()))
    if not kept.all():
        rows, overflowing = rows[kept], overflowing[kept]
        for at in range(len(columns)):
            columns[at] = columns[at].filter(arrays.booleans(kept))
    cells = dict(zip(header.positions, columns, strict=True))
    return Table(grid.sheet, header, rows, overflowing, cells)
