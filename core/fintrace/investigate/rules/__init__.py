"""The rule planner: reads an English or Chinese question into a plan, or asks.

    lexer     spots parties, dates, depths and vocabulary, and accounts for every word
    phrases   groups words into noun phrases, and binds each role to whose it is
    query     links the phrases by verbs and conditions into a small graph
    kinds     picks the operator that the question's cues call for
    builder   writes the steps

No stage knows a whole sentence. The words are in `data/vocabulary.toml` and `data/filler.toml`.
"""

from fintrace.investigate.rules.reader import language_of, read

__all__ = ["language_of", "read"]
