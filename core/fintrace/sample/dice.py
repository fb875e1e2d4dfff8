"""Seeded draws that come out the same on every Python version."""

from collections.abc import Sequence
from datetime import date, timedelta
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Built on `Random.random` alone: the one method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed).random

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def several(self, items: Sequence[T], count: int) -> list[T]:
        """`count` items from different positions, or all of them if there are fewer."""
        positions: dict[int, None] = {}
        while len(positions) < min(count, len(items)):
            positions[self.between(0, len(items) - 1)] = None
        return [items[position] for position in positions]

    def day(self, first_year: int, last_year: int) -> str:
        """An ISO date within these years."""
        first = date(first_year, 1, 1)
        days = (date(last_year, 12, 31) - first).days
        return (first + timedelta(self.between(0, days))).isoformat()
