"""Whom a policy or an event reaches, and how."""

from dataclasses import replace

from fintrace.investigate import plan
from fintrace.investigate.plan import DEFAULT_DEPTH, MAX_DEPTH, Link
from fintrace.investigate.rules.kinds.question import CONDITIONS, CUES, PRONOUNS, Question, Reading
from fintrace.investigate.rules.tokens import HEADS, RELATIONS, Token, misfit
from fintrace.investigate.rules.vocabulary import is_among

_SAID_OF_THE_SHOCK = ("event", "halt", "timeline", "risky", "ultimate", "most", "through")


def _is_about_a_shock(ask: Question) -> bool:
    cues, pair = ask.all("spread"), len(ask.parties) > 1
    if any(party.type == "policy" for party in ask.parties):
        connects = pair and ask.all("tie") and not ask.all("by")
        return bool(cues) or not (connects or ask.all("timeline", "news"))
    if ask.all("event"):
        return bool(cues or pair or ask.all("after", "exposure", "path", "tie"))
    if not cues:
        return pair and bool(ask.all("exposure")) and not ask.all(*RELATIONS, "status", "more")
    # "Who is affected by the sanctions on Acme?" names the shock.
    measures = [t for t in ask.all("status") if is_among(t, "sanctions")]
    strong = not all(is_among(token, "weak_spread") for token in cues)
    if strong and ask.all("wh") and not (pair or ask.all(*RELATIONS, "fifty")) and measures:
        ask.remove(measures)
    # "Is Acme affected by sanctions?" is about its status.
    if ask.all("fifty") or (ask.all("status") and not (pair or ask.all("noun", "type"))):
        return False
    if strong:
        return True
    if pair and ask.beside(cues[0], 1) == "to" and not ask.all(*RELATIONS):
        cues[0].tag = "tie"  # "Can Acme be reached from Beta?"
        return False
    return not ask.all("tie", "ultimate", "status") and (pair or not ask.all(*RELATIONS))


def _source(ask: Question) -> Token:
    """The party from which a shock sets out."""
    parties = ask.all("party")
    for event in ask.all("event")[:1]:
        # "Acme's default" lies a little nearer than "the default at Acme".
        gaps = {
            t: event.start - t.end if t.start < event.start else t.start - event.end + 3
            for t in parties
        }
        return min(parties, key=gaps.__getitem__)
    policies = [token for token in parties if token.value.type == "policy"]
    agents = [token for token in parties if ask.beside(token, -1) == "by"]
    agents += [
        t for t in parties if _follows(ask, t, "from") and ask.beside(t, -2) not in (*HEADS, "wh")
    ]
    exposing = [token for token in parties if "exposure" in (ask.beside(token, -n) for n in (1, 2))]
    return (policies or agents or exposing or parties)[0]


def _follows(ask: Question, token: Token, shade: str) -> bool:
    return any(is_among(word, shade) for word in ask.tokens[: ask.tokens.index(token)][-1:])


def _looks_upstream(ask: Question, source: Token) -> bool:
    """ "What affects Acme?" asks for recorded effects on it."""
    alone = len(ask.parties) == 1 and not ask.all("event") and source.value.type != "policy"
    acted_on = ask.beside(source, -1) in ("spread", "to") and not _follows(ask, source, "from")
    acted_on &= not ask.all("by") and not ask.chinese
    return alone and acted_on


def propagation(ask: Question) -> Reading | None:
    if not ask.parties or not _is_about_a_shock(ask):
        return None
    ask.refuse_second_question(ask.all("spread", "after"))
    build, source, events = ask.build, _source(ask), {t.value for t in ask.all("event")}
    if len(events) > 1:
        raise misfit(*ask.all("event"))
    if _looks_upstream(ask, source):
        cue = ask.all("spread")[0]
        cue.tag, cue.value = "verb", (Link(relation="affects"),)
        return None
    channels = ask.channels()
    via = tuple(dict.fromkeys(link.relation for token in channels for link in token.value))
    for mention in (token for token in ask.all("party") if token.value.id == source.value.id):
        index = ask.tokens.index(mention)
        around = ask.tokens[max(index - 1, 0) : index + 2]
        ask.remove([t for t in around if t is mention or t.tag in ("poss", "by", "of", "to")])
    ask.remove(channels)
    ask.drop(*_SAID_OF_THE_SHOCK, *PRONOUNS, *CUES)
    others = [party for party in ask.parties if party.id != source.value.id]
    if not others:
        ask.drop("chain")  # "downstream effects"

    def spread(depth: int, *targets: str) -> str:
        inputs, event = (build.seed(source.value.id), *targets), next(iter(events), None)
        return build.add(plan.Spread(inputs=inputs, event=event, via=via, max_hops=depth))

    roles = ask.all(*RELATIONS)
    if len(others) == 1 and not (roles or ask.all("except", "except_behind")):
        ask.drop_types("company")
        ask.refuse(*CONDITIONS, "neg")
        reached = spread(ask.take_depth(MAX_DEPTH), build.seed(others[0].id))
        return Reading("propagation", reached)
    reached = spread(
        build.hops(None, MAX_DEPTH)[1] if others and roles else ask.take_depth(DEFAULT_DEPTH)
    )
    if roles and not others:
        # "Acme defaulted: which lenders were hit?"
        ask.tokens[:0] = [replace(source, clause=-1), replace(source, tag="pause", clause=-1)]
    for token in ask.all("neg"):
        # Its verb was the cue: "which of its suppliers are not affected?"
        if ask.beside(token, 1) not in ("to", "country", "status"):
            raise misfit(token)
    if not ask.all("verb"):
        ask.drop("by")
    if ask.all("party", "country", "status") or any(t.value != "company" for t in ask.all("type")):
        reached = build.members(ask.group(), reached)
    return Reading("propagation", reached)
