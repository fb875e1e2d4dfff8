"""The latest runs, in the sidebar."""

from datetime import UTC, timedelta, timezone

import streamlit as st

from fintrace.store.journal import RunSummary
from fintrace_app.pages import runs
from fintrace_app.pages.labels import Labels
from fintrace_app.pages.markup import literal, tag, write


def show(latest: list[RunSummary], current: str | None, say: Labels) -> None:
    st.button(
        say("new"), icon=":material/add:", width="stretch", on_click=runs.open_run, args=(None,)
    )
    write(
        tag("p.eyebrow", say("recent")),
        None if latest else tag("p.note", say("recent_none")),
        language=say.language,
    )
    # The browser counts its offset westward.
    zone = timezone(-timedelta(minutes=st.context.timezone_offset or 0))
    with st.container(gap="xxsmall"):
        for run in latest:
            # The style sheet finds the rows by these keys.
            key = "recent_current" if run.id == current else f"recent_{run.id}"
            with st.container(key=key, gap=None):
                st.button(
                    literal(run.question),
                    key=f"open_{run.id}",
                    type="tertiary",
                    width="stretch",
                    wrap=True,
                    on_click=runs.open_run,
                    args=(run.id,),
                )
                when = run.created_at.replace(tzinfo=UTC).astimezone(zone)
                write(tag("p.note", f"{_status(run, say)} · {run.graph} · {when:%m-%d %H:%M}"))


def _status(run: RunSummary, say: Labels) -> str:
    if run.phase == "completed":
        return say(f"verdict_{run.verdict}")
    return say(run.phase if run.finished_at else "running")
