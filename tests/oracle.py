"""Brute-force answers over a world's rows, written from the contract and not from the engine.

A set of parties is a dict from name to how sure its membership is; absence is a definite no.
"""

import calendar
from collections import Counter, defaultdict
from datetime import date, timedelta
from functools import cache

# Membership that hangs on a country or type that is not on record ranks below a possible one.
UNRECORDED, POSSIBLE, SURE = 1, 2, 3
EFFECTS = {"OFAC SDN": "blocking", "Entity List": "restricted", "Unverified List": "informational"}
OWNERS, SUPPLIERS, CUSTOMERS = ("owns", "sources"), ("supplies", "sources"), ("supplies", "targets")
MUTUAL = {"partners_with", "competes_with", "linked_to"}
CONNECTING_EVENTS = {"debt_default", "legal_proceeding", "investment"}
EVENTS = CONNECTING_EVENTS | {"dividend", "market_analysis", "policy_announcement"}
NO_CONNECTION = {"listed_on", "located_in", "mentioned_in"} | (EVENTS - CONNECTING_EVENTS)
# An investment event is evidence of `invests_in`, and carries a shock the same way.
FORWARD = {"affects", "supplies", "controls", "owns", "debt_default", "legal_proceeding"}
BACKWARD = {"lends_to", "guarantees", "invests_in", "investment", "owns"}


@cache
def first_day(partial):
    return date(*[*map(int, partial.split("-")), 1, 1][:3]) if partial else date.min


@cache
def last_day(partial):
    if not partial:
        return date.max
    parts = [int(part) for part in partial.split("-")]
    year, month = parts[0], parts[1] if len(parts) > 1 else 12
    return date(year, month, parts[2] if len(parts) > 2 else calendar.monthrange(year, month)[1])


def keep_best(found, party, level):
    if level > found.get(party, 0):
        found[party] = level


def sure(found):
    return {party for party, level in found.items() if level == SURE}


def both(left, right):
    return {party: min(level, right[party]) for party, level in left.items() if party in right}


def without(left, right):
    return {p: min(level, right.get(p, SURE)) for p, level in left.items() if right.get(p) != SURE}


class Oracle:
    """The world as it stood from `first` to `last`."""

    def __init__(self, world, first, last):
        self.world, self.first, self.last = world, first, last
        self.denials = [row for row in world.rows if row.stance == "denied"]
        self.in_force = [row for row in world.rows if self.holds(row)]

    def span(self, row):
        if row.relation == "listed_on" and not row.start and not row.end:
            return row.released, date.max
        return first_day(row.start), last_day(row.end)

    def level(self, row):
        doubted = row.stance == "claimed" or row.joined_by == "name" or row.indirect
        return POSSIBLE if doubted or any(self.denies(d, row) for d in self.denials) else SURE

    def denies(self, denial, row):
        ends = [(denial.source, denial.target)]
        ends += [(denial.target, denial.source)] if row.relation in MUTUAL else []
        # An undated denial of a listing speaks, like the listing, from its release.
        undated_listing = denial.relation == "listed_on" and not (denial.start or denial.end)
        until = denial.released if undated_listing else last_day(denial.start)
        same = denial.relation == row.relation and (row.source, row.target) in ends
        return same and self.span(row)[0] <= until

    def holds(self, row):
        start, end = self.span(row)
        return row.stance != "denied" and start <= self.last and end >= self.first

    def rows(self, *relations):
        return [row for row in self.in_force if row.relation in relations]

    def step(self, found, relation, toward):
        reached = {}
        for row in self.rows(relation, *["investment"] * (relation == "invests_in")):
            ways = [(row.target, row.source) if toward == "sources" else (row.source, row.target)]
            for here, there in ways + [way[::-1] for way in ways if relation in MUTUAL]:
                if here in found:
                    keep_best(reached, there, min(found[here], self.level(row)))
        return reached

    def tiers(self, start, relation, toward, low=1, high=1):
        tier, reached = start, {}
        for depth in range(1, high + 1):
            tier = self.step(tier, relation, toward)
            for party, level in tier.items() if depth >= low else ():
                keep_best(reached, party, level)
        return reached

    def follow(self, seed, *reach):
        return without(self.tiers({seed: SURE}, *reach), {seed: SURE})

    def count_walks(self, start, goal, relation, toward, hops):
        """Over certain ties. Two records of one tie are one way along it."""
        if not hops:
            return int(start == goal)
        onward = sure(self.step({start: SURE}, relation, toward))
        return sum(self.count_walks(there, goal, relation, toward, hops - 1) for there in onward)

    def having(self, group, wanted, *reach):
        found = {}
        for party, level in group.items():
            for other in both(self.follow(party, *reach), wanted).values():
                keep_best(found, party, min(level, other))
        return found

    def everyone(self):
        return dict.fromkeys(self.world.parties, SURE)

    def in_country(self, country):
        return {
            name: SURE if party.country else UNRECORDED
            for name, party in self.world.parties.items()
            if party.country in (country, "")
        }

    def days(self):
        """One day from each stretch in which nothing changes."""
        edges = {self.first}
        for row in self.world.rows:
            start, end = self.span(row)
            edges |= {start, end + timedelta(1) if end < date.max else start}
        return sorted(day for day in edges if self.first <= day <= self.last)

    def lists(self, *effects):
        loaded = {row.target for row in self.world.rows if row.relation == "listed_on"}
        return [name for name in loaded if EFFECTS[name] in effects]

    def lists_can_say(self, lists):
        entries = [r for r in self.world.rows if r.relation == "listed_on" and r.target in lists]
        undated = [row for row in entries if not (row.start or row.end)]
        return {row.target for row in entries} == set(lists) != set() and all(
            min(row.released for row in undated if row.target == name) <= self.first
            for name in {row.target for row in undated}
        )

    def each_day(self):
        return [Oracle(self.world, day, day) for day in self.days()]

    def sanctioned(self, lists):
        found = self.listed(lists)
        for day in self.each_day():
            for party, level in day.blocked(lists).items():
                keep_best(found, party, level)
        return found

    def listed(self, lists):
        found = {}
        for row in self.rows("listed_on"):
            if row.target in lists:
                keep_best(found, row.source, self.level(row))
        return found

    def reports(self, company, indirect=False):
        """Each account of who holds a company, as owner to the lowest and highest figure."""
        rows = [r for r in self.rows("owns") if r.target == company and r.indirect == indirect]
        accounts = [
            {row.source for row in rows if row.report in (None, report)}
            for report in {row.report for row in rows} | {None}
        ]
        return [
            {owner: self.bounds([row for row in rows if row.source == owner]) for owner in owners}
            for owners in accounts
            if not any(owners < other for other in accounts)
        ]

    def bounds(self, rows):
        given = [row for row in rows if row.share]
        lows = [row.share[0] for row in given if row.indirect or self.level(row) == SURE]
        return min(lows, default=0), max((row.share[1] for row in given), default=None)

    def held(self, company, certain, possible, indirect=False):
        """The least and most that blocked parties hold, and the most with what is unrecorded."""
        lows, highs, ceilings = [], [], []
        for report in self.reports(company, indirect):
            theirs = [high for owner, (_, high) in report.items() if owner in possible]
            rest = 100 - sum(low for owner, (low, _) in report.items() if owner not in possible)
            lows.append(sum(low for owner, (low, _) in report.items() if owner in certain))
            highs.append(max(sum(filter(None, theirs)), rest if None in theirs else 0))
            ceilings.append(max(highs[-1], rest))
        # A report disputes another only where it leaves no room for the blocked stakes.
        return min(max(lows), *ceilings), max(highs), max(ceilings)

    def blocked(self, lists):
        listed = self.listed([name for name in lists if EFFECTS[name] == "blocking"])
        certain, possible = sure(listed), set(listed)
        owned = {row.target for row in self.rows("owns")}
        while more := {
            party
            for party in owned - possible
            if any(self.held(party, (), possible, way)[1] >= 50 for way in (False, True))
        }:
            possible |= more
        while more := {p for p in owned - certain if self.held(p, certain, possible)[0] >= 50}:
            certain |= more
        return dict.fromkeys(possible, POSSIBLE) | dict.fromkeys(certain, SURE)

    def blocked_owners(self, company, lists):
        """On one day: the owners counted, and whether the unrecorded share could reach 50."""
        blocked = self.blocked(lists)
        low, high, ceiling = self.held(company, sure(blocked), blocked)
        indirect = high < 50
        counted = {}
        if max(high, self.held(company, (), blocked, True)[1]) >= 50:
            for report in self.reports(company, indirect):
                for owner in report.keys() & blocked.keys() - {company}:
                    proven = low >= 50 and report[owner][0] > 0
                    counted[owner] = blocked[owner] if proven else POSSIBLE
        return counted, ceiling >= 50

    def shortest_paths(self, start, goal, least, depth=8):
        """As lists of parties. Each distinct tie between two of them makes a path of its own."""
        ties = defaultdict(set)
        for row in self.in_force:
            if row.target and row.relation not in NO_CONNECTION and self.level(row) >= least:
                ties[row.source].add((row.target, row.relation, False))
                ties[row.target].add((row.source, row.relation, row.relation not in MUTUAL))
        paths, seen = [[start]], {start}
        for _ in range(depth):
            paths = [
                [*path, there]
                for path in paths
                if path == [start] or self.world.parties[path[-1]].type not in ("country", "report")
                for there, _, _ in ties[path[-1]]
                if there not in seen
            ]
            if arrived := [path for path in paths if path[-1] == goal]:
                return arrived
            seen |= {path[-1] for path in paths}
        return []

    def top_owners(self, company):
        above = self.follow(company, "owns", "sources", 1, len(self.world.parties))
        everyone = self.everyone()
        return without(above, self.having(everyone, everyone, *OWNERS))

    def effective_stake(self, owner, company, rounds=400):
        """The sum over all walks that end on reaching the owner, where each stake is exact."""
        shares = {(row.source, row.target): row.share[0] / 100 for row in self.rows("owns")}
        total, wave = 0, {company: 100}
        for _ in range(rounds):
            wave, before = Counter(), wave
            for (holder, held), share in shares.items():
                wave[holder] += before.get(held, 0) * share
            total += wave.pop(owner)
        return total

    def bottlenecks(self, seed, least, depth):
        """Nobody depends on anything by way of the seed."""
        ties = {(r.target, r.source) for r in self.rows("supplies") if self.level(r) >= least}
        group = {supplier for buyer, supplier in ties if buyer == seed != supplier}
        above, fallback = {member: {member} for member in group}, set()
        for _ in range(depth):
            for known in above.values():
                known |= {supplier for buyer, supplier in ties if buyer in known} - {seed}
            counts = Counter(party for member in group for party in above[member] - {member})
            most = max(counts.values(), default=0)
            leaders = {party for party, count in counts.items() if count == most}
            if most * 2 > len(group):
                return leaders
            fallback = fallback or (leaders if most >= 2 else set())
        return fallback

    def shock_paths(self, seed, since, depth, least):
        """Every path, by enumeration, that a shock can take forward in time."""
        moves = defaultdict(list)
        for row in self.in_force:
            if row.target and self.level(row) >= least:
                if row.relation in FORWARD:
                    moves[row.source].append((row.target, row))
                if row.relation in BACKWARD:
                    moves[row.target].append((row.source, row))

        def extend(path, arrival):
            yield path
            for there, row in moves[path[-1]] if len(path) <= depth else ():
                momentary = row.relation == "affects" or row.relation in EVENTS
                latest = last_day(row.end or (row.start if momentary else ""))
                if there not in path and latest >= arrival:
                    yield from extend([*path, there], max(arrival, first_day(row.start)))

        return [path for path in extend([seed], since) if len(path) > 1]

    def happenings(self, party):
        """The rows of events in the period, and of ties that began or ended in it."""
        return [
            row
            for row in self.world.rows
            if party in (row.source, row.target)
            and row.stance != "denied"
            and any(
                day and first_day(day) <= self.last and last_day(day) >= self.first
                for day in (row.start, row.end)
            )
        ]

    def undated(self, party):
        """Events and listings without a date, which may have come about in the period."""
        return [
            row
            for row in self.world.rows
            if party in (row.source, row.target)
            and row.stance != "denied"
            and not (row.start or row.end)
            and (
                row.relation in EVENTS
                or (row.relation == "listed_on" and row.released >= self.first)
            )
        ]
