import json
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from fintrace import Workspace

FINTRACE = str(Path(sys.executable).with_name("fintrace"))


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    """No test may touch the user's real workspace."""
    monkeypatch.setenv("FINTRACE_HOME", str(tmp_path / "home"))


@pytest.fixture
def workspace(tmp_path):
    with Workspace(tmp_path / "home") as opened:
        yield opened


@pytest.fixture
def graph_of(workspace, tmp_path):
    """Imports CSV text into graph "g", and returns the workspace."""
    numbers = count(1)

    def add(links=None, entities=None, **options):
        paths = []
        for name, text in (("entities", entities), ("links", links)):
            if text is not None:
                paths.append(tmp_path / f"{name}{next(numbers)}.csv")
                lines = (line.strip() for line in text.strip().splitlines())
                paths[-1].write_text("\n".join(lines) + "\n", encoding="utf-8")
        workspace.import_files(paths, "g", **options)
        return workspace

    return add


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("FINTRACE_TEST_DATA")
    if not folder:
        pytest.skip("FINTRACE_TEST_DATA does not name the folder of real files")
    return Path(folder)


class Command:
    """Runs the real `fintrace` command on one workspace."""

    def __init__(self, home, executable=FINTRACE):
        self.executable = str(executable)
        self.environment = os.environ | {"FINTRACE_HOME": str(home)}

    def __call__(self, *arguments, code=0, cwd=None):
        done = subprocess.run(
            [self.executable, *map(str, arguments)],
            env=self.environment,
            cwd=cwd,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments, code=0):
        return json.loads(self(*arguments, "--json", code=code).stdout)


@pytest.fixture
def fintrace(tmp_path):
    return Command(tmp_path / "home")
