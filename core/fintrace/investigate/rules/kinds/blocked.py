"""Whether named parties are themselves sanctioned."""

from fintrace.graph import ontology
from fintrace.investigate import plan
from fintrace.investigate.plan import Sanctions
from fintrace.investigate.rules.kinds.question import Question, Reading
from fintrace.investigate.rules.tokens import OWNERS, RELATIONS, Token, misfit


def _explains_blocking(ask: Question, relations: list[Token]) -> bool:
    """Whether owners are named only as the reason: "blocked through its owners"."""
    if any(
        t.value[0].relation != ontology.OWNS or (t.tag != "verb" and t.value != OWNERS)
        for t in relations
    ):
        return False
    if ask.all("wh") and ask.all("noun", "type") and not ask.all("role"):
        return False  # "Which firms that Acme owns are blocked by the 50% rule?"
    said_of_party = any(
        "party" in tags or "it" in tags
        for status in ask.all("status")
        for tags in [
            [
                t.tag
                for t in ask.tokens[: ask.tokens.index(status)]
                if t.tag not in ("be", "also", "neg", "to", "past")
            ][-1:]
        ]
        if ask.beside(status, 1) not in ("role", "poss", "type", "noun")
        and ask.beside(status, -3) != "of"
        and ask.beside(status, -2) != "of"
    )
    because = any(token.start < relations[0].start for token in ask.all("through"))
    return bool(
        ask.all("fifty")
        or (because and said_of_party)
        or ask.channels() == relations
        or (
            said_of_party
            and not ask.all("wh")
            and len({t.clause for t in (*relations, *ask.all("status"))}) > 1
        )
    )


def blocked(question: Question) -> Reading | None:
    ask = question
    statuses, rule, relations = ask.all("status"), ask.all("fifty"), ask.all(*RELATIONS)
    if not ask.parties or not (statuses or any(token.value == "rule" for token in rule)):
        return None
    if ask.all("under") and ask.all("wh", "noun", "type"):
        return None
    if relations and not _explains_blocking(ask, relations):
        return None
    if not (relations or rule) and ask.all("tie", "exposure", "depend", "both", "ultimate"):
        if ask.all("tie", "exposure", "depend") or ask.all("wh", "noun", "type"):
            return None
    if (
        not rule
        and any(token.value != (1, 1) for token in ask.all("depth"))
        and ask.all("wh", "noun", "type", "have")
    ):
        return None  # "Is anyone within 3 tiers of Acme sanctioned?"
    ask.drop_types("company", "person")
    ask.refuse("country", "type", "except", "except_behind", "most", "more", "risky")
    for token in ask.all("neg", "non"):
        # An earlier clause only sets the scene: "it is not listed, but is it blocked?"
        if not any(each.clause > token.clause for each in (*statuses, *rule, *relations)):
            raise misfit(token)
    lists = tuple(dict.fromkeys(name for token in statuses for name in token.value.lists))
    blocking = bool(rule) or all(token.value.blocking_only for token in statuses)
    sanctions = Sanctions(lists=lists, blocking_only=blocking and not lists)
    seeds = [ask.build.seed(party.id) for party in ask.parties]
    if len(seeds) == 1:
        return Reading(
            "blocked", ask.build.add(plan.Blocked(inputs=(seeds[0],), sanctions=sanctions))
        )
    ask.refuse(*RELATIONS, "through", "ownership")
    step = plan.Listed(inputs=(ask.build.union(seeds),), sanctions=sanctions)
    return Reading("blocked", ask.build.add(step))
