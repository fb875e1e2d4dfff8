"""Writes the answer's text from a verified observation."""

from fintrace.investigate.execute import Observation
from fintrace.investigate.plan import Plan, Seed
from fintrace.investigate.result import Answer
from fintrace.investigate.wording import Wording

_POSSIBLE_EXPLAINED = 5
_STATEMENTS_SHOWN = 12


def write_answer(seen: Observation, plan: Plan) -> Answer:
    say = Wording(plan.language)
    proven = say.listing([seen.labels.get(e.id, e.name) for e in seen.entities], seen.proven)
    opening = [say(f"verdict_{seen.verdict}")]
    if seen.headline:
        opening.append(seen.headline)
        seeds = {step.entity_id for step in plan.steps if isinstance(step, Seed)}
        between = [seen.labels.get(e.id, e.name) for e in seen.entities if e.id not in seeds]
        if between and plan.kind != "blocked":
            total = seen.proven - len(seen.entities) + len(between)
            opening.append(say("answer_by_way_of", names=say.listing(between, total)))
    elif seen.entities:
        opening.append(say("answer_found", count=f"{seen.proven:,}", names=proven))
    elif seen.verdict == "no":
        opening.append(say("nothing_matches", reading=plan.reading))
    lines = [say.sentences(opening)]
    # Where the verdict is on a claim and not on a set of parties, this is the answer's substance.
    shown = [f for f in seen.findings if f.supports_answer and f.paths and not f.entity_id]
    if len(shown) > _STATEMENTS_SHOWN:
        lines.append(say("answer_latest", count=_STATEMENTS_SHOWN))
    lines += [finding.statement for finding in shown[-_STATEMENTS_SHOWN:]]
    if seen.verdict == "possible" and shown:
        doubts = list(dict.fromkeys(doubt for finding in shown for doubt in finding.doubts))
        lines.append(say("answer_rests_on", why=say.clauses(doubts[:_POSSIBLE_EXPLAINED])))
    for entity in seen.possible[:_POSSIBLE_EXPLAINED]:
        name = seen.labels.get(entity.id, entity.name)
        lines.append(say("answer_possible", name=name, why=entity.why))
    if (more := len(seen.possible) - _POSSIBLE_EXPLAINED) > 0:
        lines.append(say("answer_more_possible", count=f"{more:,}"))
    lines += [*seen.cuts, *seen.gaps, *seen.notes]
    lines += [flag.description for flag in seen.cluster_flags[:_POSSIBLE_EXPLAINED]]
    if (coverage := seen.coverage) and seen.verdict == "no":
        if coverage.dead_ends:
            names = say.listing(coverage.data_ends_at, coverage.dead_ends)
            lines.append(say("answer_data_ends", names=names))
        if coverage.continues:
            lines.append(say("answer_continues", depth=coverage.depth))
    return Answer(
        verdict=seen.verdict,
        entities=seen.entities,
        possible=seen.possible,
        text="\n".join(dict.fromkeys([*lines, *seen.omissions])),
    )
