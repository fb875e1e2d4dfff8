"""Tells the words that may be passed over from those that may be a condition.

A condition stands in few places: before the noun that it narrows, after it in the same clause,
behind a preposition, or in a clause of its own that follows the question. A word that we do not
know is passed over only well away from these, and the reading then says so.
"""

import re
from itertools import groupby

from fintrace.investigate.rules.tokens import (
    HEADS,
    MODIFIERS,
    PAUSES,
    RELATIONS,
    Token,
    tag_at,
    tagged,
)
from fintrace.investigate.rules.vocabulary import is_among

_VAGUE = ("unknown", "context", "narrowing")
_QUIET = ("filler", "article", "our", "date", "ever", "now", "purpose", "says")
_CUES = ("tie", "path", "status", "news", "timeline", "spread", "fifty", "event")
_ATTACHING = ("to", "with", "through", "by", "of", "except", "only", "poss", "its", "or", "and")


def pass_over(tokens: list[Token]) -> list[Token]:
    """Turn harmless words into filler, and return the unknown ones among them."""
    for index, token in enumerate(tokens):
        if token.tag == "role" and _only_describes(tokens, index):
            token.tag = "filler"
    clauses = [list(run) for _, run in groupby(tokens, lambda token: token.clause)]
    for clause in clauses[:-1]:
        # "We lend to Acme" and 怀疑是关联方 are about the asker, not the graph.
        ours = any(is_among(token, "we") for token in clause[:1]) or is_among(clause[0], "suspect")
        if (
            ours
            and not tagged(clause, "wh", "noun", "type", *MODIFIERS)
            and len(tagged(clause, "party")) < 2
        ):
            elsewhere = [token for token in tokens if token.clause > clause[0].clause]
            verbs = (
                tagged(clause, "verb") if tagged(clause, "party") else tagged(clause, *RELATIONS)
            )
            for token in verbs if tagged(elsewhere, *RELATIONS, *_CUES, "ultimate") else ():
                token.tag = "filler"
    harmless = [
        token
        for position, clause in enumerate(clauses)
        if _sets_the_scene(clause, clauses[position + 1 :])
        for token in tagged(clause, *_VAGUE, "neg", "after")
    ]
    unknown = tagged(harmless, "unknown")
    for token in harmless:
        token.tag = "filler"
    about_a_set = tagged(tokens, *RELATIONS, "depend") or tagged(tokens, "noun", "type")
    for index, token in enumerate(tokens):
        if token.tag == "unknown" and not _is_figure_or_name(tokens, index):
            before, after = tag_at(tokens, index - 1), tag_at(tokens, index + 1)
            # "Enumerate the…": whatever opens a request like this is its verb.
            command = before in ("", "stop", "pause") and after in ("article", "wh", "our")
            if command or not (about_a_set or _is_attached(tokens, index)):
                unknown.append(token)
        # "Once you look through…" and 传过去 are not about the past.
        conjunction = is_among(token, "once") and tag_at(tokens, index + 1) not in (
            "verb",
            "be",
            "article",
            "filler",
        )
        opening = is_among(token, "once") and tag_at(tokens, index - 1) in ("", *PAUSES)
        if token.tag == "ever" and (
            conjunction or opening or tag_at(tokens, index - 1) == "spread"
        ):
            token.tag = "filler"
        # "Incorporated after 2015" is not about when the tie held.
        if is_among(token, "founded") and tag_at(tokens, index + 1) == "date":
            token.tag = "beyond"
    for token in unknown:
        token.tag = "filler"
    return sorted(unknown, key=lambda token: token.start)


def _only_describes(tokens: list[Token], index: int) -> bool:
    """ "Our borrower", "the client says", "supplier Acme": who someone is, not what is asked."""
    role = tokens[index]
    ahead = [token for token in tokens[index + 1 : index + 3] if token.tag != "filler"]
    behind = [t for t in tokens[max(index - 3, 0) : index] if t.tag not in ("narrowing", "context")]
    tags = [token.tag for token in behind]
    if tags[-1:] == ["our"] or tags[-2:] == ["our", "poss"]:
        return not role.text.endswith("s") or tag_at(ahead, 0) == "party"
    if "party" in tags[-2:] or "wh" in tags[-2:] or tags[-1:] in (["its"], ["their"]):
        return is_among(behind[-1], "this") and len(tagged(tokens, *RELATIONS, *_CUES)) > 1
    if tag_at(ahead, 0) == "says":
        return True
    beside = tag_at(tokens, index + 1) == "party" and tags[-1:] not in (["poss"], ["be"])
    if beside and role.text.isascii():
        return not role.text.endswith("s") and len(tagged(tokens, *RELATIONS, *_CUES)) > 1
    return beside and tokens[index + 1].start == role.end and tags[-1:] != ["status"]


def _is_figure_or_name(tokens: list[Token], index: int) -> bool:
    text = tokens[index].text
    opening = tag_at(tokens, index - 1) in ("", "stop", "pause")
    return bool(re.search(r"[\d<>=$€£¥]", text)) or (text[0].isupper() and not opening)


def _sets_the_scene(clause: list[Token], later: list[list[Token]]) -> bool:
    """A clause that says why the question is asked, and cannot also narrow it."""
    if tagged(clause, "wh", "only", "except", "except_behind", *RELATIONS, "among", "rel", "they"):
        return False
    if tagged(clause, "country", "type", "noun", "status", "beyond") or any(
        token.tag == "unknown" and _is_figure_or_name(clause, index) and not token.text.isupper()
        for index, token in enumerate(clause)
    ):
        return False
    opens = any(tagged(each, "wh", *RELATIONS, *_CUES, "ultimate", "bottleneck") for each in later)
    if tagged(clause, "purpose"):
        return opens or not tagged(clause, "party", *_CUES)
    # "For lithium, …" and 电池方面 set a topic; "I am chasing a tip" is a sentence of its own.
    topic = clause[0].tag in ("to", "of", "with") or any(is_among(t, "topic") for t in clause)
    spoken = tagged(clause, "says", "context") or any(is_among(t, "speaker") for t in clause)
    return opens and bool(spoken) and not topic and not tagged(clause, *_CUES)


def _is_attached(tokens: list[Token], index: int) -> bool:
    """ "Through offshore firms", "Acme's factory", "financial links", or a clause to itself."""
    clause = [t for t in tokens if t.clause == tokens[index].clause]
    place = clause.index(tokens[index])
    behind = [t for t in clause[:place] if t.tag not in (*_VAGUE, "article")]
    if len(tagged(clause, "unknown")) > 1 and tokens[index].text.isascii():
        return True
    ahead = [t for t in clause[place + 1 :] if t.tag not in (*_VAGUE, "poss")]
    if behind and (behind[-1].tag in _ATTACHING or is_among(behind[-1], "topic")):
        return True
    if ahead and (
        ahead[0].tag in (*_CUES, "or", "and", "among", "between") or is_among(ahead[0], "topic")
    ):
        return True
    touches_name = any(
        party.end == tokens[index].start or party.start == tokens[index].end
        for party in tagged(clause, "party")
    )
    lone = len(tagged(tokens, "party")) < 2 and not tagged(clause, "status", "fifty", "timeline")
    run = len(tagged(clause, "unknown"))
    return lone or not tagged(clause, "party", *_CUES) or run > 2 or (touches_name and run > 1)


def conditions_among(tokens: list[Token]) -> list[Token]:
    """Known words that are harmless in passing, but here may narrow the parties asked for."""
    spoken = [token for token in tokens if token.tag not in _QUIET]
    ranking = tagged(tokens, "bottleneck", "most")
    is_claim = not tagged(tokens, "wh") and len({t.text for t in tagged(tokens, "party")}) > 1
    found = []
    for token in tagged(spoken, "context", "narrowing"):
        behind = [t for t in spoken if t.clause == token.clause and t.start < token.start]
        if ranking:
            # "The main bottleneck" is what is asked; "Acme's main suppliers" is not.
            narrows = _touches_head(tokens, token) and tag_at(behind, len(behind) - 1) in (
                "party",
                "poss",
            )
        elif token.tag == "narrowing":
            narrows = bool(tagged(spoken, *RELATIONS))
        else:
            heads = tagged(behind, *HEADS, "verb")
            after = behind[behind.index(heads[0]) + 1 :] if heads else []
            describes = tagged(after, "rel", "be", "have", "with", "wh", "neg", "among")
            # "Buys from Acme on credit", but not "for the audit".
            describes += [
                t for t in after[-1:] if t.tag == "to" and t.text != "for" and t.text.isascii()
            ]
            narrows = _touches_head(tokens, token) or (bool(describes) and not is_claim)
        found += [token] if narrows else []
    return found


def _touches_head(tokens: list[Token], token: Token) -> bool:
    """ "Audit suppliers", but not "for the audit the suppliers"."""
    for later in tokens[tokens.index(token) + 1 :]:
        if later.tag not in (*_VAGUE, "poss", "country", "status", "depth"):
            return later.tag in HEADS
    return False
