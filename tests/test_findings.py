"""What a result says besides its verdict: findings, flags, threads, confidence and wording."""

import re

import pytest

from fintrace.investigate.review import merge_duplicates

HEADER = "source,relation,target,share,start,end,stance,publisher,text,id,caused_by"


def table(*rows):
    return "\n".join([HEADER, *(row + "," * (10 - row.count(",")) for row in rows)])


def of_category(result, category):
    return [finding for finding in result.findings if finding.category == category]


def test_the_four_categories(graph_of):
    workspace = graph_of(
        table(
            "Birch,supplies,Alder",
            "Birch,supplies,Cedar",
            "Oak,owns,Alder,70",
            "Elm,owns,Alder,60",
            "Alder,owns,Oak,10",
            "Xenon,listed_on,SDN,,2015",
        )
    )
    for question, categories in {
        "Who supplies Alder?": ["chain"],
        "Which suppliers do Alder and Cedar share?": ["concentration"],
        "Who ultimately owns Alder?": ["chain", "pattern_violation", "pattern_violation"],
        "Which suppliers of Alder are sanctioned?": ["absence"],
    }.items():
        result = workspace.ask(question)
        assert [finding.category for finding in result.findings] == categories
        assert all(
            f.evidence and set(f.evidence) <= set(result.knowledge_units) for f in result.findings
        )
    coverage = result.findings[0].coverage
    assert (coverage.exhaustive, coverage.depth, coverage.data_ends_at) == (True, 1, ["Birch"])


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (["Oak,owns,Alder,40", "Oak,owns,Alder,60"], "(40%); another, that Oak owns Alder (60%)"),
        (["Oak,owns,Alder", "Oak,owns,Alder,,,,denied"], "Oak owns Alder; another denies it"),
    ],
)
def test_a_contradiction_is_flagged_and_cites_both_sides(graph_of, rows, said):
    result = graph_of(table(*rows)).ask("Who are the direct owners of Alder?")
    (contradiction,), (flag,) = of_category(result, "pattern_violation"), result.cluster_flags
    assert len(contradiction.evidence) == 2 and said in result.answer.text
    assert {result.knowledge_units[k].cluster_id for k in contradiction.evidence} == {
        flag.cluster_id
    }
    assert result.findings[0].conflict_with and result.findings[0].confidence == "low"


def test_a_changed_stake_is_no_contradiction(graph_of):
    workspace = graph_of(table("Oak,owns,Alder,40,2016,2019", "Oak,owns,Alder,60,2020"))
    assert not workspace.ask(
        "Who are the direct owners of Alder?", time_range="2016:"
    ).cluster_flags


def test_a_name_match_is_flagged(graph_of):
    graph_of(table("Tarnwick Metals Ltd,supplies,Alder"))
    workspace = graph_of(None, "name\nTarnwick Metals Limited", list_name="SDN")
    for status in ("sanctioned", "not sanctioned"):
        result = workspace.ask(f"Which suppliers of Alder are {status}?")
        assert (
            result.answer.verdict == "possible" and "by name only" in result.answer.possible[0].why
        )
        assert [flag.entity_name for flag in result.entity_flags] == ["Tarnwick Metals Ltd"]
        relations = [hop.relation for hop in result.findings[0].paths[0]]
        assert relations == ["supplies", "name_matches", "listed_on"]


def test_duplicates_merge_and_pool_their_records(graph_of):
    workspace = graph_of(
        table("Birch,supplies,Alder", "Birch,supplies,Alder", "Oak,supplies,Alder")
    )
    birch, oak = workspace.ask("Who supplies Alder?").findings
    assert (len(birch.evidence), birch.path_count) == (2, 1)
    halves = [birch.model_copy(deep=True, update={"evidence": [k]}) for k in birch.evidence]
    halves[1].statement = "In other words."
    for half in halves:
        half.paths[0][0].ku_ids = half.evidence
    assert merge_duplicates([*halves, oak]) == [birch, oak]


@pytest.mark.parametrize(
    ("rows", "level"),
    [
        (["Birch,supplies,Alder"], "medium"),
        (["Birch,supplies,Alder,,,,,Post,A deal", "Birch,supplies,Alder,,,,,Times,Signed"], "high"),
        (
            ["Birch,supplies,Alder,,,,,Post,A deal", "Birch,supplies,Alder,,,,,Times,A deal"],
            "medium",
        ),
        (
            ["Birch,supplies,Alder,,,,,Post,A deal", "Birch,supplies,Alder,,,,,Post,Signed"],
            "medium",
        ),
        (["Birch,supplies,Alder,,,,claimed"], "low"),
        (
            ["Birch,supplies,Alder,,,,,Post,Deal", "Birch,supplies,Alder,,,,claimed,Blog,Hm"],
            "medium",
        ),
    ],
    ids=["one", "two origins", "one text", "one publisher", "claim", "a claim is no second origin"],
)
def test_confidence(graph_of, rows, level):
    assert graph_of(table(*rows)).ask("Who supplies Alder?").findings[0].confidence == level


def test_confidence_is_that_of_the_weakest_hop(graph_of):
    graph_of(table("Xenon,supplies,Alder"), "name,identifiers\nXenon,lei:XEN123456")
    workspace = graph_of(None, "name,identifiers\nXenon,lei:XEN123456", list_name="SDN")
    assert workspace.ask("Is Xenon sanctioned?").findings[0].confidence == "high"
    result = workspace.ask("Which suppliers of Alder are sanctioned?")
    assert result.findings[0].confidence == "medium"


def test_a_thread_and_its_links(graph_of):
    workspace = graph_of(
        table(
            "Alder,debt_default,,,2021-01-05,,,,,e1",
            "Alder,rating_change,,,2021-02-01,,,,,e2,e1",
            "Alder,executive_change,,,2021-02",
            "Oak,investment,Alder,,2021-05-01",
            "Oak,investment,Alder,,2021-05-09,,denied",
            "Alder,dividend,,,2019",
        )
    )
    result = workspace.ask("What happened to Alder in 2021?")
    (thread,) = result.event_threads
    assert [(link.from_idx, link.to_idx, link.type) for link in thread.relationships] == [
        (0, 1, "temporal"),
        (0, 2, "causal"),
        (1, 2, "entity_shared"),
        (2, 3, "temporal"),
        (3, 4, "contradiction"),
    ]
    assert (thread.time_span.earliest, thread.confidence) == ("2021-01-05", "low")
    assert "2021-01-05: Alder: debt default" in result.answer.text
    assert not workspace.ask("What happened to Alder in 2019?").event_threads


def test_releases_of_a_list_make_additions_and_removals_only(graph_of):
    graph_of(None, "id,name\n1,Stayer\n2,Leaver", list_name="SDN", released="2022-01-01")
    workspace = graph_of(
        None, "id,name\n1,Stayer\n3,Joiner", list_name="SDN", released="2023-06-01"
    )
    answers = {
        name: workspace.ask(f"What happened to {name} in 2023?").answer
        for name in ("Stayer", "Leaver", "Joiner")
    }
    assert answers["Stayer"].verdict == "no"
    assert "Ended 2023-05-31" in answers["Leaver"].text
    assert "Began 2023-06-01" in answers["Joiner"].text
    assert workspace.ask("What happened to Stayer in 2021?").answer.verdict == "unknown"
    assert "until" not in workspace.ask("Is Stayer sanctioned?", as_of="2022").answer.text


def test_a_seed_can_be_the_sanctioned_owner_of_its_own_supplier(graph_of):
    workspace = graph_of(
        table("Birch,supplies,Alder", "Alder,owns,Birch,20", "Alder,listed_on,SDN")
    )
    answer = workspace.ask("Which direct suppliers of Alder have a sanctioned owner?").answer
    assert [entity.name for entity in answer.entities] == ["Birch"]
    answer = workspace.ask(
        "Which direct suppliers of Alder also supply sanctioned entities?"
    ).answer
    assert answer.verdict == "no" and "customers other than Alder" in answer.text


@pytest.mark.parametrize(
    ("entities", "stake"),
    [
        ("Alder,Oak (60%)\nOak,Oak (10%)", "60%"),
        ("Alder,Birch (100%)\nBirch,Birch (20%); Oak (40%)", "50%"),
        ("Alder,Birch (50%)\nBirch,Oak (20-40%)", "10–20%"),
        ("Alder,Birch (40%)\nAlder,Cedar (30%)\nBirch,Oak (100%)\nCedar,Oak (100%)", "40%"),
        ("Alder,Oak", "not on record"),
    ],
    ids=["top owner's own shares", "own shares on the way", "range", "two reports", "unknown"],
)
def test_effective_stakes(graph_of, entities, stake):
    text = graph_of(None, "name,owners\n" + entities).ask("Who ultimately owns Alder?").answer.text
    assert f"Oak (effective stake {stake})" in text


@pytest.mark.parametrize(
    "question",
    [
        "北风电芯的哪些供应商受到制裁？",
        "北风电芯的最终所有者是谁？",
        "北风电芯是否因50%规则被冻结？",
        "北风电芯和黑石矿业之间有什么关系？",
        "北风电芯发生了什么？",
    ],
)
def test_a_chinese_question_gets_a_chinese_answer(graph_of, question):
    workspace = graph_of(
        table(
            "南山材料,供应,Northwind,,2020",
            "黑石矿业,持股,南山材料,60",
            "黑石矿业,持股,Northwind,20",
            "东湖投资,持股,Northwind,70,,,传闻",
            "黑石矿业,列入,SDN名单,,2015",
        ),
        "name,aliases\nNorthwind,北风电芯",
    )
    result = workspace.ask(question)
    assert result.findings
    said = [result.answer.text, *(finding.statement for finding in result.findings)]
    assert set(re.findall("[A-Za-z]+", " ".join(said))) <= {"OFAC", "SDN"}


def test_when_a_party_was_sanctioned_is_not_no_for_want_of_a_date(graph_of):
    workspace = graph_of(table("Xenon,listed_on,SDN", "Xenon,owns,Alder,60"))
    assert "Undated: Xenon is listed" in workspace.ask("When was Xenon sanctioned?").answer.text
    assert workspace.ask("When was Alder sanctioned?").answer.verdict == "unknown"


def test_a_rumoured_shortcut_does_not_hide_the_proven_way(graph_of):
    rows = ["Oak,debt_default,,,2020", "Oak,supplies,Elm", "Elm,supplies,Fir", "Fir,supplies,Alder"]
    workspace = graph_of(table(*rows, "Oak,supplies,Alder,,,,claimed"))
    answer = workspace.ask("How does the default of Oak reach Alder?").answer
    assert "On the way: Elm; Fir." in answer.text
