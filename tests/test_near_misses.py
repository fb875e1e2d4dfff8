"""What an answer must still say, or must not say, when the records come close to a "yes"."""

import pytest

LISTED = """
source,relation,target,share,start,end
Ivan,listed_on,SDN,,2020,
Corvo,listed_on,SDN,,2020,
"""


def answer(workspace, question):
    result = workspace.ask(question)
    assert result.answer.clarification is None, result.answer.text
    assert "failed verification" not in result.answer.text
    return result.answer


def names(parties):
    return sorted(party.name for party in parties)


@pytest.mark.parametrize(
    ("question", "verdict", "expected"),
    [
        ("Which suppliers of Acme are on the SDN list?", "yes", ["Corvo", "Fox"]),
        ("Which suppliers of Acme are blocked but not on the SDN list?", "yes", ["Fox"]),
        ("Which suppliers of Acme are directly sanctioned?", "yes", ["Corvo"]),
        ("Is Fox itself on the SDN list?", "no", []),
        ("Is Fox on the SDN list?", "yes", ["Ivan"]),
        ("Does Ivan really own Fox?", "yes", []),
        ("How much of Fox does Ivan own?", "yes", []),
        ("Who is affected by the sanctions on Corvo?", "yes", ["Acme", "Fox", "Ivan"]),
    ],
)
def test_a_lists_entries_can_be_told_from_what_it_blocks(graph_of, question, verdict, expected):
    workspace = graph_of(
        LISTED + "Ivan,owns,Fox,100,,\nFox,supplies,Acme,,,\nCorvo,supplies,Fox,,,"
    )
    found = answer(workspace, question)
    assert (found.verdict, names(found.entities)) == (verdict, expected)


def test_a_tie_that_ended_after_a_default_rules_out_no(graph_of):
    workspace = graph_of("""
        source,relation,target,start,end
        Acme,debt_default,,2024-05-01,
        Brill Bank,lends_to,Acme,2020,2025-01-01
        Corvo Bank,lends_to,Acme,2020,2024-04-30
    """)
    found = answer(workspace, "Did Acme's default affect Brill Bank?")
    assert (found.verdict, "also reached: Brill Bank" in found.text) == ("unknown", True)
    assert answer(workspace, "Did Acme's default affect Corvo Bank?").verdict == "no"
    since = answer(workspace, "Since 2024-05-01, who was hit by Acme's default?")
    assert names(since.entities) == ["Brill Bank"]


def test_a_claim_that_fails_directly_shows_the_longer_path(graph_of):
    workspace = graph_of(LISTED + "Ivan,owns,Mid,30,,\nMid,owns,Acme,60,,")
    found = answer(workspace, "Does Ivan own Acme?")
    assert found.verdict == "no"
    assert "Ivan among its owners at tier 2" in found.text


@pytest.mark.parametrize("row", ["Bob,sanction,,,2023,", "Treasury Office,sanctions,Bob,,2023,"])
def test_a_reported_sanction_without_a_list_entry_rules_out_no(graph_of, row):
    found = answer(
        graph_of(f"{LISTED}Bob,supplies,Acme,,,\n{row}"), "Any sanctioned suppliers of Acme?"
    )
    assert found.verdict == "unknown"
    assert "no loaded list names them: Bob" in found.text


@pytest.mark.parametrize(
    "question", ["Which suppliers of Acme are sanctioned?", "Is Acme blocked?"]
)
def test_a_no_reports_a_blocked_minority_beside_an_unrecorded_share(graph_of, question):
    workspace = graph_of(LISTED + "Ivan,owns,Mid,40,,\nMid,owns,Acme,100,,\nMid,supplies,Acme,,,")
    found = answer(workspace, question)
    assert found.verdict == "no"
    assert "Ivan" in found.text and "The 60% of Mid whose owners are not on record" in found.text


@pytest.mark.parametrize(("supplier", "verdict"), [("Brill", "possible"), ("Brill GmbH", "no")])
def test_a_listed_name_without_its_legal_form_is_a_candidate(graph_of, supplier, verdict):
    workspace = graph_of(f"{LISTED}Brill Ltd,listed_on,SDN,,2020,\n{supplier},supplies,Acme,,,")
    assert answer(workspace, "Which suppliers of Acme are sanctioned?").verdict == verdict


def test_a_past_blocking_is_told_in_the_past(graph_of):
    workspace = graph_of(LISTED + "Ivan,owns,Acme,60,2020,2022\nBob,owns,Acme,100,2023,")
    assert "At some time, Acme was blocked" in answer(workspace, "Was Acme ever blocked?").text
    assert answer(workspace, "Is Acme blocked?").verdict == "no"


def test_shares_after_a_colon_are_shares(graph_of):
    workspace = graph_of(LISTED, entities="name,owners\nYak,Ivan: 60; Bob: 40")
    assert answer(workspace, "Is Yak blocked?").verdict == "yes"


@pytest.mark.parametrize(
    ("question", "verdict", "expected"),
    [
        ("Who is Acme's parent company?", "yes", ["Hold"]),
        ("Acme的控股股东是谁？", "yes", ["Hold"]),
        ("Is Acme a subsidiary of Otto?", "no", []),
        ("Who are Otto's subsidiaries?", "no", []),
        ("What percentage of Acme does Mary own?", "yes", []),
        ("Who owns Acme's suppliers?", "unknown", []),
        ("Which of Acme's suppliers are affected by Order Nine?", "yes", ["Brill"]),
        ("What followed Brill's 2024 default?", "yes", ["Acme", "Dalk", "Hold", "Mary", "Otto"]),
        ("What followed Brill's 2022 default?", "unknown", []),
        ("How does Corvo's default reach Acme?", "unknown", []),
        ("Did Acme acquire Lynx?", "yes", []),
        ("Does Acme own Lynx?", "unknown", []),
        ("Acme向Dalk借款了吗？", "yes", []),
    ],
)
def test_a_question_is_not_answered_as_a_nearby_one(graph_of, question, verdict, expected):
    workspace = graph_of("""
        source,relation,target,share,start
        Hold,owns,Acme,70,
        Otto,owns,Acme,30,
        Mary,owns,Hold,100,
        Brill,supplies,Acme,,
        Corvo,supplies,Acme,,
        Order Nine,affects,Brill,,2024-01-01
        Brill,debt_default,,,2024-02-01
        Acme,acquired,Lynx,,2023
        Acme,借款,Dalk,,
    """)
    found = answer(workspace, question)
    assert (found.verdict, names(found.entities)) == (verdict, expected)
