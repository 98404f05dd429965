"""Broadcasts the arrays of a batch, and hands it to the library in chunks.

Python hears Ctrl+C only between calls. The first chunk is large enough for the library to build its
BVH at once, and the later ones are sized by the time that they take. No answer depends on that.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Array, broadcast_shape, readable, reals, rows, vectors
from ._results import Hits, raw

CHUNK_SECONDS = 0.1
SMALLEST_CHUNK = 4096
T = TypeVar("T")


class Batch(Generic[T]):
    first_chunk: int

    def __init__(self, **arrays: Array | None) -> None:
        """Each array has the batch's dimensions, and then one more."""
        given = {name: array for name, array in arrays.items() if array is not None}
        self.shape = broadcast_shape(**{name: array.shape[:-1] for name, array in given.items()})
        self.count = math.prod(self.shape)
        self._rows = [None if a is None else rows(a, self.shape) for a in arrays.values()]

    def _wrap(self, arrays: list[Array | None]) -> T:
        raise NotImplementedError

    def chunks(self) -> Iterator[tuple[slice, T]]:
        first, size = 0, self.first_chunk
        while first < self.count:
            part = slice(first, first + size)
            started = time.perf_counter()
            yield part, self._wrap([None if a is None else readable(a[part]) for a in self._rows])
            first += size
            factor = CHUNK_SECONDS / max(time.perf_counter() - started, CHUNK_SECONDS / 2)
            size = max(int(size * factor), SMALLEST_CHUNK)


def _column(value: ArrayLike | None, name: str) -> Array | None:
    return None if value is None else reals(value, name)[..., None]


class Rays(Batch[_native.Rays]):
    first_chunk = 1 << 17

    def __init__(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        near: ArrayLike | None,
        far: ArrayLike | None,
        leaving: Hits | None,
    ) -> None:
        if leaving is not None and not isinstance(leaving, Hits):
            raise TypeError(f"leaving must be a glpick.Hits, not {type(leaving).__name__}")
        super().__init__(
            origins=vectors(origins, "origins"),
            directions=vectors(directions, "directions"),
            near=_column(near, "near"),
            far=_column(far, "far"),
            leaving=None if leaving is None else leaving._records[..., None],
        )

    def _wrap(self, arrays: list[Array | None]) -> _native.Rays:
        *streams, leaving = arrays
        return _native.Rays(*streams, None if leaving is None else raw(np.array(leaving)))


class Points(Batch[_native.Points]):
    first_chunk = 1 << 16

    def __init__(self, points: ArrayLike, radius: ArrayLike | None = None) -> None:
        super().__init__(points=vectors(points, "points"), radius=_column(radius, "radius"))

    def _wrap(self, arrays: list[Array | None]) -> _native.Points:
        return _native.Points(*arrays)
