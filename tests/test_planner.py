"""Names, dates, options and refusals. Free wordings are scored in `test_question_sets.py`."""

from datetime import date

import pytest

from fintrace import Workspace

LINKS = """source,relation,target
Brill Castings Ltd,supplies,Acme
Global Supply,supplies,Acme
Acme,supplies,Target
A,supplies,Supplier 2024
Dalk Bank,lends_to,Acme
中国银行,lends_to,万达
Acme,licenses_to,Esk
"DERIPASKO, Oleg",officer_of,Acme
Fenn,supplies,Acme Holdings Two
Jordan,supplies,T2
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planner")
    (folder / "links.csv").write_text(LINKS, encoding="utf-8")
    with Workspace(folder / "home") as workspace:
        workspace.import_files(folder / "links.csv", "g")
        yield workspace.ask


def found(result):
    assert result.answer.clarification is None, result.answer.text
    return {party.name for party in result.answer.entities}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who does Global Supply supply?", {"Acme"}),
        ("who supplies target", {"Acme"}),
        ("Who supplies Target?", {"Acme"}),
        ("Who supplies T2, other than Acme?", {"Jordan"}),
        ("Who buys from Jordan, other than Acme?", {"T2"}),
        ("A's customers", {"Supplier 2024"}),
        ("Who supplies Supplier 2024?", {"A"}),
        ("WHO DOES BRILL CASTINGS LIMITED SELL TO", {"Acme"}),
        ("Who Are The Customers Of Brill Castings?", {"Acme"}),
        ("中国银行给谁贷款？", {"万达"}),
        ("万达向哪些公司贷款？", {"中国银行"}),
        ("Ａｃｍｅ的客户有哪些", {"Target"}),
        ("Who does Acme licenses to?", {"Esk"}),
        ("Which firms is Oleg Deripasko a director of?", {"Acme"}),
    ],
)
def test_names_are_spotted_even_when_they_are_ordinary_words(ask, question, expected):
    assert found(ask(question)) == expected


@pytest.mark.parametrize(
    "question",
    [
        "Who supplies Acme Holdings?",
        "Who supplies Acme Robotics?",
        "Who does Brill Castings GmbH supply?",
        "Who does Brill supply?",
        "Does Key Point supply Acme?",
        "Who supplies Acme with steel?",
        "Which profitable suppliers does Acme have?",
        "Who are Acme's largest suppliers?",
        "Who owns more than 25% of Acme?",
        "Which Russian-owned firms supply Acme?",
        "Who supplies Acme and Target?",
        "Who supplies Acme, and who lends to it?",
        "Is it true that Acme does not supply Target?",
        "Which suppliers of Acme within 12 tiers are sanctioned?",
        "Who supplied Acme in 2020 or on 2023-01-05?",
        "Who supplied Acme on 2023-02-30?",
        "Acme的供应商里哪些是国有企业？",
        "Has Global Supply stopped supplying Acme?",
        "Who owns Acme and is it blocked?",
        "Which companies does Acme block?",
        "Who used to supply Acme?",
        "Who started supplying Acme in 2024?",
        "Who supplied Acme in both 2019 and 2024?",
        "Who supplied Acme throughout 2024?",
        "Which suppliers of Acme were added to the SDN list in 2024?",
        "How are Acme and Esk connected other than through Dalk Bank?",
        "Which suppliers of Acme are state-owned?",
        "Which suppliers of Acme are Russian owned?",
        "Are all of Acme's suppliers sanctioned?",
        "Acme的供应商都是匈牙利的吗？",
        "Acme的供应商是否都被制裁了？",
        "Do both Fenn and Global Supply supply Acme?",
        "Are Acme and Fenn blocked?",
        "Is Fenn the only supplier of Acme?",
        "Fenn只给Acme供货吗？",
        "Does Acme have two Hungarian suppliers?",
        "Does Fenn wholly own Acme?",
        "Has Fenn sold its stake in Acme?",
        "What happened to Acme before Fenn's default?",
        "Acme",
        "Who are the suppliers?",
        "???",
        "Acme的" + "供应商的" * 28 + "股东",
        "a " * 499,
    ],
)
def test_what_cannot_be_read_or_expressed_is_asked_about(ask, question):
    result = ask(question)
    assert result.exploration_meta.completion_reason == "needs_input"
    assert (result.answer.verdict, result.findings) == ("unknown", [])


def test_every_option_of_a_clarification_can_be_asked(ask):
    for question in ("Who supplies Acme and Target?", "Acme", "Who supplies Tarqet?", "万达怎么样"):
        options = ask(question).answer.clarification.options
        assert options
        for option in options:
            assert ask(option.question).answer.clarification is None


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("in 2024", "2024-01-01", "2024-12-31"),
        ("in February 2024", "2024-02-01", "2024-02-29"),
        ("during Q3 2023", "2023-07-01", "2023-09-30"),
        ("between March and August 2025", "2025-03-01", "2025-08-31"),
        ("from 2020 to 5 May 2021", "2020-01-01", "2021-05-05"),
        ("before 2022", None, "2021-12-31"),
        ("after 2022", "2023-01-01", str(date.today())),
        ("2024年下半年", "2024-07-01", "2024-12-31"),
        ("2023年3月至6月", "2023-03-01", "2023-06-30"),
    ],
)
def test_periods(ask, words, start, end):
    period = ask(f"Who supplied Acme {words}?").plan.time_range.model_dump(mode="json")
    assert period == {"start": start, "end": end}


@pytest.mark.parametrize(
    "words",
    ["as of 2023", "at the end of 2023", "on Dec 31, 2023", "as at the end of Q4 2023", "2023年底"],
)
def test_days(ask, words):
    plan = ask(f"Who supplied Acme {words}?").plan
    assert (plan.as_of, plan.time_range) == (date(2023, 12, 31), None)


def test_options_fill_in_what_the_question_leaves_out(ask):
    for question in ("Who supplies it?", "List the suppliers", "它的供应商有哪些", "供应商有哪些"):
        assert found(ask(question, seed_entities=["Target"])) == {"Acme"}
    shared = ask("Which suppliers do they share?", seed_entities=["Acme", "Target"])
    assert shared.plan.kind == "overlap"
    assert "within 5 tiers" in ask("Any sanctioned suppliers of Acme?", max_depth=5).plan.reading
    assert "direct suppliers" in ask("Who supplies Acme?", max_depth=5).plan.reading


def test_options_that_contradict_the_question_are_asked_about(ask):
    assert ask("Who are Acme's tier 3 suppliers?", max_depth=2).answer.clarification
    assert ask("Who supplied Acme in 2020?", time_range="2021:2022").answer.clarification
    assert ask("Who supplies Acme?", seed_entities=["Nobody Known"]).answer.clarification


def test_words_that_are_passed_over_are_shown(ask):
    result = ask("I am drowning in audit paperwork. Who supplies Target?")
    assert found(result) == {"Acme"}
    assert "Passed over: “drowning … paperwork”" in result.plan.reading


def test_a_question_names_its_language_not_its_parties(ask):
    assert ask("Who lends to 万达?").answer.text.startswith("Yes.")
    assert ask("谁给Acme供货？").answer.text.startswith("是。")


def test_a_plan_can_be_run_again_as_it_stands(ask):
    first = ask("Who supplies Acme?")
    assert found(ask("the same", plan=first.plan)) == found(first)
    assert "No model is configured" in (
        ask("Who supplies Acme?", planner="model").exploration_meta.reliability_note
    )
