"""OFAC's SDN.CSV, ALT.CSV and ADD.CSV, which have no header and write `-0-` for nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator

from fintrace.errors import InputError
from fintrace.graph import ontology
from fintrace.graph.countries import read_countries
from fintrace.graph.sources import Reject
from fintrace.ingest.grid import Grid, without_trailing_blanks
from fintrace.ingest.values import is_blank, read_id, shorten, tidy
from fintrace.ingest.writer import RowWriter, SourceWriter

LIST_NAME = "OFAC SDN"

_NOTHING = "-0-"
_WIDTHS = {"ofac-sdn": 12, "ofac-alt": 5, "ofac-add": 6}
# Where the name is, in the files that must have one.
_NAMES = {"ofac-sdn": 1, "ofac-alt": 3}
_REMARKS_LIMIT = 1_000
_ALIAS = re.compile(r"\b[afn]\.k\.a\.,? '(.+?)'(?=;|\.?$)")
_LINKED = re.compile(r"Linked To: ([^;]+)")
_NATIONALITY = re.compile(r"(?:^|; )(?:alt\. )?(?:nationality|citizen) ([^;]+)")
_IDENTIFIERS = {
    scheme: re.compile(rf"(?:^|; )(?:alt\. )?(?:{label}) ([^;(]+)")
    for scheme, label in {
        "imo": "(?:Vessel Registration Identification|Identification Number|Company Number) IMO",
        "lei": "Legal Entity Number",
        "swift": "SWIFT/BIC",
        "tax": r"Tax ID No\.",
        "registration": r"(?:Business )?Registration (?:Number|ID)|Company Number(?! IMO)"
        r"|Unified Social Credit Code \(USCC\)",
    }.items()
}
# Shorter numbers recur from one register to the next, and would join strangers.
_SHORTEST_IDENTIFIER = 7


def _cells(row: list[str]) -> list[str]:
    return without_trailing_blanks([tidy(cell) for cell in row])


def _is_number(text: str) -> bool:
    return re.fullmatch(r"\d+(\.0)?", text) is not None


def ofac_format(grid: Grid) -> str | None:
    """Which of OFAC's files this is, if any."""
    for cells in map(_cells, grid.head):
        if len(cells) > 2 and _is_number(cells[0]) and _NOTHING in cells:
            if len(cells) == _WIDTHS["ofac-sdn"] and not _is_number(cells[1]):
                return "ofac-sdn"
            if len(cells) == _WIDTHS["ofac-alt"] and cells[2].lower() in ("aka", "fka", "nka"):
                return "ofac-alt"
            if len(cells) == _WIDTHS["ofac-add"] and _is_number(cells[1]):
                return "ofac-add"
    return None


def _entries(
    grid: Grid, kind: str, out: SourceWriter, writer: RowWriter
) -> Iterator[tuple[int, list[str]]]:
    """The rows that can be read, with "" for nothing. The others become rejects."""
    width, name_at = _WIDTHS[kind], _NAMES.get(kind)
    started = cut_short = False
    for number, row in enumerate(grid.rows(), grid.first_row):
        cells = ["" if cell == _NOTHING else cell for cell in _cells(row)]
        if not any(cells):
            continue
        numbered = _is_number(cells[0])
        started = started or numbered or _NOTHING in map(tidy, row)
        if not started:
            continue
        cut_short = numbered and len(row) < width
        cells += [""] * (width - len(cells))
        cells[0] = read_id(cells[0]) if numbered else cells[0]
        name = cells[name_at] if name_at else None
        if numbered and not cut_short and len(cells) == width and name != "":
            yield number, cells
            continue
        reason = f"not {width} cells that start with an entry number and hold a name"
        value = shorten(", ".join(filter(None, cells)))
        reject = Reject(row=number, sheet=grid.sheet, column="row", value=value, reason=reason)
        out.add_rejects(1, [reject])
        own_name = name if kind == "ofac-sdn" else None
        if numbered or own_name:
            writer.party(
                id=cells[0] if numbered else None, name=own_name or None, rejected_row=number
            )
    if cut_short:
        raise InputError("It ends in the middle of a row, so entries are lost. Download it again.")


def _identifiers(remarks: str) -> list[str]:
    found = (
        (scheme, re.split(r" (?:issued|expires) ", value)[0].strip(" ."))
        for scheme, pattern in _IDENTIFIERS.items()
        for value in pattern.findall(remarks)
    )
    return list(
        dict.fromkeys(
            f"{scheme}:{value}" for scheme, value in found if len(value) >= _SHORTEST_IDENTIFIER
        )
    )


def _linked(remarks: str, ids: dict[str, list[str]]) -> Iterator[tuple[str, str | None]]:
    """The name of each party that an entry is linked to, and its id where that is certain."""
    for match in _LINKED.finditer(remarks):
        name = match[1].strip()
        # The full stop that ends the remarks may also be the one in "LTD.".
        if name not in ids and match.end() == len(remarks):
            name = name.removesuffix(".")
        yield name, ids[name][0] if len(ids.get(name, ())) == 1 else None


def _read_sdn(
    entries: list[tuple[int, list[str]]], sheet: str | None, out: SourceWriter, writer: RowWriter
) -> None:
    ids = defaultdict(list)
    for _, cells in entries:
        ids[cells[1]].append(cells[0])
    for row, (entry, name, kind, programs, *_, flag, _, remarks) in entries:
        listed = f"{name} [{programs}]" if programs else name
        text = f"{listed}. {remarks}".strip()
        record = writer.record(row=row, sheet=sheet, row_id=entry, text=text)
        places = (place.removesuffix(".") for place in _NATIONALITY.findall(remarks))
        party = writer.party(
            record=record,
            id=entry,
            name=name,
            type=ontology.entity_type(kind or "organization"),
            countries=read_countries(";".join([*places, flag])),
            aliases=list(dict.fromkeys(_ALIAS.findall(remarks))),
            identifiers=_identifiers(remarks),
        )
        the_list = writer.mention(LIST_NAME, record=record, type="list")
        writer.fact(record, party, ontology.LISTED_ON, the_list)
        for other, other_id in dict.fromkeys(_linked(remarks, ids)):
            writer.fact(
                record, party, "linked_to", writer.mention(other, record=record, id=other_id)
            )
    if cut := sum(len(cells[-1]) >= _REMARKS_LIMIT - 1 for _, cells in entries):
        out.notes.append(
            f"OFAC cut the remarks of {cut:,} entries at {_REMARKS_LIMIT:,} characters; "
            "links and aliases past that point are not in this file."
        )


def read_ofac(grid: Grid, kind: str, out: SourceWriter) -> None:
    writer = RowWriter(out)
    entries = list(_entries(grid, kind, out, writer))
    if kind == "ofac-sdn":
        out.add_list(LIST_NAME)
        _read_sdn(entries, grid.sheet, out, writer)
    else:
        for row, cells in entries:
            if kind == "ofac-alt":
                text, details = f"{cells[2]} {cells[3]}", {"aliases": [cells[3]]}
            else:
                text = ", ".join(cell for cell in cells[2:5] if not is_blank(cell))
                details = {"countries": read_countries(cells[4])}
            record = writer.record(row=row, sheet=grid.sheet, row_id=cells[1], text=text or None)
            writer.party(record=record, id=cells[0], **details)
    writer.finish()
