"""The meaning of particular constructions, in terms of `meaning`. The grammar names these."""

from dataclasses import replace

from fintrace.investigate.rules import meaning as m
from fintrace.investigate.rules.meaning import Group, bind, centre, describe, merge, negate
from fintrace.investigate.rules.tokens import OWNERS


def asked(group: Group) -> Group | None:
    return None if group.names else replace(group, asked=True)


def adjective(said: Group, noun: Group) -> Group | None:
    return None if noun.asked else describe(noun, said)


def other_than(noun: Group) -> Group | None:
    return negate(noun) if noun.plain else None


def narrow_noun(noun: Group, said: Group) -> Group | None:
    """What follows "firms" is about them, before it is about anything earlier."""
    return describe(noun, said) if noun.plain and not noun.asked else None


def placed(noun: Group, place: Group) -> Group | None:
    tests = [test for each in place.walk() for test in each.tests]
    return describe(noun, place) if all(test.tag == "country" for test in tests) else None


def whose(anchor: Group, role: Group) -> Group | None:
    return bind(role, anchor)


def beside(anchor: Group, role: Group) -> Group | None:
    """A role with no "'s": "Acme suppliers"."""
    return bind(role, anchor) if anchor.anchored and (anchor.names or not role.asked) else None


def same_role(role: Group, whole: Group) -> Group | None:
    """ "The investees in its portfolio" are not investees of investees."""
    merged = describe(whole, role) if role.open and whole.anchored else None
    return None if merged is None or merged.open else merged


def shared_by(role: Group, parties: Group) -> Group | None:
    return bind(role, parties) if len(parties.names) > 1 else None


def between(role: Group, pair: Group) -> Group | None:
    return m.each_other(pair, role)


def done_by(verb: Group, agent: Group) -> Group | None:
    return bind(m.passive(verb), agent)


def done_to(agent: Group, verb: Group) -> Group | None:
    return done_by(verb, agent)


def relative(clause: Group) -> Group | None:
    return None if any(each.asked for each in clause.walk()) else clause


def by_whom(agent: Group, thing: Group, verb: Group) -> Group | None:
    done = bind(verb, thing)
    return done and describe(agent, done)


def lacking(role: Group) -> Group | None:
    held = m.holding(role)
    return held and negate(held)


def holding_such(role: Group, said: Group) -> Group | None:
    """ "Whose owners are sanctioned"."""
    described = None if said.open else describe(role, said)
    return described and m.holding(described)


def not_among(group: Group) -> Group | None:
    return None if group.open or group.names else negate(group)


def inside(whole: Group) -> Group | None:
    return whole if whole.anchored and not whole.names else None


def of_anyone(said: Group) -> Group | None:
    return None if said.names else said


def says(subject: Group, said: Group) -> Group | None:
    """A subject and what is said of it. Of a name, only a tie can be said here."""
    return None if subject.names and not (said.ties or said.choices) else merge(subject, said)


def within(whole: Group, clause: Group) -> Group | None:
    """ "Among Acme's suppliers, who…" and "apart from Beta, who…" narrow what is asked."""
    focus = centre(clause)
    return focus and describe(replace(focus, refers=False), whole)


def which_within(whole: Group, clause: Group) -> Group | None:
    return within(whole, clause) if clause.asked else None


def restated(name: Group, group: Group) -> Group | None:
    """ "Trace Acme to its owners"."""
    return go_on(name, group) if group.anchored else None


def doer(verb: Group, noun: Group) -> Group | None:
    """持股的自然人: a noun and a verb that together make a role."""
    return narrow_noun(noun, verb)


def whose_doer(anchor: Group, verb: Group, noun: Group) -> Group | None:
    """A的贷款银行."""
    role = doer(verb, noun)
    return role and bind(role, anchor)


def such_role(said: Group, role: Group) -> Group | None:
    return describe(role, said) if role.open and not said.anchored else None


def subsidiaries(owner: Group) -> Group:
    return Group(ties=frozenset([m.Tie(OWNERS).turned(owner)]))


def under(owner: Group, noun: Group) -> Group | None:
    """A旗下的公司 are those that it owns; A旗下的供应商 are its suppliers."""
    if any(tie.verb for tie in noun.ties):
        return done_to(owner, noun)  # A名下持股的公司
    return bind(noun, owner) if noun.open else describe(noun, subsidiaries(owner))


def part_within(whole: Group, part: Group) -> Group | None:
    """供应商中的银行, 供应链里的供应商."""
    if part.open:
        return bind(part, whole) if any(tie.chain for tie in whole.ties) else None
    return None if whole.names else m.part_of(part, whole)


def received_from(other: Group, verb: Group) -> Group | None:
    """找谁担保, 从银行贷款: whatever the verb, its subject is at the receiving end."""
    gives = all(link.toward == "sources" for tie in verb.ties for link in tie.links)
    return bind(m.passive(verb) if gives else verb, other)


def done_by_nobody(*words: Group) -> Group | None:
    """无人担保."""
    ties = frozenset(tie.turned(m.ANYONE) for tie in words[-1].ties)
    return negate(Group(ties=ties)) if all(map(m.says_nothing, words[:-1])) else None


def existing(group: Group) -> Group | None:
    return group if group.plain else None


def which_of_its(anchor: Group, role: Group, said: Group = m.ANYONE) -> Group | None:
    """A有哪些供应商, and A有哪些供应商被制裁."""
    bound = bind(role, anchor) if role.asked or anchor.names else None
    return bound and describe(bound, said)


def which_there(anchor: Group, place: Group, role: Group) -> Group | None:
    """A在泰国有哪些供应商."""
    there = placed(role, place)
    return there and bind(there, anchor)


def which_of_them(whole: Group, which: Group, said: Group) -> Group | None:
    """A的供应商有哪些被制裁."""
    narrowed = describe(whole, which) if which.plain else None
    return narrowed and describe(narrowed, said)


def claimed(name: Group, group: Group) -> Group | None:
    """A在B的上游."""
    return says(name, group) if group.anchored else None


def besides(subject: Group, exception: Group, said: Group) -> Group | None:
    """……除了A，还找谁采购: the exception is to what is asked, not to the subject."""
    whole = merge(subject, said)
    focus = whole and centre(whole)
    return describe(focus, exception) if focus and focus != whole else None


def _substitute(group: Group, earlier: Group) -> Group | None:
    """Put an earlier clause's parties wherever a later one says "they"."""
    ties = set()
    for tie in group.ties:
        other = tie.other and _substitute(tie.other, replace(earlier, asked=False))
        if tie.other and other is None:
            return None
        ties.add(replace(tie, other=other))
    group = replace(group, ties=frozenset(ties))
    return merge(replace(group, refers=False), earlier) if group.refers else group


def _named_in(group: Group) -> set[str]:
    return {name for each in group.walk() for name in each.names}


def go_on(first: Group, second: Group) -> Group | None:
    """Two clauses that ask one thing between them. Two questions give None."""
    focus = centre(first) or first
    if any(each.refers for each in second.walk()):
        # "…? I mean their lenders" may restate the last tie as well as add one.
        restates = {t.links for t in second.ties if not t.verb} & {t.links for t in focus.ties}
        return None if restates and not second.asked else _substitute(second, focus)
    for topic, rest in ((first, second), (second, first)):
        if topic.only_names:
            return rest if set(topic.names) <= _named_in(rest) else bind(rest, topic)
    if replace(focus, asked=False) == replace(centre(second) or second, asked=False):
        return first
    if (
        not second.anchored
        and not second.open
        and any(m.says_nothing(t.other or m.WHO) for t in second.ties)
    ):
        return None  # "…, anyone who buys" asks for someone new
    if second.open and not focus.open:
        # "Who finances Acme? Lenders only" restates the tie; ……的公司，客户是谁 adds one.
        again = merge(focus, second)
        adds = again and again.open and second.asked and not any(tie.verb for tie in second.ties)
        return bind(second, replace(focus, asked=False)) if adds else again
    return None if second.names or (focus.anchored and second.anchored) else merge(focus, second)
