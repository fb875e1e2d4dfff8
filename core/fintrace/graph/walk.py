"""Walks a snapshot a frontier at a time. The cost is in arcs seen, never in paths."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fintrace import dates
from fintrace.graph import arrays, layout
from fintrace.graph.arrays import NOBODY, Ints, Nodes
from fintrace.graph.snapshot import Snapshot
from fintrace.graph.sources import WHOLE

# A walk that would look at more arcs than this stops, and says that it was cut.
MAX_ARCS = 40_000_000


class Window(NamedTuple):
    """A fact counts if it held on any of these days."""

    first: int
    last: int


ALL_TIME = Window(dates.DAWN, dates.FOREVER)


class Passage:
    """The arcs that a walk may take.

    `ways` are relations, each with whether it is taken backward. Facts with a flag outside
    `allow` are left out; allowing DOUBTED also lets a walk cross name matches. `majority` leaves
    out stakes known to be under one half.
    """

    def __init__(
        self,
        graph: Snapshot,
        ways: Iterable[tuple[str, bool]],
        window: Window,
        allow: int = 0,
        *,
        majority: bool = False,
    ) -> None:
        self.graph, self.window, self.allow = graph, window, allow
        self.ways, self._majority = frozenset(ways), majority
        kinds = graph.manifest.arc_kinds
        taken = [
            kind
            for kind in kinds
            if not kind & layout.ARC_FLAGS & ~allow
            and (graph.relations[kind >> layout.RELATION_SHIFT], bool(kind & layout.BACKWARD))
            in self.ways
        ]
        sides = sorted({kind & layout.BACKWARD for kind in taken})
        offsets, size = graph.arc_offsets, graph.size
        self._sides = [
            (offsets[start:], offsets[start + 1 :]) for start in (size * bool(s) for s in sides)
        ]
        self._kinds: arrays.Mask | None = None
        if len(taken) < sum(kind & layout.BACKWARD in sides for kind in kinds):
            self._kinds = np.zeros(kinds[-1] + 1, np.bool_)
            self._kinds[taken] = True
        stats = [graph.manifest.relations[kind >> layout.RELATION_SHIFT] for kind in taken]
        self._check_start = any(each.latest_start > window.last for each in stats)
        self._check_end = any(each.earliest_end < window.first for each in stats)
        self.crosses_names = bool(allow & layout.DOUBTED) and len(graph.twin_from) > 0

    def certain(self) -> "Passage":
        return Passage(self.graph, self.ways, self.window, majority=self._majority)

    def arcs(self, nodes: Nodes) -> Ints:
        """The positions of the open arcs that leave these entities, in ascending order."""
        found = [arrays.spans(starts.take(nodes), ends.take(nodes)) for starts, ends in self._sides]
        positions = found[0] if len(found) == 1 else np.concatenate([NOBODY, *found])
        graph = self.graph
        if self._kinds is not None:
            positions = positions[self._kinds.take(graph.arc_kind.take(positions))]
        if self._check_start:
            starts = graph.facts["start"].take(graph.arc_fact.take(positions))
            positions = positions[starts <= self.window.last]
        if self._check_end:
            ends = graph.facts["end"].take(graph.arc_fact.take(positions))
            positions = positions[ends >= self.window.first]
        if self._majority:
            shares = graph.facts["share_high"].take(graph.arc_fact.take(positions))
            positions = positions[(shares >= WHOLE // 2) | (shares == layout.UNKNOWN_SHARE)]
        return positions

    def facts(self, node: int) -> list[int]:
        found: list[int] = self.graph.arc_fact[self.arcs(arrays.nodes_of([node]))].tolist()
        return found


@dataclass
class Layer:
    """One hop of a walk."""

    graph: Snapshot
    frontier: Nodes
    # Name matches crossed before the hop: from a member of the frontier, to another entity.
    crossings: tuple[Ints, Ints]
    positions: Ints
    heads: Ints
    # In a walk through time: the first and last day on which each arc can be taken.
    days: tuple[Ints, Ints] | None = None

    @cached_property
    def tails(self) -> Ints:
        return self.graph.arc_tail.take(self.positions)

    @cached_property
    def reached(self) -> Nodes:
        return arrays.distinct(self.heads)

    def origins_of(self, tails: Nodes) -> Nodes:
        """These tails, and the members of the frontier that crossed to one of them."""
        origins, twins = self.crossings
        return arrays.union(tails, origins[arrays.among(twins, tails)])

    def dead_ends(self) -> Nodes:
        return arrays.without(self.frontier, self.origins_of(arrays.distinct(self.tails)))


class Walk:
    """Tier k is what one hop reaches from tier k-1; the walk gathers tiers `min_hops` and up.

    Up to `min_hops` an entity may recur, as a direct supplier can be second-tier too. From there
    on none is left twice, so cycles end and the first tier that holds one is its nearest.
    """

    def __init__(self, passage: Passage, start: Nodes, min_hops: int = 1) -> None:
        self.passage, self.graph = passage, passage.graph
        self.start, self.min_hops = start, min_hops
        self.layers: list[Layer] = []
        self.cut = False
        self._frontier: Nodes | None = start
        self._seen = start
        self._arcs_left = MAX_ARCS

    @property
    def frontier(self) -> Nodes:
        """Where the next hop would leave from. Worked out on demand: the last is rarely needed."""
        if self._frontier is None:
            self._frontier = self._next_frontier(self.layers[-1])
        return self._frontier

    def narrow(self, frontier: Nodes) -> None:
        """Go on from these members of the frontier only."""
        self._frontier = frontier

    def _next_frontier(self, layer: Layer) -> Nodes:
        fresh = arrays.distinct(layer.heads)
        if len(self.layers) < self.min_hops:
            self._seen = fresh
            return fresh
        fresh = arrays.without(fresh, self._seen)
        self._seen = np.concatenate((self._seen, fresh))
        self._seen.sort(kind="stable")  # merges the two sorted runs
        return fresh

    def look_from(self, frontier: Nodes) -> Layer:
        """The hop from these entities, without taking it."""
        crossings, departures = (NOBODY, NOBODY), frontier
        if self.passage.crosses_names:
            crossings = self.graph.twins(frontier)
            if len(crossings[0]):
                departures = arrays.union(frontier, crossings[1])
        positions = self.passage.arcs(departures)
        return Layer(
            self.graph, frontier, crossings, positions, self.graph.arc_head.take(positions)
        )

    def step(self) -> bool:
        """Take one hop. False if there was nowhere left to go, or the walk was cut."""
        frontier = self.frontier
        if self.cut or not len(frontier):
            return False
        layer = self.look_from(frontier)
        self._arcs_left -= len(layer.positions)
        self.cut = self._arcs_left < 0
        if not self.cut:
            self.layers.append(layer)
            self._frontier = None
        return not self.cut

    def run(self, max_hops: int | None) -> "Walk":
        while (max_hops is None or len(self.layers) < max_hops) and self.step():
            pass
        return self

    def reached(self) -> Nodes:
        return arrays.union(*(layer.heads for layer in self.layers[self.min_hops - 1 :]))

    def visited(self) -> Nodes:
        return arrays.union(self.start, *(layer.heads for layer in self.layers))

    def met_doubt(self) -> bool:
        """Whether a walk over certain facts and identities could come out differently."""
        return any(
            len(layer.crossings[0])
            or (self.graph.arc_kind.take(layer.positions) & layout.ARC_FLAGS).any()
            for layer in self.layers
        )

    def goes_on(self) -> bool:
        """Whether there are arcs beyond the last hop taken."""
        return len(self.look_from(self.frontier).positions) > 0

    def dead_ends(self) -> Nodes:
        """Entities from which the walk looked for a way on and found none on record."""
        return arrays.union(*(layer.dead_ends() for layer in self.layers))
