"""What operators work with: sets of parties that can prove their members, and one run's scope."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fintrace.evidence.findings import Category, Timing
from fintrace.graph import arrays, layout, ontology
from fintrace.graph.arrays import NOBODY, Nodes
from fintrace.graph.snapshot import Snapshot
from fintrace.graph.trails import Leg, Paths, Route, reverse
from fintrace.graph.walk import Passage, Walk, Window
from fintrace.investigate.plan import ANY_TIE, Link, Plan
from fintrace.investigate.result import Verdict
from fintrace.investigate.wording import Wording

PATHS_PER_PARTY = 5
MAX_FINDINGS = 500
# What a search lets through in order to find everything that may be so.
UNCERTAIN = layout.DOUBTED | layout.INDIRECT


@dataclass(frozen=True)
class Proof:
    """Why a party is in a set."""

    # From the question's subject to the party; a subject's own route has no legs.
    routes: tuple[Route, ...] = ((),)
    total: int = 1
    exact: bool = True
    # Further paths that it needs, such as the one from the party to a list.
    branches: tuple[Route, ...] = ()
    remarks: tuple[str, ...] = ()
    # Doubts that the legs do not show by themselves, and what is simply not on record.
    doubts: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    category: Category = "chain"
    timing: Timing = "in_force"

    def onward(self, paths: Paths) -> "Proof":
        """The proof of where `paths` lead, given this proof of where they begin."""
        return replace(
            self,
            routes=tuple(self.routes[0] + route for route in paths.best),
            total=paths.total,
            exact=paths.exact,
            remarks=(),
        )

    def plus(self, other: "Proof") -> "Proof":
        """This proof, and another that must hold as well."""
        routes = tuple(route for route in other.routes[:1] if route)
        return replace(
            self,
            branches=(*self.branches, *routes, *other.branches),
            remarks=self.remarks + other.remarks,
            doubts=self.doubts + other.doubts,
            missing=self.missing + other.missing,
        )

    def paths(self, party: int) -> list[Route]:
        """Each route, run on into the first branch that leaves the party; then the rest."""
        tail = next((branch for branch in self.branches if branch[0].tail == party), ())
        if self.timing == "forward":
            tail = ()
        rest = (branch for branch in self.branches if branch is not tail)
        joined = (route + tail for route in self.routes)
        return list(dict.fromkeys(path for path in (*joined, *rest) if path))


@dataclass(frozen=True)
class Draft:
    """A finding before it is put into words."""

    lead: str
    proof: Proof
    party: int = -1
    supports_answer: bool = False


class Condition(NamedTuple):
    """A test's own outcome, apart from any doubt that those tested belong to their set."""

    met_by: Nodes
    complete: bool


@dataclass(frozen=True)
class Parties:
    """A set in three-valued logic: `sure` are proven; `maybe` adds all that may belong."""

    sure: Nodes
    maybe: Nodes
    prove: Callable[[int], Proof]
    # The named entities that the set was reached from.
    seeds: Nodes = field(default_factory=lambda: NOBODY)
    # False if the search was cut or the data cannot say, so that others may belong too.
    complete: bool = True
    # Set by operators whose answer is more than a set of parties.
    verdict: Verdict | None = None
    headline: str | None = None
    rank: Callable[[int], float] | None = None
    # Set by operators that test their first input, for a negation to use.
    condition: Condition | None = None

    @property
    def certain(self) -> bool:
        return len(self.sure) == len(self.maybe)


def nobody(verdict: Verdict | None = None, headline: str | None = None) -> Parties:
    return Parties(NOBODY, NOBODY, lambda _: Proof(), verdict=verdict, headline=headline)


def backward(paths: Paths) -> tuple[Route, ...]:
    return tuple(reverse(route) for route in paths.best)


@dataclass
class Search:
    """One run of a plan. Operators leave here whatever the reader must be told."""

    graph: Snapshot
    plan: Plan
    say: Wording
    walks: list[Walk] = field(default_factory=list)
    examined: list[Nodes] = field(default_factory=list)
    # Why the answer cannot be "no": the data cannot say, or the search was cut.
    gaps: list[str] = field(default_factory=list)
    cuts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    # Facts that bear on an absence, such as an ended contract.
    context: list[int] = field(default_factory=list)
    # Those of them that the answer should spell out.
    mentions: list[int] = field(default_factory=list)
    # Whether the walks come from opposite ends, so that their depths add up.
    meets_in_the_middle: bool = False
    # Facts whose dates make up a thread of events.
    happenings: list[int] = field(default_factory=list)

    def name(self, node: int) -> str:
        return self.say.name(self.graph.entity(node))

    def ways(self, links: Iterable[Link]) -> set[tuple[str, bool]]:
        ways = set()
        for link in links:
            both = link.relation == ANY_TIE or ontology.relation(link.relation).symmetric
            for relation in map(ontology.relation, self.graph.relations):
                any_tie = link.relation == ANY_TIE and relation.connects
                if any_tie or link.relation in (relation.name, relation.counts_as):
                    sides = (True, False) if both else (link.toward == "sources",)
                    ways |= {(relation.name, side) for side in sides}
        return ways

    def passage(
        self,
        links: Iterable[Link],
        allow: int = UNCERTAIN,
        window: Window | None = None,
        *,
        majority: bool = False,
    ) -> Passage:
        return Passage(
            self.graph, self.ways(links), window or self.plan.window, allow, majority=majority
        )

    def log(self, walk: Walk, *, scope: bool = True) -> Walk:
        """Note a finished walk. One within `scope` is part of what an absence says it searched."""
        if walk.cut:
            self.cuts.append(self.say("cut_walk", hops=len(walk.layers)))
        if scope:
            self.walks.append(walk)
        self.examined.append(walk.visited())
        return walk

    def with_twins(self, parties: Parties) -> Parties:
        """A set, and as doubtful members those who bear a member's name."""
        if not len(self.graph.twin_from):
            return parties

        def prove(node: int) -> Proof:
            if arrays.holds(parties.maybe, node):
                return parties.prove(node)
            twin = next(t for t in self.graph.twins_of(node) if arrays.holds(parties.maybe, t))
            proof = parties.prove(twin)
            return replace(proof, routes=tuple((*r, Leg(twin, node)) for r in proof.routes))

        return replace(parties, maybe=self.graph.with_twins(parties.maybe), prove=prove)
