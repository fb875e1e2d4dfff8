"""Link tables: each row is one record and at most one fact. Whole columns are read at a time."""

from functools import partial
from itertools import compress

import numpy as np
import pyarrow as pa

from fintrace.errors import InputError
from fintrace.graph import ontology, sources
from fintrace.ingest import arrays
from fintrace.ingest.arrays import NULL, Ints, Mask
from fintrace.ingest.cleaning import Cleaned, Problems, blanks_to_nulls, clean_ids
from fintrace.ingest.parties import Ends
from fintrace.ingest.periods import read_periods
from fintrace.ingest.shares import Bounds, choose_scale, read_share
from fintrace.ingest.table import Table
from fintrace.ingest.values import Unreadable, placeholders, read_stance
from fintrace.ingest.writer import MAX_REJECTS, SourceWriter

MAX_RELATIONS = 4_000


def _read_relation(text: str) -> tuple[str, bool]:
    name, inverse = ontology.read_relation(text)
    if not name or text.lower() in placeholders("blank", "errors"):
        raise Unreadable("no relation")
    return name, inverse


def _relations(table: Table, problems: Problems) -> tuple[Cleaned[str], Mask]:
    """Each row's relation, and whether its source and target change places."""
    texts, codes = table.distinct("relation")
    if np.count_nonzero(np.bincount(codes[~table.overflowing])) > MAX_RELATIONS:
        raise InputError(
            f"The column {table.header.columns['relation']!r} holds more than {MAX_RELATIONS:,} "
            "different relations. Choose the column of relations with --map relation=COLUMN."
        )
    read = problems.clean("relation", _read_relation, (texts, codes))
    names = [value[0] if value else None for value in read.values]
    return Cleaned(names, codes), read.where(lambda value: value[1])


def _shares(table: Table, problems: Problems, out: SourceWriter) -> Cleaned[Bounds]:
    texts, codes = table.distinct("share")
    # A cell that slid into this column from another says nothing about its scale.
    sound = np.bincount(codes[~table.overflowing], minlength=len(texts))
    scale = choose_scale(
        compress(texts, sound), out.options.share_scale, partial(table.locate, "share")
    )
    return problems.clean("share", partial(read_share, scale=scale), (texts, codes))


def _plausible(table: Table, relation: Cleaned[str]) -> Mask:
    """Of the readings of a row with too many cells, those that keep a known relation, if any do."""
    if not table.overflowing.any():
        return ~table.overflowing
    known = relation.where(lambda name: ontology.relation(name).known)
    return known | ~np.isin(table.rows, table.rows[known & table.overflowing])


def read_links(table: Table, out: SourceWriter) -> None:
    problems = Problems(table)
    relation, inverse = _relations(table, problems)
    share = _shares(table, problems, out)
    start, end = read_periods(table, out.options.date_order, problems)
    stance = problems.clean("stance", read_stance)

    ends = Ends(table, out)
    event = relation.where(lambda name: ontology.relation(name).event)
    problems.add(ends.missing[0], "source", "no source")
    problems.add(ends.missing[1] & ~event, "target", "no target")
    ends.swap(inverse)
    listing = relation.where(lambda name: name == ontology.LISTED_ON)
    problems.add(listing & ends.target_is_unnamed(), "target", "the list has no name")
    accepted = ~problems.rejected
    if (listing & accepted).any():
        ends.make_lists(listing & accepted)
    # A rejected listing puts its party in doubt, but not everybody else on that list.
    ends.drop_targets(listing & ~accepted)

    records = np.where(accepted, np.cumsum(accepted, dtype=np.int32) - 1 + out.records, NULL)
    marked = problems.rejected & _plausible(table, relation)
    source, target = ends.write(records, np.where(marked, table.rows, NULL))
    stated = accepted & (source != NULL) & ((target != NULL) | event)

    low = share.spread(lambda bounds: bounds[0] if bounds else NULL)
    high = share.spread(lambda bounds: bounds[1] if bounds else NULL)
    _write_facts(
        out,
        stated,
        {"record": records, "source": source, "target": target}
        | {"share_low": low, "share_high": high},
        {"relation": relation, "start": start, "end": end, "stance": stance},
    )
    _write_records(out, table, accepted)
    out.add_rejects(*problems.rejects(MAX_REJECTS))
    used = np.bincount(relation.codes[stated], minlength=len(relation.values))
    out.relations.update(name for name in compress(relation.values, used) if name)


def _write_facts(
    out: SourceWriter, rows: Mask, numbers: dict[str, Ints], texts: dict[str, Cleaned[str]]
) -> None:
    values = {name: arrays.strings(column.values) for name, column in texts.items()}
    for start in range(0, len(rows), arrays.BATCH_ROWS):
        chosen = start + np.flatnonzero(rows[start : start + arrays.BATCH_ROWS])
        false = arrays.booleans(np.zeros(len(chosen), bool))
        columns = {"indirect": false, "own_report": false}
        for name, column in numbers.items():
            columns[name] = arrays.integers(column[chosen])
        for name, text in texts.items():
            columns[name] = values[name].take(arrays.integers(text.codes[chosen]))
        out.add_facts(arrays.from_columns(sources.FACTS, len(chosen), columns))


def _write_records(out: SourceWriter, table: Table, rows: Mask) -> None:
    fields = {"id": "row_id"} | {role: role for role in ("text", "url", "publisher", "caused_by")}
    for start in range(0, len(rows), arrays.BATCH_ROWS):
        batch = slice(start, start + arrays.BATCH_ROWS)
        numbers = table.rows[batch][rows[batch]]
        if not len(numbers):
            continue
        columns = {
            "row": arrays.integers(numbers),
            "sheet": pa.repeat(arrays.strings([table.sheet])[0], len(numbers)),
        }
        for role in fields.keys() & table.cells.keys():
            cells = pa.concat_arrays(table.cells[role][batch].chunks)
            cells = cells.filter(arrays.booleans(rows[batch]))
            is_id = role in ("id", "caused_by")
            columns[fields[role]] = blanks_to_nulls(clean_ids(cells) if is_id else cells)
        out.add_records(arrays.from_columns(sources.RECORDS, len(numbers), columns))
