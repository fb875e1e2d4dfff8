"""The life cycle of an investigation: one step function from state to state, with typed events.

    understand → plan → execute → review → finalize → completed
         └─────────┴──────(a question for the user)──→ needs_input

A state is plain data, so the journal can keep it and any process can take the next step.
"""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field

from fintrace.errors import FinTraceError
from fintrace.graph.snapshot import Snapshot
from fintrace.investigate import rules
from fintrace.investigate.answer import write_answer
from fintrace.investigate.execute import Observation, execute
from fintrace.investigate.plan import AnyStep, Language, Plan
from fintrace.investigate.result import (
    Answer,
    Clarification,
    ExplorationMeta,
    LogEntry,
    Request,
    Result,
    Stats,
)
from fintrace.investigate.review import review
from fintrace.investigate.wording import Wording

Phase = Literal[
    "understand",
    "plan",
    "execute",
    "review",
    "finalize",
    "completed",
    "needs_input",
    "failed",
]
ENDINGS: tuple[Phase, ...] = ("completed", "needs_input", "failed")


class Event(BaseModel):
    type: Literal[
        "phase_transition", "plan_updated", "tool_result", "waiting_for_user", "system_error"
    ]
    # For a transition, the phase that it enters.
    phase: Phase
    message: str
    operator: str | None = None
    count: int | None = None
    timestamp: datetime = Field(default_factory=lambda: datetime.now(UTC))


class RunState(BaseModel):
    id: str
    request: Request
    phase: Phase = "understand"
    language: Language = "en"
    plan: Plan | None = None
    clarification: Clarification | None = None
    observation: Observation | None = None
    log: list[LogEntry] = []
    result: Result | None = None
    error: str | None = None


Emit = Callable[[Event], None]


def step(state: RunState, graph: Snapshot, emit: Emit) -> RunState:
    """Do the work of the state's phase, and return the next state."""
    changes = _PHASES[state.phase](state, graph, emit)
    state = state.model_copy(update=changes)
    message = Wording(state.language)(f"phase_{state.phase}")
    emit(Event(type="phase_transition", phase=state.phase, message=message))
    return state


def fail(state: RunState, error: BaseException, emit: Emit) -> RunState:
    """The state in which a run ends when a step raises."""
    message = str(error) if isinstance(error, FinTraceError) else repr(error)
    emit(Event(type="system_error", phase=state.phase, message=message))
    return state.model_copy(update={"phase": "failed", "error": message, "observation": None})


def _understand(state: RunState, graph: Snapshot, emit: Emit) -> dict[str, object]:
    plan = state.request.plan
    language = plan.language if plan else rules.language_of(state.request.question, graph)
    return {"phase": "plan", "language": language}


def _plan(state: RunState, graph: Snapshot, emit: Emit) -> dict[str, object]:
    plan = state.request.plan or rules.read(state.request, graph, state.language)
    if isinstance(plan, Clarification):
        emit(Event(type="waiting_for_user", phase="plan", message=plan.question))
        return {"phase": "finalize", "clarification": plan}
    plan = plan.model_copy(update={"reading": Wording(plan.language).reading(plan)})
    emit(Event(type="plan_updated", phase="plan", message=plan.reading, count=len(plan.steps)))
    return {"phase": "execute", "plan": plan}


def _execute(state: RunState, graph: Snapshot, emit: Emit) -> dict[str, object]:
    assert state.plan is not None

    def report(done: AnyStep, what: str, count: int) -> None:
        emit(
            Event(type="tool_result", phase="execute", message=what, operator=done.op, count=count)
        )

    seen = execute(graph, state.plan, report)
    entry = LogEntry(
        step=len(state.log) + 1,
        phase="EXPLORING",
        decision="expand",
        tool_calls_count=len(state.plan.steps),
        new_findings_count=len(seen.findings),
    )
    return {"phase": "review", "observation": seen, "log": [*state.log, entry]}


def _review(state: RunState, graph: Snapshot, emit: Emit) -> dict[str, object]:
    assert state.plan is not None and state.observation is not None
    entry = LogEntry(step=len(state.log) + 1, phase="FINALIZE", decision="verify")
    seen = review(state.observation, state.plan)
    return {"phase": "finalize", "observation": seen, "log": [*state.log, entry]}


def _finalize(state: RunState, graph: Snapshot, emit: Emit) -> dict[str, object]:
    request, say = state.request, Wording(state.language)
    seen = state.observation or Observation(verdict="unknown")
    caveats = [say("no_model")] if request.planner == "model" and not request.plan else []
    meta = ExplorationMeta(
        completion_reason="sufficient",
        reliability_note=say.sentences([*caveats, *seen.cuts, *seen.gaps, *seen.omissions]) or None,
        stats=Stats(
            steps=len(state.log),
            entities_visited=seen.entities_visited,
            findings_count=len(seen.findings),
            events_buffered=len(seen.units),
        ),
        exploration_log=state.log,
    )
    if state.plan is None:
        assert state.clarification is not None
        answer = Answer(
            verdict="unknown", text=state.clarification.question, clarification=state.clarification
        )
        meta.completion_reason = "needs_input"
    else:
        answer = write_answer(seen, state.plan)
        if seen.cuts or seen.coverage:
            meta.completion_reason = "depth_exhausted" if seen.cuts else "frontier_empty"
    result = Result(
        id=state.id,
        question=request.question,
        graph=request.graph,
        plan=state.plan,
        answer=answer,
        findings=seen.findings,
        event_threads=seen.threads,
        entity_flags=seen.entity_flags,
        cluster_flags=seen.cluster_flags,
        knowledge_units=seen.units,
        exploration_meta=meta,
    )
    phase = "completed" if state.plan else "needs_input"
    return {"phase": phase, "result": result, "observation": None}


_PHASES: dict[Phase, Callable[[RunState, Snapshot, Emit], dict[str, object]]] = {
    "understand": _understand,
    "plan": _plan,
    "execute": _execute,
    "review": _review,
    "finalize": _finalize,
}
