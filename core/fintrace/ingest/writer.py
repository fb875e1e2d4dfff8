"""Writes a source's three tables, and gathers what its `Source` will report."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq

from fintrace.errors import InputError
from fintrace.graph import ontology, sources
from fintrace.graph.sources import Effect, Reject
from fintrace.ingest import arrays
from fintrace.ingest.options import ImportOptions
from fintrace.ingest.values import listing

MAX_REJECTS = 1_000
NO_DETAILS: dict[str, tuple[()]] = {"countries": (), "aliases": (), "identifiers": ()}


class SourceWriter:
    """Takes the tables of one file in turn. `records` and `parties` are the next free numbers."""

    def __init__(self, folder: Path, options: ImportOptions) -> None:
        self.options = options
        self.records = self.parties = self.rejected = 0
        self.rejects: list[Reject] = []
        self.lists: dict[str, Effect] = {}
        self.relations: set[str] = set()
        self.placeholders: set[str] = set()
        self.notes: list[str] = []
        self._files = ExitStack()
        self._records, self._parties = (
            self._files.enter_context(
                pa.ipc.new_file(self._files.enter_context(pa.OSFile(str(path), "wb")), schema)
            )
            for path, schema in (
                (folder / sources.RECORDS_FILE, sources.RECORDS),
                (folder / sources.PARTIES_FILE, sources.PARTIES),
            )
        )
        self._facts = self._files.enter_context(
            pq.ParquetWriter(
                folder / sources.FACTS_FILE,
                sources.FACTS,
                use_dictionary=["relation", "start", "end", "stance"],
                write_statistics=False,
            )
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    def add_records(self, table: pa.Table) -> None:
        self._records.write_table(table.combine_chunks())
        self.records += len(table)

    def add_parties(self, table: pa.Table) -> None:
        self._parties.write_table(table.combine_chunks())
        self.parties += len(table)

    def add_facts(self, table: pa.Table) -> None:
        self._facts.write_table(table)

    def add_rejects(self, count: int, first: Iterable[Reject]) -> None:
        self.rejected += count
        self.rejects = [*self.rejects, *first][:MAX_REJECTS]

    def add_list(self, text: str) -> str:
        """Records a list and its effect, and gives the name that it goes by."""
        key = ontology.label_key(text)
        earlier = {**self.options.known_lists, **self.lists}
        found = ontology.known_list(text) or next(
            (entry for entry in earlier.items() if ontology.label_key(entry[0]) == key), None
        )
        name, effect = found or (text, self.options.effect)
        if effect is None:
            raise InputError(
                f"What the list {listing([text])} does is not known. Use --effect blocking (it "
                "cascades by the 50% rule), --effect restricted or --effect informational."
            )
        self.lists[name] = effect
        return name


class RowWriter:
    """Gathers records, parties and facts one at a time, for tables that are read row by row."""

    def __init__(self, out: SourceWriter) -> None:
        self._out = out
        self._records: list[dict[str, Any]] = []
        self._parties: list[dict[str, Any]] = []
        self._facts: list[dict[str, Any]] = []
        self._mentioned: dict[tuple[str | None, str, str | None], int] = {}

    def record(self, **fields: object) -> int:
        if len(self._records) == arrays.BATCH_ROWS:
            self._flush()
        self._records.append(fields)
        return self._out.records + len(self._records) - 1

    def party(self, **fields: object) -> int:
        self._parties.append({"declared": True, **NO_DETAILS, **fields})
        return self._out.parties + len(self._parties) - 1

    def mention(
        self,
        name: str,
        *,
        record: int | None = None,
        rejected_row: int | None = None,
        id: str | None = None,
        type: str | None = None,
    ) -> int:
        """The party that rows name without describing it; the same one each time."""
        key = (id, name, type)
        if key not in self._mentioned:
            self._mentioned[key] = self.party(declared=False, id=id, name=name, type=type)
        party = self._parties[self._mentioned[key] - self._out.parties]
        for field, value in (("record", record), ("rejected_row", rejected_row)):
            if party.get(field) is None:
                party[field] = value
        return self._mentioned[key]

    def fact(self, record: int, source: int, relation: str, target: int, **fields: object) -> None:
        ends = {"record": record, "source": source, "relation": relation, "target": target}
        self._facts.append({**ends, "indirect": False, "own_report": False, **fields})

    def _flush(self) -> None:
        if self._records:
            self._out.add_records(arrays.from_rows(sources.RECORDS, self._records))
        if self._facts:
            self._out.add_facts(arrays.from_rows(sources.FACTS, self._facts))
        self._records, self._facts = [], []

    def finish(self) -> None:
        self._flush()
        for start in range(0, len(self._parties), arrays.BATCH_ROWS):
            batch = self._parties[start : start + arrays.BATCH_ROWS]
            self._out.add_parties(arrays.from_rows(sources.PARTIES, batch))
