"""Rows of CSV and TSV files, plain or gzipped."""

import codecs
import csv
import gzip
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fintrace.errors import InputError
from fintrace.ingest.grid import Grid

SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
MAX_CELL = 131_072  # the csv module's own limit
MAX_LINE = 1_000_000
_UTF8 = "utf-8-sig"
_ENCODING_HELP = "Save it as CSV UTF-8, or name its encoding: --encoding cp1252, gb18030, ..."


@dataclass(frozen=True)
class _TextFile:
    path: Path
    gzipped: bool
    encoding: str
    separator: str = ","
    # Excel's "sep=;" line, which it does not show.
    hidden_rows: int = 0

    def lines(self) -> Iterator[str]:
        opener = gzip.open if self.gzipped else open
        with opener(self.path, "rt", encoding=self.encoding, newline="") as file:
            try:
                while line := file.readline(MAX_LINE):
                    if len(line) == MAX_LINE:
                        raise InputError(
                            f"A line is longer than {MAX_LINE:,} characters. "
                            "Save the table as CSV, one row to a line."
                        )
                    yield line
            except UnicodeError as error:
                name = self.encoding.removesuffix("-sig")
                raise InputError(f"It is not {name} text. {_ENCODING_HELP}") from error

    def rows(self) -> Iterator[list[str]]:
        consumed: list[str] = []

        def lines() -> Iterator[str]:
            for line in self.lines():
                consumed.append(line)
                yield line

        number = 1 - self.hidden_rows
        try:
            for row in csv.reader(lines(), delimiter=self.separator, skipinitialspace=True):
                if len(consumed) > 1:
                    self._check_quotes(consumed, len(row))
                consumed.clear()
                yield row
                number += 1
        except csv.Error as error:
            raise InputError(
                f'Row {number} has a quote (") that is not closed, or a cell of more than '
                f"{MAX_CELL:,} characters. Correct that row."
            ) from error

    def _check_quotes(self, lines: list[str], width: int) -> None:
        """A stray quote swallows the rows below it, so a row of several lines must be flawless."""
        next(csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True))
        if width > 2 and all(line.count(self.separator) == width - 1 for line in lines):
            raise csv.Error("each line is a row of its own")

    def columns(self, width: int, wanted: Sequence[int]) -> list[pa.ChunkedArray] | None:
        """What `rows` would give, many times faster, for a file that holds no surprises."""
        if self.encoding != _UTF8:
            return None
        names = [str(position) for position in range(width)]
        chunks = []
        try:
            with pa.input_stream(self.path, "gzip" if self.gzipped else None) as stream:
                for batch in pyarrow.csv.open_csv(
                    stream,
                    pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 22),
                    pyarrow.csv.ParseOptions(
                        delimiter=self.separator, newlines_in_values=True, ignore_empty_lines=False
                    ),
                    pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
                ):
                    if any(map(_needs_care, batch.columns)):
                        return None
                    chunks.append(batch.select(wanted))
        except (pa.ArrowInvalid, OSError):
            # `rows` copes with it, or says what is wrong and where.
            return None
        return list(pa.Table.from_batches(chunks).columns)


def _needs_care(column: pa.Array) -> bool:
    """Whether a cell spans lines, is too long, or has a space before its opening quote."""
    text = column.buffers()[2].to_pybytes()
    return bool(
        b"\n" in text
        or b"\r" in text
        or (b'"' in text and pc.any(pc.match_substring_regex(column, '^ +"')).as_py())
        or (pc.max(pc.binary_length(column)).as_py() or 0) > MAX_CELL
    )


def _encoding(start: bytes, given: str | None) -> str:
    if start.startswith(codecs.BOM_UTF8):
        return _UTF8
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    try:
        "".encode(given or _UTF8)
    except LookupError:
        raise InputError(f"--encoding {given} is not known. {_ENCODING_HELP}") from None
    if given is None and b"\0" in start:
        raise InputError(f"It is not utf-8 text. {_ENCODING_HELP}")
    return given if given and codecs.lookup(given).name != "utf-8" else _UTF8


def _grid(file: _TextFile) -> Grid:
    return Grid(file.rows, None, 1 - file.hidden_rows, file.separator, file.columns)


def read_delimited(path: Path, encoding: str | None, rank: Callable[[Grid], int]) -> Grid:
    """The file, split by the separator that `rank` finds to make most sense of it.

    Counting separators would not do: cells hold lists with semicolons and decimals with commas.
    """
    with path.open("rb") as raw:
        gzipped = raw.read(2) == b"\x1f\x8b"
    with (gzip.open if gzipped else open)(path, "rb") as stream:
        file = _TextFile(path, gzipped, _encoding(stream.read(8), encoding))
    if stated := re.fullmatch(r"sep=([,;\t|])\s*", next(file.lines(), "")):
        return _grid(replace(file, separator=stated[1], hidden_rows=1))

    ranked, errors = [], []
    # With a separator that no file has, a plain list of names keeps the commas in them.
    for separator in _NO_SEPARATOR + SEPARATORS:
        grid = _grid(replace(file, separator=separator))
        try:
            ranked.append((rank(grid), grid))
        except InputError as error:
            errors.append(error)
    if any(score for score, _ in ranked):
        return max(ranked, key=lambda entry: entry[0])[1]
    if errors:
        raise errors[0]
    return max((grid for _, grid in ranked), key=lambda grid: sum(map(len, grid.head)))
