"""Operators that follow relations for a number of hops."""

from collections.abc import Callable
from dataclasses import replace

from fintrace.graph import arrays
from fintrace.graph.arrays import Nodes
from fintrace.graph.trails import Leg, Paths, Trails
from fintrace.graph.walk import ALL_TIME, Passage, Walk
from fintrace.investigate import plan
from fintrace.investigate.plan import Link, Plan, Reach
from fintrace.investigate.search import PATHS_PER_PARTY, Condition, Parties, Proof, Search, backward

# Members of a set that are checked one by one for reaching anyone but themselves.
_MAX_SELF_CHECKS = 2_000


class Reached:
    """A walk from a set, taken twice if it meets doubt: over what may be so, and what is."""

    def __init__(
        self, origin: Parties, passage: Passage, walk: Callable[[Passage, Nodes], Walk]
    ) -> None:
        self.origin = origin
        self.loose = self.strict = walk(passage, origin.maybe)
        if not origin.certain or self.loose.met_doubt():
            self.strict = walk(passage.certain(), origin.sure)
        self.maybe = self.loose.reached()
        self.sure = self.maybe if self.strict is self.loose else self.strict.reached()
        if self.strict is not self.loose:
            # The loose walk may have stopped sooner: cut, or at its goal by a doubtful shortcut.
            self.maybe = arrays.union(self.maybe, self.sure)
        self._loose_trails = Trails(self.loose)
        self._strict_trails = self._loose_trails if self.sure is self.maybe else Trails(self.strict)

    def trails(self, node: int) -> Trails:
        return self._strict_trails if arrays.holds(self.sure, node) else self._loose_trails

    def tier(self, node: int) -> int:
        return self.trails(node).tier(node)

    def paths(self, node: int) -> Paths:
        """The best paths to an entity, all from the same member of the origin."""
        paths = self.trails(node).to(node, PATHS_PER_PARTY)
        first = paths.best[0][0].tail
        return paths._replace(best=[route for route in paths.best if route[0].tail == first])

    def prove(self, node: int) -> Proof:
        paths = self.paths(node)
        return self.origin.prove(paths.best[0][0].tail).onward(paths)

    def parties(self) -> Parties:
        seeds = self.origin.seeds
        return Parties(
            arrays.without(self.sure, seeds),
            arrays.without(self.maybe, seeds),
            self.prove,
            seeds,
            self.origin.complete and not self.loose.cut,
            rank=self.tier,
        )


def reach_from(search: Search, origin: Parties, reach: Reach, *, scope: bool = True) -> Reached:
    reached = Reached(
        origin,
        search.passage(reach.links, majority=reach.majority),
        lambda passage, start: Walk(passage, start, reach.min_hops).run(reach.max_hops),
    )
    search.log(reached.loose, scope=scope)
    return reached


def note_nothing_on_record(search: Search, node: int, links: tuple[Link, ...]) -> None:
    """With no supplier on record for the subject, the data cannot say who its suppliers are."""
    elsewhen = search.passage(links, window=ALL_TIME).facts(node)
    search.context += elsewhen
    search.gaps.append(
        search.say(
            "gap_none_then" if elsewhen else "gap_none",
            role=search.say.role(links),
            name=search.name(node),
            count=len(elsewhen),
        )
    )


def follow(search: Search, step: plan.Follow, origin: Parties) -> Parties:
    reached = reach_from(search, origin, step.reach)
    parties, gaps = reached.parties(), len(search.gaps)
    tested = _only_tested(search.plan, step, step.id)
    if reached.loose.layers:
        # Any stake shows that the records cover a party, even where only majorities are followed.
        first = Walk(search.passage(step.reach.links), origin.maybe).look_from(origin.maybe)
        for node in arrays.common(first.dead_ends(), origin.seeds).tolist():
            note_nothing_on_record(search, node, step.reach.links)
        if len(search.gaps) == gaps and not (len(first.positions) or tested):
            search.gaps.append(search.say("gap_group", role=search.say.role(step.reach.links)))
    if len(search.gaps) == gaps and not search.ways(step.reach.links):
        search.gaps.append(search.say("gap_relation", role=search.say.role(step.reach.links)))
    answered = len(search.gaps) == gaps
    if tested:
        nodes = _candidates(search, step, reached)
        return Parties(nodes, nodes, lambda _: Proof(), complete=answered and not reached.loose.cut)

    def prove(node: int) -> Proof:
        tier = (search.say("tier", hops=reached.tier(node)),) if step.reach.max_hops > 1 else ()
        return replace(reached.prove(node), remarks=tier)

    return replace(parties, prove=prove, complete=parties.complete and answered)


def _only_tested(whole: Plan, source: plan.Follow, step_id: str) -> bool:
    """Whether a set is only filtered, to be the targets of a `Having` over the same links.

    That proves the links for itself, so nothing that is doubtful about them belongs to the set.
    """

    def tests(user: plan.AnyStep) -> bool:
        if isinstance(user, plan.Having) and user.inputs[1] == step_id:
            return (user.inputs[0], user.reach) == (source.inputs[0], source.reach)
        if isinstance(user, plan.Follow):
            return _only_tested(whole, user, user.id)
        filters = plan.Where | plan.Listed | plan.Having | plan.Exclude | plan.Intersect
        return isinstance(user, filters) and _only_tested(whole, source, user.id)

    users = [user for user in whole.steps if step_id in user.inputs]
    return bool(users) and all(map(tests, users))


def _candidates(search: Search, step: plan.Follow, reached: Reached) -> Nodes:
    """X may be the sanctioned owner of its own supplier, but is not that one's other customer."""
    seeds = arrays.common(reached.origin.seeds, reached.maybe)
    back = search.ways(link.reversed() for link in step.reach.links)
    earlier = list(step.inputs)
    while earlier and len(seeds):
        each = search.plan.step(earlier.pop())
        if not isinstance(each, plan.Follow):
            earlier += each.inputs[: 1 if isinstance(each, plan.Having | plan.Exclude) else None]
        elif back & search.ways(each.reach.links):
            names = search.say.listing([search.name(seed) for seed in seeds.tolist()])
            role = search.say.role(step.reach.links)
            search.notes.append(search.say("note_seed_not_counted", names=names, role=role))
            return arrays.without(reached.maybe, seeds)
    return reached.maybe


def having(search: Search, step: plan.Having, members: Parties, targets: Parties) -> Parties:
    """Walks back from the targets once, rather than out from each member."""
    links = tuple(link.reversed() for link in step.reach.links)
    back = reach_from(search, targets, step.reach.model_copy(update={"links": links}), scope=False)
    met_by = arrays.common(members.maybe, back.sure)
    maybe = arrays.common(members.maybe, search.graph.with_twins(back.maybe))
    complete = targets.complete and not back.loose.cut

    # A member that is itself a target may have been reached only round a cycle from itself.
    own: dict[int, Reached] = {}
    suspects = arrays.common(maybe, targets.maybe).tolist()
    if len(suspects) > _MAX_SELF_CHECKS:
        search.cuts.append(search.say("cut_checks", count=f"{_MAX_SELF_CHECKS:,}"))
        complete = False
    for node in suspects[:_MAX_SELF_CHECKS]:
        alone = arrays.nodes_of([node])
        origin = Parties(alone, alone, lambda _: Proof(), alone)
        own[node] = reach_from(search, origin, step.reach, scope=False)
        complete &= not own[node].loose.cut
    witnesses = {node: _witness(reached.parties(), targets) for node, reached in own.items()}
    unproven = [node for node in suspects if not witnesses.get(node, (None, False))[1]]
    met_by = arrays.without(met_by, arrays.nodes_of(unproven))
    unfounded = [node for node in suspects if witnesses.get(node, (None, False))[0] is None]
    maybe = arrays.without(maybe, arrays.nodes_of(unfounded))

    def prove(node: int) -> Proof:
        if node in own:
            target = witnesses[node][0]
            assert target is not None
            routes = tuple(own[node].paths(target).best)
        else:
            twins = search.graph.twins_of(node)
            end = next(n for n in (node, *twins) if arrays.holds(back.maybe, n))
            crossing = (Leg(node, end),) if end != node else ()
            routes = tuple(crossing + route for route in backward(back.paths(end)))
            target = routes[0][-1].head
        # The target's proof is wanted for what it says of the target, not for how it was reached.
        why = replace(targets.prove(target), routes=routes[:1], remarks=())
        through = search.say("through", name=search.name(target))
        branches = tuple(why.paths(target))
        return members.prove(node).plus(
            replace(why, routes=(), branches=branches, remarks=(through,))
        )

    return Parties(
        arrays.common(members.sure, met_by),
        maybe,
        prove,
        members.seeds,
        members.complete and complete,
        rank=members.rank,
        condition=Condition(met_by, complete),
    )


def _witness(reached: Parties, targets: Parties) -> tuple[int | None, bool]:
    """A target that was reached, and whether that is certain."""
    sure = arrays.common(reached.sure, targets.sure)
    found = sure if len(sure) else arrays.common(reached.maybe, targets.maybe)
    return (found.item(0) if len(found) else None), bool(len(sure))
