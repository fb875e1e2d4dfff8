"""Cuts a question into the fewest tokens that leave the least unexplained."""

import re
from collections import defaultdict
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

from fintrace import dates
from fintrace.graph import names
from fintrace.graph.snapshot import Entity, Snapshot
from fintrace.investigate.rules import quantities, spotting, vocabulary
from fintrace.investigate.rules.tokens import HEADS, PAUSES, Token

_HAN = re.compile(f"[{names.HAN}]")
_BRACKETED = re.compile(r"[\[【]([^\[\]【】]+)[\]】]|[(（]([\w:.-]+)[)）]")
_A_NOT_A = re.compile(rf"([{names.HAN}]{{1,2}})[不没](?=\1)")
_QUOTES = '"“”「」『』《》'
# Words that say nothing are the likeliest to be something else, so they cost more.
_COSTS = {"party": 8, "filler": 11, "context": 11, "unknown": 60}
_DEFAULT_COST = 10
_MEANINGLESS = ("filler", "context", "purpose")


class _Choice(NamedTuple):
    end: int
    tag: str
    value: Any


class Lexer:
    def __init__(self, question: str, graph: Snapshot, today: date) -> None:
        self._question, self._graph = question, graph
        pieces = [names.fold(character) for character in question]
        self._origin = [index for index, piece in enumerate(pieces) for _ in piece]
        self._folded = "".join(pieces)
        found = list(vocabulary.atoms(self._folded))
        self._atoms = [atom for atom, _, _ in found]
        self._starts = {start: index for index, (_, start, _) in enumerate(found)}
        self._ends = {end: index + 1 for index, (_, _, end) in enumerate(found)}
        self._places = [(self._origin[start], self._origin[end - 1] + 1) for _, start, end in found]
        letters = re.findall(r"[A-Za-z][\w'’]*", question)
        # In a Title-Cased or SHOUTED question, capitals do not mark names.
        self._cased = any(word.islower() and len(word) > 2 for word in letters) or len(letters) < 3
        self._choices: dict[int, list[_Choice]] = defaultdict(list)
        self._add_words()
        # 够不够, 踩没踩: the first two characters only ask.
        for match in _A_NOT_A.finditer(self._folded):
            self._add_span(match.start(), match.end(), "filler", None)
        for start, end, when in quantities.find_dates(self._folded, today):
            self._add_span(start, end, "date", when)
        for start, end, tiers in quantities.find_depths(self._folded):
            self._add_span(start, end, "depth", tiers)

    def tokens(self) -> list[Token]:
        """An entity named by ordinary words counts only if it is written as a name, or is alone."""
        spotted = list(spotting.spot(self._graph, self._atoms))
        plain = [each for each in spotted if not self._reads_as_name(*each)]
        for start, end, entities, _ in (each for each in spotted if each not in plain):
            self._choices[start].insert(0, _Choice(end, "party", entities))
        self._add_ids()
        tokens = self._cheapest()
        if plain and not any(token.tag in ("party", "unknown") for token in tokens):
            whole = [each for each in plain if each[3]] or plain
            start, end, entities, _ = max(whole, key=lambda each: (each[1] - each[0], each[0]))
            self._choices[start] = [_Choice(end, "party", entities)]
            tokens = self._cheapest()
        self._mark_unknown_names(tokens)
        return _numbered(tokens)

    def _text(self, start: int, end: int) -> str:
        return self._question[self._places[start][0] : self._places[end - 1][1]]

    def _add_words(self) -> None:
        count = len(self._atoms)
        general, own = vocabulary.general(), vocabulary.of_graph(self._graph)
        for start in range(count):
            for end in range(start + 1, min(start + max(general.longest, own.longest), count) + 1):
                exact = tuple(self._atoms[start:end])
                entry = general.find(exact)
                if entry is None or entry[0] in _MEANINGLESS:
                    entry = own.find(exact) or entry
                if exact == ("us",) and self._text(start, end) != "US":
                    entry = ("filler", None)
                if entry:
                    self._choices[start].append(_Choice(end, *entry))

    def _add_span(self, start: int, end: int, tag: str, value: Any) -> None:
        if start in self._starts and end in self._ends:
            self._choices[self._starts[start]].append(_Choice(self._ends[end], tag, value))

    def _add_ids(self) -> None:
        """`Acme [C12]` or `[C12]` picks one entity by its id."""
        for match in _BRACKETED.finditer(self._question):
            inside = [i for i, (a, b) in enumerate(self._places) if match.start() < a < match.end()]
            entities = spotting.by_id(self._graph, match[1] or match[2]) if inside else []
            for start in range(inside[0] if entities else 0):
                for choice in list(self._choices[start]):
                    touches = choice.tag == "party" and not any(
                        names.WORD.match(atom) for atom in self._atoms[choice.end : inside[0]]
                    )
                    if touches and (picked := [e for e in entities if e in choice.value]):
                        self._choices[start].insert(0, _Choice(inside[-1] + 1, "party", picked))
            if entities and match[1]:
                self._choices[inside[0]].insert(0, _Choice(inside[-1] + 1, "party", entities))

    def _reads_as_name(self, start: int, end: int, entities: list[Entity], whole: bool) -> bool:
        covered = {start}
        for position in range(start, end):
            if position in covered:
                covered |= {c.end for c in self._choices[position] if c.tag != "context"}
        text = self._text(start, end)
        before = self._question[: self._places[start][0]]
        if end not in covered or (before and before[-1] in _QUOTES):
            return True
        one_term = [choice.tag for choice in self._choices[start] if choice.end == end]
        if _HAN.search(text):
            return not one_term
        as_stored = any(text in (entity.name, *entity.aliases) for entity in entities)
        if {"list", "date"} & set(one_term) or text.islower() or text == "I":
            return False
        if {"country", "depth"} & set(one_term):
            # A firm named Jordan or T2, but not "in Jordan" or "T2 suppliers".
            modifies = any(choice.tag in HEADS for choice in self._choices[end])
            placed = self._atoms[start - 1 : start] in (["in"], ["outside"], ["non"])
            places = all(entity.type == "country" for entity in entities)
            return as_stored and not (modifies or placed or places)
        opening = not before.strip() or before.strip()[-1] in ".?!:"
        lowered = [word for word in text.split()[opening:] if word.islower()]
        if one_term and end - start == 1:
            return len(text) == 1 or (self._cased and (not opening or text.isupper()))
        return as_stored or (self._cased and not lowered and (whole or not one_term))

    def _cheapest(self) -> list[Token]:
        count = len(self._atoms)
        best: list[tuple[int, _Choice]] = [(0, _Choice(count, "", None))] * (count + 1)
        for start in reversed(range(count)):
            choices = [*self._choices[start], _Choice(start + 1, "unknown", None)]
            # Among equals the longer first word wins, as in reading Chinese.
            best[start] = min(
                ((_COSTS.get(c.tag, _DEFAULT_COST) + best[c.end][0], c) for c in choices),
                key=lambda option: (option[0], -option[1].end),
            )
        tokens, start = [], 0
        while start < count:
            end, tag, value = best[start][1]
            place = self._places[start][0], self._places[end - 1][1]
            tokens.append(Token(tag, value, self._text(start, end), *place))
            start = end
        return tokens

    def _mark_unknown_names(self, tokens: list[Token]) -> None:
        """ "Acme Holdings" is not the holdings of Acme, nor is "Key Point" two filler words."""
        for before, token in pairwise(tokens):
            # "State-owned", "bank-backed".
            compound = self._question[before.end : token.start] == "-" and before.tag != "depth"
            if compound and token.tag == "verb" and token.text.endswith("ed"):
                before.tag = token.tag = "beyond"
            titled = self._cased and token.text[0].isupper() and token.text[1:2].islower()
            if not titled or token.tag in ("party", "date", "list"):
                continue
            touching = not self._question[before.end : token.start].strip()
            extends = before.tag == "party" and touching and token.tag not in ("verb", "depth")
            month = token.text.lower() in dates.MONTHS
            if extends or month or (token.tag in _MEANINGLESS[:2] and before.tag not in PAUSES):
                token.tag = "unknown"


def _numbered(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    clause = 0
    for index, token in enumerate(tokens):
        following = tokens[index + 1] if index + 1 < len(tokens) else None
        # The dot of "Ltd." or "U.S." ends no sentence.
        abbreviated = kept and kept[-1].tag in ("party", "country") and kept[-1].end == token.start
        if token.text == "." and abbreviated and following:
            opens = following.text[0].isupper() and following.tag not in ("list", "party")
            if not opens and (following.text.isascii() or following.start == token.end):
                continue
        token.clause = clause
        clause += token.tag in PAUSES
        kept.append(token)
    return kept
