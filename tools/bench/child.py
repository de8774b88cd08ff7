"""Runs a Trial's steps in a forked process, so that a crash or a hang loses only that Trial.

The child shares the parent's arrays, with no copy.
"""

import multiprocessing
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from trial import Trial

Step = Callable[[Trial], Any]

# Idle OpenMP threads spin for some 10 ms, which would take cores from the next library's step.
_REST_SECONDS = 0.05


def _serve(trial: Trial, connection: Connection, parents_end: Connection) -> None:
    parents_end.close()
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            step = connection.recv()
            try:
                connection.send((step(trial), None))
            except Exception as error:
                connection.send((None, f"{type(error).__name__}: {error}"))


class Child:
    """Starts the warm-up at once, so that all children do theirs side by side."""

    def __init__(self, trial: Trial, timeout: float) -> None:
        self.results: dict[str, list[Any]] = {}  # by step, one for each time that it was taken
        self.failures: dict[str, str] = {}
        self._timeout = timeout
        self._connection, childs_end = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("fork").Process(
            target=_serve, args=(trial, childs_end, self._connection), daemon=True
        )
        self._process.start()
        childs_end.close()
        self._connection.send(Trial.warm_up)

    def finish_warm_up(self) -> None:
        if not self._receive(Trial.warm_up.__name__):
            self.close()

    def take(self, step: Step) -> bool:
        """Returns whether the step worked. One that has failed is not tried again."""
        if self._connection.closed or step.__name__ in self.failures:
            return False
        time.sleep(_REST_SECONDS)
        with suppress(ConnectionError):  # _receive reports the child's death
            self._connection.send(step)
        return self._receive(step.__name__)

    def close(self) -> None:
        """Returns once the child's memory is free."""
        self._process.kill()
        self._process.join()
        self._connection.close()

    def _receive(self, name: str) -> bool:
        try:
            if self._connection.poll(self._timeout):
                result, failure = self._connection.recv()
            else:
                self.close()
                result, failure = None, f"no answer in {self._timeout:g} s (see --timeout)"
        except (EOFError, ConnectionError):
            self.close()
            result, failure = None, f"the process died, with status {self._process.exitcode}"
        if failure is None:
            self.results.setdefault(name, []).append(result)
        else:
            self.failures[name] = failure
        return failure is None
