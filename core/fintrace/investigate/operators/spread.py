"""How a policy or an event reaches other parties, moving only forward in time."""

from dataclasses import replace

from fintrace import dates
from fintrace.graph import arrays, layout, ontology
from fintrace.graph.arrays import Nodes
from fintrace.graph.timed_walk import TimedWalk
from fintrace.graph.trails import Leg, Trails
from fintrace.graph.walk import Passage, Walk, Window
from fintrace.investigate import plan
from fintrace.investigate.operators.events import draft_happening, happenings
from fintrace.investigate.operators.follow import ALL_TIME, Reached
from fintrace.investigate.result import Verdict
from fintrace.investigate.search import MAX_FINDINGS, UNCERTAIN, Parties, Proof, Search

_ANNOUNCEMENT = "policy_announcement"


def _channels(search: Search, via: tuple[str, ...]) -> list[tuple[str, bool]]:
    ways = []
    for relation in map(ontology.relation, search.graph.relations):
        if via and not relation.momentary and relation.name not in via:
            continue
        spreads = ontology.relation(relation.counts_as or relation.name).spreads
        spreads = spreads or ("forward" if relation.event and relation.connects else None)
        ways += [(relation.name, False)] if spreads in ("forward", "both") else []
        ways += [(relation.name, True)] if spreads in ("backward", "both") else []
    return ways


def _trigger(search: Search, node: int, event: str | None) -> int | None:
    """The subject's earliest such event in the period, else its latest before that."""
    graph, window = search.graph, search.plan.event_window
    ways = [(event or _ANNOUNCEMENT, False)]
    facts = Passage(graph, ways, Window(dates.DAWN, window.last), layout.NO_TARGET).facts(node)
    facts.sort(key=lambda fact: graph.fact(fact).start)
    inside = (f for f in facts if graph.fact(f).start + graph.fact(f).start_slack >= window.first)
    return next(inside, facts[-1] if facts else None)


def spread(search: Search, step: plan.Spread, origin: Parties, *target: Parties) -> Parties:
    graph, say, node = search.graph, search.say, origin.sure.item(0)
    trigger = _trigger(search, node, step.event)
    day = max(search.plan.event_window.first, 0 if trigger is None else graph.fact(trigger).start)
    if trigger is None and step.event:
        event = say.pick(ontology.event_name(step.event))
        search.gaps.append(say("gap_no_event", name=search.name(node), event=event))
    goal = target[0].sure if target else None

    def walk(passage: Passage, start: Nodes) -> Walk:
        timed = TimedWalk(passage, start, day)
        while len(timed.layers) < step.max_hops and timed.step():
            if goal is not None and len(arrays.common(goal, timed.layers[-1].reached)):
                break
        return timed

    reached = Reached(
        origin, Passage(graph, _channels(search, step.via), search.plan.window, UNCERTAIN), walk
    )
    search.log(reached.loose)
    search.notes.append(say("note_exposure" if step.via else "note_channels"))
    parties = reached.parties()
    ever = Passage(graph, _channels(search, step.via), ALL_TIME, UNCERTAIN)
    if not len(ever.arcs(graph.with_twins(origin.sure))):
        search.gaps.append(say("gap_no_channel", name=search.name(node)))
    if goal is not None:
        parties = _on_the_way(search, reached, goal.item(0))

    def prove(party: int) -> Proof:
        return replace(parties.prove(party), timing="forward")

    later = Window(day, search.plan.event_window.last)
    nearest = sorted(parties.sure[:MAX_FINDINGS].tolist(), key=reached.tier)
    facts = [f for party in nearest for leg in prove(party).routes[0] for f in leg.facts[:1]]
    own = happenings(search, origin.sure, later, ties=False)
    if goal is None:
        facts += happenings(search, arrays.nodes_of(nearest), later, ties=False)
    search.happenings += [
        fact for fact in (*own, *facts) if ontology.relation(graph.fact(fact).relation).momentary
    ]
    for fact in own if goal is None and step.event else [] if trigger is None else [trigger]:
        if graph.fact(fact).target < 0 and fact in own:
            search.drafts.append(draft_happening(search, node, fact, supports_answer=False))
    return replace(parties, prove=prove, complete=parties.complete and not search.gaps)


def _on_the_way(search: Search, reached: Reached, goal: int) -> Parties:
    """The goal, and the parties on the shortest paths to it."""
    graph, everyone = search.graph, reached.parties()
    alone = arrays.nodes_of([goal])
    ends = arrays.common(graph.with_twins(alone), everyone.maybe)
    if not len(ends):
        return replace(everyone, sure=ends, maybe=ends)
    certain = arrays.holds(everyone.sure, goal)
    end = goal if arrays.holds(ends, goal) else ends.item(0)
    trails: Trails = reached.trails(end)
    on_path = arrays.union(alone, trails.between(arrays.nodes_of([end]), trails.tier(end)))
    on_path = arrays.without(
        arrays.common(on_path, arrays.union(everyone.maybe, alone)), everyone.seeds
    )
    verdict: Verdict = "yes" if certain else "possible"

    def prove(node: int) -> Proof:
        proof = reached.prove(end if node == goal else node)
        if node == goal != end:
            return replace(proof, routes=tuple((*r, Leg(end, goal)) for r in proof.routes))
        if node != goal and not certain:
            return replace(proof, doubts=(search.say("doubt_onward", name=search.name(goal)),))
        return proof

    names = {"a": search.name(everyone.seeds.item(0)), "b": search.name(goal)}
    return replace(
        everyone,
        sure=on_path if certain else on_path[:0],
        maybe=on_path,
        prove=prove,
        verdict=verdict,
        headline=search.say(f"spread_{verdict}", hops=trails.tier(end), **names),
        rank=lambda node: 0 if node == goal else reached.tier(node),
    )
