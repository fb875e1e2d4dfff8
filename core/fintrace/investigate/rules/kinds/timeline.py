"""What happened to some parties."""

from fintrace.investigate import plan
from fintrace.investigate.rules.kinds.question import CONDITIONS, Question, Reading
from fintrace.investigate.rules.tokens import RELATIONS, misfit
from fintrace.investigate.rules.vocabulary import is_among


def timeline(ask: Question) -> Reading | None:
    if len(ask.parties) == 2 and ask.all("verb", "role", "tie") and not ask.all("event"):
        ask.drop("timeline")  # "Did the investment really happen?" checks a claim
    if ask.all("news", "timeline"):
        ask.remove([token for token in ask.all("tie") if is_among(token, "concerning")])
    single = len(ask.parties) == 1
    alone = single and not ask.all(*RELATIONS, "tie", "ultimate", "fifty", "ownership")
    asks_when = ask.all("when") and (ask.chinese or ask.tokens[0].tag == "when")
    cues = ask.all("timeline", "event")
    if not cues and not (alone and (asks_when or (ask.all("news") and not ask.all("status")))):
        if single and not ask.all("status", "fifty"):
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
    build = ask.build
    if ask.all(*RELATIONS):
        build.pairs = build.pairs or "each"
        members = build.members(ask.group())
    else:
        ask.drop_types("company", "person")
        ask.refuse(*CONDITIONS, "neg", "depth", "between", "both", "most", "more")
        members = build.union([build.seed(party.id) for party in ask.parties])
    step = plan.Events(inputs=(members,), types=tuple(dict.fromkeys(types)))
    return Reading("timeline", build.add(step))
