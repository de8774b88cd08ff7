"""Team."""

import pickle
import threading
from types import TracebackType
from typing import Any, Literal, Self, TypeVar

from . import _native
from ._calls import relayed

T = TypeVar("T")


class _Entered(threading.local):
    team = _native.Team()


_entered = _Entered()


class Team:
    """The ranks of an MPI job, which train one model together within `with Team(comm):`.

    `comm` is a communicator of mpi4py's; by default, all the job's ranks take part. Each rank gives
    its own rows, or with split="columns" its own columns, and makes the same calls in the same
    order. An exception that leaves the block on one rank is raised on all.
    """

    @relayed
    def __init__(self, comm: Any = None, *, split: Literal["rows", "columns"] = "rows") -> None:
        if split not in ("rows", "columns"):
            raise ValueError(f"split must be 'rows' or 'columns', not {split!r}")
        if comm is not None and not hasattr(comm, "py2f"):
            raise TypeError(f"comm must be a communicator of mpi4py's, not a {type(comm).__name__}")
        parameters = [] if comm is None else [("communicator", str(comm.py2f()))]
        self._team = _native.Team("mpi", split == "columns", parameters)
        self._outer: list[_native.Team] = []

    @property
    def rank(self) -> int:
        return self._team.rank

    @property
    def size(self) -> int:
        return self._team.size

    def __enter__(self) -> Self:
        self._outer.append(_entered.team)
        _enter(self._team)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        _enter(self._outer.pop())
        if error is not None:
            self._team.abandon(f"{type(error).__name__}: {error}")
            return
        try:
            self._team.meet()
        except _native.GraftError as failure:
            self._team.abandon(str(failure))
            raise


def _enter(team: _native.Team) -> None:
    _entered.team = team
    team.enter()


def is_alone() -> bool:
    return _entered.team.size == 1


def leads() -> bool:
    """Whether this is the rank that writes and shows things."""
    return _entered.team.rank == 0


def from_each_rank(own: T) -> list[T]:
    if is_alone():
        return [own]
    return [pickle.loads(part) for part in _entered.team.gather(pickle.dumps(own))]
