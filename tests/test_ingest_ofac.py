import pytest

from fintrace.errors import InputError
from test_ingest_support import read, read_file, real_file


def entry(number, name, kind="-0- ", flag="-0- ", remarks="-0- "):
    return f'{number},"{name}",{kind},"DEMO",{"-0- ," * 5}{flag},-0- ,"{remarks}"\r\n'


SDN = (
    entry(1, "ACME CO., LTD.", remarks="Tax ID No. 7701234567 (Russia); a.k.a. 'O'ACME'.")
    + entry(
        2,
        "SEA STAR",
        "vessel",
        "Panama",
        "Vessel Registration Identification IMO 9000001; Linked To: ACME CO., LTD.",
    )
    + entry(3, "DOE, Jan", "individual", remarks="citizen Korea, North; Linked To: ABSENT LLC.")
)


def test_the_sdn_file():
    got = read(SDN + "\x1a", mapping={"name": "anything"})
    assert (got.source.format, got.source.list_name) == ("ofac-sdn", "OFAC SDN")
    assert (got.source.lists, got.source.rejected) == ({"OFAC SDN": "blocking"}, 0)
    fields = ("id", "type", "countries", "aliases", "identifiers")
    assert [[p[field] for field in fields] for p in got.parties if p["declared"]] == [
        ["1", "organization", [], ["O'ACME"], ["tax:7701234567"]],
        ["2", "vessel", ["PA"], [], ["imo:9000001"]],
        ["3", "person", ["KP"], [], []],
    ]
    assert got.show("source_id", "relation", "target", "target_id") == [
        ("1", "listed_on", "OFAC SDN", None),
        ("2", "listed_on", "OFAC SDN", None),
        ("2", "linked_to", "ACME CO., LTD.", "1"),
        ("3", "listed_on", "OFAC SDN", None),
        ("3", "linked_to", "ABSENT LLC", None),
    ]
    assert got.records[0]["text"].startswith("ACME CO., LTD. [DEMO]. Tax ID")


def test_aliases_and_addresses_add_to_a_party_by_id():
    alt = read('1,10,"aka","ACME",-0- \r\n\x1a')
    add = read('1,20,-0- ,"Yangon","Burma",-0- \r\n\x1a')
    assert [(got.source.format, got.source.list_name, got.facts) for got in (alt, add)] == [
        ("ofac-alt", "OFAC SDN", []),
        ("ofac-add", "OFAC SDN", []),
    ]
    assert [
        (p["id"], p["name"], p["aliases"], p["countries"]) for p in alt.parties + add.parties
    ] == [("1", None, ["ACME"], []), ("1", None, [], ["MM"])]


def test_damage():
    assert read('9,"BROKEN",-0- \r\n' + SDN).doubted == {"BROKEN": 1}
    with pytest.raises(InputError, match="Download it again"):
        read(SDN + '4,"CUT",-0')
    with pytest.raises(InputError, match="without --list"):
        read(SDN, list_name="Mine", effect="informational")


def test_the_real_sdn_file():
    got = read_file(real_file("ofac/sdn.csv"))
    assert (got.source.records, got.source.rejected) == (14_965, 0)
    links = [fact for fact in got.facts if fact["relation"] == "linked_to"]
    assert {f["target_id"] for f in links if f["source_id"] == "24229"} == {"24224", "24283"}
    assert {f["source_id"] for f in links if f["target_id"] == "46030"} == {"48803", "48851"}
    named = {party["name"] for party in got.parties if party["declared"]}
    absent = [fact["target"] for fact in links if fact["target"] not in named]
    assert (len(absent), len(set(absent))) == (8, 4)


@pytest.mark.parametrize(
    ("name", "kind", "rows"),
    [
        ("alt.csv", "ofac-alt", 20_107),
        ("add.csv", "ofac-add", 24_244),
        ("sdn-names-2026-08-20.csv", "entities", 19_249),
    ],
)
def test_the_other_real_files(name, kind, rows):
    source = read_file(real_file(f"ofac/{name}"), list_name="SDN").source
    assert (source.format, source.records, source.rejected) == (kind, rows, 0)
