"""Answers known from real public files, through `fintrace import` and `fintrace ask`."""

import csv

import pytest
from python_calamine import CalamineWorkbook

from conftest import Command

FIELDS = "oil-gas-fields-2025-02.csv"
NAMES = "sdn-names-2026-08-20.csv"
TERMINALS = "pipelines-lng-2024-10.xlsx"


@pytest.fixture(scope="module")
def run(real_data, tmp_path_factory):
    run = Command(tmp_path_factory.mktemp("home"))
    gem, ofac = real_data / "gem", real_data / "ofac"
    stakes = ["--graph", "gem", "--map", "owners=owner", "--map", "indirect_owners=parent"]
    run("import", gem / FIELDS, *stakes, "--map", "name=wiki-name", "--map", "id=unit-id")
    run("import", gem / TERMINALS, *stakes)
    run("import", ofac / NAMES, "--graph", "gem", "--list", "OFAC SDN", "--released", "2026-08-20")
    run("import", ofac / "sdn.csv", ofac / "alt.csv", ofac / "add.csv", "--graph", "ofac")
    return run


@pytest.fixture(scope="module")
def rows(real_data):
    """Each file's rows as text, read without the product's own readers."""
    found = {}
    for path in (
        real_data / "gem" / FIELDS,
        real_data / "ofac" / NAMES,
        real_data / "ofac/sdn.csv",
    ):
        with path.open(encoding="utf-8", newline="") as file:
            found[path.name] = ["|".join(row) for row in csv.reader(file)]
    book = CalamineWorkbook.from_path(real_data / "gem" / TERMINALS)
    found[TERMINALS] = [
        "|".join(map(str, row))
        for row in book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    ]
    return found


@pytest.fixture
def ask(run, rows):
    """Asks, and checks that every cited row of every file really names its parties."""

    def ask(question, graph):
        result = run.json("ask", question, "--graph", graph)
        assert result["findings"]
        result["cited"] = []
        for unit in result["knowledge_units"].values():
            source = unit["source"]
            assert source["file"] in source["source_name"]
            assert f"row {source['row']}" in source["source_name"]
            row = rows[source["file"]][source["row"] - 1]
            for party in unit["entities"]:
                assert party["entity_type"] == "list" or party["mention"] in row
            result["cited"].append(row)
        return result

    return ask


def hops(result):
    return [hop for each in result["findings"] for path in each["paths"] for hop in path]


def stakes(result):
    owned = (hop for hop in hops(result) if hop["relation"] == "owns")
    return {(hop["source"], hop["share_low"], hop["indirect"]) for hop in owned}


def listed_ids(result):
    return {hop["source_id"] for hop in hops(result) if hop["relation"] == "listed_on"}


def test_look_through_stakes_matched_by_name_make_vatinskoe_possibly_blocked(ask):
    result = ask("Is Vatinskoe Oil and Gas Field (Russia) blocked?", "gem")
    answer = result["answer"]
    assert (answer["verdict"], answer["entities"]) == ("possible", [])
    assert {party["name"] for party in answer["possible"]} == {"Rosneft", "Gazprom Neft"}
    assert all("look-through" in p["why"] and "by name" in p["why"] for p in answer["possible"])
    assert stakes(result) == {("Rosneft", 49.9, True), ("Gazprom Neft", 49.8, True)}
    assert listed_ids(result) == {"ofac-sdn:17022", "ofac-sdn:17143"}
    assert not any("VTB" in row for row in result["cited"])


def test_shah_deniz_is_not_blocked_and_its_two_columns_are_not_added(ask):
    result = ask("Is Shah Deniz Oil and Gas Field (Azerbaijan) blocked?", "gem")
    assert result["answer"]["verdict"] == "no"
    assert stakes(result) == {("Lukoil", 20, False), ("National Iranian Oil Company", 10, False)}
    assert "Lukoil 20%" in result["answer"]["text"]
    assert "National Iranian Oil Company 10%" in result["answer"]["text"]


def test_johan_sverdrup_is_not_blocked(ask):
    result = ask("Is Johan Sverdrup Oil and Gas Field (Norway) blocked?", "gem")
    assert result["answer"]["verdict"] == "no"
    assert result["findings"][0]["coverage"]["exhaustive"]
    assert any("Johan Sverdrup" in row for row in result["cited"])


def test_other_is_no_company_and_joins_no_assets(run):
    question = (
        "How are Johan Sverdrup Oil and Gas Field (Norway) and "
        "Vatinskoe Oil and Gas Field (Russia) connected?"
    )
    result = run.json("ask", question, "--graph", "gem", "--depth", "2")
    assert (result["answer"]["verdict"], hops(result)) == ("no", [])


def test_mulata_has_no_owner_on_record(ask):
    result = ask("Is Mulata Oil and Gas Field (Venezuela) blocked?", "gem")
    assert result["answer"]["verdict"] == "unknown"
    assert "No direct owner" in result["answer"]["text"]


def test_a_shared_name_does_not_block_thessaloniki(ask):
    result = ask("Is Thessaloniki FSRU blocked?", "gem")
    assert (result["answer"]["verdict"], result["answer"]["entities"]) == ("possible", [])
    assert listed_ids(result) == {"ofac-sdn:53332"}


def test_russian_machines_is_linked_to_basic_element_and_deripaska(ask):
    result = ask("Who is Russian Machines linked to?", "ofac")
    found = {party["id"] for party in result["answer"]["entities"]}
    assert {"ofac-sdn:24224", "ofac-sdn:24283"} <= found
    assert any(row.startswith("24229|") for row in result["cited"])
    for other in ("Basic Element", "Oleg Deripaska"):
        result = ask(f"How are Russian Machines and {other} connected?", "ofac")
        assert result["answer"]["verdict"] == "yes"
        assert [hop["relation"] for hop in hops(result)] == ["linked_to"]


def test_exactly_two_parties_are_linked_to_arctic_lng_2(ask):
    result = ask("Which parties are linked to Arctic LNG 2?", "ofac")
    found = {party["id"] for party in result["answer"]["entities"]}
    assert found == {"ofac-sdn:48803", "ofac-sdn:48851"}
    assert {row.split("|")[0] for row in result["cited"]} == {"48803", "48851"}


def test_linked_to_is_not_ownership(ask):
    for question in ("Who owns Russian Machines?", "Does Basic Element own Russian Machines?"):
        answer = ask(question, "ofac")["answer"]
        assert (answer["verdict"], answer["entities"]) == ("unknown", [])
