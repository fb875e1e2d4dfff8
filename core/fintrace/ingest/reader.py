"""Recognises a file and sends its tables to their readers."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from itertools import chain
from pathlib import Path

from fintrace.errors import InputError
from fintrace.graph import ontology
from fintrace.graph.sources import Source
from fintrace.ingest import headings, ofac
from fintrace.ingest.delimited import read_delimited
from fintrace.ingest.entities import read_entities
from fintrace.ingest.grid import MAX_COLUMNS, Grid
from fintrace.ingest.headings import Header
from fintrace.ingest.links import read_links
from fintrace.ingest.options import ImportOptions, source_digest
from fintrace.ingest.table import read_table
from fintrace.ingest.values import listing, tidy
from fintrace.ingest.workbook import read_workbook
from fintrace.ingest.writer import SourceWriter

Progress = Callable[[str], None]


@contextmanager
def _within(place: str | None) -> Iterator[None]:
    """Says in which file or sheet an error arose."""
    try:
        yield
    except InputError as error:
        if place is None:
            raise
        raise InputError(f"{place}: {error}") from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{place}: It is damaged or cut short. Get the file again.") from error


def _sheet(grid: Grid) -> str | None:
    return None if grid.sheet is None else f"Sheet {grid.sheet!r}"


def _open(path: Path, options: ImportOptions) -> list[Grid]:
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == b"PK\x03\x04":
        return list(read_workbook(path))
    if signature == b"\xd0\xcf\x11\xe0":
        raise InputError("It is an old (.xls) or password-protected workbook. Save it as xlsx.")

    def rank(grid: Grid) -> int:
        return 2 * MAX_COLUMNS if ofac.ofac_format(grid) else headings.header_score(grid, options)

    return [read_delimited(path, options.encoding, rank)]


def _find_tables(grids: list[Grid], out: SourceWriter) -> list[tuple[Grid, Header]]:
    options, tables = out.options, []
    for grid in grids:
        with _within(_sheet(grid)):
            if header := headings.find_header(grid, options):
                tables.append((grid, header))
            elif headings.likely_headings(grid):
                out.notes.append(f"{_sheet(grid)} was skipped: it has no header that we know.")
    if not tables:
        likely = max(map(headings.likely_headings, grids), key=len, default=[])
        if not likely:
            raise InputError("It is empty.")
        lacking = [c for c in options.mapping.values() if not headings.find_column(likely, c)]
        raise InputError(
            (f"It has no column {listing(lacking)}. " if lacking else "")
            + "Links need the columns source, relation and target, and entities need name. "
            f"Its columns are {listing(likely)}. Say which is which with --map ROLE=COLUMN; "
            "if those are not headings, add a header row."
        )
    for role, column in options.mapping.items():
        concerned = [header for _, header in tables if role in headings.roles(header.kind)]
        if concerned and not any(headings.find_column(h.headings, column) for h in concerned):
            raise InputError(
                f"--map {role}={column}: there is no such column. "
                f"The columns are {listing(concerned[0].headings)}."
            )
    if options.list_name and any(header.kind == "links" for _, header in tables):
        raise InputError(
            "--list is for tables of names, and this is a table of links. Import it without "
            "--list; a row such as 'Acme, listed_on, OFAC SDN' puts a party on a list."
        )
    return tables


def _the_list(out: SourceWriter) -> str | None:
    """The list that --list names. --effect may correct one's own list, not a well-known one."""
    given, effect = out.options.list_name, out.options.effect
    if given is None:
        return None
    if not ontology.label_key(given):
        raise InputError("--list needs the name of the list.")
    name = out.add_list(tidy(given))
    if effect and effect != out.lists[name]:
        if ontology.known_list(name):
            out.notes.append(f"{name} is {out.lists[name]}, so --effect {effect} was not used.")
        else:
            out.lists[name] = effect
    return name


def _read_tables(
    tables: list[tuple[Grid, Header]], list_name: str | None, out: SourceWriter, progress: Progress
) -> None:
    for grid, header in tables:
        with _within(_sheet(grid)):
            table = read_table(grid, header)
            if len(table.rows):
                progress(f"Checking {len(table.rows):,} rows of {header.kind}")
                if header.kind == "links":
                    read_links(table, out)
                else:
                    read_entities(table, out, list_name)
        where = f" in sheet {grid.sheet!r}" if len(tables) > 1 else ""
        if any(map(tidy, chain.from_iterable(grid.head[: header.index]))):
            row = grid.first_row + header.index
            out.notes.append(f"The header{where} is row {row}; the rows above it were skipped.")
        if header.unused:
            out.notes.append(f"Columns not used{where}: {listing(header.unused)}.")
    if own := sorted(name for name in out.relations if not ontology.relation(name).known):
        out.notes.append(
            f"Relations kept under their own name, which count as connections but not as "
            f"supply or ownership: {listing(own, 20)}."
        )
    if skipped := sorted(out.placeholders - {""}):
        out.notes.append(f"Placeholders not read as parties: {listing(skipped, 20)}.")


def _require_records(out: SourceWriter) -> None:
    if out.records:
        return
    if not out.rejects:
        raise InputError("It has a header but no rows.")
    first = out.rejects[0]
    raise InputError(
        f"No row can be read. Row {first.row} has {first.value!r} under {first.column!r}: "
        f"{first.reason}. Correct the rows, or choose other columns with --map ROLE=COLUMN."
    )


def read_source(
    path: Path, options: ImportOptions, folder: Path, progress: Progress = lambda _: None
) -> Source:
    """Reads a file into the three tables of a source, in an existing empty folder."""
    digest = source_digest(path, options)
    headings.check_roles(options)
    progress(f"Reading {path.name}")
    columns: dict[str, str] = {}
    with _within(path.name), SourceWriter(folder, options) as out:
        grids = _open(path, options)
        if kind := ofac.ofac_format(grids[0]) if len(grids) == 1 else None:
            list_name: str | None = ofac.LIST_NAME
            if options.list_name and _the_list(out) != list_name:
                raise InputError(f"It is part of the list {list_name}. Import it without --list.")
            ofac.read_ofac(grids[0], kind, out)
        else:
            tables = _find_tables(grids, out)
            list_name = _the_list(out)
            _read_tables(tables, list_name, out, progress)
            kind = "+".join(sorted({header.kind for _, header in tables}))
            for _, header in tables:
                columns = header.columns | columns
        _require_records(out)
    return Source(
        digest=digest,
        file=path.name,
        format=kind,
        list_name=list_name,
        lists=out.lists,
        released=options.released or date.today(),
        imported_at=datetime.now(UTC),
        rows=out.records + out.rejected,
        records=out.records,
        rejected=out.rejected,
        rejects=out.rejects,
        columns=columns,
        notes=out.notes,
    )
