"""Where a run takes place. Only a child process may call the methods, as they start CUDA."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

DEFAULT_BUILD = Path(__file__).resolve().parents[2] / "build"


@dataclass(frozen=True)
class Machine:
    device: str  # "cpu", "cuda" or "hip"
    threads: int
    build: Path

    @property
    def has_gpu(self) -> bool:
        return self.device != "cpu"

    def place(self, x: Any) -> Any:
        """Copies dense data to the GPU, if there is one. Sparse data stays on the host."""
        if not (self.has_gpu and isinstance(x, np.ndarray)):
            return x
        import cupy

        placed = cupy.asarray(x)
        self.wait()
        return placed

    def wait(self) -> None:
        """Waits for every stream of every library."""
        if self.has_gpu:
            import cupy

            cupy.cuda.runtime.deviceSynchronize()


def on_gpu(x: Any) -> bool:
    return hasattr(x, "__cuda_array_interface__")


def to_host(x: Any) -> Any:
    return x.get() if on_gpu(x) else x
