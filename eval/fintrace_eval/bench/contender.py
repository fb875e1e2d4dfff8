"""What the traversal benchmark asks of a library, and how its answers are checked."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fintrace import FinTraceError
from fintrace_eval.bench.generate import SupplyGraph

# Rows of an entity, its hops from the seed and the entity before it. An entity may recur, and its
# nearest row counts: a library is not charged for leaving the others in.
Rows = Iterable[tuple[int, int, int | None]]
Reach = dict[int, tuple[int, int | None]]


@dataclass(frozen=True)
class Variant:
    """One way to reach a seed's suppliers within a fixed number of hops."""

    library: str
    name: str
    # Timed. It leaves the answer in whatever form is cheapest for the library.
    run: Callable[[int], Any]
    # Not timed. From the seed and that answer.
    read: Callable[[int, Any], Rows]
    # One without paths is shown for scale, and cannot win.
    paths: bool = True

    def reach(self, seed: int) -> Reach:
        nearest: Reach = {}
        for entity, hops, before in self.read(seed, self.run(seed)):
            if entity != seed and (entity not in nearest or hops < nearest[entity][0]):
                nearest[entity] = hops, before
        return nearest


def rows_of_tree(seed: int, before: Mapping[int, int]) -> Rows:
    """Rows from predecessors alone. An entity that they do not lead back from gets none."""
    tier, hops = {seed}, 0
    while tier:
        hops += 1
        tier = {entity for entity, via in before.items() if via in tier and entity != seed}
        yield from ((entity, hops, before[entity]) for entity in tier)


class Referee:
    """Fails unless every variant gives the same entities at the same distances, by real links."""

    def __init__(self, graph: SupplyGraph) -> None:
        self._graph, self._size = graph, len(graph.names)
        self._links = np.sort(graph.customers.astype(np.int64) * self._size + graph.suppliers)
        self._first: dict[tuple[int, int], tuple[Variant, dict[int, int]]] = {}

    def check(self, variant: Variant, seed: int, hops: int) -> int:
        """Run a variant, and return how many entities it reached."""
        reach = variant.reach(seed)
        distances = {entity: distance for entity, (distance, _) in reach.items()}
        first, expected = self._first.setdefault((seed, hops), (variant, distances))
        where = f"within {hops} hops of {self._graph.name(seed)}"
        if distances != expected:
            differing = {entity for entity, _ in distances.items() ^ expected.items()}
            raise FinTraceError(
                f"{variant.library} ({variant.name}) and {first.library} ({first.name}) disagree "
                f"on {len(differing):,} entities {where}, so their times cannot be compared."
            )
        if variant.paths and not self._are_shortest_paths(reach, {**distances, seed: 0}):
            raise FinTraceError(
                f"{variant.library} ({variant.name}) gave a path {where} that is not a shortest "
                "path over the generated links, so its time cannot be compared."
            )
        return len(reach)

    def _are_shortest_paths(self, reach: Reach, distances: dict[int, int]) -> bool:
        taken = []
        for entity, (hops, before) in reach.items():
            if before is None or distances.get(before) != hops - 1:
                return False
            taken.append(before * self._size + entity)
        keys = np.sort(np.array(taken, np.int64))
        return bool((self._links.take(self._links.searchsorted(keys), mode="clip") == keys).all())
