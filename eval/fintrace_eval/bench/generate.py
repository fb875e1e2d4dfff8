"""A seeded random supply graph, and the CSV files that state it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from fintrace.graph.arrays import Ints

# Raise it when the same size would give other files, so that kept folders are not reused.
VERSION = 1
LINKS_PER_ENTITY = 5
# The first seeds are also the subjects of questions, and the list is made for them.
SUBJECTS = 20
TIERS = 3
_RANDOM_SEED = 20_240_229
_ROWS_PER_WRITE = 500_000

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_ENDINGS = ["x", "n", "r", "s", "nt", "rk", "ld", "th", "ck", "nd"]
_TRADES = [
    *("Alloys", "Bearings", "Cables", "Castings", "Ceramics", "Chemicals", "Circuits", "Coatings"),
    *("Composites", "Fasteners", "Foods", "Freight", "Glass", "Hydraulics", "Logistics", "Metals"),
    *("Mining", "Motors", "Optics", "Packaging", "Polymers", "Pumps", "Sensors", "Textiles"),
]
_FORMS = ["Ltd", "GmbH", "Inc", "LLC", "SA", "BV", "AG", "PLC"]


@dataclass(frozen=True)
class SupplyGraph:
    """Entities are numbered from 0. Both ends of a link are uniform, and never the same."""

    names: pa.Array
    suppliers: Ints
    customers: Ints

    def name(self, entity: int) -> str:
        return str(self.names[entity])

    def seeds(self, count: int) -> list[int]:
        """Random entities that have a supplier. A longer choice begins with the shorter one."""
        supplied = np.flatnonzero(np.bincount(self.customers))
        chosen: list[int] = _dice("seeds").permutation(supplied)[:count].tolist()
        return chosen

    def tiers(self, entity: int) -> list[Ints]:
        """An entity's suppliers by their nearest tier, found by scanning the links."""
        seen = np.zeros(len(self.names), np.bool_)
        tiers: list[Ints] = [np.array([entity])]
        for _ in range(TIERS):
            seen[tiers[-1]] = True
            found = np.unique(self.suppliers[seen[self.customers]])
            tiers.append(found[~seen[found]])
        return tiers[1:]


@dataclass(frozen=True)
class Subject:
    """An entity that questions are about, with the true answers."""

    entity: int
    name: str
    suppliers: set[str]
    # One from each tier, so that an answer is about as long whatever the graph's size.
    to_list: set[str]


def _dice(purpose: str) -> np.random.Generator:
    return np.random.default_rng([_RANDOM_SEED, *purpose.encode()])


def _company_names(count: int) -> pa.Array:
    # Names differ before the legal form, so no two are even candidates for one party.
    parts = [_SYLLABLES, _SYLLABLES, _SYLLABLES, _ENDINGS, _TRADES]
    shape = [len(part) for part in parts]
    dice = _dice("names")
    picks = np.unravel_index(dice.choice(np.prod(shape), count, replace=False), shape)
    *word, trade = (pa.array(part).take(pick) for part, pick in zip(parts, picks, strict=True))
    form = pa.array(_FORMS).take(dice.integers(len(_FORMS), size=count))
    coined = pc.utf8_capitalize(pc.binary_join_element_wise(*word, ""))
    return pc.binary_join_element_wise(coined, trade, form, " ")


def supply_graph(links: int) -> SupplyGraph:
    entities, dice = links // LINKS_PER_ENTITY, _dice("links")
    suppliers = dice.integers(entities, size=links, dtype=np.int32)
    customers = (suppliers + dice.integers(1, entities, size=links, dtype=np.int32)) % entities
    # The few entities that no link names cannot be in the file, so they get no number.
    named = np.zeros(entities, np.bool_)
    named[suppliers] = named[customers] = True
    numbers = (named.cumsum() - 1).astype(np.int32)
    return SupplyGraph(_company_names(int(named.sum())), numbers[suppliers], numbers[customers])


def choose_subjects(graph: SupplyGraph) -> list[Subject]:
    dice, subjects = _dice("list"), []
    for entity in graph.seeds(SUBJECTS):
        tiers = [tier.tolist() for tier in graph.tiers(entity) if len(tier)]
        suppliers = {graph.name(supplier) for tier in tiers for supplier in tier}
        to_list = {graph.name(dice.choice(tier)) for tier in tiers}
        subjects.append(Subject(entity, graph.name(entity), suppliers, to_list))
    return subjects


def write_links(graph: SupplyGraph, path: Path) -> None:
    plain = csv.WriteOptions(include_header=False, quoting_style="none")
    with path.open("wb") as file:
        file.write(b"source,relation,target\n")
        for start in range(0, len(graph.suppliers), _ROWS_PER_WRITE):
            rows = slice(start, start + _ROWS_PER_WRITE)
            sources = graph.names.take(graph.suppliers[rows])
            columns = {
                "source": sources,
                "relation": pa.repeat("supplies", len(sources)),
                "target": graph.names.take(graph.customers[rows]),
            }
            csv.write_csv(pa.table(columns), file, plain)


def write_list(names: set[str], path: Path) -> None:
    rows = (
        f"{name},listed_on,OFAC SDN,{2015 + row % 10}-{1 + row % 12:02}-15\n"
        for row, name in enumerate(sorted(names))
    )
    path.write_text("source,relation,target,start\n" + "".join(rows), encoding="utf-8")
