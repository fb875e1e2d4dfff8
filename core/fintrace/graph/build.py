"""Builds a snapshot from all the sources of a graph."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import accumulate, repeat
from pathlib import Path

import numpy as np
import pyarrow as pa

from fintrace.errors import InputError
from fintrace.graph import arrays, facts, identity, layout, name_index
from fintrace.graph.arrays import ArrowRows
from fintrace.graph.facts import Columns
from fintrace.graph.sources import PARTIES_FILE, Source


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Millions of new objects and no garbage: collecting would only rescan them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def build_snapshot(
    folder: Path,
    sources: dict[Path, Source],
    *,
    snapshot_id: str,
    graph: str,
    owner: str,
    progress: Callable[[str], None],
) -> None:
    """Write a snapshot into an empty folder. `sources` are keyed by their own folders."""
    known = list(sources.values())
    tables = [ArrowRows(path / PARTIES_FILE).table for path in sources]
    record_starts = [0, *accumulate(source.records for source in known)]
    party_starts = [0, *accumulate(table.num_rows for table in tables)]

    listed = [
        party + party_starts[number]
        for number, (path, source) in enumerate(sources.items())
        if source.lists
        for party in facts.listed_parties(path)
    ]

    progress(f"Matching {party_starts[-1]:,} names")
    with _collector_paused():
        entity_columns, types, country_sets, list_entities = _write_entities(
            folder, tables, known, record_starts, listed
        )
    party_entity = entity_columns["party_entity"]
    count = len(entity_columns["entity_type"])

    progress("Indexing links")
    codes: dict[str, int] = {}
    parts = []
    for number, (path, source) in enumerate(sources.items()):
        parts.append(facts.read_facts(path, record_starts[number], party_starts[number], codes))
        facts.date_by_release(parts[-1], source, known, codes)
    stated = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    stated["source"] = party_entity[stated["source_party"]]
    targets = stated["target_party"]
    stated["target"] = np.where(targets < 0, -1, party_entity[targets]).astype(np.int32)
    facts.mark_disputed(stated, list(codes))
    arcs = facts.adjacency(stated, count)

    columns = entity_columns | arcs | {f"fact_{name}": column for name, column in stated.items()}
    for name, column in (columns | _rejected_rows(tables, party_starts, party_entity)).items():
        np.save(folder / f"{name}.npy", column)

    effects = {name: effect for source in known for name, effect in source.lists.items()}
    manifest = layout.Manifest(
        id=snapshot_id,
        graph=graph,
        owner=owner,
        created_at=datetime.now(UTC),
        sources=known,
        record_starts=record_starts,
        party_starts=party_starts,
        entities=count,
        facts=len(targets),
        relations=facts.relation_stats(stated, list(codes)),
        arc_kinds=np.flatnonzero(np.bincount(arcs["arc_kind"])).tolist(),
        lists=[
            layout.ListInfo(
                name=name,
                effect=effects[name],
                entity=entity,
                released=max(source.released for source in known if name in source.lists),
                speaks_from=facts.speaks_from(stated, entity),
            )
            for name, entity in list_entities.items()
            if name in effects
        ],
        types=types,
        country_sets=country_sets,
    )
    (folder / layout.MANIFEST_FILE).write_text(manifest.model_dump_json(), encoding="utf-8")


def _write_entities(
    folder: Path,
    tables: list[pa.Table],
    sources: list[Source],
    record_starts: list[int],
    listed_parties: list[int],
) -> tuple[Columns, list[str], list[list[str]], dict[str, int]]:
    parties: list[identity.Party] = []
    for number, table in enumerate(tables):
        start = record_starts[number]
        records = (None if r is None else r + start for r in table["record"].to_pylist())
        rest = [
            repeat(None) if table[name].null_count == len(table) else table[name].to_pylist()
            for name in identity.Party._fields[2:]
        ]
        parties += map(identity.Party, repeat(number), records, *rest)
    found = identity.resolve(parties, sources)
    del parties
    entities = found.entities
    if len(entities) > layout.MAX_ENTITIES:
        raise InputError(
            f"A graph holds at most {layout.MAX_ENTITIES:,} entities, and this one would have "
            f"{len(entities):,}. Import the files into separate graphs."
        )

    ids = [entity.id for entity in entities]
    table = pa.table(
        {
            "id": ids,
            "name": [entity.name for entity in entities],
            "aliases": [entity.aliases or None for entity in entities],
            "identifiers": [entity.identifiers or None for entity in entities],
            "list_name": [entity.scope if entity.on_list else None for entity in entities],
        },
        schema=layout.ENTITIES,
    )
    with pa.ipc.new_file(str(folder / layout.ENTITIES_FILE), layout.ENTITIES) as writer:
        writer.write_table(table)

    index = name_index.build_index(entities, ids)
    listed = [entity.number for party in listed_parties if (entity := found.of_party[party])]
    pairs = {
        pair
        for a, b in (*found.candidates, *name_index.list_candidates(entities, index, listed))
        for pair in ((a.number, b.number), (b.number, a.number))
        if a is not b
    }
    twins = np.array(sorted(pairs), np.int32).reshape(-1, 2)
    types: dict[str, int] = {"": 0}
    country_sets: dict[tuple[str, ...], int] = {(): 0}
    numbers = {
        "entity_type": [types.setdefault(e.type or "", len(types)) for e in entities],
        "entity_countries": [
            country_sets.setdefault(e.countries, len(country_sets)) for e in entities
        ],
        "entity_record": [-1 if e.record is None else e.record for e in entities],
        "party_entity": [entity.number if entity else -1 for entity in found.of_party],
    }
    columns: Columns = {name: np.array(values, np.int32) for name, values in numbers.items()}
    columns |= {"twin_from": twins[:, 0].copy(), "twin_to": twins[:, 1].copy()}
    columns |= {name: index[name] for name in ("name_hash", "name_entity")}
    lists = {e.name: e.number for e in entities if e.name and e.is_list}
    return columns, list(types), [list(each) for each in country_sets], lists


def _rejected_rows(
    tables: list[pa.Table], party_starts: list[int], party_entity: arrays.Ints
) -> Columns:
    """For each entity that an unreadable row names, one party that says which row."""
    flagged = [
        np.flatnonzero(table["rejected_row"].is_valid().to_numpy()) + start
        for table, start in zip(tables, party_starts, strict=False)
    ]
    parties = np.concatenate(flagged)
    parties = parties[party_entity[parties] >= 0]
    entities, first = np.unique(party_entity[parties], return_index=True)
    return {"rejected_entity": entities, "rejected_party": parties[first]}
