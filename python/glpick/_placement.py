from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import (
    Array,
    Floats,
    affine,
    as_json,
    choice,
    number,
    numbers,
    unsigned,
    vector,
    whole,
)
from ._camera import Camera, checked_size
from ._geometry import CORNERS, mesh_arrays, require_whole_elements
from ._model import Model, find
from ._results import SURFACE_POINT, Hits, Selected, selection
from ._state import MeshSource, ModelSource, State
from ._tables import PropertyTable

Node = str | int | None
Space = Literal["local", "world"]
_IS_WORLD = {"local": False, "world": True}


def bounds_of(state: State, placement: int, node: int) -> Floats | None:
    with state.lock:
        box = np.reshape(state.native.bounds(placement, node), (2, 3))
    return None if box[0, 0] > box[1, 0] else box


class Placement:
    """A mesh or a model in a scene. An edit takes effect at the next query, with no update call.

    `node` is the name or number of one of a model's nodes, with all below it; None is the whole.
    """

    def __init__(self, state: State, id: int) -> None:
        self._state = state
        self.id = id
        """What hits call `placement`. A scene never uses a number twice."""

    def _node(self, node: Node) -> int:
        self._state.record(self.id)
        if node is not None:
            raise TypeError("only a model has nodes")
        return -1

    def transform(self, node: Node = None, *, space: Space = "local") -> Floats:
        """The 4x4 matrix in the current pose. A node's local one is relative to its parent."""
        with self._state.lock:
            columns = self._state.native.get_transform(
                self.id, self._node(node), choice(space, "space", _IS_WORLD)
            )
        return np.reshape(columns, (4, 4)).T.copy()

    def move(self, to: ArrayLike, node: Node = None, *, space: Space = "local") -> None:
        """Sets the transform to a 4x4 or 3x4 matrix, or its translation alone to x, y and z.

        What is set on a node stays in force over a clip, until `reset`.
        """
        with self._state.lock:
            if numbers(to, "the transform").ndim == 1:
                matrix = self.transform(node, space=space)
                matrix[:3, 3] = vector(to, "the position")
            else:
                matrix = affine(to, "the transform")
            index, world = self._node(node), choice(space, "space", _IS_WORLD)
            columns = matrix.T.ravel().tolist()
            self._state.edit(self.id, "set_transform", index, world, columns, node=index)

    def hide(self, node: Node = None) -> None:
        """Takes it out of every query and picture."""
        index = self._node(node)
        self._state.edit(self.id, "set_visible", index, False, node=index)

    def show(self, node: Node = None) -> None:
        index = self._node(node)
        self._state.edit(self.id, "set_visible", index, True, node=index)

    def set_layer_mask(self, mask: int) -> None:
        """It starts at 1. A query with a `layer_mask` sees only what shares a bit with it."""
        self._state.edit(self.id, "set_layers", whole(mask, "mask", most=2**32 - 1))

    def remove(self) -> None:
        self._state.remove(self.id)

    def bounds(self, node: Node = None) -> Floats | None:
        """The least and greatest corner in world space, or None where nothing is drawn."""
        return bounds_of(self._state, self.id, self._node(node))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Placement) and (other._state, other.id) == (self._state, self.id)

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"<glpick.{type(self).__name__} {self.id}>"


class Mesh(Placement):
    """The caller's triangles, lines or points. The scene has its own copy of the arrays."""

    @property
    def _source(self) -> MeshSource:
        source = self._state.record(self.id).source
        assert isinstance(source, MeshSource)
        return source

    def set_vertices(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
    ) -> None:
        """Replaces the arrays that are given. Another number of vertices needs them all anew.

        Another number of faces undoes the scene's `set_color`, `hide` and `ghost` of some of them.
        """
        with self._state.lock:
            old = self._source
            arrays = mesh_arrays(old.mode, vertices, faces, normals, colors, uvs)
            counts = len(old.arrays["vertices"]), len(arrays["vertices"])
            if counts[0] != counts[1] and (stale := sorted(old.arrays.keys() - arrays.keys())):
                raise ValueError(
                    f"the mesh has {counts[0]} vertices, not {counts[1]}: to change that, give "
                    f"its {' and '.join(stale)} too"
                )
            require_whole_elements(old.mode, old.arrays | arrays)
            self._state.update_geometry(self.id, arrays)
            if _corner_count(old.arrays) != _corner_count(old.arrays | arrays):
                self._state.forget_elements(self.id)

    def posed_mesh(self) -> tuple[Floats, NDArray[np.int64]]:
        """The vertices in world space, and the faces."""
        with self._state.lock:
            source, matrix = self._source, self.transform()
        vertices = source.arrays["vertices"] @ matrix[:3, :3].T + matrix[:3, 3]
        faces = source.arrays.get("faces", np.arange(len(vertices)))
        return vertices, faces.astype(np.int64).reshape(-1, CORNERS[source.mode])

    def posed_vertices(self) -> Floats:
        return self.posed_mesh()[0]


class PlacedModel(Placement):
    """A glTF model, with a pose of its own."""

    @property
    def model(self) -> Model:
        source = self._state.record(self.id).source
        assert isinstance(source, ModelSource)
        return source.model

    def _node(self, node: Node) -> int:
        model = self.model
        return -1 if node is None else find(model.nodes, node, "node")

    def pose(self, clip: str | int | None = None, time: float | None = None) -> None:
        """Poses it by a clip at a time in seconds, which is clamped to the clip's keys.

        `time` alone plays the only clip. With neither, it takes the rest pose.
        """
        clips = self.model.clips
        if clip is None and time is not None:
            if len(clips) != 1:
                raise ValueError(f"the model has {len(clips)} clips, so name one of {list(clips)}")
            clip = 0
        index = -1 if clip is None else find(clips, clip, "clip")
        self._state.edit(self.id, "set_animation", index, number(time or 0, "time"))

    def set_weights(self, weights: ArrayLike, node: str | int) -> None:
        """Sets a weight for each morph target of a node's mesh."""
        index = self._node(node)
        values = numbers(weights, "weights").astype(float).ravel().tolist()
        self._state.edit(self.id, "set_weights", index, values, node=index)

    def set_variant(self, variant: str | int | None) -> None:
        """Chooses a set of materials; None is the default one."""
        index = -1 if variant is None else find(self.model.variants, variant, "variant")
        self._state.edit(self.id, "set_variant", index)

    def set_properties(self, by_name: Mapping[str, Mapping[str, Any]]) -> None:
        """Gives nodes, by their names, the `properties` of hits on them and below them.

        NumPy's values count as Python's, and NaN as None.
        """
        self._state.edit(self.id, "set_properties", json.dumps(by_name, default=as_json))

    def find_features(
        self,
        ids: ArrayLike,
        *,
        table: PropertyTable | str | int | None = None,
        set: str | int | None = None,
        node: Node = None,
    ) -> list[Selected]:
        """What some features are made of, for the scene's `set_color`, `hide` and their like.

        Args:
            ids: One id or many, or a mask over a table's rows, such as `table["height"] > 30`.
            table: Looks in every set that has this table. A mask needs it, if there are several.
            set: Else it looks in the set of this label or number, by default 0.
            node: Looks only there and below.
        """
        tables = self.model.tables
        if table is not None and set is not None:
            raise TypeError("give a table or a set, not both")
        is_mask = numbers(ids, "ids").dtype == bool
        if is_mask and table is None:
            if len(tables) != 1:
                raise TypeError(f"the model has {len(tables)} tables: say whose rows a mask is of")
            table = 0
        if isinstance(table, PropertyTable):
            if table not in tables:
                raise ValueError(f"{table!r} is of another model")
            table = table.index
        index = -1 if table is None else find(tuple(t.name for t in tables), table, "table")
        if is_mask:
            if np.shape(ids) != (len(tables[index]),):
                raise ValueError(f"the table has {len(tables[index])} rows, not {np.shape(ids)}")
            ids = np.flatnonzero(np.ma.filled(ids, False))
        chosen = 0 if set is None else find(self.model.feature_sets, set, "feature set")
        where = self._node(node), index if set is None else -1, chosen
        with self._state.lock:
            found = self._state.native.find_features(self.id, *where, unsigned(ids, "ids"))
        return selection(found)

    def reset(self, node: Node = None) -> None:
        """Hands one node, or every node, back to the file and its clip."""
        index = self._node(node)
        self._state.edit(self.id, "reset", index, node=index)

    def camera(self, camera: str | int = 0, size: tuple[int, int] = (800, 600)) -> Camera:
        """One of the file's cameras, in the current pose."""
        index = find(self.model.cameras, camera, "camera")
        with self._state.lock:
            found = self._state.native.camera(self.id, index, checked_size(size))
        return Camera._from_native(found)

    def posed_mesh(self, node: Node = None) -> tuple[Floats, NDArray[np.int64]]:
        """The triangles in the current pose and in world space, hidden ones too, as one mesh.

        It lists node after node, instance after instance, primitive after primitive. Vertices and
        faces keep the file's order, less the vertices that no triangle uses. So they match a hit's
        `barycentric`, and those of a mirrored node wind clockwise.
        """
        vertices: list[Array] = [np.empty(0, SURFACE_POINT)]
        faces: list[Array] = [np.empty((0, 3), np.int64)]
        count = 0
        with self._state.lock:
            for points, triangles in self._parts(self._node(node)):
                vertices.append(points)
                faces.append(triangles + count)
                count += len(points)
            records = np.concatenate(vertices, dtype=SURFACE_POINT)
            return Hits(self._state, records).position, np.concatenate(faces)

    def posed_vertices(self, node: Node = None) -> Floats:
        return self.posed_mesh(node)[0]

    def _parts(self, root: int) -> list[tuple[Array, Array]]:
        """For each primitive, its vertices as corners of its triangles, and those triangles."""
        loaded = self.model._loaded
        nodes = loaded.nodes()
        parts = []
        for node, (_, mesh, primitive_count, instance_count) in enumerate(nodes):
            if not primitive_count or not self._state.native.has_node(self.id, node):
                continue
            ancestor = node
            while ancestor not in (root, -1):
                ancestor = nodes[ancestor][0]
            if ancestor != root:
                continue
            primitives = [_corners(loaded.triangles(mesh, i)) for i in range(primitive_count)]
            for instance in range(instance_count) or [-1]:
                for primitive, (corners, triangles) in enumerate(primitives):
                    points = corners.copy()
                    points["placement"], points["node"] = self.id, node
                    points["instance"], points["primitive"] = instance, primitive
                    parts.append((points, triangles))
        return parts


def _corner_count(arrays: dict[str, Array]) -> int:
    return int(arrays["faces"].size) if "faces" in arrays else len(arrays["vertices"])


def _corners(triangles: bytes) -> tuple[Array, Array]:
    listed = np.frombuffer(triangles, np.uint32)
    _, first_use, renumbered = np.unique(listed, return_index=True, return_inverse=True)
    points = np.zeros(len(first_use), SURFACE_POINT)
    points["kind"] = 3  # GP_HIT_TRIANGLE
    points["element"], corner = np.divmod(first_use, 3)
    points["u"], points["v"] = corner == 1, corner == 2
    return points, renumbered.reshape(-1, 3)
