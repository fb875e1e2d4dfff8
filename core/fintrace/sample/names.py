"""Invents the background's parties, each with an English and a Chinese name."""

from typing import Any

from fintrace.sample.dice import Dice
from fintrace.sample.rows import Party


class Namer:
    """Gives every party a made-up stem of its own, so no two share a name in either language."""

    def __init__(self, dice: Dice, words: dict[str, Any]) -> None:
        self._dice = dice
        self._words = words
        self._countries = [
            code for code, country in words["countries"].items() for _ in range(country["weight"])
        ]
        self._taken: set[str] = set()
        self.parties: list[Party] = []

    def business(self, sector: str, kind: str = "company") -> Party:
        country = self._dice.pick(self._countries)
        stem, chinese_stem = self._stem("pinyin" if country == "CN" else "latin")
        trade, chinese_trade = self._word(self._words["sectors"][sector])
        form = self._words["countries"][country]["form"]
        return self._add(
            f"{stem} {trade} {form}", kind, country, f"{chinese_stem}{chinese_trade}有限公司"
        )

    def person(self) -> Party:
        country = self._dice.pick(self._countries)
        if country == "CN":
            surname, chinese_surname = self._word(self._words["people"]["chinese_surnames"])
            given, chinese_given = self._stem("pinyin", syllables=2)
            name, chinese = f"{surname} {given}", chinese_surname + chinese_given
        else:
            given, chinese_given = self._word(self._words["people"]["given_names"])
            surname, chinese_surname = self._stem("latin")
            name, chinese = f"{given} {surname}", f"{chinese_given}·{chinese_surname}"
        return self._add(name, "person", country, chinese)

    def document(self, kind: str) -> Party:
        """A policy or a report."""
        stem, chinese_stem = self._stem("latin")
        title, chinese_title = self._word(self._words["titles"][kind])
        return self._add(f"{stem} {title}", kind, "", chinese_stem + chinese_title)

    def _add(self, name: str, kind: str, country: str, chinese: str) -> Party:
        party = Party(f"e{len(self.parties) + 1:04}", name, kind, country, chinese)
        self.parties.append(party)
        return party

    def _word(self, pairs: list[str]) -> tuple[str, str]:
        english, _, chinese = self._dice.pick(pairs).rpartition(" ")
        return english, chinese

    def _stem(self, script: str, syllables: int = 3) -> tuple[str, str]:
        while True:
            parts = [self._word(each) for each in self._words["stems"][script][:syllables]]
            english = "".join(part for part, _ in parts).capitalize()
            chinese = "".join(part for _, part in parts)
            if self._taken.isdisjoint((english, chinese)):
                self._taken.update((english, chinese))
                return english, chinese
