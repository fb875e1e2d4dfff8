"""Reads paths back out of a walk: counts all the shortest, and lists the best."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fintrace import dates
from fintrace.graph import arrays, layout, ontology
from fintrace.graph.arrays import Ints, Nodes
from fintrace.graph.walk import Layer, Walk

# The best ways into an entity are chosen from this many of its arcs.
_ARCS_WEIGHED = 400
# Paths through time cannot be counted without listing them, so their count stops here.
_TIMED_PATHS_COUNTED = 100
_WAY_BITS = 13


class Leg(NamedTuple):
    """One step of a path, with the facts that state it. A name match has none."""

    tail: int
    head: int
    facts: tuple[int, ...] = ()


Route = tuple[Leg, ...]


def reverse(route: Route) -> Route:
    return tuple(Leg(leg.head, leg.tail, leg.facts) for leg in reversed(route))


class Paths(NamedTuple):
    best: list[Route]
    total: int
    exact: bool = True


@dataclass
class _Index:
    """A layer's arcs, sorted by head, tail and way."""

    heads: Ints
    tails: Ints
    kinds: Ints
    facts: Ints
    days: tuple[Ints, Ints] | None
    # The number of paths that end with each arc; 0 for a second record of the same link.
    paths: NDArray[np.float64]


class Trails:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._indexes: list[_Index] = []
        self._mutual = [ontology.relation(name).symmetric for name in walk.graph.relations]
        self._ways: dict[tuple[int, int, int], list[tuple[Route, int]]] = {}

    def tier(self, node: int) -> int:
        """The nearest gathered tier that holds an entity, or 0."""
        for hops in range(self._walk.min_hops, len(self._walk.layers) + 1):
            if arrays.holds(self._walk.layers[hops - 1].reached, node):
                return hops
        return 0

    def to(self, node: int, most: int) -> Paths:
        hops = self.tier(node)
        index = self._index(hops)
        routes = self._routes(hops, node)
        if index.days is not None:
            listed = list(islice(routes, _TIMED_PATHS_COUNTED))
            # Records of one tie with different dates are still one path.
            unlike: dict[object, Route] = {}
            for route in listed:
                unlike.setdefault(tuple(map(self._tie, route)), route)
            best = list(unlike.values())
            return Paths(best[:most], len(best), len(listed) < _TIMED_PATHS_COUNTED)
        total = index.paths[arrays.span_of(index.heads, node)].sum()
        return Paths(list(islice(routes, most)), int(min(total, 2**53)), bool(total <= 2**53))

    def _tie(self, leg: Leg) -> tuple[object, ...]:
        facts = map(self._walk.graph.fact, leg.facts[:1])
        return leg.tail, leg.head, *((fact.relation, fact.source) for fact in facts)

    def between(self, ends: Nodes, hops: int) -> Nodes:
        """The entities inside any path of this many hops to one of `ends`."""
        inside, deadlines = [], np.full(len(ends), dates.FOREVER)
        for layer in reversed(self._walk.layers[1:hops]):
            used = arrays.among(layer.heads, ends)
            limits = deadlines[ends.searchsorted(layer.heads[used])]
            tails = layer.tails[used]
            if layer.days is not None:
                in_time = layer.days[0][used] <= limits
                tails, limits = tails[in_time], np.minimum(limits, layer.days[1][used])[in_time]
            departures = arrays.distinct(tails)
            latest = np.zeros(len(departures), np.int64)
            np.maximum.at(latest, departures.searchsorted(tails), limits)
            origins, twins = layer.crossings
            crossed = arrays.among(twins, departures)
            ends = arrays.union(arrays.common(departures, layer.frontier), origins[crossed])
            deadlines = np.zeros(len(ends), np.int64)
            stayed = arrays.among(departures, layer.frontier)
            deadlines[ends.searchsorted(departures[stayed])] = latest[stayed]
            np.maximum.at(
                deadlines,
                ends.searchsorted(origins[crossed]),
                latest[departures.searchsorted(twins[crossed])],
            )
            inside += [ends, departures]
        return arrays.union(*inside)

    def _index(self, hops: int) -> _Index:
        while len(self._indexes) < hops:
            self._indexes.append(self._sorted(self._walk.layers[len(self._indexes)]))
        return self._indexes[hops - 1]

    def _sorted(self, layer: Layer) -> _Index:
        graph = self._walk.graph
        kinds = graph.arc_kind[layer.positions]
        if any(self._mutual):
            # A mutual tie is one tie, whichever party its records put first.
            mutual = np.array(self._mutual)[kinds >> layout.RELATION_SHIFT]
            kinds = np.where(mutual, kinds & ~layout.BACKWARD, kinds)
        links = (layer.heads.astype(np.int64) * graph.size + layer.tails) << _WAY_BITS
        links |= kinds // layout.BACKWARD
        order = links.argsort()
        tails = layer.tails[order]
        paths = self._paths_leaving(layer, tails) * arrays.run_starts(links[order])
        days = layer.days and (layer.days[0][order], layer.days[1][order])
        facts = graph.arc_fact[layer.positions[order]]
        return _Index(layer.heads[order], tails, kinds[order], facts, days, paths)

    def _paths_leaving(self, layer: Layer, tails: Ints) -> NDArray[np.float64]:
        arriving = np.ones(len(layer.frontier))
        if self._indexes:
            before = self._indexes[-1]
            onward = arrays.among(before.heads, layer.frontier)
            slots = layer.frontier.searchsorted(before.heads[onward])
            arriving = np.bincount(slots, before.paths[onward], len(layer.frontier)).astype(float)
        origins, twins = layer.crossings
        places = np.concatenate((layer.frontier, twins))
        weights = np.concatenate((arriving, arriving[layer.frontier.searchsorted(origins)]))
        departures = arrays.distinct(places)
        leaving = np.bincount(departures.searchsorted(places), weights).astype(float)
        return leaving[departures.searchsorted(tails)]

    def _routes(self, hops: int, node: int) -> Iterator[Route]:
        # A stack, not recursion: a chain of owners can be thousands long.
        stack: list[tuple[int, int, int, Route]] = [(hops, node, dates.FOREVER, ())]
        while stack:
            hops, node, deadline, rest = stack.pop()
            if not hops:
                yield rest
                continue
            for legs, latest in reversed(self._ways_into(hops, node, deadline)):
                stack.append((hops - 1, legs[0].tail, latest, legs + rest))

    def _ways_into(self, hops: int, node: int, deadline: int) -> list[tuple[Route, int]]:
        """The last steps of paths to an entity, best attested first, each with its own deadline."""
        if (hops, node, deadline) in self._ways:
            return self._ways[hops, node, deadline]
        index, layer = self._index(hops), self._walk.layers[hops - 1]
        span = arrays.span_of(index.heads, node)
        chosen: slice | Ints = slice(span.start, min(span.stop, span.start + _ARCS_WEIGHED))
        if index.days is not None:
            chosen = span.start + np.flatnonzero(index.days[0][span] <= deadline)[:_ARCS_WEIGHED]
        facts = index.facts[chosen].tolist()
        latest = index.days[1][chosen].tolist() if index.days else [deadline] * len(facts)
        kinds = (index.kinds[chosen] & ~layout.DOUBTED).tolist()
        arcs = sorted(zip(index.tails[chosen].tolist(), kinds, latest, facts, strict=True))
        ways: list[tuple[Route, int]] = []
        present = {arc[:3] for arc in arcs}
        for (tail, kind, last), group in groupby(arcs, lambda arc: arc[:3]):
            # A look-through stake beside a direct one is no further path.
            if kind & layout.INDIRECT and (tail, kind ^ layout.INDIRECT, last) in present:
                continue
            leg = Leg(tail, node, tuple(arc[3] for arc in group))
            origins, twins = layer.crossings
            if not len(twins) or arrays.holds(layer.frontier, tail):
                ways.append(((leg,), min(last, deadline)))
            for origin in origins[twins == tail].tolist() if len(twins) else ():
                ways.append(((Leg(origin, tail), leg), min(last, deadline)))
        ways.sort(key=lambda way: (len(way[0]), -len(way[0][-1].facts)))
        self._ways[hops, node, deadline] = ways
        return ways
