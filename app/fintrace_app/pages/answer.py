"""The head of a result: the verdict and how the question was read, or a question back."""

import streamlit as st

from fintrace import Result
from fintrace.investigate.result import Clarification, Request
from fintrace.workspace import AskOptions
from fintrace_app.pages import runs
from fintrace_app.pages.form import graph_name
from fintrace_app.pages.labels import Labels
from fintrace_app.pages.markup import literal, tag, write

# "Yes" is bad news, and "no" good, only where the question is about sanctions.
_SANCTIONS_KINDS = ("exposure", "blocked")
_SANCTIONS_TONES = {"yes": "red", "possible": "amber", "no": "green", "unknown": "grey"}
_TONES = _SANCTIONS_TONES | {"yes": "blue", "no": "grey"}


def show(result: Result, say: Labels) -> None:
    assert result.plan is not None
    verdict = result.answer.verdict
    tone = (_SANCTIONS_TONES if result.plan.kind in _SANCTIONS_KINDS else _TONES)[verdict]
    # The badge stands for the text's first word.
    text = result.answer.text.removeprefix(say.wording(f"verdict_{verdict}"))
    lead, *rest = text.split("\n")
    graph = graph_name(result.graph.name, say)
    facts = {
        say("question"): result.question,
        say("read_as"): result.plan.reading,
        say("graph"): say("snapshot", graph=graph, snapshot=result.graph.snapshot),
    }
    card = tag(
        f"section.card.answer.{tone}",
        tag(
            "header",
            tag("strong.verdict", say(f"verdict_{verdict}")),
            tag("span.note", say(f"meaning_{verdict}")),
        ),
        tag("p.lead", lead.strip()) if lead.strip() else None,
        (tag("p", line) for line in rest),
        tag("dl", ((tag("dt", name), tag("dd", value)) for name, value in facts.items())),
    )
    write(card, language=say.language)


def show_clarification(clarification: Clarification, request: Request, say: Labels) -> None:
    card = tag(
        "section.card.answer.amber",
        tag("header", tag("strong.verdict", say("needs_input"))),
        tag("p.lead", clarification.question),
    )
    write(card, language=say.language)
    with st.container(key="choices", gap="xsmall"):
        for position, option in enumerate(clarification.options):
            # The run's own settings, whatever the form has been changed to since.
            options = AskOptions(
                graph=request.graph.name,
                seed_entities=option.seed_entities,
                max_depth=request.max_depth,
                time_range=request.time_range,
                as_of=request.as_of,
                planner=request.planner,
            )
            st.button(
                literal(option.label),
                key=f"choice_{position}",
                width="stretch",
                wrap=True,
                on_click=runs.queue,
                args=(option.question, options),
            )
