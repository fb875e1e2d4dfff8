import pytest

from fintrace.errors import InputError
from fintrace.ingest import arrays
from test_ingest_support import read

HEAD = "source,relation,target"


def column(role, *cells, **options):
    return read(f"{HEAD},{role}\n" + "".join(f'A,owns,B,"{c}"\n' for c in cells), **options)


def test_a_row_is_a_record_and_a_fact():
    got = read(
        f"id,{HEAD},share,start,end,text,url,publisher,stance,caused_by,note\n"
        "1.0,A,owns,B,49.9,2020-03,2024,Said so,https://example.org,Wire,rumoured,,x\n"
        "2,B,供应,C,,,,,-,,confirmed,1,\n"
    )
    assert got.show("source", "relation", "target", "share", "start", "end", "stance") == [
        ("A", "owns", "B", (49.9, 49.9), "2020-03", "2024", "claimed"),
        ("B", "supplies", "C", None, None, None, None),
    ]
    assert [list(record.values()) for record in got.records] == [
        [2, None, "1", "Said so", "https://example.org", "Wire", None],
        [3, None, "2", None, None, None, "1"],
    ]
    assert [(p["name"], p["record"], p["declared"]) for p in got.parties] == [
        ("A", 0, False),
        ("B", 0, False),
        ("C", 1, False),
    ]
    assert got.source.notes == ["Columns not used: 'note'."]


def test_inverses_swap_names_and_ids():
    got = read(f"{HEAD},source_id,target_id\nA,Subsidiary Of,B,007,2.0\n,supplies,B,007,２\n")
    assert got.show("source", "source_id", "relation", "target", "target_id") == [
        ("B", "2", "owns", "A", "007"),
        (None, "007", "supplies", "B", "2"),
    ]
    assert len(got.parties) == 3


def test_events_need_no_target_and_unknown_relations_keep_their_name():
    got = read(f"{HEAD},date\nA,default,,2024-01-02\nA,Licenses To,B,\n")
    assert got.show("relation", "target", "start") == [
        ("debt_default", None, "2024-01-02"),
        ("licenses_to", "B", None),
    ]
    assert "'licenses_to'" in got.source.notes[0]


def test_placeholders_are_records_but_never_parties():
    got = read(f"{HEAD}\nOthers,owns,A\nB,supplies,unknown\n其他,owns,B\nTBC,owns,A\n")
    assert (len(got.records), got.triples) == (4, [("TBC", "owns", "A")])
    assert {party["name"] for party in got.parties} == {"A", "B", "TBC"}


def test_lists_go_by_one_name():
    table = f"{HEAD}\nA,listed_on,sdn\nB,listed_on,OFAC SDN\nC,listed_on,my watchlist\n"
    with pytest.raises(InputError, match=r"'my watchlist'.*--effect"):
        read(table)
    got = read(table, known_lists={"My Watchlist": "restricted"})
    assert got.source.lists == {"OFAC SDN": "blocking", "My Watchlist": "restricted"}
    assert got.show("target") == [("OFAC SDN",), ("OFAC SDN",), ("My Watchlist",)]
    assert [p["type"] for p in got.parties] == [None, None, None, "list", "list"]
    assert read(table, effect="informational").source.lists["my watchlist"] == "informational"
    with pytest.raises(InputError, match="without --list"):
        read(table, list_name="SDN")


@pytest.mark.parametrize(
    ("cell", "bounds"),
    [
        ("49,9 %", (49.9, 49.9)),
        ("５０％", (50, 50)),
        ("0.5%", (0.5, 0.5)),
        ("4.99E+01", (49.9, 49.9)),
        ("25-50%", (25, 50)),
        ("25% to 50%", (25, 50)),
        (">50%", (50.0000001, 100)),
        ("50%以上", (50, 100)),
        ("<25%", (0, 24.9999999)),
        ("n/a", None),
    ],
)
def test_shares(cell, bounds):
    assert column("share", cell).show("share") == [(bounds,)]


def test_shares_within_one_need_a_scale():
    for cells in (("0.6", "1"), ("0.6", "40%"), ("0.6", "9683")):
        with pytest.raises(InputError, match=r"Row 2 has '0.6'.*--share-scale"):
            column("share", *cells)
    assert column("share", "0.6", share_scale="fraction").facts[0]["share"] == (60, 60)
    assert column("share", "0.6", "40").facts[0]["share"] == (0.6, 0.6)


@pytest.mark.parametrize(
    ("cell", "day"),
    [
        ("2024年3月5日", "2024-03-05"),
        ("2024-03-05T23:10:00+02:00", "2024-03-05"),
        ("3/25/2024 1:05 PM", "2024-03-25"),
        ("25.03.2024", "2024-03-25"),
        ("5 March 2024", "2024-03-05"),
        ("Mar 2024", "2024-03"),
        ("2024.0", "2024"),
        ("Present", None),
        ("n/a", None),
    ],
)
def test_dates(cell, day):
    assert column("end", cell).show("end") == [(day,)]


def test_the_order_of_day_and_month_comes_from_both_columns():
    table = f"{HEAD},start,end\nA,owns,B,01/02/2020,"
    assert read(table + "03/25/2024").facts[0]["start"] == "2020-01-02"
    assert read(table + "25/03/2024").facts[0]["start"] == "2020-02-01"
    assert read(table, date_order="mdy").facts[0]["start"] == "2020-01-02"
    assert column("end", "1/2/24", date_order="dmy").facts[0]["end"] == "2024-02-01"
    for cells in (["01/02/2020"], ["25/03/2024", "03/25/2024"], ["25/03/24"]):
        with pytest.raises(InputError, match=f"Row 2 has '{cells[0]}'.*--date-order"):
            column("end", *cells)


@pytest.mark.parametrize(
    ("row", "heading", "doubted"),
    [
        ("C,owns,D,101,,", "share", "C D"),
        ("C,owns,D,-5,,", "share", "C D"),
        ("C,owns,D,,2024-02-30,", "start", "C D"),
        ("C,owns,D,,2024,2023-12", "end", "C D"),
        ("C,,D,,,", "relation", "C D"),
        ("C,owns", "target", "C"),
        ("#REF!,owns,D,,,", "source", "D"),
        ("C,listed_on,SDN,,soon,", "start", "C"),
    ],
)
def test_a_rejected_row_marks_its_parties(row, heading, doubted):
    got = read(f"{HEAD},share,start,end\nA,owns,C,60,2024-06,2024\n\n{row}\n")
    assert [(reject.row, reject.column) for reject in got.source.rejects] == [(4, heading)]
    assert got.doubted == dict.fromkeys(doubted.split(), 4)
    assert got.triples == [("A", "owns", "C")]
    assert all(party["record"] is None for party in got.parties if party["name"] == "D")


def test_a_row_with_too_many_cells_marks_whom_it_may_name():
    got = read(f"{HEAD}\nA,owns,B\nAcme, Inc.,supplies,D\n")
    assert got.source.rejected == 1
    assert got.doubted == {"Acme, Inc.": 3, "D": 3}


def test_rejects_are_all_counted_and_batches_stay_aligned(monkeypatch):
    monkeypatch.setattr(arrays, "BATCH_ROWS", 700)
    rows = (f"S{n},owns,T{n},{'x' if n < 1500 else 5},note {n}\n" for n in range(2500))
    got = read(f"{HEAD},share,text\n" + "".join(rows))
    assert (got.source.rejected, len(got.source.rejects)) == (1500, 1000)
    assert [(f["source"], got.records[f["record"]]["text"]) for f in got.facts] == [
        (f"S{n}", f"note {n}") for n in range(1500, 2500)
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("source,target\nA,B\n", "no relation column.*add a column 'relation'"),
        ("company,supplier\nA,B\n", "looks like a table of links"),
        ("subject,predicate,object,source\nA,owns,B,Wire\n", "--map source=COLUMN"),
        (f"{HEAD},stake,percent\nA,owns,B,5,6\n", "'stake', 'percent'.*--map share=COLUMN"),
        (f"{HEAD},target\nA,owns,B,C\n", "2 columns are headed 'target'"),
        (f"{HEAD},source_id\nA,owns,B,1.23457E+11\n", "rounded by a spreadsheet"),
        (f"{HEAD}\nA,,B\n", "No row can be read. Row 2"),
        (f"{HEAD}\n{'A' * 1001},owns,B\n", "longer than 1,000"),
        (f"{HEAD}\n" + "".join(f"A,r{n},B\n" for n in range(4001)), "more than 4,000"),
    ],
    ids=range(9),
)
def test_tables_that_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        read(table)


def test_from_and_to_are_parties_or_dates():
    assert read("From,Relationship,To\nA,owns,B\n").triples == [("A", "owns", "B")]
    assert read(f"{HEAD},from,to\nA,owns,B,2020,2021\n").show("start", "end") == [("2020", "2021")]
