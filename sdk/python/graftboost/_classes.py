"""A classifier's labels as numbers from 0, and the record of them that its model keeps."""

import json
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import spelled
from ._booster import Booster
from ._native import GraftError

_EXACT = "graft.python_classes"  # for those that their names do not give back, as "1" or True


def from_names(names: list[str]) -> NDArray[Any]:
    for kind in (int, float):
        with suppress(ValueError):
            return np.array([kind(name) for name in names])
    return np.array(names)


def recall(booster: Booster) -> NDArray[Any]:
    if (exact := booster.attr(_EXACT)) is not None:
        return np.array(json.loads(exact))
    model = booster._learner.outline()
    return from_names(model.classes) if model.classes else np.arange(max(len(model.base_scores), 2))


def _values(classes: NDArray[Any]) -> list[Any]:
    return [value.decode() if isinstance(value, bytes) else value for value in classes.tolist()]


def names_of(classes: NDArray[Any]) -> list[str]:
    """For the model. Labels that count from 0 need none."""
    values = _values(classes)
    plain = len(values) <= 1 or values == list(range(len(values)))
    return [] if plain else [spelled(value) for value in values]


def set_aside(booster: Booster, classes: NDArray[Any]) -> None:
    """For training, in which the core sees only numbers from 0."""
    if booster._learner.has_model():
        booster._learner.set_classes([])
    booster.set_attr(**{_EXACT: json.dumps(_values(classes))})


def require_same(checkpoint: Booster, classes: NDArray[Any]) -> None:
    if (checkpoint.classes or []) != names_of(classes):
        raise GraftError(
            f"cannot resume another run: its classes were {recall(checkpoint).tolist()}, and are "
            f"now {_values(classes)}"
        )


def remember(booster: Booster, classes: NDArray[Any]) -> None:
    values = _values(classes)
    booster.set_attr(**{_EXACT: None})
    booster._learner.set_classes(names_of(classes))
    if recall(booster).tolist() != values or classes.dtype.kind == "b":
        booster.set_attr(**{_EXACT: json.dumps(values)})


def encode(labels: NDArray[Any], classes: NDArray[Any]) -> NDArray[np.int32]:
    distinct, places = np.unique(labels, return_inverse=True)
    codes = {value: code for code, value in enumerate(classes.tolist())}
    for value in distinct.tolist():
        if value not in codes:
            raise ValueError(f"the label {value!r} is of a class that training never saw")
    return np.array([codes[value] for value in distinct.tolist()], np.int32)[places]
