"""What a caller asks, and what it gets back."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from fintrace.evidence.findings import ClusterFlag, EntityFlag, Finding, Thread
from fintrace.evidence.units import KnowledgeUnit
from fintrace.investigate.plan import Plan

Verdict = Literal["yes", "possible", "no", "unknown"]
PlannerChoice = Literal["auto", "rules", "model"]


class GraphRef(BaseModel):
    name: str
    snapshot: str


class Request(BaseModel):
    """A question with its options checked, and its graph and day fixed."""

    question: str
    graph: GraphRef
    today: date
    seed_entities: list[str] = []
    max_depth: int | None = None
    # Either end may be open.
    time_range: tuple[date | None, date | None] | None = None
    as_of: date | None = None
    planner: PlannerChoice = "auto"
    # Run as it stands, in place of reading the question.
    plan: Plan | None = None


class EntityRef(BaseModel):
    id: str
    name: str


class PossibleEntity(EntityRef):
    why: str


class Option(BaseModel):
    """One way to settle a clarification: ask `question`, with `seed_entities` if there are any."""

    label: str
    question: str
    seed_entities: list[str] = []
    id: str | None = None
    name: str | None = None


class Clarification(BaseModel):
    question: str
    options: list[Option] = []


class Answer(BaseModel):
    verdict: Verdict
    entities: list[EntityRef] = []
    possible: list[PossibleEntity] = []
    text: str = ""
    clarification: Clarification | None = None


class Stats(BaseModel):
    steps: int = 0
    entities_visited: int = 0
    findings_count: int = 0
    events_buffered: int = 0
    tokens_used: int = 0
    llm_calls: int = 0


class LogEntry(BaseModel):
    step: int
    phase: Literal["EXPLORING", "FINALIZE"]
    decision: str
    tool_calls_count: int = 0
    new_findings_count: int = 0


class ExplorationMeta(BaseModel):
    completion_reason: Literal[
        "sufficient", "frontier_empty", "depth_exhausted", "needs_input", "cancelled"
    ]
    reliability_note: str | None = None
    stats: Stats = Stats()
    exploration_log: list[LogEntry] = []


class Result(BaseModel):
    id: str
    question: str
    graph: GraphRef
    plan: Plan | None
    answer: Answer
    findings: list[Finding] = []
    event_threads: list[Thread] = []
    entity_flags: list[EntityFlag] = []
    cluster_flags: list[ClusterFlag] = []
    knowledge_units: dict[str, KnowledgeUnit] = {}
    exploration_meta: ExplorationMeta
