"""Scores the rule planner on the sets in `questions/`. Run with `-s` to see the figures."""

from collections import Counter
from pathlib import Path

import pytest

import readings
from fintrace import Workspace

SETS = sorted(Path(__file__).with_name("questions").glob("*.jsonl"))


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cast")
    (folder / "cast.csv").write_text(readings.cast_table(), encoding="utf-8")
    with Workspace(folder / "home") as workspace:
        workspace.import_files(folder / "cast.csv", "cast")
        graph = workspace.catalog.open("cast")
        cases = [case for path in SETS for case in readings.load(path)]
        return [(case, *readings.score(case, graph)[:2]) for case in cases]


def test_no_question_gets_the_answer_to_a_different_one(outcomes):
    assert len(outcomes) > 2_000
    assert [question for _, outcome, question in outcomes if outcome == "wrong"] == []


@pytest.mark.parametrize("chinese", [False, True])
def test_at_least_95_percent_are_read_and_the_rest_ask(outcomes, chinese):
    counts = Counter(
        outcome
        for case, outcome, _ in outcomes
        if case["reading"] != "ask" and readings.is_chinese(case) == chinese
    )
    print("Chinese" if chinese else "English", dict(counts))
    assert counts["right"] >= 0.95 * counts.total() > 950
