"""Shares as tables write them: 49.9, 49,9 %, 25-50%, >50%."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import NamedTuple

from fintrace.errors import InputError
from fintrace.graph.sources import WHOLE
from fintrace.ingest.options import ShareScale
from fintrace.ingest.values import Unreadable, is_blank

# The lowest and highest that a share may be, in parts of WHOLE.
Bounds = tuple[int, int]

_NUMBER = r"(\d{1,20}(?:[.,]\d*)?(?:e[-+]?\d\d?)?|[.,]\d+)"
_ABOVE = r">|over|above|more than|greater than|超过|大于"
_AT_LEAST = r">=|≥|at least|不低于"
_BELOW = r"<|under|below|less than|低于|小于"
_AT_MOST = r"<=|≤|up to|at most|不超过"
COMPARISON = "|".join([_AT_LEAST, _AT_MOST, _ABOVE, _BELOW])


class _Written(NamedTuple):
    low: Decimal | None
    high: Decimal | None
    # Whether the bounds themselves are left out, as in ">50%".
    strict: bool
    percent: bool


def _parse(text: str) -> _Written | None:
    plain = unicodedata.normalize("NFKC", text).lower()
    plain, signs = re.subn(r"%|per ?cent|pct", "", plain)
    plain = plain.strip()
    if is_blank(plain):
        return None
    numbers = [Decimal(number.replace(",", ".")) for number in re.findall(_NUMBER, plain)]
    if re.fullmatch(rf"\+?{_NUMBER}(?:\s*(?:[-–—~至]|to)\s*{_NUMBER})?", plain):
        return _Written(numbers[0], numbers[-1], False, signs > 0)
    for pattern, is_low, strict in (
        (rf"(?:{_AT_LEAST})\s*{_NUMBER}|{_NUMBER}\s*(?:\+|or more|以上)", True, False),
        (rf"(?:{_AT_MOST})\s*{_NUMBER}|{_NUMBER}\s*(?:or less|以下)", False, False),
        (rf"(?:{_ABOVE})\s*{_NUMBER}", True, True),
        (rf"(?:{_BELOW})\s*{_NUMBER}", False, True),
    ):
        if re.fullmatch(pattern, plain):
            low, high = (numbers[0], None) if is_low else (None, numbers[0])
            return _Written(low, high, strict, signs > 0)
    raise Unreadable("not a share from 0 to 100%; write it as 49.9, 25-50% or >50%")


def read_share(text: str, scale: ShareScale) -> Bounds | None:
    """A share's bounds, or None if it is unknown. The scale is that of numbers without a sign."""
    written = _parse(text)
    if written is None:
        return None
    unit = WHOLE // 100 if written.percent or scale == "percent" else WHOLE
    low = 0 if written.low is None else round(written.low * unit) + written.strict
    high = WHOLE if written.high is None else round(written.high * unit) - written.strict
    if max(low, high) > WHOLE:
        raise Unreadable("a share above 100%")
    if low > high:
        raise Unreadable("a range of shares that ends below its start")
    return low, high


def choose_scale(
    texts: Iterable[str], given: ShareScale | None, locate: Callable[[str], str]
) -> ShareScale:
    """The scale of a column's bare numbers: 0.6 is 0.6% only if another one is above 1."""
    if given:
        return given
    doubtful = None
    for text in texts:
        try:
            written = _parse(text)
        except Unreadable:
            continue
        if written and not written.percent:
            top = max(written.low or 0, written.high or 0)
            if 1 < top <= 100:
                return "percent"
            if 0 < top <= 1:
                doubtful = doubtful or text
    if doubtful:
        raise InputError(
            f"{locate(doubtful)}, and no share without a % sign is above 1. Use --share-scale "
            "fraction if 0.5 is one half, or --share-scale percent if it is 0.5%."
        )
    return "percent"
