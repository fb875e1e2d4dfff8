"""Operators that test parties against the lists and the 50% rule."""

from dataclasses import replace
from itertools import islice

from fintrace.evidence.units import percent, share_text
from fintrace.graph import arrays, ontology
from fintrace.graph.arrays import Nodes
from fintrace.graph.sources import WHOLE
from fintrace.graph.trails import Leg
from fintrace.investigate import plan
from fintrace.investigate.fifty_percent import HALF, Cascade, Stake
from fintrace.investigate.operators.ownership import note_overfull
from fintrace.investigate.plan import Link
from fintrace.investigate.result import Verdict
from fintrace.investigate.screening import Screening, listings
from fintrace.investigate.search import Condition, Draft, Parties, Proof, Search, nobody

_CONTROLLERS = (Link(relation=ontology.CONTROLS), Link(relation="officer_of"))
_NEAR_MISSES_SHOWN = 10


def listed(search: Search, step: plan.Listed, parties: Parties) -> Parties:
    screening = _screen(search, parties, step.sanctions)
    met_by, maybe = (arrays.common(s, parties.maybe) for s in (screening.sure, screening.maybe))
    cleared = arrays.without(parties.maybe, maybe)
    subjects = arrays.common(cleared, parties.seeds).tolist()
    undecided = [_left_open(search, screening, node) for node in subjects]
    complete = screening.complete and not any(undecided)
    if screening.cascades:
        _note_near_misses(search, screening, cleared)

    def prove(node: int) -> Proof:
        return parties.prove(node).plus(screening.prove(node))

    return Parties(
        arrays.common(parties.sure, met_by),
        maybe,
        prove,
        parties.seeds,
        parties.complete and complete,
        rank=parties.rank,
        condition=Condition(met_by, complete),
    )


def _screen(search: Search, parties: Parties, sanctions: plan.Sanctions) -> Screening:
    """Controllers are screened too: they block nobody, but the reader must hear of them."""
    nodes, subjects = parties.maybe, arrays.common(parties.seeds, parties.maybe)
    controllers = search.graph.arc_head[search.passage(_CONTROLLERS).arcs(nodes)]
    return Screening(search, arrays.union(nodes, controllers), sanctions, subjects)


def _note_near_misses(search: Search, screening: Screening, nodes: Nodes) -> None:
    """Blocked parties that control some of `nodes`, or hold too little of them to block them."""
    graph, say = search.graph, search.say
    misses: dict[Leg, tuple[str, Cascade]] = {}
    controls = search.passage(_CONTROLLERS).arcs(nodes)
    controls = controls[arrays.among(graph.arc_head[controls], screening.maybe)]
    for cascade in screening.cascades:
        for node in arrays.common(arrays.nodes_of(cascade.minority_held()), nodes).tolist():
            register = cascade.register(node)
            for stake in {s.owner: s for s in (*register.indirect, *register.direct)}.values():
                if stake.owner in cascade.maybe:
                    misses.setdefault(stake.leg, ("minority", cascade))
        for number in graph.arc_fact[controls].tolist():
            fact = graph.fact(number)
            if fact.source in cascade.maybe:
                misses.setdefault(Leg(fact.target, fact.source, (number,)), ("controller", cascade))
    for leg, (kind, cascade) in islice(misses.items(), _NEAR_MISSES_SHOWN):
        status = say("status_is_blocked" if leg.head in cascade.sure else "status_may_be_blocked")
        names = {"name": search.name(leg.head), "held": search.name(leg.tail)}
        lead = say(f"note_{kind}", status=status, **names)
        search.notes.append(lead)
        search.drafts.append(Draft(lead, _through(screening, cascade, leg), leg.head))
        if kind == "minority" and cascade.tally(leg.tail).ceiling >= HALF:
            share = _share(cascade.register(leg.tail).unrecorded())
            search.notes.append(say("gap_unrecorded", name=search.name(leg.tail), share=share))
    if (more := len(misses) - _NEAR_MISSES_SHOWN) > 0:
        search.notes.append(say("note_more_near_misses", count=f"{more:,}"))


def _left_open(search: Search, screening: Screening, node: int) -> bool:
    """Whether a subject's own unrecorded share could lift the blocked total to one half."""
    if not screening.cascades or search.graph.entity(node).type == "person":
        return False
    cascade = screening.cascade_for(node)
    if cascade.tally(node).ceiling < HALF:
        return False
    register = cascade.register(node)
    key = "gap_no_owner_then" if search.plan.time_range else "gap_no_owner"
    key = "gap_unrecorded" if register.direct else key
    search.gaps.append(search.say(key, name=search.name(node), share=_share(register.unrecorded())))
    return True


def _share(low: int, high: int | None = None) -> str:
    return share_text(percent(low), percent(low if high is None else high))


def blocked(search: Search, step: plan.Blocked, subject: Parties) -> Parties:
    node, say = subject.sure.item(0), search.say
    screening = _screen(search, subject, step.sanctions)
    verdict: Verdict | None = None
    if arrays.holds(screening.maybe, node):
        verdict = "yes" if arrays.holds(screening.sure, node) else "possible"
        search.drafts.append(Draft(search.name(node), screening.prove(node), node, True))
    open_ = verdict is None and _left_open(search, screening, node)
    key: str = verdict or ("open" if open_ or not screening.complete else "no")
    status = say.sanctions(step.sanctions)
    if search.plan.time_range:
        status = say("status_in_period", status=status, when=say.when(search.plan))
        key += "_then" if verdict else ""
    answer = nobody(verdict, say(f"blocked_{key}", name=search.name(node), status=status))
    _note_other_lists(search, screening, node)
    if not screening.cascades:
        return answer

    cascade = screening.cascade_for(node)
    register, tally = cascade.register(node), cascade.tally(node)
    note_overfull(search, node, register)
    search.context += [fact for stake in register.direct for fact in stake.leg.facts]
    counted, looked_through = (
        {s.owner: s for s in stakes if s.owner in cascade.maybe and s.owner != node}
        for stakes in (register.direct, register.indirect)
    )
    if register.direct or register.indirect:
        _note_stakes(search, node, cascade, counted, looked_through)
    if verdict != "yes" or node not in cascade.sure:
        owners = arrays.nodes_of(stake.owner for stake in register.direct)
        _note_near_misses(
            search,
            screening,
            arrays.union(subject.sure, arrays.without(owners, arrays.nodes_of(cascade.maybe))),
        )
    if max(tally.high, tally.look_through) < HALF:
        return answer
    stakes = counted if tally.high >= HALF else looked_through
    proven = [o for o, s in counted.items() if tally.low >= HALF and s.low and o in cascade.sure]

    def prove(owner: int) -> Proof:
        proof = _through(screening, cascade, stakes[owner].leg)
        if owner in cascade.sure and owner not in proven:
            doubt = say("doubt_total", name=search.name(node))
            return replace(proof, doubts=(*proof.doubts, doubt))
        return proof

    return replace(answer, sure=arrays.nodes_of(proven), maybe=arrays.nodes_of(stakes), prove=prove)


def _through(screening: Screening, cascade: Cascade, leg: Leg) -> Proof:
    return replace(screening.prove_blocked(leg.head, cascade), routes=((leg,),))


def _note_stakes(
    search: Search,
    node: int,
    cascade: Cascade,
    counted: dict[int, Stake],
    looked_through: dict[int, Stake],
) -> None:
    say = search.say

    def holders(stakes: dict[int, Stake]) -> str:
        described = []
        for owner, stake in stakes.items():
            share = say("share_unknown") if stake.high is None else _share(stake.low, stake.high)
            key = "holder" if owner in cascade.sure else "holder_possible"
            described.append(say(key, name=search.name(owner), share=share))
        return say.listing(described)

    if counted:
        theirs = cascade.register(node).tally(counted, counted)
        share = _share(min(theirs.low, WHOLE), min(theirs.high, WHOLE))
        key = "note_blocked_hold" if counted.keys() <= cascade.sure.keys() else "note_may_hold"
        search.notes.append(say(key, share=share, holders=holders(counted)))
    elif cascade.register(node).direct:
        search.notes.append(say("note_no_blocked_owner"))
    if looked_through:
        search.notes.append(say("note_look_through", holders=holders(looked_through)))
    if unrecorded := cascade.register(node).unrecorded():
        search.notes.append(say("note_unrecorded", share=_share(unrecorded)))
    owners = arrays.nodes_of(s.owner for s in cascade.register(node).direct)
    ends = [
        search.name(owner)
        for owner in owners.tolist()
        if owner not in cascade.maybe
        and search.graph.entity(owner).type != "person"
        and not cascade.register(owner).direct
    ]
    if ends and node not in cascade.maybe:
        search.notes.append(say("note_owners_end", names=say.listing(ends)))


def _note_other_lists(search: Search, screening: Screening, node: int) -> None:
    """A party that is not blocked may still be on a list that the question did not cover."""
    graph = search.graph
    for other in graph.manifest.lists:
        if other not in screening.lists:
            alone = arrays.nodes_of([node])
            found, _ = listings(search, graph.with_twins(alone), [other], search.plan.window)
            for party, leg in found.items():
                route = (leg,) if party == node else (Leg(node, party), leg)
                key = "note_other_list" if party == node else "note_other_list_possible"
                lead = search.say(key, name=search.name(node), list=other.name)
                search.notes.append(lead)
                search.drafts.append(Draft(lead, Proof(routes=(route,)), node))
