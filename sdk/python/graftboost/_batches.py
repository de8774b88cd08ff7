"""Data that comes a batch at a time."""

import abc
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np

from . import _native
from ._arrays import on_host
from ._calls import through_plugins
from ._features import features, with_fields


class DataIter(abc.ABC):
    """Batches that can be gone through again, as in XGBoost. Each pass must give the same.

    With a `cache_prefix`, the bins go to disk there. The other arguments are XGBoost's, and have
    no effect.
    """

    cache_prefix: str | None = None

    def __init__(
        self,
        cache_prefix: str | None = None,
        release_data: bool = True,
        *,
        on_host: bool = True,
        min_cache_page_bytes: int | None = None,
    ) -> None:
        self.cache_prefix = cache_prefix

    @abc.abstractmethod
    def reset(self) -> None:
        """Goes back to the first batch."""

    @abc.abstractmethod
    def next(self, input_data: Callable[..., None]) -> bool:
        """Calls input_data(data=X, label=y, ...) and returns True; or False at the end."""


def _passes_of(iterator: DataIter) -> Iterator[Mapping[str, Any]]:
    iterator.reset()
    given: list[Mapping[str, Any]] = []
    while iterator.next(lambda **batch: given.append(batch)):
        if len(given) != 1:
            raise ValueError("DataIter.next must call input_data once, or else return False")
        yield given.pop()


class _Source:
    """What the core calls: it turns each pass's items into Datasets."""

    def __init__(
        self, start: Callable[[], Iterable[Any]], missing: float | None, threads: int
    ) -> None:
        self.device = ""
        self._start = start
        self._missing = missing
        self._threads = threads
        self._items: Iterator[Any] = iter(())
        self._groups = 0

    def reset(self) -> None:
        with through_plugins():
            self._items = iter(self._start())
            self._groups = 0

    def next(self) -> _native.Dataset | None:
        with through_plugins():
            for item in self._items:
                return self.convert(item)
            return None

    def convert(self, item: Any) -> _native.Dataset:
        is_listed = isinstance(item, list) and item and np.ndim(item[0]) == 2  # as PyTorch loads
        if isinstance(item, tuple) or is_listed:
            if len(item) not in (2, 3):
                raise TypeError("a batch is X, (X, y), (X, y, weights) or a dict of arguments")
            item = dict(zip(("data", "label", "weight"), item, strict=False))
        fields = dict(item) if isinstance(item, Mapping) else {"data": item}
        if "data" not in fields:
            raise TypeError('a batch that is a dict needs its features under "data"')
        if (sizes := fields.pop("group", None)) is not None:
            sizes = on_host(sizes)
            fields["qid"] = np.repeat(np.arange(len(sizes)) + self._groups, sizes)
            self._groups += len(sizes)
        dataset, self.device = features(fields.pop("data"), self._missing, self._threads)
        return with_fields(dataset, fields)


def are_batches(data: object) -> bool:
    return isinstance(data, DataIter | Iterator) or callable(data)


def joined(
    data: Any, missing: float | None, threads: int, paging: _native.Paging
) -> tuple[_native.Dataset, str]:
    """The batches as one, and their device. Those that come only once are kept on disk."""
    if isinstance(data, DataIter) or callable(data):
        start = (lambda: _passes_of(data)) if isinstance(data, DataIter) else data
        source = _Source(start, missing, threads)
        return _native.Dataset.from_batches(source, threads).paged(paging), source.device
    first = next(data, None)
    if first is None:
        raise ValueError("the iterator gave no batches (has it been used before?)")
    source = _Source(lambda: chain([first], data), missing, threads)
    source.convert(first)
    return _native.Dataset.spill(source, paging, source.device, threads), source.device
