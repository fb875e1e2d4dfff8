"""Who ultimately owns a party, and with what effective stake."""

from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fintrace.evidence.units import percent, share_text
from fintrace.graph import arrays, layout
from fintrace.graph.arrays import NOBODY, Ints, Nodes
from fintrace.graph.sources import WHOLE
from fintrace.graph.trails import Leg
from fintrace.graph.walk import Walk
from fintrace.investigate import plan
from fintrace.investigate.fifty_percent import Register
from fintrace.investigate.operators.follow import Reached, note_nothing_on_record
from fintrace.investigate.screening import OWNERS
from fintrace.investigate.search import Draft, Parties, Proof, Search

# Published stakes are rounded, so a total may pass 100% by a little without being wrong.
_ROUNDING = WHOLE // 100
# Rounds spent on the shrinking amounts that circle through cross-holdings.
_CIRCLING_ROUNDS = 300
_NEGLIGIBLE = 1e-9
_MAX_ARCS_SEARCHED_FOR_CYCLES = 200_000


class _Holdings:
    """The stakes that a walk passed, one for each pair of owned and owner."""

    def __init__(self, walk: Walk) -> None:
        graph = walk.graph
        self._walk, self.nodes = walk, walk.visited()
        owned = np.concatenate([NOBODY, *(layer.tails for layer in walk.layers)])
        owners = np.concatenate([NOBODY, *(layer.heads for layer in walk.layers)])
        arcs = np.concatenate([NOBODY, *(layer.positions for layer in walk.layers)])
        pairs = owned.astype(np.int64) * graph.size + owners
        _, first, group = np.unique(pairs, return_index=True, return_inverse=True)
        self.owned, self.owners, self.facts = (
            owned[first],
            owners[first],
            graph.arc_fact[arcs[first]],
        )
        lows, highs = (graph.facts[c][graph.arc_fact[arcs]] for c in ("share_low", "share_high"))
        given = lows != layout.UNKNOWN_SHARE
        low, high = np.full(len(first), np.inf), np.full(len(first), -1.0)
        np.minimum.at(low, group[given], lows[given] / WHOLE)
        np.maximum.at(high, group[given], highs[given] / WHOLE)
        self.low, self.high = np.where(high < 0, 0, low), np.where(high < 0, 1, high)

    def effective(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each of `nodes`, the product of the stakes along each path, summed over all paths."""
        owned, owners = self.nodes.searchsorted(self.owned), self.nodes.searchsorted(self.owners)
        flow = arrays.among(self.nodes, self._walk.start).astype(float)
        total = np.zeros(len(self.nodes))
        for _ in range(min(len(self.nodes), 10 * len(self._walk.layers)) + _CIRCLING_ROUNDS):
            flow = np.minimum(np.bincount(owners, flow[owned] * weights, len(self.nodes)), 1.0)
            total += flow
            if flow.sum() < _NEGLIGIBLE:
                break
        return np.minimum(total, 1.0)

    def cycle(self) -> tuple[Leg, ...]:
        legs = {
            (owned, owner): Leg(owned, owner, (fact,))
            for owned, owner, fact in zip(
                *(c[:_MAX_ARCS_SEARCHED_FOR_CYCLES].tolist() for c in self._columns()), strict=True
            )
            if owned != owner
        }
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for owned, owner in legs:
            sorter.add(owner, owned)
        try:
            sorter.prepare()
        except CycleError as error:
            return tuple(legs[pair] for pair in pairwise(error.args[1]))
        return ()

    def _columns(self) -> tuple[Ints, Ints, Ints]:
        return self.owned, self.owners, self.facts


def _tops(walk: Walk, reached: Nodes) -> Nodes:
    """Those with no owner but themselves."""
    hop = walk.look_from(reached)
    others = hop.heads != hop.tails
    return arrays.without(reached, hop.origins_of(arrays.distinct(hop.tails[others])))


def top_owners(search: Search, step: plan.TopOwners, origin: Parties) -> Parties:
    say = search.say
    reached = Reached(
        origin,
        search.passage(OWNERS),
        lambda passage, start: Walk(passage, start).run(step.max_hops),
    )
    search.log(reached.loose)
    parties, gaps = reached.parties(), len(search.gaps) + len(search.cuts)
    sure = _tops(reached.strict, parties.sure)
    maybe = arrays.union(sure, _tops(reached.loose, parties.maybe))
    for node in arrays.common(origin.maybe, origin.seeds).tolist():
        facts = reached.loose.passage.facts(node)
        note_overfull(search, node, Register(search.graph, node, facts))
        if not len(reached.loose.look_from(arrays.nodes_of([node])).positions):
            note_nothing_on_record(search, node, OWNERS)
    if step.max_hops and reached.loose.goes_on():
        search.cuts.append(say("cut_owners", hops=step.max_hops))
    holdings = _Holdings(reached.strict)
    if cycle := holdings.cycle():
        proof = Proof(routes=(cycle,), category="pattern_violation")
        search.drafts.append(Draft(say("lead_circular"), proof))
    if len(parties.maybe) and not len(maybe) and not search.cuts:
        search.gaps.append(say("gap_circular"))

    # An effective stake is a share of one party.
    single = len(origin.maybe) == 1
    bounds = cache(lambda: (holdings.effective(holdings.low), holdings.effective(holdings.high)))

    def stake(node: int) -> tuple[float, float]:
        if not single or not arrays.holds(parties.sure, node):
            return 0.0, 1.0
        slot = holdings.nodes.searchsorted(node)
        return bounds()[0][slot], bounds()[1][slot]

    def as_share(low: float, high: float) -> str:
        return share_text(round(low * 100, 4), round(high * 100, 4))

    def prove(node: int) -> Proof:
        proof = reached.prove(node)
        if not single or not arrays.holds(sure, node):
            return proof
        known = stake(node) != (0.0, 1.0)
        share = as_share(*stake(node)) if known else say("share_unknown")
        return replace(proof, remarks=(say("remark_effective", share=share),))

    if single and len(sure):
        rest = 1 - bounds()[0][holdings.nodes.searchsorted(sure)].sum()
        if rest > _ROUNDING / WHOLE / 10:
            search.notes.append(say("note_untraced", share=as_share(rest, rest)))
    complete = parties.complete and len(search.gaps) + len(search.cuts) == gaps
    return Parties(sure, maybe, prove, origin.seeds, complete, rank=lambda node: -stake(node)[0])


def note_overfull(search: Search, node: int, register: Register) -> None:
    for report in register.reports:
        total = sum(stake.low for stake in report)
        if total > WHOLE + _ROUNDING:
            share = share_text(percent(total), percent(total))
            lead = search.say("lead_overfull", name=search.name(node), share=share)
            routes = tuple((stake.leg,) for stake in report if stake.low)
            search.notes.append(lead)
            search.drafts.append(Draft(lead, Proof(routes, category="pattern_violation"), node))
