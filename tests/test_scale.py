"""Shapes that defeat a search by paths, and searches that are cut short."""

from itertools import pairwise, permutations, product

import pytest

from fintrace.graph import walk

LISTED = "Xenon,listed_on,OFAC SDN,,2015"


def table(*rows):
    padded = (row + "," * (4 - row.count(",")) for row in rows)
    return "\n".join(["source,relation,target,share,start", *padded])


def layers(width, depth, relation, share=""):
    """Every party of a layer is tied to every party of the one below, from Xenon down to Alder."""
    tiers = [["Alder"], *([f"T{d}x{n}" for n in range(width)] for d in range(depth)), ["Xenon"]]
    return [
        f"{upper},{relation},{lower},{share}"
        for below, above in pairwise(tiers)
        for lower, upper in product(below, above)
    ]


def test_a_hub(graph_of):
    spokes = [f"S{number}" for number in range(20_000)]
    rows = [f"{name},supplies,Alder" for name in spokes]
    rows += [f"Birch,supplies,{name}" for name in spokes]
    workspace = graph_of(table(*rows, "Xenon,owns,S19999,60", LISTED))

    result = workspace.ask("Who supplies Alder?")
    assert len(result.answer.entities) == 20_000
    assert "Paths are listed for 500 of 20,000" in result.exploration_meta.reliability_note
    result = workspace.ask("Which suppliers of Alder are sanctioned?")
    assert [entity.name for entity in result.answer.entities] == ["S19999"]
    result = workspace.ask("How are Alder and Birch connected?")
    assert (len(result.answer.entities), result.findings[0].path_count) == (20_000, 20_000)
    result = workspace.ask("Which single supplier do most of the suppliers of Alder depend on?")
    assert "Birch (20,000 of 20,000 depend on it)" in result.answer.text
    result = workspace.ask("Which suppliers of Alder do not have any sanctioned owner?")
    assert len(result.answer.entities) == 19_999


def test_a_clique(graph_of):
    members = [f"K{number}" for number in range(60)]
    rows = [f"{a},supplies,{b}" for a, b in permutations(members, 2)]
    workspace = graph_of(table(*rows, "K0,debt_default,,,2020", LISTED))

    result = workspace.ask("Who are the tier 8 suppliers of K0?")
    assert len(result.answer.entities) == 59
    # The number of walks of even length between two corners of a complete graph.
    assert {finding.path_count for finding in result.findings} == {(59**8 - 1) // 60}
    result = workspace.ask("Which suppliers of K0 within 8 tiers are sanctioned?")
    assert result.answer.verdict == "no"
    result = workspace.ask("What followed the default of K0?", max_depth=8)
    assert len(result.answer.entities) == 59


def test_a_long_chain_of_owners(graph_of):
    chain = ["Xenon", *(f"H{number}" for number in range(2_999)), "Alder"]
    workspace = graph_of(table(*(f"{a},owns,{b},100" for a, b in pairwise(chain)), LISTED))

    result = workspace.ask("Who ultimately owns Alder?")
    assert "Xenon (effective stake 100%)" in result.answer.text
    assert len(result.findings[0].paths[0]) == 3_000
    result = workspace.ask("Is Alder blocked under the 50% rule?")
    assert result.answer.verdict == "yes" and len(result.answer.text) < 2_000
    result = workspace.ask("Who ultimately owns Alder?", max_depth=3)
    assert result.answer.verdict == "unknown"


def test_a_long_way_round_counts_in_full(graph_of):
    """Each link of the chain also holds a little of the subject, so all are direct owners."""
    chain = ["Xenon", *(f"H{number}" for number in range(1_000))]
    rows = [f"{a},owns,{b},100" for a, b in pairwise(chain)]
    workspace = graph_of(table(*rows, *(f"{name},owns,Alder,0.1" for name in chain[1:])))
    assert "Xenon (effective stake 100%)" in workspace.ask("Who ultimately owns Alder?").answer.text


def test_astronomically_many_paths(graph_of):
    workspace = graph_of(table(*layers(40, 7, "supplies"), "Xenon,debt_default,,,2020", LISTED))
    for question in (
        "Which suppliers of Alder within 8 tiers are sanctioned?",
        "How are Alder and Xenon connected?",
    ):
        result = workspace.ask(question)
        assert (result.findings[0].path_count, result.findings[0].path_count_exact) == (40**7, True)
        assert "the best are listed" in result.exploration_meta.reliability_note
    result = workspace.ask("How does the default of Xenon reach Alder?", max_depth=8)
    assert len(result.answer.entities) == 40 * 7 + 1
    assert not result.findings[0].path_count_exact
    assert "all are counted" not in result.answer.text


def test_more_paths_than_can_be_counted(graph_of):
    rows = layers(10, 30, "owns", "10")
    rows = [row.removesuffix("10") + "100" if row.startswith("Xenon") else row for row in rows]
    workspace = graph_of(table(*rows, LISTED))

    result = workspace.ask("Who ultimately owns Alder?")
    assert "Xenon (effective stake 100%)" in result.answer.text
    assert not result.findings[0].path_count_exact
    result = workspace.ask("Is Alder blocked under the 50% rule?")
    assert (result.answer.verdict, len(result.answer.entities)) == ("yes", 10)


@pytest.mark.parametrize(
    "question",
    [
        "Who are the tier 4 suppliers of Alder?",
        "Which suppliers of Alder within 4 tiers are sanctioned?",
        "Which suppliers of Alder within 4 tiers are not sanctioned?",
        "Which direct suppliers of Alder have a sanctioned owner?",
        "Which direct suppliers of Alder do not have any sanctioned owner?",
        "Which suppliers do T0x0 and T0x1 share?",
        "How are Alder and Xenon connected?",
        "Who ultimately owns Alder?",
        "Is Alder blocked under the 50% rule?",
        "How does the default of Xenon reach Alder?",
        "Is Xenon a tier 4 supplier of Alder?",
        "Which single supplier do most of the suppliers of Alder depend on?",
    ],
)
def test_a_cut_search_never_says_no(graph_of, monkeypatch, question):
    rows = [*layers(3, 3, "supplies"), *layers(2, 3, "owns", "50"), "Xenon,debt_default,,,2020"]
    workspace = graph_of(table(*rows, "T0x2,supplies,T0x1", LISTED))
    whole, cuts = workspace.ask(question).answer, 0
    assert whole.verdict == "yes"
    for budget in (0, 1, 2, 3, 5, 8, 12, 17, 23, 30):
        monkeypatch.setattr(walk, "MAX_ARCS", budget)
        result = workspace.ask(question)
        answer, note = result.answer, result.exploration_meta.reliability_note or ""
        assert "failed verification" not in note
        if "stopped after step" in note:
            cuts += 1
            assert answer.verdict != "no"
            assert result.exploration_meta.completion_reason == "depth_exhausted"
            assert all(entity in whole.entities for entity in answer.entities)
        else:
            assert (answer.verdict, answer.entities) == (whole.verdict, whole.entities)
    assert cuts
