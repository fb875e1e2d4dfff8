"""Rows of xlsx workbooks, as the text that a spreadsheet shows."""

import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum

from fintrace.errors import InputError
from fintrace.ingest.grid import Grid
from fintrace.ingest.number_formats import PERCENT, number_formats

# A sheet is read whole, so its unpacked size is what it costs in memory.
MAX_UNPACKED = 1 << 30


def _text(value: object, number_format: str | None) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if number_format == PERCENT:
        return f"{value * 100:.15g}%"
    # Spreadsheets keep 15 digits. A longer id has lost some, and its exponent shows it.
    return f"{value:.15g}".zfill(len(number_format or ""))


def _cells(sheet: CalamineSheet, formats: dict[tuple[int, int], str]) -> list[list[str]]:
    values: Sequence[Sequence[object]] = sheet.to_python(
        skip_empty_area=False, preserve_errors=True
    )
    rows = [
        [_text(value, formats.get((r, c))) for c, value in enumerate(row)]
        for r, row in enumerate(values)
    ]
    # A cell merged downwards speaks for each row that it spans.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def read_workbook(path: Path) -> Iterator[Grid]:
    """Each worksheet, hidden ones included."""
    try:
        with zipfile.ZipFile(path) as archive, path.open("rb") as file:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                raise InputError("It unpacks to more than 1 GB. Save its sheets as CSV.")
            formats = number_formats(archive)
            workbook = CalamineWorkbook.from_filelike(file)
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                content = workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
                rows = _cells(content, formats.get(sheet.name, {}))
                yield Grid(partial(iter, rows), sheet.name)
    except (zipfile.BadZipFile, KeyError, ParseError, CalamineError) as error:
        raise InputError(
            "It is damaged, or not an xlsx workbook. Unpack it, or save it again as xlsx or CSV."
        ) from error
