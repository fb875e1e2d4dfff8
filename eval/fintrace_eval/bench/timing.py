"""Times several things on the same inputs, taking turns so that a busy spell hits them all."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median
from time import perf_counter
from typing import TypeVar

K = TypeVar("K")
ROUNDS = 3


def median_ms(
    tasks: Mapping[K, Callable[[int], object]],
    inputs: Sequence[int],
    *,
    rounds: int = ROUNDS,
    settle: Callable[[], None] = lambda: None,
) -> dict[K, float]:
    """For each task, the median over the inputs of the median over the rounds.

    A turn is a pass over all the inputs. Turns of one input would time how each task refills the
    processor's caches after its neighbour. `settle` runs, untimed, before each turn.
    """
    seconds: dict[K, list[list[float]]] = {key: [[] for _ in inputs] for key in tasks}
    order = list(tasks)
    for _ in range(rounds):
        for key in order:
            settle()
            task = tasks[key]
            for value, samples in zip(inputs, seconds[key], strict=True):
                start = perf_counter()
                task(value)
                samples.append(perf_counter() - start)
        order.reverse()
    return {key: 1000 * median(map(median, samples)) for key, samples in seconds.items()}
