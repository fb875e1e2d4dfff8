"""A run that is still going. It lives in a thread of its own, and the page only watches."""

from datetime import UTC, datetime, timedelta

import streamlit as st

from fintrace import Workspace
from fintrace_app.pages.labels import Labels
from fintrace_app.pages.markup import tag, write

_PHASES = ("plan", "execute", "review", "finalize")
_STALLED_AFTER = timedelta(minutes=1)


@st.fragment(run_every=0.4)
def show(workspace: Workspace, run_id: str, say: Labels) -> None:
    run = workspace.run(run_id)
    if run.finished_at:
        st.rerun()
    events = workspace.events(run_id)
    now = _PHASES.index(run.phase) if run.phase in _PHASES else 0
    steps = []
    for position, phase in enumerate(_PHASES):
        standing = "done" if position < now else "active" if position == now else "waiting"
        details = [
            tag("p.note", event.message)
            for event in events
            if event.phase == phase and event.type != "phase_transition"
        ]
        steps.append(tag(f"li.{standing}", say.wording(f"phase_{phase}"), details))
    latest = events[-1].timestamp if events else run.created_at.replace(tzinfo=UTC)
    stalled = datetime.now(UTC) - latest > _STALLED_AFTER
    write(
        tag(
            "section.card.progress",
            tag("ol", steps),
            tag("p.caution", say("stalled")) if stalled else None,
            role="status",
        ),
        language=say.language,
    )
