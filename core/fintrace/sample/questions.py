"""Example questions about the sample's stories."""

from dataclasses import dataclass

from fintrace.sample.files import read_rows


@dataclass(frozen=True)
class Example:
    """One question in both languages, and the title of the story that answers it."""

    story: str
    english: str
    chinese: str


def examples() -> list[Example]:
    """The example questions, in the order in which to offer them."""
    return [Example(**row) for row in read_rows("examples")]
