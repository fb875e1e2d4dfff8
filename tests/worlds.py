"""Small seeded worlds, full of what real tables get wrong, and the files that describe them."""

import csv
from dataclasses import dataclass, field, replace
from datetime import date
from random import Random

LINKS_RELEASED, LIST_RELEASED = date(2019, 1, 1), date(2021, 6, 1)
COMPANIES = [
    f"{stem} Ltd"
    for stem in [
        *("Abrelix", "Borvane", "Cindrel", "Dovrask", "Elmquor", "Fenwyrd", "Galdrup"),
        *("Hesvold", "Ixmorra", "Jurnava", "Kelbrix", "Lomvech", "Myrtask", "Nuvrell"),
    ]
]
PEOPLE = ["Oskar Trevanik", "Pilar Undqvist"]
POLICY, PLACE, REPORT = "Quorvex Decree", "Ruvania", "Sylvex Digest"
TIES = ["controls", "invests_in", "lends_to", "guarantees", "partners_with", "affects"]
HAPPENINGS = ["debt_default", "legal_proceeding", "investment", "dividend", "market_analysis"]


@dataclass(frozen=True)
class Party:
    id: str
    type: str
    country: str = ""


@dataclass(frozen=True)
class Row:
    source: str
    relation: str
    target: str = ""
    share: tuple[int, int] | None = None
    start: str = ""
    end: str = ""
    stance: str = ""
    indirect: bool = False
    # Set for a stake from an entity row: which of the separate reports it belongs to.
    report: int | None = None
    # For an entry of a list table: "identifier" or "name".
    joined_by: str = ""

    @property
    def released(self):
        return LIST_RELEASED if self.joined_by else LINKS_RELEASED


@dataclass
class World:
    parties: dict[str, Party]
    rows: list[Row]
    # What each line of the written files says, by file and row number.
    lines: dict[tuple[str, int], list[Row]] = field(default_factory=dict)

    def load(self, workspace, graph, folder, *, namesakes=False):
        """With `namesakes`, half of the links know their parties by other ids."""
        links = [row for row in self.rows if not (row.report or row.joined_by)]
        files = [
            self._write(folder / "parties.csv", self._party_lines()),
            self._write(folder / "links.csv", self._link_lines(links[::2], "")),
            self._write(folder / "more.csv", self._link_lines(links[1::2], "x" * namesakes)),
        ]
        workspace.import_files(files, graph, released=LINKS_RELEASED)
        if entries := self._list_lines():
            path = self._write(folder / "list.csv", entries)
            workspace.import_files(path, graph, list_name="OFAC SDN", released=LIST_RELEASED)

    def _write(self, path, lines):
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(lines[0][0]))
            writer.writeheader()
            for number, (cells, rows) in enumerate(lines, 2):
                writer.writerow(cells)
                self.lines[path.name, number] = rows
        return path

    def _party_lines(self):
        lines = []
        for name, party in self.parties.items():
            stakes = [row for row in self.rows if row.report and row.target == name]
            for report in sorted({row.report for row in stakes}) or [None]:
                rows = [row for row in stakes if row.report == report]
                cells = {"name": name, **vars(party), "identifiers": f"lei:LEI{party.id}"}
                for column, indirect in (("owners", False), ("indirect_owners", True)):
                    cells[column] = "; ".join(
                        f"{row.source} ({share_text(row)})" if row.share else row.source
                        for row in rows
                        if row.indirect == indirect
                    )
                lines.append((cells, rows))
        return lines

    def _link_lines(self, rows, prefix):
        def id_of(name):
            return prefix + self.parties[name].id if name in self.parties else ""

        columns = ("source", "relation", "target", "start", "end", "stance")
        return [
            (
                {column: getattr(row, column) for column in columns}
                | {"source_id": id_of(row.source), "target_id": id_of(row.target)}
                | {"share": share_text(row)},
                [row],
            )
            for row in rows
        ]

    def _list_lines(self):
        lines = []
        for row in (row for row in self.rows if row.joined_by):
            known = f"lei:LEI{self.parties[row.source].id}" if row.joined_by == "identifier" else ""
            cells = {"name": row.source, "identifiers": known, "start": row.start, "end": row.end}
            lines.append((cells, [row]))
        return lines


def share_text(row):
    if not row.share:
        return ""
    low, high = row.share
    return f"{low}%" if low == high else f"{low}-{high}%"


def random_world(seed):
    """Every third world is tidy: one exact, affirmed figure for each stake."""
    dice, tidy = Random(seed), seed % 3 == 0
    companies = COMPANIES[: dice.randint(6, len(COMPANIES))]
    countries = ["RU", "RU", "HU", "HU", "DE", ""]
    parties = {
        n: Party(f"C{i}", "company", dice.choice(countries)) for i, n in enumerate(companies)
    }
    parties |= {n: Party(f"N{i}", "person", dice.choice(countries)) for i, n in enumerate(PEOPLE)}
    parties |= {POLICY: Party("P", "policy"), PLACE: Party("L", "country")}
    parties |= {REPORT: Party("R", "report")}
    hub, size = dice.choice(companies), len(companies)

    def company():
        return hub if dice.random() < 0.15 else dice.choice(companies)

    def day():
        parts = f"{dice.randint(2019, 2024)}-{dice.choice(['01', '06', '12'])}-"
        return (parts + dice.choice(["01", "15", "30"]))[: dice.choice([4, 7, 10])]

    def dated(row, chance=0.25):
        start, end = sorted([day(), day()])
        start, end = (each if dice.random() < chance else "" for each in (start, end))
        return replace(row, start=start, end=end)

    def share(most):
        low = dice.choice([each for each in (5, 10, 20, 25, 30, 49, 50, 51, 100) if each <= most])
        if tidy or dice.random() < 0.7:
            return low, low
        return dice.choice([None, (low, min(100, low + 25))])

    def stakes(held):
        left = 100
        for owner in dice.sample([*companies, *PEOPLE], dice.choice([1, 2, 2, 3])):
            if left >= 5:
                # The last owner often holds all the rest, so that "no" can be proven.
                figure = (left, left) if dice.random() < 0.35 and left < 100 else share(left)
                left -= figure[0] if figure else 0
                yield Row(owner, "owns", held, figure)

    def several(low, high):
        return range(dice.randint(low, high))

    rows = [dated(Row(company(), "supplies", company())) for _ in several(size, 5 * size // 2)]
    rows += [dated(Row(company(), dice.choice(TIES), company())) for _ in several(0, size)]
    rows += [dated(Row(POLICY, "affects", company()), 0.4) for _ in several(0, 3)]
    rows += [Row(POLICY, "policy_announcement", start=day()) for _ in several(0, 1)]
    for _ in several(2, size):
        other = dice.choice(["", company()])
        rows.append(Row(company(), dice.choice(HAPPENINGS), other, start=day()))
    rows += [Row(company(), dice.choice(["located_in", "linked_to"]), PLACE) for _ in range(3)]
    rows += [Row(company(), "mentioned_in", REPORT) for _ in range(2)]
    for held in dice.sample(companies, 3 * size // 4):
        style = dice.choice(["links", "links", "report"] + ([] if tidy else ["both", "reports"]))
        rows += [dated(row, 0.15) for row in stakes(held)] if style in ("links", "both") else []
        for report in {"links": [], "reports": [1, 2]}.get(style, [1]):
            rows += [replace(row, report=report) for row in stakes(held)]
        if not tidy and dice.random() < 0.15:
            rows += [replace(row, report=1, indirect=True) for row in stakes(held)]

    lists = ["OFAC SDN"] * 4 + ["Entity List", "Unverified List"]
    for _ in several(0 if seed % 7 == 0 else 2, 4):
        rows.append(dated(Row(dice.choice([*companies, *PEOPLE]), "listed_on", dice.choice(lists))))
    for name in dice.sample(companies, dice.choice([0, 0, 1, 2])):
        joined_by = dice.choice(["identifier", "name"])
        rows.append(dated(Row(name, "listed_on", "OFAC SDN", joined_by=joined_by)))

    links = [i for i, row in enumerate(rows) if row.target and not (row.report or row.joined_by)]
    for index in dice.sample(links, len(links) // 4):
        row, twist = rows[index], 0 if tidy else dice.randrange(5)
        if twist == 0:
            rows.append(row)
        elif twist == 1:
            rows[index] = replace(row, stance="claimed")
        elif twist == 2:
            rows.append(replace(row, stance="denied", start=dice.choice(["", day()]), end=""))
        elif twist == 3:
            rows[index] = replace(row, stance="denied")
        elif row.relation not in HAPPENINGS:
            rows.append(dated(replace(row, share=share(100) if row.relation == "owns" else None)))
    dice.shuffle(rows)
    return World(parties, rows)
