"""Start and end dates as tables write them."""

import re
import unicodedata
from functools import partial

from fintrace import dates
from fintrace.errors import InputError
from fintrace.ingest.cleaning import Cleaned, Problems
from fintrace.ingest.options import DateOrder
from fintrace.ingest.table import Table
from fintrace.ingest.values import Unreadable, placeholders, tidy

_TIME = re.compile(r"(?:t|,? )\d{1,2}:\d\d[\d:.,]* ?(?:[ap]m)? ?(?:z|utc|gmt)? ?(?:[-+][\d:]+)?$")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/. ] ?(\d{1,2}|[a-z]{3,9})[-/. ] ?(\d{4}|\d\d)")


def _plain(text: str) -> str:
    plain = _TIME.sub("", tidy(unicodedata.normalize("NFKC", text)).lower())
    return re.sub(r"^(\d{4}|\d{8})\.0$", r"\1", plain)


def _in_order(match: re.Match[str], order: DateOrder) -> str | None:
    first, second, year = match.groups()
    if len(year) == 2:
        year = ("19" if year >= "69" else "20") + year  # as POSIX has it
    if second.isalpha():
        return dates.read_date(f"{first} {second} {year}")
    day, month = (first, second) if order == "dmy" else (second, first)
    return dates.read_date(f"{year}-{month}-{day}")


def _read(text: str, role: str, order: DateOrder) -> str | None:
    plain = _plain(text)
    if plain in placeholders("blank") or (role == "end" and plain in placeholders("open_end")):
        return None
    match = _YEAR_LAST.fullmatch(plain)
    if day := _in_order(match, order) if match else dates.read_date(plain):
        return day
    if re.fullmatch(r"\d{5}(\.\d+)?", plain):
        raise Unreadable("a spreadsheet's day number; format the column as dates and save again")
    raise Unreadable("not a date; write it as YYYY-MM-DD, YYYY-MM or YYYY")


def _choose_order(table: Table, columns: dict[str, list[str]]) -> DateOrder:
    """The one order of day and month in which all of the table's dates make sense."""
    proofs: dict[DateOrder, tuple[str, str]] = {}
    doubtful = None
    for role, texts in columns.items():
        for text in texts:
            if match := _YEAR_LAST.fullmatch(_plain(text)):
                dmy, mdy = _in_order(match, "dmy"), _in_order(match, "mdy")
                if len(match[3]) == 2 and (dmy or mdy):
                    raise InputError(
                        f"{table.locate(role, text)}, which does not show which part is the year. "
                        "If it is the last, use --date-order dmy or --date-order mdy."
                    )
                if bool(dmy) != bool(mdy):
                    proofs.setdefault("dmy" if dmy else "mdy", (role, text))
                elif dmy != mdy:
                    doubtful = doubtful or (role, text)
    if len(proofs) > 1:
        raise InputError(
            f"{table.locate(*proofs['dmy'])}, with the day first. {table.locate(*proofs['mdy'])}, "
            "with the month first. Correct them, or choose with --date-order dmy or mdy."
        )
    if doubtful and not proofs:
        raise InputError(
            f"{table.locate(*doubtful)}, and no date shows whether the day or the month comes "
            "first. Use --date-order dmy or --date-order mdy."
        )
    return next(iter(proofs), "dmy")


def read_periods(
    table: Table, order: DateOrder | None, problems: Problems
) -> tuple[Cleaned[str], Cleaned[str]]:
    """The table's start and end dates."""
    columns = {role: table.distinct(role) for role in ("start", "end")}
    order = order or _choose_order(table, {role: texts for role, (texts, _) in columns.items()})
    start, end = (
        problems.clean(role, partial(_read, role=role, order=order), column)
        for role, column in columns.items()
    )
    first = start.spread(lambda value: dates.day_span(value, None)[0])
    last = end.spread(lambda value: dates.day_span(None, value)[1])
    problems.add(last < first, "end", "the end is before the start")
    return start, end
