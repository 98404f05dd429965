"""Reads trimesh's objects by their attributes, so that trimesh need not be imported."""

from typing import Any

import numpy as np

from ._geometry import LINES, POINTS, TRIANGLES, mesh_arrays, mesh_source
from ._state import MeshSource


def _textured(mesh: Any) -> MeshSource:
    material, uvs = mesh.visual.material, mesh.visual.uv
    image = getattr(material, "baseColorTexture", None) or getattr(material, "image", None)
    color = getattr(material, "baseColorFactor", None)
    if uvs is None or image is None:
        uvs = image = None
        color = getattr(material, "main_color", None)
    else:
        uvs, image = uvs[:, :2] * (1, -1) + (0, 1), np.asarray(image.convert("RGBA"))
    arrays = mesh_arrays(TRIANGLES, mesh.vertices, mesh.faces, None, None, uvs)
    return mesh_source(TRIANGLES, arrays, None if color is None else color / 255, image)


def source_of(geometry: Any) -> MeshSource:
    colors = None
    if hasattr(geometry, "faces") and hasattr(geometry, "visual"):
        mode, elements, visual = TRIANGLES, geometry.faces, geometry.visual
        if visual.kind == "texture":
            return _textured(geometry)
        if visual.kind == "vertex":
            colors = visual.vertex_colors
        elif visual.kind == "face":
            colors = np.zeros((len(geometry.vertices), 4), np.uint8)
            colors[elements] = visual.face_colors[:, None]
    elif hasattr(geometry, "vertex_nodes"):
        mode, elements = LINES, geometry.vertex_nodes
    elif hasattr(geometry, "vertices") and hasattr(geometry, "colors"):
        mode, elements = POINTS, None
        colors = geometry.colors if len(geometry.colors) else None
    else:
        raise TypeError(
            f"expected trimesh's Trimesh, PointCloud, Path3D or Scene, not {type(geometry).__name__}"
        )
    return mesh_source(
        mode, mesh_arrays(mode, geometry.vertices, elements, None, colors, None), None
    )
