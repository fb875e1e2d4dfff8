"""A result's hops in words, each opening onto the records that it cites."""

from collections.abc import Sequence

from fintrace import Hop, KnowledgeUnit, Result
from fintrace_app.pages.labels import Labels
from fintrace_app.pages.markup import Content, Html, link, tag


class Citations:
    def __init__(self, result: Result, say: Labels) -> None:
        self.say = say
        self._units = result.knowledge_units
        self._spellings = {
            mention.entity_id: mention.names
            for unit in self._units.values()
            for mention in unit.entities
        }

    def name(self, entity_id: str | None, stored: str) -> str:
        """A party's name in the result's language, where it has one."""
        spellings = self._spellings.get(entity_id) if entity_id else None
        return self.say.wording.name_among(spellings or [stored])

    def clause(self, hop: Hop) -> str:
        source, target = self.name(hop.source_id, hop.source), self.name(hop.target_id, hop.target)
        return self.say.wording.hop(hop, source, target)

    def cite(self, claim: Content, ku_ids: Sequence[str]) -> Html:
        """The browser opens it by itself, so reading evidence never reruns the page."""
        count = self.say("record" if len(ku_ids) == 1 else "records", count=len(ku_ids))
        return tag(
            "details.cite",
            tag("summary", tag("span.claim", claim), tag("span.count", count)),
            (self._record(self._units[ku_id]) for ku_id in ku_ids),
        )

    def _record(self, unit: KnowledgeUnit) -> Html:
        say, source = self.say, unit.source
        row = None if source.row is None else say("row", row=source.row)
        place = say.wording("comma").join(filter(None, (source.file, source.sheet, row)))
        stances = sorted({said.stance for said in unit.relation_hints} - {"affirmed"})
        about = [self._date(unit), source.publisher, place or source.source_name]
        about += [say(f"stance_{stance}") for stance in stances]
        return tag(
            "div.record",
            (tag("blockquote", quote.text, dir="auto") for quote in unit.evidence),
            tag("p.note", " · ".join(filter(None, about))),
            tag("p.note", link(source.url)) if source.url else None,
        )

    def _date(self, unit: KnowledgeUnit) -> str:
        time = unit.time
        if time.event_time is None:
            return self.say("released", day=time.published_at)
        # A record that gave only a year must not seem to say the first of January.
        length = {"year": 4, "month": 7}.get(time.event_time_resolution or "day")
        return self.say("dated", day=time.event_time[:length])
