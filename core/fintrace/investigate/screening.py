"""Who among some parties is sanctioned during a question's period, and why."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from fintrace.graph import arrays, layout, ontology
from fintrace.graph.arrays import NOBODY, Nodes
from fintrace.graph.trails import Leg
from fintrace.graph.walk import ALL_TIME, Passage, Walk, Window
from fintrace.investigate.fifty_percent import HALF, Cascade, Register
from fintrace.investigate.plan import Link, Sanctions
from fintrace.investigate.search import UNCERTAIN, Proof, Search

OWNERS = (Link(relation=ontology.OWNS),)
_SANCTION = "sanction"
_LISTS = (Link(relation=ontology.LISTED_ON, toward="targets"),)
# Stakes held at different times never add up, so a period is judged on each day that changes one.
_MAX_DAYS = 500
_MAX_ROUTES = 50


def listings(
    search: Search, nodes: Nodes, lists: list[layout.ListInfo], window: Window
) -> tuple[dict[int, Leg], set[int]]:
    """Each listed party's leg to one of these lists, and the parties whose listing is certain."""
    graph = search.graph
    arcs = search.passage(_LISTS, window=window).arcs(nodes)
    arcs = arcs[arrays.among(graph.arc_head[arcs], arrays.nodes_of(each.entity for each in lists))]
    facts = graph.arc_fact[arcs]
    entries: dict[tuple[bool, int, int], list[int]] = defaultdict(list)
    for fact, party, listed_on, doubted in zip(
        facts.tolist(),
        graph.facts["source"][facts].tolist(),
        graph.arc_head[arcs].tolist(),
        (graph.arc_kind[arcs] & layout.DOUBTED > 0).tolist(),
        strict=True,
    ):
        entries[doubted, party, listed_on].append(fact)
    legs: dict[int, Leg] = {}
    for (_, party, listed_on), numbers in sorted(entries.items()):
        legs.setdefault(party, Leg(party, listed_on, tuple(numbers)))
    return legs, {party for doubted, party, _ in entries if not doubted}


class Screening:
    """`subjects` are those of `nodes` whose own unrecorded share will be weighed."""

    def __init__(self, search: Search, nodes: Nodes, sanctions: Sanctions, subjects: Nodes) -> None:
        self._search, graph, window = search, search.graph, search.plan.window
        gaps = len(search.gaps) + len(search.cuts)
        self.lists = self._choose_lists(sanctions)
        self.blocking = [
            e for e in self.lists if e.effect == "blocking" and not sanctions.entries_only
        ]
        self.listings, self._surely_listed = listings(
            search, graph.with_twins(nodes), self.lists, window
        )
        self.cascades = self._cascades(nodes, subjects) if self.blocking else []
        self.complete = len(search.gaps) + len(search.cuts) == gaps
        sure = arrays.nodes_of(self._surely_listed.union(*(each.sure for each in self.cascades)))
        maybe = arrays.union(
            graph.with_twins(arrays.nodes_of(self.listings)),
            *(arrays.nodes_of(each.maybe) for each in self.cascades),
        )
        self.sure, self.maybe = arrays.common(nodes, sure), arrays.common(nodes, maybe)
        if not sanctions.lists:
            self._note_sanction_events(arrays.without(nodes, self.maybe))

    def _note_sanction_events(self, cleared: Nodes) -> None:
        """A reported sanction is no list entry, but it rules out a "no"."""
        search, graph = self._search, self._search.graph
        ways = [(_SANCTION, False), (_SANCTION, True)]
        arcs = Passage(graph, ways, search.plan.window, UNCERTAIN | layout.NO_TARGET).arcs(cleared)
        parties = graph.arc_tail[arcs]
        # With a target, the source is whoever imposed it.
        struck = (graph.arc_head[arcs] < 0) | (graph.arc_kind[arcs] & layout.BACKWARD > 0)
        # A party whose listing has been lifted is accounted for.
        lifted, _ = listings(search, arrays.distinct(parties), self.lists, ALL_TIME)
        names = [
            search.name(n) for n in arrays.distinct(parties[struck]).tolist() if n not in lifted
        ]
        if names:
            search.context += graph.arc_fact[arcs[struck]].tolist()
            search.gaps.append(search.say("gap_sanction_event", names=search.say.listing(names)))

    def _choose_lists(self, sanctions: Sanctions) -> list[layout.ListInfo]:
        search, say = self._search, self._search.say
        loaded = search.graph.manifest.lists
        effects = ("blocking",) if sanctions.blocking_only else ("blocking", "restricted")
        if sanctions.lists:
            chosen = [each for each in loaded if each.name in sanctions.lists]
            absent = set(sanctions.lists) - {each.name for each in chosen}
            search.gaps += [say("gap_list_absent", list=name) for name in sorted(absent)]
        else:
            chosen = [each for each in loaded if each.effect in effects]
            if not chosen:
                search.gaps.append(say("gap_no_blocking_list" if loaded else "gap_no_list"))
        for each in chosen:
            if each.speaks_from and search.plan.window.first < each.speaks_from.toordinal():
                search.gaps.append(say("gap_list_too_new", list=each.name, day=each.speaks_from))
        if chosen:
            dated = [say("aside", text=each.name, aside=each.released) for each in chosen]
            search.notes.append(say("note_lists", lists=say.listing(dated)))
        return chosen

    def _cascades(self, nodes: Nodes, subjects: Nodes) -> list[Cascade]:
        search, graph, window = self._search, self._search.graph, self._search.plan.window
        upward = search.log(Walk(search.passage(OWNERS), nodes).run(None), scope=False)
        scope = graph.with_twins(upward.visited())
        days = [window.last]
        if window.first < window.last:
            roots, _ = listings(search, scope, self.blocking, window)
            listed = search.passage(_LISTS).arcs(arrays.nodes_of(roots))
            stakes = [layer.positions for layer in upward.layers] if roots else []
            stakes.append(upward.passage.arcs(subjects))
            facts = graph.arc_fact[np.concatenate([NOBODY, listed, *stakes])]
            changes = arrays.union(graph.facts["start"][facts] - 1, graph.facts["end"][facts])
            days += changes[(changes >= window.first) & (changes < window.last)][::-1].tolist()
        if len(days) > _MAX_DAYS:
            search.cuts.append(search.say("cut_days", count=_MAX_DAYS))
        return [
            Cascade(graph, day, scope, *listings(search, scope, self.blocking, Window(day, day)))
            for day in days[:_MAX_DAYS]
        ]

    def cascade_for(self, node: int) -> Cascade:
        """The day that comes nearest to blocking a party; the latest, among equals."""
        return max(
            self.cascades,
            key=lambda day: (node in day.sure, node in day.maybe, day.tally(node).ceiling >= HALF),
        )

    def prove(self, node: int) -> Proof:
        """Branches from a party in `maybe` to the lists."""
        if node in self._surely_listed:
            return Proof(branches=((self.listings[node],),))
        if any(node in each.maybe for each in self.cascades):
            return self.prove_blocked(node, self.cascade_for(node))
        if node in self.listings:
            return Proof(branches=((self.listings[node],),))
        twin = next(each for each in self._search.graph.twins_of(node) if each in self.listings)
        return Proof(branches=((Leg(node, twin), self.listings[twin]),))

    def prove_blocked(self, node: int, cascade: Cascade) -> Proof:
        search = self._search
        routes, whole = cascade.routes(node, _MAX_ROUTES)
        proof = Proof(branches=tuple(routes))
        if not whole:
            proof = replace(proof, remarks=(search.say("remark_routes_cut", count=_MAX_ROUTES),))
        first = routes[0][0]
        if first.facts and search.graph.fact(first.facts[0]).relation == ontology.OWNS:
            key = "remark_fifty" if node in cascade.sure else "remark_fifty_possible"
            proof = replace(proof, remarks=(search.say(key), *proof.remarks))
        counted: dict[int, dict[int, Leg]] = defaultdict(dict)
        for leg in (leg for route in routes for leg in route[:-1]):
            if leg.facts and leg.tail not in cascade.sure:
                counted[leg.tail][leg.head] = leg
        doubts = [
            search.say("doubt_share", name=search.name(held))
            for held, stakes in counted.items()
            if self._straddles(cascade.register(held), stakes)
        ]
        return replace(proof, doubts=tuple(doubts))

    def _straddles(self, register: Register, stakes: dict[int, Leg]) -> bool:
        """Whether these stakes might fall short even if all their owners were blocked."""
        tally, flags = register.tally(stakes, stakes), self._search.graph.facts["flags"]
        # A stake that is only claimed gives its own reason for doubt.
        claimed = any((flags[list(leg.facts)] & layout.DOUBTED).all() for leg in stakes.values())
        return tally.low < HALF <= tally.high and not claimed
