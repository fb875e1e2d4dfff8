import re
from pathlib import Path

USAGE = (Path(__file__).parents[1] / "docs" / "usage.md").read_text(encoding="utf-8")


def example(language):
    return re.search(rf"```{language}\n(.*?)```", USAGE, re.DOTALL)[1]


def test_the_python_and_sql_examples_run(tmp_path, monkeypatch, workspace):
    monkeypatch.chdir(tmp_path)
    exec(example("python"), {})
    assert workspace.sql_rows(example("sql"))[1] == [("Corvo", 1)]
