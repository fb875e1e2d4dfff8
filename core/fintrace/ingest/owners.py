"""Cells that name several owners with their shares: `A (60%); B [40.00%]`."""

import re

from fintrace.ingest.shares import COMPARISON
from fintrace.ingest.values import Unreadable, read_name, tidy

_OPEN, _CLOSE = r"(\[（【［", r")\]）】］"
_NUMBER = r"\d+(?:[.,．]\d+)?"
_SHARE = re.compile(
    # In brackets, which people often fail to pair: (60%), [25-50%）, (nan%).
    rf"[{_OPEN}]([^{_OPEN}{_CLOSE}%％]*[%％](?:[^{_OPEN}{_CLOSE}%％]*[%％])?\s*(?:\+|以上|以下)?)"
    rf"\s*(?:[{_CLOSE}]+|$)"
    # Without its sign only at the end, and never a year: (60).
    rf"|[{_OPEN}]\s*((?:100|\d\d?)(?:[.,]\d+)?|nan|unknown|n/a|\?)\s*[{_CLOSE}]$"
    # Without brackets, before the next owner or at either end: 60%, >50%.
    rf"|((?:(?:{COMPARISON})\s*)?(?<![\d.]){_NUMBER}(?:[%％]?[-–~]{_NUMBER})?\s*[%％]\+?)"
    rf"(?=\s*(?:$|[,，、/&]|and\b))"
    rf"|^({_NUMBER}\s*[%％])(?=[^%％]+$)"
    # After a colon, the sign may be left out: A: 60.
    rf"|[:：=]\s*((?:100|\d\d?)(?:[.,]\d+)?)$",
    re.IGNORECASE,
)
_JOINING = re.compile(r"^(?:[\s,，、/&:：–-]|and\b(?= ))+|[\s,，、:：=–-]+$")
_REMARK = re.compile(rf"[{_OPEN}][^{_OPEN}]*[{_CLOSE}]|\W*")
_UNCLEAR = "owners and shares cannot be told apart; write them as A (60%); B (40%)"


def split_owners(cell: str) -> list[tuple[str, str]]:
    """Each name with its share as written, or with "". Placeholders are among the names."""
    # A line break parts owners only where it follows a share; elsewhere it may wrap a name.
    owners: list[tuple[str, str]] = []
    for piece in map(tidy, re.split(rf"[;；|]|(?<=[%％{_CLOSE}])\s*\n", cell)):
        position = 0
        shares = [(match, match[match.lastindex or 0]) for match in _SHARE.finditer(piece)]
        for match, share in shares:
            name = _JOINING.sub("", piece[position : match.start()])
            if position and _REMARK.fullmatch(name):
                name = ""
            position = match.end()
            rest = _JOINING.sub("", piece[position:])
            if name:
                owners.append((name, share))
            elif len(shares) == 1 and rest:
                owners.append((rest, share))
                position = len(piece)
            elif owners and not owners[-1][1]:
                owners[-1] = (owners[-1][0], share)
            # "A (51%), B (49%) [100%]" only says that the two hold all of it.
            elif not re.fullmatch(r"\s*100(?:\.0*)?\s*%|\D*", share):
                raise Unreadable(_UNCLEAR)
        rest = _JOINING.sub("", piece[position:])
        if re.search("[%％]", rest):
            raise Unreadable(_UNCLEAR)
        if rest and not (position and _REMARK.fullmatch(rest)):
            owners.append((rest, ""))
    if any(re.search("[%％]", name) or not read_name(name) for name, _ in owners):
        raise Unreadable(_UNCLEAR)
    return owners


def possible_owners(cell: str) -> list[str]:
    """The names that an unreadable cell seems to hold."""
    parts = re.split(rf"[;；|\n]|[{_OPEN}][^{_OPEN}]*[%％][^{_CLOSE}]*[{_CLOSE}]?|\S*[%％]", cell)
    return [name for part in parts if (name := _JOINING.sub("", tidy(part)))]
