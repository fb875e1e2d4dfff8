"""The 50% rule (OFAC FAQ 398, 399 and 401) on one day, with bounds where there is doubt."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from fintrace.graph import arrays, layout, ontology
from fintrace.graph.arrays import Nodes
from fintrace.graph.snapshot import Snapshot
from fintrace.graph.sources import WHOLE
from fintrace.graph.trails import Leg, Route
from fintrace.graph.walk import Passage, Window
from fintrace.investigate.search import UNCERTAIN

HALF = WHOLE // 2


class Stake(NamedTuple):
    """What all the records say that one owner holds. `high` is None if none gives a share."""

    leg: Leg
    low: int
    high: int | None

    @property
    def owner(self) -> int:
        return self.leg.head


class Tally(NamedTuple):
    """Bounds on what blocked parties hold, in parts of WHOLE."""

    low: int = 0
    high: int = 0
    # `high`, if all that is not on record were theirs too.
    ceiling: int = WHOLE
    look_through: int = 0


class Register:
    """An entity's owners. A stake in two records counts once; reports are never summed."""

    def __init__(self, graph: Snapshot, node: int, facts: list[int]) -> None:
        self.direct, self.reports = _read_stakes(graph, node, facts, indirect=False)
        self.indirect, self._indirect_reports = _read_stakes(graph, node, facts, indirect=True)

    def tally(self, sure: Container[int], maybe: Container[int]) -> Tally:
        direct = [_bounds(report, sure, maybe) for report in self.reports]
        # A report that leaves too little room for the blocked stakes disputes them.
        low = min(max(each.low for each in direct), min(each.ceiling for each in direct))
        return Tally(
            low,
            max(each.high for each in direct),
            max(each.ceiling for each in direct),
            max(_bounds(report, sure, maybe).high for report in self._indirect_reports),
        )

    def most_held(self, maybe: Container[int]) -> list[tuple[int, Leg]]:
        """The most that each of some owners may hold, by the report that gives them most."""
        report = max(self.reports, key=lambda report: _bounds(report, (), maybe).high)
        theirs = [stake for stake in report if stake.owner in maybe]
        unknown = [stake for stake in theirs if stake.high is None]
        rest = _bounds(report, (), maybe).high - sum(stake.high or 0 for stake in theirs)
        return [(rest // len(unknown) if s.high is None else s.high, s.leg) for s in theirs]

    def unrecorded(self) -> int:
        return max(0, WHOLE - min(sum(stake.low for stake in report) for report in self.reports))


def _bounds(report: list[Stake], sure: Container[int], maybe: Container[int]) -> Tally:
    blocked = [stake for stake in report if stake.owner in maybe]
    room = WHOLE - sum(stake.low for stake in report if stake.owner not in maybe)
    high = sum(stake.high or 0 for stake in blocked)
    if any(stake.high is None for stake in blocked):
        high = max(high, room)
    return Tally(sum(stake.low for stake in blocked if stake.owner in sure), high, max(high, room))


def _read_stakes(
    graph: Snapshot, node: int, facts: list[int], *, indirect: bool
) -> tuple[list[Stake], list[list[Stake]]]:
    by_owner: dict[int, list[int]] = defaultdict(list)
    rows: dict[int, set[int]] = defaultdict(set)
    pooled: set[int] = set()
    for number in facts:
        fact = graph.fact(number)
        if bool(fact.flags & layout.INDIRECT) == indirect:
            by_owner[fact.source].append(number)
            (rows[fact.record] if fact.flags & layout.OWN_REPORT else pooled).add(fact.source)
    stakes = {}
    for owner, numbers in by_owner.items():
        given = [f for f in map(graph.fact, numbers) if f.share_low != layout.UNKNOWN_SHARE]
        low = min((f.share_low for f in given if not f.flags & layout.DOUBTED), default=0)
        high = max((f.share_high for f in given), default=None)
        stakes[owner] = Stake(Leg(node, owner, tuple(numbers)), low, high)
    # Link rows belong to every report, and a report that another contains adds nothing.
    reports = {frozenset(pooled | owners) for owners in rows.values()} or {frozenset(pooled)}
    widest = [report for report in reports if not any(report < other for other in reports)]
    return list(stakes.values()), [[stakes[owner] for owner in sorted(r)] for r in widest]


@dataclass(frozen=True)
class Reason:
    """Why a party counts: ways to a list, to a namesake, or to owners that counted before it."""

    ways: tuple[Route, ...]
    final: bool = False


class Cascade:
    """Who among `scope` is blocked, surely and possibly, starting from the listed parties.

    `listings` gives each listed party's leg to its list, and `scope` must hold its members' owners.
    """

    def __init__(
        self, graph: Snapshot, day: int, scope: Nodes, listings: dict[int, Leg], sure: Iterable[int]
    ) -> None:
        self._graph, self._scope = graph, scope
        window = Window(day, day)
        self._owners = Passage(graph, [(ontology.OWNS, True)], window, UNCERTAIN)
        self._holdings = Passage(graph, [(ontology.OWNS, False)], window, UNCERTAIN)
        self._registers: dict[int, Register] = {}
        # Blocked on its own account; a namesake of one of these is possibly blocked too.
        self._own = {node: Reason(((leg,),), final=True) for node, leg in listings.items()}
        self.maybe = dict(self._own)
        self._grow(self._own, self._possibly_blocked, self._add_namesakes)
        self.sure = {node: self._own[node] for node in sure}
        self._grow(self.sure, self._surely_blocked, list)

    def register(self, node: int) -> Register:
        if node not in self._registers:
            self._registers[node] = Register(self._graph, node, self._owners.facts(node))
        return self._registers[node]

    def tally(self, node: int) -> Tally:
        return self.register(node).tally(self.sure, self.maybe)

    def minority_held(self) -> list[int]:
        """Parties that are not blocked, though a blocked party holds some of them."""
        arcs = self._holdings.arcs(arrays.nodes_of(self.maybe))
        held = arrays.common(arrays.distinct(self._graph.arc_head[arcs]), self._scope)
        return [node for node in held.tolist() if node not in self.maybe]

    def _grow(
        self,
        blocked: dict[int, Reason],
        test: Callable[[int], Reason | None],
        widen: Callable[[list[int]], list[int]],
    ) -> None:
        """Repeat to a fixed point. Each round only looks at what the last one's finds own."""
        fresh = list(blocked)
        while fresh:
            arcs = self._holdings.arcs(arrays.nodes_of(widen(fresh)))
            held = arrays.common(arrays.distinct(self._graph.arc_head[arcs]), self._scope)
            found = {n: reason for n in held.tolist() if n not in blocked and (reason := test(n))}
            blocked |= found
            fresh = list(found)

    def _add_namesakes(self, fresh: list[int]) -> list[int]:
        for node in fresh:
            self.maybe.setdefault(node, self._own[node])
        blocked, namesakes = self._graph.twins(arrays.nodes_of(fresh))
        for node, namesake in zip(blocked.tolist(), namesakes.tolist(), strict=True):
            self.maybe.setdefault(namesake, Reason(((Leg(namesake, node),),)))
        return [*fresh, *namesakes.tolist()]

    def _possibly_blocked(self, node: int) -> Reason | None:
        register = self.register(node)
        tally = register.tally((), self.maybe)
        if max(tally.high, tally.look_through) < HALF:
            split = tally.high and self._graph.twins_of(node)
            return self._blocked_with_namesakes(node) if split else None
        stakes = register.direct if tally.high >= HALF else register.indirect
        return Reason(tuple((stake.leg,) for stake in stakes if stake.owner in self.maybe))

    def _blocked_with_namesakes(self, node: int) -> Reason | None:
        """Two records that may be of one party can each know some of its blocked owners."""
        held = [
            stake
            for each in (node, *self._graph.twins_of(node))
            for stake in self.register(each).most_held(self.maybe)
        ]
        total, ways, counted = 0, [], set()
        for share, leg in sorted(held, reverse=True):
            if leg.head not in counted:
                counted |= {leg.head, *self._graph.twins_of(leg.head)}
                ways.append((leg,) if leg.tail == node else (Leg(node, leg.tail), leg))
                total += share
        return Reason(tuple(ways)) if total >= HALF else None

    def _surely_blocked(self, node: int) -> Reason | None:
        if self.tally(node).low < HALF:
            return None
        counted = (s for s in self.register(node).direct if s.low and s.owner in self.sure)
        return Reason(tuple((stake.leg,) for stake in counted))

    def routes(self, node: int, most: int) -> tuple[list[Route], bool]:
        """Paths to the lists that cover every stake counted, and whether that is all of them."""
        routes: list[Route] = []
        opened: set[int] = set()
        stack: list[Route] = [()]
        while stack and len(routes) < most:
            route = stack.pop()
            here = route[-1].head if route else node
            by_name = bool(route) and not route[-1].facts
            reason = self.sure.get(here) or (self._own if by_name else self.maybe)[here]
            if reason.final:
                routes.append(route + reason.ways[0])
                continue
            # A party met again needs one way on to a list, not all of them once more.
            ways = reason.ways[:1] if here in opened else reason.ways
            opened.add(here)
            stack += [route + way for way in reversed(ways)]
        return routes, not stack
