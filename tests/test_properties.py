"""The engine against brute force, on seeded random worlds.

FINTRACE_TEST_WORLDS=100:400 runs those seeds instead of the usual ones.
"""

import os
from datetime import date
from random import Random

import pytest

from fintrace import Workspace
from inquiries import KINDS, Inquiries
from oracle import MUTUAL, Oracle, sure
from worlds import random_world

CLOSED_CIRCLE_OF_OWNERS = 5052
SEEDS = [
    *range(*map(int, os.environ.get("FINTRACE_TEST_WORLDS", "0:30").split(":"))),
    CLOSED_CIRCLE_OF_OWNERS,
]
ROUNDS = 3


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """A workspace with each world twice: as it is, and with its parties split into namesakes."""
    folder = tmp_path_factory.mktemp("worlds")
    worlds = {seed: random_world(seed) for seed in SEEDS}
    with Workspace(folder / "home") as workspace:
        for seed, world in worlds.items():
            world.load(workspace, f"w{seed}", folder)
            world.load(workspace, f"split{seed}", folder, namesakes=True)
        yield workspace, worlds


def some_time(dice):
    """Options for `ask`, and the first and last day that they mean."""
    days = [
        date(dice.randint(2018, 2025), *dice.choice([(1, 1), (6, 15), (6, 30), (7, 1), (12, 31)]))
        for _ in range(2)
    ]
    first, last = sorted(days)
    return dice.choice(
        [
            ({}, date.today(), date.today()),
            ({"as_of": last}, last, last),
            ({"time_range": (first, last)}, first, last),
        ]
    )


def check_hops(result, oracle):
    """Each hop is what the input row that it cites says."""
    for finding in result.findings:
        assert set(finding.evidence) <= result.knowledge_units.keys()
        for hop in (hop for path in finding.paths for hop in path):
            if hop.relation == "name_matches":
                assert hop.source == hop.target and hop.unconfirmed
                continue
            ends = [(hop.source, hop.target)]
            ends += [(hop.target, hop.source)] if hop.relation in MUTUAL else []
            shares = []
            for source in (result.knowledge_units[ku_id].source for ku_id in hop.ku_ids):
                rows = [
                    row
                    for row in oracle.world.lines[source.file, source.row]
                    if (row.relation, row.indirect) == (hop.relation, hop.indirect)
                    and (row.source, row.target) in ends
                    and row.stance != "denied"
                ]
                assert rows, (hop, source)
                assert finding.timing == "happened" or any(map(oracle.holds, rows)), hop
                shares += [bound for row in rows for bound in row.share or ()]
            assert hop.share_low == min(shares, default=None)
            assert hop.share_high == max(shares, default=None)


def check_proofs(result):
    answer = result.answer
    assert "failed verification" not in (result.exploration_meta.reliability_note or "")
    assert "未通过核验" not in answer.text
    proofs = {finding.entity_id: finding for finding in result.findings}
    for entity in answer.entities:
        assert not proofs[entity.id].doubts, proofs[entity.id]
    for entity in answer.possible:
        assert proofs[entity.id].doubts and proofs[entity.id].confidence == "low", entity
    if answer.verdict == "no":
        assert [f.coverage.exhaustive for f in result.findings if f.coverage] == [True]


def names(entities):
    return {entity.name for entity in entities}


def check_namesakes(whole, split, expected):
    """Not knowing that two records are one party may cost certainty, but never gives a "no"."""
    check_proofs(split)
    assert split.answer.verdict != "no" or whole.answer.verdict != "yes" or expected.needs_denials
    if expected.monotone:
        found = names(split.answer.entities) | names(split.answer.possible)
        assert names(whole.answer.entities) <= found


@pytest.mark.parametrize("kind", KINDS)
def test_answers_match_the_oracle(loaded, kind):
    workspace, worlds = loaded
    verdicts = set()
    for seed, world in worlds.items():
        for round_ in range(ROUNDS):
            dice = Random(f"{kind} {seed} {round_}")
            options, first, last = some_time(dice)
            oracle = Oracle(world, first, last)
            expected = getattr(Inquiries(oracle, dice, "time_range" in options), kind)()
            result = workspace.ask(expected.question, graph=f"w{seed}", **options)
            answer = result.answer
            try:
                assert answer.clarification is None
                assert names(answer.entities) == sure(expected.found)
                assert names(answer.possible) == expected.found.keys() - sure(expected.found)
                assert answer.verdict in expected.verdicts()
                check_proofs(result)
                check_hops(result, oracle)
                if expected.check:
                    expected.check(result)
                if not round_:
                    split = workspace.ask(expected.question, graph=f"split{seed}", plan=result.plan)
                    answer = split.answer
                    check_namesakes(result, split, expected)
            except AssertionError as error:
                error.add_note(f"World {seed}, {options}: {expected.question}\n{answer.text}")
                raise
            verdicts.add(result.answer.verdict)
    # Every party has owners, so a search for them that finds none is never a "no".
    assert verdicts >= {"yes", "unknown" if kind == "ownership" else "no"}
    assert len(verdicts) >= 3 or kind == "ownership"
