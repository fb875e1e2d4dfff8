"""What a question is cut into."""

from dataclasses import dataclass
from typing import Any

from fintrace.graph import ontology
from fintrace.investigate.plan import Link
from fintrace.investigate.result import Option

OWNERS = (Link(relation=ontology.OWNS),)

RELATIONS = ("role", "chain", "verb")
HEADS = ("role", "chain", "noun", "type")
MODIFIERS = ("country", "status", "depth", "ultimate")
# Words that mean nothing where they stand; and with them, those that the plan never holds.
PASSING = ("filler", "article", "our", "date", "ever", "now")
SILENT = (*PASSING, "context", "purpose", "says", "narrowing", "only")
PAUSES = ("stop", "pause", "comma")


@dataclass(eq=False)
class Token:
    """A stretch of the question. The tags are explained in `data/vocabulary.toml`."""

    tag: str
    value: Any
    text: str
    start: int
    end: int
    # Which clause it is in, counting from 0.
    clause: int = 0
    # A party named before, and a question that says "also".
    repeated: bool = False
    also: bool = False


class Unsure(Exception):
    """The rules cannot account for the whole question. `key` names the phrase that says why."""

    def __init__(self, key: str, options: list[Option] | None = None, **values: object) -> None:
        self.key, self.options, self.values = key, options or [], values


def misfit(*tokens: Token) -> Unsure:
    return Unsure("ask_structure", text=" … ".join(token.text for token in tokens))


def tagged(tokens: list[Token], *tags: str) -> list[Token]:
    return [token for token in tokens if token.tag in tags]


def tag_at(tokens: list[Token], index: int) -> str:
    return tokens[index].tag if 0 <= index < len(tokens) else ""
