"""What relations, events, entity types and lists mean, read from `fintrace/data`."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from fintrace import data
from fintrace.graph.sources import Effect

OWNS = "owns"
CONTROLS = "controls"
LISTED_ON = "listed_on"
# Not a stored relation: the step of a path that crosses from a party to a record of its name.
NAME_MATCH = "name_matches"

# A text in English and in Chinese.
Bilingual = tuple[str, str]


@dataclass(frozen=True)
class Relation:
    """A kind of fact. The fields are explained in `data/ontology.toml`."""

    name: str
    says: Bilingual
    sources: Bilingual
    targets: Bilingual
    known: bool = True
    event: bool = False
    momentary: bool = False
    symmetric: bool = False
    connects: bool = True
    spreads: Literal["forward", "backward", "both"] | None = None
    counts_as: str | None = None


def label_key(label: str) -> str:
    """A heading, relation or type with its case and separators evened out."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", unicodedata.normalize("NFKC", label))
    return "_".join(re.findall(r"[^\W_]+", spaced.casefold()))


@lru_cache(maxsize=8192)
def relation(name: str) -> Relation:
    """The meaning of a stored relation. One that we do not know connects, and no more."""
    ontology = data.load("ontology")
    if entry := ontology["relations"].get(name):
        return Relation(
            name,
            says=tuple(entry["says"]),
            sources=tuple(entry["sources"]),
            targets=tuple(entry.get("targets", entry["sources"])),
            momentary=entry.get("momentary", False),
            symmetric=entry.get("symmetric", False),
            connects=entry.get("connects", True),
            spreads=entry.get("spreads"),
        )
    event = ontology["events"].get(name)
    english, chinese = event["name"] if event else [name.replace("_", " ")] * 2
    return Relation(
        name,
        says=(
            f"{{source}}: {english}, involving {{target}}"
            if event
            else f"{{source}} {english} {{target}}",
            f"{{source}}：{chinese}，涉及{{target}}",
        ),
        sources=(f"“{english}” sources", f"“{chinese}”的发起方"),
        targets=(f"“{english}” targets", f"“{chinese}”的对象"),
        known=bool(event),
        event=bool(event),
        momentary=bool(event),
        connects=event.get("connects", False) if event else True,
        counts_as=event.get("counts_as") if event else None,
    )


def event_name(name: str) -> Bilingual:
    entry = data.load("ontology")["events"].get(name)
    return tuple(entry["name"]) if entry else (name.replace("_", " "),) * 2


@cache
def _relation_spellings() -> dict[str, tuple[str, bool]]:
    ontology = data.load("ontology")
    found: dict[str, tuple[str, bool]] = {}
    for name, entry in (ontology["events"] | ontology["relations"]).items():
        for spelling in (name, *entry.get("name", ()), *entry.get("spellings", ())):
            found[label_key(spelling)] = (name, False)
        for spelling in entry.get("inverses", ()):
            found[label_key(spelling)] = (name, True)
    return found


def read_relation(text: str) -> tuple[str, bool]:
    """The stored name of a table's relation, and whether source and target change places."""
    key = label_key(text)
    return _relation_spellings().get(re.sub(r"^is_(an?_|the_)?", "", key), (key, False))


@cache
def _type_spellings() -> dict[str, str]:
    return {
        label_key(spelling): name
        for name, entry in data.load("ontology")["types"].items()
        for spelling in (name, *entry["name"], *entry.get("spellings", ()))
    }


def entity_type(text: str) -> str:
    """The stored name of a table's entity type; one that we do not know keeps its own."""
    key = label_key(text)
    return _type_spellings().get(key, key)


def type_name(name: str) -> Bilingual:
    entry = data.load("ontology")["types"].get(name)
    return tuple(entry["name"]) if entry else (name.replace("_", " "),) * 2


def is_known_type(name: str) -> bool:
    return name in data.load("ontology")["types"]


def type_lineage(name: str) -> list[str]:
    """A type and the wider types that hold it: bank, company, organization."""
    wider = data.load("ontology")["types"].get(name, {}).get("within")
    return [name, *type_lineage(wider)] if wider else [name]


def type_connects(name: str) -> bool:
    return bool(data.load("ontology")["types"].get(name, {}).get("connects", True))


@cache
def list_spellings() -> dict[str, str]:
    """Each spelling of a well-known list, with the list's name."""
    return {
        spelling: name
        for name, entry in data.load("lists").items()
        for spelling in (name, *entry["spellings"])
    }


def known_list(text: str) -> tuple[str, Effect] | None:
    """The name and effect of a well-known list, however it is spelled."""
    key = label_key(text)
    for spelling, name in list_spellings().items():
        if label_key(spelling) == key:
            return name, data.load("lists")[name]["effect"]
    return None
