"""Words whose sense depends on their neighbours.

Each function looks at one word where it stands, and returns what replaces it, or None.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from fintrace.investigate.plan import Link
from fintrace.investigate.rules.tokens import (
    HEADS,
    MODIFIERS,
    OWNERS,
    PASSING,
    PAUSES,
    RELATIONS,
    SILENT,
    Token,
    tag_at,
    tagged,
)
from fintrace.investigate.rules.vocabulary import is_among

_BUYERS = (Link(relation="supplies", toward="targets"),)
_BORROWERS = (Link(relation="lends_to", toward="targets"),)
_OPENS_A_NOUN = (*HEADS, *MODIFIERS, "wh", "top", "ownership", "non", "neg", "both", "event")


@dataclass
class Place:
    tokens: list[Token]
    index: int

    @property
    def word(self) -> Token:
        return self.tokens[self.index]

    def tag(self, offset: int) -> str:
        return tag_at(self.tokens, self.index + offset)

    @property
    def behind(self) -> list[Token]:
        """The earlier words that mean something."""
        return [token for token in self.tokens[: self.index] if token.tag not in SILENT]

    @property
    def next(self) -> Token:
        """The next word that is more than filler; a full stop at the end."""
        ahead = (token for token in self.tokens[self.index + 1 :] if token.tag not in PASSING)
        return next(ahead, replace(self.word, tag="stop", text=""))

    def becomes(self, tag: str, value: object = None) -> Token:
        return replace(self.word, tag=tag, value=value)


def _two_in_one(at: Place) -> list[Token] | None:
    """ "Unsanctioned", "UBO"."""
    if at.word.tag == "unsanctioned":
        return [at.becomes("non"), at.becomes("status", "sanctioned")]
    return [at.becomes("ultimate"), at.becomes("role", OWNERS)] if at.word.tag == "top" else None


def _idle_negation(at: Place) -> list[Token] | None:
    """ "Don't know" negates a passing word, and a closing 没有 only asks."""
    if at.word.tag != "neg":
        return None
    closing = at.next.tag in PAUSES and is_among(at.word, "asking")
    return [] if closing or at.next.tag in ("context", "purpose", "says") else None


def _idle_possessive(at: Place) -> list[Token] | None:
    """The 的 of A的货 goes with the filler word that it binds."""
    idle = at.word.tag == "poss" and at.tag(1) in SILENT and at.next.tag not in _OPENS_A_NOUN
    return [] if idle and tagged(at.behind[-1:], "party") else None


def _names_side_by_side(at: Place) -> list[Token] | None:
    """As typed into a search box, they are a list; but not in "is Acme Beta's supplier"."""
    listed = at.word.tag == at.tag(-1) == "party" and at.tag(-2) not in ("be", "past", "does")
    return [at.becomes("and"), at.word] if listed else None


def _dropped_verb(at: Place) -> list[Token] | None:
    """合作方拿了投资人的钱: two roles that some filler kept apart are not one phrase."""
    between = at.tag(-1) == "role" and at.next.tag in ("role", *MODIFIERS)
    several = at.word.tag == at.tag(1) == "filler" and not at.word.text.isascii()
    return [at.becomes("gap")] if between and several else None


def _noun_as_verb(at: Place) -> list[Token] | None:
    """ "Acme shares with Beta", "from whom do its rivals source"."""
    if at.word.tag != "filler" or at.tag(-1) not in ("party", "role"):
        return None
    if is_among(at.word, "share") and at.tag(1) == "with":
        return [at.becomes("both")]
    sources = is_among(at.word, "source") and any(
        is_among(t, "from") for t in (*at.behind[:1], *tagged(at.tokens[at.index :], "to")[:1])
    )
    return [at.becomes("verb", _BUYERS)] if sources else None


def _borrowing(at: Place) -> list[Token] | None:
    """给A贷款 and "loans to" lend; 向A贷款 and "loans from" borrow."""
    if at.word.tag != "verb":
        return None
    marked = is_among(at.word, "borrows") and any(
        is_among(t, "borrows_from") for t in at.behind[-5:]
    )
    takes = "loan" in at.word.text and at.next.text == "from"
    return [at.becomes("verb", _BORROWERS)] if marked or takes else None


def _having_shares(at: Place) -> list[Token] | None:
    """谁有A的股份, "has shares of Acme"."""
    if at.word.tag != "have" or tagged(at.tokens, *RELATIONS, "status", "tie", "both"):
        return None
    owns = any(is_among(token, "stakes") for token in at.tokens[at.index :])
    return [at.becomes("verb", OWNERS)] if owns else None


def _but_as_except(at: Place) -> list[Token] | None:
    """ "Anywhere but China"."""
    excepts = is_among(at.word, "but") and at.next.tag in ("country", "party", "status")
    return [at.becomes("except")] if excepts and at.tag(-1) not in PAUSES else None


def _both_of_two(at: Place) -> list[Token] | None:
    """A和B都, "Acme as well as Beta"."""
    if not is_among(at.word, "together") or len(tagged(at.tokens[: at.index + 3], "party")) < 2:
        return None
    if at.word.tag == "and":
        return [at.word, at.becomes("both")]
    return [at.becomes("both")] if tagged(at.behind[-2:], "party") else None


def _really_owns(at: Place) -> list[Token] | None:
    """ "Who really owns it?" asks for the top; "does Acme really own it?" only doubts."""
    top = is_among(at.word, "really") and tagged(at.tokens, "wh")
    return [at.becomes("ultimate"), at.word] if top else None


def _on_the_list_itself(at: Place) -> list[Token] | None:
    """ "Directly sanctioned" and "itself on the list" leave out the 50% rule."""
    if not is_among(at.word, "itself"):
        return None
    ahead = [
        token.tag for token in at.tokens[at.index + 1 :] if token.tag not in (*PASSING, "to", "be")
    ]
    direct = (
        at.word.tag == "depth" and ahead[:1] == ["status"] and not {*HEADS, "poss"} & {*ahead[1:2]}
    )
    return [at.becomes("entry")] if direct or ahead[:1] == ["list"] else None


def _removing_what_went_before(at: Place) -> list[Token] | None:
    """把A剔掉."""
    closes = is_among(at.word, "removes") and at.next.tag in (*PAUSES, "also", "wh")
    return [at.becomes("except_behind")] if closes and at.tag(-1) != "among" else None


def _portion_owned(at: Place) -> list[Token] | None:
    """ "How much of Acme does she own?" counts what is held through others."""
    owns = any(token.value == OWNERS for token in tagged(at.tokens, "verb"))
    return [at.becomes("depth", "all")] if owns and is_among(at.word, "portion") else None


_SENSES: tuple[Callable[[Place], list[Token] | None], ...] = (
    _two_in_one,
    _idle_negation,
    _idle_possessive,
    _names_side_by_side,
    _noun_as_verb,
    _borrowing,
    _having_shares,
    _but_as_except,
    _both_of_two,
    _removing_what_went_before,
    _portion_owned,
    _really_owns,
    _on_the_list_itself,
    _dropped_verb,
)


def settle(tokens: list[Token]) -> list[Token]:
    """The words that mean something, each in its sense here."""
    settled: list[Token] = []
    for index, token in enumerate(tokens):
        senses = (sense(Place(tokens, index)) for sense in _SENSES)
        settled += next((found for found in senses if found is not None), [token])
    return [token for token in settled if token.tag not in SILENT]
