"""Checks findings and threads against the units that they cite, and against nothing else.

It never sees the graph or the walk, so a fault in either, or a model's invention, shows here.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from fintrace import dates
from fintrace.evidence.findings import Finding, Hop, Thread, ThreadLink, Timing
from fintrace.evidence.units import KnowledgeUnit, Mention, Statement
from fintrace.graph import names, ontology
from fintrace.graph.walk import Window

MIN_THREAD_EVENTS = 3


def statements(hop: Hop, unit: KnowledgeUnit) -> list[Statement]:
    """What a unit says, or denies, of a hop's relation between its parties in its direction."""
    ends = [(hop.source_id, hop.target_id)]
    if ontology.relation(hop.relation).symmetric and hop.target_id:
        ends.append((hop.target_id, hop.source_id))
    return [
        said
        for said in unit.relation_hints
        if said.relation_type == hop.relation
        and (said.subject_entity_id, said.object_entity_id) in ends
    ]


def _overlaps(start: str | None, end: str | None, window: Window) -> bool:
    first, last = dates.day_span(start, end)
    return first <= window.last and last >= window.first


def _identifying_keys(mention: Mention) -> set[str]:
    person = mention.entity_type == "person"
    keys = {key for name in mention.names for key in names.loose_keys(name, person=person)}
    return keys | {names.identifier_value(value) for value in mention.identifiers.values()}


@dataclass(frozen=True)
class Verifier:
    """`window` is when a fact must have held, and `event_window` when an event must have been."""

    units: Mapping[str, KnowledgeUnit]
    window: Window
    event_window: Window

    def faults(self, finding: Finding) -> list[str]:
        """Every reason to reject a finding."""
        hops = [hop for path in finding.paths for hop in path]
        on_paths = {ku_id for hop in hops for ku_id in hop.ku_ids}
        if unknown := sorted({*finding.evidence, *on_paths} - self.units.keys()):
            return [f"it cites {', '.join(unknown)}, which this run did not retrieve"]
        faults = []
        if not finding.evidence:
            faults.append("it cites no record")
        if not on_paths <= set(finding.evidence):
            faults.append("a hop cites a record that is not among its evidence")
        if finding.category == "absence":
            if finding.coverage is None:
                faults.append("it claims an absence without saying what was searched")
        elif not hops:
            faults.append("it has no path")
        else:
            named = {name for hop in hops for name in (hop.source, hop.target)}
            faults += [f"{n} is on no path" for n in finding.entities_involved if n not in named]
            on_a_path = {end for hop in hops for end in (hop.source_id, hop.target_id)}
            if finding.entity_id and finding.entity_id not in on_a_path:
                faults.append("the party that it answers with is on no path")
        for path in finding.paths:
            faults += self._path_faults(path, finding.timing)
        for ku_id in finding.evidence:
            if ku_id not in on_paths and not self._bears_on(self.units[ku_id], finding, hops):
                faults.append(f"{ku_id} says nothing about it")
        return faults

    def _bears_on(self, unit: KnowledgeUnit, finding: Finding, hops: list[Hop]) -> bool:
        if finding.category == "absence":
            involved = set(finding.entities_involved)
            return any(not involved.isdisjoint(mention.names) for mention in unit.entities)
        return any(said.stance == "denied" for hop in hops for said in statements(hop, unit))

    def _path_faults(self, path: list[Hop], timing: Timing) -> Iterator[str]:
        if not path:
            yield "one of its paths is empty"
        for hop in path:
            for fault in self._hop_faults(hop, timing):
                yield f"{hop.source} {hop.relation} {hop.target}: {fault}"
        # Where the path may stand after each hop: it must leave from where the last one arrived.
        places = {path[0].source_id, path[0].target_id} if path else set()
        for hop in path:
            ends = ((hop.source_id, hop.target_id), (hop.target_id, hop.source_id))
            places = {to or origin for origin, to in ends if origin and origin in places}
            if not places:
                yield f"the path breaks before {hop.source} {hop.relation} {hop.target}"
                return
        if timing == "forward":
            yield from self._order_faults(path)

    def _hop_faults(self, hop: Hop, timing: Timing) -> Iterator[str]:
        cited = [self.units[ku_id] for ku_id in hop.ku_ids]
        mentions = {mention.entity_id: mention for unit in cited for mention in unit.entities}
        for entity_id, name in ((hop.source_id, hop.source), (hop.target_id, hop.target)):
            mention = mentions.get(entity_id)
            if (entity_id or name) and not (mention and name in (mention.mention, *mention.names)):
                yield f"no cited record names {name}"
                return
        if hop.relation == ontology.NAME_MATCH:
            source, target = (mentions.get(end) for end in (hop.source_id, hop.target_id))
            if not (source and target and _identifying_keys(source) & _identifying_keys(target)):
                yield "the two share no name or identifier"
            if not hop.unconfirmed:
                yield "a name match is given as certain"
            return
        support: list[Statement] = []
        for unit in cited:
            said = [s for s in statements(hop, unit) if s.stance != "denied"]
            timely = [s for s in said if self._is_timely(s, timing) and s.indirect == hop.indirect]
            if not timely:
                yield f"{unit.ku_id} " + ("is not so at that date" if said else "does not say so")
            support += timely
        doubted = [said.stance == "claimed" or said.disputed for said in support]
        if doubted and all(doubted) and not hop.unconfirmed:
            yield "what is only claimed, or is denied, is given as certain"
        if hop.share_low is not None or hop.share_high is not None:
            bounds = [b for s in support for b in (s.share_low, s.share_high) if b is not None]
            if not bounds or (hop.share_low, hop.share_high) != (min(bounds), max(bounds)):
                yield "the cited records do not give that share"
        for field in ("start", "end"):
            day = getattr(hop, field)
            if support and day and day not in {getattr(s, field) for s in support}:
                yield f"no cited record gives the date {day}"

    def _is_timely(self, said: Statement, timing: Timing) -> bool:
        if timing != "happened":
            return _overlaps(said.start, said.end, self.window)
        days = [day for day in (said.start, said.end) if day]
        undated = not days and self.event_window.first == dates.DAWN
        return undated or any(_overlaps(day, day, self.event_window) for day in days)

    def _order_faults(self, path: list[Hop]) -> Iterator[str]:
        day = dates.DAWN
        for hop in path:
            momentary = ontology.relation(hop.relation).momentary
            spans = [
                dates.day_span(said.start, said.end or (said.start if momentary else None))
                for ku_id in hop.ku_ids
                for said in statements(hop, self.units[ku_id])
                if said.stance != "denied"
            ]
            arrivals = [max(day, first) for first, last in spans if last >= day]
            if spans and not arrivals:
                yield f"{hop.source} {hop.relation} {hop.target} came before the step ahead of it"
            day = min(arrivals, default=day)

    def thread_faults(self, thread: Thread) -> list[str]:
        """Every reason to reject a thread."""
        events = thread.thread_events
        if unknown := sorted({event.ku_id for event in events} - self.units.keys()):
            return [f"it cites {', '.join(unknown)}, which this run did not retrieve"]
        faults = []
        if len(events) < MIN_THREAD_EVENTS:
            faults.append(f"it has fewer than {MIN_THREAD_EVENTS} events")
        for event in events:
            unit = self.units[event.ku_id]
            if not any(event.entity in mention.names for mention in unit.entities):
                faults.append(f"{event.ku_id} does not name {event.entity}")
            if not any(
                said.relation_type == event.event_type and event.timestamp in (said.start, said.end)
                for said in unit.relation_hints
            ):
                faults.append(f"{event.ku_id} has no {event.event_type} on {event.timestamp}")
            elif not _overlaps(event.timestamp, event.timestamp, self.event_window):
                faults.append(f"{event.ku_id} lies outside the period")
        if any(a.timestamp > b.timestamp for a, b in pairwise(events)):
            faults.append("its events are out of order")
        return faults or [
            f"the {link.type} link from event {link.from_idx} to {link.to_idx} is not borne out"
            for link in thread.relationships
            if not self._link_holds(thread, link)
        ]

    def _link_holds(self, thread: Thread, link: ThreadLink) -> bool:
        events = thread.thread_events
        if not (link.reasoning and {link.from_idx, link.to_idx} <= set(range(len(events)))):
            return False
        earlier, later = events[link.from_idx], events[link.to_idx]
        first, second = self.units[earlier.ku_id], self.units[later.ku_id]
        span = dates.day_span(earlier.timestamp, later.timestamp)
        match link.type:
            case "causal":
                return span[0] <= span[1] and names_as_cause(second, first)
            case "temporal":
                return span[0] <= span[1]
            case "entity_shared":
                return bool(shared_parties(first, second))
            case "contradiction":
                return contradicts(first, second)


def names_as_cause(effect: KnowledgeUnit, cause: KnowledgeUnit) -> bool:
    same_file = effect.source.doc_id == cause.source.doc_id
    return same_file and effect.caused_by is not None and effect.caused_by == cause.source.row_id


def shared_parties(first: KnowledgeUnit, second: KnowledgeUnit) -> list[Mention]:
    ids = {mention.entity_id for mention in second.entities}
    return [mention for mention in first.entities if mention.entity_id in ids]


def contradicts(first: KnowledgeUnit, second: KnowledgeUnit) -> bool:
    return any(
        a.relation_type == b.relation_type
        and {a.subject_entity_id, a.object_entity_id} == {b.subject_entity_id, b.object_entity_id}
        and (a.stance == "denied") != (b.stance == "denied")
        for a in first.relation_hints
        for b in second.relation_hints
    )
