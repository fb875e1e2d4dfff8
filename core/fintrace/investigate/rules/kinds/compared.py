"""Questions about dependence: who depends more on risky parties, and on whom most depend."""

from dataclasses import replace

from fintrace.investigate import plan
from fintrace.investigate.plan import Link, Reach, Sanctions
from fintrace.investigate.rules.kinds.question import (
    CONDITIONS,
    PRONOUNS,
    SUPPLIERS,
    Question,
    Reading,
)
from fintrace.investigate.rules.quantities import Tiers
from fintrace.investigate.rules.tokens import OWNERS, RELATIONS, Token, Unsure, misfit, tagged
from fintrace.investigate.rules.vocabulary import is_among

_SAID_OF_THE_BOTTLENECK = (
    "bottleneck",
    "most",
    "halt",
    "depend",
    "both",
    "wh",
    "whose",
    "risky",
    "by",
)


def comparison(ask: Question) -> Reading | None:
    """ "What do Acme and Beta share, and who depends more on risky ones?" """
    if len(ask.parties) < 2:
        if not ask.all("status"):  # 比对 a list only screens
            ask.refuse("compare")
        return None
    more = ask.all("more") or [token for token in ask.all("risky") if token.text.endswith("er")]
    weighs = (more and ask.all("risky", "status", "exposure")) or (
        ask.all("compare") and ask.all("risky")
    )
    plain = len(ask.all(*RELATIONS)) == 1 and not ask.all(
        *CONDITIONS, "neg", "non", "ultimate", "most", "more"
    )
    if not (weighs or (plain and ask.all("compare"))):
        return None
    links = {token.value for token in ask.all("role", "chain")}
    links = links or {tuple(link.reversed() for link in token.value) for token in ask.all("verb")}
    if len(links) > 1:
        raise misfit(*ask.all(*RELATIONS))
    ask.drop_types("company")
    ask.refuse("country", "type", "neg", "except", "except_behind")
    build, depths = ask.build, ask.all("depth")
    low, high = build.hops(depths[0].value if depths else Tiers(1, None if ask.all("chain") else 1))
    reach = Reach(links=links.pop() if links else SUPPLIERS, min_hops=low, max_hops=high)
    sanctions = next((t.value for t in ask.all("status") if t.value.lists), Sanctions())
    pairs = []
    for party in ask.parties:
        group = build.add(plan.Follow(inputs=(build.seed(party.id),), reach=reach))
        pairs += [group, build.add(plan.Listed(inputs=(group,), sanctions=sanctions))]
    shared = build.intersect(pairs[::2])
    return Reading(
        "overlap", build.add(plan.Compare(inputs=(shared, *pairs))) if weighs else shared
    )


def _seeks_bottleneck(ask: Question) -> bool:
    supply = [token for token in ask.all(*RELATIONS) if token.value[0].relation == "supplies"]
    roles = ask.all("role", "chain")
    leaning = ask.all("depend") or [token for token in supply if token.tag == "verb"]
    if ask.all("bottleneck"):
        return True
    if ask.all("most"):
        return bool(roles or leaning[1:]) and bool(
            leaning or roles[1:] or ask.all("spread", "halt")
        )
    # "Do Acme's suppliers all buy from the same firm?", but not "both supply and buy from".
    one = ask.all("single") or [token for token in ask.all("both") if is_among(token, "same")]
    return bool(
        one and len(ask.parties) == 1 and roles and (leaning or len(supply) > 1 or ask.all("both"))
    )


def concentration(ask: Question) -> Reading | None:
    if not _seeks_bottleneck(ask):
        return None
    named = [token for token in ask.all("party") if ask.beside(token, -1) != "except"]
    if not named:
        raise Unsure("ask_party")
    anchor = named[0]
    # "Acme looks diversified, but do its suppliers…": the group hangs on the pronoun.
    possessive = next((t for t in ask.all("its") if ask.beside(t, 1) in RELATIONS), None)
    if possessive and anchor.clause != possessive.clause:
        ask.remove([anchor])
        anchor = ask.tokens[ask.tokens.index(possessive)] = replace(
            anchor, clause=possessive.clause
        )

    def distance(token: Token) -> tuple[int, bool]:
        first, last = sorted(map(ask.tokens.index, (token, anchor)))
        binding = ("poss", "of", "depth", "country", "to", "neg", "noun")
        apart = sum(each.tag not in binding for each in ask.tokens[first + 1 : last])
        apart += 3 * (token.clause != anchor.clause) + (token.tag == "verb")
        return apart, ask.tokens.index(token) < ask.tokens.index(anchor)

    # The group is the relation nearest the party; the others say what it depends on.
    relations = sorted(ask.all(*RELATIONS), key=distance)
    if relations and distance(relations[0])[0] > 3 and not ask.all("bottleneck"):
        raise misfit(anchor, relations[0])
    sought = {
        (Link(relation=t.value[0].relation),) if t.tag == "verb" else t.value for t in relations[1:]
    }
    if len(sought - {SUPPLIERS}) > 1:
        raise misfit(*relations[1:])
    depths = [token for token in ask.all("depth") if token.value.low == 1 != token.value.high]
    tiers = ask.build.hops(depths[0].value if depths else None)[1]
    beside = [ask.tokens[ask.tokens.index(token) - 1] for token in relations[1:]]
    sought_depths = tagged(beside, "depth")
    ask.remove([*relations[1:], *depths, *sought_depths])
    ask.drop(*_SAID_OF_THE_BOTTLENECK, *PRONOUNS)
    ask.drop_types("company")
    if not any(token.value == OWNERS for token in relations[:1]):
        ask.drop("ultimate")
    for token in relations[:1]:
        token.tag = "role" if token.tag == "chain" else token.tag
    if not relations:
        ask.tokens.insert(
            ask.tokens.index(anchor) + 1, replace(anchor, tag="role", value=SUPPLIERS)
        )
    ask.build.pairs = "each"
    reach = Reach(links=next(iter(sought - {SUPPLIERS}), SUPPLIERS), max_hops=max(tiers - 1, 1))
    group = ask.group()
    if group.names:
        raise misfit(*ask.all("party"))
    step = plan.Bottleneck(inputs=(ask.build.members(group),), reach=reach)
    return Reading("concentration", ask.build.add(step))
