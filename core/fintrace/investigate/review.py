"""Passes an observation through the verifier, merges duplicates, and derives confidence."""

from fintrace.evidence import confidence
from fintrace.evidence.findings import Finding, Hop
from fintrace.evidence.verifier import Verifier
from fintrace.investigate.execute import Observation
from fintrace.investigate.plan import Plan
from fintrace.investigate.wording import Wording


def review(seen: Observation, plan: Plan) -> Observation:
    """Whatever fails is dropped and disclosed, and no verdict is left resting on it."""
    say = Wording(plan.language)
    verifier = Verifier(seen.units, plan.window, plan.event_window)
    kept: list[Finding] = []
    dropped: list[Finding] = []
    omissions = list(seen.omissions)
    for finding in seen.findings:
        faults = verifier.faults(finding)
        (dropped if faults else kept).append(finding)
        omissions += [say("omit_unverified", fault=fault) for fault in faults[:1]]
    kept = merge_duplicates(kept)
    for finding in kept:
        finding.confidence = confidence.of_finding(finding, seen.units)

    threads = []
    for thread in seen.threads:
        if faults := verifier.thread_faults(thread):
            omissions.append(say("omit_unverified", fault=faults[0]))
            continue
        cited = {event.ku_id for event in thread.thread_events}
        thread.confidence = confidence.weakest(
            confidence.of_records([seen.units[k]]) for k in cited
        )
        thread.source_finding_ids = [f.id for f in kept if not cited.isdisjoint(f.evidence)]
        threads.append(thread)

    lost = {finding.entity_id for finding in dropped if finding.supports_answer}
    entities = [entity for entity in seen.entities if entity.id not in lost]
    possible = [entity for entity in seen.possible if entity.id not in lost]
    verdict = seen.verdict
    if lost and (seen.headline or None in lost):
        # The verdict is on one claim, and its parties are an answer only as parts of that.
        verdict, entities, possible = "unknown", [], []
    elif lost and not entities:
        verdict = "unknown"
    cited = {ku_id for finding in kept for ku_id in finding.evidence}
    cited |= {event.ku_id for thread in threads for event in thread.thread_events}
    return seen.model_copy(
        update={
            "verdict": verdict,
            "headline": None if lost else seen.headline,
            "entities": entities,
            "proven": seen.proven - len(seen.entities) + len(entities) if entities else 0,
            "possible": possible,
            "findings": kept,
            "threads": threads,
            "units": {ku_id: unit for ku_id, unit in seen.units.items() if ku_id in cited},
            "omissions": list(dict.fromkeys(omissions)),
        }
    )


def _claim(hop: Hop) -> tuple[object, ...]:
    """All that a hop says, apart from which records say it."""
    return tuple(value for field, value in vars(hop).items() if field != "ku_ids")


def merge_duplicates(findings: list[Finding]) -> list[Finding]:
    """Findings of one category with the same paths for the same party are one, however worded."""
    merged: dict[object, Finding] = {}
    for finding in findings:
        hops = frozenset(_claim(hop) for path in finding.paths for hop in path)
        claim = (finding.category, finding.entity_id, hops or finding.statement)
        first = merged.setdefault(claim, finding)
        if first is not finding:
            first.evidence = list(dict.fromkeys([*first.evidence, *finding.evidence]))
            first.supports_answer |= finding.supports_answer
            _pool_records(first, finding)
    return list(merged.values())


def _pool_records(kept: Finding, duplicate: Finding) -> None:
    more = {_claim(hop): hop.ku_ids for path in duplicate.paths for hop in path}
    for path in kept.paths:
        for index, hop in enumerate(path):
            ku_ids = [*hop.ku_ids, *more[_claim(hop)]]
            path[index] = hop.model_copy(update={"ku_ids": list(dict.fromkeys(ku_ids))})
