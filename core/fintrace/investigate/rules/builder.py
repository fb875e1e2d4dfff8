"""Writes the steps of a plan, and turns a description of some parties into them."""

from dataclasses import replace
from functools import reduce

from fintrace.graph import ontology
from fintrace.investigate import plan
from fintrace.investigate.plan import ANY_TIE, DEFAULT_DEPTH, MAX_DEPTH, AnyStep, Reach
from fintrace.investigate.rules.meaning import COMPANY, Group, Test, Tie, says_nothing
from fintrace.investigate.rules.quantities import Tiers
from fintrace.investigate.rules.tokens import OWNERS, Unsure

# Sanctions exposure runs down these, so a question about it looks past the first tier.
_CARRY_EXPOSURE = ("supplies", ontology.OWNS, ANY_TIE)


def _in_order(groups: frozenset[Group]) -> list[Group]:
    """Sets have no order, and one question must always give one plan."""
    return sorted(groups, key=_spelling)


def _spelling(group: Group) -> str:
    ties = sorted(f"{tie.other and _spelling(tie.other)} {tie.links}" for tie in group.ties)
    return f"{group.names} {ties} {sorted(map(repr, group.tests))}"


def is_exposure(group: Group) -> bool:
    """Whether its members must be sanctioned, or have a tie that is."""
    others = (tie.other for tie in group.ties if tie.other and not tie.other.anchored)
    options = (option for options in group.choices for option in options)
    sanctioned = any(test.tag == "status" for test in group.tests)
    return sanctioned or any(map(is_exposure, (*others, *options)))


def _as_entries(unwanted: Group) -> Group:
    """In "blocked but not on the SDN list", the list means its own entries."""
    tests = (
        test._replace(value=test.value.model_copy(update={"entries_only": True}))
        if test.tag == "status" and test.value.lists
        else test
        for test in unwanted.tests
    )
    return replace(unwanted, tests=frozenset(tests))


class Builder:
    def __init__(self, names: dict[str, str], max_depth: int | None) -> None:
        self._names = names
        self._max_depth = max_depth
        self._steps: dict[str, AnyStep] = {}
        # How "the suppliers of A and B" is meant: "both", "each" or not said.
        self.pairs = ""

    def add(self, step: AnyStep) -> str:
        """Returns the step's id. A step already present is shared."""
        for known in self._steps.values():
            if known.inputs == step.inputs and known == step.model_copy(update={"id": known.id}):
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

    def has(self, op: str) -> bool:
        return any(step.op == op for step in self._steps.values())

    def seed(self, entity_id: str) -> str:
        return self.add(plan.Seed(entity_id=entity_id, name=self._names[entity_id]))

    def union(self, sets: list[str]) -> str:
        sets = list(dict.fromkeys(sets))
        return sets[0] if len(sets) == 1 else self.add(plan.Union(inputs=tuple(sets)))

    def intersect(self, sets: list[str]) -> str:
        return reduce(lambda a, b: self.add(plan.Intersect(inputs=(a, b))), dict.fromkeys(sets))

    def hops(self, tiers: Tiers | None, default: int = DEFAULT_DEPTH) -> tuple[int, int]:
        """A depth with its open end filled in. The run's own depth, if it has one, binds."""
        low, high = tiers or Tiers(1, None)
        limit = self._max_depth or MAX_DEPTH
        if (low, high) == (1, MAX_DEPTH):
            high = limit
        high = high or self._max_depth or (default if low < default else MAX_DEPTH)
        if max(low, high) > limit:
            raise Unsure("ask_depth", text=max(low, high), most=limit)
        return low, high

    def reach(self, tie: Tie, *, deep: bool = False) -> Reach:
        tiers = tie.tiers or (Tiers(1, MAX_DEPTH) if tie.ultimate else None)
        low, high = self.hops(tiers) if tiers or tie.chain or deep else (1, 1)
        return Reach(links=tie.links, min_hops=low, max_hops=high, majority=tie.majority)

    def follow(self, origin: str, tie: Tie, *, deep: bool = False) -> str:
        if not (tie.ultimate and tie.links == OWNERS):
            return self.add(plan.Follow(inputs=(origin,), reach=self.reach(tie, deep=deep)))
        stated = tie.tiers and tie.tiers.high not in (None, MAX_DEPTH)
        depth = self.hops(tie.tiers)[1] if stated else self._max_depth
        return self.add(plan.TopOwners(inputs=(origin,), max_hops=depth))

    def members(self, group: Group, base: str | None = None, *, asked: bool = False) -> str:
        """The step that holds a group. They must come from `base`; `asked` marks the answer."""
        ties = sorted(group.ties, key=lambda tie: _spelling(Group(ties=frozenset([tie]))))
        anchored = [tie for tie in ties if tie.other and tie.other.anchored]
        choices = sorted(map(_in_order, group.choices), key=lambda c: list(map(_spelling, c)))
        deep = asked and len(anchored) == 1 and base is None and is_exposure(group)
        sets = [self._across(tie, group, deep=deep) for tie in anchored]
        for options in (each for each in choices if each[0].anchored):
            sets.append(self.union([self.members(option) for option in options]))
        sets += [self.union([self.seed(name) for name in group.names])] if group.names else []
        sets += [base] if base else []
        if not sets and not is_exposure(group):
            raise Unsure("ask_party")
        members = self.intersect(sets) if sets else self.add(plan.Everyone())
        members = self._narrow(members, group.tests)
        for options in (each for each in choices if not each[0].anchored):
            members = self.union([self.members(option, members) for option in options])
        for tie in (each for each in ties if each not in anchored):
            members = self._having(members, tie)
        for unwanted in _in_order(group.unless):
            members = self._without(
                members, _as_entries(unwanted) if is_exposure(group) else unwanted
            )
        return members

    def _across(self, tie: Tie, group: Group, *, deep: bool) -> str:
        assert tie.other is not None
        if not tie.other.only_names:
            return self.follow(self.members(tie.other), tie)
        names = tie.other.names
        shared = len(names) > 1 and not tie.other.any_name and self.pairs != "each"
        if shared and not self.pairs:
            # "Who supplies A and B?" may mean either; "the suppliers of A and B" lists all.
            if tie.verb and not group.unless:
                raise Unsure("ask_both_or_either", text=" + ".join(self._names[n] for n in names))
            shared = tie.verb
        deep &= not shared and all(link.relation in _CARRY_EXPOSURE for link in tie.links)
        sets = [self.follow(self.seed(name), tie, deep=deep) for name in names]
        return self.intersect(sets) if shared else self.union(sets)

    def _having(self, members: str, tie: Tie) -> str:
        assert tie.other is not None
        outward = tie.turned(None)
        targets = self.members(tie.other, self.follow(members, outward))
        return self.add(plan.Having(inputs=(members, targets), reach=self.reach(outward)))

    def _without(self, members: str, unwanted: Group) -> str:
        if len(unwanted.tests) == 1 and says_nothing(replace(unwanted, tests=frozenset())):
            (test,) = unwanted.tests
            if test == COMPANY:
                return self._where(members, "type", "person")
            if test.tag != "status":
                return self._where(members, test.tag, test.value, negate=True)
        pairs, self.pairs = self.pairs, "each"
        dropped = self.members(unwanted, None if unwanted.anchored else members)
        self.pairs = pairs
        return self.add(plan.Exclude(inputs=(members, dropped)))

    def _where(self, members: str, attribute: str, value: object, **options: bool) -> str:
        values = value if isinstance(value, tuple) else (value,)
        fields = {"inputs": (members,), "attribute": attribute, "values": values}
        return self.add(plan.Where.model_validate(fields | options))

    def _narrow(self, members: str, tests: frozenset[Test]) -> str:
        """Cheap tests first, so that fewer parties are screened."""
        ordered = sorted(tests, key=repr)
        types = [test.value for test in ordered if test.tag == "type"]
        if types == ["company"]:
            # Tables rarely type their companies, so the word only rules out known people.
            members = self._where(members, "type", "person", negate=True, lenient=True)
        for test in ordered:
            if test.tag != "status" and test != COMPANY:
                members = self._where(members, test.tag, test.value)
        statuses = [test.value for test in ordered if test.tag == "status"]
        # "Sanctioned … on the SDN list" says one thing twice; the named list is the point.
        for sanctions in [each for each in statuses if each.lists] or statuses[-1:]:
            members = self.add(plan.Listed(inputs=(members,), sanctions=sanctions))
        return members
