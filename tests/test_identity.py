"""Which rows are one entity, which may be, and what a list's releases say about a date."""

import pytest

from fintrace import InputError


def verdict(workspace, question, **options):
    return workspace.ask(question, **options).answer.verdict


def names(parties):
    return sorted(party.name for party in parties)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Brill Ltd", "BRILL Limited"),
        ("Brill Co., Ltd.", "Brill Company Limited"),
        ("Brill S.A.", "brill sa"),
        ("OAO Brill", "Brill OJSC"),
        ("Petróleo Brill", "Petroleo  Brill"),
        ("Brill & Sons", "Brill and Sons"),
        ("博瑞（北京）有限公司", "博瑞(北京)有限责任公司"),
    ],
)
def test_spellings_of_one_name_join(graph_of, one, other):
    workspace = graph_of(f'source,relation,target\n"{one}",supplies,Acme\nCorvo,supplies,"{other}"')
    assert names(workspace.ask("Who are Acme's tier 2 suppliers?").answer.entities) == ["Corvo"]


@pytest.mark.parametrize(
    ("one", "other"),
    [("Brill Ltd", "Brill GmbH"), ("Fund II", "Fund III"), ("AG Brill", "Brill AG")],
)
def test_different_names_stay_apart(graph_of, one, other):
    workspace = graph_of(f"source,relation,target\n{one},supplies,Acme\nCorvo,supplies,{other}")
    assert workspace.ask("Who are Acme's tier 2 suppliers?").answer.entities == []


def test_namesakes_stay_two_and_the_run_asks_which(graph_of):
    workspace = graph_of(
        links="source,relation,target,target_id\nBrill,supplies,Acme,A1\nCorvo,supplies,Acme,A2",
        entities="id,name,country\nA1,Acme,Germany\nA2,Acme,Japan",
    )
    options = workspace.ask("Who supplies Acme?").answer.clarification.options
    assert [option.label for option in options] == ["Acme (Germany, A1)", "Acme (Japan, A2)"]
    assert names(workspace.ask(options[1].question).answer.entities) == ["Corvo"]
    chosen = workspace.ask("Who supplies Acme?", seed_entities=["A1"])
    assert names(chosen.answer.entities) == ["Brill"]


def test_a_bare_name_that_fits_two_entities_is_only_possibly_either(graph_of):
    workspace = graph_of(
        links="source,relation,target\nBrill,supplies,Acme",
        entities="id,name,country\nA1,Acme,Germany\nA2,Acme,Japan",
    )
    answer = workspace.ask("Who supplies it?", seed_entities=["A1"]).answer
    assert (answer.verdict, names(answer.possible)) == ("possible", ["Brill"])


def test_one_name_under_two_files_numberings_is_a_candidate(graph_of):
    graph_of("source_id,source,relation,target\nS-1,Brill,supplies,Acme")
    workspace = graph_of("source_id,source,relation,target\n9981,Brill,listed_on,SDN")
    assert verdict(workspace, "Which suppliers of Acme are sanctioned?") == "possible"


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("7,Brill Trading LLC,,", "possible"),
        ("7,Trading Brill,,", "possible"),
        ("7,Other Name,lei:5493001KJTIIGC8Y1R12,", "yes"),
        ("7,Brill Trading,,vessel", "no"),
        ("B1,Other Name,,", "no"),
    ],
)
def test_a_list_joins_on_an_identifier_and_never_on_a_name_or_id(graph_of, listed, expected):
    graph_of(
        links="source,relation,target\nBrill Trading Ltd,supplies,Acme",
        entities="id,name,identifiers\nB1,Brill Trading Ltd,LEI:5493001KJTIIGC8Y1R12",
    )
    workspace = graph_of(entities=f"id,name,identifiers,type\n{listed}", list_name="OFAC SDN")
    assert verdict(workspace, "Which suppliers of Acme are sanctioned?") == expected


def test_a_newer_release_becomes_additions_and_removals(graph_of):
    people = "id,name,type\n1,Ana Brill,person\n"
    graph_of(entities=people + "2,Bo Corvo,person", list_name="SDN", released="2023-01-10")
    workspace = graph_of(
        entities=people + "3,Cy Dalk,person", list_name="SDN", released="2024-06-01"
    )
    for name, answers in [
        ("Ana Brill", ["unknown", "yes", "yes"]),
        ("Bo Corvo", ["unknown", "yes", "no"]),
        ("Cy Dalk", ["unknown", "no", "yes"]),
    ]:
        days = ("2023-01-09", "2024-05-31", "2024-06-01")
        assert [verdict(workspace, f"Is {name} sanctioned?", as_of=d) for d in days] == answers


def test_an_unknown_list_needs_its_effect_once(graph_of):
    with pytest.raises(InputError, match="--effect"):
        graph_of(entities="name\nBrill", list_name="House List")
    graph_of(entities="name\nBrill", list_name="House List", effect="restricted")
    workspace = graph_of(entities="name\nCorvo", list_name="house list")
    assert verdict(workspace, "Is Corvo on the House List?") == "yes"


def test_a_rejected_row_keeps_a_search_near_it_from_saying_no(graph_of):
    workspace = graph_of("""
        source,relation,target,start
        Brill,supplies,Acme,2020
        Dalk,supplies,Acme,2024-02-31
        Esk,supplies,Fenn,2020
        Dalk,listed_on,SDN,2020
    """)
    answer = workspace.ask("Which suppliers of Acme are sanctioned?").answer
    assert answer.verdict == "unknown"
    assert "Row 3 of links1.csv" in answer.text
    assert verdict(workspace, "Which suppliers of Fenn are sanctioned?") == "no"
