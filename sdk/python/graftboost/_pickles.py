"""What lets a pickle open in later releases: it has a version, and names no private module."""

from typing import Any, TypeVar

_KEY, _VERSION = "_graft_pickle_version", 1
_Class = TypeVar("_Class", bound=type)


def public(cls: _Class) -> _Class:
    """Pickles and tracebacks then name the class as users do."""
    cls.__module__ = "graftboost"
    return cls


def versioned(state: dict[str, Any]) -> dict[str, Any]:
    return state | {_KEY: _VERSION}


def fields_of(state: dict[str, Any]) -> dict[str, Any]:
    """A subclass's own `__getstate__` may have left the version out."""
    fields = dict(state)
    if fields.pop(_KEY, _VERSION) > _VERSION:
        raise ValueError("the model was pickled by a newer release: upgrade graftboost")
    return fields
