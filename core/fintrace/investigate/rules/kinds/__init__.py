"""Picks, from a question's cues, the operator that its sets feed into.

Each reader returns None if the question is not of its kind, and asks if it is but holds more.
"""

from fintrace.investigate.rules.kinds import (
    blocked,
    compared,
    connection,
    propagation,
    sets,
    timeline,
)
from fintrace.investigate.rules.kinds.question import Question, Reading
from fintrace.investigate.rules.tokens import Unsure

__all__ = ["Question", "Reading", "compose"]

_READERS = (
    compared.comparison,
    compared.concentration,
    propagation.propagation,
    timeline.timeline,
    connection.connection,
    blocked.blocked,
)


def compose(question: Question) -> Reading:
    if not question.parties and not question.all("status", "fifty"):
        raise Unsure("ask_party")
    for reader in _READERS:
        if reading := reader(question):
            return reading
    return sets.set_question(question)
