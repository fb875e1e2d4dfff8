"""Readers that turn users' files into sources (see `fintrace.graph.sources`).

file → grids of text (`delimited`, `workbook`) → columns by role (`headings`, `table`)
     → records, parties and facts (`links`, `entities`, `ofac`) → folder (`writer`)
"""

from fintrace.ingest.options import ImportOptions, source_digest
from fintrace.ingest.reader import read_source

__all__ = ["ImportOptions", "read_source", "source_digest"]
