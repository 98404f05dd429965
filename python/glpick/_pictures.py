"""The half of a scene that is asked through a camera."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _render
from ._arrays import Array, choice, doubles, number, vector, whole
from ._camera import Camera, native_camera
from ._errors import DeviceError
from ._geometry import color_of
from ._model import StrPath
from ._parts import face_angle as radians_of
from ._placement import bounds_of
from ._png import encode_png
from ._queries import Filter, Queries
from ._results import Hit, Selected, selection

_LAYERS = {
    **dict.fromkeys(
        ["placement", "node", "instance", "primitive", "element", "material"], ((), "i4")
    ),
    "depth": ((), "f4"),
    "position": ((3,), "f8"),
    "normal": ((3,), "f4"),
    "smooth_normal": ((3,), "f4"),
    "barycentric": ((3,), "f8"),
    "uv": ((2,), "f4"),
    "feature": ((), "i8"),
    "face": ((), "i4"),
    "piece": ((), "i4"),
}
# What the last three are worked out from.
_SOURCES = ["placement", "node", "instance", "primitive", "element", "barycentric"]


class RegionOptions(Filter, total=False):
    through: bool
    inside: bool
    elements: bool


class Pictures(Queries):
    """These see what the picture shows: they heed the sides that are drawn, and holes in alpha."""

    def pick(self, camera: Camera, pixel: ArrayLike, **options: Unpack[Filter]) -> Hit | None:
        """What is shown at (x, y)."""
        return next(iter(self._pick(camera, pixel, options, every=False)), None)

    def pick_all(self, camera: Camera, pixel: ArrayLike, **options: Unpack[Filter]) -> list[Hit]:
        """Every surface under (x, y), nearest first."""
        return self._pick(camera, pixel, options, every=True)

    def select_rect(
        self,
        camera: Camera,
        corner: ArrayLike,
        opposite: ArrayLike,
        **options: Unpack[RegionOptions],
    ) -> list[Selected]:
        """The objects that are seen between two corners, in pixels.

        `through` adds what is behind them, `inside` keeps only what lies wholly inside, and
        `elements` lists triangles, lines and points.
        """
        corners = vector(corner, "corner", 2), vector(opposite, "opposite", 2)
        view, region = native_camera(camera), self._region(options)
        with self._state.lock:
            return selection(self._state.native.select_rect(view, *corners, region))

    def select_lasso(
        self, camera: Camera, outline: ArrayLike, **options: Unpack[RegionOptions]
    ) -> list[Selected]:
        """The same inside a polygon of shape (n, 2)."""
        points = doubles(outline, "outline", 2)
        view, region = native_camera(camera), self._region(options)
        with self._state.lock:
            return selection(self._state.native.select_lasso(view, points, region))

    def map(
        self,
        camera: Camera,
        layers: Iterable[str] = ("depth", "placement"),
        *,
        feature_set: int = 0,
        face_angle: float | None = None,
        **options: Unpack[Filter],
    ) -> dict[str, Array]:
        """The pick at the centre of every pixel, as arrays of (height, width). It needs no GPU.

        The layers are placement, node, instance, primitive, element, material, depth, position,
        normal, smooth_normal, barycentric, uv, feature (the id in `feature_set`), face and piece
        (the `id` of a `Face`). Where nothing is, integers are -1 and floats 0.
        """
        view, pick = native_camera(camera), self._filter(options)
        wanted = [layers] if isinstance(layers, str) else list(layers)
        grouping = whole(feature_set, "feature_set"), radians_of(face_angle)
        arrays = {}
        for name in wanted + _SOURCES * any(n in wanted for n in ("feature", "face", "piece")):
            shape, dtype = choice(name, "a layer", _LAYERS)
            arrays[name] = np.empty((camera.height, camera.width, *shape), dtype)
        with self._state.lock:
            self._state.native.map(view, pick, arrays, *grouping)
        return {name: arrays[name] for name in wanted}

    def render(
        self,
        camera: Camera | None = None,
        *,
        background: ArrayLike = (0, 0, 0, 0),
        environment: StrPath | None = None,
        exposure: float = 0,
        samples: int = 4,
        point_size: float = 3,
        z_up: bool = False,
    ) -> NDArray[np.uint8]:
        """The picture, as sRGB and alpha of shape (height, width, 4). It needs no window.

        Args:
            camera: By default, one that sees the whole scene.
            background: "#rrggbb", or linear RGB or RGBA from 0 to 1.
            environment: A Radiance .hdr file to light the scene by, in place of a studio.
            exposure: In stops.
            samples: For antialiasing; 1 means none.
            point_size: In pixels.
            z_up: The world's up is +Z, for the light and the default camera.

        Raises:
            DeviceError: There is no EGL driver. The message says what to install.
        """
        if camera is None:
            bounds = bounds_of(self._state, -1, -1)
            camera = Camera.framing(bounds, up=(0, 0, 1) if z_up else (0, 1, 0))
        native_camera(camera)
        options = (
            color_of(background, "background"),
            number(exposure, "exposure"),
            whole(samples, "samples", 1),
            number(point_size, "point_size"),
            bool(z_up),
        )
        lighting = None if environment is None else Path(environment).absolute()
        return _render.draw(self._state, _render.Picture(camera, lighting, options))

    def _repr_png_(self) -> bytes:
        """For Jupyter. Where nothing can be drawn, it shows the shapes in grey."""
        camera = Camera.framing(bounds_of(self._state, -1, -1), size=(640, 480))
        try:
            return encode_png(self.render(camera))
        except DeviceError:
            seen = self.map(camera, ["smooth_normal", "placement"])
            grey = 70 + 160 * np.abs(seen["smooth_normal"] @ camera.forward)
            alpha = 255 * (seen["placement"] >= 0)
            return encode_png(np.dstack([grey, grey, grey, alpha]).astype(np.uint8))

    def _pick(self, camera: Camera, pixel: ArrayLike, options: Filter, *, every: bool) -> list[Hit]:
        view, place, pick = native_camera(camera), vector(pixel, "pixel", 2), self._filter(options)
        with self._state.lock:
            return list(map(Hit.from_native, self._state.native.pick(view, place, pick, every)))

    def _region(self, options: RegionOptions) -> _native.RegionOptions:
        region = _native.RegionOptions()
        region.pick = self._filter(options, RegionOptions)
        region.through = bool(options.get("through"))
        region.inside = bool(options.get("inside"))
        region.elements = bool(options.get("elements"))
        return region
