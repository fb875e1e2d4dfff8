"""What happened to a party: its events, and the ties that began or ended."""

from dataclasses import replace

import numpy as np

from fintrace import dates
from fintrace.graph import arrays, layout, ontology
from fintrace.graph.arrays import NOBODY, Nodes
from fintrace.graph.trails import Leg
from fintrace.graph.walk import Passage, Window
from fintrace.investigate import moments, plan
from fintrace.investigate.screening import Screening
from fintrace.investigate.search import (
    MAX_FINDINGS,
    UNCERTAIN,
    Draft,
    Parties,
    Proof,
    Search,
    nobody,
)

# A listing is a sanction, though no table calls it an event.
_ALSO = {"sanction": ontology.LISTED_ON, "shareholding_change": ontology.OWNS}
_ALSO |= {"investment": "invests_in", "executive_change": "officer_of"}
_COLUMNS = ("record", "relation", "start", "end", "start_slack", "end_slack", "flags")


def happenings(
    search: Search, nodes: Nodes, window: Window, *, ties: bool, types: tuple[str, ...] = ()
) -> list[int]:
    """The facts of these parties that happened, began or ended in a window, oldest first."""
    graph = search.graph
    wanted = {*types, *(_ALSO.get(name) for name in types)}
    relations = [r for r in map(ontology.relation, graph.relations) if ties or r.momentary]
    names = [r.name for r in relations if not types or r.name in wanted]
    ways = [(name, side) for name in names for side in (False, True)]
    # An entry in a later release may have been on its list since the period.
    onward = Window(window.first, dates.FOREVER)
    passage = Passage(graph, ways, onward, UNCERTAIN | layout.NO_TARGET)
    facts = arrays.distinct(graph.arc_fact[passage.arcs(nodes)])
    stated = {name: graph.facts[name][facts] for name in _COLUMNS}
    start, end = stated["start"], stated["end"]
    held = start <= window.last
    began = held & (start != dates.DAWN) & (start + stated["start_slack"] >= window.first)
    ended = held & (end - stated["end_slack"] <= window.last)
    # A standing tie without dates is no happening, unless the question is about that kind.
    is_event = np.array([bool(types) or ontology.relation(r).event for r in graph.relations], bool)
    undated = is_event[stated["relation"]] & (start == dates.DAWN)
    sources = np.searchsorted(graph.manifest.record_starts, stated["record"], "right") - 1
    of_list = np.array([bool(source.list_name) for source in graph.manifest.sources])[sources]
    observed = stated["flags"] & layout.OBSERVED > 0
    for slot in np.flatnonzero(observed | (of_list & ended)).tolist():
        fact = graph.fact(facts.item(slot))
        dated = moments.began(graph, fact) is not None
        began[slot] &= dated
        ended[slot] &= moments.ended(graph, fact) is not None
        if observed[slot] and not dated and fact.start >= window.first:
            undated[slot] = not moments.carried_over(graph, fact)
    chosen = began | ended | (undated & held & (window.first == dates.DAWN))
    if ties and (unplaced := int((undated & ~chosen).sum())):
        search.gaps.append(search.say("gap_undated", count=unplaced))
    order = np.argsort(np.where(began | ~ended, start, end)[chosen], kind="stable")
    found: list[int] = facts[chosen][order].tolist()
    return found


def draft_happening(search: Search, node: int, number: int, *, supports_answer: bool) -> Draft:
    fact = search.graph.fact(number)
    ends = (fact.source, fact.target)
    tail = node if node in ends else next(t for t in search.graph.twins_of(node) if t in ends)
    leg = Leg(tail, fact.target if tail == fact.source else fact.source, (number,))
    route = (leg,) if tail == node else (Leg(node, tail), leg)
    dated = moments.moments(search.graph, number, search.plan.event_window)
    when = [search.say(f"moment_{what}", day=day) for day, what in dated]
    lead = search.say("comma").join(when) or search.say("undated")
    return Draft(lead, Proof(routes=(route,), timing="happened"), node, supports_answer)


def events(search: Search, step: plan.Events, parties: Parties) -> Parties:
    graph, say, window = search.graph, search.say, search.plan.event_window
    everyone = graph.with_twins(parties.maybe)
    search.examined.append(everyone)
    facts = happenings(search, everyone, window, ties=True, types=step.types)
    if not facts:
        stats = graph.manifest.relations
        if all(s.latest_start == dates.DAWN and s.earliest_end == dates.FOREVER for s in stats):
            search.gaps.append(say("gap_no_dates"))
        if "sanction" in step.types and search.plan.time_range is None:
            # The 50% rule blocks a party without any event or entry of its own.
            blocked = Screening(search, parties.maybe, plan.Sanctions(), NOBODY).maybe
            if len(blocked):
                names = say.listing([search.name(node) for node in blocked[:MAX_FINDINGS].tolist()])
                search.gaps.append(say("gap_sanctioned_anyway", names=names))
        return nobody()
    if len(facts) > MAX_FINDINGS:
        search.cuts.append(say("cut_events", shown=MAX_FINDINGS, count=f"{len(facts):,}"))
    subject, certain = search.plan.step(step.inputs[0]), False
    named = isinstance(subject, plan.Seed)
    what = search.name(parties.sure.item(0)) if named else say.step(search.plan, subject)
    for number in facts[-MAX_FINDINGS:]:
        fact = graph.fact(number)
        ends = [end for end in (fact.source, fact.target) if end >= 0]
        near = (*ends, *(twin for end in ends for twin in graph.twins_of(end)))
        node = next(each for each in near if arrays.holds(parties.maybe, each))
        draft = draft_happening(search, node, number, supports_answer=True)
        if not arrays.holds(parties.sure, node):
            doubt = say("doubt_member", name=search.name(node), what=what)
            draft = replace(draft, proof=replace(draft.proof, doubts=(doubt,)))
        search.drafts.append(draft)
        if node in ends and arrays.holds(parties.sure, node):
            search.happenings.append(number)
            certain |= not fact.flags & layout.DOUBTED
    headline = say("events_found", count=f"{len(facts):,}", what=what, when=say.when(search.plan))
    return nobody("yes" if certain else "possible", headline)
