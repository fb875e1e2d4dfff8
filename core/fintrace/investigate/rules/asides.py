"""Tells the words that may be passed over from those that may be a condition.

A word that we do not know is passed over in two places only, and the reading then says so: as the
verb that opens a request, and in a clause that says why the question is asked.
"""

import re
from itertools import groupby

from fintrace.investigate.rules.tokens import (
    HEADS,
    MODIFIERS,
    PASSING,
    PAUSES,
    RELATIONS,
    Token,
    tag_at,
    tagged,
)
from fintrace.investigate.rules.vocabulary import is_among

_VAGUE = ("unknown", "context", "narrowing")
_CUES = ("tie", "path", "status", "news", "timeline", "spread", "fifty", "event")
_ASKS = ("wh", *RELATIONS, *_CUES, "ultimate", "bottleneck")
_LIMITS = ("only", "except", "except_behind", "among", "rel", "after", "beyond")
_NARROWS = (*_LIMITS, *RELATIONS, *HEADS, "wh", "country", "status", "they")
# After a noun, these begin something that is said of it.
_DESCRIBES = ("rel", "be", "have", "with", "wh", "neg", "among")


def pass_over(tokens: list[Token]) -> list[Token]:
    """Turn harmless words into filler, and return the unknown ones among them."""
    for index, token in enumerate(tokens):
        if _only_describes(tokens, index) or _is_not_about_time(tokens, index):
            token.tag = "filler"
    harmless = []
    for _, run in groupby(tokens, lambda token: token.clause):
        clause = list(run)
        goes_on = bool(tagged([t for t in tokens if t.clause > clause[0].clause], *_ASKS))
        for token in _askers_own_ties(clause) if goes_on else ():
            token.tag = "filler"
        if _sets_the_scene(clause, goes_on):
            harmless += tagged(clause, *_VAGUE, "neg")
    if tag_at(tokens, 0) == "unknown" and tag_at(tokens, 1) in ("article", "wh", "our"):
        harmless += [token for token in tokens[:1] if token.text.isalpha()]
    unknown = sorted(set(tagged(harmless, "unknown")), key=lambda token: token.start)
    for token in harmless:
        token.tag = "filler"
    return unknown


def _only_describes(tokens: list[Token], index: int) -> bool:
    """ "Our borrower", "the client says", "supplier Acme": who someone is, not what is asked."""
    role = tokens[index]
    if role.tag != "role":
        return False
    ahead = [token for token in tokens[index + 1 : index + 3] if token.tag != "filler"]
    behind = [t for t in tokens[max(index - 3, 0) : index] if t.tag not in _VAGUE]
    tags = [token.tag for token in behind]
    singular, asks_more = not role.text.endswith("s"), len(tagged(tokens, *RELATIONS, *_CUES)) > 1
    if tags[-1:] == ["our"] or tags[-2:] == ["our", "poss"]:
        return singular or tag_at(ahead, 0) == "party"
    if {"party", "wh"} & set(tags[-2:]) or tags[-1:] in (["its"], ["their"]):
        return is_among(behind[-1], "this") and asks_more
    if tag_at(ahead, 0) == "says":
        return True
    if tag_at(tokens, index + 1) != "party" or tags[-1:] in (["poss"], ["be"], ["status"]):
        return False
    return singular and asks_more if role.text.isascii() else tokens[index + 1].start == role.end


def _is_not_about_time(tokens: list[Token], index: int) -> bool:
    """ "Once you look through…" and 传过去 do not mean "ever"."""
    before, after = tag_at(tokens, index - 1), tag_at(tokens, index + 1)
    adverb = before not in ("", *PAUSES) and after in ("verb", "be", "article", "filler")
    once = is_among(tokens[index], "once") and not adverb
    return tokens[index].tag == "ever" and (once or before == "spread")


def _askers_own_ties(clause: list[Token]) -> list[Token]:
    """ "We lend to Acme" and 怀疑是关联方 are about the asker, not the graph."""
    parties = tagged(clause, "party")
    if (
        not is_among(clause[0], "we")
        or parties[1:]
        or tagged(clause, "wh", "noun", "type", *MODIFIERS)
    ):
        return []
    return tagged(clause, "verb") if parties else tagged(clause, *RELATIONS)


def _sets_the_scene(clause: list[Token], goes_on: bool) -> bool:
    """A clause that says why the question is asked, and cannot also narrow it."""
    unknown = [token.text for token in tagged(clause, "unknown")]
    names = [text for text in unknown if text.istitle() and text != clause[0].text]
    if tagged(clause, *_NARROWS) or names or re.search(r"[\d<>=$€£¥]", "".join(unknown)):
        return False
    if any(is_among(token, "supposing") for token in clause):
        return False
    if tagged(clause, "purpose"):
        return goes_on or not tagged(clause, "party", *_CUES)
    # "For lithium, …", "I need lithium" and 电池方面 set a topic; "I am chasing a tip" does not.
    topic = clause[0].tag in ("to", "of", "with") or any(is_among(t, "topic") for t in clause)
    spoken = tagged(clause, "says") or any(is_among(token, "speaker") for token in clause)
    return goes_on and bool(spoken) and not topic and not tagged(clause, *_CUES)


def conditions_among(tokens: list[Token]) -> list[Token]:
    """Known words that are harmless in passing, but here may narrow the parties asked for."""
    return [token for token in tagged(tokens, "context", "narrowing") if _narrows(tokens, token)]


def _narrows(tokens: list[Token], word: Token) -> bool:
    behind = [t for t in tokens[: tokens.index(word)] if t.clause == word.clause]
    behind = [token for token in behind if token.tag not in (*PASSING, "purpose", "says")]
    # "Audit suppliers", but not "for the audit the suppliers".
    ahead = (t.tag for t in tokens[tokens.index(word) + 1 :])
    adjective = next((t for t in ahead if t not in (*_VAGUE, "poss", *MODIFIERS)), "") in HEADS
    if tagged(tokens, "bottleneck", "most"):
        # "The main bottleneck" is what is asked; "Acme's main suppliers" is not.
        return adjective and bool(tagged(behind[-1:], "party", "poss"))
    if word.tag == "narrowing":
        return bool(tagged(tokens, *RELATIONS) or (adjective and tagged(tokens, "wh", "spread")))
    if adjective or (tagged(behind, "only") and tagged(behind, *HEADS, *_CUES)):
        return True
    heads = tagged(behind, *HEADS, "verb")
    said = behind[behind.index(heads[0]) + 1 :] if heads else []
    # "Buys from Acme on credit", but not "for the audit".
    attached = [t for t in tagged(said[-1:], "to") if t.text.isascii() and t.text != "for"]
    is_claim = not tagged(tokens, "wh") and len({t.text for t in tagged(tokens, "party")}) > 1
    return bool(tagged(said, *_DESCRIBES) or attached) and not is_claim
