"""Confidence is that of a finding's weakest hop."""

from collections.abc import Iterable, Mapping

from fintrace.evidence.findings import Confidence, Finding, Hop
from fintrace.evidence.units import LIST_ENTRY, KnowledgeUnit
from fintrace.evidence.verifier import statements
from fintrace.graph import names

RANKS: tuple[Confidence, ...] = ("low", "medium", "high")


def weakest(levels: Iterable[Confidence]) -> Confidence:
    return min(levels, key=RANKS.index, default="low")


def origins(units: list[KnowledgeUnit]) -> int:
    """How many sources say it. One publisher, or one text under many names, is one source."""
    if len(units) < 2:
        return len(units)
    publishers = {
        unit.source.publisher or _site(unit.source.url) or unit.source.file for unit in units
    }
    return min(len(publishers), len({tuple(names.words(unit.summary)) for unit in units}))


def _site(url: str | None) -> str:
    return (url or "").split("//")[-1].split("/")[0].lower().removeprefix("www.")


def of_records(units: list[KnowledgeUnit]) -> Confidence:
    if any(unit.conflict_status != "none" for unit in units):
        return "low"
    official = any(LIST_ENTRY in unit.tags for unit in units)
    return "high" if official or origins(units) > 1 else "medium"


def shares_conflict(hop: Hop, units: list[KnowledgeUnit]) -> bool:
    """Whether two records give figures for the same day that cannot both be right."""
    if hop.share_low == hop.share_high:
        return False
    figures = [
        (said.share_low, said.share_high, said.start or "", (said.end or "9999") + "~")
        for unit in units
        for said in statements(hop, unit)
        if said.share_low is not None and said.share_high is not None
    ]
    return any(a[1] < b[0] and a[2] <= b[3] and b[2] <= a[3] for a in figures for b in figures)


def of_hop(hop: Hop, units: Mapping[str, KnowledgeUnit]) -> Confidence:
    cited = [units[ku_id] for ku_id in hop.ku_ids]
    if hop.unconfirmed or hop.indirect or shares_conflict(hop, cited):
        return "low"
    # A rumour does not corroborate a record.
    return of_records([u for u in cited if any(s.stance == "affirmed" for s in statements(hop, u))])


def of_finding(finding: Finding, units: Mapping[str, KnowledgeUnit]) -> Confidence:
    if finding.coverage is not None:
        # No record can show that the records are complete.
        return "medium" if finding.coverage.exhaustive else "low"
    if finding.doubts:
        return "low"
    return weakest(of_hop(hop, units) for path in finding.paths for hop in path)
