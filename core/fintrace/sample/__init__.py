"""The bundled sample graph and its example questions. Everything in it is invented."""

from fintrace.sample.questions import Example, examples
from fintrace.sample.tables import SampleTable, write_tables

__all__ = ["Example", "SampleTable", "examples", "write_tables"]
