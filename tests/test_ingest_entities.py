import pytest

from fintrace.errors import InputError
from fintrace.graph import countries
from test_ingest_support import read, read_file, real_file


def test_a_row_declares_a_party_and_its_owners():
    got = read(
        "uid,name,type,country,alternate_names,identifiers,owner,parent\n"
        "7,Acme,Entity,Kuwait-Saudi Arabia,AC; Acme Co,lei:X1; 55,A (60%); Others (40%),A (30%)\n"
    )
    assert got.party("Acme") == {
        "record": 0,
        "id": "7",
        "name": "Acme",
        "declared": True,
        "type": "organization",
        "countries": ["KW", "SA"],
        "aliases": ["AC", "Acme Co"],
        "identifiers": ["lei:X1", "55"],
        "rejected_row": None,
    }
    assert got.show("source", "target", "share", "indirect", "own_report") == [
        ("A", "Acme", (60, 60), False, True),
        ("A", "Acme", (30, 30), True, True),
    ]
    assert len(got.parties) == 2
    assert "name: Acme; " in got.records[0]["text"]
    assert "owner: A (60%); Others (40%)" in got.records[0]["text"]


def test_a_parent_is_the_direct_owner_where_there_is_no_other():
    assert read("name,Parent Company\nX,A\n").show("source", "indirect") == [("A", False)]


@pytest.mark.parametrize(
    ("cell", "owners"),
    [
        ("A (60%); B [40.00%]", {"A": 60, "B": 40}),
        ("A 60%, B 39,5%", {"A": 60, "B": 39.5}),
        ("A - 60%\nB: 40%", {"A": 60, "B": 40}),
        ("60% A; 40% B", {"A": 60, "B": 40}),
        ("A (60); B (40)", {"A": 60, "B": 40}),
        ("A (nan%); B [unknown %]", {"A": None, "B": None}),
        ("National Oil Corporation (Libya)", {"National Oil Corporation (Libya)": None}),
        ("Fund (2005); Mining Co, LLC", {"Fund (2005)": None, "Mining Co, LLC": None}),
        ("Oil (Block 17) Ltd (20%) (operator)", {"Oil (Block 17) Ltd": 20}),
        ("甲（中国）公司（51％）；乙公司 [49%）", {"甲（中国）公司": 51, "乙公司": 49}),
        ("A(51%)，B(49%) [100.00%]", {"A": 51, "B": 49}),
        ("A(65%)（Major owner) [100.00%]", {"A": 65}),
        ("A [70%] B [30%]", {"A": 70, "B": 30}),
        ("A (25-50%); B >=50%", {"A": (25, 50), "B": (50, 100)}),
        ("small shareholder(s) [5%]; natural person(s); -; 其他", {}),
    ],
)
def test_owners(cell, owners):
    found = dict(read(f'name,owners\nX,"{cell}"\n').show("source", "share"))
    assert found == {k: (v, v) if isinstance(v, int | float) else v for k, v in owners.items()}


@pytest.mark.parametrize("cell", ["A (160%); B", "A (60% of votes); B", "A (-5%); B"])
def test_an_unreadable_stake_marks_the_party_and_its_owners(cell):
    got = read(f"name,owners\nX,{cell}\nY,\n")
    assert (got.facts, got.doubted) == ([], {"X": 2, "A": 2, "B": 2})


def test_bare_fractions_need_a_scale():
    with pytest.raises(InputError, match="--share-scale"):
        read("name,owners\nX,A (0.6); B (0.4)\n")


def test_a_list():
    table = "name,start,end\nA,2020-01-02,2021\nB,,\n"
    got = read(table, list_name="sdn list")
    assert (got.source.list_name, got.source.lists) == ("OFAC SDN", {"OFAC SDN": "blocking"})
    assert got.show("source", "relation", "target", "start", "end") == [
        ("A", "listed_on", "OFAC SDN", "2020-01-02", "2021"),
        ("B", "listed_on", "OFAC SDN", None, None),
    ]
    with pytest.raises(InputError, match="--effect"):
        read(table, list_name="mine")
    known = {"list_name": "mine", "known_lists": {"Mine": "restricted"}}
    assert read(table, **known).source.lists == {"Mine": "restricted"}
    assert read(table, **known, effect="blocking").source.lists == {"Mine": "blocking"}


@pytest.mark.parametrize(
    "table", ["name\nAcme, Inc.\n", 'Name\n"Acme, Inc."\n', "name;\nAcme, Inc.;\n"]
)
def test_a_plain_list_of_names_keeps_its_commas(table):
    assert [party["name"] for party in read(table).parties] == ["Acme, Inc."]


def test_data_is_not_taken_for_a_header():
    with pytest.raises(InputError, match="'Firma', 'Art'"):
        read("Firma,Art\nAcme,company\nBeta,bank\n")


def test_one_mapping_serves_both_kinds_of_table():
    mapping = {"name": "firma", "source": "von"}
    assert read("Firma\nA\n", mapping=mapping).source.columns == {"name": "Firma"}
    assert read("von,relation,target\nA,owns,B\n", mapping=mapping).triples == [("A", "owns", "B")]
    with pytest.raises(InputError, match=r"--map name=firma.*'name', 'land'"):
        read("name,land\nA,DE\n", mapping=mapping)
    with pytest.raises(InputError, match="no such role"):
        read("name\nA\n", mapping={"nom": "name"})


@pytest.mark.parametrize(
    ("cell", "codes"),
    [
        ("hu; DEU; Dutch; 中国大陆", ["HU", "DE", "NL", "CN"]),
        ("Guinea-Bissau", ["GW"]),
        ("Korea, North, Türkiye/Burma", ["KP", "TR", "MM"]),
        ("St. Kitts & Nevis", ["KN"]),
        ("NA", ["NA"]),
        ("N/A", []),
        ("Timor Gap", ["Timor Gap"]),
    ],
)
def test_countries(cell, codes):
    got = read(f'name,country\nX,"{cell}"\n')
    assert got.party("X")["countries"] == codes
    assert bool(got.source.notes) == (cell == "Timor Gap")


def test_regions():
    assert countries.place_spellings()["欧盟"] == "EU"
    assert (len(countries.members("EU")), countries.members("HU")) == (27, {"HU"})
    assert countries.country_name("RU") == ("Russia", "俄罗斯")


@pytest.mark.parametrize(
    ("name", "rows", "rejected"),
    [
        ("oil-gas-fields-2025-02.csv", 7396, 0),
        ("pipelines-lng-2024-10.xlsx", 4358, 0),
        ("coal-mines-2024-04.xlsx", 6580, 5),
    ],
)
def test_gem_files_need_no_mapping(name, rows, rejected):
    got = read_file(real_file(f"gem/{name}"))
    assert (got.source.rows, got.source.rejected) == (rows, rejected)
    assert got.source.columns.keys() >= {"name", "id", "country", "owners", "indirect_owners"}
    owners = {fact["source"].lower() for fact in got.facts}
    assert not owners & {"other", "others", "unknown", "-"}
    assert not any("%" in owner for owner in owners)
