"""Questions that the grammar reads whole: a set of parties, or a claim that one is in it."""

from dataclasses import replace

from fintrace.investigate import plan
from fintrace.investigate.plan import Kind, Link, Sanctions
from fintrace.investigate.rules.kinds.question import SUPPLIERS, TIES, Question, Reading
from fintrace.investigate.rules.meaning import COMPANY, Group
from fintrace.investigate.rules.tokens import (
    HEADS,
    OWNERS,
    RELATIONS,
    Token,
    Unsure,
    misfit,
    tagged,
)
from fintrace.investigate.rules.vocabulary import is_among

_KINDS: dict[str, Kind] = {"intersect": "overlap", "top_owners": "ownership", "listed": "exposure"}


def _implied_relation(ask: Question) -> tuple[Token, str, tuple[Link, ...]] | None:
    """The relation that a cue stands for, in a question that names none."""
    for token in ask.all("tie"):
        return token, "role" if is_among(token, "tie_nouns") else "verb", TIES
    named = {party.clause for party in ask.all("party")}
    for token in sorted(ask.all("ownership", "ultimate"), key=lambda t: t.clause not in named):
        ask.drop("through")
        return token, "role", OWNERS
    for token in ask.all("depth"):
        return token, "chain", SUPPLIERS
    for token in ask.all("exposure") if ask.all("status", "country") else ():
        return token, "chain", TIES
    for token in ask.all("both", "compare") if ask.parties[1:] else ():
        return token, "role", TIES
    return None


def _is_past(ask: Question) -> bool:
    if any(
        is_among(t, "past") or t.tag == "past" or (t.tag == "verb" and "过" in t.text)
        for t in ask.tokens
    ):
        return True
    ended = any(
        token.text.endswith("ed") or is_among(token, "past_verbs") for token in ask.all("verb")
    )
    return ended and not ask.all("be", "does")


def set_question(ask: Question) -> Reading:
    if not ask.all(*RELATIONS, "depend") and (implied := _implied_relation(ask)):
        cue, tag, links = implied
        ask.tokens.insert(ask.tokens.index(cue) + 1, replace(cue, tag=tag, value=links))
    for token in ask.all("fifty"):
        # Beside other relations, the rule is one more way of saying "blocked".
        if token.value == "rule" and ask.all("status"):
            ask.remove(
                [token, *[t for t in ask.all("to", "by", "through") if ask.beside(t, 1) == "fifty"]]
            )
        elif token.value == "rule":
            token.tag, token.value = "status", Sanctions(blocking_only=True)
    if ask.parties and not ask.all(*RELATIONS, "depend", "under"):
        raise Unsure("ask_what", text=ask.all("party")[0].text)
    for clause in ask.clauses():
        # "Is Acme sanctioned, and who lends to it?"
        alone = tagged(clause, "party", "it") and not tagged(
            clause, *RELATIONS, *HEADS, "under", "wh"
        )
        if alone and tagged(clause, "status"):
            raise misfit(*tagged(clause, "status"), *ask.all(*RELATIONS)[:1])
    past, relations = _is_past(ask), ask.all(*RELATIONS)
    group = ask.group()
    if group.names:
        # A "yes" to a negative claim would be misread, and "the same" asks about two alike.
        several = len(group.names) > 1 and not group.any_name and not ask.all("wh")
        if several or group.unless or (ask.build.pairs == "both" and len(ask.parties) == 2):
            raise misfit(*relations)
        return Reading("verification", _claim(ask, group), past=past)
    members = ask.build.members(group, asked=True)
    return Reading(
        next((kind for op, kind in _KINDS.items() if ask.build.has(op)), "neighbours"), members
    )


def _claim(ask: Question, group: Group) -> str:
    build = ask.build
    if len(group.names) == len(group.ties) == 1 and group.tests <= {COMPANY} and not group.choices:
        (tie,) = group.ties
        other = tie.other
        if other and other.only_names and len(other.names) == 1:
            if other.names == group.names:
                raise misfit(*ask.all("party"))
            if not (tie.ultimate and tie.links == OWNERS):
                inputs = (build.seed(group.names[0]), build.seed(other.names[0]))
                return build.add(plan.Confirm(inputs=inputs, reach=build.reach(tie)))
    build.pairs = build.pairs or "both"
    return build.members(group)
