"""Dates as precise as they were written, and the day numbers that arrays hold."""

import calendar
import re
from datetime import date

from fintrace.errors import InputError

# Day numbers are proleptic ordinals; these two stand for an open start and an open end.
DAWN = 0
FOREVER = date.max.toordinal() + 1

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}

MONTH_PATTERN = rf"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![a-z])\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_SPELLINGS = (
    r"(?P<y>\d{4})\s*年\s*(?:(?P<m>\d{1,2})\s*月份?\s*(?:(?P<d>\d{1,2})\s*[日号])?)?",
    r"(?P<y>\d{4})[-/.](?P<m>\d{1,2})(?:[-/.](?P<d>\d{1,2}))?",
    rf"(?P<d>{_DAY})[-/. ]*(?:of )?(?P<m>{MONTH_PATTERN})[-/, ]*(?P<y>\d{{4}})",
    rf"(?P<m>{MONTH_PATTERN})[- ]*(?P<d>{_DAY})[-, ]+(?P<y>\d{{4}})",
    rf"(?P<m>{MONTH_PATTERN})[-/, ]*(?:of )?(?P<y>\d{{4}})",
    r"(?P<y>\d{4})(?P<m>\d{2})(?P<d>\d{2})",
    r"(?P<m>\d{1,2})[-/.](?P<y>\d{4})",
    r"(?P<y>\d{4})",
)
_READERS = [re.compile(spelling) for spelling in _SPELLINGS]
# Finds, in running lower-case text, what `read_date` reads.
DATE_PATTERN = "(?:" + "|".join(re.sub(r"\?P<\w>", "?:", each) for each in _SPELLINGS) + ")"


def read_date(text: str) -> str | None:
    """`YYYY`, `YYYY-MM` or `YYYY-MM-DD` for a date that can be read one way only, else None."""
    text = text.strip().lower()
    for reader in _READERS:
        if match := reader.fullmatch(text):
            parts = match.groupdict()
            month, day = parts.get("m"), parts.get("d")
            numbers = [int(parts["y"])]
            if month:
                numbers.append(MONTHS.get(month.rstrip(".")) or int(month))
            if day:
                numbers.append(int(day.rstrip("stndrh")))
            try:
                return date(*[*numbers, 1, 1][:3]).isoformat()[: 1 + 3 * len(numbers)]
            except ValueError:
                return None
    return None


def first_day(partial: str) -> date:
    """The day on which a year, month or day begins."""
    return date.fromisoformat(f"{partial}-01-01"[:10])


def last_day(partial: str) -> date:
    """The day on which a year, month or day ends."""
    day = date.fromisoformat(partial + "-12-01"[len(partial) - 4 :])
    if len(partial) == len("YYYY-MM-DD"):
        return day
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])


def day_span(start: str | None, end: str | None) -> tuple[int, int]:
    """The first and last day numbers of a period whose ends may be partial or open."""
    return (
        first_day(start).toordinal() if start else DAWN,
        last_day(end).toordinal() if end else FOREVER,
    )


def require_date(value: str | date, what: str) -> str:
    """`read_date` for an option, with an error that names the option."""
    partial = read_date(value.isoformat()[:10] if isinstance(value, date) else value)
    if partial is None:
        raise InputError(f"{what} {value!r} is not a date. Write it as YYYY-MM-DD.")
    return partial
