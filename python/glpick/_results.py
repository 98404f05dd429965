from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, Floats, choice, whole
from ._camera import Vector
from ._state import ModelSource, State

Ints = NDArray[np.int32]
Attribute = Literal["position", "normal", "smooth_normal", "uv", "feature_id"]

_INDICES = [(name, "i4") for name in ("placement", "node", "instance", "primitive", "element")]
# gp_surface_point
SURFACE_POINT = np.dtype(
    [
        ("distance", "f8"),
        ("user_id", "u8"),
        *_INDICES,
        ("u", "f4"),
        ("v", "f4"),
        ("kind", "u1"),
        ("back_face", "?"),
    ],
    align=True,
)
_ATTRIBUTES = {
    "position": ((3,), "f8"),
    "normal": ((3,), "f8"),
    "smooth_normal": ((3,), "f8"),
    "uv": ((2,), "f8"),
    "feature_id": ((), "i8"),
}


def raw(records: Array) -> NDArray[np.uint8]:
    return records.reshape(-1).view(np.uint8)


def attribute_names(names: Iterable[Attribute]) -> tuple[str, ...]:
    listed = (names,) if isinstance(names, str) else tuple(names)
    for name in listed:
        choice(name, "an attribute", _ATTRIBUTES)
    return listed


class Hits:
    """A point on a surface for each ray or point of a batch, as arrays of the batch's shape.

    Where there is none, `distance` is inf, the indices are -1 and `position` is NaN.

    `position`, `normal`, `smooth_normal`, `uv` and `feature_id` are worked out when they are first
    read, which must be before the scene changes. The query's `attributes` gets them at once.
    """

    def __init__(self, state: State, records: Array, **known: Array) -> None:
        self._state: State | None = state
        self._revision = state.revision
        self._records = records
        self._known = known

    @property
    def shape(self) -> tuple[int, ...]:
        return self._records.shape

    @property
    def distance(self) -> Floats:
        """In world units, whatever the length of a ray's direction."""
        return self._records["distance"]

    @property
    def hit(self) -> NDArray[np.bool_]:
        return np.asarray(self._records["kind"] != 0)

    @property
    def placement(self) -> Ints:
        """The `id` of what was hit: `scene[id]` gives the placement."""
        return self._records["placement"]

    @property
    def node(self) -> Ints:
        return self._records["node"]

    @property
    def instance(self) -> Ints:
        return self._records["instance"]

    @property
    def primitive(self) -> Ints:
        return self._records["primitive"]

    @property
    def element(self) -> Ints:
        """The triangle, line or point: for a mesh, its row of `faces`."""
        return self._records["element"]

    @property
    def barycentric(self) -> NDArray[np.float32]:
        """The weights of the element's three vertices."""
        u, v = self._records["u"], self._records["v"]
        return np.stack([self.hit - u - v, u, v], axis=-1)

    @property
    def back_face(self) -> NDArray[np.bool_]:
        return self._records["back_face"]

    @property
    def position(self) -> Floats:
        return self._attribute("position")

    @property
    def normal(self) -> Floats:
        """The triangle's own, on the side that was hit."""
        return self._attribute("normal")

    @property
    def smooth_normal(self) -> Floats:
        """From the vertices' normals; `normal` where there are none."""
        return self._attribute("smooth_normal")

    @property
    def uv(self) -> Floats:
        return self._attribute("uv")

    @property
    def feature_id(self) -> NDArray[np.int64]:
        return self._attribute("feature_id")

    def feature_ids(self, set: int) -> NDArray[np.int64]:
        """The ids in any of the file's sets, or -1. `feature_id` is those in set 0."""
        return self._features(set)[:, 0].reshape(self.shape)

    def lookup(self, name: str, set: int = 0) -> np.ma.MaskedArray[Any, Any]:
        """One property of the feature that each hit has in a set, masked where there is none."""
        found: list[tuple[Array, Array]] = []
        known: list[str] = []
        with self._unchanged("read it earlier") as state:
            ids, tables = self._features(set).T
            placements = self.placement.ravel()
            for placement, record in state.records.items():
                source = record.source
                for table in source.model.tables if isinstance(source, ModelSource) else ():
                    known += table.names
                    if name in table.names:
                        own = (placements == placement) & (tables == table.index)
                        places = np.flatnonzero(own & (ids < len(table)))
                        found.append((places, table.column(name)[ids[places]]))
        if not found:
            raise KeyError(f"no property is named {name!r}; the tables have {sorted({*known})}")
        found = [each for each in found if len(each[0])] or found[:1]
        places = np.concatenate([each[0] for each in found])
        values = np.concatenate([np.asarray(each[1]) for each in found])
        data = np.zeros((len(ids), *values.shape[1:]), values.dtype)
        mask = np.ones(data.shape, bool)
        data[places] = values
        mask[places] = np.concatenate([np.ma.getmaskarray(each[1]) for each in found])
        shape = self.shape + values.shape[1:]
        return np.ma.MaskedArray(data.reshape(shape), mask.reshape(shape))

    def __getitem__(self, key: Any) -> Hits:
        """Some of them, by any NumPy index into the batch: `hits[hits.hit]` drops the misses."""
        chosen = np.asarray(np.arange(self._records.size).reshape(self.shape)[key])
        some = Hits.__new__(Hits)
        some._state, some._revision = self._state, self._revision
        some._records = np.asarray(self._records.reshape(-1)[chosen])
        some._known = {
            name: np.asarray(array.reshape(-1, *_ATTRIBUTES[name][0])[chosen])
            for name, array in self._known.items()
        }
        return some

    @contextmanager
    def _unchanged(self, advice: str) -> Iterator[State]:
        if self._state is None:
            raise RuntimeError(f"these hits were copied without their scene: {advice}")
        with self._state.lock:
            if self._state.revision != self._revision:
                raise RuntimeError(f"the scene has changed since these hits were found: {advice}")
            yield self._state

    def _features(self, set: int) -> NDArray[np.int64]:
        """An id and a table for each hit."""
        records, index = self._records.reshape(-1), whole(set, "set", most=2**16)
        found = np.empty((len(records), 2), np.int64)
        with self._unchanged("read it earlier") as state:
            for first in range(0, len(records), step := 1 << 18):
                part = slice(first, first + step)
                state.native.describe_features(raw(records[part]), index, found[part])
        return found

    def _attribute(self, name: str) -> Array:
        self._look_up([name])
        return self._known[name]

    def _look_up(self, names: Iterable[str]) -> None:
        found = {
            name: np.empty((self._records.size, *_ATTRIBUTES[name][0]), _ATTRIBUTES[name][1])
            for name in names
            if name not in self._known
        }
        if not found:
            return
        with self._unchanged(
            f"read it earlier, or pass attributes={list(found)} to the query"
        ) as state:
            records = self._records.reshape(-1)
            for first in range(0, len(records), step := 1 << 18):
                part = slice(first, first + step)
                outputs = {name: array[part] for name, array in found.items()}
                state.native.describe(raw(records[part]), outputs)
        if "position" in found:
            found["position"][records["kind"] == 0] = np.nan
        for name, array in found.items():
            self._known[name] = array.reshape(self.shape + array.shape[1:])

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_state": None}

    def __repr__(self) -> str:
        return f"<glpick.{type(self).__name__} of shape {self.shape}: {self.hit.sum()} found>"


class AllHits(Hits):
    """Every hit of a batch of rays in one flat list: ray after ray, nearest first."""

    offsets: NDArray[np.int64]
    """The hits of ray i, counted through the flattened batch, are offsets[i]:offsets[i + 1]."""

    @property
    def ray(self) -> NDArray[np.int64]:
        """The ray of each hit."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))


class Feature(NamedTuple):
    """An id in one of the file's sets, and its row of the set's property table, or -1 and {}."""

    set: int
    id: int
    label: str | None
    table: int
    properties: dict[str, Any]


class Hit(NamedTuple):
    """What a picture shows at a pixel. An index that does not apply is -1."""

    placement: int
    node: int
    instance: int
    primitive: int
    element: int
    material: int
    name: str | None
    distance: float
    position: Vector
    normal: Vector
    smooth_normal: Vector
    barycentric: Vector
    uv: tuple[float, float] | None
    feature_id: int | None
    back_face: bool
    features: tuple[Feature, ...]
    properties: dict[str, Any] | None
    surface_properties: dict[str, Any] | None

    @classmethod
    def from_native(cls, values: Iterable[Any]) -> Hit:
        *plain, found, of_node, of_surface = values
        plain = [tuple(value) if isinstance(value, list) else value for value in plain]
        features = tuple(Feature._make([*rest, json.loads(row)]) for *rest, row in found)
        return cls._make(
            [*plain, features, *(json.loads(t or "null") for t in (of_node, of_surface))]
        )


class Selected(NamedTuple):
    """A node or one instance of it; or, with a `primitive`, some of that one's elements."""

    placement: int
    node: int
    instance: int
    primitive: int
    elements: NDArray[np.uint32]
    feature_set: int = -1
    """Where features cut across triangles, `elements` are their ids in this set."""


def selection(items: Iterable[tuple[int, int, int, int, bytes, int]]) -> list[Selected]:
    return [
        Selected(*item[:4], np.frombuffer(item[4], np.uint32).copy(), item[5]) for item in items
    ]
