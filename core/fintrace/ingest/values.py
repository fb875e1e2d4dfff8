"""Rules for one cell: names, ids, stances and placeholders."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from fintrace import data
from fintrace.errors import InputError
from fintrace.graph.ontology import label_key

MAX_NAME = 1_000

_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_SPACES = re.compile(r"[\s\x00-\x1f\x7f]+")


class Unreadable(ValueError):
    """A cell that makes its row a reject. The message is the reason."""


@cache
def placeholders(*kinds: str) -> frozenset[str]:
    """The words of these kinds in `data/placeholders.toml`, and the empty cell."""
    return frozenset(["", *(word for kind in kinds for word in data.load("placeholders")[kind])])


def is_blank(text: str) -> bool:
    return text.lower() in placeholders("blank")


def is_nobody(name: str) -> bool:
    return name.lower() in placeholders("blank", "nobody")


def tidy(text: str) -> str:
    """Text without stray spaces and invisible characters."""
    return _SPACES.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFC", text))).strip()


def read_name(text: str) -> str:
    """A name, or "" where a formula failed to give one."""
    if len(text) > MAX_NAME:
        raise InputError(
            f"The name {shorten(text)!r} is longer than {MAX_NAME:,} characters. "
            "Correct it, or choose the column of names with --map."
        )
    return "" if text.lower() in placeholders("errors") else tidy(text)


def read_id(text: str) -> str:
    """An id as it was before a spreadsheet took it for a number, or ""."""
    text = unicodedata.normalize("NFKC", text)
    if re.fullmatch(r"\d[.,]\d+[eE]\+\d+", text):
        raise InputError(
            f"The id {text!r} was rounded by a spreadsheet, so different ids may look the same. "
            "Export the column again as text."
        )
    return "" if is_blank(text) else re.sub(r"^(\d+)[.,]0$", r"\1", read_name(text))


def split_values(text: str) -> list[str]:
    """The distinct values of a cell that holds several."""
    parts = map(tidy, re.split("[;；|\n]", text))
    return list(dict.fromkeys(part for part in parts if not is_blank(part)))


def read_stance(text: str) -> str | None:
    """A `Stance`, or None for the usual one, "affirmed"."""
    if is_blank(text):
        return None
    for stance, spellings in data.load("columns")["stances"].items():
        if label_key(text) in (stance, *spellings):
            return None if stance == "affirmed" else str(stance)
    raise Unreadable("not a stance; write affirmed, claimed or denied")


def shorten(text: str, size: int = 80) -> str:
    return text if len(text) <= size else text[: size - 1] + "…"


def listing(texts: Iterable[str], most: int = 60) -> str:
    """Texts in quotes, for a message."""
    shown = [repr(shorten(text)) for text in texts if text]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more
