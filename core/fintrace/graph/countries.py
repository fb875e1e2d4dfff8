"""Countries and regions by code, name or demonym, read from `data/countries.tsv`."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from fintrace import data

# The most pieces that one name has between separators: "Bonaire, Sint Eustatius and Saba".
_LONGEST_NAME = 4
_BETWEEN = re.compile(r"([-–/,，、&]|\band\b)")


class _Place(NamedTuple):
    code: str
    alpha3: str
    english: str
    chinese: str
    spellings: str = ""
    members: str = ""


@cache
def _places() -> dict[str, _Place]:
    text = (Path(data.__file__).parent / "countries.tsv").read_text(encoding="utf-8")
    places = (_Place(*line.split("\t")) for line in text.splitlines() if line[0] != "#")
    return {place.code: place for place in places}


def _key(text: str) -> str:
    """A place's name without case, accents, punctuation, articles or OFAC's "Region:"."""
    words = re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]", "", _decomposed(text)))
    kept = (word for word in words if word not in ("the", "and", "region"))
    return "".join("saint" if word == "st" else word for word in kept)


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFKD", text).casefold()


@cache
def place_spellings() -> dict[str, str]:
    """Each name, variant and demonym of a country or region, with its code."""
    return {
        spelling: place.code
        for place in _places().values()
        for spelling in (place.english, place.chinese, *place.spellings.split(";"))
        if spelling
    }


@cache
def _codes() -> dict[str, str]:
    names = {_key(spelling): code for spelling, code in place_spellings().items()}
    return names | {
        code.lower(): place.code
        for place in _places().values()
        for code in (place.code, place.alpha3)
        if code
    }


def _lookup(text: str) -> str | None:
    # Codes come first: "ST" and "AND" are countries, not words that `_key` evens out.
    return _codes().get(text.strip().lower()) or _codes().get(_key(text))


@lru_cache(maxsize=4096)
def _read(text: str) -> tuple[str, ...]:
    # "NA" is Namibia, but "N/A" and "n.a." are not.
    if text != "NA" and text.casefold() in data.load("placeholders")["blank"]:
        return ()
    if code := _lookup(text):
        return (code,)
    pieces, found = _BETWEEN.split(text), []
    while pieces:
        for size in range(2 * _LONGEST_NAME - 1, 0, -2):
            if code := _lookup("".join(pieces[:size])):
                found.append(code)
                del pieces[: size + 1]
                break
        else:
            if pieces[0].strip():
                return (text,)
            del pieces[:2]
    return tuple(found)


def read_countries(text: str) -> list[str]:
    """The alpha-2 codes in a cell. Text that is no known country is kept as written."""
    parts = (" ".join(part.split()) for part in re.split("[;；|\n]", text))
    return list(dict.fromkeys(code for part in parts if part for code in _read(part)))


def country_name(code: str) -> tuple[str, str]:
    """The English and Chinese names of a country or region."""
    place = _places().get(code)
    return (place.english, place.chinese) if place else (code, code)


def members(code: str) -> frozenset[str]:
    """A region's countries, or the country itself."""
    place = _places().get(code)
    return frozenset(place.members.split() if place and place.members else [code])
