"""The parties on which most members of a set depend."""

from dataclasses import replace

import numpy as np

from fintrace.graph import arrays
from fintrace.graph.arrays import NOBODY, Ints, Nodes
from fintrace.graph.trails import Leg, Paths, Trails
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
        self._graph, self._seeds, self.found_any = search.graph, seeds, False
        # Each is a party and a member that depends on it, packed into one number.
        self._pairs: Ints = np.empty(0, np.int64)
        known: Ints = self._pairs
        named = NOBODY
        members, at = self._with_namesakes(group, group)
        for hops in range(1, most + 1):
            arcs = passage.arcs(arrays.distinct(at))
            onward = _join(members, at, self._graph.arc_tail[arcs], self._graph.arc_head[arcs])
            if onward is None:
                search.cuts.append(search.say("cut_walk", hops=hops - 1))
                break
            elsewhere = ~arrays.among(onward[1], seeds)
            reached = self._with_namesakes(onward[0][elsewhere], onward[1][elsewhere])
            pairs = arrays.without(self._packed(*reached), known)
            if not len(pairs):
                break
            known = arrays.union(known, pairs)
            at, members = (part.astype(np.int32) for part in np.divmod(pairs, self._graph.size))
            parties, counts = np.unique(known // self._graph.size, return_counts=True)
            # A namesake adds to a party's count, and is not an answer of its own.
            named = arrays.union(named, onward[1][onward[0] != onward[1]])
            counts[~arrays.among(parties, named)] = 0
            best = int(counts.max())
            self.found_any = best > 0
            majority = 2 * best > len(group)
            if majority or (best > 1 and not self.count):
                self.tops = parties[counts == best].astype(np.int32)
                self.count, self.hops, self._pairs = best, hops, known
            if majority:
                break

    def _with_namesakes(self, members: Ints, at: Ints) -> tuple[Ints, Ints]:
        """To depend on a party may be to depend on its namesake."""
        if not self.passage.crosses_names:
            return members, at
        crossed = _join(members, at, *self._graph.twins(arrays.distinct(at))) or (NOBODY, NOBODY)
        return np.concatenate((members, crossed[0])), np.concatenate((at, crossed[1]))

    def _packed(self, members: Ints, at: Ints) -> Ints:
        others = (members != at) & ~arrays.among(at, self._seeds)
        return arrays.distinct(at[others].astype(np.int64) * self._graph.size + members[others])

    def _path(self, member: int, node: int) -> Paths:
        walk = Walk(self.passage, arrays.nodes_of([member]))
        bearers = [node, *(self._graph.twins_of(node) if self.passage.crosses_names else ())]
        while walk.step():
            for end in bearers:
                if arrays.holds(walk.layers[-1].reached, end):
                    paths = Trails(walk).to(end, 1)
                    crossing = (Leg(end, node),) if end != node else ()
                    return paths._replace(best=[paths.best[0] + crossing])
            walk.narrow(arrays.without(walk.frontier, self._seeds))
        raise AssertionError(f"{member} was counted as depending on {node}, and does not")

    def prove(self, node: int, group: Parties) -> Proof:
        first = self._pairs.searchsorted(node * self._graph.size)
        members = self._pairs[first : first + min(self.count, _MEMBERS_SHOWN)] % self._graph.size
        proofs = [group.prove(each).onward(self._path(each, node)) for each in members.tolist()]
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
    survey = search.log(Walk(passage, group.maybe).run(most))
    if survey.cut:
        most = len(survey.layers)
    strict = loose = _Dependence(search, passage.certain(), group.sure, group.seeds, most)
    if survey.met_doubt() or passage.crosses_names or not group.certain:
        loose = _Dependence(search, passage, group.maybe, group.seeds, most)
    if len(group.maybe) and not (loose.found_any or search.cuts):
        search.gaps.append(say("gap_group", role=say.role(step.reach.links)))
    elif len(group.sure) < 2 and not (group.certain or len(strict.tops) or len(loose.tops)):
        # Were only one of them real, all of the group would depend on its suppliers.
        search.gaps.append(say("gap_group_unconfirmed"))

    def prove(node: int) -> Proof:
        sure = arrays.holds(strict.tops, node)
        found, size = (strict, len(group.sure)) if sure else (loose, len(group.maybe))
        proof = found.prove(node, group)
        remark = say("remark_depend", count=f"{found.count:,}", total=f"{size:,}")
        doubts = () if sure else (say("doubt_count"),)
        return replace(proof, remarks=(remark,), doubts=(*proof.doubts, *doubts))

    maybe = arrays.union(strict.tops, loose.tops)
    return Parties(strict.tops, maybe, prove, group.seeds, group.complete and not search.cuts)
