"""What happened to a party: its events, and the ties that began or ended."""

import numpy as np

from fintrace import dates
from fintrace.evidence import units
from fintrace.graph import arrays, layout, ontology
from fintrace.graph.arrays import Nodes
from fintrace.graph.snapshot import Fact
from fintrace.graph.trails import Leg
from fintrace.graph.walk import Passage, Window
from fintrace.investigate import plan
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


def happenings(
    search: Search, nodes: Nodes, window: Window, *, ties: bool, types: tuple[str, ...] = ()
) -> list[int]:
    """The facts of these parties that happened, began or ended in a window, oldest first."""
    graph = search.graph
    wanted = {*types, *(_ALSO.get(name) for name in types)}
    relations = [r for r in map(ontology.relation, graph.relations) if ties or r.momentary]
    ways = [(r.name, side) for r in relations if not types or r.name in wanted for side in (0, 1)]
    allow = UNCERTAIN | layout.NO_TARGET
    passage = Passage(graph, [(name, bool(side)) for name, side in ways], window, allow)
    facts = arrays.distinct(graph.arc_fact[passage.arcs(nodes)])
    start, end = graph.facts["start"][facts], graph.facts["end"][facts]
    began = (start != dates.DAWN) & (start + graph.facts["start_slack"][facts] >= window.first)
    began &= graph.facts["flags"][facts] & layout.OBSERVED == 0
    ended = end - graph.facts["end_slack"][facts] <= window.last
    is_event = np.array([ontology.relation(name).event for name in graph.relations], np.bool_)
    undated = is_event[graph.facts["relation"][facts]] & (start == dates.DAWN) & ~ended
    if window.first != dates.DAWN and ties and undated.any():
        search.gaps.append(search.say("gap_undated", count=int(undated.sum())))
    chosen = began | ended | (undated & (window.first == dates.DAWN))
    order = np.argsort(np.where(began, start, end)[chosen], kind="stable")
    found: list[int] = facts[chosen][order].tolist()
    return found


def moments(fact: Fact, window: Window) -> list[tuple[str, str]]:
    """When, within a window, a fact happened, began or ended; and which of these it was."""
    first = "happened" if ontology.relation(fact.relation).momentary else "began"
    start = None if fact.flags & layout.OBSERVED else units.start_of(fact)
    found = []
    for day, what in ((start, first), (units.end_of(fact), "ended")):
        opens, closes = dates.day_span(day, day)
        if day and opens <= window.last and closes >= window.first:
            found.append((day, what))
    return found


def draft_happening(search: Search, node: int, number: int, *, supports_answer: bool) -> Draft:
    fact = search.graph.fact(number)
    ends = (fact.source, fact.target)
    tail = node if node in ends else next(t for t in search.graph.twins_of(node) if t in ends)
    leg = Leg(tail, fact.target if tail == fact.source else fact.source, (number,))
    route = (leg,) if tail == node else (Leg(node, tail), leg)
    when = [search.say(f"moment_{w}", day=d) for d, w in moments(fact, search.plan.event_window)]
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
        return nobody()
    if len(facts) > MAX_FINDINGS:
        search.cuts.append(say("cut_events", shown=MAX_FINDINGS, count=f"{len(facts):,}"))
    certain = False
    for number in facts[-MAX_FINDINGS:]:
        fact = graph.fact(number)
        ends = [end for end in (fact.source, fact.target) if end >= 0]
        near = (*ends, *(twin for end in ends for twin in graph.twins_of(end)))
        node = next(each for each in near if arrays.holds(parties.maybe, each))
        search.drafts.append(draft_happening(search, node, number, supports_answer=True))
        if node in ends and arrays.holds(parties.sure, node):
            search.happenings.append(number)
            certain |= not fact.flags & layout.DOUBTED
    what = say.step(search.plan, search.plan.step(step.inputs[0]))
    headline = say("events_found", count=f"{len(facts):,}", what=what, when=say.when(search.plan))
    return nobody("yes" if certain else "possible", headline)
