"""Orders dated records into a thread. Only a record that names its cause makes a causal link."""

from itertools import pairwise
from uuid import uuid4

from fintrace import dates
from fintrace.evidence import verifier
from fintrace.evidence.findings import Thread, ThreadEvent, ThreadLink, TimeSpan
from fintrace.evidence.units import KnowledgeUnit
from fintrace.investigate.drafting import Drafter
from fintrace.investigate.moments import moments
from fintrace.investigate.search import MAX_FINDINGS, Search


def build_threads(search: Search, drafter: Drafter, subject: str) -> list[Thread]:
    graph, say = search.graph, search.say
    denied = {number: drafter.denials(number) for number in search.happenings}
    dated = sorted(
        (day, number, what)
        for number in {*denied, *(denial for each in denied.values() for denial in each)}
        for day, what in moments(graph, number, search.plan.event_window)
    )
    if len(dated) < verifier.MIN_THREAD_EVENTS:
        return []
    if len(dated) > MAX_FINDINGS:
        search.notes.append(say("note_thread_cut", shown=MAX_FINDINGS, count=f"{len(dated):,}"))
        del dated[MAX_FINDINGS:]
    cited = [drafter.units.of_fact(number) for _, number, _ in dated]
    events = [
        ThreadEvent(
            ku_id=unit.ku_id,
            entity=graph.entity(graph.fact(number).source).name,
            event_type=graph.fact(number).relation,
            timestamp=day,
            description=say(f"thread_{what}", text=drafter.clause(number)),
        )
        for (day, number, what), unit in zip(dated, cited, strict=True)
    ]
    links = _causal_links(search, events, cited)
    caused = len(links)
    place = {number: index for index, (_, number, _) in reversed(list(enumerate(dated)))}
    links += [
        ThreadLink(
            from_idx=first, to_idx=second, type="contradiction", reasoning=say("link_denies")
        )
        for number in place.keys() & denied.keys()
        for denial in place.keys() & denied[number]
        for first, second in [sorted((place[number], place[denial]))]
    ]
    linked = {(link.from_idx, link.to_idx) for link in links}
    for pair in pairwise(range(len(events))):
        if pair not in linked:
            links.append(_plain_link(search, events, cited, *pair))
    span = TimeSpan(earliest=events[0].timestamp, latest=events[-1].timestamp)
    return [
        Thread(
            id=f"thread_{uuid4()}",
            title=say("thread_title", subject=subject),
            summary=say("thread_summary", count=len(events), causal=caused, **dict(span)),
            narrative=say.sentences(
                say("statement", lead=event.timestamp, hops=event.description) for event in events
            ),
            thread_events=events,
            relationships=sorted(links, key=lambda link: (link.to_idx, link.from_idx)),
            time_span=span,
        )
    ]


def _causal_links(
    search: Search, events: list[ThreadEvent], cited: list[KnowledgeUnit]
) -> list[ThreadLink]:
    first_event: dict[tuple[str, str | None], int] = {}
    for index, unit in enumerate(cited):
        first_event.setdefault((unit.source.doc_id, unit.source.row_id), index)
    links = []
    for index, unit in enumerate(cited):
        cause = first_event.get((unit.source.doc_id, unit.caused_by)) if unit.caused_by else None
        if cause is not None and cause != index:
            start, end = dates.day_span(events[cause].timestamp, events[index].timestamp)
            if start <= end:
                reason = search.say("link_causal", source=unit.source.source_name)
                links.append(
                    ThreadLink(from_idx=cause, to_idx=index, type="causal", reasoning=reason)
                )
    return links


def _plain_link(
    search: Search, events: list[ThreadEvent], cited: list[KnowledgeUnit], first: int, second: int
) -> ThreadLink:
    say = search.say
    earlier, later = events[first].timestamp, events[second].timestamp
    link = ThreadLink(
        from_idx=first,
        to_idx=second,
        type="temporal",
        reasoning=say("link_temporal", earlier=earlier, later=later),
    )
    if dates.last_day(earlier) >= dates.first_day(later):
        link.reasoning = say("link_same_time")
        if shared := verifier.shared_parties(cited[first], cited[second]):
            link.type = "entity_shared"
            link.reasoning = say("link_shared", name=say.name_among(shared[0].names))
    return link
