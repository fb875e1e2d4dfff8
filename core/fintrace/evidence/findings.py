"""Findings and threads: the claims that a result makes, in a form that can be checked."""

from typing import Literal

from pydantic import BaseModel

Category = Literal["chain", "concentration", "pattern_violation", "absence"]
Confidence = Literal["high", "medium", "low"]
# How a finding's hops stand to the question's dates: each held then; each held, and in an order
# that moves forward in time; or each began or ended then.
Timing = Literal["in_force", "forward", "happened"]


class Hop(BaseModel):
    """One step, in the direction stored. An event with one party has an empty target."""

    source: str
    relation: str
    target: str
    ku_ids: list[str]
    source_id: str
    target_id: str | None = None
    # Percent: the lowest and highest figures that the cited records give.
    share_low: float | None = None
    share_high: float | None = None
    indirect: bool = False
    # Only claimed, denied by another record, or a name match.
    unconfirmed: bool = False
    start: str | None = None
    end: str | None = None


class Coverage(BaseModel):
    """What an absence rests on."""

    searched: str
    depth: int
    exhaustive: bool
    entities_examined: int
    # Parties at which the records stop, and how many there are in all.
    data_ends_at: list[str] = []
    dead_ends: int = 0
    # Whether the records go on past the depth searched.
    continues: bool = False
    # Why the search is not exhaustive, or why the data cannot say.
    gaps: list[str] = []


class Finding(BaseModel):
    id: str
    category: Category
    # A few words to head it, and the whole claim.
    title: str = ""
    statement: str
    confidence: Confidence = "low"
    evidence: list[str]
    entities_involved: list[str]
    relation_to_goal: str
    discovered_at_step: int = 1
    conflict_with: str | None = None
    # Each runs outward from the question's subject.
    paths: list[list[Hop]] = []
    # All the shortest paths, of which `paths` holds the best; a floor where it is not exact.
    path_count: int = 0
    path_count_exact: bool = True
    timing: Timing = "in_force"
    # What it rests on that is not confirmed.
    doubts: list[str] = []
    # Whether the verdict rests on it, and the entity of the answer that it proves.
    supports_answer: bool = False
    entity_id: str | None = None
    coverage: Coverage | None = None


class ThreadEvent(BaseModel):
    ku_id: str
    entity: str
    event_type: str
    timestamp: str
    description: str


class ThreadLink(BaseModel):
    from_idx: int
    to_idx: int
    type: Literal["causal", "temporal", "entity_shared", "contradiction"]
    reasoning: str


class TimeSpan(BaseModel):
    earliest: str
    latest: str


class Thread(BaseModel):
    id: str
    title: str
    summary: str
    narrative: str
    confidence: Confidence = "low"
    thread_events: list[ThreadEvent]
    relationships: list[ThreadLink]
    time_span: TimeSpan
    source_finding_ids: list[str] = []


class EntityFlag(BaseModel):
    entity_name: str
    flag_type: Literal["unreliable_mapping"] = "unreliable_mapping"
    description: str
    source_step: int = 1


class ClusterFlag(BaseModel):
    cluster_id: str
    flag_type: Literal["data_conflict"] = "data_conflict"
    description: str
    source_step: int = 1
