"""`fintrace bench` at a tiny size: what it reports and what it refuses, never how fast it is."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from typer.testing import CliRunner

from fintrace import FinTraceError
from fintrace.graph.names import read_name
from fintrace_app.cli import app
from fintrace_eval.bench import generate, text
from fintrace_eval.bench.contender import Referee, Variant
from fintrace_eval.bench.dataset import Dataset
from fintrace_eval.bench.report import Comparison, Report

LIBRARIES = {"fintrace", "ladybug", "rustworkx", "duckdb"}


def bench(*options):
    return CliRunner().invoke(app, ["bench", "--links", "10000", *map(str, options)])


def test_a_whole_run_reports_every_target_and_keeps_its_data(tmp_path, monkeypatch):
    pytest.importorskip("ladybug")
    pytest.importorskip("rustworkx")
    home, folder = tmp_path / "home", tmp_path / "kept"
    monkeypatch.setenv("FINTRACE_HOME", str(home))
    done = bench("--seeds", 1, "--json", "--folder", folder)
    assert done.exit_code == 0, done.exception
    report = json.loads(done.stdout)

    assert report["links"] == 10_000 and 1_990 <= report["entities"] <= 2_000
    assert {"python", "numpy", *LIBRARIES - {"fintrace"}} <= set(report["machine"]["versions"])
    assert [traversal["hops"] for traversal in report["traversals"]] == [3, 6]
    for traversal in report["traversals"]:
        best = [variant for variant in traversal["variants"] if variant["best"]]
        assert sorted(variant["library"] for variant in best) == sorted(LIBRARIES)
        assert all(variant["paths"] for variant in best) and traversal["median_reached"] > 0
    rows = report["comparisons"]
    assert all((row["met"] is None) == (row["target"] is None) for row in rows)
    assert {(row["what"], row["against"]): row["target"] for row in rows}.items() >= {
        (("3 hops with paths", "ladybug"), 2),
        (("6 hops with paths", "ladybug"), 2),
        (("3 hops with paths", "rustworkx"), 1),
        (("6 hops with paths", "rustworkx"), 2),
        (("Ask, sanctioned suppliers", "duckdb, bare query"), 5),
        (("Ask, all suppliers", "itself, 100 links"), 2),
        (("Cold ask, 10,000 links", "import duckdb, pandas"), 1.5),
        (("Import", "duckdb, plain load"), 5),
    }
    shown = text.render(Report.model_validate(report))
    assert "All variants agree" in shown and "Cold ask, 100 links" in shown

    kept = Dataset(10_000, folder)
    written = kept.links_file.stat().st_mtime_ns
    kept.write_files()
    assert kept.is_imported() and kept.links_file.stat().st_mtime_ns == written
    assert not home.exists()


def test_the_graph_is_repeatable_and_its_names_distinct():
    graph, again = generate.supply_graph(10_000), generate.supply_graph(10_000)
    assert graph.names == again.names and np.array_equal(graph.suppliers, again.suppliers)
    assert graph.seeds(3) == again.seeds(9)[:3]
    assert len({tuple(read_name(name).core) for name in graph.names.to_pylist()}) == len(
        graph.names
    )


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ([(1, 1, 0), (2, 1, 0)], "disagree on 1 entities"),
        ([(1, 1, 0), (2, 2, 1), (3, 2, 1)], "disagree on 1 entities"),
        ([(1, 1, 0), (2, 1, 0), (3, 2, 2)], "not a shortest path"),
        ([(1, 1, 0), (2, 1, 1), (3, 2, 1)], "not a shortest path"),
    ],
)
def test_a_wrong_traversal_fails_the_run(rows, complaint):
    suppliers, customers = np.array([1, 2, 2, 3]), np.array([0, 0, 1, 1])
    referee = Referee(generate.SupplyGraph(pa.array(list("ABCD")), suppliers, customers))
    right = Variant("one", "right", lambda _: [(1, 1, 0), (2, 1, 0), (3, 2, 1)], lambda _, r: r)
    assert referee.check(right, 0, 2) == 3
    with pytest.raises(FinTraceError, match=complaint):
        referee.check(replace(right, run=lambda _: rows), 0, 2)


@pytest.mark.parametrize(
    ("kind", "ours", "met"),
    [("speedup", 2, True), ("speedup", 3, False), ("cost", 8, True), ("cost", 9, False)],
)
def test_a_target_is_a_floor_for_a_speedup_and_a_ceiling_for_a_cost(kind, ours, met):
    fields = {"section": "ask", "what": "", "against": "", "unit": "ms", "theirs": 4, "target": 2}
    assert Comparison(kind=kind, ours=ours, **fields).met is met


def test_a_missing_peer_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "ladybug", None)
    error = bench().exception
    assert isinstance(error, FinTraceError) and 'pip install ".[bench]"' in str(error)


@pytest.mark.parametrize("options", [("--links", 5), ("--seeds", 0), ("--only", "everything")])
def test_bad_options_are_bad_input(options):
    assert bench(*options).exit_code == 2


def test_other_commands_do_not_load_the_benchmarks():
    code = "import sys, fintrace_app.cli; sys.exit('fintrace_eval.bench' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
