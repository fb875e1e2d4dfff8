"""What the tests of the readers share: a source read back as plain values."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fintrace.graph import sources
from fintrace.ingest import ImportOptions, read_source


@dataclass
class Read:
    source: sources.Source
    records: list[dict]
    parties: list[dict]
    # With names in place of party numbers, and "share" as a pair of percentages.
    facts: list[dict]

    def show(self, *fields):
        return [tuple(fact[field] for field in fields) for fact in self.facts]

    @property
    def triples(self):
        return self.show("source", "relation", "target")

    @property
    def doubted(self):
        return {p["name"]: p["rejected_row"] for p in self.parties if p["rejected_row"]}

    def party(self, name):
        (found,) = (p for p in self.parties if p["name"] == name and p["declared"])
        return found


def read_file(path, **options):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = read_source(path, ImportOptions(**options), folder, lambda _: None)
        tables = [
            pa.ipc.open_file((folder / file).read_bytes()).read_all()
            for file in (sources.RECORDS_FILE, sources.PARTIES_FILE)
        ] + [pq.read_table(pa.BufferReader((folder / sources.FACTS_FILE).read_bytes()))]
    assert [table.schema for table in tables] == [sources.RECORDS, sources.PARTIES, sources.FACTS]
    records, parties, facts = (table.to_pylist() for table in tables)
    assert (source.records, source.rows) == (len(records), len(records) + source.rejected)
    assert [fact["record"] for fact in facts] == sorted(fact["record"] for fact in facts)
    for fact in facts:
        for end in ("source", "target"):
            party = {} if fact[end] is None else parties[fact[end]]
            fact[end], fact[f"{end}_id"] = party.get("name"), party.get("id")
        bounds = fact["share_low"], fact["share_high"]
        fact["share"] = None if None in bounds else tuple(100 * b / sources.WHOLE for b in bounds)
    return Read(source, records, parties, facts)


def read(content, **options):
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "table [1].csv")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path, **options)


def real_file(name):
    if not os.environ.get("FINTRACE_TEST_DATA"):
        pytest.skip("FINTRACE_TEST_DATA does not name the folder of real files")
    return Path(os.environ["FINTRACE_TEST_DATA"], name)
