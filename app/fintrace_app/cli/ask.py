"""`fintrace ask`."""

import shlex
from typing import Annotated

import typer

from fintrace import Event, Result, Workspace
from fintrace.investigate.result import Clarification, PlannerChoice
from fintrace.investigate.wording import Wording
from fintrace_app.cli.terminal import emit_json, progress, say

NEEDS_INPUT = 3
_FINDINGS_SHOWN = 20
_QUOTE_LENGTH = 200
_COLOURS = {"yes": "red", "possible": "yellow", "no": "green", "unknown": "yellow"}


def ask(
    text: Annotated[str, typer.Argument(help="The question, in English or Chinese.")],
    graph: Annotated[
        str | None, typer.Option(help="Default: the graph last imported, else the sample.")
    ] = None,
    seed: Annotated[
        list[str] | None, typer.Option(help="The name or id of a party that the question is about.")
    ] = None,
    depth: Annotated[int | None, typer.Option(help="The most tiers to search, 1 to 8.")] = None,
    time_range: Annotated[
        str | None, typer.Option(metavar="A:B", help="Count facts that held in this period.")
    ] = None,
    as_of: Annotated[
        str | None, typer.Option(metavar="DATE", help="Count facts that held on this day.")
    ] = None,
    planner: Annotated[PlannerChoice, typer.Option(help="What reads the question.")] = "auto",
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole result.")] = False,
) -> None:
    """Investigate a question: fintrace ask "Which suppliers of Acme are sanctioned?" """
    with Workspace() as workspace:
        result = workspace.ask(
            text,
            graph=graph,
            seed_entities=seed,
            max_depth=depth,
            time_range=time_range,
            as_of=as_of,
            planner=planner,
            on_event=_show_phase,
        )
        if as_json:
            emit_json(result.model_dump_json(indent=2).encode())
        elif result.answer.clarification:
            _show_clarification(result.answer.clarification)
        else:
            _show_result(result)
    if result.answer.clarification:
        raise typer.Exit(NEEDS_INPUT)


def _show_phase(event: Event) -> None:
    if event.type == "phase_transition" and event.phase in ("execute", "review"):
        progress(event.message)


def _show_clarification(clarification: Clarification) -> None:
    say(clarification.question, bold=True)
    for option in clarification.options:
        seeds = [word for seed in option.seed_entities for word in ("--seed", seed)]
        say(f"  - {option.label}")
        say(f"    {shlex.join(['fintrace', 'ask', option.question, *seeds])}", dim=True)


def _show_result(result: Result) -> None:
    assert result.plan is not None
    words = Wording(result.plan.language)
    verdict, *rest = result.answer.text.split("\n")
    sanctions = result.plan.kind in ("exposure", "blocked")
    say(verdict, bold=True, colour=_COLOURS[result.answer.verdict] if sanctions else None)
    for line in rest:
        say(line)
    say(words("show_reading", reading=result.plan.reading, graph=result.graph.name), dim=True)

    numbers: dict[str, int] = {}

    def cite(ku_ids: list[str]) -> str:
        return "".join(f"[{numbers.setdefault(ku_id, len(numbers) + 1)}]" for ku_id in ku_ids)

    spellings = {m.entity_id: m.names for u in result.knowledge_units.values() for m in u.entities}

    def name(entity_id: str | None) -> str | None:
        return words.name_among(spellings[entity_id]) if entity_id else None

    for position, finding in enumerate(result.findings[:_FINDINGS_SHOWN], 1):
        say()
        grade = words(
            "show_grade", category=words(finding.category), level=words(finding.confidence)
        )
        say(f"{position}. {finding.title}  {grade}", bold=True)
        for path in finding.paths:
            for step, hop in enumerate(path):
                clause = words.hop(hop, name(hop.source_id), name(hop.target_id))
                say(f"   {'→' if step else '•'} {clause} {cite(hop.ku_ids)}")
        on_paths = {ku_id for path in finding.paths for hop in path for ku_id in hop.ku_ids}
        if others := [ku_id for ku_id in finding.evidence if ku_id not in on_paths]:
            say(f"   {words('show_records')} {cite(others)}")
        if finding.path_count > len(finding.paths):
            count = f"{finding.path_count:,}{'' if finding.path_count_exact else '+'}"
            say(f"   {words('show_paths', count=count)}", dim=True)
    if (more := len(result.findings) - _FINDINGS_SHOWN) > 0:
        say()
        say(words("show_more", count=more), dim=True)
    for thread in result.event_threads:
        say()
        say(thread.title, bold=True)
        causes = {k.to_idx: k.from_idx + 1 for k in thread.relationships if k.type == "causal"}
        for index, event in enumerate(thread.thread_events[: 2 * _FINDINGS_SHOWN]):
            cause = f" {words('show_cause', number=causes[index])}" if index in causes else ""
            say(f"  {index + 1:>2}. {event.description} {cite([event.ku_id])}{cause}")
    if numbers:
        say()
        say(words("show_sources"), bold=True)
    for ku_id, number in numbers.items():
        unit = result.knowledge_units[ku_id]
        quote = " ".join(unit.summary.split())
        quote = quote if len(quote) <= _QUOTE_LENGTH else quote[:_QUOTE_LENGTH] + "…"
        origin = " · ".join(
            filter(None, (unit.source.source_name, unit.source.publisher, unit.source.url))
        )
        say(f"[{number}] {origin}")
        say(f"    “{quote}”", dim=True)
