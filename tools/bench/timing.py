"""Times a few short pieces of work against each other, in one process."""

import time
from collections.abc import Callable, Sequence
from statistics import median


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1e3 * (time.perf_counter() - start)


def milliseconds(works: Sequence[Callable[[], object]], repeats: int) -> list[float]:
    """Each one's median, of interleaved runs."""
    times = [[_timed(work) for work in works] for _ in range(repeats)]
    return [median(own) for own in zip(*times, strict=True)]
