"""Peak memory, as the rise in bytes over what was in use at the start."""

import ctypes
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

_POLL_SECONDS = 0.0005


def _status_bytes(field: str) -> int:
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields[field].split()[0]) * 1024


class HostPeak:
    """The kernel keeps the high-water mark, so watching costs a run nothing."""

    def __init__(self) -> None:
        # Freed pages that malloc still holds could be used again with no rise.
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        self._start = _status_bytes("VmRSS")

    def whole(self) -> int:
        """With all that the process held at the start."""
        return _status_bytes("VmHWM")

    def rise(self) -> int:
        return self.whole() - self._start


def device_peak(work: Callable[[], object]) -> int:
    """Polls the whole GPU during `work`. That contends with allocation, so do not time `work`."""
    import cupy
    import pynvml

    pynvml.nvmlInit()
    gpu = pynvml.nvmlDeviceGetHandleByPciBusId(cupy.cuda.Device(0).pci_bus_id.encode())
    done = Event()

    def used() -> int:
        return int(pynvml.nvmlDeviceGetMemoryInfo(gpu).used)

    def watch() -> int:
        peak = used()
        while not done.is_set():
            time.sleep(_POLL_SECONDS)
            peak = max(peak, used())
        return peak

    cupy.get_default_memory_pool().free_all_blocks()
    start = used()
    with ThreadPoolExecutor(1) as pool:
        watching = pool.submit(watch)
        try:
            work()
        finally:
            done.set()
    return watching.result() - start
