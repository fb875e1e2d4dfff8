"""The stakes above a party, multiplied through to its top owners."""

from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fintrace.graph import arrays, layout
from fintrace.graph.arrays import NOBODY, Ints, Nodes
from fintrace.graph.sources import WHOLE
from fintrace.graph.trails import Leg
from fintrace.graph.walk import Walk
from fintrace.investigate.fifty_percent import Register

Shares = NDArray[np.float64]

# Rounds spent on the shrinking amounts that circle through cross-holdings.
_CIRCLING_ROUNDS = 1_000
_MAX_PRODUCTS = 200_000_000
_NEGLIGIBLE = 1e-9
_MAX_ARCS_SEARCHED_FOR_CYCLES = 200_000


class Holdings:
    """The stakes that a walk passed, one for each pair of owned and owner, as fractions."""

    def __init__(self, walk: Walk, tops: Nodes) -> None:
        graph, window = walk.graph, walk.passage.window
        self._walk, self._nodes = walk, walk.visited()
        arcs = np.concatenate([NOBODY, *(layer.positions for layer in walk.layers)])
        facts = graph.arc_fact[arcs]
        owned, owners = graph.facts["target"][facts], graph.facts["source"][facts]
        # Whether every stake held throughout: those of different times must not be added.
        self.steady = not (
            (graph.facts["start"][facts] > window.first) | (graph.facts["end"][facts] < window.last)
        ).any()
        # What a top owner holds of itself does not add to what it holds of others.
        onward = ~arrays.among(owned, tops)
        self._facts = facts[onward]
        owned, owners = (self._nodes.searchsorted(each[onward]) for each in (owned, owners))
        pairs, self._stake_of = np.unique(owned * len(self._nodes) + owners, return_inverse=True)
        self._owned, self._owners = np.divmod(pairs, max(len(self._nodes), 1))
        lows, highs = (graph.facts[c][self._facts] / WHOLE for c in ("share_low", "share_high"))
        given = graph.facts["share_low"][self._facts] != layout.UNKNOWN_SHARE
        low, high = np.full(len(pairs), np.inf), np.full(len(pairs), -1.0)
        np.minimum.at(low, self._stake_of[given], lows[given])
        np.maximum.at(high, self._stake_of[given], highs[given])
        self._low, self._high = np.where(high < 0, 0, low), np.where(high < 0, 1, high)
        most = max(_MAX_PRODUCTS // max(len(pairs), 1), len(walk.layers))
        self._rounds = min(len(self._nodes) + _CIRCLING_ROUNDS, most)

    def effective(self, owner: int) -> tuple[float, float]:
        """Bounds on the product of the stakes along each path, summed over all paths."""
        slot = self._nodes.searchsorted(owner)
        low, high = self._summed[0].item(slot), self._summed[1].item(slot)
        if self._reports is None:
            return low, high
        alone = arrays.nodes_of([owner])
        return self._by_report(self._low, alone)[0], self._by_report(self._high, alone)[1]

    def roughly(self, owner: int) -> float:
        """Enough to rank by."""
        return self._summed[0].item(self._nodes.searchsorted(owner))

    def untraced(self, owners: Nodes) -> float:
        if self._reports is None:
            return 1 - float(self._summed[0][self._nodes.searchsorted(owners)].sum())
        return 1 - self._by_report(self._low, owners)[0]

    @cached_property
    def _summed(self) -> tuple[Shares, Shares]:
        (low, _), (high, left) = self._flow(self._low), self._flow(self._high)
        return np.minimum(low, 1), np.minimum(high + left, 1)

    def _flow(self, stakes: Shares) -> tuple[Shares, Shares]:
        """What reaches each party from the subject, and what may still be on its way there."""
        flow = arrays.among(self._nodes, self._walk.start).astype(float)
        total = np.zeros(len(flow))
        for _ in range(self._rounds):
            flow = np.minimum(np.bincount(self._owners, flow[self._owned] * stakes, len(flow)), 1.0)
            total += flow
            if flow.sum() < _NEGLIGIBLE:
                return total, np.zeros(len(flow))
        # What is trapped in a closed circle never reaches the owners outside it.
        ahead = flow > _NEGLIGIBLE
        while len(further := self._owners[ahead[self._owned] & ~ahead[self._owners]]):
            ahead[further] = True
        return total, ahead * flow.sum()

    @cached_property
    def _reports(self) -> tuple[Ints, Ints, Ints] | None:
        """Stakes, the report of each and the party of each report; None if none has two."""
        graph, size = self._walk.graph, len(self._nodes)
        separate = self._facts[graph.facts["flags"][self._facts] & layout.OWN_REPORT > 0]
        _, first = np.unique(graph.facts["record"][separate], return_index=True)
        described, counts = np.unique(graph.facts["target"][separate[first]], return_counts=True)
        # The report of a party that has only one bears the party's own number.
        pooled = np.ones(len(self._owned), np.bool_)
        stakes, reports = [], []
        parties: list[int] = []
        for node in described[counts > 1].tolist():
            accounts = Register(graph, node, self._walk.passage.facts(node)).reports
            slot = int(self._nodes.searchsorted(node))
            span = arrays.span_of(self._owned, slot)
            for account in accounts if len(accounts) > 1 else ():
                pooled[span] = False
                owners = arrays.nodes_of(stake.owner for stake in account)
                named = arrays.among(self._nodes[self._owners[span]], owners)
                stakes.append(span.start + np.flatnonzero(named))
                reports.append(np.full(len(stakes[-1]), size + len(parties)))
                parties.append(slot)
        if not parties:
            return None
        return (
            np.concatenate([np.flatnonzero(pooled), *stakes]),
            np.concatenate([self._owned[pooled], *reports]),
            np.concatenate([np.arange(size), parties]),
        )

    def _by_report(self, shares: Shares, owners: Nodes) -> tuple[float, float]:
        """Bounds on what some owners hold, taking of each party the report that gives them most."""
        assert self._reports is not None
        stakes, reports, parties = self._reports
        theirs = held = arrays.among(self._nodes, owners).astype(float)
        subject = self._nodes.searchsorted(self._walk.start.item(0))
        for _ in range(self._rounds):
            sums = np.bincount(reports, shares[stakes] * held[self._owners[stakes]], len(parties))
            before, held = held, theirs.copy()
            np.maximum.at(held, parties, np.minimum(sums, 1))
            if (held - before).sum() < _NEGLIGIBLE:
                return held.item(subject), held.item(subject)
        return held.item(subject), 1

    def cycle(self) -> tuple[Leg, ...]:
        most = slice(_MAX_ARCS_SEARCHED_FOR_CYCLES)
        pairs = zip(self._owned[most].tolist(), self._owners[most].tolist(), strict=True)
        stakes = {pair: stake for stake, pair in enumerate(pairs) if pair[0] != pair[1]}
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for owned, owner in stakes:
            sorter.add(owner, owned)
        try:
            sorter.prepare()
        except CycleError as error:
            return tuple(
                Leg(
                    self._nodes.item(owned),
                    self._nodes.item(owner),
                    tuple(self._facts[self._stake_of == stakes[owned, owner]].tolist()),
                )
                for owned, owner in pairwise(error.args[1])
            )
        return ()
