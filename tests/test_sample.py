"""Each story of the sample graph gives the answer in `docs/sample.md`, in both languages."""

import pytest

from fintrace import Workspace, sample

ANSWERS = [
    ("yes", "Kazrenta Rare Earths; Qinglanxi Optics; Zarnovik Nickel"),
    ("yes", "Dunahely Castings"),
    ("yes", "Aurelane Motors; Tiszavar Battery; Yunhelin Graphite"),
    ("yes", "Halmbrek Glass; Korvessa Drives; Ostrevia Sensors"),
    ("yes", "Mirafen Semiconductor"),
    ("yes", "Baiyanchuan Cement; Lingxiqiao Bank; Shiqingtai Construction; Songyuanhe Assurance"),
    ("no", ""),
    ("possible", ""),
    ("yes", "Calvessa Shipping"),
    (
        "yes",
        "Anselm Torvaldine; Ilsabet Quorne; Kestramar Commodities; Radomir Velkashin; "
        "Wyndlecote Pensions",
    ),
]


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("home")) as workspace:
        yield workspace.ask


@pytest.mark.parametrize(
    ("example", "expected"), list(zip(sample.examples(), ANSWERS, strict=True))
)
def test_examples(ask, example, expected):
    for question, language in ((example.english, "en"), (example.chinese, "zh")):
        result = ask(question)
        names = "; ".join(sorted(party.name for party in result.answer.entities))
        assert (result.answer.verdict, names) == expected
        assert result.plan.language == language
        assert result.exploration_meta.reliability_note is None


@pytest.mark.parametrize(
    ("party", "verdict"),
    [("Elmarrow Logistics", "no"), ("Fenwyre Brokers", "no"), ("Gavrelle Tankers", "possible")],
)
def test_the_cascades_near_misses(ask, party, verdict):
    assert ask(f"Is {party} blocked?").answer.verdict == verdict


def test_the_namesakes_are_asked_about(ask):
    assert len(ask("Who does Harlowen Packaging supply?").answer.clarification.options) == 2
