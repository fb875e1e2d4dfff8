"""Turns drafts into findings: hops with their records, doubts, contradictions and flags."""

from collections.abc import Iterable
from itertools import islice
from uuid import uuid4

from fintrace.evidence import confidence, units
from fintrace.evidence.findings import ClusterFlag, Coverage, EntityFlag, Finding, Hop, Timing
from fintrace.evidence.units import KnowledgeUnit, Units
from fintrace.graph import arrays, layout, ontology
from fintrace.graph.snapshot import Snapshot
from fintrace.graph.trails import Leg
from fintrace.graph.walk import ALL_TIME, Passage
from fintrace.investigate import moments
from fintrace.investigate.search import Draft, Search

# A link with more records than this cites these first ones.
_RECORDS_PER_HOP = 20
_PATHS_IN_STATEMENT = 3
_HOPS_IN_STATEMENT = 30


class Drafter:
    """Writes one run's findings, and gathers the units and flags that they need."""

    def __init__(self, search: Search) -> None:
        self._search, self._graph, self._say = search, search.graph, search.say
        self.units = Units(search.graph)
        self.contradictions: list[Finding] = []
        self.entity_flags: list[EntityFlag] = []
        self.cluster_flags: list[ClusterFlag] = []
        self._hops: dict[Leg, Hop] = {}
        self._clauses: dict[Leg, str] = {}
        self._doubts: dict[Leg, str] = {}
        self._opposed: dict[Leg, str] = {}
        self._cited_for: dict[int, int] = {}

    def finding(self, draft: Draft) -> Finding:
        say, proof = self._say, draft.proof
        routes = proof.paths(draft.party)
        paths = [[self.hop(leg, proof.timing) for leg in route] for route in routes]
        legs = list(dict.fromkeys(leg for route in routes for leg in route))
        told = dict.fromkeys(leg for route in routes[:_PATHS_IN_STATEMENT] for leg in route)
        clauses = say.clauses(self._clauses[leg] for leg in islice(told, _HOPS_IN_STATEMENT))
        if (more := len(told) - _HOPS_IN_STATEMENT) > 0:
            clauses = say("and_more", items=clauses, count=f"{more:,}")
        lead = draft.lead if draft.supports_answer else draft.lead.rstrip("。.")
        if proof.remarks:
            lead = say("aside", text=lead, aside=say("comma").join(dict.fromkeys(proof.remarks)))
        doubts = [*filter(None, map(self._doubts.get, legs)), *proof.doubts, *proof.missing]
        hops = [self._hops[leg] for leg in legs]
        return Finding(
            id=f"finding_{uuid4()}",
            category=proof.category,
            title=lead,
            statement=say("statement", lead=lead, hops=clauses),
            evidence=_distinct(ku_id for hop in hops for ku_id in hop.ku_ids),
            entities_involved=_distinct(name for hop in hops for name in (hop.source, hop.target)),
            relation_to_goal=say("goal_answer" if draft.supports_answer else "goal_context"),
            conflict_with=next(filter(None, map(self._opposed.get, legs)), None),
            paths=paths,
            path_count=max(proof.total, len(proof.routes)),
            path_count_exact=proof.exact,
            timing=proof.timing,
            doubts=_distinct(doubts),
            supports_answer=draft.supports_answer,
        )

    def absence(self, statement: str, coverage: Coverage, seeds: list[int]) -> Finding | None:
        """Cites the records that were searched, or failing those, the subject's own."""
        search, graph = self._search, self._graph
        first_hops = [walk.layers[0].positions for walk in search.walks if walk.layers]
        searched = [f for arcs in first_hops for f in graph.arc_fact[arcs[:10]].tolist()]
        facts = [*search.mentions, *search.context[:_RECORDS_PER_HOP], *searched]
        cited = [self.units.of_fact(fact) for fact in facts]
        involved = {graph.entity(seed).id: graph.entity(seed).name for seed in seeds}
        cited = [u for u in cited if any(m.entity_id in involved for m in u.entities)]
        for seed in seeds:
            named = {mention.entity_id for unit in cited for mention in unit.entities}
            if graph.entity(seed).id not in named:
                cited += self._own_record(seed)
        if not cited:
            return None
        return Finding(
            id=f"finding_{uuid4()}",
            category="absence",
            title=self._say("title_absence"),
            statement=statement,
            evidence=_distinct(unit.ku_id for unit in cited),
            entities_involved=list(involved.values()),
            relation_to_goal=self._say("goal_answer"),
            supports_answer=True,
            coverage=coverage,
        )

    def clause(self, number: int) -> str:
        """What one fact says, without citing it."""
        fact = self._graph.fact(number)
        text = self._say_hop(self._read_hop((number,)), fact.source, fact.target)
        return self._say("denial", text=text) if fact.flags & layout.DENIAL else text

    def hop(self, leg: Leg, timing: Timing) -> Hop:
        if leg not in self._hops:
            if leg.facts:
                hop, fact = self._read_hop(leg.facts), self._graph.fact(leg.facts[0])
                text = self._say_hop(hop, fact.source, fact.target)
                self._cited_for[leg.head] = fact.record
                plain = text
                if hop.unconfirmed:
                    asserted = hop.model_copy(update={"unconfirmed": False})
                    plain = self._say_hop(asserted, fact.source, fact.target)
                    key = "doubt_claim" if fact.flags & layout.CLAIMED else "doubt_denied"
                    self._doubts[leg] = self._say(key, text=plain)
                elif hop.indirect:
                    self._doubts[leg] = self._say("doubt_indirect", text=text)
                self._check_for_conflict(leg, hop, plain, timing)
            else:
                hop, text = self._name_match(leg)
            self._hops[leg], self._clauses[leg] = hop, text
        return self._hops[leg]

    def _say_hop(self, hop: Hop, source: int, target: int) -> str:
        name = self._search.name
        return self._say.hop(hop, name(source), name(target) if target >= 0 else None)

    def _own_record(self, node: int) -> list[KnowledgeUnit]:
        """A record that names a party: one already cited for it, else the first that does."""
        record = self._cited_for.get(node, self._graph.entity_record.item(node))
        return [self.units.of_record(record, about=node)] if record >= 0 else []

    def _read_hop(self, numbers: tuple[int, ...]) -> Hop:
        graph = self._graph
        facts = list(map(graph.fact, _cited(graph, numbers)))
        shared = [fact for fact in facts if fact.share_low != layout.UNKNOWN_SHARE]
        first = facts[0]
        source = graph.entity(first.source)
        target = graph.entity(first.target) if first.target >= 0 else None
        return Hop(
            source=source.name,
            source_id=source.id,
            relation=first.relation,
            target=target.name if target else "",
            target_id=target.id if target else None,
            ku_ids=_distinct(self.units.of_record(fact.record).ku_id for fact in facts),
            share_low=min((units.percent(fact.share_low) for fact in shared), default=None),
            share_high=max((units.percent(fact.share_high) for fact in shared), default=None),
            indirect=bool(first.flags & layout.INDIRECT),
            unconfirmed=bool(first.flags & layout.DOUBTED),
            start=None if first.flags & layout.OBSERVED else units.start_of(first),
            end=moments.ended(graph, first),
        )

    def _name_match(self, leg: Leg) -> tuple[Hop, str]:
        source, target = self._graph.entity(leg.tail), self._graph.entity(leg.head)
        cited = [*self._own_record(leg.tail), *self._own_record(leg.head)]
        hop = Hop(
            source=source.name,
            source_id=source.id,
            relation=ontology.NAME_MATCH,
            target=target.name,
            target_id=target.id,
            ku_ids=_distinct(unit.ku_id for unit in cited),
            unconfirmed=True,
        )
        other = self._say("aside", text=self._say.name(target), aside=target.id)
        doubt = self._say("doubt_name", name=self._say.name(source), other=other)
        self._doubts[leg] = doubt
        self.entity_flags.append(EntityFlag(entity_name=source.name, description=doubt))
        return hop, self._say.hop(hop, self._say.name(source), other)

    def _check_for_conflict(self, leg: Leg, hop: Hop, text: str, timing: Timing) -> None:
        graph, say = self._graph, self._say
        doubted = (n for n in leg.facts if graph.fact(n).flags & layout.DOUBTED)
        denials = [denial for number in islice(doubted, 1) for denial in self.denials(number)]
        if denials:
            opposed = self.clause(denials[0])
            statement = say("contradiction_denied", one=text)
        elif len(leg.facts) > 1 and confidence.shares_conflict(
            hop, [self.units.of_fact(number) for number in _cited(graph, leg.facts)]
        ):
            given = [n for n in leg.facts if graph.fact(n).share_low != layout.UNKNOWN_SHARE]
            opposed = self.clause(max(given, key=lambda number: graph.fact(number).share_low))
            lowest = self.clause(min(given, key=lambda number: graph.fact(number).share_high))
            statement = say("contradiction", one=lowest, other=opposed)
        else:
            return
        self._opposed[leg] = opposed
        cluster = units.cluster_id(hop.relation, hop.source_id, hop.target_id)
        self.cluster_flags.append(ClusterFlag(cluster_id=cluster, description=statement))
        self.contradictions.append(
            Finding(
                id=f"finding_{uuid4()}",
                category="pattern_violation",
                title=say("title_contradiction"),
                statement=statement,
                evidence=[*hop.ku_ids, *(self.units.of_fact(each).ku_id for each in denials)],
                entities_involved=_distinct((hop.source, hop.target)),
                relation_to_goal=say("goal_context"),
                conflict_with=opposed,
                paths=[[hop]],
                path_count=1,
                timing=timing,
            )
        )

    def denials(self, number: int) -> list[int]:
        """The facts that deny this one."""
        graph, fact = self._graph, self._graph.fact(number)
        if not fact.flags & layout.DOUBTED:
            return []
        ways = [(fact.relation, False), (fact.relation, ontology.relation(fact.relation).symmetric)]
        arcs = Passage(graph, ways, ALL_TIME, layout.ARC_FLAGS).arcs(arrays.nodes_of([fact.source]))
        denying = (graph.arc_kind[arcs] & layout.DENIAL > 0) & (graph.arc_head[arcs] == fact.target)
        found: list[int] = arrays.distinct(graph.arc_fact[arcs[denying]]).tolist()
        return found


def _cited(graph: Snapshot, numbers: tuple[int, ...]) -> list[int]:
    """The first of a link's facts, certain ones foremost, and those with its extreme shares."""
    if len(numbers) == 1:
        return list(numbers)
    fact = graph.fact
    ordered = sorted(numbers, key=lambda number: fact(number).flags & layout.DOUBTED)
    if given := [number for number in ordered if fact(number).share_low != layout.UNKNOWN_SHARE]:
        low = min(given, key=lambda number: fact(number).share_low)
        high = max(given, key=lambda number: fact(number).share_high)
        return list(dict.fromkeys([*ordered[:_RECORDS_PER_HOP], low, high]))
    return ordered[:_RECORDS_PER_HOP]


def _distinct(texts: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]
