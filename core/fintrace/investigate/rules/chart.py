"""Finds the cheapest ways in which the grammar accounts for a run of tokens."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from fintrace.investigate.rules import grammar, meaning
from fintrace.investigate.rules.grammar import Rule
from fintrace.investigate.rules.meaning import Group, Test
from fintrace.investigate.rules.tokens import (
    PAUSES,
    RELATIONS,
    Token,
    Unsure,
    misfit,
    tag_at,
    tagged,
)
from fintrace.investigate.rules.vocabulary import is_among

MAX_TOKENS = 60
# Ways of combining phrases that are tried; the longest real questions need a tenth of it.
_MAX_TRIES = 40_000
# Readings kept for one phrase over one stretch.
_BEAM = 4
# What it costs to leave out a word that only holds a sentence together. No other may be left out.
_SKIPS = dict.fromkeys(("be", "have", "to", "of", "with", "poss", "rel", "wh", "under"), 3.0)
_SKIPS |= {"comma": 6.0, "pause": 6.0, "and": 4.0, "as_well": 3.0, "among": 3.0, "through": 3.0}
_SKIPS |= {"noun": 3.0, "between": 3.0, "they": 3.0, "their": 3.0, "its": 3.0, "gap": 0.5}
_PRONOUNS = {"wh": meaning.WHO, "they": meaning.THEY, "their": meaning.THEY}
_SKIPPED_PRONOUN = 2.0
_FAR_FETCHED = 5.0
# A reading that leaves out this much of the question is a guess.
_MAX_COST = 13


class _Part(NamedTuple):
    symbols: frozenset[str]
    optional: bool


_Pattern = tuple[_Part, ...]
_Cell = dict[str, dict[tuple[int, Group | None], float]]


@cache
def _rules_by_first_symbol(chinese: bool) -> dict[str, list[tuple[Rule, _Pattern]]]:
    index = defaultdict(list)
    for rule in grammar.CHINESE if chinese else grammar.ENGLISH:
        words = rule.parts.split()
        parts = [_Part(frozenset(w.rstrip("?").split("|")), w.endswith("?")) for w in words]
        for position, part in enumerate(parts):
            for symbol in part.symbols:
                index[symbol].append((rule, tuple(parts[position + 1 :])))
            if not part.optional:
                break
    return dict(index)


def _words(token: Token) -> Iterator[tuple[str, Group | None]]:
    """What a token is to the grammar."""
    if token.tag == "party":
        yield "PARTY", Group((token.value.id,))
    elif token.tag in RELATIONS:
        yield "VERB" if token.tag == "verb" else "N", Group(ties=frozenset([token.value]))
    elif token.tag in ("country", "status", "type"):
        test = Group(tests=frozenset([Test(token.tag, token.value)]))
        yield "N" if token.tag == "type" else "MOD", test
    elif token.tag == "noun":
        yield "N", meaning.ANYONE
    else:
        yield token.tag, None
        if token.tag in _PRONOUNS:
            yield token.tag.upper(), _PRONOUNS[token.tag]
        if token.tag in ("to", "neg", "except", "be"):
            yield from (
                (shade, None)
                for shade in ("lacks", "be", "seek", "in", "serves")
                if is_among(token, shade)
            )
        if token.tag == "to" and (token.text.isascii() or is_among(token, "at")):
            yield "at", None


class _Chart:
    """Filled from the right, so that all that follows a phrase is known when it is found."""

    def __init__(self, tokens: list[Token], chinese: bool) -> None:
        self._tokens, self._chinese = tokens, chinese
        self._rules, self._tries = _rules_by_first_symbol(chinese), 0
        self.cells: list[_Cell] = [{} for _ in range(len(tokens) + 1)]
        for start in reversed(range(len(tokens))):
            self._fill(start)

    def skip_cost(self, index: int) -> float | None:
        token, following = self._tokens[index], tag_at(self._tokens, index + 1)
        if token.tag in PAUSES and following in ("", *PAUSES):
            return 0
        if token.tag == "party":
            return _SKIPPED_PRONOUN if token.repeated else None
        if token.tag == "type":
            return _SKIPS["noun"] if token.value == "company" else None
        # Dropping the 向 of 向A供货 would turn the verb round; "and who" begins a new question.
        behind = tag_at(self._tokens, index - 1)
        if token.tag == "wh" and behind in ("and", *PAUSES) and following in ("verb", "party"):
            return None
        if token.tag == "poss" and behind in ("role", "party", "wh") and following in RELATIONS:
            return None
        if token.tag == "of" and behind == "role" and following in ("", *PAUSES):
            return None
        if token.tag == "through" and following in RELATIONS:
            return None
        ahead = [each.tag for each in self._tokens[index + 2 :] if each.clause == token.clause]
        if (
            self._chinese
            and token.tag == "to"
            and following not in ("to", "verb")
            and "verb" in ahead
        ):
            return None
        return (
            None if token.tag in ("and", "comma") and following == "wh" else _SKIPS.get(token.tag)
        )

    def after_skips(self, index: int, *, pauses: bool = True) -> Iterator[tuple[int, float]]:
        cost = 0.0
        yield index, cost
        while index < len(self._tokens) and (step := self.skip_cost(index)) is not None:
            if not pauses and self._tokens[index].tag in (*PAUSES, "gap"):
                return
            index, cost = index + 1, cost + step
            yield index, cost

    def _fill(self, start: int) -> None:
        cell = self.cells[start]
        order = count()
        words = _words(self._tokens[start])
        agenda = [(start + 1, 0.0, next(order), symbol, group) for symbol, group in words]
        while agenda:
            # Shortest and cheapest first, so that a beam holds the best.
            end, cost, _, symbol, group = heappop(agenda)
            known = cell.setdefault(symbol, {})
            rivals = sum(1 for (other, _), price in known.items() if other == end and price <= cost)
            if known.get((end, group), _MAX_COST) <= cost or rivals >= _BEAM:
                continue
            known[end, group] = cost
            first = () if group is None else (group,)
            for rule, rest in self._rules.get(symbol, ()):
                for last, groups, price in self._match(rest, end, rule.makes in ("S", "Q")):
                    if (made := rule.action(*first, *groups)) is not None:
                        total = round(cost + price + rule.cost, 3)
                        heappush(agenda, (last, total, next(order), rule.makes, made))

    def _match(
        self, parts: _Pattern, start: int, pauses: bool
    ) -> Iterator[tuple[int, tuple[Group, ...], float]]:
        if not parts:
            self._tries += 1
            if self._tries > _MAX_TRIES:
                raise Unsure("ask_shorter")
            yield start, (), 0.0
            return
        if parts[0].optional:
            yield from self._match(parts[1:], start, pauses)
        for index, skipped in self.after_skips(start, pauses=pauses):
            for symbol in parts[0].symbols & self.cells[index].keys():
                for (end, group), cost in self.cells[index][symbol].items():
                    own = () if group is None else (group,)
                    for last, groups, price in self._match(parts[1:], end, pauses):
                        yield last, own + groups, skipped + cost + price


def _asks_who(tokens: list[Token]) -> bool:
    """Not "what evidence is there that…", which checks a claim."""
    return tag_at(tokens, 0) == "wh" and "rel" not in (tag_at(tokens, 1), tag_at(tokens, 2))


def _finished(group: Group, tokens: list[Token]) -> Group | None:
    """A whole question's meaning, if nothing in it is left hanging."""
    focus = meaning.centre(group)
    if focus and focus.open and any(token.tag == "as_well" or token.also for token in tokens):
        # "Which of Acme's suppliers are also customers?"
        named = {each.names for each in focus.walk() if each.names}
        focus = meaning.bind(focus, Group(named.pop())) if len(named) == 1 else None
    if focus is None or focus.only_names or meaning.says_nothing(focus):
        return None
    hanging = any(each.open or each.refers for each in focus.walk())
    # Only the party that a claim is about may be both named and described.
    hanging |= any(each.names and not each.only_names for p in focus.parts() for each in p.walk())
    if focus.names:
        hanging |= not all(tie.other and tie.other.anchored for tie in focus.ties)
        hanging |= any(
            set(focus.names) & set(each.names) for p in focus.parts() for each in p.walk()
        )
        hanging |= len(focus.names) == 1 and _asks_who(tokens)
        # "Acme and Beta … the same" is no claim about one of them.
        hanging |= (
            len(focus.ties) == 1
            and bool(tagged(tokens, "as_well"))
            and len(tagged(tokens, "party")) == 2
        )
    asks_twice = any(each.asked for part in focus.parts() for each in part.walk() if each.anchored)
    return None if hanging or asks_twice else replace(focus, asked=False)


def parse(tokens: list[Token], *, chinese: bool) -> Group:
    """The meaning of some tokens. Asks if they have none, or two that are equally good."""
    if len(tokens) > MAX_TOKENS:
        raise Unsure("ask_shorter")
    chart = _Chart(tokens, chinese)
    readings: dict[Group, float] = {}
    for start, before in chart.after_skips(0):
        for (end, group), cost in chart.cells[start].get("Q", {}).items():
            after = dict(chart.after_skips(end)).get(len(tokens), _MAX_COST)
            if before + cost + after < _MAX_COST and group and (focus := _finished(group, tokens)):
                total = round(
                    before + cost + after + _FAR_FETCHED * (group.open or not focus.anchored), 3
                )
                readings[focus] = min(total, readings.get(focus, total))
    best = [group for group, cost in readings.items() if cost == min(readings.values())]
    if len(best) != 1:
        telling = [t for t in tokens if t.tag not in (*_SKIPS, "party", "stop")] or tokens
        raise misfit(*telling[-3:])
    return best[0]
