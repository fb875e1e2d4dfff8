"""Reads the dates and depths in a question. The words around them are in `data/vocabulary.toml`."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from fintrace import data, dates
from fintrace.investigate.rules.vocabulary import terms

_YEARS = range(1900, 2200)


class When(NamedTuple):
    """One day (`point`), or a period whose ends may be open."""

    first: date | None
    last: date | None
    point: bool = False


class Tiers(NamedTuple):
    """`high` is None for "as deep as the run's depth"."""

    low: int
    high: int | None


def _any(section: str, *keys: str) -> str:
    words = [term for key in keys for term in terms(data.load("vocabulary")[section][key])]
    spaced = (re.escape(w).replace(r"\ ", "[ -]*") for w in sorted(words, key=len, reverse=True))
    return f"(?:{'|'.join(spaced)})(?!(?<=[a-z])[a-z])"


def _which(section: str, text: str | None, *keys: str) -> str | None:
    return next((k for k in keys if text and re.fullmatch(_any(section, k), text)), None)


@cache
def _numbers() -> dict[str, int]:
    table = data.load("vocabulary")["numbers"]
    return {term: int(value) for value, text in table.items() for term in terms(text)}


def _number(text: str) -> int:
    return _numbers().get(text) or int(re.sub(r"\D", "", text))


def _number_pattern() -> str:
    return rf"(?:\d{{1,2}}(?:st|nd|rd|th)?|{'|'.join(sorted(_numbers(), key=len, reverse=True))})"


_BEFORE = ("since", "after", "before", "until", "as_of", "between", "during")
_BEHIND = ("since_behind", "after_behind", "before_behind", "until_behind", "during_behind")
_PARTS = ("end", "start", "half", "late_half", "middle")
_RELATIVE = {"this_year": 0, "last_year": 1, "year_before": 2}


@cache
def _date_patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    def word(*keys: str) -> str:
        return _any("dates", *keys)

    number, part = _number_pattern(), word(*_PARTS)
    quarter = rf"(?:q[1-4]|第?{number}[ -]*{word('quarter')})"
    month = rf"{number}\s*月份?(?:\s*\d{{1,2}}\s*[日号])?"
    point = (
        rf"(?:(?:the )?(?P<part>{part})[ -]*(?:of )?)?"
        rf"(?:(?:the )?(?P<quarter>{quarter})[ -]*(?:of )?)?"
        rf"(?:(?P<date>{dates.DATE_PATTERN})|(?P<relative>{word(*_RELATIVE)})(?P<month>{month})?)"
        rf"(?:[ -]*的?(?:(?P<quarter_behind>{quarter})[ -]*)?(?P<part_behind>{part})?)"
    )
    bare = re.sub(r"\?P<\w+>", "?:", point)
    stretch = (
        rf"(?:(?P<before>{word(*_BEFORE)})[ -]*)?(?P<first>{bare}|{dates.MONTH_PATTERN})"
        rf"(?:\s*(?P<to>{word('to')})\s*(?:(?P<last>{bare}|{month})|(?P<now>{word('now')})))?"
        rf"(?:\s*(?P<behind>{word(*_BEHIND)}))?"
    )
    recent = (
        rf"(?:{word('during')}\s*)?{word('past')}\s*(?P<count>{number})?\s*"
        rf"(?P<unit>{word('years', 'months')})(?:\s*{word('during_behind', 'since_behind')})?"
    )
    return re.compile(point), re.compile(stretch), re.compile(recent)


def _point(text: str, today: date) -> When | None:
    match = _date_patterns()[0].fullmatch(text)
    if match is None:
        return None
    written = match["date"]
    if relative := _which("dates", match["relative"], *_RELATIVE):
        month = re.sub(_number_pattern(), lambda m: str(_number(m[0])), match["month"] or "")
        written = f"{today.year - _RELATIVE[relative]}年{month}"
    partial = dates.read_date(written)
    if partial is None or int(partial[:4]) not in _YEARS:
        return None
    part = _which("dates", match["part"] or match["part_behind"], *_PARTS)
    months = {"half": (1, 6), "late_half": (7, 12)}.get(part or "")
    if quarter := match["quarter"] or match["quarter_behind"]:
        found = re.search(_number_pattern(), quarter)
        index = _number(found[0]) if found else 0
        months = (3 * index - 2, 3 * index)
    first, last = dates.first_day(partial), dates.last_day(partial)
    if months:
        if len(partial) > len("YYYY") or not 0 < months[1] <= 12:
            return None
        first = dates.first_day(f"{partial}-{months[0]:02}")
        last = dates.last_day(f"{partial}-{months[1]:02}")
    day = {"end": last, "start": first, "middle": first + (last - first) / 2 - timedelta(1)}
    if part in day:
        first = last = day[part]
    return When(first, last, first == last)


def _stretch(match: re.Match[str], today: date) -> When | None:
    first, last = match["first"], match["last"] or ""
    # "March to August 2025" and 2025年3月至8月 give the year once.
    if year := re.search(r"\d{4}", last + first):
        first = first if re.search(r"\d{4}|year|年", first) else f"{first} {year[0]}"
        last = last if re.search(r"\d{4}|year|年", last) else f"{year[0]}年{last}"
    when = _point(first, today)
    if when is None or when.first is None or when.last is None:
        return None
    # "In 2019 and 2024" names two years; "between" makes them one period.
    if _which("dates", match["to"], "and") and not (
        match["behind"] or _which("dates", match["before"], "between")
    ):
        return None
    if match["to"]:
        end = _point(last, today) if match["last"] else When(None, None)
        return end and When(when.first, end.last)
    before = _which("dates", match["before"], *_BEFORE)
    behind = (_which("dates", match["behind"], *_BEHIND) or "").removesuffix("_behind")
    match behind if behind not in ("", "during") and before != "as_of" else before:
        case "since":
            return When(when.first, None)
        case "after":
            return When(when.last + timedelta(1), None)
        case "before":
            return When(None, when.first - timedelta(1))
        case "until":
            return When(None, when.last)
        case "as_of":
            return When(None, when.last, point=True)
    return when


def find_dates(text: str, today: date) -> Iterator[tuple[int, int, When | None]]:
    """Each place where a date may stand, with None for one that cannot be read."""
    _, stretch, recent = _date_patterns()
    for match in _overlapping(stretch, text):
        if match["to"] or not re.fullmatch(dates.MONTH_PATTERN, match["first"]):
            yield match.start(), match.start() + len(match[0].rstrip(" -")), _stretch(match, today)
    for match in _overlapping(recent, text):
        months = _number(match["count"] or "1") * (
            12 if _which("dates", match["unit"], "years") else 1
        )
        year, month = divmod(today.year * 12 + today.month - 1 - months, 12)
        first = date(year, month + 1, min(today.day, 28))
        if match["count"] or not match[0].endswith("last year"):
            yield match.start(), match.end(), When(first, None)


def _overlapping(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """A name may end in a word that a match would begin with, so every start is tried."""
    position = 0
    while match := pattern.search(text, position):
        yield match
        position = match.start() + 1


@cache
def _depth_pattern() -> re.Pattern[str]:
    def word(*keys: str) -> str:
        return _any("depths", *keys)

    number, unit = _number_pattern(), word("tier", "hop")
    joined = rf"[ -]*(?:{word('to')}|、)[ -]*"
    return re.compile(
        rf"(?:(?P<within>{word('within')})\s*(?:the )?)?(?P<exactly>{word('exactly')}\s*)?"
        rf"(?:(?P<unit_first>{word('tier', 'short')})[ -]*(?P<a>{number})"
        rf"(?:{joined}(?:{unit}[ -]*)?(?P<b>{number}))?"
        rf"|(?P<nth>第)?(?P<c>{number})"
        rf"(?:(?:[ -]*{unit})?(?:{joined}|(?<=[一二三]))第?(?P<d>{number}))?"
        rf"[ -]*个?(?P<unit>{unit}))"
        rf"(?:\s*(?:(?P<within_behind>{word('within_behind')})|(?P<beyond>{word('beyond')})))?"
    )


def find_depths(text: str) -> Iterator[tuple[int, int, Tiers]]:
    for match in _overlapping(_depth_pattern(), text):
        written = match["a"] or match["c"]
        low, high = _number(written), _number(match["b"] or match["d"] or written)
        ordinal = re.search(r"(?:st|nd|rd|th)$", written) or match["nth"]
        # "Tier 2", "second tier" and 二级 name one tier; "two tiers" and 两层 count them.
        named = match["unit_first"] or ordinal or _which("depths", match["unit"], "rank")
        named = (named and written != "两") or match["exactly"] or high != low
        if match["beyond"]:
            yield match.start(), match.end(), Tiers(low, None)
        elif 0 < low <= high:
            within = match["within"] or match["within_behind"] or not named
            yield match.start(), match.end(), Tiers(1 if within and low == high else low, high)
