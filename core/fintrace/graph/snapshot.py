"""A published snapshot, memory-mapped: opening one costs the same whatever its size."""

import json
from bisect import bisect_right
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fintrace.errors import StoreError
from fintrace.graph import arrays, layout, ontology
from fintrace.graph.arrays import ArrowRows, Ints, Nodes
from fintrace.graph.name_index import key_hash
from fintrace.graph.sources import PARTIES_FILE, RECORDS_FILE, Source


class Entity(NamedTuple):
    number: int
    id: str
    name: str
    aliases: list[str]
    identifiers: list[str]
    list_name: str | None
    type: str | None
    countries: list[str]


class Fact(NamedTuple):
    """One statement. Days are as in `fintrace.dates`, and flags as in `layout`."""

    record: int
    source: int
    target: int
    source_party: int
    target_party: int
    relation: str
    start: int
    end: int
    start_slack: int
    end_slack: int
    share_low: int
    share_high: int
    flags: int


class Snapshot:
    """Entities, facts and records are known by their numbers, which hold for this snapshot only."""

    def __init__(self, folder: Path, sources_folder: Path) -> None:
        self._folder, self._sources_folder = folder, sources_folder
        try:
            self.manifest = read_manifest(folder)
            self._entities = ArrowRows(folder / layout.ENTITIES_FILE)
            self.arc_offsets = self._array("arc_offsets")
            self.arc_tail = self._array("arc_tail")
            self.arc_head = self._array("arc_head")
            self.arc_fact = self._array("arc_fact")
            self.arc_kind = self._array("arc_kind")
            self.facts = {name: self._array(f"fact_{name}") for name in Fact._fields}
            self.entity_type = self._array("entity_type")
            self.entity_countries = self._array("entity_countries")
            self.entity_record = self._array("entity_record")
            self.twin_from, self.twin_to = self._array("twin_from"), self._array("twin_to")
            self.rejected_entity = self._array("rejected_entity")
            self._rejected_party = self._array("rejected_party")
            self._name_hash, self._name_entity = (
                self._array("name_hash"),
                self._array("name_entity"),
            )
        except (OSError, ValueError, EOFError) as error:
            raise StoreError(
                f"The snapshot in {folder} is damaged ({error}). Restore it from a backup, or "
                "import the files into a new graph."
            ) from error
        self.size = self.manifest.entities
        self.relations = [stats.name for stats in self.manifest.relations]
        self._tables: dict[tuple[int, str], ArrowRows] = {}
        self.entity = lru_cache(maxsize=50_000)(self._read_entity)
        self.fact = lru_cache(maxsize=50_000)(self._read_fact)

    def _array(self, name: str) -> Ints:
        # A plain view: numpy's memmap class slows every small operation.
        return np.asarray(np.load(self._folder / f"{name}.npy", mmap_mode="r"))

    def _read_entity(self, number: int) -> Entity:
        id_, name, aliases, identifiers, list_name = self._entities.get(
            number, *layout.ENTITIES.names
        )
        kind = self.manifest.types[self.entity_type[number]] or None
        countries = self.manifest.country_sets[self.entity_countries[number]]
        return Entity(
            number, id_, name, aliases or [], identifiers or [], list_name, kind, countries
        )

    def _read_fact(self, number: int) -> Fact:
        values: dict[str, Any] = {name: column.item(number) for name, column in self.facts.items()}
        values["relation"] = self.relations[values["relation"]]
        return Fact(**values)

    @property
    def entity_table(self) -> Any:
        """Every entity, as an Arrow table in the shape of `layout.ENTITIES`."""
        return self._entities.table

    def _source_row(
        self, starts: list[int], file: str, number: int, columns: tuple[str, ...]
    ) -> tuple[Source, int, list[Any]]:
        index = bisect_right(starts, number) - 1
        source, position = self.manifest.sources[index], number - starts[index]
        if (index, file) not in self._tables:
            self._tables[index, file] = ArrowRows(self._sources_folder / source.digest / file)
        return source, position, self._tables[index, file].get(position, *columns)

    def record(self, number: int, *columns: str) -> tuple[Source, int, list[Any]]:
        """A record's source, its position there, and the named columns of `sources.RECORDS`."""
        return self._source_row(self.manifest.record_starts, RECORDS_FILE, number, columns)

    def party(self, number: int, *columns: str) -> tuple[Source, int, list[Any]]:
        """As `record`, for `sources.PARTIES`."""
        return self._source_row(self.manifest.party_starts, PARTIES_FILE, number, columns)

    def facts_of_record(self, number: int) -> range:
        span = arrays.span_of(self.facts["record"], number)
        return range(span.start, span.stop)

    def rejected_row(self, entity: int) -> tuple[Source, int]:
        """An unreadable row that names an entity in `rejected_entity`."""
        party = self._rejected_party[arrays.span_of(self.rejected_entity, entity)].item(0)
        source, _, (row,) = self.party(party, "rejected_row")
        return source, row

    def find(self, keys: list[tuple[int, str]]) -> list[list[int]]:
        """For each kind of key (see `layout`) and key, the entities that bear it."""
        hashes = np.array([key_hash(kind, key) for kind, key in keys], np.uint64)
        starts = self._name_hash.searchsorted(hashes).tolist()
        ends = self._name_hash.searchsorted(hashes, "right").tolist()
        return [
            sorted(self._name_entity[start:end].tolist()) if end > start else []
            for start, end in zip(starts, ends, strict=True)
        ]

    def twins(self, nodes: Nodes) -> tuple[Ints, Ints]:
        """Pairs of one of `nodes` and an entity that may be the same party."""
        positions = arrays.spans(
            self.twin_from.searchsorted(nodes), self.twin_from.searchsorted(nodes, "right")
        )
        return self.twin_from[positions], self.twin_to[positions]

    def twins_of(self, node: int) -> list[int]:
        found: list[int] = self.twin_to[arrays.span_of(self.twin_from, node)].tolist()
        return found

    def with_twins(self, nodes: Nodes) -> Nodes:
        return arrays.union(nodes, self.twins(nodes)[1]) if len(self.twin_from) else nodes

    @cached_property
    def connecting_types(self) -> arrays.Mask:
        return np.array([ontology.type_connects(name) for name in self.manifest.types])


def read_manifest(folder: Path) -> layout.Manifest:
    fields = json.loads((folder / layout.MANIFEST_FILE).read_bytes())
    if fields.get("format_version") != layout.FORMAT_VERSION:
        raise StoreError(
            f"The snapshot in {folder} has format {fields.get('format_version')}, and this release "
            f"reads format {layout.FORMAT_VERSION}. Upgrade fintrace-workbench."
        )
    return layout.Manifest.model_validate(fields)
