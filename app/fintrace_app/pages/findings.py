"""Findings, a page at a time."""

from math import ceil

import streamlit as st

from fintrace import Finding, Hop, Result
from fintrace.evidence.findings import Coverage
from fintrace_app.pages.citations import Citations
from fintrace_app.pages.labels import Labels
from fintrace_app.pages.markup import Content, Html, tag, write

PAGE_SIZE = 10
_PATHS_UNFOLDED = 3
_CONFIDENCE_TONES = {"high": "green", "medium": "blue", "low": "amber"}


@st.fragment
def show(result: Result, citations: Citations) -> None:
    say, count = citations.say, len(result.findings)
    heading = tag("h2", say("findings", count=count))
    write(heading, tag("p.note", say("findings_hint")), language=say.language)
    shown = range(count)
    if count > PAGE_SIZE:
        # Above the list, so that the next page is read from its top.
        with st.container(gap="xsmall"):
            page = st.pagination(ceil(count / PAGE_SIZE), key=f"page_{result.id}", width="stretch")
            shown = shown[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
            place = say("findings_range", first=shown.start + 1, last=shown.stop, count=count)
            write(tag("p.note.centred", place), language=say.language)
    cards = (_card(index + 1, result.findings[index], citations) for index in shown)
    write(cards, language=say.language)


def _card(number: int, finding: Finding, citations: Citations) -> Html:
    say = citations.say
    level = say("confidence", level=say.wording(finding.confidence))
    on_paths = {ku_id for path in finding.paths for hop in path for ku_id in hop.ku_ids}
    others = [ku_id for ku_id in finding.evidence if ku_id not in on_paths]
    cautions = [say("doubt", text=doubt) for doubt in finding.doubts]
    if finding.conflict_with:
        cautions.append(say("conflict", text=finding.conflict_with))
    return tag(
        "article.card.finding",
        tag(
            "header",
            tag("h3", f"{number}. {finding.title or finding.statement}"),
            None if finding.supports_answer else tag("span.chip.grey", say("context")),
            tag("span.chip.grey", say.wording(finding.category)),
            tag(f"span.chip.{_CONFIDENCE_TONES[finding.confidence]}", level),
        ),
        _paths(finding, citations) if finding.paths else tag("p", finding.statement),
        (tag("p.caution", caution) for caution in cautions),
        _coverage(finding.coverage, say) if finding.coverage else None,
        citations.cite(say("searched_records" if finding.coverage else "other_records"), others)
        if others
        else None,
    )


def _paths(finding: Finding, citations: Citations) -> Content:
    say, several = citations.say, len(finding.paths) > 1
    paths: list[Content] = [
        (
            tag("p.eyebrow", say("path", number=number)) if several else None,
            tag("ol.path", (_hop(hop, citations) for hop in path)),
        )
        for number, path in enumerate(finding.paths, 1)
    ]
    if folded := paths[_PATHS_UNFOLDED:]:
        summary = tag("summary", say("more_paths", count=len(folded)))
        paths[_PATHS_UNFOLDED:] = [tag("details.more", summary, folded)]
    if finding.path_count > len(finding.paths):
        count = f"{finding.path_count:,}{'' if finding.path_count_exact else '+'}"
        paths.append(tag("p.note", say("paths_listed", shown=len(finding.paths), count=count)))
    return paths


def _hop(hop: Hop, citations: Citations) -> Html:
    element = "li.hop.unconfirmed" if hop.unconfirmed else "li.hop"
    return tag(element, citations.cite(citations.clause(hop), hop.ku_ids))


def _coverage(coverage: Coverage, say: Labels) -> Html:
    rows = {
        "searched": coverage.searched,
        "depth": str(coverage.depth),
        "examined": f"{coverage.entities_examined:,}",
        "exhaustive": say("verdict_yes" if coverage.exhaustive else "verdict_no"),
        "data_ends": say.wording.listing(coverage.data_ends_at, coverage.dead_ends),
        "beyond": say("continues") if coverage.continues else "",
        "gaps": say.wording.sentences(coverage.gaps),
    }
    cells = ((tag("dt", say(key)), tag("dd", value)) for key, value in rows.items() if value)
    return tag("dl.coverage", cells)
