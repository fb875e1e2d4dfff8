"""Which run the page shows. Its id is in the URL, so a reload or a bookmark keeps it."""

import streamlit as st

from fintrace import FinTraceError, Workspace
from fintrace.investigate.lifecycle import RunState
from fintrace.workspace import AskOptions


def open_run(run_id: str | None) -> None:
    st.query_params.from_dict({"run": run_id} if run_id else {})


def current(workspace: Workspace) -> RunState | None:
    run_id = st.query_params.get("run")
    # A result lacks the request, which a clarification must repeat, and a failed run has no result.
    return workspace.state(run_id) if run_id else None


def queue(question: str, options: AskOptions) -> None:
    """For callbacks, which come before the page is laid out and so cannot show a wait or error."""
    st.session_state["queued"] = (question, options)


def start_queued(workspace: Workspace, waiting: str) -> None:
    if queued := st.session_state.pop("queued", None):
        question, options = queued
        try:
            with st.spinner(waiting):
                open_run(workspace.start(question, **options))
        except FinTraceError:
            # The last answer must not stand beneath a refused question, which stays in the form.
            open_run(None)
            st.session_state["form_run"] = None
            raise
