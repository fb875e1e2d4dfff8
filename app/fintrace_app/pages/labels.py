"""The pages' own words, from `assets/labels.toml`."""

import tomllib
from functools import cache

from fintrace.investigate.plan import Language
from fintrace.investigate.wording import Wording
from fintrace_app.pages.markup import ASSETS


@cache
def _table() -> dict[str, list[str]]:
    return tomllib.loads((ASSETS / "labels.toml").read_text(encoding="utf-8"))


class Labels:
    def __init__(self, language: Language) -> None:
        self.language = language
        # The engine's words, so that a hop reads the same here as in the terminal.
        self.wording = Wording(language)

    def __call__(self, key: str, **values: object) -> str:
        english, chinese = _table()[key]
        return self.wording.pick((english, chinese)).format(**values)
