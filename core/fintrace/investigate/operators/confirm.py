"""Whether the records bear out a claimed tie between two parties."""

from fintrace.graph import arrays, layout, ontology
from fintrace.investigate import plan
from fintrace.investigate.operators.follow import ALL_TIME, note_nothing_on_record, reach_from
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
    # What the records do say of the two: an ended tie, a denial, the reverse, a mere mention.
    everything = [plan.Link(relation=name) for name in search.graph.relations]
    everything += [link.reversed() for link in everything]
    passage = search.passage(everything, UNCERTAIN | layout.DENIAL, ALL_TIME)
    arcs = passage.arcs(origin.sure)
    arcs = arcs[search.graph.arc_head[arcs] == node][:_RECORDS_MENTIONED]
    search.mentions += search.graph.arc_fact[arcs].tolist()
    return nobody(None, say("confirm_no", **claim))
