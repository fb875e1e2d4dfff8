"""Everyday words that turn a question into one that plans cannot express.

"Are all its suppliers sanctioned?" is not "are any", and "who was added to the list in 2024?" is
not "who was on it". Each is harmless elsewhere, so each is judged where it stands.
"""

from collections.abc import Callable

from fintrace.investigate.rules.senses import Place
from fintrace.investigate.rules.tokens import HEADS, MODIFIERS, RELATIONS, Token, tagged
from fintrace.investigate.rules.vocabulary import is_among

_AUXILIARIES = ("be", "does", "past", "have")


def is_yes_or_no(tokens: list[Token]) -> bool:
    opening = tagged(tokens[:1], *_AUXILIARIES) and tokens[0].text.isascii()
    return not tagged(tokens, "wh") and bool(opening or any(is_among(t, "asks_if") for t in tokens))


def _universal(at: Place) -> bool:
    if not (is_among(at.word, "all") and is_yes_or_no(at.tokens)):
        return False
    # "Do they all buy from one firm?" and 有没有都…的 look for one party that many share.
    if tagged(at.tokens, "bottleneck", "single", "most", "timeline", "spread"):
        return False
    shares = any(token.tag == "both" and not is_among(token, "all") for token in at.tokens)
    if at.word.text.isascii():
        return at.index == 1 and not shares
    return (
        not shares and not tagged(at.behind, "have") and at.next.tag in ("be", "status", "to", "by")
    )


def _exclusive(at: Place) -> bool:
    """ "The only supplier", "only supplies Acme", "only because"; but not "only Russian ones"."""
    if at.word.tag != "only" or tagged(at.tokens[at.index :], "neg"):
        return False
    coverb = at.tag(1) == "to" and not at.next.text.isascii() and at.tag(2) == "party"
    object_only = at.tag(1) == "party" and bool(tagged(at.behind[-2:], "verb"))
    definite = at.tag(-1) in ("article", "poss") and at.tag(1) in RELATIONS
    return at.tag(1) in ("verb", "through") or coverb or object_only or definite


def _counted(at: Place) -> bool:
    """ "Has two Hungarian suppliers"."""
    return is_among(at.word, "two") and at.tag(-1) == "have" and at.tag(1) in (*HEADS, *MODIFIERS)


def _dated_change(at: Place) -> bool:
    """ "Incorporated after 2015", "added to the list in 2024"."""
    if is_among(at.word, "founded") and at.tag(1) == "date":
        return True
    periods = [
        token for token in tagged(at.tokens, "date") if token.value and not token.value.point
    ]
    return bool(periods) and is_among(at.word, "added") and not tagged(at.tokens, "timeline")


def _relative_time(at: Place) -> bool:
    """ "Before Acme's default"."""
    return is_among(at.word, "before") and bool(tagged(at.tokens, "event", "spread", "timeline"))


def _sells_a_stake(at: Place) -> bool:
    trades = at.word.tag == "verb" and at.word.value[0].relation == "supplies"
    return trades and any(is_among(t, "stakes") for t in at.tokens[at.index + 1 : at.index + 5])


_TESTS: tuple[Callable[[Place], bool], ...] = (
    _universal,
    _exclusive,
    _counted,
    _dated_change,
    _relative_time,
    _sells_a_stake,
)


def beyond_plans(tokens: list[Token]) -> list[Token]:
    places = (Place(tokens, index) for index in range(len(tokens)))
    return [at.word for at in places if at.word.tag == "beyond" or any(test(at) for test in _TESTS)]
