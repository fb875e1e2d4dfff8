"""One function for each kind of step. Each takes the search, its step and its inputs' results."""

from collections.abc import Callable

from fintrace.investigate.operators import (
    bottleneck,
    compare,
    confirm,
    connect,
    events,
    follow,
    ownership,
    sanctions,
    sets,
    spread,
)
from fintrace.investigate.search import Parties

OPERATORS: dict[str, Callable[..., Parties]] = {
    "seed": sets.seed,
    "everyone": sets.everyone,
    "where": sets.where,
    "intersect": sets.intersect,
    "union": sets.union,
    "exclude": sets.exclude,
    "follow": follow.follow,
    "having": follow.having,
    "listed": sanctions.listed,
    "blocked": sanctions.blocked,
    "compare": compare.compare,
    "connect": connect.connect,
    "top_owners": ownership.top_owners,
    "spread": spread.spread,
    "confirm": confirm.confirm,
    "bottleneck": bottleneck.bottleneck,
    "events": events.events,
}
