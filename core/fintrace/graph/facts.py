"""Turns the sources' statements into a snapshot's fact and adjacency arrays."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fintrace import dates
from fintrace.graph import arrays, layout, ontology
from fintrace.graph.arrays import Ints
from fintrace.graph.sources import FACTS_FILE, Source

Columns = dict[str, Ints]
_TEXT_COLUMNS = ["relation", "start", "end", "stance"]
_STANCE_FLAGS = {"claimed": layout.CLAIMED | layout.DOUBTED, "denied": layout.DENIAL}


def _decoded(column: pa.ChunkedArray, read: Callable[[Any], int], dtype: type) -> Ints:
    """`read` applied once to each distinct text of a column, and to null."""
    pieces: list[Ints] = [np.empty(0, dtype)]
    for chunk in column.chunks:
        values: Ints = np.array(
            [read(text) for text in [*chunk.dictionary.to_pylist(), None]], dtype
        )
        pieces.append(values[chunk.indices.fill_null(len(chunk.dictionary)).to_numpy()])
    return np.concatenate(pieces)


def _slack(partial: str | None) -> int:
    """The days by which a partial date is uncertain, from which its spelling can be told again."""
    first, last = dates.day_span(partial, partial)
    return last - first if partial else 0


def read_facts(
    folder: Path, record_start: int, party_start: int, relations: dict[str, int]
) -> Columns:
    """One source's facts in the snapshot's numbering. New relations are added to `relations`."""
    table = pq.ParquetFile(folder / FACTS_FILE, read_dictionary=_TEXT_COLUMNS).read()

    def numbers(name: str, missing: int | bool) -> Ints:
        column: Ints = table[name].fill_null(missing).to_numpy()
        return column

    def code(name: str | None) -> int:
        return relations.setdefault(name, len(relations)) if name else 0

    target = numbers("target", -1)
    flags = _decoded(table["stance"], lambda stance: _STANCE_FLAGS.get(stance, 0), np.uint8)
    flags[target < 0] |= layout.NO_TARGET
    flags[numbers("indirect", False)] |= layout.INDIRECT
    flags[numbers("own_report", False)] |= layout.OWN_REPORT
    return {
        "record": numbers("record", 0) + record_start,
        "source_party": numbers("source", 0) + party_start,
        "target_party": np.where(target < 0, -1, target + party_start),
        "relation": _decoded(table["relation"], code, np.uint16),
        "start": _decoded(table["start"], lambda day: dates.day_span(day, None)[0], np.int32),
        "end": _decoded(table["end"], lambda day: dates.day_span(None, day)[1], np.int32),
        "start_slack": _decoded(table["start"], _slack, np.uint16),
        "end_slack": _decoded(table["end"], _slack, np.uint16),
        "share_low": numbers("share_low", layout.UNKNOWN_SHARE),
        "share_high": numbers("share_high", layout.UNKNOWN_SHARE),
        "flags": flags,
    }


def listed_parties(folder: Path) -> list[int]:
    table = pq.ParquetFile(folder / FACTS_FILE).read(["source", "relation"])
    listings = pc.match_substring_regex(table["relation"], f"^{ontology.LISTED_ON}$")
    parties: list[int] = table["source"].filter(listings).to_pylist()
    return parties


def date_by_release(
    facts: Columns, source: Source, sources: list[Source], relations: dict[str, int]
) -> None:
    """A release speaks from its own date until the next release of its list."""
    listing = facts["relation"] == relations.get(ontology.LISTED_ON, -1)
    undated = listing & (facts["start"] == dates.DAWN) & (facts["end"] == dates.FOREVER)
    facts["start"][undated] = source.released.toordinal()
    facts["flags"][undated] |= layout.OBSERVED
    for newer in sources:
        same_list = source.list_name and newer.list_name == source.list_name and newer.lists
        if same_list and newer.released > source.released:
            # A plain table of names says nothing of the links that the official file records.
            ended = listing | (newer.format == source.format)
            ended &= facts["end"] >= newer.released.toordinal()
            facts["end"][ended] = newer.released.toordinal() - 1
            facts["end_slack"][ended] = 0


def speaks_from(facts: Columns, list_entity: int) -> date | None:
    observed = (facts["flags"] & layout.OBSERVED > 0) & (facts["target"] == list_entity)
    return date.fromordinal(int(facts["start"][observed].min())) if observed.any() else None


def mark_disputed(facts: Columns, relations: list[str]) -> None:
    """A denial puts in doubt each statement of the same thing that did not begin after it."""
    denials = np.flatnonzero(facts["flags"] & layout.DENIAL)
    if not len(denials):
        return

    def statement(fact: int) -> tuple[int, ...]:
        ends = int(facts["source"][fact]), int(facts["target"][fact])
        code = int(facts["relation"][fact])
        return code, *(sorted(ends) if ontology.relation(relations[code]).symmetric else ends)

    denied_until: dict[tuple[int, ...], int] = {}
    for fact in denials.tolist():
        day = int(facts["start"][fact]) + int(facts["start_slack"][fact]) or dates.FOREVER
        denied_until[statement(fact)] = max(day, denied_until.get(statement(fact), 0))
    parties = arrays.union(facts["source"][denials], facts["target"][denials])
    nearby = arrays.among(facts["source"], parties) & arrays.among(facts["target"], parties)
    for fact in np.flatnonzero(nearby & (facts["flags"] & layout.DENIAL == 0)).tolist():
        if facts["start"][fact] <= denied_until.get(statement(fact), -1):
            facts["flags"][fact] |= layout.DOUBTED


def relation_stats(facts: Columns, relations: list[str]) -> list[layout.RelationStats]:
    latest = np.full(len(relations), dates.DAWN, np.int32)
    earliest = np.full(len(relations), dates.FOREVER, np.int32)
    np.maximum.at(latest, facts["relation"], facts["start"])
    np.minimum.at(earliest, facts["relation"], facts["end"])
    counts = np.bincount(facts["relation"], minlength=len(relations))
    return [
        layout.RelationStats(name=name, count=count, latest_start=start, earliest_end=end)
        for name, count, start, end in zip(
            relations, counts.tolist(), latest.tolist(), earliest.tolist(), strict=True
        )
    ]


def adjacency(facts: Columns, entities: int) -> Columns:
    """Each entity's arcs: entity n's forward ones at slot n, its backward ones at entities + n."""
    kinds = facts["relation"].astype(np.int32) << layout.RELATION_SHIFT
    kinds |= facts["flags"] & layout.ARC_FLAGS
    parts: dict[str, list[Ints]] = {f"arc_{name}": [] for name in ("fact", "tail", "head", "kind")}
    counts = [np.zeros(1, np.int64)]
    for tail, head, direction in (("source", "target", 0), ("target", "source", layout.BACKWARD)):
        present = np.flatnonzero(facts[tail] >= 0)
        tails = facts[tail][present]
        # Sorting packed pairs is much faster than a stable argsort.
        packed = tails.astype(np.int64) << 32 | present
        packed.sort()
        order = (packed & 0xFFFFFFFF).astype(np.int32)
        parts["arc_fact"].append(order)
        parts["arc_tail"].append((packed >> 32).astype(np.int32))
        parts["arc_head"].append(facts[head][order])
        parts["arc_kind"].append(kinds[order] | direction)
        counts.append(np.bincount(tails, minlength=entities))
    columns = {name: np.concatenate(pieces) for name, pieces in parts.items()}
    return columns | {"arc_offsets": np.concatenate(counts).cumsum()}
