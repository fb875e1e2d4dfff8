"""The proof paths as a pyvis network."""

from functools import cache
from importlib.resources import files

import streamlit as st
from pyvis.network import Network

from fintrace import Hop, Result
from fintrace.evidence.units import share_text
from fintrace.graph import ontology
from fintrace_app.pages.citations import Citations
from fintrace_app.pages.labels import Labels
from fintrace_app.pages.layout import MAX_PARTIES, Layout, lay_out, parties
from fintrace_app.pages.markup import ASSETS, tag, write

# A broader drawing starts folded, or it would push the findings off the screen.
_BREADTH_UNFOLDED = 8
_LONGEST_LINE = 48


def show(result: Result, citations: Citations) -> None:
    say, layout = citations.say, lay_out(result)
    if not layout.places:
        return
    with st.expander(
        say("drawing"), expanded=layout.breadth <= _BREADTH_UNFOLDED, key=f"drawing_{result.id}"
    ):
        if layout.total > len(layout.places):
            cut = say("drawing_cut", shown=len(layout.places), count=layout.total, cap=MAX_PARTIES)
            write(tag("p.note", cut), language=say.language)
        st.iframe(_document(result, layout, citations), alt=say("drawing"))


def _document(result: Result, layout: Layout, citations: Citations) -> str:
    say, network = citations.say, Network(directed=True)
    names = {hop.source_id: hop.source for hop in layout.hops}
    names |= {hop.target_id: hop.target for hop in layout.hops if hop.target_id}
    answers = {entity.id for entity in result.answer.entities}
    for party, (tier, across) in layout.places.items():
        name = citations.name(party, names[party])
        marks = [hop for hop in layout.hops if parties(hop) == [party]]
        listings = [hop for hop in marks if hop.relation == ontology.LISTED_ON]
        lines = [name, *dict.fromkeys(_mark(hop, citations) for hop in marks)]
        network.add_node(
            party,
            label="\n".join(map(_clip, lines[:3])) + ("\n…" if lines[3:] else ""),
            shape="box",
            title="\n".join([name, *map(citations.clause, marks)]),
            tier=tier,
            across=across,
            subject=party in layout.subjects,
            listed=bool(listings),
            answer=party in answers,
            doubted=bool(marks) and all(hop.unconfirmed for hop in listings or marks),
        )
    for hop in layout.hops:
        if len(parties(hop)) > 1:
            mutual = ontology.relation(hop.relation).symmetric
            network.add_edge(
                *parties(hop),
                label=_relation(hop, say),
                title=citations.clause(hop),
                dashes=hop.unconfirmed,
                arrows="" if mutual or hop.relation == ontology.NAME_MATCH else "to",
            )
    # The stock template loads Bootstrap from a CDN, and reads some tooltips as HTML.
    network.set_template_dir(str(ASSETS), "drawing.html")
    network.templateEnv.globals.update(library=_library(), say=say)
    return str(network.generate_html())


def _mark(hop: Hop, citations: Citations) -> str:
    wording = citations.say.wording
    if hop.target_id is None:
        return f"• {wording.pick(ontology.event_name(hop.relation))} {hop.start or ''}".rstrip()
    until = f"{wording('until', end=hop.end)}: " if hop.end else ""
    return f"• {until}{citations.name(hop.target_id, hop.target)}"


def _relation(hop: Hop, say: Labels) -> str:
    """The hop's own verb and share; the arrow stands for its parties."""
    wording, relation = say.wording, ontology.relation(hop.relation)
    if hop.relation == ontology.NAME_MATCH:
        verb = wording("hop_name_match", source="", target="")
    elif relation.event or not relation.known:
        verb = wording.pick(ontology.event_name(hop.relation))
    else:
        # Chinese puts the target inside the verb phrase: 向…供货.
        verb = wording.pick(relation.says).format(source="", target="…").rstrip("…")
    words = [_clip(verb.strip())]
    if hop.share_low is not None and hop.share_high is not None:
        words.append(share_text(hop.share_low, hop.share_high))
    if hop.indirect:
        words.append(wording("indirect"))
    if hop.end:
        words.append(wording("until", end=hop.end))
    return " ".join(words)


def _clip(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_LINE else text[: _LONGEST_LINE - 1] + "…"


@cache
def _library() -> str:
    script = files("pyvis") / "lib" / "vis-9.1.2" / "vis-network.min.js"
    return script.read_text(encoding="utf-8")
