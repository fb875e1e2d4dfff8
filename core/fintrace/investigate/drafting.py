"""Turns drafts into findings: hops with their records, doubts, contradictions and flags."""

from collections.abc import Iterable
from uuid import uuid4

from fintrace.evidence import confidence, units
from fintrace.evidence.findings import ClusterFlag, Coverage, EntityFlag, Finding, Hop
from fintrace.evidence.units import KnowledgeUnit, Units
from fintrace.graph import layout, ontology
from fintrace.graph.trails import Leg
from fintrace.graph.walk import Passage
from fintrace.investigate.operators.follow import ALL_TIME
from fintrace.investigate.search import Draft, Search

# A link with more records than this cites these first ones.
_RECORDS_PER_HOP = 20
_PATHS_IN_STATEMENT = 3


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

    def finding(self, draft: Draft) -> Finding:
        say, proof = self._say, draft.proof
        routes = proof.paths(draft.party)
        paths = [[self.hop(leg, proof.timing != "happened") for leg in r] for r in routes]
        legs = list(dict.fromkeys(leg for route in routes for leg in route))
        told = dict.fromkeys(leg for route in routes[:_PATHS_IN_STATEMENT] for leg in route)
        lead = draft.lead if draft.supports_answer else draft.lead.rstrip("。.")
        if proof.remarks:
            lead = say("aside", text=lead, aside=say("comma").join(dict.fromkeys(proof.remarks)))
        doubts = [*filter(None, map(self._doubts.get, legs)), *proof.doubts, *proof.missing]
        hops = [self._hops[leg] for leg in legs]
        return Finding(
            id=f"finding_{uuid4()}",
            category=proof.category,
            title=lead,
            statement=say("statement", lead=lead, hops=say.clauses(self._clauses[x] for x in told)),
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

    def hop(self, leg: Leg, check: bool) -> Hop:
        if leg not in self._hops:
            if leg.facts:
                hop, fact = self._read_hop(leg.facts), self._graph.fact(leg.facts[0])
                text = self._say_hop(hop, fact.source, fact.target)
                if hop.unconfirmed or hop.indirect:
                    key = "doubt_claim" if hop.unconfirmed else "doubt_indirect"
                    self._doubts[leg] = self._say(key, text=text)
                if check:
                    self._check_for_conflict(leg, hop, text)
            else:
                hop, text = self._name_match(leg)
            self._hops[leg], self._clauses[leg] = hop, text
        return self._hops[leg]

    def _say_hop(self, hop: Hop, source: int, target: int) -> str:
        name = self._search.name
        return self._say.hop(hop, name(source), name(target) if target >= 0 else None)

    def _own_record(self, node: int) -> list[KnowledgeUnit]:
        record = self._graph.entity_record.item(node)
        return [self.units.of_record(record, about=node)] if record >= 0 else []

    def _read_hop(self, numbers: tuple[int, ...]) -> Hop:
        graph = self._graph
        facts = sorted(map(graph.fact, numbers), key=lambda fact: fact.flags & layout.DOUBTED)
        shared = [fact for fact in facts if fact.share_low != layout.UNKNOWN_SHARE]
        low = min(shared, key=lambda fact: fact.share_low, default=None)
        high = max(shared, key=lambda fact: fact.share_high, default=None)
        cited = [*facts[:_RECORDS_PER_HOP], *filter(None, (low, high))]
        first = facts[0]
        source = graph.entity(first.source)
        target = graph.entity(first.target) if first.target >= 0 else None
        return Hop(
            source=source.name,
            source_id=source.id,
            relation=first.relation,
            target=target.name if target else "",
            target_id=target.id if target else None,
            ku_ids=_distinct(self.units.of_record(fact.record).ku_id for fact in cited),
            share_low=units.percent(low.share_low) if low else None,
            share_high=units.percent(high.share_high) if high else None,
            indirect=bool(first.flags & layout.INDIRECT),
            unconfirmed=bool(first.flags & layout.DOUBTED),
            start=None if first.flags & layout.OBSERVED else units.start_of(first),
            end=units.end_of(first),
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

    def _check_for_conflict(self, leg: Leg, hop: Hop, text: str) -> None:
        graph, say = self._graph, self._say
        denials: list[int] = []
        if any(graph.fact(number).flags & layout.DOUBTED for number in leg.facts):
            denials = self._denials(leg)
        if denials:
            opposed = self.clause(denials[0])
        elif len(leg.facts) > 1 and confidence.shares_conflict(
            hop, [self.units.of_fact(number) for number in leg.facts[:_RECORDS_PER_HOP]]
        ):
            by_share = sorted(leg.facts, key=lambda number: graph.fact(number).share_high)
            given = [n for n in by_share if graph.fact(n).share_low != layout.UNKNOWN_SHARE]
            text, opposed = self.clause(given[0]), self.clause(given[-1])
        else:
            return
        self._opposed[leg] = opposed
        statement = say("contradiction", one=text, other=opposed)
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
            )
        )

    def _denials(self, leg: Leg) -> list[int]:
        graph, fact = self._graph, self._graph.fact(leg.facts[0])
        ways = [(fact.relation, False), (fact.relation, ontology.relation(fact.relation).symmetric)]
        others = map(int, Passage(graph, ways, ALL_TIME, layout.ARC_FLAGS).facts(fact.source))
        return [
            number
            for number in others
            if graph.facts["flags"][number] & layout.DENIAL
            and {graph.fact(number).source, graph.fact(number).target} == {leg.tail, leg.head}
        ]


def _distinct(texts: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]
