"""Traversal with rustworkx.

Its native searches (`bfs_layers`, `bfs_successors`, Dijkstra) take no depth limit and cross the
whole graph, so the limit has to come from Python: a visitor, or a loop over frontiers.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import rustworkx as rx
from rustworkx.visit import BFSVisitor, StopSearch

from fintrace_eval.bench.contender import Variant, rows_of_tree
from fintrace_eval.bench.generate import SupplyGraph

LIBRARY = "rustworkx"
_LINKS_PER_LOAD = 500_000
Neighbours = Callable[[int], Iterable[int]]


def _loop(neighbours: Neighbours, hops: int, seed: int) -> dict[int, int]:
    before, frontier = {seed: seed}, [seed]
    for _ in range(hops):
        fresh = []
        for tail in frontier:
            for head in neighbours(tail):
                if head not in before:
                    before[head] = tail
                    fresh.append(head)
        frontier = fresh
    return before


def _comprehension(neighbours: Neighbours, hops: int, seed: int) -> dict[int, int]:
    before = tier = {seed: seed}
    for _ in range(hops):
        tier = {head: tail for tail in tier for head in neighbours(tail) if head not in before}
        before.update(tier)
    return before


class _Visitor(BFSVisitor[None]):
    def __init__(self, seed: int, hops: int) -> None:
        self.before, self._depth, self._hops = {seed: seed}, {seed: 0}, hops

    def tree_edge(self, edge: tuple[int, int, None]) -> None:
        tail, head, _ = edge
        depth = self._depth[tail]
        if depth == self._hops:
            raise StopSearch
        self.before[head], self._depth[head] = tail, depth + 1


class Rustworkx:
    def __init__(self, graph: SupplyGraph) -> None:
        size, links = len(graph.names), len(graph.suppliers)
        self._graph: rx.PyDiGraph[Any, None] = rx.PyDiGraph(
            node_count_hint=size, edge_count_hint=links
        )
        # With its index as its payload, `successors` gives indices in a plain list.
        self._graph.add_nodes_from(range(size))
        # A node's edges are a linked list, which is quickest to follow if they lie together.
        order = graph.customers.argsort()
        for start in range(0, links, _LINKS_PER_LOAD):
            rows = order[start : start + _LINKS_PER_LOAD]
            tails, heads = graph.customers[rows].tolist(), graph.suppliers[rows].tolist()
            self._graph.extend_from_edge_list(zip(tails, heads, strict=True))

    def variants(self, hops: int) -> list[Variant]:
        lookups: dict[str, Neighbours] = {
            "successor_indices": self._graph.successor_indices,
            "successors": self._graph.successors,
            "adj_direction": lambda node: self._graph.adj_direction(node, False),
        }
        runs = {
            f"{style} over {name}": partial(search, neighbours, hops)
            for name, neighbours in lookups.items()
            for style, search in (("loop", _loop), ("comprehension", _comprehension))
        }
        runs["bfs_search with a visitor"] = partial(self._visit, hops)
        return [Variant(LIBRARY, name, run, rows_of_tree) for name, run in runs.items()]

    def _visit(self, hops: int, seed: int) -> dict[int, int]:
        visitor = _Visitor(seed, hops)
        rx.digraph_bfs_search(self._graph, [seed], visitor)
        return visitor.before
