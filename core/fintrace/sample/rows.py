"""The parties and links that the stories and the background are both made of."""

from typing import NamedTuple


class Party(NamedTuple):
    """A row of the entity table."""

    id: str
    name: str
    type: str
    country: str
    aliases: str


class Link(NamedTuple):
    """A fact or event between parties named by id. A listing's `target_id` is its list's key."""

    id: str
    source_id: str
    relation: str
    target_id: str
    start: str
    text: str
    publisher: str
    share: str = ""
    end: str = ""
    stance: str = ""
    caused_by: str = ""
