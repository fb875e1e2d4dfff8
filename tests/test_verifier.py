"""Real results, tampered with: the verifier must notice, and no verdict may rest on the forgery."""

import pytest

from fintrace.evidence.verifier import Verifier
from fintrace.investigate.execute import execute
from fintrace.investigate.review import review

LINKS = """id,source,relation,target,share,start,end,stance,caused_by
1,Birch,supplies,Alder,,,,,
2,Cedar,supplies,Birch,,,,,
3,Xenon,owns,Cedar,60-70%,,,,
4,Xenon,listed_on,OFAC SDN,,2015,,,
5,Oak,supplies,Alder,,2016,2019,,
6,Elm,supplies,Alder,,,,claimed,
7,Fir,supplies,Alder,,,,,
8,Fir,supplies,Alder,,,,denied,
9,Hazel,debt_default,,,2021-01-05,,,
10,Hazel,affects,Ivy,,2021-03-01,,,9
11,Ivy,affects,Juniper,,2021-06-01,,,
12,Ivy,affects,Larch,,2020-02-01,,,
"""
EXPOSURE = "Which suppliers of Alder are sanctioned?"
AFTERMATH = "What followed the default of Hazel?"


class Bench:
    def __init__(self, workspace):
        self.workspace = workspace
        # Records that are real, from other runs over the same graph.
        self.units = {}
        for question in ("Who supplies Alder?", EXPOSURE, AFTERMATH, "What happened to Ivy?"):
            self.units |= workspace.ask(question, time_range="2016:2024").knowledge_units

    def ku(self, row_id):
        return next(k for k, unit in self.units.items() if unit.source.row_id == str(row_id))

    def finding(self, question, name, **options):
        result = self.workspace.ask(question, **options)
        parties = [*result.answer.entities, *result.answer.possible]
        (wanted,) = (party.id for party in parties if party.name == name)
        return next(finding for finding in result.findings if finding.entity_id == wanted)

    def verifier(self):
        plan = self.workspace.ask(EXPOSURE).plan
        return Verifier(self.units, plan.window, plan.event_window)

    def observe(self, question):
        plan = self.workspace.ask(question).plan
        return execute(self.workspace.catalog.open("g"), plan, lambda *_: None), plan


@pytest.fixture
def bench(graph_of):
    return Bench(graph_of(LINKS))


def recite(finding):
    """Keep the forgery consistent, so that only the records can give it away."""
    hops = [hop for path in finding.paths for hop in path]
    finding.evidence = [ku_id for hop in hops for ku_id in hop.ku_ids]
    finding.entities_involved = [name for hop in hops for name in (hop.source, hop.target)]
    return finding


def test_tampered_hops_are_rejected(bench):
    true, verifier = bench.finding(EXPOSURE, "Cedar"), bench.verifier()
    assert verifier.faults(true) == []
    first, second, stake, _ = true.paths[0]
    reverse = {"source": first.target, "source_id": first.target_id}
    reverse |= {"target": first.source, "target_id": first.source_id}
    for index, change, fault in [
        (0, {"source": "Oak"}, "no cited record names Oak"),
        (0, {"source": second.source, "source_id": second.source_id}, "no cited record names"),
        (0, reverse, "does not say so"),
        (0, {"relation": "owns"}, "does not say so"),
        (0, {"ku_ids": [*first.ku_ids, bench.ku(9)]}, "does not say so"),
        (0, {"ku_ids": ["ku_0000000000000000"]}, "did not retrieve"),
        (0, {"ku_ids": []}, "no cited record names"),
        (0, {"start": "2001"}, "gives the date 2001"),
        (0, {"share_low": 10, "share_high": 10}, "that share"),
        (2, {"share_low": 80, "share_high": 80}, "that share"),
        (2, {"share_low": stake.share_high}, "that share"),
        (2, {"indirect": True}, "is not so"),
    ]:
        forged = true.model_copy(deep=True)
        forged.paths[0][index] = true.paths[0][index].model_copy(update=change)
        assert fault in " ".join(verifier.faults(recite(forged))), change


def test_tampered_findings_are_rejected(bench):
    true, verifier = bench.finding(EXPOSURE, "Cedar"), bench.verifier()
    path = true.paths[0]
    for change, fault in [
        ({"evidence": [*true.evidence, bench.ku(9)]}, "says nothing about it"),
        ({"evidence": true.evidence[1:]}, "not among its evidence"),
        ({"paths": [[path[0], *path[2:]]]}, "the path breaks"),
        ({"paths": []}, "no path"),
        ({"paths": [path, []]}, "empty"),
        ({"entities_involved": ["Oak"]}, "Oak is on no path"),
        ({"entity_id": "somebody"}, "is on no path"),
        ({"category": "absence"}, "without saying what was searched"),
    ]:
        assert fault in " ".join(verifier.faults(true.model_copy(update=change))), change


def test_an_ended_fact_is_rejected_even_with_its_end_hidden(bench):
    finding = bench.finding("Who supplies Alder?", "Oak", as_of="2018")
    finding.paths[0][0].end = None
    assert "not so at that date" in bench.verifier().faults(finding)[0]


@pytest.mark.parametrize("name", ["Elm", "Fir"])
def test_a_claimed_or_denied_link_cannot_be_given_as_certain(bench, name):
    finding, verifier = bench.finding("Who supplies Alder?", name), bench.verifier()
    assert verifier.faults(finding) == []
    finding.paths[0][0].unconfirmed = False
    assert "given as certain" in verifier.faults(finding)[0]


def test_a_path_back_in_time_is_rejected(bench):
    finding = bench.finding(AFTERMATH, "Juniper")
    earlier = bench.workspace.ask("What happened to Larch?").findings[0].paths[0][0]
    finding.paths[0][1], finding.entity_id = earlier, earlier.target_id
    assert "came before" in bench.verifier().faults(recite(finding))[0]


def test_tampered_threads_are_rejected(bench):
    (true,), verifier = bench.workspace.ask(AFTERMATH).event_threads, bench.verifier()
    assert [link.type for link in true.relationships] == ["causal", "temporal"]
    assert verifier.thread_faults(true) == []
    for part, index, change in [
        ("relationships", 1, {"type": "causal"}),
        ("relationships", 1, {"type": "contradiction"}),
        ("relationships", 0, {"from_idx": 1, "to_idx": 0}),
        ("relationships", 0, {"to_idx": 7}),
        ("thread_events", 2, {"timestamp": "2021-07-01"}),
        ("thread_events", 2, {"entity": "Oak"}),
        ("thread_events", 2, {"ku_id": "ku_0000000000000000"}),
    ]:
        forged = true.model_copy(deep=True)
        getattr(forged, part)[index] = getattr(true, part)[index].model_copy(update=change)
        assert verifier.thread_faults(forged), change


@pytest.mark.parametrize(
    ("question", "name", "verdict", "left"),
    [
        (EXPOSURE, "Cedar", "unknown", []),
        ("Who are the suppliers of Alder within 2 tiers?", "Cedar", "yes", ["Birch"]),
        ("How does the default of Hazel reach Juniper?", "Juniper", "unknown", []),
        ("How are Alder and Cedar connected?", None, "unknown", []),
        ("Is Cedar blocked under the 50% rule?", None, "unknown", []),
        ("Does Alder supply Cedar?", None, "unknown", []),
    ],
)
def test_review_leaves_no_verdict_on_a_dropped_finding(bench, question, name, verdict, left):
    seen, plan = bench.observe(question)
    wanted = next((entity.id for entity in seen.entities if entity.name == name), None)
    forged = next(f for f in seen.findings if f.supports_answer and f.entity_id == wanted)
    forged.evidence.append("ku_0000000000000000")
    checked = review(seen, plan)
    assert (checked.verdict, [entity.name for entity in checked.entities]) == (verdict, left)
    assert (checked.proven, checked.headline) == (len(left), None)
    assert forged not in checked.findings
    assert "failed verification" in checked.omissions[-1]
