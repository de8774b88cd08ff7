"""What lets a pickle open in later releases: it has a version, and names no private module."""

from typing import Any, TypeVar

_VERSION = 1
_Class = TypeVar("_Class", bound=type)


def public(cls: _Class) -> _Class:
    """Pickles and tracebacks then name the class as users do."""
    cls.__module__ = "graftboost"
    return cls


def versioned(**state: Any) -> dict[str, Any]:
    return {"version": _VERSION, **state}


def require_known(state: dict[str, Any]) -> None:
    if state["version"] > _VERSION:
        raise ValueError("the model was pickled by a newer release: upgrade graftboost")
