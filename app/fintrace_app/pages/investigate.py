"""The first page: ask a question, watch it run and read the result."""

import streamlit as st

from fintrace import FinTraceError, Workspace
from fintrace.investigate.lifecycle import RunState
from fintrace_app.pages import answer, drawing, findings, form, progress, recent, runs, timeline
from fintrace_app.pages.citations import Citations
from fintrace_app.pages.labels import Labels
from fintrace_app.pages.markup import ASSETS, Html, problem, tag, write

_TITLE = "FinTrace Workbench"
_RECENT_RUNS = 15


def show(workspace: Workspace) -> None:
    # An icon of our own, because Streamlit fetches its named ones from the web.
    icon = (ASSETS / "icon.svg").read_text(encoding="utf-8")
    st.set_page_config(page_title=_TITLE, page_icon=icon, layout="wide")
    st.html(ASSETS / "page.css")
    # Reserved first: the form comes above the run, but is filled in from it.
    head, notice, body = st.container(), st.empty(), st.container()
    say = Labels("zh" if (st.context.locale or "").startswith("zh") else "en")
    run = None
    with notice:
        try:
            runs.start_queued(workspace, say("opening"))
            run = runs.current(workspace)
        except FinTraceError as error:
            problem(str(error))
    if run and run.phase != "understand":
        say = Labels(run.language)
    with head:
        write(tag("h1", _TITLE), tag("p.note", say("tagline")), language=say.language)
        form.show(workspace.graphs(), run, say)
    try:
        with st.sidebar:
            recent.show(workspace.runs(_RECENT_RUNS), run.id if run else None, say)
        if run:
            with body:
                _show_run(workspace, run, say)
    except FinTraceError as error:
        with notice:
            problem(str(error))
    # Runs again whenever the id changes: an example is clicked far below where its answer begins.
    script = Html('document.querySelector(".stMain").scrollTo(0, 0)')
    st.html(
        tag("div", tag("script", script), id=run.id if run else ""), unsafe_allow_javascript=True
    )


def _show_run(workspace: Workspace, run: RunState, say: Labels) -> None:
    result = run.result
    if run.phase == "failed":
        problem(say("run_failed", error=run.error))
    elif result is None:
        progress.show(workspace, run.id, say)
    elif result.answer.clarification:
        answer.show_clarification(result.answer.clarification, run.request, say)
    else:
        citations = Citations(result, say)
        answer.show(result, say)
        drawing.show(result, citations)
        if result.findings:
            findings.show(result, citations)
        for thread in result.event_threads:
            timeline.show(thread, citations)
