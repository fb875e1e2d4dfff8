"""Questions about what happened, and about whom it reached."""

from dataclasses import replace

from fintrace.investigate import plan
from fintrace.investigate.plan import DEFAULT_DEPTH, MAX_DEPTH, Link
from fintrace.investigate.rules.kinds.question import CONDITIONS, CUES, Question, Reading
from fintrace.investigate.rules.tokens import RELATIONS, Token, misfit
from fintrace.investigate.rules.vocabulary import is_among


def _is_about_a_shock(ask: Question) -> bool:
    if any(party.type == "policy" for party in ask.parties):
        return bool(ask.all("spread")) or not ask.all("timeline", "news")
    if ask.all("event"):
        return bool(ask.all("spread", "after", "exposure", "path", "tie") or ask.parties[1:])
    cues = ask.all("spread")
    # "Is Acme affected by sanctions?" and "sanctions hits" are about status.
    if not cues or (ask.all("status", "fifty") and len(ask.parties) < 2):
        return False
    if not all(is_among(token, "weak_spread") for token in cues):
        return True
    if ask.parties[1:] and not ask.all(*RELATIONS):
        cues[0].tag = "tie"  # "Can Acme be reached from Beta?"
        return False
    return not ask.all("tie", "ultimate", *RELATIONS)


def _source(ask: Question) -> Token:
    """The party from which a shock sets out."""
    parties, events = ask.all("party"), ask.all("event")
    if events:
        # "Acme's default" lies a little nearer than "the default at Acme".
        start = events[0].start
        return min(
            parties, key=lambda t: start - t.end if t.start < start else t.start - events[0].end + 3
        )
    for token in parties:
        if token.value.type == "policy":
            return token
    for token in parties:
        before = ask.tokens[: ask.tokens.index(token)][-1:]
        if before and (before[0].tag == "by" or is_among(before[0], "from")):
            return token
    return parties[0]


def propagation(question: Question) -> Reading | None:
    ask, build = question, question.build
    if not ask.parties or not _is_about_a_shock(ask):
        return None
    ask.refuse_second_question(ask.all("spread", "after"))
    source, events = _source(ask), {token.value for token in ask.all("event")}
    others = [party for party in ask.parties if party.id != source.value.id]
    if len(events) > 1:
        raise misfit(*ask.all("event"))
    before = ask.tokens[: ask.tokens.index(source)][-1:]
    if before and not (events or others or source.value.type == "policy"):
        if before[0].tag in ("spread", "to") and not is_among(before[0], "from"):
            # "What affects Acme?" looks the other way, at recorded effects.
            cue = ask.all("spread")[0]
            cue.tag, cue.value = "verb", (Link(relation="affects"),)
            return None
    channels = ask.channels()
    via = tuple(dict.fromkeys(link.relation for token in channels for link in token.value))
    mentions = [token for token in ask.all("party") if token.value.id == source.value.id]
    marks = [
        t
        for t in ask.all("poss", "by", "of", "to")
        if any(ask.tokens[ask.tokens.index(m) + n :][:1] == [t] for m in mentions for n in (-1, 1))
    ]
    ask.remove([*channels, *mentions, *marks])
    ask.drop(
        "event",
        "halt",
        "timeline",
        "risky",
        "ultimate",
        "it",
        "its",
        "they",
        "their",
        "most",
        "through",
        *CUES,
    )
    if not others:
        ask.drop("chain")  # "downstream effects"

    def spread(depth: int, *targets: str) -> str:
        inputs = (build.seed(source.value.id), *targets)
        event = next(iter(events), None)
        return build.add(plan.Spread(inputs=inputs, event=event, via=via, max_hops=depth))

    if len(others) == 1 and not ask.all(*RELATIONS, "except", "except_behind"):
        ask.drop_types("company")
        ask.refuse(*CONDITIONS, "neg")
        return Reading("propagation", spread(ask.take_depth(MAX_DEPTH), build.seed(others[0].id)))
    if others and ask.all(*RELATIONS):
        reached = spread(build.hops(None, MAX_DEPTH)[1])
    else:
        reached = spread(ask.take_depth(DEFAULT_DEPTH))
    if not others and ask.all(*RELATIONS):
        # "Acme defaulted: which lenders were hit?"
        ask.tokens[:0] = [replace(source, clause=-1), replace(source, tag="pause", clause=-1)]
    # A negation whose verb was the cue: "which of its suppliers are not affected?"
    ask.refuse("neg") if ask.all("neg") and ask.beside(ask.all("neg")[-1], 1) not in (
        "to",
        "country",
        "status",
    ) else None
    ask.drop("by") if not ask.all("verb") else None
    narrowed = ask.all("party", "country", "status") or [
        t for t in ask.all("type") if t.value != "company"
    ]
    return Reading("propagation", build.members(ask.group(), reached) if narrowed else reached)


def timeline(question: Question) -> Reading | None:
    ask = question
    if len(ask.parties) == 2 and ask.all("verb", "role", "tie") and not ask.all("event"):
        ask.drop("timeline")  # "Did the investment really happen?" checks a claim
    ask.remove(
        [t for t in ask.all("tie") if is_among(t, "concerning") and ask.all("news", "timeline")]
    )
    alone = len(ask.parties) == 1 and not ask.all(
        *RELATIONS, "tie", "ultimate", "fifty", "ownership"
    )
    hinted = alone and (ask.all("when") or (ask.all("news") and not ask.all("status")))
    cues = ask.all("timeline", "event")
    if not (cues or hinted):
        if len(ask.parties) == 1 and not ask.all("status", "fifty"):
            ask.refuse("news")
        return None
    ask.refuse_second_question(cues)
    types = [token.value for token in ask.all("event")]
    if alone and ask.all("status"):
        types.append("sanction")
        ask.drop("status")
    if ask.all("event") and ask.all(*RELATIONS) and not ask.all("timeline", "news"):
        raise misfit(*ask.all("event"))  # "which suppliers defaulted" asks for parties
    ask.drop("timeline", "event", "wh", "after", "risky", "through")
    if ask.all(*RELATIONS):
        ask.build.pairs = ask.build.pairs or "each"
        members = ask.build.members(ask.group())
    else:
        ask.drop_types("company", "person")
        ask.refuse(*CONDITIONS, "neg", "depth", "between", "both", "most", "more")
        members = ask.build.union([ask.build.seed(party.id) for party in ask.parties])
    step = plan.Events(inputs=(members,), types=tuple(dict.fromkeys(types)))
    return Reading("timeline", ask.build.add(step))
