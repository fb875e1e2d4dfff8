"""How two named parties are connected."""

from fintrace.investigate import plan
from fintrace.investigate.plan import MAX_DEPTH, Reach
from fintrace.investigate.rules.kinds.question import CONDITIONS, TIES, Question, Reading
from fintrace.investigate.rules.meaning import is_mutual
from fintrace.investigate.rules.tokens import RELATIONS, misfit


def connection(ask: Question) -> Reading | None:
    if len(ask.parties) > 2 and ask.all("tie") and not ask.all(*RELATIONS):
        ask.refuse("except", "except_behind", "neg", "through")  # "other than through Beta"
    if len(ask.parties) != 2 or ask.all("status", "fifty", "compare"):
        return None
    ask.refuse_second_question(ask.all("tie"))
    channels = ask.channels()
    relations = [token for token in ask.all(*RELATIONS) if token not in channels]
    if any(token.value != TIES for token in relations):
        return None
    if not (relations or ask.all("tie", "path", "between", "through", "depth")):
        return None
    if not ask.all("between", "path") and (
        ask.all("ultimate") or (ask.all("both") and ask.all("wh", "noun", "type"))
    ):
        return None  # "Who is linked to both?" asks for a set
    links = tuple(dict.fromkeys(link for token in channels for link in token.value))
    if links and links != TIES and is_mutual(links):
        return None  # 合作关系 is a claim of partnership
    ask.drop_types("company", "person")
    ask.refuse(*CONDITIONS, "most", "more", "risky")
    for token in ask.all("neg"):
        if ask.beside(token, 1) in ("through", "depth"):
            raise misfit(token)
    first, second = (ask.build.seed(party.id) for party in ask.parties)
    reach = Reach(links=links or TIES, max_hops=ask.take_depth(MAX_DEPTH))
    return Reading("connection", ask.build.add(plan.Connect(inputs=(first, second), reach=reach)))
