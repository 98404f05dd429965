from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from numpy.typing import ArrayLike

from . import _trimesh
from ._arrays import Floats, affine
from ._geometry import LINES, POINTS, TRIANGLES, Sides, mesh_arrays, mesh_source
from ._model import Model, StrPath, find
from ._parts import Parts
from ._pictures import Pictures
from ._placement import Mesh, PlacedModel, bounds_of
from ._state import MeshSource, ModelSource, State


class Scene(Pictures, Parts):
    """Meshes and posed glTF models, and the queries on them.

    Any thread may call it: calls on one scene take turns, and let other threads run meanwhile. It
    survives a fork, and a pickle holds all of it, its models' files included.
    """

    def __init__(self) -> None:
        self._state = State()

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        transform: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        color: ArrayLike | None = None,
        texture: ArrayLike | None = None,
        sides: Sides = "both",
    ) -> Mesh:
        """Adds a copy of some triangles, from arrays of any type and strides.

        Args:
            vertices: (n, 3). float64 is measured from the mesh's own centre, so map coordinates
                keep their millimetres. A face with a vertex that is not finite is left out.
            faces: (m, 3). Without them, each three vertices are a triangle.
            transform: A 4x4 or 3x4 matrix from the mesh to the world.
            normals: For each vertex, to shade it smoothly.
            colors: RGB or RGBA for each vertex: sRGB to 255 as integers, linear to 1 as floats.
            uvs: For each vertex; (0, 0) is the texture's top left corner.
            color: Of the whole mesh: "#rrggbb", or linear RGB or RGBA from 0 to 1.
            texture: uint8 sRGB of shape (height, width, 3 or 4).
            sides: Those that are drawn and picked. The front winds anticlockwise.
        """
        arrays = mesh_arrays(TRIANGLES, vertices, faces, normals, colors, uvs)
        source = mesh_source(TRIANGLES, arrays, color, texture, sides)
        return Mesh(self._state, self._place(source, transform))

    def add_lines(
        self,
        vertices: ArrayLike,
        segments: ArrayLike | None = None,
        *,
        transform: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        color: ArrayLike | None = None,
    ) -> Mesh:
        """The same for segments of shape (m, 2)."""
        arrays = mesh_arrays(LINES, vertices, segments, None, colors, None)
        return Mesh(self._state, self._place(mesh_source(LINES, arrays, color), transform))

    def add_points(
        self,
        vertices: ArrayLike,
        *,
        transform: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        color: ArrayLike | None = None,
    ) -> Mesh:
        """The same for a point cloud."""
        arrays = mesh_arrays(POINTS, vertices, None, None, colors, None)
        return Mesh(self._state, self._place(mesh_source(POINTS, arrays, color), transform))

    def add_trimesh(self, geometry: Any, *, transform: ArrayLike | None = None) -> Any:
        """Adds trimesh's mesh, point cloud or path, with its colours, and returns its `Mesh`.

        For trimesh's Scene it returns a dict of them, by the names of its nodes.
        """
        if not hasattr(geometry, "graph"):
            return Mesh(self._state, self._place(_trimesh.source_of(geometry), transform))
        outer = None if transform is None else affine(transform, "transform")
        sources = {name: _trimesh.source_of(each) for name, each in geometry.geometry.items()}
        meshes = {}
        for node in geometry.graph.nodes_geometry:
            matrix, name = geometry.graph[node]
            placement = self._place(sources[name], matrix if outer is None else outer @ matrix)
            meshes[node] = Mesh(self._state, placement)
        return meshes

    def load(
        self,
        source: StrPath | bytes | Model,
        *,
        transform: ArrayLike | None = None,
        scene: str | int | None = None,
    ) -> PlacedModel:
        """Places a glTF model in its rest pose. `scene` chooses one of the file's scenes.

        Pass a `Model` to read a file once for many placements, or to set its limits.
        """
        model = source if isinstance(source, Model) else Model(source)
        index = -1 if scene is None else find(model.scenes, scene, "scene")
        return PlacedModel(self._state, self._place(ModelSource(model, index), transform))

    def bounds(self) -> Floats | None:
        """The least and greatest corner of all that is drawn, or None where nothing is."""
        return bounds_of(self._state, -1, -1)

    def _place(self, source: MeshSource | ModelSource, transform: ArrayLike | None) -> int:
        matrix = None if transform is None else affine(transform, "transform")
        with self._state.lock:
            placement = self._state.add(source)
            if matrix is not None:
                self[placement].move(matrix)
        return placement

    def __getitem__(self, id: int) -> Mesh | PlacedModel:
        """The placement with this `id`, such as a hit's."""
        if (record := self._state.records.get(int(id))) is None:
            raise KeyError(f"the scene has no placement {id}")
        kind = Mesh if isinstance(record.source, MeshSource) else PlacedModel
        return kind(self._state, int(id))

    def __iter__(self) -> Iterator[Mesh | PlacedModel]:
        with self._state.lock:
            return iter([self[id] for id in self._state.records])

    def __repr__(self) -> str:
        return f"<glpick.Scene with {len(self._state.records)} placements>"
