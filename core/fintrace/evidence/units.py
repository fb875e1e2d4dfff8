"""Knowledge units: a source record in the form that results cite and the verifier reads."""

from datetime import date
from typing import Literal

import xxhash
from pydantic import BaseModel

from fintrace import dates
from fintrace.graph import layout, ontology
from fintrace.graph.snapshot import Fact, Snapshot
from fintrace.graph.sources import WHOLE, Stance

LIST_ENTRY = "list_entry"
_DAYS_IN_LONGEST_MONTH = 31


class Mention(BaseModel):
    mention: str
    entity_id: str | None = None
    entity_type: str | None = None
    role: str | None = None
    identifiers: dict[str, str] = {}
    # The entity's names, which may come from other records.
    names: list[str] = []


class Origin(BaseModel):
    doc_id: str
    source_name: str
    url: str | None = None
    file: str | None = None
    sheet: str | None = None
    row: int | None = None
    row_id: str | None = None
    publisher: str | None = None


class Quote(BaseModel):
    text: str


class Times(BaseModel):
    event_time: str | None = None
    event_time_resolution: Literal["year", "month", "day"] | None = None
    published_at: str
    extracted_at: str


class Statement(BaseModel):
    """One thing that a record says. Shares are in percent, and dates as precise as written."""

    relation_type: str
    subject_mention: str | None = None
    object_mention: str | None = None
    subject_entity_id: str | None = None
    object_entity_id: str | None = None
    confidence: float = 1.0
    share_low: float | None = None
    share_high: float | None = None
    indirect: bool = False
    start: str | None = None
    end: str | None = None
    # True where `start` is only the release date of the list that shows it.
    observed: bool = False
    stance: Stance = "affirmed"
    # True where another record denies it.
    disputed: bool = False


class KnowledgeUnit(BaseModel):
    ku_id: str
    unit_kind: Literal["event", "fact"]
    unit_type: str
    summary: str
    entities: list[Mention]
    source: Origin
    evidence: list[Quote]
    time: Times
    confidence: float = 1.0
    tags: list[str] = []
    cluster_id: str | None = None
    relation_hints: list[Statement] = []
    conflict_status: Literal["none", "possible", "confirmed"] = "none"
    status: Literal["active", "superseded"] = "active"
    # The `source.row_id` of the record in the same file that this one names as its cause.
    caused_by: str | None = None


def percent(parts: float) -> float:
    return round(parts * 100 / WHOLE, 7)


def _partial_date(day: int, slack: int) -> str | None:
    if day in (dates.DAWN, dates.FOREVER):
        return None
    length = 10 if not slack else 7 if slack < _DAYS_IN_LONGEST_MONTH else 4
    return date.fromordinal(day).isoformat()[:length]


def start_of(fact: Fact) -> str | None:
    return _partial_date(fact.start, fact.start_slack)


def end_of(fact: Fact) -> str | None:
    return _partial_date(fact.end, fact.end_slack)


def cluster_id(relation: str, *entity_ids: str | None) -> str:
    """Records that say the same thing of the same parties form a cluster."""
    return "clu_" + xxhash.xxh3_64_hexdigest(repr((relation, *entity_ids)).encode())[:12]


class Units:
    """Reads the units that one run cites, each once."""

    def __init__(self, graph: Snapshot) -> None:
        self._graph = graph
        self._by_record: dict[int, KnowledgeUnit] = {}

    def of_fact(self, fact: int) -> KnowledgeUnit:
        return self.of_record(self._graph.fact(fact).record)

    def of_record(self, record: int, about: int | None = None) -> KnowledgeUnit:
        """`about` is an entity that the record describes, perhaps without stating any fact."""
        if record not in self._by_record:
            self._by_record[record] = self._read(record)
        unit = self._by_record[record]
        if about is not None:
            mention = self._mention(about, None, "subject")
            if all(each.entity_id != mention.entity_id for each in unit.entities):
                unit.entities.append(mention)
        return unit

    def by_id(self) -> dict[str, KnowledgeUnit]:
        return {unit.ku_id: unit for unit in self._by_record.values()}

    def _mention(self, node: int, party: int | None, role: str) -> Mention:
        entity = self._graph.entity(node)
        written = None
        if party is not None:
            _, _, (written,) = self._graph.party(party, "name")
        identifiers = (each.rpartition(":") for each in entity.identifiers)
        return Mention(
            mention=written or entity.name,
            entity_id=entity.id,
            entity_type=entity.type,
            role=role,
            identifiers={scheme or "id": value for scheme, _, value in identifiers},
            names=[entity.name, *entity.aliases],
        )

    def _statement(self, fact: Fact, mentions: dict[int, Mention]) -> Statement:
        subject = self._mention(fact.source, fact.source_party, "subject")
        mentions.setdefault(fact.source, subject)
        other = None
        if fact.target >= 0:
            other = self._mention(fact.target, fact.target_party, "object")
            mentions.setdefault(fact.target, other)
        shared = fact.share_low != layout.UNKNOWN_SHARE
        claimed: Stance = "claimed" if fact.flags & layout.CLAIMED else "affirmed"
        return Statement(
            relation_type=fact.relation,
            subject_mention=subject.mention,
            subject_entity_id=subject.entity_id,
            object_mention=other.mention if other else None,
            object_entity_id=other.entity_id if other else None,
            share_low=percent(fact.share_low) if shared else None,
            share_high=percent(fact.share_high) if shared else None,
            indirect=bool(fact.flags & layout.INDIRECT),
            start=start_of(fact),
            end=end_of(fact),
            observed=bool(fact.flags & layout.OBSERVED),
            stance="denied" if fact.flags & layout.DENIAL else claimed,
            disputed=bool(fact.flags & layout.DOUBTED) and claimed == "affirmed",
        )

    def _read(self, record: int) -> KnowledgeUnit:
        graph = self._graph
        source, position, cells = graph.record(
            record, "row", "sheet", "row_id", "text", "url", "publisher", "caused_by"
        )
        row, sheet, row_id, text, url, publisher, caused_by = cells
        mentions: dict[int, Mention] = {}
        facts = [graph.fact(number) for number in graph.facts_of_record(record)]
        said = [self._statement(fact, mentions) for fact in facts]
        text = text or "; ".join(map(_as_row, said)) or f"{source.file}, row {row}"
        first = said[0] if said else None
        start = first.start if first and not first.observed else None
        is_event = first is not None and ontology.relation(first.relation_type).momentary
        return KnowledgeUnit(
            ku_id=f"ku_{source.digest[:8]}{position:08x}",
            unit_kind="event" if is_event else "fact",
            unit_type=first.relation_type if first else "entity",
            summary=text,
            entities=list(mentions.values()),
            source=Origin(
                doc_id=f"doc_{source.digest[:16]}",
                source_name=", ".join(filter(None, (source.file, sheet, f"row {row}"))),
                url=url,
                file=source.file,
                sheet=sheet,
                row=row,
                row_id=row_id,
                publisher=publisher,
            ),
            evidence=[Quote(text=text)],
            time=Times(
                event_time=start and dates.first_day(start).isoformat(),
                event_time_resolution=_RESOLUTIONS[len(start)] if start else None,
                published_at=source.released.isoformat(),
                extracted_at=source.imported_at.isoformat(),
            ),
            tags=[LIST_ENTRY] if source.list_name else [],
            cluster_id=cluster_id(
                first.relation_type, first.subject_entity_id, first.object_entity_id
            )
            if first
            else None,
            relation_hints=said,
            conflict_status="confirmed" if any(each.disputed for each in said) else "none",
            caused_by=caused_by,
        )


_RESOLUTIONS: dict[int, Literal["year", "month", "day"]] = {4: "year", 7: "month", 10: "day"}


def share_text(low: float, high: float) -> str:
    return f"{low:.6g}%" if low == high else f"{low:.6g}–{high:.6g}%"


def _as_row(said: Statement) -> str:
    """The cells of a row that has no text of its own."""
    cells = [said.subject_mention, said.relation_type, said.object_mention]
    if said.share_low is not None and said.share_high is not None:
        cells.append(share_text(said.share_low, said.share_high))
    if said.end or (said.start and not said.observed):
        cells.append(f"{said.start or ''}..{said.end}" if said.end else said.start)
    if said.stance != "affirmed":
        cells.append(said.stance)
    return " | ".join(filter(None, cells))
