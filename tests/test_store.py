import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from fintrace import FinTraceError, NotFoundError, Result, StoreError, Workspace
from fintrace.investigate import lifecycle

LINKS = """
source,relation,target,start,text
Brill,supplies,Acme,2020,"It's ""quoted"", with 中文"
Acme,debt_default,,2024-03-01,
Acme,rating_change,,2024-04-01,
Acme,restructuring,,2024-05,
"""
HOLD = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print(flush=True); input()"


def count(workspace, table="investigations"):
    return workspace.sql_rows(f"select count(*) from {table}")[1][0][0]


def test_every_table_joins_on_the_investigation(graph_of):
    workspace = graph_of(LINKS)
    result = workspace.ask("What happened to Acme?")
    for table in ("investigations", "findings", "evidence", "hops", "threads", "steps"):
        assert set(workspace.sql(f"select * from {table}")["investigation_id"]) == {result.id}
    assert list(workspace.sql("from findings order by position")["statement"]) == [
        finding.statement for finding in result.findings
    ]
    quoted = workspace.sql(
        "select text, file, row_number from evidence where unit_type = 'supplies'"
    )
    assert quoted.values.tolist() == [['It\'s "quoted", with 中文', "links1.csv", 2]]


def test_a_stored_result_comes_back_whole_from_another_workspace_object(graph_of):
    workspace = graph_of(LINKS)
    result = workspace.ask("What happened to Acme?")
    assert Workspace(workspace.path).result(result.id) == result
    assert Result.model_validate(json.loads(json.dumps(result.model_dump(mode="json")))) == result
    with pytest.raises(NotFoundError):
        workspace.result("inv_none")


def test_the_file_is_up_to_date_when_the_command_exits(graph_of, fintrace):
    workspace = graph_of(LINKS)
    fintrace("ask", "Who supplies Acme?")
    with duckdb.connect(workspace.path / "investigations.duckdb", read_only=True) as outside:
        assert outside.sql("select verdict, entities from investigations").fetchall() == [
            ("yes", ["Brill"])
        ]


def test_an_outside_tool_holding_the_file_costs_no_run(graph_of, fintrace):
    workspace = graph_of(LINKS)
    path = workspace.path / "investigations.duckdb"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD, path], **pipes) as holder:
        holder.stdout.readline()
        fintrace("ask", "Who supplies Acme?")
        workspace.ask("Who supplies Acme?")
        assert count(workspace) == 2
        holder.communicate(b"\n")
    assert count(workspace) == 2
    with duckdb.connect(path, read_only=True) as outside:
        assert outside.sql("select count(*) from investigations").fetchall() == [(2,)]


def test_a_deleted_file_is_rebuilt_from_the_journal(graph_of):
    workspace = graph_of(LINKS)
    workspace.ask("Who supplies Acme?")
    workspace.close()
    (workspace.path / "investigations.duckdb").unlink()
    assert count(workspace, "hops") == 1


def test_processes_and_threads_write_at_once(graph_of, fintrace):
    workspace = graph_of(LINKS)
    with ThreadPoolExecutor(4) as pool:
        commands = [pool.submit(fintrace, "ask", "Who supplies Acme?") for _ in range(4)]
        started = [workspace.start("Who supplies Acme?") for _ in range(20)]
        workspace.close()
        for command in commands:
            command.result()
    assert {workspace.run(run_id).phase for run_id in started} == {"completed"}
    assert count(workspace) == count(workspace, "findings") == 24


def test_a_run_reports_each_phase_in_order(graph_of):
    workspace = graph_of(LINKS)
    heard = []
    result = workspace.ask("Who supplies Acme?", on_event=heard.append)
    assert workspace.events(result.id) == heard
    phases = [event.phase for event in heard if event.type == "phase_transition"]
    assert phases == ["plan", "execute", "review", "finalize", "completed"]
    assert [e.operator for e in heard if e.type == "tool_result"] == ["seed", "follow"]


@pytest.mark.parametrize("phase", ["plan", "execute", "review", "finalize"])
def test_a_run_killed_in_any_phase_resumes_on_its_own_snapshot(graph_of, phase):
    workspace = graph_of(LINKS)
    script = (
        "import os, sys; from fintrace import Workspace\n"
        "from fintrace.investigate import lifecycle\n"
        "step = lifecycle.step\n"
        "lifecycle.step = lambda s, *a: os._exit(9) if s.phase == sys.argv[2] else step(s, *a)\n"
        "Workspace(sys.argv[1]).ask('Who supplies Acme?')"
    )
    assert subprocess.run([sys.executable, "-c", script, workspace.path, phase]).returncode == 9
    graph_of("source,relation,target\nCorvo,supplies,Acme")
    (run,) = workspace.runs()
    assert run.phase == phase
    assert [party.name for party in workspace.resume(run.id).answer.entities] == ["Brill"]


def test_a_background_run_that_raises_ends_as_failed(graph_of, monkeypatch):
    workspace = graph_of(LINKS)
    monkeypatch.setattr(lifecycle, "execute", lambda *_: 1 / 0)
    run_id = workspace.start("Who supplies Acme?")
    workspace.close()
    assert workspace.run(run_id).phase == "failed"
    with pytest.raises(FinTraceError, match="ZeroDivisionError"):
        workspace.result(run_id)


def test_stores_from_a_newer_release_are_refused_and_left_alone(graph_of):
    workspace = graph_of(LINKS)
    (manifest,) = workspace.path.glob("graphs/g/snapshots/*/manifest.json")
    manifest.write_text(manifest.read_text().replace('"format_version":1', '"format_version":99'))
    with pytest.raises(StoreError, match="Upgrade"):
        Workspace(workspace.path).ask("Who supplies Acme?")
    with sqlite3.connect(workspace.path / "journal.sqlite") as journal:
        journal.execute("update alembic_version set version_num = '99'")
    with pytest.raises(StoreError, match="newer release"):
        Workspace(workspace.path)
