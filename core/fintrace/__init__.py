"""Multi-hop investigations over a financial knowledge graph, with every hop checked."""

from fintrace.errors import FinTraceError, InputError, NotFoundError, StoreError
from fintrace.evidence.findings import Finding, Hop, Thread
from fintrace.evidence.units import KnowledgeUnit
from fintrace.graph.catalog import ImportReport
from fintrace.investigate.lifecycle import Event
from fintrace.investigate.plan import Plan
from fintrace.investigate.result import Answer, Result
from fintrace.workspace import Workspace

__all__ = [
    "Answer",
    "Event",
    "FinTraceError",
    "Finding",
    "Hop",
    "ImportReport",
    "InputError",
    "KnowledgeUnit",
    "NotFoundError",
    "Plan",
    "Result",
    "StoreError",
    "Thread",
    "Workspace",
]
