"""Finds entities by name or id through a sorted array of hashes."""

from array import array
from collections.abc import Iterator

import numpy as np
import xxhash

from fintrace.graph import arrays, names
from fintrace.graph.arrays import Ints
from fintrace.graph.identity import Entity, could_be_one
from fintrace.graph.layout import BY_ID, BY_LOOSE_NAME, BY_NAME


def key_hash(kind: int, key: str) -> int:
    return xxhash.xxh3_64_intdigest(key.encode(errors="replace"), kind)


def build_index(entities: list[Entity]) -> dict[str, Ints]:
    hashes, bearers, kinds = array("Q"), array("i"), array("B")
    for entity in entities:
        if entity.is_list:
            continue
        ids = {entity.id, entity.given_id, *entity.other_ids}
        keys = {(BY_ID, each) for each in ids if each}
        for text, name in entity.spellings():
            keys.add((BY_NAME, name.key))
            for key in names.loose_keys(text, person=entity.type == "person", name=name):
                keys.add((BY_LOOSE_NAME, key))
        for kind, key in keys:
            hashes.append(key_hash(kind, key))
            bearers.append(entity.number)
            kinds.append(kind)
    order = np.argsort(np.asarray(hashes))
    return {
        "name_hash": np.asarray(hashes)[order],
        "name_entity": np.asarray(bearers)[order],
        "name_kind": np.asarray(kinds)[order],
    }


def list_candidates(
    entities: list[Entity], index: dict[str, Ints]
) -> Iterator[tuple[Entity, Entity]]:
    """Each party on a list, paired with each party elsewhere that bears its name."""
    loose = index["name_kind"] == BY_LOOSE_NAME
    hashes, bearers = index["name_hash"][loose], index["name_entity"][loose]
    on_list = np.fromiter((e.on_list or bool(e.other_ids) for e in entities), np.bool_)
    shared = hashes[1:][hashes[1:] == hashes[:-1]]
    for value in arrays.common(arrays.distinct(hashes[on_list[bearers]]), shared).tolist():
        group = [entities[n] for n in bearers[arrays.span_of(hashes, value)].tolist()]
        for listed in (entity for entity in group if on_list[entity.number]):
            for other in group:
                if other.scope != listed.scope and could_be_one(listed, other):
                    yield listed, other
