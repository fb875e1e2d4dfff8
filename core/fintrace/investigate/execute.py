"""Runs a plan, and gathers what it shows into an observation that has yet to be verified."""

from collections.abc import Callable

from pydantic import BaseModel

from fintrace.evidence.findings import ClusterFlag, Coverage, EntityFlag, Finding, Thread
from fintrace.evidence.units import KnowledgeUnit
from fintrace.graph import arrays
from fintrace.graph.arrays import Nodes
from fintrace.graph.snapshot import Snapshot
from fintrace.investigate import plan as steps
from fintrace.investigate.drafting import Drafter
from fintrace.investigate.operators import OPERATORS
from fintrace.investigate.plan import AnyStep, Plan
from fintrace.investigate.result import EntityRef, PossibleEntity, Verdict
from fintrace.investigate.search import MAX_FINDINGS, Draft, Parties, Search
from fintrace.investigate.threads import build_threads
from fintrace.investigate.wording import Wording

MAX_ANSWER_ENTITIES = 100_000
# In a larger set, the parties that get findings are the best of this many.
_MAX_RANKED = 5_000
_DEAD_ENDS_NAMED = 10
_REJECTED_ROWS_NAMED = 5


class Observation(BaseModel):
    verdict: Verdict
    headline: str | None = None
    entities: list[EntityRef] = []
    possible: list[PossibleEntity] = []
    # How many are proven, which is more than `entities` holds if that list was cut.
    proven: int = 0
    # What the answer's text calls each of the first entities, by id.
    labels: dict[str, str] = {}
    findings: list[Finding] = []
    threads: list[Thread] = []
    units: dict[str, KnowledgeUnit] = {}
    entity_flags: list[EntityFlag] = []
    cluster_flags: list[ClusterFlag] = []
    notes: list[str] = []
    gaps: list[str] = []
    cuts: list[str] = []
    # What was found but not listed, and what the verifier threw out.
    omissions: list[str] = []
    coverage: Coverage | None = None
    entities_visited: int = 0


def execute(
    graph: Snapshot, plan: Plan, on_step: Callable[[AnyStep, str, int], None]
) -> Observation:
    """`on_step` hears of each finished step, in words, with the number of parties it found."""
    search = Search(graph, plan, Wording(plan.language))
    results: dict[str, Parties] = {}
    for step in plan.steps:
        results[step.id] = OPERATORS[step.op](search, step, *(results[i] for i in step.inputs))
        on_step(step, search.say.step(plan, step), len(results[step.id].maybe))
    seeds = [results[s.id].sure.item(0) for s in plan.steps if isinstance(s, steps.Seed)]
    return _observe(search, results[plan.steps[-1].id], list(dict.fromkeys(seeds)))


def _observe(search: Search, answer: Parties, seeds: list[int]) -> Observation:
    say, drafter = search.say, Drafter(search)
    examined = arrays.union(*search.examined)
    _note_rejected_rows(search, examined)
    seen = Observation(verdict="unknown", headline=answer.headline, proven=len(answer.sure))
    seen.findings = [drafter.finding(draft) for draft in search.drafts if draft.supports_answer]
    open_only = _answer_with(search, drafter, answer, seen)
    if answer.verdict or len(answer.sure):
        seen.verdict = answer.verdict or "yes"
    elif len(answer.maybe) and not open_only:
        seen.verdict = "possible"
    else:
        if len(answer.maybe):
            search.gaps.append(say("gap_missing"))
        seen.coverage = coverage = _coverage(search, examined)
        seen.verdict = "no" if coverage.exhaustive else "unknown"
        if search.mentions:
            records = say.clauses(drafter.clause(fact) for fact in search.mentions)
            search.notes.append(say("note_between", records=records))
        statement = answer.headline or say("nothing_matches", reading=search.plan.reading)
        lists = [each.entity for each in search.graph.manifest.lists]
        absence = drafter.absence(
            say.sentences([statement, *coverage.gaps]), coverage, seeds or lists
        )
        seen.findings += [absence] if absence else []
    seen.findings += [drafter.finding(d) for d in search.drafts if not d.supports_answer]
    seen.findings += drafter.contradictions
    seen.threads = build_threads(search, drafter, say.listing([search.name(s) for s in seeds]))
    seen.units = drafter.units.by_id()
    seen.entity_flags, seen.cluster_flags = drafter.entity_flags, drafter.cluster_flags
    seen.notes, seen.gaps, seen.cuts = (
        list(dict.fromkeys(texts)) for texts in (search.notes, search.gaps, search.cuts)
    )
    seen.entities_visited = len(examined)
    return seen


def _best_first(search: Search, answer: Parties, nodes: Nodes) -> list[int]:
    rank = answer.rank or (lambda _: 0)
    head = sorted(
        nodes[:_MAX_RANKED].tolist(), key=lambda node: (rank(node), search.graph.entity(node).name)
    )
    return [*head, *nodes[_MAX_RANKED:MAX_ANSWER_ENTITIES].tolist()]


def _answer_with(search: Search, drafter: Drafter, answer: Parties, seen: Observation) -> bool:
    """List the answer's parties with their findings. True if the doubtful only lack a record."""
    say, graph, open_only = search.say, search.graph, True
    for proven, nodes in ((True, answer.sure), (False, arrays.without(answer.maybe, answer.sure))):
        for position, node in enumerate(_best_first(search, answer, nodes)):
            entity, why = graph.entity(node), say("doubt_unlisted")
            if position < MAX_FINDINGS:
                proof = answer.prove(node)
                open_only &= proven or bool(proof.missing)
                finding = drafter.finding(Draft(search.name(node), proof, node, True))
                finding.entity_id, why = entity.id, say.clauses(finding.doubts) or why
                seen.findings.append(finding)
                remarks = say("comma").join(dict.fromkeys(proof.remarks))
                name = search.name(node)
                seen.labels[entity.id] = say("aside", text=name, aside=remarks) if remarks else name
            if proven:
                seen.entities.append(EntityRef(id=entity.id, name=entity.name))
            else:
                seen.possible.append(PossibleEntity(id=entity.id, name=entity.name, why=why))
        for limit, key in ((MAX_FINDINGS, "omit_findings"), (MAX_ANSWER_ENTITIES, "omit_entities")):
            if len(nodes) > limit:
                seen.omissions.append(say(key, shown=f"{limit:,}", count=f"{len(nodes):,}"))
    if not all(finding.path_count_exact for finding in seen.findings):
        seen.omissions.append(say("omit_paths_uncounted"))
    elif any(finding.path_count > len(finding.paths) for finding in seen.findings):
        seen.omissions.append(say("omit_paths"))
    return open_only


def _note_rejected_rows(search: Search, examined: Nodes) -> None:
    """A row that the import could not read may be the very link that was looked for."""
    touched = arrays.common(search.graph.rejected_entity, examined)
    for node in touched[:_REJECTED_ROWS_NAMED].tolist():
        source, row = search.graph.rejected_row(node)
        search.gaps.append(
            search.say("gap_rejected_row", name=search.name(node), file=source.file, row=row)
        )


def _coverage(search: Search, examined: Nodes) -> Coverage:
    walks = search.walks
    ends = arrays.union(*(walk.dead_ends() for walk in walks))
    depths = [sum(len(layer.positions) > 0 for layer in walk.layers) for walk in walks]
    onward = [not walk.cut and walk.goes_on() for walk in walks]
    if search.meets_in_the_middle:
        depths, onward, ends = [sum(depths)], [all(onward)], ends[:0]
    # A plain question about direct ties does not care what lies beyond them.
    deep = any(len(walk.layers) > 1 for walk in walks) or search.meets_in_the_middle
    gaps = list(dict.fromkeys([*search.cuts, *search.gaps]))
    return Coverage(
        searched=search.plan.reading,
        depth=max(depths, default=0),
        exhaustive=not gaps,
        entities_examined=len(examined),
        data_ends_at=[search.name(node) for node in ends[:_DEAD_ENDS_NAMED].tolist()],
        dead_ends=len(ends),
        continues=deep and any(onward),
        gaps=gaps,
    )
