"""Readies a question's words for the grammar: depths join their relations, pronouns their names."""

from dataclasses import replace
from itertools import groupby

from fintrace.investigate.rules.meaning import Tie
from fintrace.investigate.rules.tokens import PAUSES, RELATIONS, Token, misfit, tag_at, tagged
from fintrace.investigate.rules.vocabulary import is_among

_TELLING = (
    *RELATIONS,
    "party",
    "country",
    "status",
    "type",
    "neg",
    "non",
    "except",
    "except_behind",
)


def prepare(tokens: list[Token], *, chinese: bool) -> list[Token]:
    tokens = [replace(token) for token in tokens]
    for token in tagged(tokens, *RELATIONS):
        token.value = Tie(
            token.value, chain=token.tag == "chain", verb=token.tag == "verb", text=token.text
        )
    for index, token in enumerate(tokens):
        if token.tag in ("depth", "ultimate"):
            _deepen(_deepened_by(tokens, index), token)
    tokens = _without_restatements(tokens)
    _mark_joins(tokens)
    for token in tagged(tokens, "its"):
        # "For each supplier of Acme, its owners".
        if any(each.clause < token.clause for each in tagged(tokens, "each")):
            token.tag = "their"
    for token in tagged(tokens, "past"):
        token.tag = "be" if is_among(token, "was") else "does"
    dropped = ("depth", "ultimate", "does", "also", "both", "each")
    tokens = _resolve_pronouns([token for token in tokens if token.tag not in dropped], chinese)
    clauses = (list(run) for _, run in groupby(tokens, lambda token: token.clause))
    return [token for clause in clauses if _tells(clause) for token in clause]


def _tells(clause: list[Token]) -> bool:
    """ "And which are they?" adds nothing, nor does "Acme" said again."""
    return any(
        not token.repeated for token in tagged(clause, *_TELLING) if token.value != "company"
    )


def _deepened_by(tokens: list[Token], index: int) -> Token:
    """The relation that a depth, or "ultimate", is about."""
    word, relations = tokens[index], tagged(tokens, *RELATIONS)
    if word.tag == "ultimate":
        relations = [t for t in relations if t.value.links[0].relation == "owns"] or relations
    if not relations:
        raise misfit(word)
    ahead = next((t for t in tokens[index + 1 :] if t.tag not in _BEFORE_A_HEAD), None)
    adverb = word.tag == "ultimate" or word.value.high in (1, None)
    if ahead in relations and ahead and (ahead.tag != "verb" or adverb):
        return ahead
    roles = [token for token in relations if token.tag != "verb"]
    behind = [token for token in roles if token.start < word.start and token.clause == word.clause]
    if behind and not (adverb and tag_at(tokens, index - 1) == "verb"):
        # In "the owners of Acme's suppliers within 3 tiers", the nearest.
        return behind[-1]
    return min(relations if adverb else roles or relations, key=lambda t: abs(t.start - word.start))


_BEFORE_A_HEAD = ("poss", "country", "status", "type", "non", "depth", "ultimate")


def _deepen(relation: Token, word: Token) -> None:
    tie: Tie = relation.value
    if word.tag == "ultimate":
        relation.value = replace(tie, ultimate=True)
    elif tie.tiers and tie.tiers.high and word.value.high and tie.tiers != word.value:
        raise misfit(relation, word)
    elif not (tie.tiers and tie.tiers.high):
        relation.value = replace(tie, tiers=word.value)


def _without_restatements(tokens: list[Token]) -> list[Token]:
    """ "Put money in as an investor" and "finances it with loans" name one relation twice."""
    kept: list[Token] = []
    for token in tokens:
        earlier = tagged(kept, *RELATIONS) if token.tag in RELATIONS else []
        same = [t for t in earlier if t.value.links[0].relation == token.value.links[0].relation]
        capacity = token.tag == "role" and tagged(same, "verb") and kept[-1].text == "as"
        later = [
            t for t in tagged(tokens, "verb") if t.start > token.start and t.clause == token.clause
        ]
        if is_among(token, "borrows") and any(
            t.value.links[0].relation == "lends_to" for t in later
        ):
            continue
        if not (
            capacity or (same and is_among(token, "instruments") and same[-1].text != token.text)
        ):
            kept.append(token)
        elif kept[-1].tag in ("be", "with", "through"):
            kept.pop()
    return kept


def _mark_joins(tokens: list[Token]) -> None:
    """Under "both", an "and" joins conditions on the same parties rather than two lists."""
    also = bool(tagged(tokens, "also", "both"))
    for index, token in enumerate(tokens):
        token.also = also
        if token.tag in ("and", "slash") and tagged(tokens, "both"):
            token.tag = "as_well"
        # "Does Acme share with Beta", "have in common with Beta".
        if (
            token.tag == "with"
            and tag_at(tokens, index - 1) == "both"
            and tag_at(tokens, index + 1) == "party"
        ):
            earlier = tagged(tokens[:index], "party")
            if earlier and all(
                t.tag in ("have", "both") for t in tokens[tokens.index(earlier[-1]) + 1 : index]
            ):
                place = tokens.index(earlier[-1]) + 1
                token.tag = "as_well"
                tokens[place : index + 2] = [*tokens[index : index + 2], *tokens[place:index]]


def _resolve_pronouns(tokens: list[Token], chinese: bool) -> list[Token]:
    """ "It" is the last party named. "They" are two parties named together, else the last set."""
    resolved: list[Token] = []
    seen: set[str] = set()
    for index, token in enumerate(tokens):
        named = [each for each in tagged(resolved, "party") if not each.repeated]
        of_a_set = tagged(resolved, *RELATIONS) and tag_at(tokens, index - 1) in ("among", *PAUSES)
        if token.tag == "party":
            token.repeated = token.value.id in seen
            seen.add(token.value.id)
        if token.tag == "its" and chinese and of_a_set:
            resolved.append(token)
        elif token.tag in ("it", "its") or (
            token.tag in ("they", "their") and not tagged(resolved, *RELATIONS)
        ):
            whom = named[-1:] if token.tag in ("it", "its") else named
            whom = (
                [] if token.tag in ("it", "they") and tag_at(tokens, index - 1) == "party" else whom
            )
            like = {"start": token.start, "clause": token.clause, "sentence": token.sentence}
            for position, party in enumerate(whom):
                resolved += [replace(token, tag="as_well")] if position else []
                resolved.append(replace(party, repeated=True, **like))  # type: ignore[arg-type]
            if whom and token.tag in ("its", "their"):
                resolved.append(replace(token, tag="poss"))
        elif token.tag == "their" and tag_at(tokens, index - 1) in ("with", "have", "neg", "of"):
            continue
        else:
            resolved.append(token)
    return resolved
