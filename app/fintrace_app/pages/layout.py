"""Chooses the hops to draw, and places their parties in tiers outward from the subject."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from fintrace import Hop, Result
from fintrace.graph import ontology
from fintrace.investigate.plan import Seed

MAX_PARTIES = 30


@dataclass(frozen=True)
class Layout:
    hops: list[Hop]
    subjects: list[str]
    # Each party's tier, and its place across the tier.
    places: dict[str, tuple[int, float]]
    # The parties on all paths, drawn or not.
    total: int

    @property
    def breadth(self) -> int:
        return max(Counter(tier for tier, _ in self.places.values()).values(), default=0)


def parties(hop: Hop) -> list[str]:
    """A list is drawn as a mark on its members: as a node it would seem to connect them."""
    if hop.target_id is None or hop.relation == ontology.LISTED_ON:
        return [hop.source_id]
    return [hop.source_id, hop.target_id]


def lay_out(result: Result) -> Layout:
    hops: dict[str, Hop] = {}
    drawn: set[str] = set()
    everyone: set[str] = set()
    for path in (path for finding in result.findings for path in finding.paths):
        on_path = {party for hop in path for party in parties(hop)}
        everyone |= on_path
        # A path is drawn whole or not at all, because part of one proves nothing.
        if len(drawn | on_path) <= MAX_PARTIES:
            drawn |= on_path
            hops |= {hop.model_dump_json(): hop for hop in path}
    steps = result.plan.steps if result.plan else ()
    subjects = [s.entity_id for s in steps if isinstance(s, Seed) and s.entity_id in drawn]
    chosen = list(hops.values())
    return Layout(chosen, subjects, _place(chosen, subjects), len(everyone))


def _place(hops: list[Hop], subjects: list[str]) -> dict[str, tuple[int, float]]:
    neighbours: dict[str, list[str]] = defaultdict(list)
    for ends in map(parties, hops):
        neighbours[ends[0]].append(ends[-1])
        neighbours[ends[-1]].append(ends[0])
    places: dict[str, tuple[int, float]] = {}
    for root in (*subjects, *neighbours):
        if root in places:
            continue
        part = _place_from(root, neighbours)
        # Parts that share no party lie side by side.
        edge = max((across for _, across in places.values()), default=-1.0)
        shift = edge + 1 - min(across for _, across in part.values())
        places |= {party: (tier, across + shift) for party, (tier, across) in part.items()}
    return places


def _place_from(root: str, neighbours: dict[str, list[str]]) -> dict[str, tuple[int, float]]:
    places = {root: (0, 0.0)}
    frontier, tier = [root], 0
    while True:
        tier += 1
        reached = [n for party in frontier for n in neighbours[party] if n not in places]
        if not reached:
            return places
        # Each party would best lie level with those that lead to it, so that few links cross.
        wanted = {n: fmean(places[p][1] for p in neighbours[n] if p in places) for n in reached}
        frontier = sorted(wanted, key=wanted.__getitem__)
        spread: list[float] = []
        for party in frontier:
            spread.append(max(wanted[party], spread[-1] + 1) if spread else wanted[party])
        shift = fmean(wanted.values()) - fmean(spread)
        places |= {n: (tier, across + shift) for n, across in zip(frontier, spread, strict=True)}
