"""What a run of the benchmarks found, and on what machine."""

import os
import platform
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, computed_field

Section = Literal["traversal", "ask", "import"]
# The size at which the targets are stated.
TARGET_LINKS = 10_000_000
_PACKAGES = ("fintrace-workbench", "numpy", "pyarrow", "pandas", "duckdb", "ladybug", "rustworkx")


class Comparison(BaseModel):
    section: Section
    what: str
    against: str
    unit: Literal["ms", "s", "GB"]
    ours: float
    theirs: float
    # A speedup is theirs over ours, and must reach the target; a cost is ours over theirs, and
    # must not pass it.
    kind: Literal["speedup", "cost"]
    target: float | None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ratio(self) -> float:
        return self.theirs / self.ours if self.kind == "speedup" else self.ours / self.theirs

    @computed_field  # type: ignore[prop-decorator]
    @property
    def met(self) -> bool | None:
        if self.target is None:
            return None
        return self.ratio >= self.target if self.kind == "speedup" else self.ratio <= self.target


class VariantTime(BaseModel):
    library: str
    name: str
    paths: bool
    # Over the first few seeds. Only a library's quickest go on to be timed over all.
    trial_ms: float
    median_ms: float | None
    best: bool


class Traversal(BaseModel):
    hops: int
    seeds: int
    median_reached: int
    variants: list[VariantTime]


class Machine(BaseModel):
    system: str
    processor: str
    cores: int | None
    memory_gb: float | None
    versions: dict[str, str]


class Report(BaseModel):
    links: int
    entities: int
    machine: Machine
    comparisons: list[Comparison] = []
    traversals: list[Traversal] = []


def this_machine() -> Machine:
    processor, memory_gb = platform.processor() or platform.machine(), None
    with suppress(OSError):
        if model := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            processor = model[1]
    with suppress(AttributeError, ValueError, OSError):
        memory_gb = round(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9, 1)
    versions = {"python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return Machine(
        system=f"{platform.system()} {platform.machine()}",
        processor=processor,
        cores=os.cpu_count(),
        memory_gb=memory_gb,
        versions=versions,
    )
