"""A thread of events, with how each is linked to the earlier ones."""

from fintrace import Thread
from fintrace.evidence.findings import ThreadLink
from fintrace_app.pages.citations import Citations
from fintrace_app.pages.labels import Labels
from fintrace_app.pages.markup import Html, tag, write

_LINK_TONES = {"causal": "blue", "contradiction": "red"}


def show(thread: Thread, citations: Citations) -> None:
    say = citations.say
    events = [
        tag(
            "li.hop",
            citations.cite(
                (
                    tag("time", f"{index + 1} · {event.timestamp}"),
                    event.description,
                    (_link(link, say) for link in thread.relationships if link.to_idx == index),
                ),
                [event.ku_id],
            ),
        )
        for index, event in enumerate(thread.thread_events)
    ]
    write(
        tag("h2", thread.title),
        tag("p.note", thread.summary),
        tag("section.card.thread", tag("ol.path", events)),
        language=say.language,
    )


def _link(link: ThreadLink, say: Labels) -> Html:
    text = say(f"link_{link.type}", number=link.from_idx + 1)
    return tag(f"span.chip.{_LINK_TONES.get(link.type, 'grey')}", text, title=link.reasoning)
