"""Puts off Ctrl-C and SIGTERM until a checkpoint is saved."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def deferred_signals() -> Iterator[Callable[[], bool]]:
    """Gives a test of whether one has come. It takes its usual course when the block ends."""
    caught: list[int] = []
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                if signal.getsignal(number) not in (None, signal.SIG_IGN):
                    usual = signal.signal(number, lambda received, _: caught.append(received))
                    stack.callback(signal.signal, number, usual)
        yield lambda: bool(caught)
    if caught:
        signal.raise_signal(caught[0])
