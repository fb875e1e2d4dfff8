"""Generates the economy around the stories. It never links to a story's party."""

from itertools import pairwise

from fintrace.sample.dice import Dice
from fintrace.sample.files import read_words
from fintrace.sample.names import Namer
from fintrace.sample.rows import Link, Party

_SEED = 2015
_LAST_YEAR = 2025
# Companies in each tier, from finished goods up to raw materials.
_TIERS = {"makers": 220, "systems": 420, "parts": 560, "materials": 520, "mining": 380}
_HUBS_PER_TIER = 3


def generate() -> tuple[list[Party], list[Link]]:
    """The background's parties and links, the same on every call."""
    economy = _Economy()
    economy.add_supply_chains()
    economy.add_owners()
    economy.add_officers()
    economy.add_finance()
    economy.add_peers()
    economy.add_events()
    economy.add_listings()
    return economy.namer.parties, economy.links


class _Economy:
    def __init__(self) -> None:
        self.dice = Dice(_SEED)
        self.words = read_words()
        self.namer = namer = Namer(self.dice, self.words)
        self.tiers = [[namer.business(tier) for _ in range(size)] for tier, size in _TIERS.items()]
        self.firms = [firm for tier in self.tiers for firm in tier]
        self.holdings = [namer.business("holdings") for _ in range(150)]
        self.banks = [namer.business("banks", "bank") for _ in range(50)]
        self.people = [namer.person() for _ in range(620)]
        self.policies = [namer.document("policy") for _ in range(12)]
        self.reports = [namer.document("report") for _ in range(20)]
        self.links: list[Link] = []

    def add_supply_chains(self) -> None:
        dice = self.dice
        suppliers: dict[Party, list[Party]] = {}
        for buyers, sellers in pairwise(self.tiers):
            hubs, others = sellers[:_HUBS_PER_TIER], sellers[_HUBS_PER_TIER:]
            for buyer in buyers:
                most = 5 if buyers is self.tiers[0] else 2
                suppliers[buyer] = dice.several(others, dice.between(1, most))
                if dice.chance(0.3):
                    suppliers[buyer].append(dice.pick(hubs))
                for seller in suppliers[buyer]:
                    self._period(seller, "supplies", buyer, ends=0.08)
        # Cycles: a maker sells its equipment to one of its own second-tier suppliers.
        for maker in dice.several(self.tiers[0], 15):
            self._period(maker, "supplies", dice.pick(suppliers[dice.pick(suppliers[maker])]))

    def add_owners(self) -> None:
        dice = self.dice
        for holding in self.holdings:
            self._share_out(holding, self.people)
        for bank in self.banks:
            self._share_out(bank, self.holdings)
        for position, firm in enumerate(self.firms):
            # Only an earlier firm can be a parent, so every chain of owners has a top.
            parents = self.firms[:position] or self.holdings
            self._share_out(firm, dice.pick([self.people, self.holdings, self.holdings, parents]))

    def add_officers(self) -> None:
        # The first pass leaves no person without a link; the second makes shared directors.
        for people in (self.people, self.dice.several(self.people, 150)):
            firms = self.dice.several(self.firms, len(people))
            for person, firm in zip(people, firms, strict=True):
                self._period(person, "officer_of", firm, ends=0.1)

    def add_finance(self) -> None:
        dice = self.dice
        for borrower in dice.several(self.firms, 450):
            self._period(dice.pick(self.banks), "lends_to", borrower, ends=0.15)
            if dice.chance(0.15):
                self._period(dice.pick(self.holdings), "guarantees", borrower)
        for firm in dice.several(self.firms, 80):
            self._period(dice.pick(self.holdings), "invests_in", firm)

    def add_peers(self) -> None:
        for tier in self.tiers:
            for relation in ("partners_with", "competes_with"):
                firms = self.dice.several(tier, 24)
                for one, other in zip(firms[::2], firms[1::2], strict=True):
                    self._period(one, relation, other)

    def add_events(self) -> None:
        dice = self.dice
        for _ in range(400):
            event = dice.pick(self.words["company_events"])
            self._add(dice.pick(self.firms), event, None, dice.day(2020, _LAST_YEAR))
        for policy in self.policies:
            day = dice.day(2022, _LAST_YEAR)
            self._add(policy, "policy_announcement", None, day)
            for firm in dice.several(dice.pick(self.tiers), 3):
                self._add(policy, "affects", firm, day)
        for report in self.reports:
            day = dice.day(2022, _LAST_YEAR)
            for firm in dice.several(dice.pick(self.tiers), 4):
                self._add(report, "market_analysis", firm, day)

    def add_listings(self) -> None:
        dice = self.dice
        firms = dice.several(self.firms, 32)
        blocked = firms[:16] + dice.several(self.holdings, 3) + dice.several(self.people, 7)
        for key, parties in (("blocking", blocked), ("export", firms[16:])):
            for party in parties:
                start = dice.day(2018, _LAST_YEAR - 1)
                end = self._end(start, 0.12)
                text = self._sentence("listed_on", end).format(
                    source=party.name, start=start, end=end
                )
                publisher = self.words["list_publisher"]
                self.links.append(
                    Link(
                        self._next_id(), party.id, "listed_on", key, start, text, publisher, end=end
                    )
                )

    def _share_out(self, company: Party, candidates: list[Party]) -> None:
        """Records a company's owners: all of them, or for about one in twelve only some."""
        dice = self.dice
        owners = dice.several(candidates, dice.pick([1, 1, 1, 1, 2, 2, 3]))
        total = dice.between(55, 95) if dice.chance(0.08) else 100
        cuts = [0, *sorted(dice.several(range(5, total - 4, 5), len(owners) - 1)), total]
        start = dice.day(2015, 2021)
        for owner, (low, high) in zip(owners, pairwise(cuts), strict=True):
            self._add(owner, "owns", company, start, share=str(high - low))

    def _period(self, source: Party, relation: str, target: Party, ends: float = 0) -> None:
        """Adds a lasting tie, which is over with probability `ends`."""
        start = self.dice.day(2015, 2023)
        self._add(source, relation, target, start, end=self._end(start, ends))

    def _end(self, start: str, probability: float) -> str:
        if not self.dice.chance(probability):
            return ""
        return self.dice.day(int(start[:4]) + 1, _LAST_YEAR)

    def _add(
        self,
        source: Party,
        relation: str,
        target: Party | None,
        start: str,
        *,
        end: str = "",
        share: str = "",
    ) -> None:
        target_id, target_name = (target.id, target.name) if target else ("", "")
        text = self._sentence(relation, end).format(
            source=source.name, target=target_name, share=share, year=start[:4], end=end
        )
        publisher = self.dice.pick(self.words["publishers"])
        self.links.append(
            Link(
                self._next_id(), source.id, relation, target_id, start, text, publisher, share, end
            )
        )

    def _sentence(self, relation: str, end: str) -> str:
        choices: list[str] = self.words["ended" if end else "sentences"][relation]
        return self.dice.pick(choices)

    def _next_id(self) -> str:
        return f"r{len(self.links) + 1:04}"
