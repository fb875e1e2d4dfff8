"""Operators that name, filter and combine sets."""

from dataclasses import replace

import numpy as np

from fintrace.errors import NotFoundError
from fintrace.graph import arrays, countries, layout, ontology
from fintrace.graph.arrays import NOBODY
from fintrace.investigate import plan
from fintrace.investigate.search import Parties, Proof, Search


def seed(search: Search, step: plan.Seed) -> Parties:
    graph = search.graph
    (bearers,) = graph.find([(layout.BY_ID, step.entity_id)])
    nodes = arrays.nodes_of(n for n in bearers if graph.entity(n).id == step.entity_id)[:1]
    if not len(nodes):
        raise NotFoundError(
            f"The plan names {step.name} ({step.entity_id}), which is not in this snapshot. "
            "Ask the question again to plan it afresh."
        )
    search.examined.append(nodes)
    return Parties(nodes, nodes, lambda _: Proof(), seeds=nodes)


def everyone(search: Search, step: plan.Everyone) -> Parties:
    lists = arrays.nodes_of(each.entity for each in search.graph.manifest.lists)
    nodes = arrays.without(np.arange(search.graph.size, dtype=np.int32), lists)
    search.examined.append(nodes)
    return Parties(nodes, nodes, lambda _: Proof())


def _in_countries(held: list[str], wanted: set[str]) -> bool | None:
    if not wanted.isdisjoint(held):
        return True
    # A place that we could not read may lie in any country.
    return False if held and all(countries.country_name(c)[0] != c for c in held) else None


def _of_type(held: str, wanted: tuple[str, ...]) -> bool | None:
    if not set(wanted).isdisjoint(ontology.type_lineage(held)):
        return True
    # A company may or may not be a bank.
    return None if not held or any(held in ontology.type_lineage(w) for w in wanted) else False


def where(search: Search, step: plan.Where, parties: Parties) -> Parties:
    graph = search.graph
    if step.attribute == "country":
        wanted = {code for value in step.values for code in countries.members(value)}
        answers = [_in_countries(held, wanted) for held in graph.manifest.country_sets]
        codes = graph.entity_countries
    else:
        answers = [_of_type(held, step.values) for held in graph.manifest.types]
        codes = graph.entity_type
    unknown = np.array([answer is None for answer in answers])
    passes = np.array([step.lenient if a is None else a != step.negate for a in answers])

    def prove(node: int) -> Proof:
        proof = parties.prove(node)
        if passes[codes[node]]:
            return proof
        missing = search.say(f"missing_{step.attribute}", name=search.name(node))
        return proof.plus(Proof(missing=(missing,)))

    return replace(
        parties,
        sure=parties.sure[passes[codes[parties.sure]]],
        maybe=parties.maybe[(passes | unknown)[codes[parties.maybe]]],
        prove=prove,
        verdict=None,
        headline=None,
        condition=None,
    )


def intersect(search: Search, step: plan.Intersect, left: Parties, right: Parties) -> Parties:
    wide = search.with_twins(right)

    def prove(node: int) -> Proof:
        return replace(left.prove(node).plus(wide.prove(node)), category="concentration")

    return Parties(
        arrays.common(left.sure, right.sure),
        arrays.common(left.maybe, wide.maybe),
        prove,
        arrays.union(left.seeds, right.seeds),
        left.complete and right.complete,
    )


def union(search: Search, step: plan.Union, *sets: Parties) -> Parties:
    def prove(node: int) -> Proof:
        holders = [each for each in sets if arrays.holds(each.sure, node)]
        holders = holders or [each for each in sets if arrays.holds(each.maybe, node)][:1]
        proof, *others = (each.prove(node) for each in holders)
        for other in others:
            proof = proof.plus(replace(other, remarks=()))
        return proof

    return Parties(
        arrays.union(*(each.sure for each in sets)),
        arrays.union(*(each.maybe for each in sets)),
        prove,
        arrays.union(*(each.seeds for each in sets)),
        all(each.complete for each in sets),
    )


def exclude(search: Search, step: plan.Exclude, left: Parties, right: Parties) -> Parties:
    """Only a party that cannot be in the second set is surely outside it."""
    wide = search.with_twins(right)
    excluded = search.plan.step(step.inputs[1])
    condition = right.condition if excluded.inputs[:1] == step.inputs[:1] else None
    inside, complete = condition or (right.sure, right.complete)

    def prove(node: int) -> Proof:
        proof, name = left.prove(node), search.name(node)
        what = search.say.step(search.plan, excluded)
        if arrays.holds(wide.maybe, node):
            why = wide.prove(node)
            routes = () if condition and arrays.holds(right.maybe, node) else why.routes
            doubts = (search.say("doubt_excluded", name=name, what=what), *why.doubts)
            proof = proof.plus(replace(why, routes=routes, remarks=(), doubts=doubts))
        if complete:
            return proof
        return proof.plus(Proof(missing=(search.say("missing_excluded", name=name, what=what),)))

    return Parties(
        arrays.without(left.sure, wide.maybe) if complete else NOBODY,
        arrays.without(left.maybe, inside),
        prove,
        left.seeds,
        left.complete,
        rank=left.rank,
    )
