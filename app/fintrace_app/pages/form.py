"""The question box, its options and the sample's examples."""

from itertools import groupby

import streamlit as st

from fintrace import sample
from fintrace.graph.catalog import SAMPLE
from fintrace.investigate.lifecycle import RunState
from fintrace.investigate.plan import MAX_DEPTH
from fintrace.workspace import AskOptions
from fintrace_app.pages import runs
from fintrace_app.pages.labels import Labels
from fintrace_app.pages.markup import literal, tag, write

# Typed rather than picked, because the engine also takes a bare year or month.
_DATE_FIELDS = ("as_of", "period_from", "period_to")


def graph_name(name: str, say: Labels) -> str:
    return say("sample") if name == SAMPLE else name


def show(graphs: list[str], run: RunState | None, say: Labels) -> None:
    _follow(run, graphs)
    with st.container(horizontal=True, vertical_alignment="center"):
        graph = st.selectbox(
            say("graph"),
            graphs,
            format_func=lambda name: graph_name(name, say),
            key="graph",
            width=250,
            label_visibility="collapsed",
        )
        if graph == SAMPLE:
            command = tag("code", "fintrace import FILE --graph NAME")
            write(tag("p.note.beside", say("sample_note"), " ", command), language=say.language)
    with st.form("ask", border=False):
        with st.container(horizontal=True, wrap=False):
            st.text_input(
                say("question"),
                key="question",
                placeholder=say("question_hint"),
                label_visibility="collapsed",
            )
            st.form_submit_button(say("ask"), type="primary", on_click=_ask, width=80)
        _show_options(say)
    if graph == SAMPLE:
        # Keyed by the run, so that it folds away whenever an answer takes its place.
        key = f"examples_{run.id if run else 'none'}"
        with st.expander(say("examples"), expanded=run is None, key=key, type="compact"):
            _show_examples()


def _follow(run: RunState | None, graphs: list[str]) -> None:
    """On opening another run, fill the form with what it asked, ready to be varied."""
    fields, run_id = st.session_state, run.id if run else None
    if fields.get("form_run") == run_id:
        return
    fields["form_run"] = run_id
    if run is None:
        fields.update(dict.fromkeys(("question", *_DATE_FIELDS), ""), depth=None)
        return
    request = run.request
    fields.update(question=request.question, depth=request.max_depth)
    days = (request.as_of, *(request.time_range or (None, None)))
    fields.update({key: str(day or "") for key, day in zip(_DATE_FIELDS, days, strict=True)})
    if request.graph.name in graphs:
        fields["graph"] = request.graph.name


def _show_options(say: Labels) -> None:
    # They carry over to the next question, so the folded heading says when any is set.
    count = sum(bool(st.session_state.get(key)) for key in ("depth", *_DATE_FIELDS))
    with st.expander(say("options_set", count=count) if count else say("options"), type="compact"):
        first, *others = st.columns(1 + len(_DATE_FIELDS))
        first.selectbox(
            say("depth"), range(1, MAX_DEPTH + 1), None, key="depth", placeholder=say("depth_hint")
        )
        for column, key in zip(others, _DATE_FIELDS, strict=True):
            column.text_input(say(key), key=key, placeholder="YYYY-MM-DD")


def _show_examples() -> None:
    stories = st.container(key="examples")
    for story, examples in groupby(sample.examples(), lambda example: example.story):
        with stories.container(border=True, gap="xsmall"):
            write(tag("p.eyebrow", story))
            for example in examples:
                both = (example.english, example.chinese)
                for column, question in zip(st.columns(2), both, strict=True):
                    column.button(
                        literal(question),
                        type="tertiary",
                        wrap=True,
                        on_click=_ask_example,
                        args=(question,),
                    )


def _ask() -> None:
    fields = st.session_state
    as_of, start, end = (fields[key].strip() or None for key in _DATE_FIELDS)
    options = AskOptions(
        graph=fields["graph"],
        max_depth=fields["depth"],
        as_of=as_of,
        time_range=(start, end) if start or end else None,
    )
    runs.queue(fields["question"], options)


def _ask_example(question: str) -> None:
    runs.queue(question, {"graph": SAMPLE})
