"""How a policy or an event reaches other parties, moving only forward in time."""

from dataclasses import replace
from datetime import date

from fintrace import dates
from fintrace.graph import arrays, layout, ontology
from fintrace.graph.arrays import NOBODY, Nodes
from fintrace.graph.timed_walk import TimedWalk
from fintrace.graph.trails import Leg
from fintrace.graph.walk import ALL_TIME, Passage, Walk, Window
from fintrace.investigate import plan
from fintrace.investigate.operators.events import draft_happening, happenings
from fintrace.investigate.operators.follow import Reached
from fintrace.investigate.result import Verdict
from fintrace.investigate.search import MAX_FINDINGS, UNCERTAIN, Parties, Proof, Search

_LAPSED_NAMED = 10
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


def _trigger(search: Search, node: int, step: plan.Spread) -> int | None:
    """The subject's earliest such event in the period, else its latest before that."""
    graph, window = search.graph, search.plan.event_window
    ways = [(step.event or _ANNOUNCEMENT, False)]
    facts = Passage(graph, ways, Window(dates.DAWN, window.last), layout.NO_TARGET).facts(node)
    facts.sort(key=lambda fact: graph.fact(fact).start)
    inside = (f for f in facts if graph.fact(f).start + graph.fact(f).start_slack >= window.first)
    if step.event_by:
        return next((f for f in inside if graph.fact(f).start <= step.event_by.toordinal()), None)
    return next(inside, facts[-1] if facts else None)


def spread(search: Search, step: plan.Spread, origin: Parties, *target: Parties) -> Parties:
    graph, say, node = search.graph, search.say, origin.sure.item(0)
    goal = target[0].sure.item(0) if target else None
    trigger = _trigger(search, node, step)
    day = search.plan.event_window.first
    missing: tuple[str, ...] = ()
    if trigger is not None:
        day = max(day, graph.fact(trigger).start)
    elif step.event:
        event = say.pick(ontology.event_name(step.event))
        key = "missing_event_then" if step.event_by else "missing_event"
        missing = (say(key, name=search.name(node), event=event),)
        search.gaps.append(say("gap_no_event", why=missing[0]))
    channels = _channels(search, step.via)
    if not len(Passage(graph, channels, ALL_TIME, UNCERTAIN).arcs(graph.with_twins(origin.sure))):
        search.gaps.append(say("gap_no_channel", name=search.name(node)))
    search.notes.append(say("note_exposure" if step.via else "note_channels"))

    def walk(passage: Passage, start: Nodes) -> Walk:
        timed = TimedWalk(passage, start, day)
        while len(timed.layers) < step.max_hops and timed.step():
            if goal is not None and arrays.holds(timed.layers[-1].reached, goal):
                break
        return timed

    reached = Reached(origin, Passage(graph, channels, search.plan.window, UNCERTAIN), walk)
    search.log(reached.loose)
    parties = reached.parties() if goal is None else _on_the_way(search, reached, goal)

    if trigger is not None and dates.DAWN < day < search.plan.window.first:
        since = Passage(graph, channels, Window(day, search.plan.window.last), UNCERTAIN)
        _note_lapsed(search, walk(since, origin.sure), reached, goal, day)

    later = Window(day, search.plan.event_window.last)
    own = happenings(search, origin.sure, later, ties=False)
    nearest = sorted(parties.sure[:MAX_FINDINGS].tolist(), key=reached.tier)
    on_paths = [f for each in nearest for leg in reached.paths(each).best[0] for f in leg.facts[:1]]
    search.happenings += own
    search.happenings += [
        f for f in on_paths if ontology.relation(graph.fact(f).relation).momentary
    ]
    if goal is None:
        search.happenings += happenings(search, arrays.nodes_of(nearest), later, ties=False)
    # An event with no second party is on no path, so it needs a finding of its own.
    aftermath = goal is None and step.event
    search.drafts += [
        draft_happening(search, node, fact, supports_answer=False)
        for fact in own[:MAX_FINDINGS]
        if graph.fact(fact).target < 0 and (aftermath or fact == trigger)
    ]
    if missing:
        # These are whom it would reach; but nothing shows that it happened.
        parties = replace(parties, sure=NOBODY, verdict=None, headline=None)
    return replace(
        parties,
        prove=lambda party: replace(parties.prove(party), timing="forward", missing=missing),
        complete=parties.complete and not search.gaps,
    )


def _note_lapsed(search: Search, then: Walk, now: Reached, goal: int | None, day: int) -> None:
    """A loan that was repaid after the default is history, but the default did reach the lender."""
    lapsed = arrays.without(then.reached(), arrays.union(now.maybe, then.start))
    if goal is not None:
        lapsed = arrays.common(lapsed, search.graph.with_twins(arrays.nodes_of([goal])))
    if len(lapsed):
        names = search.say.listing(
            [search.name(n) for n in lapsed[:_LAPSED_NAMED].tolist()], len(lapsed)
        )
        search.gaps.append(search.say("gap_lapsed", names=names, day=date.fromordinal(day)))


def _on_the_way(search: Search, reached: Reached, goal: int) -> Parties:
    """The goal, and the parties on the shortest paths to it."""
    everyone = reached.parties()
    bearers = (goal, *search.graph.twins_of(goal))
    end = next((each for each in bearers if arrays.holds(everyone.maybe, each)), None)
    if end is None:
        return replace(everyone, sure=NOBODY, maybe=NOBODY)
    hops = reached.tier(end)
    between = reached.trails(end).between(arrays.nodes_of([end]), hops)
    on_path = arrays.union(arrays.common(between, everyone.maybe), arrays.nodes_of([goal]))
    certain = arrays.holds(everyone.sure, goal)
    verdict: Verdict = "yes" if certain else "possible"

    def prove(node: int) -> Proof:
        if node == goal:
            proof = reached.prove(end)
            crossing = (Leg(end, goal),) if end != goal else ()
            return replace(proof, routes=tuple(route + crossing for route in proof.routes))
        doubts = () if certain else (search.say("doubt_onward", name=search.name(goal)),)
        return replace(reached.prove(node), doubts=doubts)

    names = {"a": search.name(everyone.seeds.item(0)), "b": search.name(goal)}
    return replace(
        everyone,
        sure=on_path if certain else NOBODY,
        maybe=on_path,
        prove=prove,
        verdict=verdict,
        headline=search.say(f"spread_{verdict}", hops=hops, **names),
        rank=lambda node: 0 if node == goal else reached.tier(node),
    )
