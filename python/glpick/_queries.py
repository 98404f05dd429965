"""The half of a scene that asks about its geometry."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arrays import Array, Floats, choice, number, vector, whole
from ._batch import Batch, Points, Rays
from ._placement import Placement
from ._results import (
    SURFACE_POINT,
    AllHits,
    Attribute,
    Hits,
    Selected,
    attribute_names,
    raw,
    selection,
)
from ._state import State


class Filter(TypedDict, total=False):
    only: Placement | None
    layer_mask: int | None


class QueryOptions(Filter, total=False):
    threads: int | None
    rules: str


class RayOptions(QueryOptions, total=False):
    near: ArrayLike | None
    far: ArrayLike | None
    leaving: Hits | None
    radius: float


def require_known(options: Iterable[str], kind: Any) -> None:
    for name in options:
        if name not in kind.__optional_keys__:
            known = ", ".join(sorted(kind.__optional_keys__))
            raise TypeError(f"unexpected keyword argument {name!r}; the options are {known}")


class Queries:
    """Arrays of shape (..., 3) broadcast against each other, and results have the batch's shape.

    Every query takes these options:
        threads: The most to use. None is one for each core.
        only: Sees this placement alone.
        layer_mask: Sees only the placements that share a bit with it.
        rules: "geometry" sees both sides of every triangle, whatever its alpha. "sides" heeds which
            sides are drawn, and "picture" follows all the rules of a pick.

    Rays take these too:
        near, far: Limits on the distance, both included, for all rays or for each.
        leaving: The hits that the rays start from, whose own surface they then skip.
        radius: Also hits the lines and points that a ray passes within this distance.
    """

    _state: State

    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        attributes: Iterable[Attribute] = (),
        **options: Unpack[RayOptions],
    ) -> Hits:
        """The nearest hit of each ray. A ray that is not finite or has no direction misses."""
        rays, query = self._rays(origins, directions, options)
        names = attribute_names(attributes)
        with self._state.lock:
            hits = Hits(self._state, self._run("raycast", rays, query, SURFACE_POINT))
            hits._look_up(names)
        return hits

    def cast_any(
        self, origins: ArrayLike, directions: ArrayLike, **options: Unpack[RayOptions]
    ) -> NDArray[np.bool_]:
        """Whether each ray hits anything, which is quicker to find."""
        return self._run("raycast_any", *self._rays(origins, directions, options), np.bool_)

    def cast_count(
        self, origins: ArrayLike, directions: ArrayLike, **options: Unpack[RayOptions]
    ) -> NDArray[np.int32]:
        """How many surfaces each ray crosses. An edge that triangles share counts once."""
        return self._run("raycast_count", *self._rays(origins, directions, options), np.int32)

    def cast_all(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        attributes: Iterable[Attribute] = (),
        **options: Unpack[RayOptions],
    ) -> AllHits:
        """Every hit of each ray."""
        rays, query = self._rays(origins, directions, options)
        names = attribute_names(attributes)
        items, counts = bytearray(), np.zeros(rays.count + 1, np.int64)
        with self._state.lock:
            for part, chunk in rays.chunks():
                found, offsets = self._state.native.raycast_all(chunk, query)
                items += found
                counts[1:][part] = np.diff(np.frombuffer(offsets, np.uintp))
            hits = AllHits(self._state, np.frombuffer(items, SURFACE_POINT))
            hits.offsets = np.cumsum(counts)
            hits._look_up(names)
        return hits

    def closest_point(
        self,
        points: ArrayLike,
        *,
        radius: ArrayLike | None = None,
        attributes: Iterable[Attribute] = (),
        **options: Unpack[QueryOptions],
    ) -> Hits:
        """The closest point on any triangle, line or point, no further than `radius`."""
        batch, query = Points(points, radius), self._query(options)
        names = attribute_names(attributes)
        records, positions = np.empty(batch.count, SURFACE_POINT), np.empty((batch.count, 3))
        with self._state.lock:
            for part, chunk in batch.chunks():
                self._state.native.closest_point(chunk, query, raw(records[part]), positions[part])
            positions[records["kind"] == 0] = np.nan
            position = positions.reshape(*batch.shape, 3)
            hits = Hits(self._state, records.reshape(batch.shape), position=position)
            hits._look_up(names)
        return hits

    def signed_distance(
        self, points: ArrayLike, *, radius: ArrayLike | None = None, **options: Unpack[QueryOptions]
    ) -> Floats:
        """To the closest triangle, and negative inside. Infinite beyond `radius`."""
        return self._run("signed_distance", Points(points, radius), self._query(options), float)

    def contains(self, points: ArrayLike, **options: Unpack[QueryOptions]) -> NDArray[np.bool_]:
        """Whether each point is inside. It goes by the winding number, so meshes may have holes."""
        return self._run("contains", Points(points), self._query(options), np.bool_)

    def winding_number(self, points: ArrayLike, **options: Unpack[QueryOptions]) -> Floats:
        """1 inside a closed mesh, 0 outside it, and in between near the holes of an open one."""
        return self._run("winding_number", Points(points), self._query(options), float)

    def overlap_sphere(
        self,
        center: ArrayLike,
        radius: float,
        *,
        elements: bool = False,
        **options: Unpack[QueryOptions],
    ) -> list[Selected]:
        """The objects that a solid sphere touches, or with `elements` their triangles."""
        shape = _shape(_native.ShapeKind.sphere, center, radius)
        return self._overlap(shape, elements, options)

    def overlap_capsule(
        self,
        start: ArrayLike,
        end: ArrayLike,
        radius: float,
        *,
        elements: bool = False,
        **options: Unpack[QueryOptions],
    ) -> list[Selected]:
        """The same for all that is within `radius` of a segment."""
        shape = _shape(_native.ShapeKind.capsule, start, radius)
        shape.end = vector(end, "end")
        return self._overlap(shape, elements, options)

    def overlap_box(
        self,
        center: ArrayLike,
        half_sizes: ArrayLike,
        rotation: ArrayLike = (0, 0, 0, 1),
        *,
        elements: bool = False,
        **options: Unpack[QueryOptions],
    ) -> list[Selected]:
        """The same for a box, turned by a quaternion (x, y, z, w)."""
        shape = _shape(_native.ShapeKind.box, center, 0)
        shape.half_sizes = vector(half_sizes, "half_sizes")
        shape.rotation = vector(rotation, "rotation", 4)
        return self._overlap(shape, elements, options)

    def _overlap(self, shape: _native.Shape, elements: bool, given: QueryOptions) -> list[Selected]:
        query = self._query(given)
        with self._state.lock:
            return selection(self._state.native.overlap(shape, bool(elements), query))

    def _filter(self, options: Filter, kind: Any = Filter) -> _native.PickOptions:
        require_known(options, kind)
        pick = _native.PickOptions()
        if (only := options.get("only")) is not None:
            if not isinstance(only, Placement) or only._state is not self._state:
                raise ValueError(f"only must be a placement of this scene, not {only!r}")
            self._state.record(only.id)
            pick.has_placement, pick.placement = True, only.id
        if (mask := options.get("layer_mask")) is not None:
            pick.layers = whole(mask, "layer_mask", 1, 2**32 - 1)
        return pick

    def _query(self, options: QueryOptions, kind: Any = QueryOptions) -> _native.QueryOptions:
        query = _native.QueryOptions()
        query.pick = self._filter(options, kind)
        query.threads = whole(options.get("threads") or 0, "threads")
        rules = {"geometry": (False, False), "sides": (True, False), "picture": (False, True)}
        query.heed_sides, query.as_picked = choice(options.get("rules", "geometry"), "rules", rules)
        return query

    def _rays(
        self, origins: ArrayLike, directions: ArrayLike, options: RayOptions
    ) -> tuple[Rays, _native.QueryOptions]:
        query = self._query(options, RayOptions)
        query.radius = number(options.get("radius", 0), "radius")
        limits = options.get("near"), options.get("far")
        return Rays(origins, directions, *limits, options.get("leaving")), query

    def _run(
        self, method: str, batch: Batch[Any], query: _native.QueryOptions, dtype: DTypeLike
    ) -> Array:
        results = np.empty(batch.count, dtype)
        with self._state.lock:
            for part, chunk in batch.chunks():
                getattr(self._state.native, method)(chunk, query, raw(results[part]))
        return results.reshape(batch.shape)


def _shape(kind: _native.ShapeKind, center: ArrayLike, radius: float) -> _native.Shape:
    shape = _native.Shape()
    shape.kind, shape.center = kind, vector(center, "the shape's position")
    shape.radius = number(radius, "radius")
    return shape
