"""How two parties are connected: a search from both ends, which meets in the middle."""

from dataclasses import replace

from fintrace.graph import arrays
from fintrace.graph.arrays import NOBODY, Nodes
from fintrace.graph.trails import Leg, Paths, Trails, reverse
from fintrace.graph.walk import Passage, Walk
from fintrace.investigate import plan
from fintrace.investigate.result import Verdict
from fintrace.investigate.search import Draft, Parties, Proof, Search, nobody

_PATHS_LISTED = 20


class _Meeting:
    """All shortest paths between two seeds along one passage."""

    def __init__(self, search: Search, passage: Passage, ends: tuple[Nodes, Nodes], most: int):
        self._graph, self._passage, self._ends = search.graph, passage, ends
        self.out, self.back = (Walk(passage, end) for end in ends)
        self.hops = 0
        while not self.hops and len(self.out.layers) + len(self.back.layers) < most:
            walk = min(self.out, self.back, key=lambda each: len(each.frontier))
            if not walk.step():
                break
            self._drop_non_connecting(walk)
            if len(self._near(self.out.frontier, self.back.frontier)):
                self.hops = len(self.out.layers) + len(self.back.layers)
        self.doubted = self.out.met_doubt() or self.back.met_doubt() or passage.crosses_names
        self.between: Nodes = NOBODY
        if self.hops and not self._cross_over():
            self.hops = 0
        if self.hops:
            self._out, self._back = Trails(self.out), Trails(self.back)
            self._arrivals = self._near(self.out.frontier, ends[1])
            between = self._out.between(self._arrivals, self.hops)
            self.between = arrays.without(between, self._same(arrays.union(*ends)))

    def _cross_over(self) -> bool:
        """Each end walks on through the other's tiers, and so stays on shortest paths."""
        tiers = [[*(y.frontier for y in w.layers), w.frontier] for w in (self.back, self.out)]
        for walk, ahead in zip((self.out, self.back), tiers, strict=True):
            for tier in reversed(ahead[1:]):
                walk.narrow(self._near(walk.frontier, tier))
                walk.step()
                self._drop_non_connecting(walk)
        return not (self.out.cut or self.back.cut)

    def _same(self, nodes: Nodes) -> Nodes:
        return self._graph.with_twins(nodes) if self._passage.crosses_names else nodes

    def _near(self, nodes: Nodes, others: Nodes) -> Nodes:
        return arrays.common(nodes, self._same(others))

    def _drop_non_connecting(self, walk: Walk) -> None:
        graph, frontier = self._graph, walk.frontier
        connecting = graph.connecting_types[graph.entity_type[frontier]]
        walk.narrow(frontier[connecting | arrays.among(frontier, arrays.union(*self._ends))])

    def paths(self) -> Paths:
        end = self._ends[1].item(0)
        found = [self._arrive(self._out, node, end) for node in self._arrivals.tolist()]
        best = [route for paths in found for route in paths.best][:_PATHS_LISTED]
        return Paths(best, sum(p.total for p in found), all(p.exact for p in found))

    def _arrive(self, trails: Trails, node: int, end: int, most: int = _PATHS_LISTED) -> Paths:
        paths = trails.to(node, most)
        crossing = (Leg(node, end),) if node != end else ()
        return paths._replace(best=[route + crossing for route in paths.best])

    def through(self, node: int) -> Proof:
        """One shortest path by way of a party."""
        halves = []
        for trails in (self._out, self._back):
            same = [n for n in self._same(arrays.nodes_of([node])).tolist() if trails.tier(n)]
            nearest = min(same, key=lambda n: (trails.tier(n), n != node))
            halves.append(self._arrive(trails, nearest, node, 1).best[0])
        return Proof(routes=(halves[0],), branches=(reverse(halves[1]),))


def connect(search: Search, step: plan.Connect, first: Parties, second: Parties) -> Parties:
    say, ends = search.say, (first.sure, second.sure)
    a, b = first.sure.item(0), second.sure.item(0)
    passage = search.passage([*step.reach.links, *(link.reversed() for link in step.reach.links)])
    loose = strict = _Meeting(search, passage, ends, step.reach.max_hops)
    if loose.hops and loose.doubted:
        strict = _Meeting(search, passage.certain(), ends, step.reach.max_hops)
    for meeting in dict.fromkeys((loose, strict)):
        search.log(meeting.out, scope=not meeting.hops)
        search.log(meeting.back, scope=not meeting.hops)
    search.meets_in_the_middle = True
    names = {"a": search.name(a), "b": search.name(b)}
    if b in search.graph.twins_of(a) and not strict.hops:
        lead = say("connect_namesakes", **names)
        search.drafts.append(Draft(lead, Proof(routes=((Leg(a, b),),)), supports_answer=True))
        return nobody("possible", lead)
    if not loose.hops:
        return replace(nobody(), complete=not (loose.out.cut or loose.back.cut))

    verdict: Verdict = "yes" if strict.hops else "possible"
    best = strict if strict.hops else loose
    paths = best.paths()
    headline = say(f"connect_{verdict}", hops=best.hops, count=f"{paths.total:,}", **names)
    proof = Proof(tuple(paths.best), paths.total, paths.exact)
    search.drafts.append(Draft(say("lead_connect", **names), proof, supports_answer=True))
    # A doubtful path matters only if it is shorter than every certain one.
    doubtful = loose.between if loose.hops != strict.hops else NOBODY
    return Parties(
        strict.between,
        arrays.union(strict.between, doubtful),
        lambda node: (strict if arrays.holds(strict.between, node) else loose).through(node),
        arrays.union(*ends),
        verdict=verdict,
        headline=headline,
    )
