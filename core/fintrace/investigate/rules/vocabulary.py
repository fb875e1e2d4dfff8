"""Looks words up in the vocabulary, whatever their inflection."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from fintrace import data
from fintrace.graph import countries, names, ontology
from fintrace.graph.snapshot import Snapshot
from fintrace.investigate.plan import Link
from fintrace.investigate.rules.tokens import Token

# Words, and the marks that matter to a reading. Hyphens and quotes do not.
ATOM = re.compile(
    rf"['’]s\b|(?<=s)['’](?!\w)|n['’]t\b|->|{names.WORD.pattern}|[%,.;:?!、。/+<>=$€£¥→—]"
)
# Where a word ends though its letters go on: before n't, and before a Chinese date.
_SEAMS = re.compile(r"(?<=[a-z])(?=n['’]t\b|\d{4}年)")
Entry = tuple[str, Any]


def atoms(folded: str) -> Iterator[tuple[str, int, int]]:
    """The atoms of folded text, with their places."""
    start = 0
    for piece in _SEAMS.split(folded):
        for match in ATOM.finditer(folded, start, start + len(piece)):
            yield match[0].replace("’", "'"), match.start(), match.end()
        start += len(piece)


_ENDINGS = {"s": [""], "es": [""], "ies": ["y"], "ied": ["y"], "ed": ["", "e"], "ing": ["", "e"]}


@lru_cache(maxsize=20_000)
def _bases(word: str) -> list[str]:
    """What an English word may be an inflection of. "Supplier" is not one of "supply"."""
    bases = [
        word.removesuffix(ending) + tail
        for ending, tails in _ENDINGS.items()
        if word.endswith(ending) and len(word) - len(ending) > 1 and not word.endswith("ss")
        for tail in tails
    ]
    return [*bases, *(base[:-1] for base in bases if base[-1] == base[-2])]


@dataclass
class Vocabulary:
    entries: dict[tuple[str, ...], Entry] = field(default_factory=dict)
    fixed: set[tuple[str, ...]] = field(default_factory=set)
    longest: int = 1

    def add(self, term: str, tag: str, value: Any = None, *, inflects: bool = True) -> None:
        """The first meaning given for a term stands."""
        # A bare apostrophe is an atom only after an s.
        key = tuple(ATOM.findall(_SEAMS.sub(" ", names.fold(term)))) or (term,)
        if key not in self.entries:
            self.entries[key] = (tag, value)
            self.longest = max(self.longest, len(key))
            if not inflects:
                self.fixed.add(key)

    def find(self, words: tuple[str, ...]) -> Entry | None:
        """A term as written, or with its first or last word inflected."""
        if words in self.entries:
            return self.entries[words]
        keys = [(*words[:-1], base) for base in _bases(words[-1])]
        keys += [(base, *words[1:]) for base in _bases(words[0])]
        return next(
            (self.entries[k] for k in keys if k in self.entries and k not in self.fixed), None
        )


def terms(text: str) -> list[str]:
    return [term.strip() for term in re.split(r"[|\n]", text) if term.strip()]


@cache
def _shade(group: str) -> frozenset[str]:
    return frozenset(terms(data.load("vocabulary")["shades"][group]))


def is_among(token: Token, group: str) -> bool:
    """Whether a token is one of a group of words in the vocabulary's `shades`."""
    return names.fold(token.text) in _shade(group)


def _link(key: str) -> Link:
    relation, _, toward = key.partition(":")
    return Link.model_validate({"relation": relation, "toward": toward or "sources"})


@cache
def general() -> Vocabulary:
    vocabulary = Vocabulary()
    words = data.load("vocabulary")
    for spelling, name in ontology.list_spellings().items():
        vocabulary.add(spelling, "list", name)
    for tag in ("role", "chain", "verb"):
        for key, text in words[tag].items():
            for term in terms(text):
                vocabulary.add(term, tag, tuple(map(_link, key.split())))
    for tag in ("status", "type", "event", "fifty", "depth"):
        for value, text in words[tag].items():
            for term in terms(text):
                vocabulary.add(term, tag, value)
    for section, inflects in (("cues", True), ("grammar", False)):
        for tag, text in words[section].items():
            for term in terms(text):
                vocabulary.add(term, tag, inflects=inflects)
    for spelling, code in countries.place_spellings().items():
        vocabulary.add(spelling, "country", code, inflects=spelling.endswith("an"))
    for tag, text in data.load("filler").items():
        for term in terms(text):
            vocabulary.add(term, tag)
    return vocabulary


@lru_cache(maxsize=8)
def of_graph(graph: Snapshot) -> Vocabulary:
    """A graph's own lists, relations, types and places."""
    vocabulary = Vocabulary()
    manifest = graph.manifest
    for each in manifest.lists:
        vocabulary.add(each.name, "list", each.name)
    for relation in map(ontology.relation, graph.relations):
        if not relation.known:
            first, *rest = relation.name.split("_")
            # "Acquired" in a table is "acquire" in a question.
            for word in (first, *_bases(first)):
                vocabulary.add(" ".join([word, *rest]), "verb", (Link(relation=relation.name),))
    for name in manifest.types:
        if name and not ontology.is_known_type(name):
            vocabulary.add(name, "type", name)
    return vocabulary
