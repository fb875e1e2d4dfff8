"""The rule planner: reads an English or Chinese question into a plan, or asks.

    lexer      spots parties, dates, depths and vocabulary, and accounts for every word
    asides     decides which words may be passed over; any other unknown word makes the run ask
    tidy       settles each word's sense and value
    kinds      picks the operator that the question's cues call for
    grammar    says how phrases combine; `chart` finds the cheapest reading, a `meaning.Group`
    builder    writes the steps

No stage knows a whole sentence. The words are in `data/vocabulary.toml` and `data/filler.toml`.
"""

from fintrace.investigate.rules.reader import language_of, read

__all__ = ["language_of", "read"]
