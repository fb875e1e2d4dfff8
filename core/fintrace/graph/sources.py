"""The one record model: what every reader produces and every snapshot is built from.

A source is one imported file, stored as three tables in a folder that never changes.
"""

from datetime import date, datetime
from typing import Literal

import pyarrow as pa
from pydantic import BaseModel

Effect = Literal["blocking", "restricted", "informational"]
Stance = Literal["affirmed", "claimed", "denied"]

# Shares are integers, so that 33.3% + 16.7% is exactly one half.
WHOLE = 1_000_000_000

# Arrow IPC file, uncompressed, because it is read in place. One row is one knowledge unit, and
# its position is its `record` number.
RECORDS_FILE = "records.arrow"
RECORDS = pa.schema(
    [
        ("row", pa.int32()),  # as a spreadsheet numbers it: title, header and empty rows count
        ("sheet", pa.string()),
        ("row_id", pa.string()),
        ("text", pa.string()),  # null where the facts say all that the row says
        ("url", pa.string()),
        ("publisher", pa.string()),
        ("caused_by", pa.string()),  # the `row_id` of the record that this one names as its cause
    ]
)

# Arrow IPC file, uncompressed. One row is one way in which the file names a party, and its
# position is its `party` number. Which rows are one entity is decided when a snapshot is built.
PARTIES_FILE = "parties.arrow"
PARTIES = pa.schema(
    [
        ("record", pa.int32()),  # the first record that names it; null if only rejected rows do
        ("id", pa.string()),
        ("name", pa.string()),  # null where the row only adds to the party with this id
        ("declared", pa.bool_()),  # the row describes this party, rather than mentioning it
        ("type", pa.string()),  # `ontology.entity_type`; a list is a party of type "list"
        ("countries", pa.list_(pa.string())),  # `countries.read_countries`
        ("aliases", pa.list_(pa.string())),
        ("identifiers", pa.list_(pa.string())),  # "scheme:value", or a bare value
        ("rejected_row", pa.int32()),  # a row that names it and could not be read
    ]
)

# Parquet, ordered by `record`. One row is one statement, in its relation's own direction.
FACTS_FILE = "facts.parquet"
FACTS = pa.schema(
    [
        ("record", pa.int32()),
        ("source", pa.int32()),  # a party number
        ("relation", pa.string()),  # `ontology.read_relation`
        ("target", pa.int32()),  # null for an event that involves one party
        ("share_low", pa.int32()),  # in parts of WHOLE; both bounds are null when unknown
        ("share_high", pa.int32()),
        ("indirect", pa.bool_()),  # a look-through stake
        ("own_report", pa.bool_()),  # a stake never to be summed with other such rows' stakes
        ("start", pa.string()),  # YYYY, YYYY-MM or YYYY-MM-DD; an event's date
        ("end", pa.string()),  # the last day, month or year in which it held
        ("stance", pa.string()),  # a `Stance`; null is "affirmed"
    ]
)


class Reject(BaseModel):
    """A row that could not be read."""

    row: int
    sheet: str | None = None
    column: str
    value: str
    reason: str


class Source(BaseModel):
    """What is known about an imported file."""

    # Hex digest of the file's bytes and the options that shaped its reading; names its folder.
    digest: str
    file: str
    format: str
    # Set where the whole file is (part of) a release of this list; its ids are then its own.
    list_name: str | None = None
    # Every list that its facts name, by the name of the party of type "list".
    lists: dict[str, Effect] = {}
    released: date
    imported_at: datetime
    # Data rows in the file: always `records + rejected`.
    rows: int
    records: int
    rejected: int = 0
    rejects: list[Reject] = []
    # Role to column heading.
    columns: dict[str, str] = {}
    # What the person importing should know: unused columns, relations kept under their own name.
    notes: list[str] = []
