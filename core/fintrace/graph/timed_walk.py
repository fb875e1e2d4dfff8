"""A walk that only moves forward in time."""

import numpy as np

from fintrace import dates
from fintrace.graph import arrays, ontology
from fintrace.graph.arrays import Ints, Nodes
from fintrace.graph.walk import Layer, Passage, Walk


def _earliest(nodes: Ints, days: Ints) -> tuple[Nodes, Ints]:
    order = np.lexsort((days, nodes))
    order = order[arrays.run_starts(nodes[order])]
    return nodes[order], days[order]


class TimedWalk(Walk):
    """A happening passes a shock on if it comes no earlier; a standing tie, if it has not ended.

    An entity is left again only when a longer path reaches it sooner, which may open more arcs.
    """

    def __init__(self, passage: Passage, start: Nodes, day: int) -> None:
        super().__init__(passage, start)
        self._arrival: Ints = np.full(len(start), day, np.int32)  # of each entity in `_seen`
        self._momentary = np.array(
            [ontology.relation(name).momentary for name in self.graph.relations], np.bool_
        )

    def look_from(self, frontier: Nodes) -> Layer:
        layer = super().look_from(frontier)
        origins, twins = layer.crossings
        arrivals = self._arrival[self._seen.searchsorted(np.concatenate((frontier, origins)))]
        departures, ready = _earliest(np.concatenate((frontier, twins)), arrivals)
        facts, stated = self.graph.arc_fact[layer.positions], self.graph.facts
        start, end = stated["start"][facts], stated["end"][facts]
        moment = self._momentary[stated["relation"][facts]]
        moment &= (start != dates.DAWN) & (end == dates.FOREVER)
        first = np.maximum(start, ready[departures.searchsorted(layer.tails)])
        last = np.where(moment, start + stated["start_slack"][facts], end)
        usable = first <= last
        return Layer(
            self.graph,
            frontier,
            layer.crossings,
            layer.positions[usable],
            layer.heads[usable],
            (first[usable], last[usable]),
        )

    def _next_frontier(self, layer: Layer) -> Nodes:
        assert layer.days is not None
        heads, days = _earliest(layer.heads, layer.days[0])
        before = self._arrival.take(self._seen.searchsorted(heads), mode="clip")
        sooner = ~arrays.among(heads, self._seen) | (days < before)
        self._seen, self._arrival = _earliest(
            np.concatenate((self._seen, heads)), np.concatenate((self._arrival, days))
        )
        return heads[sooner]
