"""The parties on which most members of a set depend."""

from dataclasses import replace

import numpy as np

from fintrace.graph import arrays
from fintrace.graph.arrays import NOBODY, Ints, Nodes
from fintrace.graph.trails import Trails
from fintrace.graph.walk import Passage, Walk
from fintrace.investigate import plan
from fintrace.investigate.search import Parties, Proof, Search

# Pairs of a member and a party that it depends on.
_MAX_PAIRS = 20_000_000
_MEMBERS_SHOWN = 20


def _join(members: Ints, at: Ints, keys: Ints, values: Ints) -> tuple[Ints, Ints] | None:
    """Move each member from where it is `at` to every value of that key."""
    order = keys.argsort()
    starts, ends = keys[order].searchsorted(at), keys[order].searchsorted(at, "right")
    if (ends - starts).sum() > _MAX_PAIRS:
        return None
    return members.repeat(ends - starts), values[order][arrays.spans(starts, ends)]


class _Dependence:
    """Goes up a tier at a time until more than half of the members share one party.

    If they never do, the answer is the nearest tier at which any two share one.
    """

    def __init__(self, search: Search, passage: Passage, group: Nodes, seeds: Nodes, most: int):
        self.passage, self.tops, self.count, self.hops = passage, NOBODY, 0, 0
        self._size = search.graph.size
        self._pairs: Ints = np.empty(0, np.int64)
        self._seeds = seeds
        walk = Walk(passage, group)
        known, members, at = self._pairs, group, group
        for hops in range(1, most + 1):
            hop = walk.look_from(arrays.distinct(at))
            crossed = _join(members, at, *hop.crossings)
            if crossed is not None:
                members, at = (
                    np.concatenate((members, crossed[0])),
                    np.concatenate((at, crossed[1])),
                )
                crossed = _join(members, at, hop.tails, hop.heads)
            if crossed is None:
                search.cuts.append(search.say("cut_walk", hops=hops - 1))
                break
            members, at = crossed
            onward = (members != at) & ~arrays.among(at, seeds)
            pairs = arrays.distinct(at[onward].astype(np.int64) * self._size + members[onward])
            pairs = arrays.without(pairs, known)
            if not len(pairs):
                break
            known = arrays.union(known, pairs)
            at, members = (part.astype(np.int32) for part in np.divmod(pairs, self._size))
            parties, counts = np.unique(known // self._size, return_counts=True)
            best = int(counts.max())
            majority = 2 * best > len(group)
            if majority or (best > 1 and not self.count):
                self.tops = parties[counts == best].astype(np.int32)
                self.count, self.hops, self._pairs = best, hops, known
            if majority:
                break
        self.found_any = len(known) > 0

    def prove(self, node: int, group: Parties) -> Proof:
        members = self._pairs[self._pairs // self._size == node][:_MEMBERS_SHOWN] % self._size
        proofs = []
        for member in members.tolist():
            walk = Walk(self.passage, arrays.nodes_of([member]))
            while len(walk.layers) < self.hops and walk.step():
                walk.narrow(arrays.without(walk.frontier, self._seeds))
            proofs.append(group.prove(member).onward(Trails(walk).to(node, 1)))
        return Proof(
            routes=tuple(proof.routes[0] for proof in proofs),
            total=self.count,
            doubts=tuple(doubt for proof in proofs for doubt in proof.doubts),
            missing=tuple(each for proof in proofs for each in proof.missing),
            category="concentration",
        )


def bottleneck(search: Search, step: plan.Bottleneck, group: Parties) -> Parties:
    say, most = search.say, step.reach.max_hops
    passage = search.passage(step.reach.links)
    strict = loose = _Dependence(search, passage.certain(), group.sure, group.seeds, most)
    survey = search.log(Walk(passage, group.maybe).run(strict.hops or most))
    if survey.met_doubt() or not group.certain:
        loose = _Dependence(search, passage, group.maybe, group.seeds, most)
    if len(group.maybe) and not loose.found_any:
        search.gaps.append(say("gap_group", role=say.role(step.reach.links)))

    def prove(node: int) -> Proof:
        sure = arrays.holds(strict.tops, node)
        found, size = (strict, len(group.sure)) if sure else (loose, len(group.maybe))
        proof = found.prove(node, group)
        remark = say("remark_depend", count=f"{found.count:,}", total=f"{size:,}")
        doubts = () if sure else (say("doubt_count"),)
        return replace(proof, remarks=(remark,), doubts=(*proof.doubts, *doubts))

    maybe = arrays.union(strict.tops, loose.tops)
    return Parties(strict.tops, maybe, prove, group.seeds, group.complete and not search.cuts)
