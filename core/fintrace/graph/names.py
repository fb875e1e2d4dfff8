"""How names are compared: the same rules serve imports, questions and the verifier."""

import re
import unicodedata
from functools import cache

from fintrace import data

HAN = "\u3400-\u9fff\uf900-\ufaff"
# Chinese has no spaces, so each of its characters is a word.
WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+|&")
_UNACCENTED = str.maketrans("øłđıðþ", "oldidt") | {ord("æ"): "ae", ord("œ"): "oe"}
# Latin accents, and the invisible marks that ride along with pasted text.
_MARKS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u202a-\u202e\ufeff]")
_ORDERED = re.compile(rf"[{HAN}\d]")
_ASIDE = re.compile(r"\s*[(（]([^()（）]+)[)）]\s*$")


def fold(text: str) -> str:
    """Text without case, accents or width."""
    if text.isascii():
        return text.lower()
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold().translate(_UNACCENTED)


def words(text: str) -> list[str]:
    return WORD.findall(fold(text))


class Name:
    """A name split into the words that identify it and its legal forms."""

    __slots__ = ("core", "forms", "key")

    def __init__(self, core: list[str], forms: list[str]) -> None:
        self.core, self.forms = core, forms
        # Equal for spellings of one name: Acme Ltd, ACME Limited.
        self.key = f"{' '.join(core)}|{' '.join(forms)}"

    @property
    def loose_keys(self) -> set[str]:
        """Shared by names that differ only in legal form, spacing or word order."""
        joined = "".join(self.core)
        # Chinese characters in another order make another name, and so do numbers.
        if len(self.core) == 1 or _ORDERED.search(joined):
            return {joined}
        return {joined, "".join(sorted(self.core))}


def _join_initials(parts: list[str]) -> list[str]:
    if parts and min(map(len, parts)) > 1:
        return parts.copy()
    joined: list[str] = []
    in_initials = False
    for part in parts:
        is_initial = len(part) == 1 and "a" <= part <= "z"
        if is_initial and in_initials:
            joined[-1] += part
        else:
            joined.append("and" if part == "&" else part)
        in_initials = is_initial
    return joined


_Forms = dict[str, list[tuple[list[str], str]]]


@cache
def _legal_forms() -> tuple[_Forms, _Forms]:
    """Spellings by their first word and by their last, longest first."""
    leading: _Forms = {}
    trailing: _Forms = {}
    for place, forms in data.load("legal_forms").items():
        for form, spellings in forms.items():
            for spelling in (form, *spellings):
                parts = _join_initials(words(spelling))
                trailing.setdefault(parts[-1], []).append((parts, form))
                if place == "either_end":
                    leading.setdefault(parts[0], []).append((parts, form))
    for choices in (*leading.values(), *trailing.values()):
        choices.sort(key=lambda choice: -len(choice[0]))
    return leading, trailing


def name_of(parts: list[str]) -> Name:
    """The name that these `words` spell."""
    leading, trailing = _legal_forms()
    core = _join_initials(parts)
    forms: list[str] = []
    while len(core) > 1:
        for spelling, form in trailing.get(core[-1], ()):
            if len(core) > len(spelling) and core[-len(spelling) :] == spelling:
                del core[-len(spelling) :]
                forms.append(form)
                break
        else:
            break
    if len(core) > 1:
        for spelling, form in leading.get(core[0], ()):
            if len(core) > len(spelling) and core[: len(spelling)] == spelling:
                del core[: len(spelling)]
                forms.append(form)
                break
    if len(core) > 1 and core[0] == "the":
        del core[0]
    return Name(core, sorted(forms))


def read_name(text: str) -> Name:
    return name_of(words(text) or [text.strip()])


def shorter_names(text: str, *, person: bool) -> list[Name]:
    """What else people call it: without a closing aside, and a person without middle names."""
    found = []
    if text.endswith((")", "）")) and (aside := _ASIDE.search(text)) and aside.start():
        found.append(read_name(text[: aside.start()]))
        if aside[1].isupper() and len(aside[1]) > 2:
            found.append(read_name(aside[1]))
    if person and not re.search(f"[{HAN}]", text):
        family, comma, given = text.partition(",")
        parts = words(f"{given} {family}")
        surname = words(family) if comma else parts[-1:]
        if len(parts) > len(surname):
            found += [Name(parts, []), Name([parts[0], *surname], [])]
    return found


def loose_keys(text: str, *, person: bool, name: Name | None = None) -> set[str]:
    """Every loose key of a name. Two names that share one are candidates for one party."""
    keys = (name or read_name(text)).loose_keys
    for shorter in shorter_names(text, person=person):
        keys |= shorter.loose_keys
    return keys


def identifier_value(text: str) -> str:
    """An identifier without its case and punctuation."""
    return "".join(words(text))
