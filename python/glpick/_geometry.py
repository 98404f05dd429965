"""The arrays of a caller's mesh, checked and copied."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, choice, indices, numbers, reals, require_width, vector
from ._state import MeshSource

Sides = Literal["front", "back", "both"]
POINTS, LINES, TRIANGLES = 0, 1, 4  # gp_mode
CORNERS = {POINTS: 1, LINES: 2, TRIANGLES: 3}
GREY = (0.6, 0.6, 0.6)


def _linear_colors(colors: ArrayLike) -> Array:
    array = numbers(colors, "colors")
    if array.dtype.kind == "f":
        return array
    if array.size and (array.min() < 0 or array.max() > 255):
        raise ValueError("colors that are integers must be from 0 to 255")
    srgb = require_width(array, "colors", 3, 4) / np.float32(255)
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    linear[..., 3:] = srgb[..., 3:]
    return linear


def color_of(value: ArrayLike, name: str) -> list[float]:
    """Linear RGBA, from "#rrggbb" in sRGB or from three or four linear numbers."""
    if isinstance(value, str):
        if len(value) not in (7, 9) or value[0] != "#":
            raise ValueError(f"{name} must be like '#ff8000', or 3 or 4 numbers, not {value!r}")
        value = _linear_colors(list(bytes.fromhex(value[1:])))
    color = [*vector(value, name, 3, 4), 1.0][:4]
    if min(color) < 0 or max(color) > 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value!r}")
    return color


def _per_vertex(value: ArrayLike, name: str, *widths: int) -> Array:
    array = require_width(reals(value, name), name, *widths)
    return np.array(array.reshape(-1, array.shape[-1]), order="C")


def mesh_arrays(
    mode: int,
    vertices: ArrayLike,
    faces: ArrayLike | None,
    normals: ArrayLike | None,
    colors: ArrayLike | None,
    uvs: ArrayLike | None,
) -> dict[str, Array]:
    arrays = {"vertices": _per_vertex(vertices, "vertices", 3)}
    count = len(arrays["vertices"])
    if normals is not None:
        arrays["normals"] = _per_vertex(normals, "normals", 3)
    if colors is not None:
        arrays["colors"] = _per_vertex(_linear_colors(colors), "colors", 3, 4)
    if uvs is not None:
        arrays["uvs"] = _per_vertex(uvs, "uvs", 2)
    for name, array in arrays.items():
        if len(array) != count:
            raise ValueError(f"there are {len(array)} {name} for {count} vertices")
    if faces is not None:
        name = "faces" if mode == TRIANGLES else "segments"
        arrays["faces"] = indices(faces, name, CORNERS[mode], count)
    return arrays


def require_whole_elements(mode: int, arrays: dict[str, Array]) -> None:
    count, corners = len(arrays["vertices"]), CORNERS[mode]
    if "faces" not in arrays and count % corners:
        raise ValueError(f"with no indices, vertices must come in sets of {corners}, not {count}")


def _rgba(texture: ArrayLike) -> Array:
    image = np.asarray(texture)
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] not in (3, 4) or not image.size:
        raise ValueError(
            f"texture must be uint8 of shape (height, width, 3 or 4), not {image.dtype} of shape "
            f"{image.shape}"
        )
    rgba = np.full((*image.shape[:2], 4), 255, np.uint8)
    rgba[..., : image.shape[2]] = image
    return rgba


def mesh_source(
    mode: int,
    arrays: dict[str, Array],
    color: ArrayLike | None,
    texture: ArrayLike | None = None,
    sides: Sides = "both",
) -> MeshSource:
    require_whole_elements(mode, arrays)
    if texture is not None and "uvs" not in arrays:
        raise ValueError("a texture needs uvs")
    if color is None:
        color = (1, 1, 1) if "colors" in arrays or texture is not None else GREY
    return MeshSource(
        arrays,
        mode,
        choice(sides, "sides", {"front": 1, "back": 2, "both": 3}),
        color_of(color, "color"),
        None if texture is None else _rgba(texture),
    )
