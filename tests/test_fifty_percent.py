"""OFAC's own examples (FAQ 398, 399 and 401), and the cases in which the records leave doubt."""

import pytest

HEADER = "source,relation,target,share,start,end,stance\n"
LISTED = "Xenon,listed_on,OFAC SDN,,2015\nYarrow,listed_on,OFAC SDN,,2015\n"


def links(text):
    """`Xenon 50 Alder` is a stake; a line with commas is a row as it stands."""
    rows = []
    for line in (LISTED + text.replace("; ", "\n")).splitlines():
        if "," not in line:
            owner, share, held = line.split()
            line = f"{owner},owns,{held},{share.strip('?')}"
        rows.append(line + "," * (6 - line.count(",")))
    return HEADER + "\n".join(rows)


@pytest.fixture
def blocked(graph_of):
    def ask(text, party="Alder", entities=None, **options):
        workspace = graph_of(links(text), entities)
        return workspace.ask(f"Is {party} blocked under the 50% rule?", **options)

    return ask


def names(entities):
    return sorted(entity.name for entity in entities)


@pytest.mark.parametrize(
    ("stakes", "party", "counted"),
    [
        pytest.param("Xenon 25 Alder; Yarrow 25 Alder", "Alder", ["Xenon", "Yarrow"], id="399"),
        pytest.param("Xenon 50 Alder; Alder 50 Birch", "Birch", ["Alder"], id="401.1"),
        pytest.param(
            "Xenon 50 Alder; Xenon 50 Birch; Alder 25 Cedar; Birch 25 Cedar",
            "Cedar",
            ["Alder", "Birch"],
            id="401.2",
        ),
        pytest.param(
            "Xenon 50 Alder; Xenon 10 Birch; Alder 40 Birch",
            "Birch",
            ["Alder", "Xenon"],
            id="401.3",
        ),
        pytest.param("Xenon 33.3 Alder; Yarrow 16.7 Alder", "Alder", ["Xenon", "Yarrow"], id="sum"),
        pytest.param("Xenon 50-75% Alder", "Alder", ["Xenon"], id="range above"),
        pytest.param("Xenon 55 Alder; Xenon 70 Alder", "Alder", ["Xenon"], id="conflict above"),
        pytest.param("Xenon 60 Alder; Xenon ? Alder", "Alder", ["Xenon"], id="one has a share"),
        pytest.param("Xenon 60 Alder; Alder 10 Alder", "Alder", ["Xenon"], id="own shares"),
        pytest.param(
            "Xenon 50 Alder; Alder 50 Birch; Birch 50 Alder", "Birch", ["Alder"], id="cycle"
        ),
    ],
)
def test_blocked(blocked, stakes, party, counted):
    result = blocked(stakes, party)
    assert (result.answer.verdict, names(result.answer.entities)) == ("yes", counted)
    assert all(path[-1].target == "OFAC SDN" for f in result.findings[:1] for path in f.paths)


@pytest.mark.parametrize(
    "stakes",
    [
        pytest.param(
            "Xenon 50 Birch; Xenon 25 Cedar; Birch 25 Alder; Cedar 25 Alder; Oak 50 Alder",
            id="401.4",
        ),
        pytest.param("Xenon 25 Birch; Xenon 25 Cedar; Birch 50 Alder; Cedar 50 Alder", id="401.5"),
        pytest.param("Xenon 49.99 Alder; Oak 50.01 Alder", id="just below"),
        pytest.param("Xenon 30 Alder; Xenon 30 Alder; Oak 70 Alder", id="one stake, two records"),
        pytest.param("Xenon 25-45% Alder; Oak 55 Alder", id="range below"),
        pytest.param("Xenon ? Alder; Oak 80 Alder", id="no room for an unknown share"),
        pytest.param("Xenon,voting_rights,Alder,75; Oak 100 Alder", id="voting rights"),
        pytest.param("Birch,listed_on,Entity List,,2015; Birch 100 Alder", id="restricted list"),
        pytest.param("Birch 60 Alder; Alder 60 Birch; Xenon 40 Alder", id="cycle"),
        pytest.param("Xenon,owns,Alder,100,2016,2020; Oak,owns,Alder,100,2021", id="sold"),
        pytest.param("Birch,listed_on,OFAC SDN,,2016,2020; Birch 100 Alder", id="lifted"),
    ],
)
def test_not_blocked(blocked, stakes):
    answer = blocked(stakes).answer
    assert (answer.verdict, answer.entities, answer.possible) == ("no", [], [])


@pytest.mark.parametrize(
    ("stakes", "why"),
    [
        ("Xenon 25-75% Alder", "either side of 50%"),
        ("Xenon 40 Alder; Xenon 60 Alder", "either side of 50%"),
        ("Xenon ? Alder; Oak 40 Alder", "either side of 50%"),
        ("Xenon,owns,Alder,60,,,claimed", "only claimed"),
        ("Xenon 60 Alder; Xenon,owns,Alder,,,,denied", "denies"),
        ("Xenon 25-75% Birch; Birch 100 Alder", "stakes in Birch"),
    ],
)
def test_possibly_blocked_says_why(blocked, stakes, why):
    answer = blocked(stakes).answer
    assert (answer.verdict, answer.entities) == ("possible", [])
    assert why in answer.text


@pytest.mark.parametrize("stakes", ["Xenon 30 Alder; Oak 50 Alder", "Alder,supplies,Oak"])
def test_an_unrecorded_share_that_could_tip_it_is_unknown(blocked, stakes):
    assert blocked(stakes).answer.verdict == "unknown"


@pytest.mark.parametrize(
    "question", ["Is Alder blocked under the 50% rule?", "Which suppliers of Elm are sanctioned?"]
)
def test_a_no_reports_control_minority_stakes_and_where_the_data_ends(graph_of, question):
    rows = "Xenon,controls,Alder; Yarrow 10 Alder; Oak 70 Alder; Alder,supplies,Elm"
    result = graph_of(links(rows)).ask(question)
    text = result.answer.text
    assert result.answer.verdict == "no"
    assert "Xenon, which is blocked, controls or manages Alder" in text
    assert "Yarrow, which is blocked, holds a stake in Alder" in text
    assert "20% are not on record" in text or "no further than: Alder" in text


@pytest.mark.parametrize(
    ("entities", "verdict"),
    [
        ("Alder,Xenon (30%); Oak (70%),\nAlder,Yarrow (30%); Oak (70%),", "no"),
        ("Alder,Xenon (60%); Oak (40%),\nAlder,Oak (40%); Elm (60%),", "possible"),
        ("Alder,Xenon (30%); Oak (70%),Yarrow (30%)", "no"),
        ("Alder,Oak (100%),Xenon (100%)", "possible"),
    ],
    ids=["reports are not summed", "reports conflict", "look-through is not added", "look-through"],
)
def test_entity_rows(blocked, entities, verdict):
    assert (
        blocked("", entities="name,owners,indirect_owners\n" + entities).answer.verdict == verdict
    )


def test_stakes_held_at_different_times_never_add(graph_of):
    rows = "Xenon,owns,Alder,30,2016,2019; Yarrow,owns,Alder,30,2020; Oak 70 Alder"
    workspace = graph_of(links(rows))
    result = workspace.ask("Is Alder blocked under the 50% rule?", time_range="2016:2024")
    assert result.answer.verdict == "no"
    result = workspace.ask("Who ultimately owns Alder?", time_range="2016:2024")
    assert "add up to" not in result.answer.text and "Stakes changed" in result.answer.text


def test_a_period_is_unknown_if_the_owners_are_unrecorded_for_part_of_it(blocked):
    assert blocked("Oak,owns,Alder,100,2020", time_range="2016:2024").answer.verdict == "unknown"


def test_one_day_of_overlap_blocks(blocked):
    rows = "Xenon,owns,Alder,30,2016,2020-03-01; Yarrow,owns,Alder,30,2020-03"
    assert blocked(rows, time_range="2016:2024").answer.verdict == "yes"


def test_a_name_match_gives_possible_and_an_early_date_unknown(graph_of):
    graph_of("source,relation,target,share\nTarnwick Metals Ltd,owns,Alder,100")
    workspace = graph_of(None, "name\nTarnwick Metals Limited", list_name="SDN", released="2024")
    question = "Is Alder blocked under the 50% rule?"
    assert workspace.ask(question).answer.verdict == "possible"
    assert workspace.ask(question, as_of="2020").answer.verdict == "unknown"


def test_blocked_stakes_split_between_namesakes_are_possible(graph_of):
    header = "source,relation,target,target_id,share,start\n"
    for owner, known_as in (("Xenon", "A1"), ("Yarrow", "B7")):
        rows = f"{owner},listed_on,SDN,,,2015\n{owner},owns,Alder,{known_as},30,\n"
        workspace = graph_of(header + rows + f"Elm,buys_from,Alder,{known_as},,")
    assert workspace.ask("Which suppliers of Elm are sanctioned?").answer.verdict == "possible"
