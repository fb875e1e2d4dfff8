"""Entity tables: each row is one record that describes a party, its owners and its listing."""

from collections.abc import Iterator
from functools import cache, partial

from fintrace.graph import ontology
from fintrace.graph.countries import place_spellings, read_countries
from fintrace.ingest import arrays
from fintrace.ingest.cleaning import Cleaned, Problems
from fintrace.ingest.owners import possible_owners, split_owners
from fintrace.ingest.periods import read_periods
from fintrace.ingest.shares import Bounds, choose_scale, read_share
from fintrace.ingest.table import Table
from fintrace.ingest.values import (
    Unreadable,
    is_blank,
    is_nobody,
    listing,
    read_id,
    read_name,
    shorten,
    split_values,
    tidy,
)
from fintrace.ingest.writer import MAX_REJECTS, RowWriter, SourceWriter

_Stakes = list[tuple[str, Bounds | None]]
_OWNER_ROLES = ("owners", "indirect_owners")


def _required_name(text: str) -> str:
    if name := read_name(text):
        return name
    raise Unreadable("no name")


def _stakes(table: Table, role: str, problems: Problems, out: SourceWriter) -> Cleaned[_Stakes]:
    texts, codes = table.distinct(role)
    split = problems.clean(role, split_owners, (texts, codes))
    written = dict(zip(texts, split.values, strict=True))
    cell_of = {share: text for text, owners in written.items() for _, share in owners or ()}
    scale = choose_scale(
        cell_of, out.options.share_scale, lambda share: table.locate(role, cell_of[share])
    )
    bounds = cache(partial(read_share, scale=scale))

    def stakes(text: str) -> _Stakes:
        return [(name, bounds(share)) for name, share in written[text] or ()]

    return problems.clean(role, stakes, (texts, codes))


def _rows(table: Table) -> Iterator[dict[str, str]]:
    for start in range(0, len(table.rows), arrays.BATCH_ROWS):
        columns = [cells[start : start + arrays.BATCH_ROWS] for cells in table.cells.values()]
        for values in zip(*(column.to_pylist() for column in columns), strict=True):
            yield dict(zip(table.cells, values, strict=True))


def _quote(cells: dict[str, str], headings: dict[str, str]) -> str:
    if not is_blank(cells.get("text", "")):
        return cells["text"]
    return "; ".join(
        f"{headings[role]}: {shorten(tidy(cell), 1_000)}"
        for role, cell in cells.items()
        if role != "url" and not is_blank(cell)
    )


def _details(cells: dict[str, str]) -> dict[str, object]:
    kind = cells.get("type", "")
    return {
        "type": None if is_blank(kind) else ontology.entity_type(kind) or None,
        "countries": read_countries(cells.get("country", "")),
        "aliases": [name for name in split_values(cells.get("aliases", "")) if not is_nobody(name)],
        "identifiers": [read_id(value) for value in split_values(cells.get("identifiers", ""))],
    }


def _note_strange_countries(table: Table, out: SourceWriter) -> None:
    texts, _ = table.distinct("country")
    found = {place for text in texts for place in read_countries(text)}
    if strange := sorted(found - set(place_spellings().values())):
        out.notes.append(f"Not known as countries, and kept as written: {listing(strange, 20)}.")


def read_entities(table: Table, out: SourceWriter, list_name: str | None) -> None:
    problems = Problems(table)
    names = problems.clean("name", _required_name)
    stakes = {role: _stakes(table, role, problems, out) for role in _OWNER_ROLES}
    start, end = read_periods(table, out.options.date_order, problems)
    headings = table.header.columns
    writer = RowWriter(out)

    def real(name: str) -> bool:
        if is_nobody(name):
            out.placeholders.add(name)
        return not is_nobody(name)

    for index, cells in enumerate(_rows(table)):
        row, name = table.rows.item(index), names[index] or ""
        party_id = read_id(cells.get("id", "")) or None
        if problems.rejected[index]:
            if real(name) or party_id:
                details = {} if table.overflowing[index] else _details(cells)
                name_or_none = name if real(name) else None
                writer.party(id=party_id, name=name_or_none, rejected_row=row, **details)
            for role, column in stakes.items():
                owners = [owner for owner, _ in column[index] or ()]
                for owner in filter(real, owners or possible_owners(cells.get(role, ""))):
                    writer.mention(owner, rejected_row=row)
            continue

        url = None if is_blank(cells.get("url", "")) else cells["url"]
        text = _quote(cells, headings)
        record = writer.record(row=row, sheet=table.sheet, row_id=party_id, text=text, url=url)
        # With an id, "unknown" is somebody whose name is not known, who may still be listed.
        if not real(name) and not (party_id and is_blank(name)):
            continue
        party = writer.party(
            record=record, id=party_id, name=name if real(name) else None, **_details(cells)
        )
        for role, column in stakes.items():
            for owner, bounds in column[index] or ():
                if real(owner):
                    low, high = bounds or (None, None)
                    writer.fact(
                        record,
                        writer.mention(owner, record=record),
                        ontology.OWNS,
                        party,
                        share_low=low,
                        share_high=high,
                        indirect=role == "indirect_owners",
                        own_report=True,
                    )
        if list_name:
            the_list = writer.mention(list_name, record=record, type="list")
            period = {"start": start[index], "end": end[index]}
            writer.fact(record, party, ontology.LISTED_ON, the_list, **period)
    writer.finish()
    _note_strange_countries(table, out)
    out.add_rejects(*problems.rejects(MAX_REJECTS))
