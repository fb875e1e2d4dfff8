"""Operators that test parties against the lists and the 50% rule."""

from dataclasses import replace

from fintrace.evidence.units import percent, share_text
from fintrace.graph import arrays, ontology
from fintrace.graph.trails import Leg
from fintrace.investigate import plan
from fintrace.investigate.fifty_percent import HALF, Cascade, Stake
from fintrace.investigate.operators.ownership import note_overfull
from fintrace.investigate.plan import Link
from fintrace.investigate.result import Verdict
from fintrace.investigate.screening import Screening, listings
from fintrace.investigate.search import Draft, Parties, Proof, Search, nobody

_CONTROLLERS = (Link(relation=ontology.CONTROLS), Link(relation="officer_of"))


def listed(search: Search, step: plan.Listed, parties: Parties) -> Parties:
    screening = Screening(search, parties.maybe, step.sanctions)
    subjects = arrays.without(arrays.common(parties.maybe, parties.seeds), screening.maybe)
    undecided = [_left_open(search, screening, node) for node in subjects.tolist()]

    def prove(node: int) -> Proof:
        return parties.prove(node).plus(screening.prove(node))

    return Parties(
        arrays.common(parties.sure, screening.sure),
        screening.maybe,
        prove,
        parties.seeds,
        parties.complete and screening.complete and not any(undecided),
        rank=parties.rank,
    )


def _left_open(search: Search, screening: Screening, node: int) -> bool:
    """Whether a subject's own unrecorded share could lift the blocked total to one half."""
    if not screening.cascades or search.graph.entity(node).type == "person":
        return False
    cascade = screening.cascade_for(node)
    if cascade.tally(node).ceiling < HALF:
        return False
    register = cascade.register(node)
    key = "gap_unrecorded" if register.direct else "gap_no_owner"
    search.gaps.append(search.say(key, name=search.name(node), share=_share(register.unrecorded())))
    return True


def _share(low: int, high: int | None = None) -> str:
    return share_text(percent(low), percent(low if high is None else high))


def blocked(search: Search, step: plan.Blocked, subject: Parties) -> Parties:
    node, say = subject.sure.item(0), search.say
    controls = search.passage(_CONTROLLERS).facts(node)
    controllers = arrays.nodes_of(search.graph.fact(fact).source for fact in controls)
    screening = Screening(search, arrays.union(subject.sure, controllers), step.sanctions)
    verdict: Verdict | None = None
    if arrays.holds(screening.maybe, node):
        verdict = "yes" if arrays.holds(screening.sure, node) else "possible"
        search.drafts.append(Draft(search.name(node), screening.prove(node), node, True))
    open_ = verdict is None and _left_open(search, screening, node)
    key = verdict or ("open" if open_ or not screening.complete else "no")
    status = say.sanctions(step.sanctions)
    answer = nobody(verdict, say(f"blocked_{key}", name=search.name(node), status=status))
    _note_other_lists(search, screening, node)
    if not screening.cascades:
        return answer

    cascade = screening.cascade_for(node)
    register, tally = cascade.register(node), cascade.tally(node)
    note_overfull(search, node, register)
    search.context += [fact for stake in register.direct for fact in stake.leg.facts]
    counted = {stake.owner: stake for stake in register.direct if stake.owner in cascade.maybe}
    looked_through = {s.owner: s for s in register.indirect if s.owner in cascade.maybe}
    if register.direct or register.indirect:
        _note_stakes(search, node, cascade, counted, looked_through)
    for fact in controls if verdict != "yes" else ():
        controller = search.graph.fact(fact).source
        if controller in cascade.maybe:
            lead = say("note_controller", name=search.name(controller))
            search.notes.append(lead)
            leg = Leg(node, controller, (fact,))
            search.drafts.append(Draft(lead, _through(screening, cascade, leg), controller))

    if max(tally.high, tally.look_through) < HALF:
        for stake in (looked_through | counted).values():
            lead = say("lead_minority", name=search.name(stake.owner))
            search.drafts.append(Draft(lead, _through(screening, cascade, stake.leg), stake.owner))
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
    say, tally = search.say, cascade.tally(node)

    def holders(stakes: dict[int, Stake]) -> str:
        described = []
        for owner, stake in stakes.items():
            share = say("share_unknown") if stake.high is None else _share(stake.low, stake.high)
            key = "holder" if owner in cascade.sure else "holder_possible"
            described.append(say(key, name=search.name(owner), share=share))
        return say.listing(described)

    if counted:
        low = cascade.register(node).tally(cascade.maybe, cascade.maybe).low
        key = "note_blocked_hold" if counted.keys() <= cascade.sure.keys() else "note_may_hold"
        search.notes.append(say(key, share=_share(low, tally.high), holders=holders(counted)))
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
