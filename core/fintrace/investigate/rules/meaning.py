"""What a phrase means: a description of some parties, and the ways in which descriptions combine.

Nouns, verbs and whole clauses all mean a `Group`. A combination that makes no sense returns None,
which is how the grammar rules readings out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from fintrace.graph import ontology
from fintrace.investigate.plan import ANY_TIE, Link
from fintrace.investigate.rules.quantities import Tiers


class Test(NamedTuple):
    """A country, a type or a status."""

    tag: str
    value: Any


@dataclass(frozen=True)
class Tie:
    """Being among the `links` of `other`. It is open until `other` is known."""

    links: tuple[Link, ...]
    other: "Group | None" = None
    tiers: Tiers | None = None
    # "Supply chain" rather than "suppliers".
    chain: bool = False
    ultimate: bool = False
    majority: bool = False
    verb: bool = field(default=False, compare=False)
    text: str = field(default="", compare=False)

    @property
    def mutual(self) -> bool:
        return is_mutual(self.links)

    def turned(self, other: "Group | None") -> "Tie":
        """The same tie, seen from its other end."""
        links = self.links if self.mutual else tuple(link.reversed() for link in self.links)
        return replace(self, links=links, other=other)


def is_mutual(links: tuple[Link, ...]) -> bool:
    return all(k.relation == ANY_TIE or ontology.relation(k.relation).symmetric for k in links)


@dataclass(frozen=True)
class Group:
    """Parties that meet every condition here."""

    # Entity ids, and whether "or" rather than "and" joins them.
    names: tuple[str, ...] = ()
    any_name: bool = False
    tests: frozenset[Test] = frozenset()
    ties: frozenset[Tie] = frozenset()
    unless: frozenset["Group"] = frozenset()
    # Each member is a set of alternatives, of which one must hold.
    choices: frozenset[frozenset["Group"]] = frozenset()
    asked: bool = False
    # "They": stands for an earlier clause's parties.
    refers: bool = False

    def parts(self) -> Iterator["Group"]:
        """The groups that this one is described by."""
        yield from (tie.other for tie in self.ties if tie.other is not None)
        yield from self.unless
        yield from (option for options in self.choices for option in options)

    def walk(self) -> Iterator["Group"]:
        yield self
        for part in self.parts():
            yield from part.walk()

    @property
    def open(self) -> bool:
        options = (option for options in self.choices for option in options)
        return any(tie.other is None for tie in self.ties) or any(each.open for each in options)

    @property
    def anchored(self) -> bool:
        """Whether its members can be found by starting from named parties."""
        return (
            bool(self.names or self.refers)
            or any(tie.other is not None and tie.other.anchored for tie in self.ties)
            or any(all(option.anchored for option in options) for options in self.choices)
        )

    @property
    def plain(self) -> bool:
        """A noun such as "Russian firms", tied to nothing."""
        return not (self.names or self.ties or self.refers or self.anchored or self.open)

    @property
    def only_names(self) -> bool:
        return bool(self.names) and self == Group(self.names, self.any_name)


ANYONE = Group()
WHO = Group(asked=True)
THEY = Group(refers=True)
COMPANY = Test("type", "company")


def same(group: Group) -> Group:
    return group


def says_nothing(group: Group) -> bool:
    return replace(group, asked=False, tests=group.tests - {COMPANY}) == ANYONE


def _absorbing(kept: Tie, restated: Tie) -> Tie:
    return replace(
        kept,
        tiers=kept.tiers or restated.tiers,
        chain=kept.chain or restated.chain,
        ultimate=kept.ultimate or restated.ultimate,
        majority=kept.majority or restated.majority,
    )


def merge(left: Group, right: Group) -> Group | None:
    """Both hold of the same parties. "Suppliers that sell to Acme" names one tie twice."""
    if left.names and right.names and left.names != right.names:
        return None
    ties = list(left.ties)
    for tie in right.ties:
        for index, known in enumerate(ties):
            if known.links == tie.links and (
                known.other is None or tie.other in (None, known.other)
            ):
                kept, restated = (tie, known) if known.other is None else (known, tie)
                ties[index] = _absorbing(kept, restated)
                break
        else:
            ties.append(tie)
    return Group(
        left.names or right.names,
        left.any_name or right.any_name,
        left.tests | right.tests,
        frozenset(ties),
        left.unless | right.unless,
        left.choices | right.choices,
        left.asked or right.asked,
        left.refers or right.refers,
    )


def describe(group: Group, more: Group) -> Group | None:
    """A modifier narrows an unknown; it says nothing of a party that is named."""
    return None if group.names or more.names else merge(group, more)


def compound(first: Group, second: Group) -> Group | None:
    """ "Bank lenders", 上游供应商: two nouns for the same parties."""
    links = {tie.links for tie in first.ties | second.ties}
    same_word = {tie.text for tie in first.ties} & {tie.text for tie in second.ties}
    return None if len(links) > 1 or same_word or second.asked else merge(first, second)


def _without_open(group: Group) -> Group:
    return replace(group, ties=frozenset(tie for tie in group.ties if tie.other is not None))


def _restates(verb: Tie, thing: Group) -> bool:
    """In "sells to Russian buyers", the object only says again what the verb says."""
    roles = [tie.links for tie in thing.ties if tie.other is None]
    return verb.verb and len(thing.ties) == 1 and roles == [verb.turned(None).links]


def bind(role: Group, anchor: Group) -> Group | None:
    """Say whose role it is, or what a verb's object is."""
    opened = [tie for tie in role.ties if tie.other is None]
    single = opened[0] if len(opened) == 1 else None
    if single and _restates(single, anchor):
        role = replace(role, ties=frozenset([_absorbing(single, *anchor.ties)]))
        anchor = _without_open(anchor)
        anchor = replace(anchor, asked=anchor.asked or says_nothing(anchor))
    if role.names or not role.open or anchor.open or (says_nothing(anchor) and not anchor.asked):
        return None
    # "Suppliers in the supply chain" are not suppliers of suppliers.
    if single and not single.verb and any(t.chain and t.links == single.links for t in anchor.ties):
        return merge(anchor, role)
    ties = frozenset(replace(tie, other=tie.other or anchor) for tie in role.ties)
    choices = frozenset(
        frozenset(bind(option, anchor) or option for option in options) for options in role.choices
    )
    return replace(role, ties=ties, choices=choices)


def belongs(head: Group, whole: Group) -> Group | None:
    """ "Of" either binds a role, or takes a part: "suppliers of Acme", "banks of these"."""
    return bind(head, whole) if head.open else part_of(head, whole)


def part_of(head: Group, whole: Group) -> Group | None:
    several = len(whole.names) > 1
    return (
        merge(head, whole)
        if not head.anchored and (several or not whole.names) and whole.anchored
        else None
    )


def passive(verb: Group) -> Group:
    return replace(verb, ties=frozenset(tie.turned(tie.other) for tie in verb.ties))


def holding(role: Group) -> Group | None:
    """ "Has sanctioned owners": being the one whose role it is."""
    opened = [tie for tie in role.ties if tie.other is None]
    if len(opened) != 1:
        return None
    return Group(ties=frozenset([opened[0].turned(_without_open(role))]))


def negate(group: Group) -> Group | None:
    empty = says_nothing(group) and not group.tests
    return (
        None
        if empty or any(each.asked for each in group.walk())
        else Group(unless=frozenset([group]))
    )


def but_not(verb: Group, party: Group) -> Group | None:
    """ "Supplies Acme but not Beta"."""
    if len(verb.ties) != 1 or not all(tie.other and tie.other.names for tie in verb.ties):
        return None
    other = Group(ties=frozenset(replace(tie, other=party) for tie in verb.ties))
    return replace(verb, unless=verb.unless | {other})


def either(left: Group, right: Group) -> Group | None:
    if left.names or right.names or right.asked or left.anchored != right.anchored:
        return None
    asked, left = left.asked, replace(left, asked=False)
    if says_nothing(left) or says_nothing(right):
        return Group(asked=asked) if left.plain and right.plain else None
    bare = replace(right, ties=frozenset()) == ANYONE
    if left.open and right.open and len(left.ties) == len(right.ties) == 1 and bare:
        # "Sanctioned suppliers or customers": one tie along either link.
        (first,), (second,) = left.ties, right.ties
        tie = replace(
            _absorbing(first, second), links=tuple(dict.fromkeys(first.links + second.links))
        )
        return replace(left, ties=frozenset([replace(tie, majority=False)]), asked=asked)
    if left.open != right.open or (right.open and right.unless):
        return None
    return Group(choices=frozenset([frozenset([left, right])]), asked=asked)


def all_names(names: Group, more: Group) -> Group:
    return replace(names, names=tuple(dict.fromkeys(names.names + more.names)))


def any_name(names: Group, more: Group) -> Group:
    return replace(all_names(names, more), any_name=True)


def each_other(pair: Group, tie: Group) -> Group | None:
    """ "Acme and Beta are partners"."""
    if len(pair.names) != 2 or tie.asked or tie.tests or not all(t.mutual for t in tie.ties):
        return None
    claim = bind(tie, Group(pair.names[1:]))
    return claim and merge(Group(pair.names[:1]), claim)


def centre(group: Group) -> Group | None:
    """The same description, seen from the parties asked for. None if it asks for two things."""
    inner = [t for t in group.ties if t.other and any(each.asked for each in t.other.walk())]
    if group.names and not inner:
        # "Does Acme sell to sanctioned firms?" asks for the firms.
        unknown = [t for t in group.ties if (not t.other.anchored if t.other else t.verb)]
        inner = unknown if len(group.ties) == 1 and not (group.tests or group.unless) else []
    if not inner or (group.asked and group.anchored):
        return group
    if len(inner) > 1 or group.asked:
        return None
    (tie,) = inner
    rest = Group(ties=frozenset([tie.turned(replace(group, ties=group.ties - {tie}))]))
    turned = merge(tie.other or WHO, rest)
    return turned and centre(turned)
