"""When a fact happened, began or ended, as opposed to when a list was released."""

from fintrace import dates
from fintrace.evidence import units
from fintrace.graph import layout, ontology
from fintrace.graph.snapshot import Fact, Snapshot
from fintrace.graph.walk import Passage, Window


def _holds_on(graph: Snapshot, fact: Fact, day: int) -> bool:
    passage = Passage(graph, [(fact.relation, False)], Window(day, day), layout.INDIRECT)
    return any(
        (other.target, other.share_low) == (fact.target, fact.share_low)
        for other in map(graph.fact, passage.facts(fact.source))
    )


def _releases(graph: Snapshot, fact: Fact) -> list[int]:
    """The days of all the releases of the list that states a fact."""
    name = graph.record(fact.record)[0].list_name
    return [s.released.toordinal() for s in graph.manifest.sources if name and s.list_name == name]


def _in_later_release(graph: Snapshot, fact: Fact) -> bool:
    return any(day < fact.start for day in _releases(graph, fact))


def carried_over(graph: Snapshot, fact: Fact) -> bool:
    """Whether an undated entry only repeats one of the release before."""
    return _in_later_release(graph, fact) and _holds_on(graph, fact, fact.start - 1)


def began(graph: Snapshot, fact: Fact) -> str | None:
    """An undated entry has a date only if the release before lacked it."""
    observed = fact.flags & layout.OBSERVED
    if observed and (not _in_later_release(graph, fact) or carried_over(graph, fact)):
        return None
    return units.start_of(fact)


def ended(graph: Snapshot, fact: Fact) -> str | None:
    """An entry that the next release repeats has not ended."""
    if fact.end == dates.FOREVER:
        return None
    renewed = fact.end + 1 in _releases(graph, fact) and _holds_on(graph, fact, fact.end + 1)
    return None if renewed else units.end_of(fact)


def moments(graph: Snapshot, number: int, window: Window) -> list[tuple[str, str]]:
    """When, within a window, a fact happened, began or ended; and which of these it was."""
    fact = graph.fact(number)
    first = "happened" if ontology.relation(fact.relation).momentary else "began"
    found = []
    for day, what in ((began(graph, fact), first), (ended(graph, fact), "ended")):
        opens, closes = dates.day_span(day, day)
        if day and opens <= window.last and closes >= window.first:
            found.append((day, what))
    return found
