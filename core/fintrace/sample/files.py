"""Reads the sample's data files."""

import csv
import tomllib
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent / "data"


def read_rows(name: str) -> list[dict[str, str]]:
    """The rows of `data/<name>.csv`, by column heading."""
    with (_FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, restval=""))


def read_words() -> dict[str, Any]:
    """The word lists and sentences from which the background is made."""
    return tomllib.loads((_FOLDER / "words.toml").read_text(encoding="utf-8"))
