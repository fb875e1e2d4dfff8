"""Finds entities by name or id through a sorted array of hashes."""

from collections.abc import Collection, Iterator
from functools import partial

import numpy as np
import xxhash

from fintrace.graph import arrays, names
from fintrace.graph.arrays import Ints
from fintrace.graph.identity import Entity, could_be_one
from fintrace.graph.layout import BY_ID, BY_LOOSE_NAME, BY_NAME


def key_hash(kind: int, key: str) -> int:
    return xxhash.xxh3_64_intdigest(key.encode(), kind)


def build_index(entities: list[Entity], ids: list[str]) -> dict[str, Ints]:
    keys: dict[int, list[str]] = {BY_ID: [], BY_NAME: [], BY_LOOSE_NAME: []}
    bearers: dict[int, list[int]] = {kind: [] for kind in keys}

    def add(kind: int, entity: Entity, found: Collection[str]) -> None:
        keys[kind] += found
        bearers[kind] += [entity.number] * len(found)

    for entity, id_ in zip(entities, ids, strict=True):
        if entity.is_list:
            continue
        add(BY_ID, entity, {id_, entity.given_id or id_, *entity.other_ids})
        exact: set[str] = set()
        loose: set[str] = set()
        for text, name in entity.spellings():
            exact.add(name.key)
            loose |= names.loose_keys(text, person=entity.type == "person", name=name)
        add(BY_NAME, entity, exact)
        add(BY_LOOSE_NAME, entity, loose)
    hashes = np.concatenate(
        [np.fromiter(map(partial(key_hash, kind), keys[kind]), np.uint64) for kind in keys]
    )
    order = hashes.argsort()
    return {
        "name_hash": hashes[order],
        "name_entity": np.concatenate([np.array(b, np.int32) for b in bearers.values()])[order],
        "name_kind": np.repeat(list(keys), list(map(len, keys.values())))[order],
    }


def list_candidates(
    entities: list[Entity], index: dict[str, Ints], also_listed: list[int]
) -> Iterator[tuple[Entity, Entity]]:
    """Each party on a list, paired with each party elsewhere that bears its name."""
    loose = index["name_kind"] == BY_LOOSE_NAME
    hashes, bearers = index["name_hash"][loose], index["name_entity"][loose]
    on_list = np.fromiter((e.on_list or bool(e.other_ids) for e in entities), np.bool_)
    on_list[also_listed] = True
    shared = hashes[1:][hashes[1:] == hashes[:-1]]
    for value in arrays.common(arrays.distinct(hashes[on_list[bearers]]), shared).tolist():
        group = [entities[n] for n in bearers[arrays.span_of(hashes, value)].tolist()]
        for listed in (entity for entity in group if on_list[entity.number]):
            for other in group:
                apart = other.scope != listed.scope or _differ_only_in_form(listed, other)
                if apart and could_be_one(listed, other):
                    yield listed, other


def _differ_only_in_form(listed: Entity, other: Entity) -> bool:
    """ "Acme" and "Acme Ltd" in the user's own tables; not two ids, nor Acme Ltd and Acme GmbH."""
    if (
        listed.on_list
        or (listed.given_id and other.given_id)
        or not (listed.parsed and other.parsed)
    ):
        return False
    forms = set(listed.parsed.forms), set(other.parsed.forms)
    return listed.parsed.key != other.parsed.key and (forms[0] <= forms[1] or forms[1] <= forms[0])
