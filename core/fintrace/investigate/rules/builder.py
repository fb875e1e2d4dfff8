"""Writes the steps of a plan, and turns a query into them."""

from functools import reduce

from fintrace.graph import ontology
from fintrace.graph.snapshot import Entity, Snapshot
from fintrace.investigate import plan
from fintrace.investigate.plan import ANY_TIE, DEFAULT_DEPTH, MAX_DEPTH, AnyStep, Link, Reach
from fintrace.investigate.rules.phrases import Edge, Node
from fintrace.investigate.rules.quantities import Tiers
from fintrace.investigate.rules.query import Query
from fintrace.investigate.rules.tokens import Token, Unsure, misfit

# Sanctions exposure runs down these, so a question about it looks past the first tier.
_CARRY_EXPOSURE = ("supplies", ontology.OWNS, ANY_TIE)
OWNERS = (Link(relation=ontology.OWNS),)


class Builder:
    def __init__(self, graph: Snapshot, max_depth: int | None) -> None:
        self.graph, self.max_depth = graph, max_depth
        self._steps: dict[str, AnyStep] = {}
        # How "the suppliers of A and B" is meant: "both", "each" or not said.
        self.pairs = ""

    def add(self, step: AnyStep) -> str:
        """Returns the step's id. A step already present is shared."""
        for known in self._steps.values():
            if known == step.model_copy(update={"id": known.id}):
                return known.id
        if len(self._steps) >= plan.MAX_STEPS:
            raise Unsure("ask_shorter")
        step_id = f"s{len(self._steps) + 1}"
        self._steps[step_id] = step.model_copy(update={"id": step_id})
        return step_id

    def steps_for(self, answer: str) -> tuple[AnyStep, ...]:
        needed = {answer}
        for step in reversed(self._steps.values()):
            needed |= set(step.inputs) if step.id in needed else set()
        return tuple(step for step in self._steps.values() if step.id in needed)

    def has(self, *ops: str) -> bool:
        return any(step.op in ops for step in self._steps.values())

    def seed(self, entity: Entity) -> str:
        return self.add(plan.Seed(entity_id=entity.id, name=entity.name))

    def union(self, sets: list[str]) -> str:
        sets = list(dict.fromkeys(sets))
        return sets[0] if len(sets) == 1 else self.add(plan.Union(inputs=tuple(sets)))

    def intersect(self, sets: list[str]) -> str:
        return reduce(lambda a, b: self.add(plan.Intersect(inputs=(a, b))), dict.fromkeys(sets))

    def exclude(self, kept: str, dropped: str) -> str:
        return self.add(plan.Exclude(inputs=(kept, dropped)))

    def hops(self, tiers: Tiers | None, token: Token, default: int = DEFAULT_DEPTH) -> Tiers:
        """A depth with its open end filled in. The run's own depth, if it has one, binds."""
        low, high = tiers or Tiers(1, None)
        limit = self.max_depth or MAX_DEPTH
        if high == MAX_DEPTH and low == 1:
            high = limit
        high = high or self.max_depth or (max(default, low + 1) if low > 2 else default)
        if max(low, high) > limit:
            raise Unsure("ask_depth", text=token.text, most=limit)
        return Tiers(low, high)

    def reach(self, edge: Edge, toward: Node, *, deep: bool = False) -> Reach:
        tiers = edge.tiers
        if tiers is None and edge.ultimate:
            tiers = Tiers(1, MAX_DEPTH)
        low, high = self.hops(tiers, edge.token) if tiers or edge.chain or deep else (1, 1)
        return Reach(links=edge.links_to(toward), min_hops=low, max_hops=high or 1)

    def follow(self, origin: str, edge: Edge, toward: Node, *, deep: bool = False) -> str:
        if edge.ultimate and edge.links_to(toward) == OWNERS:
            depth = self.hops(edge.tiers, edge.token).high if edge.tiers else self.max_depth
            unlimited = depth == MAX_DEPTH or (edge.tiers and edge.tiers.high is None)
            return self.add(
                plan.TopOwners(inputs=(origin,), max_hops=self.max_depth if unlimited else depth)
            )
        return self.add(plan.Follow(inputs=(origin,), reach=self.reach(edge, toward, deep=deep)))

    def members(
        self, query: Query, node: Node, came_by: Edge | None = None, base: str | None = None
    ) -> str:
        """The step that holds a node's members. `base` is a set that they must come from."""
        if node.parties:
            return self.union([self.seed(party) for party in node.parties])
        edges = [edge for edge in query.edges_at(node) if edge is not came_by]
        anchored = [edge for edge in edges if query.is_anchored(edge.other(node), edge)]
        wanted = [edge for edge in anchored if not edge.negated]
        exposure = came_by is None and len(wanted) == 1 and not base and _is_exposure(query, node)
        sets = [self._across(query, edge, node, exposure) for edge in wanted]
        if sets and query.any_edge and came_by is None:
            if len(wanted) < len(edges):
                raise misfit(*(edge.token for edge in edges))
            sets = [self.union(sets)]
        sets += [base] if base else []
        if not sets and not _is_exposure(query, node):
            raise Unsure("ask_party")
        members = self.intersect(sets) if sets else self.add(plan.Everyone())
        for edge in (edge for edge in anchored if edge.negated):
            members = self.exclude(members, self._across(query, edge, node, False))
        members = self.narrow(members, node.conditions)
        for edge in (edge for edge in edges if edge not in anchored):
            members = self._having(query, edge, node, members)
        return members

    def _across(self, query: Query, edge: Edge, node: Node, exposure: bool) -> str:
        other = edge.other(node)
        several = len(other.parties) > 1
        shared = several and other.joint == "and" and self.pairs != "each" and not edge.negated
        if shared and not self.pairs and edge.token.tag == "verb":
            if not any(each.negated for each in query.edges):
                names = " + ".join(party.name for party in other.parties)
                raise Unsure("ask_both_or_either", text=names)
        elif not self.pairs:
            shared = False
        carries = all(link.relation in _CARRY_EXPOSURE for link in edge.links)
        deep = exposure and carries and bool(other.parties) and not shared
        origins = [self.seed(party) for party in other.parties] or [
            self.members(query, other, edge)
        ]
        sets = [self.follow(origin, edge, node, deep=deep) for origin in origins]
        return self.intersect(sets) if shared else self.union(sets)

    def _having(self, query: Query, edge: Edge, node: Node, members: str) -> str:
        other = edge.other(node)
        if not (other.conditions or edge.negated or query.edges_at(other)[1:]):
            raise misfit(edge.token)
        reach = self.reach(edge, other)
        targets = self.members(query, other, edge, self.follow(members, edge, other))
        found = self.add(plan.Having(inputs=(members, targets), reach=reach))
        return self.exclude(members, found) if edge.negated else found

    def narrow(self, members: str, conditions: list[tuple[Token, bool]]) -> str:
        """Cheap tests first, so that fewer parties are screened."""
        types = tuple(dict.fromkeys(t.value for t, no in conditions if t.tag == "type" and not no))
        if "company" in types and len(types) == 1:
            step = plan.Where(
                inputs=(members,), attribute="type", values=("person",), negate=True, lenient=True
            )
            members = self.add(step)
        elif types and not {"company", "person"} <= set(types):
            narrow = tuple(name for name in types if name != "company")
            members = self.add(plan.Where(inputs=(members,), attribute="type", values=narrow))
        for token, negated in conditions:
            if token.tag == "country" or (token.tag == "type" and negated):
                values = token.value if token.tag == "country" else (token.value,)
                where = {"inputs": (members,), "attribute": token.tag, "values": values}
                members = self.add(plan.Where.model_validate(where | {"negate": negated}))
        for negated in (False, True):
            asked = [t.value for t, no in conditions if t.tag == "status" and no == negated]
            # "Sanctioned ... on the SDN list" says one thing twice; the named list is the point.
            for sanctions in dict.fromkeys([each for each in asked if each.lists] or asked[:1]):
                found = self.add(plan.Listed(inputs=(members,), sanctions=sanctions))
                members = self.exclude(members, found) if negated else found
        return members


def _is_exposure(query: Query, node: Node, came_by: Edge | None = None) -> bool:
    """Whether a node must be sanctioned, or have a tie that is."""
    return any(token.tag == "status" and not negated for token, negated in node.conditions) or any(
        _is_exposure(query, edge.other(node), edge)
        for edge in query.edges_at(node)
        if edge is not came_by
        and not edge.negated
        and not query.is_anchored(edge.other(node), edge)
    )
