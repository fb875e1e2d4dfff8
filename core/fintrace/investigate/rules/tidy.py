"""Settles words whose meaning depends on their neighbours, and drops those that have none."""

from fintrace import data
from fintrace.graph import names
from fintrace.graph.snapshot import Snapshot
from fintrace.investigate.plan import MAX_DEPTH, Sanctions
from fintrace.investigate.rules.quantities import Tiers
from fintrace.investigate.rules.tokens import Token, misfit, tag_at, tagged
from fintrace.investigate.rules.vocabulary import terms

_SILENT = ("filler", "context", "purpose", "narrowing", "date", "ever", "now", "only")
_HEADS = ("role", "chain", "noun", "type")
_DEPTHS = {
    "direct": Tiers(1, 1),
    "indirect": Tiers(2, None),
    "either": Tiers(1, None),
    "all": Tiers(1, MAX_DEPTH),
}


def is_among(token: Token, group: str) -> bool:
    """Whether a token is one of a group of words in the vocabulary's `shades`."""
    return names.fold(token.text) in terms(data.load("vocabulary")["shades"][group])


def conditions_among(tokens: list[Token]) -> list[Token]:
    """Words that are harmless in passing, but here may narrow the parties asked for."""
    if tagged(tokens, "bottleneck", "most", "timeline"):
        harmless = ("context", "narrowing") if tagged(tokens, "bottleneck", "most") else ()
    else:
        harmless = ()
    found = []
    spoken = [token for token in tokens if token.tag not in ("filler", "date", "ever")]
    asks_for_set = tagged(tokens, "wh") or len({t.text for t in tagged(tokens, "party")}) < 2
    for index, token in enumerate(spoken):
        if token.tag not in ("context", "narrowing") or token.tag in harmless:
            continue
        clause = [each for each in spoken if each.clause == token.clause]
        ahead = [each.tag for each in spoken[index + 1 :] if each.tag not in ("context", "poss")]
        ahead = [tag for tag in ahead if tag not in ("narrowing", "country", "status")]
        behind = clause[: clause.index(token)]
        modifies = ahead[:1] and ahead[0] in _HEADS and _touches_head(tokens, token)
        heads = tagged(behind, *_HEADS, "verb")
        after = behind[behind.index(heads[0]) + 1 :] if heads else []
        describes = asks_for_set and tagged(
            after, "rel", "be", "have", "with", "wh", "neg", "among"
        )
        if modifies or describes or (token.tag == "narrowing" and tagged(spoken, *_HEADS, "verb")):
            found.append(token)
    return found


def _touches_head(tokens: list[Token], token: Token) -> bool:
    """ "audit suppliers", but not "for the audit the suppliers"."""
    for later in tokens[tokens.index(token) + 1 :]:
        if later.tag in _HEADS:
            return True
        if later.tag == "filler":
            return False
    return False


def tidy(tokens: list[Token], graph: Snapshot) -> list[Token]:
    for index, token in enumerate(tokens):
        # "Don't know", 没搜到: a negation of some passing word.
        following = next((t for t in tokens[index + 1 :] if t.tag != "filler"), None)
        if token.tag == "neg" and following and following.tag in ("context", "purpose"):
            token.tag = "filler"
    kept = [token for token in tokens if token.tag not in _SILENT]
    kept = _read_statuses(kept, graph)
    for token in tagged(kept, "depth"):
        token.value = _DEPTHS.get(token.value, token.value)
    for token in tagged(kept, "country"):
        token.value = (token.value,)
    kept = _join_alternatives(kept)
    return _drop_appositions(kept)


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
    for index, token in enumerate(tokens):
        if token.tag != "country":
            continue
        following = tokens[index + 1] if tag_at(tokens, index + 1) == "status" else None
        agent = tag_at(tokens, index - 1) == "by" and (
            following or tag_at(tokens, index - 2) == "status"
        )
        named = following and (following.value.lists or is_among(following, "measures"))
        lists = _lists_of(token.value, graph)
        if following and following.value.lists and (agent or following.value.lists[0] in lists):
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
        return Sanctions(lists=lists, blocking_only=both_block and not lists)
    if first.tag == "depth":
        highs = (first.value.high, second.value.high)
        known = [high for high in highs if high and (high > 1 or None not in highs)]
        return Tiers(min(first.value.low, second.value.low), max(known, default=None))
    return tuple(dict.fromkeys((*first.value, *second.value)))


def _join_alternatives(tokens: list[Token]) -> list[Token]:
    """ "Russian or Iranian", "owns or controls", "on the SDN list": one token each."""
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
        return not tags & {"be", "by"}
    if first.tag in ("role", "verb"):
        listed = tags & {"or", "slash"} or (first.tag == "role" and tags & {"and", "comma"})
        if first.value == second.value:
            return first.tag == "verb" or (
                not tags & {"to", "be", "by"} and bool(tags or first.text != second.text)
            )
        return bool(listed) and not tags & {"to", "be", "by"} and "both" not in tags
    return False


def _drop_appositions(tokens: list[Token]) -> list[Token]:
    """ "The company Acme" and Acme这家公司 are Acme."""
    kept = []
    for index, token in enumerate(tokens):
        beside = [tokens[i] for i in (index - 1, index + 1) if tag_at(tokens, i) == "party"]
        touching = any(0 <= token.start - p.end <= 2 for p in beside)
        if not (token.tag == "noun" and touching and is_among(token, "appositions")):
            kept.append(token)
    return kept
