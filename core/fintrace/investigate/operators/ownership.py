"""Who ultimately owns a party, and with what effective stake."""

from dataclasses import replace

from fintrace.evidence.units import percent, share_text
from fintrace.graph import arrays
from fintrace.graph.arrays import NOBODY, Nodes
from fintrace.graph.sources import WHOLE
from fintrace.graph.walk import Walk, Window
from fintrace.investigate import plan
from fintrace.investigate.fifty_percent import Register
from fintrace.investigate.operators.follow import Reached, note_nothing_on_record
from fintrace.investigate.operators.holdings import Holdings
from fintrace.investigate.screening import OWNERS
from fintrace.investigate.search import Draft, Parties, Proof, Search

# Published stakes are rounded, so a total may pass 100% by a little without being wrong.
_ROUNDING = WHOLE // 100


def _tops(walk: Walk, reached: Nodes) -> Nodes:
    """Those with no owner but themselves."""
    hop = walk.look_from(reached)
    others = hop.heads != hop.tails
    return arrays.without(reached, hop.origins_of(arrays.distinct(hop.tails[others])))


def top_owners(search: Search, step: plan.TopOwners, origin: Parties) -> Parties:
    say, gaps = search.say, len(search.gaps) + len(search.cuts)
    reached = Reached(
        origin,
        search.passage(OWNERS),
        lambda passage, start: Walk(passage, start).run(step.max_hops),
    )
    search.log(reached.loose)
    parties = reached.parties()
    # One that may have an owner is at most possibly at the top.
    sure, maybe = _tops(reached.loose, parties.sure), _tops(reached.strict, parties.maybe)
    last_day = search.passage(OWNERS, window=Window(*[search.plan.window.last] * 2))
    for node in arrays.common(origin.maybe, origin.seeds).tolist():
        note_overfull(search, node, Register(search.graph, node, last_day.facts(node)))
        if not len(reached.loose.look_from(arrays.nodes_of([node])).positions):
            note_nothing_on_record(search, node, OWNERS)
    if step.max_hops and not reached.loose.cut and reached.loose.goes_on():
        search.cuts.append(say("cut_owners", hops=step.max_hops))
    complete = parties.complete and len(search.gaps) + len(search.cuts) == gaps
    holdings = Holdings(reached.strict, maybe)
    if holdings.steady and (cycle := holdings.cycle()):
        proof = Proof(routes=(cycle,), category="pattern_violation")
        search.drafts.append(Draft(say("lead_circular"), proof))
    if len(origin.maybe) and not len(maybe) and complete:
        circular = any(len(layer.heads) for layer in reached.loose.layers)
        search.gaps.append(say("gap_circular" if circular else "gap_group", role=say.role(OWNERS)))
        complete = False

    # An effective stake is a share of one party, on one day.
    measured = arrays.common(maybe, parties.sure) if len(origin.maybe) == 1 else NOBODY
    if len(measured) and not holdings.steady:
        search.notes.append(say("note_stakes_changed"))
        measured = NOBODY
    if len(measured) and (rest := holdings.untraced(measured)) > _ROUNDING / WHOLE / 10:
        search.notes.append(say("note_untraced", share=_as_share(rest, rest)))

    def prove(node: int) -> Proof:
        proof = reached.prove(node)
        if arrays.holds(measured, node):
            low, high = holdings.effective(node)
            share = _as_share(low, high)
            if (low, high) == (0, 1) or not (low or complete):
                share = say("stake_unknown")
            elif not complete:
                share = say("share_at_least", share=_as_share(low, low))
            proof = replace(proof, remarks=(say("remark_effective", share=share),))
        if not len(_tops(reached.loose, arrays.nodes_of([node]))):
            proof = proof.plus(Proof(doubts=(say("doubt_top", name=search.name(node)),)))
        return proof

    def rank(node: int) -> float:
        return -holdings.roughly(node) if arrays.holds(measured, node) else 0

    return Parties(sure, maybe, prove, origin.seeds, complete, rank=rank)


def _as_share(low: float, high: float) -> str:
    return share_text(round(low * 100, 4), round(high * 100, 4))


def note_overfull(search: Search, node: int, register: Register) -> None:
    for report in register.reports:
        total = sum(stake.low for stake in report)
        if total > WHOLE + _ROUNDING:
            share = share_text(percent(total), percent(total))
            lead = search.say("lead_overfull", name=search.name(node), share=share)
            routes = tuple((stake.leg,) for stake in report if stake.low)
            search.notes.append(lead)
            search.drafts.append(Draft(lead, Proof(routes, category="pattern_violation"), node))
