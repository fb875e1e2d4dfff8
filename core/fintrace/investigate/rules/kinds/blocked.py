"""Whether named parties are themselves sanctioned."""

from fintrace.graph import ontology
from fintrace.investigate import plan
from fintrace.investigate.plan import Sanctions
from fintrace.investigate.rules.kinds.question import Question, Reading
from fintrace.investigate.rules.tokens import HEADS, OWNERS, RELATIONS, Token, misfit


def _is_said_of_a_party(ask: Question, status: Token) -> bool:
    """ "Acme is blocked", but not "the owners of Acme are blocked" or "blocked owners"."""
    before = ask.tokens[: ask.tokens.index(status)]
    tags = [token.tag for token in before if token.tag not in ("be", "also", "neg", "to", "past")]
    subject = tags[-1:] in (["party"], ["it"]) and tags[-2:-1] != ["of"]
    return subject and ask.beside(status, 1) not in (*HEADS, "poss")


def _only_explain(ask: Question, relations: list[Token]) -> bool:
    """Whether owners are named only as the reason: "blocked through its owners"."""
    stakes = (
        t.value[0].relation == ontology.OWNS if t.tag == "verb" else t.value == OWNERS
        for t in relations
    )
    # "Which firms that Acme owns are blocked by the 50% rule?" asks for a set.
    if not all(stakes) or (ask.all("wh") and ask.all("noun", "type") and not ask.all("role")):
        return False
    if ask.all("fifty") or ask.channels() == relations:
        return True
    statuses = ask.all("status")
    because = any(token.start < relations[0].start for token in ask.all("through"))
    apart = not ask.all("wh") and len({token.clause for token in (*relations, *statuses)}) > 1
    return (because or apart) and any(_is_said_of_a_party(ask, token) for token in statuses)


def _asks_about_others(ask: Question) -> bool:
    """ "Is Acme linked to anyone sanctioned?", "is anyone within 3 tiers of it?" """
    if relations := ask.all(*RELATIONS):
        return not _only_explain(ask, relations)
    seeks = ask.all("wh", "noun", "type")
    if ask.all("fifty"):
        return bool(seeks and ask.all("under"))
    deep = [token for token in ask.all("depth") if token.value != (1, 1)]
    implied = ask.all("under", "both", "ultimate") or deep
    return bool(
        ask.all("tie", "exposure", "depend") or (seeks and implied) or (deep and ask.all("have"))
    )


def blocked(ask: Question) -> Reading | None:
    statuses, rule, build = ask.all("status"), ask.all("fifty"), ask.build
    named = statuses or any(token.value == "rule" for token in rule)
    if not (ask.parties and named) or _asks_about_others(ask):
        return None
    ask.drop_types("company", "person")
    ask.refuse("country", "type", "except", "except_behind", "most", "more", "risky")
    for token in ask.all("neg", "non"):
        # An earlier clause only sets the scene: "it is not listed, but is it blocked?"
        if not any(each.clause > token.clause for each in ask.all("status", "fifty", *RELATIONS)):
            raise misfit(token)
    lists = tuple(dict.fromkeys(name for token in statuses for name in token.value.lists))
    blocking = bool(rule) or all(token.value.blocking_only for token in statuses)
    entries = not rule and all(token.value.entries_only for token in statuses)
    sanctions = Sanctions(lists=lists, blocking_only=blocking and not lists, entries_only=entries)
    first, *others = (build.seed(party.id) for party in ask.parties)
    if not others:
        return Reading("blocked", build.add(plan.Blocked(inputs=(first,), sanctions=sanctions)))
    # Each party has a question of its own, or a "yes" would seem to be about them all.
    if len({token.clause for token in statuses}) > 1 or (
        ask.yes_or_no and not ask.all("or", "each")
    ):
        raise misfit(*ask.all("party"))
    ask.refuse(*RELATIONS, "through", "ownership", "by")
    step = plan.Listed(inputs=(build.union([first, *others]),), sanctions=sanctions)
    return Reading("blocked", build.add(step))
