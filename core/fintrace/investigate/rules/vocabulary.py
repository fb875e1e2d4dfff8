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

# Words, and the marks that matter to a reading. Hyphens and quotes do not.
ATOM = re.compile(
    rf"['’]s\b|(?<=s)['’](?!\w)|n['’]t\b|->|{names.WORD.pattern}|[%,.;:?!、。/+<>=$€£¥→—]"
)
_CONTRACTION = re.compile(r"(?<=[a-z])(?=n['’]t\b)")
Entry = tuple[str, Any]


def atoms(folded: str) -> Iterator[tuple[str, int, int]]:
    """The atoms of folded text, with their places."""
    start = 0
    for piece in _CONTRACTION.split(folded):
        for match in ATOM.finditer(folded, start, start + len(piece)):
            yield match[0].replace("’", "'"), match.start(), match.end()
        start += len(piece)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """The same for supply, supplies, supplied and supplying; not for supplier."""
    if len(word) < 4 or not word.isascii():
        return word
    base = re.sub(r"(?<![su])s$", "", word)
    bare = re.sub(r"(?<=\w{3})(?:ing|ed)$|(?<=\w{3})e$", "", base)
    return re.sub(r"([^aeiou])\1$", r"\1", re.sub(r"(?<=\w\w)(?:y|ie)$", "i", bare))


@dataclass
class Vocabulary:
    exact: dict[tuple[str, ...], Entry] = field(default_factory=dict)
    stemmed: dict[tuple[str, ...], Entry] = field(default_factory=dict)
    longest: int = 1

    def add(self, term: str, tag: str, value: Any = None, *, inflects: bool = True) -> None:
        """The first meaning given for a term stands."""
        if term.isascii() and term.isalpha():
            key: tuple[str, ...] = (term.lower(),)
        else:
            key = tuple(atom for atom, _, _ in atoms(names.fold(term)))
        self.exact.setdefault(key, (tag, value))
        if inflects and term.isascii():
            self.stemmed.setdefault(tuple(map(stem, key)), (tag, value))
        self.longest = max(self.longest, len(key))


def terms(text: str) -> list[str]:
    return [term.strip() for term in re.split(r"[|\n]", text) if term.strip()]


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
        vocabulary.add(spelling, "country", code, inflects=False)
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
            vocabulary.add(relation.name, "verb", (Link(relation=relation.name),))
    for name in manifest.types:
        if name and not ontology.is_known_type(name):
            vocabulary.add(name, "type", name)
    return vocabulary
