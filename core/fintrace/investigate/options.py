"""Checks a caller's question and options, whatever interface they came through."""

import re
from collections.abc import Sequence
from datetime import date
from typing import get_args

from fintrace import dates
from fintrace.errors import InputError
from fintrace.investigate.plan import MAX_DEPTH, Plan
from fintrace.investigate.result import GraphRef, PlannerChoice, Request

MAX_QUESTION_LENGTH = 1_000
MAX_SEEDS = 50

Day = str | date
TimeRange = str | tuple[Day | None, Day | None]


def _period(time_range: TimeRange) -> tuple[date | None, date | None]:
    ends = re.split(r"[:：]|\.\.", time_range) if isinstance(time_range, str) else time_range
    if len(ends) != 2:
        raise InputError(
            f"The time range {time_range!r} needs two ends. Write it as YYYY-MM-DD:YYYY-MM-DD; "
            "either end may be left empty."
        )
    start, end = (
        dates.require_date(day, "In the time range,") if day and str(day).strip() else None
        for day in ends
    )
    first, last = (
        (dates.first_day(start) if start else None),
        (dates.last_day(end) if end else None),
    )
    if first and last and first > last:
        raise InputError(
            f"The time range is reversed: it begins on {first}, after it ends on {last}. "
            "Put the earlier date first."
        )
    return first, last


def make_request(
    question: str,
    graph: GraphRef,
    *,
    seed_entities: Sequence[str] | None = None,
    max_depth: int | None = None,
    time_range: TimeRange | None = None,
    as_of: Day | None = None,
    planner: PlannerChoice = "auto",
    plan: Plan | None = None,
) -> Request:
    if not question.strip():
        raise InputError("The question is empty. Ask, for example: Who supplies Acme?")
    if len(question) > MAX_QUESTION_LENGTH:
        raise InputError(
            f"The question has {len(question):,} characters, and the limit is "
            f"{MAX_QUESTION_LENGTH:,}. Ask one thing at a time."
        )
    seeds = [seed_entities] if isinstance(seed_entities, str) else list(seed_entities or ())
    if len(seeds) > MAX_SEEDS or any(len(seed) > MAX_QUESTION_LENGTH for seed in seeds):
        raise InputError(f"Give at most {MAX_SEEDS} seeds, each a name or an id.")
    if re.search("[\ud800-\udfff]", "".join([question, *seeds])):
        raise InputError("The question is not valid Unicode. Set the terminal to UTF-8.")
    if max_depth is not None and not 1 <= max_depth <= MAX_DEPTH:
        raise InputError(f"The depth must be from 1 to {MAX_DEPTH}, not {max_depth}.")
    if planner not in get_args(PlannerChoice):
        raise InputError(f"The planner must be auto, rules or model, not {planner!r}.")
    return Request(
        question=question.strip(),
        graph=graph,
        today=date.today(),
        seed_entities=[seed.strip() for seed in seeds if seed.strip()],
        max_depth=max_depth,
        time_range=_period(time_range) if time_range else None,
        as_of=dates.last_day(dates.require_date(as_of, "The as-of date")) if as_of else None,
        planner=planner,
        plan=plan,
    )
