"""The tables of `investigations.duckdb`, and the rows that one run gives each."""

from collections.abc import Iterator
from typing import Any

from fintrace.investigate.lifecycle import Event, RunState
from fintrace.store.journal import RunSummary

# The file is derived from the journal, so a change here needs a new number and no migration.
FORMAT_VERSION = 1

_RUN = "investigation_id varchar"
TABLES = {
    "investigations": f"""{_RUN}, id varchar, owner varchar, created_at timestamp,
        finished_at timestamp, status varchar, question varchar, language varchar, graph varchar,
        snapshot varchar, kind varchar, reading varchar, as_of date, verdict varchar,
        answer varchar, entities varchar[], possible varchar[], completion_reason varchar,
        reliability_note varchar, findings_count integer, llm_calls integer, tokens_used integer,
        plan json""",
    "findings": f"""{_RUN}, finding_id varchar, position integer, category varchar,
        statement varchar, confidence varchar, entities_involved varchar[], evidence varchar[],
        entity_id varchar, supports_answer boolean, path_count bigint, doubts varchar[],
        conflict_with varchar""",
    "evidence": f"""{_RUN}, finding_id varchar, ku_id varchar, unit_type varchar, text varchar,
        source_name varchar, file varchar, row_number integer, url varchar, publisher varchar,
        event_time date""",
    "hops": f"""{_RUN}, finding_id varchar, path integer, hop integer, source varchar,
        relation varchar, target varchar, source_id varchar, target_id varchar, share_low double,
        share_high double, indirect boolean, unconfirmed boolean, start_date varchar,
        end_date varchar, ku_ids varchar[]""",
    "threads": f"""{_RUN}, thread_id varchar, title varchar, summary varchar, narrative varchar,
        confidence varchar, earliest varchar, latest varchar, thread_events json,
        relationships json""",
    "steps": f"""{_RUN}, step integer, occurred_at timestamp, type varchar, phase varchar,
        operator varchar, message varchar, count bigint""",
}

Row = dict[str, Any]


def rows_of(run: RunSummary, state: RunState, events: list[Event]) -> Iterator[tuple[str, Row]]:
    """Rows may hold more keys than their table has columns."""
    for number, event in enumerate(events, 1):
        occurred_at = event.timestamp.replace(tzinfo=None)
        yield "steps", dict(event) | {"step": number, "occurred_at": occurred_at}
    summary = dict(run) | {"status": run.phase, "language": state.language}
    summary |= {"snapshot": state.request.graph.snapshot, "reliability_note": state.error}
    if state.plan:
        summary |= dict(state.plan) | {"plan": state.plan}
    result = state.result
    if result is None:
        yield "investigations", summary
        return
    meta, answer = result.exploration_meta, result.answer
    summary |= dict(meta) | dict(meta.stats) | {"answer": answer.text}
    summary["entities"] = [entity.name for entity in answer.entities]
    summary["possible"] = [entity.name for entity in answer.possible]
    yield "investigations", summary
    for position, finding in enumerate(result.findings, 1):
        key = {"finding_id": finding.id}
        yield "findings", dict(finding) | key | {"position": position, "paths": None}
        for unit in map(result.knowledge_units.__getitem__, finding.evidence):
            about = {"ku_id": unit.ku_id, "unit_type": unit.unit_type, "text": unit.summary}
            about |= {"event_time": unit.time.event_time, "row_number": unit.source.row}  # type: ignore[dict-item]
            yield "evidence", key | dict(unit.source) | about
        for path_number, path in enumerate(finding.paths, 1):
            for hop_number, hop in enumerate(path, 1):
                place = {"path": path_number, "hop": hop_number}
                yield (
                    "hops",
                    key | dict(hop) | place | {"start_date": hop.start, "end_date": hop.end},
                )
    for thread in result.event_threads:
        yield "threads", dict(thread) | dict(thread.time_span) | {"thread_id": thread.id}
