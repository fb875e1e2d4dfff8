"""Gives each condition its value, and makes one token of several words for one thing."""

from fintrace import data
from fintrace.graph.snapshot import Snapshot
from fintrace.investigate.plan import MAX_DEPTH, Sanctions
from fintrace.investigate.rules import senses
from fintrace.investigate.rules.quantities import Tiers
from fintrace.investigate.rules.tokens import (
    Token,
    misfit,
    tag_at,
    tagged,
)
from fintrace.investigate.rules.vocabulary import is_among

_DEPTHS = {
    "direct": Tiers(1, 1),
    "indirect": Tiers(2, None),
    "either": Tiers(1, None),
    "all": Tiers(1, MAX_DEPTH),
}


def tidy(tokens: list[Token], graph: Snapshot) -> list[Token]:
    kept = _read_statuses(senses.settle(tokens), graph)
    for token in tagged(kept, "depth"):
        token.value = _DEPTHS.get(token.value, token.value)
    for token in tagged(kept, "country"):
        token.value = (token.value,)
    return _drop_appositions(_join_alternatives(kept))


def _is_kept_by(name: str, authority: str) -> bool:
    return bool(data.load("lists").get(name, {}).get("authority") == authority)


def _lists_of(authority: str, graph: Snapshot) -> tuple[str, ...]:
    kept = {n: e for n, e in data.load("lists").items() if e["authority"] == authority}
    loaded = [
        e.name for e in graph.manifest.lists if e.name in kept and e.effect != "informational"
    ]
    return tuple(loaded or list(kept)[:1])


def _read_statuses(tokens: list[Token], graph: Snapshot) -> list[Token]:
    """Every way of saying "sanctioned" becomes a status. "US sanctions" name lists, not a place."""
    for index, token in enumerate(tokens):
        if token.tag == "list":
            # "OFAC's 50% rule" names the rule.
            rule = "fifty" in (tag_at(tokens, index + 1), tag_at(tokens, index + 2))
            token.tag = "filler" if rule and token.text.lower() == "ofac" else "status"
            token.value = Sanctions(lists=(token.value,))
        elif token.tag == "status" and isinstance(token.value, str):
            token.value = Sanctions(blocking_only=token.value == "blocked")
    for token in tagged(tokens, "entry"):
        status = tagged(tokens[tokens.index(token) :], "status")[0]
        token.tag, status.value = "filler", status.value.model_copy(update={"entries_only": True})
    for index, token in enumerate(tokens):
        if token.tag != "country":
            continue
        following = tokens[index + 1] if tag_at(tokens, index + 1) == "status" else None
        agent = tag_at(tokens, index - 1) == "by" and (
            following or tag_at(tokens, index - 2) == "status"
        )
        named = following and (following.value.lists or is_among(following, "measures"))
        lists = _lists_of(token.value, graph)
        if (
            following
            and following.value.lists
            and (agent or _is_kept_by(following.value.lists[0], token.value))
        ):
            token.tag = "filler"
        elif lists and (agent or named):
            token.tag, token.value = "status", Sanctions(lists=lists)
        elif agent or (following and is_among(following, "programmes")):
            raise misfit(token)
    return [token for token in tokens if token.tag != "filler"]


def _merged(first: Token, second: Token) -> object:
    if first.tag == "status":
        lists = tuple(dict.fromkeys((*first.value.lists, *second.value.lists)))
        both_block = first.value.blocking_only and second.value.blocking_only
        entries = first.value.entries_only or second.value.entries_only
        return Sanctions(lists=lists, blocking_only=both_block and not lists, entries_only=entries)
    if first.tag == "depth":
        highs = (first.value.high, second.value.high)
        known = [high for high in highs if high and (high > 1 or None not in highs)]
        return Tiers(min(first.value.low, second.value.low), max(known, default=None))
    return tuple(dict.fromkeys((*first.value, *second.value)))


def _join_alternatives(tokens: list[Token]) -> list[Token]:
    """ "Russian or Iranian" and "sanctioned on the SDN list" are one token each."""
    joined: list[Token] = []
    for token in tokens:
        gap: list[Token] = []
        for earlier in reversed(joined):
            if earlier.tag not in ("and", "or", "comma", "to", "by", "be", "slash"):
                break
            gap.append(earlier)
        first = joined[-len(gap) - 1] if len(joined) > len(gap) else None
        if first and first.tag == token.tag and _alternatives(first, token, gap):
            first.value, first.text = _merged(first, token), f"{first.text} {token.text}"
            del joined[len(joined) - len(gap) :]
        else:
            joined.append(token)
    return joined


def _alternatives(first: Token, second: Token, gap: list[Token]) -> bool:
    tags = {token.tag for token in gap}
    if first.tag == "status":
        if "and" in tags and first.value.lists and second.value.lists:
            return False
        return "comma" not in tags or bool(first.value.lists and second.value.lists)
    if first.tag in ("country", "depth"):
        return not tags & {"be", "by"} and (tags != {"to"} or first.tag == "depth")
    # "Directors and officers", "directly owns or holds".
    same = first.tag in ("role", "verb") and first.value == second.value
    return same and not tags & {"be", "by"} and (first.tag == "verb" or bool(tags - {"to"}))


def _drop_appositions(tokens: list[Token]) -> list[Token]:
    """ "The company Acme" and Acme这家公司 are Acme."""
    kept = []
    for index, token in enumerate(tokens):
        beside = [tokens[i] for i in (index - 1, index + 1) if tag_at(tokens, i) == "party"]
        touching = any(0 <= token.start - p.end <= 2 for p in beside)
        if not (token.tag == "noun" and touching and is_among(token, "appositions")):
            kept.append(token)
    return kept
