"""Writes the stories and the background as ordinary input tables."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from fintrace.sample import background
from fintrace.sample.files import read_rows
from fintrace.sample.rows import Link, Party

if TYPE_CHECKING:  # Importing it loads pyarrow, which listing the examples has no need of.
    from fintrace.graph.sources import Effect

_LISTS: "dict[str, tuple[str, Effect]]" = {
    "blocking": ("Sample Blocking List", "blocking"),
    "export": ("Sample Export List", "restricted"),
}
_LINK_COLUMNS = (
    *("id", "source_id", "source", "relation", "target_id", "target", "share", "start", "end"),
    *("text", "url", "publisher", "stance", "caused_by"),
)
_LIST_COLUMNS = (
    *("source_id", "source", "relation", "target", "start", "end"),
    *("text", "url", "publisher"),
)


@dataclass(frozen=True)
class SampleTable:
    """A file to import, and the effect of the list that it holds, if any."""

    path: Path
    effect: "Effect | None"


def write_tables(folder: Path) -> list[SampleTable]:
    """Writes the sample's CSV files into `folder` and returns them in the order to import them."""
    generated_parties, generated_links = background.generate()
    parties = [Party(**row) for row in read_rows("story-entities")] + generated_parties
    links = [Link(**row) for row in read_rows("story-links")] + generated_links
    names = {party.id: party.name for party in parties}
    names |= {key: name for key, (name, _) in _LISTS.items()}
    rows = [_spell_out(link, names) for link in links]

    folder.mkdir(parents=True, exist_ok=True)
    facts = (row for row in rows if row["relation"] != "listed_on")
    entities = (party._asdict() for party in parties)
    tables = [
        SampleTable(_write(folder / "sample-entities.csv", Party._fields, entities), None),
        SampleTable(_write(folder / "sample-links.csv", _LINK_COLUMNS, facts), None),
    ]
    for key, (_, effect) in _LISTS.items():
        listings = (row for row in rows if row["target_id"] == key)
        path = _write(folder / f"sample-{key}-list.csv", _LIST_COLUMNS, listings)
        tables.append(SampleTable(path, effect))
    return tables


def _spell_out(link: Link, names: Mapping[str, str]) -> dict[str, str]:
    """A link with its parties' names and an address on its publisher's made-up site."""
    site = link.publisher.lower().replace(" ", "-")
    return link._asdict() | {
        "source": names[link.source_id],
        "target": names[link.target_id] if link.target_id else "",
        "url": f"https://{site}.example/{link.start[:4]}/{link.id}",
    }


def _write(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return path
