"""Python's values as the core's text."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

Parameters: TypeAlias = Mapping[str, Any] | Iterable[tuple[str, Any]]


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def thread_count(jobs: int) -> int:
    """As in scikit-learn, -1 is every core and -2 all but one. The core's word for all is 0."""
    return max(jobs, 0) if jobs >= -1 else max(len(os.sched_getaffinity(0)) + 1 + jobs, 1)


def _spell(name: str, value: Any) -> str:
    if name in ("n_jobs", "nthread") and isinstance(value, int):
        value = thread_count(value)
    if name in ("n_estimators", "num_boost_round"):
        raise ValueError(f"{name} is no parameter: give it to train or cv as num_boost_round")
    if isinstance(value, np.random.RandomState):
        value = value.randint(2**31)
    elif isinstance(value, np.random.Generator):
        value = value.integers(2**31)
    if callable(value):
        raise TypeError(f"{name} is a function: give it to train as obj or custom_metric")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return json.dumps(_plain(value), ensure_ascii=False)
    return str(value)


def spelled(parameters: Parameters | None) -> list[tuple[str, str]]:
    """None stands for a parameter's default."""
    pairs = parameters.items() if isinstance(parameters, Mapping) else parameters or ()
    return [(name, _spell(name, value)) for name, value in pairs if value is not None]
