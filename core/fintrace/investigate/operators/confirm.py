"""Whether the records bear out a claimed tie between two parties."""

from fintrace.graph import arrays, layout, ontology
from fintrace.graph.walk import ALL_TIME
from fintrace.investigate import plan
from fintrace.investigate.operators.follow import note_nothing_on_record, reach_from
from fintrace.investigate.result import Verdict
from fintrace.investigate.search import UNCERTAIN, Draft, Parties, Search, nobody

# Every business has these, so their absence from the records says nothing.
_UNIVERSAL = ("supplies", ontology.OWNS)
_RECORDS_MENTIONED = 5


def confirm(search: Search, step: plan.Confirm, party: Parties, origin: Parties) -> Parties:
    say, node, subject = search.say, party.sure.item(0), origin.sure.item(0)
    reached = search.with_twins(reach_from(search, origin, step.reach).parties())
    claim = {"a": search.name(node), "b": search.name(subject), "reach": say.reach(step.reach)}
    if arrays.holds(reached.maybe, node):
        verdict: Verdict = "yes" if arrays.holds(reached.sure, node) else "possible"
        search.drafts.append(Draft(search.name(node), reached.prove(node), node, True))
        return nobody(verdict, say(f"confirm_{verdict}", **claim))

    links = step.reach.links
    either_way = (*links, *(link.reversed() for link in links))
    ever = search.passage(either_way, UNCERTAIN | layout.DENIAL, ALL_TIME)
    if not ever.ways:
        search.gaps.append(say("gap_relation", role=say.role(links)))
    elif links[0].relation in _UNIVERSAL and not (ever.facts(node) or ever.facts(subject)):
        note_nothing_on_record(search, subject, links)
    if links[0].relation in _UNIVERSAL and step.reach.max_hops < plan.DEFAULT_DEPTH:
        _note_longer_path(search, step.reach, origin, node)
    # What the records do say of the two: an ended tie, a denial, the reverse, a mere mention.
    everything = [plan.Link(relation=name) for name in search.graph.relations]
    everything += [link.reversed() for link in everything]
    passage = search.passage(everything, UNCERTAIN | layout.DENIAL, ALL_TIME)
    arcs = passage.arcs(origin.sure)
    arcs = arcs[search.graph.arc_head[arcs] == node][:_RECORDS_MENTIONED]
    search.mentions += search.graph.arc_fact[arcs].tolist()
    if any(
        not ontology.relation(search.graph.fact(f).relation).known
        for f in search.mentions
        if search.graph.fact(f).relation != links[0].relation
    ):
        search.gaps.append(say("gap_other_relation"))
    return nobody(None, say("confirm_no", **claim))


def _note_longer_path(search: Search, reach: plan.Reach, origin: Parties, node: int) -> None:
    """Someone who asks whether A owns B wants to hear that it does so through C."""
    wider = reach.model_copy(
        update={"min_hops": 1, "max_hops": plan.DEFAULT_DEPTH, "majority": False}
    )
    reached = reach_from(search, origin, wider, scope=False)
    if arrays.holds(reached.maybe, node):
        role, hops = search.say.role(reach.links), reached.tier(node)
        lead = search.say("note_other_tier", name=search.name(node), role=role, hops=hops)
        search.notes.append(lead)
        search.drafts.append(Draft(lead, reached.prove(node), node))
