"""Brings the core's messages and failures to Python."""

import errno
import functools
import inspect
import logging
import os
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import ParamSpec, TypeVar

from . import _native

P = ParamSpec("P")
T = TypeVar("T")
E = TypeVar("E", bound=Enum)

_LOG = logging.getLogger("graftboost")
_FILE_ERRORS = (errno.ENOENT, errno.EACCES, errno.EISDIR, errno.ENOTDIR, errno.ENOSPC, errno.EROFS)


class _Pending(threading.local):
    error: BaseException | None = None


_pending = _Pending()


def warn(message: str) -> None:
    """At the line of the user's that called Graft."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def relay_messages() -> None:
    for is_warning, message in _native.take_messages():
        if is_warning:
            warn(message)
        else:
            _LOG.info(message)


def relayed(function: Callable[P, T]) -> Callable[P, T]:
    """For whatever has the core do work."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except _native.GraftError as failure:
            error, _pending.error = _pending.error, None
            if error is None and "out of host memory" in str(failure):
                error = MemoryError(str(failure))
            if error is None:
                raise
        finally:
            relay_messages()
        raise error

    return call


@contextmanager
def through_plugins() -> Iterator[None]:
    """For Python that a plugin calls. Only a message passes its C ABI, so this keeps the rest."""
    try:
        yield
    except BaseException as error:
        _pending.error = error
        raise


@contextmanager
def on_a_file() -> Iterator[None]:
    """Makes a failure of the file system the OSError that Python would raise."""
    try:
        yield
    except _native.GraftError as error:
        for code in _FILE_ERRORS:
            if os.strerror(code) in str(error):
                raise OSError(code, str(error)) from None
        raise


def write_file(path: str | os.PathLike[str], contents: bytes) -> None:
    """Whole, or not at all."""
    with on_a_file():
        _native.write_file(os.fspath(path), contents)


def choice(kind: type[E], name: str, argument: str) -> E:
    if name not in kind.__members__:
        raise ValueError(f"{argument}={name!r}: it must be one of {', '.join(kind.__members__)}")
    return kind[name]
