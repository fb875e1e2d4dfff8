"""What a snapshot folder holds. `build` writes it and `snapshot` reads it."""

from datetime import date, datetime

import pyarrow as pa
from pydantic import BaseModel

from fintrace.graph.sources import Effect, Source

FORMAT_VERSION = 1
MAX_ENTITIES = 30_000_000

MANIFEST_FILE = "manifest.json"
ENTITIES_FILE = "entities.arrow"
ENTITIES = pa.schema(
    [
        ("id", pa.string()),
        ("name", pa.string()),
        ("aliases", pa.list_(pa.string())),
        ("identifiers", pa.list_(pa.string())),
        ("list_name", pa.string()),  # set where only that list describes it
    ]
)

# A fact's flags.
DOUBTED = 1  # only claimed, or denied by another record
DENIAL = 2
INDIRECT = 4
NO_TARGET = 8
# An arc is a fact seen from one end. Its kind holds the relation, the direction and the above.
BACKWARD = 16
RELATION_SHIFT = 5
ARC_FLAGS = DOUBTED | DENIAL | INDIRECT | NO_TARGET
# Flags that arcs do not carry.
CLAIMED = 32
OWN_REPORT = 64
OBSERVED = 128  # its start is the release date of a list, not the day on which it began

UNKNOWN_SHARE = -1

# Kinds of entry in the name index, best first.
BY_ID, BY_NAME, BY_LOOSE_NAME = range(3)


class RelationStats(BaseModel):
    name: str
    count: int
    # If a question's period lies between these, no fact of the relation needs its dates checked.
    latest_start: int
    earliest_end: int


class ListInfo(BaseModel):
    name: str
    effect: Effect
    entity: int
    released: date
    # Entries without a date say nothing about the days before their release.
    speaks_from: date | None


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    id: str
    graph: str
    owner: str
    created_at: datetime
    sources: list[Source]
    # Where each source's records and parties begin in the snapshot's own numbering.
    record_starts: list[int]
    party_starts: list[int]
    entities: int
    facts: int
    relations: list[RelationStats]
    arc_kinds: list[int]
    lists: list[ListInfo]
    # What `entity_type` and `entity_countries` index; the first of each is "not on record".
    types: list[str]
    country_sets: list[list[str]]
