"""Starts runs in the background."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol


class Runner(Protocol):
    def start(self, run_id: str) -> None:
        """Carry a run on from its checkpoint, and return at once."""

    def close(self) -> None:
        """Wait for the runs that have been started."""


class ThreadRunner:
    def __init__(self, resume: Callable[[str], object], workers: int = 4) -> None:
        self._resume = resume
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix="fintrace-run")

    def start(self, run_id: str) -> None:
        # The future is dropped: a run that fails says so in the journal.
        self._pool.submit(self._resume, run_id)

    def close(self) -> None:
        self._pool.shutdown()
