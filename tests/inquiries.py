"""Random questions of every kind, each with what the oracle expects of its answer."""

import re
from dataclasses import dataclass
from datetime import date

from oracle import (
    CUSTOMERS,
    OWNERS,
    POSSIBLE,
    SUPPLIERS,
    SURE,
    UNRECORDED,
    Oracle,
    both,
    first_day,
    last_day,
    sure,
    without,
)
from worlds import PEOPLE, POLICY

LEVELS = (POSSIBLE, SURE)


@dataclass
class Expected:
    question: str
    found: dict[str, int]
    # False where the data cannot say, so that finding nobody is `unknown`.
    can_say: bool = True
    verdict: str | None = None
    # Further assertions on the result.
    check: object = None
    # Whether the answer can only grow as parties are found to be the same.
    monotone: bool = True
    # Whether it hangs on leaving out a disputed party, which a denial of a namesake cannot do.
    needs_denials: bool = False

    def verdicts(self):
        best = max(self.found.values(), default=0)
        if self.verdict or best == SURE:
            return {self.verdict or "yes"}
        if best == POSSIBLE:
            # A party can have two witnesses, and the one shown may be the one with no country.
            by_witness = re.search("(any|sanctioned) Russian", self.question)
            return {"possible", "unknown"} if by_witness else {"possible"}
        return {"no" if self.can_say and not self.found else "unknown"}


def level_verdict(level):
    return {SURE: "yes", POSSIBLE: "possible"}.get(level)


class Inquiries:
    """Each public method makes up one question about the parties `a` and `b`."""

    def __init__(self, oracle, dice, ranged):
        self.oracle, self.dice, self.ranged = oracle, dice, ranged
        parties = oracle.world.parties
        self.a, self.b = dice.sample([n for n in parties if parties[n].type == "company"], 2)
        self.lists = oracle.lists("blocking", "restricted")

    def _either(self, english, chinese):
        return chinese if self.dice.random() < 0.2 else english

    def _has(self, party, reach=SUPPLIERS):
        return bool(self.oracle.step({party: SURE}, *reach))

    def _about_suppliers(self, question, found, can_say=True, **more):
        return Expected(question, found, can_say and self._has(self.a), **more)

    def _suppliers(self, party=None, low=1, high=1):
        return self.oracle.follow(party or self.a, *SUPPLIERS, low, high)

    def neighbours(self):
        a, k = self.a, self.dice.randint(2, 5)
        question, *reach = self.dice.choice(
            [
                (self._either(f"Who supplies {a}?", f"{a}的供应商有哪些？"), *SUPPLIERS),
                (f"Who are the tier {k} suppliers of {a}?", *SUPPLIERS, k, k),
                (f"Who are the suppliers of {a} within {k} tiers?", *SUPPLIERS, 1, k),
                (f"{a}的二级客户有哪些？", *CUSTOMERS, 2, 2),
                (f"Who are the direct owners of {a}?", *OWNERS),
                (f"Who are the partners of {a}?", "partners_with", "sources"),
            ]
        )
        found = self.oracle.follow(a, *reach)

        def check(result):
            low = reach[2] if reach[2:] else 1
            for finding in (f for f in result.findings if f.entity_id and not f.doubts):
                (name,) = (e.name for e in result.answer.entities if e.id == finding.entity_id)
                counts = (self.oracle.count_walks(a, name, *reach[:2], n) for n in range(low, 9))
                assert finding.path_count == next(filter(None, counts))

        return Expected(question, found, self._has(a, reach[:2]), check=check)

    def nested(self):
        found = without(self.oracle.tiers(self._suppliers(), *OWNERS), {self.a: SURE})
        can_say = any(row.relation == "owns" for row in self.oracle.world.rows)
        can_say &= bool(self.oracle.tiers(self._suppliers(), *OWNERS) or not self._suppliers())
        return self._about_suppliers(f"Who owns the suppliers of {self.a}?", found, can_say)

    def filtered(self):
        russian, group = self.oracle.in_country("RU"), self._suppliers()
        if self.dice.random() < 0.5:
            question = f"Which suppliers of {self.a} are in Russia?"
            return self._about_suppliers(question, both(group, russian))
        question = f"Which suppliers of {self.a} are not in Russia?"
        return self._about_suppliers(question, without(group, russian))

    def exposure(self):
        a, k = self.a, self.dice.randint(1, 4)
        question, depth, lists = self.dice.choice(
            [
                (f"Which suppliers of {a} within {k} tiers are sanctioned?", k, self.lists),
                (f"{a}的哪些供应商受到制裁？", 3, self.lists),
                (f"Which suppliers of {a} are on the SDN list?", 3, ["OFAC SDN"]),
                (f"Which direct suppliers of {a} are on the Entity List?", 1, ["Entity List"]),
            ]
        )
        found = both(self._suppliers(high=depth), self.oracle.sanctioned(lists))
        return self._about_suppliers(question, found, self.oracle.lists_can_say(lists))

    def _negated(self, question, unwanted, complete):
        group = self._suppliers()
        found = without(group, unwanted)
        if not complete:
            found = dict.fromkeys(found, UNRECORDED)
        return self._about_suppliers(question, found, complete, monotone=False)

    def negation(self):
        question = f"Which direct suppliers of {self.a} are not sanctioned?"
        complete = self.oracle.lists_can_say(self.lists)
        return self._negated(question, self.oracle.sanctioned(self.lists), complete)

    def exclusion(self):
        question = f"Which suppliers of {self.a} do not supply {self.b}?"
        return self._negated(question, self._suppliers(self.b), self._has(self.b))

    def having(self):
        a, oracle, group = self.a, self.oracle, self._suppliers()
        wanted = oracle.sanctioned(self.lists)
        if self.dice.random() < 0.5:
            question = f"Which direct suppliers of {a} have a sanctioned direct owner?"
            found = oracle.having(group, wanted, *OWNERS)
        else:
            question = f"Which direct suppliers of {a} also supply sanctioned Russian entities?"
            others = without(both(wanted, oracle.in_country("RU")), {a: SURE})
            found = oracle.having(group, others, *CUSTOMERS)
        return self._about_suppliers(question, found, oracle.lists_can_say(self.lists))

    def lacks(self):
        question = f"Which direct suppliers of {self.a} do not have any Russian suppliers?"
        oracle = self.oracle
        unwanted = oracle.having(oracle.everyone(), oracle.in_country("RU"), *SUPPLIERS)
        return self._negated(question, unwanted, True)

    def overlap(self):
        a, b = self.a, self.b
        question = self._either(
            f"Which suppliers do {a} and {b} share?", f"{a}和{b}有哪些共同的供应商？"
        )
        found = both(self._suppliers(a), self._suppliers(b))
        return self._about_suppliers(question, found, self._has(b))

    def connection(self):
        a, b = self.a, self.dice.choice([self.b, self.b, *PEOPLE])
        depth = self.dice.choice([2, 8, 8])
        loose, proven = (self.oracle.shortest_paths(a, b, least, depth) for least in LEVELS)
        # An unconfirmed path is worth naming only if it is shorter than every proven one.
        doubtful = loose if not proven or len(loose[0]) < len(proven[0]) else []
        found = {party: POSSIBLE for path in doubtful for party in path[1:-1]}
        found |= {party: SURE for path in proven for party in path[1:-1]}

        def check(result):
            if loose:
                assert result.findings[0].path_count == len(proven or loose)

        question = self._either(f"How are {a} and {b} connected?", f"{a}和{b}之间有什么关系？")
        question = question if depth == 8 else f"How are {a} and {b} connected within 2 hops?"
        verdict = "yes" if proven else "possible" if loose else "no"
        return Expected(question, found, verdict=verdict, check=check, monotone=False)

    def ownership(self):
        a, oracle = self.a, self.oracle
        stakes = [row for row in oracle.world.rows if row.relation == "owns"]
        exact = all(r.share and r.share[0] == r.share[1] and not r.stance for r in stakes)
        exact &= len({(r.source, r.target) for r in set(stakes)}) == len(set(stakes))
        exact &= not any(r.indirect or r.report == 2 for r in stakes)

        def check(result):
            for entity in result.answer.entities if exact and not self.ranged else ():
                (title,) = (f.title for f in result.findings if f.entity_id == entity.id)
                stated = float(re.search(r"([\d.]+)%", title)[1])
                assert abs(stated - min(100, oracle.effective_stake(entity.name, a))) < 0.01

        question = self._either(f"Who ultimately owns {a}?", f"{a}的最终所有者是谁？")
        return Expected(question, oracle.top_owners(a), False, check=check, monotone=False)

    def blocked(self):
        a, oracle, lists = self.a, self.oracle, self.oracle.lists("blocking")
        days = [
            (day.blocked(lists).get(a, 0), *reversed(day.blocked_owners(a, lists)))
            for day in reversed(oracle.each_day())
        ]
        # The owners are those of the latest day that comes nearest to blocking it.
        level, open_, counted = max(days, key=lambda day: day[:2])
        question = self._either(f"Is {a} blocked under the 50% rule?", f"{a}是否因50%规则被冻结？")
        can_say = oracle.lists_can_say(lists) and not open_
        return Expected(question, counted, can_say, level_verdict(level), monotone=False)

    def propagation(self):
        oracle, rows = self.oracle, self.oracle.world.rows
        defaulters = [row.source for row in rows if row.relation == "debt_default"]
        seed = self.dice.choice([POLICY, POLICY, *defaulters[:2]])
        event = "policy_announcement" if seed == POLICY else "debt_default"
        opens = oracle.first if self.ranged else date.min
        triggers = sorted(
            (first_day(row.start), last_day(row.start))
            for row in oracle.rows(event)
            if row.source == seed and oracle.level(row) == SURE
        )
        inside = [first for first, last in triggers if last >= opens]
        since = inside[0] if inside else opens
        paths = {least: oracle.shock_paths(seed, max(since, opens), 3, least) for least in LEVELS}
        can_say = bool(triggers or seed == POLICY) and bool(
            Oracle(oracle.world, date.min, date.max).shock_paths(seed, date.min, 1, POSSIBLE)
            or any(row.source == row.target == seed for row in rows)
        )
        # Ties that have ended since a dated trigger are not counted, but they rule out a "no".
        dated = triggers and date.min < max(since, opens) < oracle.first
        then = Oracle(oracle.world, since, oracle.last).shock_paths(seed, since, 3, POSSIBLE)
        lapsed = {path[-1] for path in then} if dated else set()
        if seed != POLICY or self.dice.random() < 0.3:
            can_say = can_say and not lapsed
            found = {path[-1]: least for least in LEVELS for path in paths[least]}
            if not (triggers or seed == POLICY):
                found = dict.fromkeys(found, UNRECORDED)
            question = f"What followed the default of {seed}?"
            return Expected(
                question if seed != POLICY else f"Who does {seed} reach?", found, can_say
            )
        question = f"How does {seed} reach {self.a} within 3 steps?"
        for least in (SURE, POSSIBLE):
            if arrived := [path for path in paths[least] if path[-1] == self.a]:
                shortest = [path for path in arrived if len(path) == min(map(len, arrived))]
                found = {party: least for path in shortest for party in path[1:]}
                return Expected(question, found, verdict=level_verdict(least), monotone=False)
        return Expected(question, {}, can_say and self.a not in lapsed)

    def verification(self):
        a, b, rows = self.a, self.b, self.oracle.world.rows
        relation, question = self.dice.choice(
            [
                ("supplies", f"Does {a} directly supply {b}?"),
                ("supplies", f"Is {a} a direct supplier of {b}?"),
                ("owns", f"Is {a} a direct owner of {b}?"),
                ("lends_to", f"Does {a} lend to {b}?"),
                ("invests_in", f"Does {a} really invest in {b}?"),
            ]
        )
        names = {relation, "investment"} if relation == "invests_in" else {relation}
        recorded = [row for row in rows if row.relation in names]
        if relation in ("supplies", "owns"):
            recorded = [row for row in recorded if {a, b} & {row.source, row.target}]
        level = self.oracle.follow(a, relation, "targets").get(b)
        return Expected(question, {}, bool(recorded), level_verdict(level))

    def concentration(self):
        a, oracle = self.a, self.oracle
        found = {p: least for least in LEVELS for p in oracle.bottlenecks(a, least, 2)}
        group = self._suppliers()
        can_say = not group or any(oracle.follow(m, *SUPPLIERS).keys() - {a} for m in group)
        can_say &= len(sure(group)) > 1 or sure(group) == set(group)
        question = f"Which single supplier do most of the suppliers of {a} depend on?"
        disputed = sure(group) != set(group)
        return self._about_suppliers(
            question, found, can_say, monotone=False, needs_denials=disputed
        )

    def timeline(self):
        oracle = self.oracle
        if not self.ranged:
            oracle = Oracle(oracle.world, date.min, oracle.last)
        rows = oracle.happenings(self.a)
        undated = oracle.undated(self.a)
        if not self.ranged:
            rows += [row for row in undated if oracle.holds(row)]

        def check(result):
            cited = {
                (unit.source.file, unit.source.row)
                for finding in result.findings
                for hop in (hop for path in finding.paths for hop in path)
                for unit in (result.knowledge_units[ku_id] for ku_id in hop.ku_ids)
                if finding.supports_answer and hop.relation != "name_matches"
            }
            assert {row for place in cited for row in oracle.world.lines[place]} == set(rows)

        verdict = level_verdict(max(map(oracle.level, rows), default=0))
        question = self._either(f"What happened to {self.a}?", f"{self.a}发生了什么？")
        return Expected(question, {}, not undated, verdict, check)


KINDS = [name for name in vars(Inquiries) if not name.startswith("_")]
