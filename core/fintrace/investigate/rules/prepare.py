"""Readies words for the grammar: depths join their relations, and pronouns their names."""

from dataclasses import replace
from itertools import groupby, pairwise

from fintrace.graph import ontology
from fintrace.investigate.rules.meaning import Tie
from fintrace.investigate.rules.tokens import (
    HEADS,
    MODIFIERS,
    PAUSES,
    RELATIONS,
    Token,
    misfit,
    tag_at,
    tagged,
)
from fintrace.investigate.rules.vocabulary import is_among

_TELLING = (*RELATIONS, "party", "country", "status", "type", "neg", "except", "except_behind")
_USED_UP = ("depth", "ultimate", "does", "also", "both", "each")


def prepare(tokens: list[Token], *, chinese: bool) -> list[Token]:
    tokens = [replace(token) for token in tokens]
    for token in tagged(tokens, *RELATIONS):
        tie = Tie(token.value, chain=token.tag == "chain", verb=token.tag == "verb")
        token.value = replace(tie, text=token.text, majority=is_among(token, "majority"))
    for index, token in enumerate(tokens):
        if token.tag in ("depth", "ultimate"):
            _deepen(_deepened_by(tokens, index), token)
        elif token.tag == "verb":
            _refuse_participle(tokens, index)
    tokens = _without_restatements(tokens)
    _mark_joins(tokens)
    for token in tagged(tokens, "its"):
        # "For each supplier of Acme, its owners".
        if any(each.clause < token.clause and is_among(each, "every") for each in tokens):
            token.tag = "their"
    for before, token in pairwise(tokens):
        # "Anyone who…" asks nothing.
        if (
            token.tag == "wh"
            and before.tag in HEADS
            and not chinese
            and token.start - before.end < 2
        ):
            token.tag = "rel"
    for token in tagged(tokens, "past"):
        token.tag = "be" if is_among(token, "was") else "does"
    tokens = _resolve_pronouns([token for token in tokens if token.tag not in _USED_UP], chinese)
    clauses = (list(run) for _, run in groupby(tokens, lambda token: token.clause))
    return [token for clause in clauses if _tells(clause) for token in clause]


def _relation(token: Token) -> str:
    tie: Tie = token.value
    return tie.links[0].relation


def _tells(clause: list[Token]) -> bool:
    """ "And which are they?" adds nothing, nor does "Acme" said again."""
    return any(not t.repeated and t.value != "company" for t in tagged(clause, *_TELLING))


def _refuse_participle(tokens: list[Token], index: int) -> None:
    """ "Russian-owned firms" would read as Russians who own firms."""
    modified = (
        tag_at(tokens, index - 1) in ("country", "status") and tag_at(tokens, index - 2) != "to"
    )
    if (
        modified
        and tokens[index].text.endswith("ed")
        and tag_at(tokens, index + 1) not in ("by", "to")
    ):
        raise misfit(*tokens[index - 1 : index + 1])


def _deepened_by(tokens: list[Token], index: int) -> Token:
    """The relation that a depth, or "ultimate", is about."""
    word, relations = tokens[index], tagged(tokens, *RELATIONS)
    if word.tag == "ultimate":
        relations = [token for token in relations if _relation(token) == ontology.OWNS] or relations
    if not relations:
        raise misfit(word)
    ahead = next(
        (t for t in tokens[index + 1 :] if t.tag not in (*MODIFIERS, "poss", "type", "non")), None
    )
    adverb = word.tag == "ultimate" or word.value.high in (1, None)
    if ahead and ahead in relations and (ahead.tag != "verb" or adverb):
        return ahead
    roles = [token for token in relations if token.tag != "verb"]
    behind = [token for token in roles if token.start < word.start and token.clause == word.clause]
    if behind and not (adverb and tag_at(tokens, index - 1) == "verb"):
        # In "the owners of Acme's suppliers within 3 tiers", the nearest.
        return behind[-1]
    return min(relations if adverb else roles or relations, key=lambda t: abs(t.start - word.start))


def _deepen(relation: Token, word: Token) -> None:
    tie: Tie = relation.value
    if word.tag == "ultimate":
        relation.value = replace(tie, ultimate=True)
    elif not (tie.tiers and tie.tiers.high):
        relation.value = replace(tie, tiers=word.value)
    elif word.value.high and tie.tiers != word.value:
        raise misfit(relation, word)


def _without_restatements(tokens: list[Token]) -> list[Token]:
    """ "Put money in as an investor" and "finances it with loans" name one relation twice."""
    kept: list[Token] = []
    for index, token in enumerate(tokens):
        if token.tag not in RELATIONS:
            kept.append(token)
            continue
        earlier, later = (
            [other for other in tagged(side, *RELATIONS) if _relation(other) == _relation(token)]
            for side in (kept, tokens[index + 1 :])
        )
        capacity = token.tag == "role" and tagged(kept, "verb") and is_among(kept[-1], "as")
        if capacity and not earlier:
            raise misfit(token)  # "funded by Acme as an investor"
        means = is_among(token, "instruments") and earlier and earlier[-1].text != token.text
        topic = is_among(token, "borrows") and any(
            t.clause == token.clause for t in tagged(later, "verb")
        )
        if not (capacity or means or topic):
            kept.append(token)
        elif not topic and kept[-1].tag in ("be", "with", "through"):
            kept.pop()
    return kept


def _mark_joins(tokens: list[Token]) -> None:
    """Under "both", an "and" joins conditions on the same parties rather than two lists."""
    both, also = tagged(tokens, "both"), bool(tagged(tokens, "also", "both"))
    for index, token in enumerate(tokens):
        token.also = also
        if token.tag in ("and", "slash") and both:
            token.tag = "as_well"
        if [each.tag for each in tokens[index - 1 : index + 2]] != ["both", "with", "party"]:
            continue
        # "Acme has in common with Beta" is "Acme and Beta have in common".
        start = index - 1 - (tag_at(tokens, index - 2) == "have")
        if tag_at(tokens, start - 1) == "party":
            token.tag = "as_well"
            tokens[start : index + 2] = [*tokens[index : index + 2], *tokens[start:index]]


def _resolve_pronouns(tokens: list[Token], chinese: bool) -> list[Token]:
    """ "It" is the last party named. "They" are the last set, else the parties named."""
    resolved: list[Token] = []
    for index, token in enumerate(tokens):
        named = [each for each in tagged(resolved, "party") if not each.repeated]
        after_a_set, before = tagged(resolved, *RELATIONS), tag_at(tokens, index - 1)
        singular, possessive = token.tag in ("it", "its"), token.tag in ("its", "their")
        if token.tag == "party":
            token.repeated = any(each.value.id == token.value.id for each in named)
        if token.tag == "their" and after_a_set and before in ("with", "have", "neg", "of"):
            continue
        # In ……中，其股东, the pronoun is each member of the set.
        distributive = (
            chinese and token.tag == "its" and after_a_set and before in ("among", *PAUSES)
        )
        if distributive or not (singular or (token.tag in ("they", "their") and not after_a_set)):
            resolved.append(token)
        elif named and (possessive or before != "party"):
            for position, party in enumerate(named[-1:] if singular else named):
                resolved += [replace(token, tag="as_well")] if position else []
                resolved.append(replace(token, tag="party", value=party.value, repeated=True))
            resolved += [replace(token, tag="poss")] if possessive else []
    return resolved
