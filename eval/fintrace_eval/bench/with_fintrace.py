"""Traversal with our own walk, set up as the follow operator sets it up."""

from datetime import date

import numpy as np
import pyarrow.compute as pc

from fintrace.graph import arrays
from fintrace.graph.arrays import Ints
from fintrace.graph.snapshot import Snapshot
from fintrace.graph.walk import Passage, Walk, Window
from fintrace.investigate.search import UNCERTAIN
from fintrace_eval.bench.contender import Rows, Variant, rows_of_tree
from fintrace_eval.bench.generate import SupplyGraph

LIBRARY = "fintrace"
_TO_SUPPLIERS = [("supplies", True)]


def predecessors(walk: Walk) -> tuple[Ints, Ints]:
    """Every entity reached, and the one before it on a shortest path."""
    heads = np.concatenate([layer.heads for layer in walk.layers])
    tails = walk.graph.arc_tail.take(np.concatenate([layer.positions for layer in walk.layers]))
    # Arcs are in order of hops, so the first into an entity ends a shortest path.
    keys = heads.astype(np.int64) << 32
    keys |= np.arange(len(keys))
    keys.sort()
    first = keys[arrays.run_starts(keys >> 32)] & 0xFFFF_FFFF
    return heads.take(first), tails.take(first)


class Fintrace:
    def __init__(self, graph: SupplyGraph, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        # The import numbers entities in its own way; the names tie the two numberings together.
        names = snapshot.entity_table["name"]
        self._generated = pc.index_in(names, graph.names).fill_null(-1).to_numpy()
        self._imported = pc.index_in(graph.names, names.combine_chunks()).to_numpy()

    def variants(self, hops: int) -> list[Variant]:
        today = date.today().toordinal()
        window = Window(today, today)

        def run(seed: int) -> tuple[Ints, Ints]:
            # The engine makes a passage for each question, so that is timed too.
            passage = Passage(self._snapshot, _TO_SUPPLIERS, window, UNCERTAIN)
            return predecessors(Walk(passage, self._imported[seed : seed + 1]).run(hops))

        return [Variant(LIBRARY, "Walk", run, self._read)]

    def _read(self, seed: int, answer: tuple[Ints, Ints]) -> Rows:
        entities, before = (self._generated[column].tolist() for column in answer)
        return rows_of_tree(seed, dict(zip(entities, before, strict=True)))
