from __future__ import annotations

import math
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, affine, doubles, number, numbers, vector, whole

Vector = tuple[float, float, float]
LARGEST_SIDE = 65536


def checked_size(size: tuple[int, int]) -> tuple[int, int]:
    if np.shape(size) != (2,):
        raise ValueError(f"size must be (width, height), not {size!r}")
    return whole(size[0], "width", 1, LARGEST_SIDE), whole(size[1], "height", 1, LARGEST_SIDE)


def _options(size: tuple[int, int], up: ArrayLike, fov: float, **more: Any) -> Any:
    options = _native.CameraOptions()
    options.width, options.height = checked_size(size)
    options.up = vector(up, "up")
    if not 0 < number(fov, "fov") < 180:
        raise ValueError(f"fov must be between 0 and 180 degrees, not {fov}")
    options.fov = math.radians(fov)
    for name, value in more.items():
        setattr(options, name, value)
    return options


@dataclass(frozen=True)
class Camera:
    """Where the eye is, and which ray each pixel stands for.

    Pixels are continuous, from the top left: pixel (i, j) has its centre at (i + 0.5, j + 0.5).
    A point at x along `right`, y along `up` and z along `forward` from the eye is seen at
    (cx + fx * x / z, cy - fy * y / z); when orthographic, without the division.
    """

    eye: Vector
    right: Vector
    up: Vector
    forward: Vector
    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    near_plane: float = 0.0
    far_plane: float = 0.0
    orthographic: bool = False

    def __post_init__(self) -> None:
        for name in ("eye", "right", "up", "forward"):
            object.__setattr__(self, name, tuple(vector(getattr(self, name), name)))
        for name in ("fx", "fy", "cx", "cy", "near_plane", "far_plane"):
            number(getattr(self, name), name)
        checked_size((self.width, self.height))

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        *,
        up: ArrayLike = (0, 1, 0),
        size: tuple[int, int] = (800, 600),
        fov: float = 45,
        orthographic: bool = False,
    ) -> Camera:
        """`size` is the width and height, and `fov` the vertical field of view in degrees."""
        camera = _native.Camera()
        options = _options(size, up, fov, orthographic=bool(orthographic))
        camera.look_at(vector(eye, "eye"), vector(target, "target"), options)
        return cls._from_native(camera)

    @classmethod
    def framing(
        cls,
        bounds: ArrayLike | None,
        direction: ArrayLike = (0, 0, 0),
        *,
        up: ArrayLike = (0, 1, 0),
        size: tuple[int, int] = (800, 600),
        fov: float = 45,
        orthographic: bool = False,
    ) -> Camera:
        """Sees all of a box, such as `scene.bounds()`, along `direction` or in the usual view."""
        box = [1.0] * 3 + [-1.0] * 3 if bounds is None else vector(np.ravel(bounds), "bounds", 6)
        camera = _native.Camera()
        options = _options(size, up, fov, orthographic=bool(orthographic))
        camera.frame(box, vector(direction, "direction"), options)
        return cls._from_native(camera)

    @classmethod
    def from_opencv(
        cls,
        K: ArrayLike,
        size: tuple[int, int],
        *,
        world_to_camera: ArrayLike | None = None,
        camera_to_world: ArrayLike | None = None,
    ) -> Camera:
        """From OpenCV's intrinsics and one kind of extrinsics: +Z is forward and +Y down.

        K has pixel centres at whole numbers, so its principal point moves by half a pixel.
        """
        if camera_to_world is not None and world_to_camera is None:
            pose = affine(camera_to_world, "camera_to_world")
        elif world_to_camera is not None and camera_to_world is None:
            pose = np.linalg.inv(affine(world_to_camera, "world_to_camera")).astype(float)
        else:
            raise TypeError("give one of world_to_camera and camera_to_world")
        k = numbers(K, "K").astype(float)
        if k.shape != (3, 3) or k[0, 1] or k[1, 0] or k[2].tolist() != [0, 0, 1]:
            raise ValueError("K must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
        left, stretch, right = np.linalg.svd(pose[:3, :3])
        if np.abs(stretch - 1).max() > 1e-2 or np.linalg.det(pose) < 0:
            raise ValueError("the extrinsics must be a rotation and a translation")
        x, y, z = (left @ right).T
        intrinsics = (k[0, 0], k[1, 1], k[0, 2] + 0.5, k[1, 2] + 0.5)
        fx, fy, cx, cy = map(float, intrinsics)
        width, height = checked_size(size)
        eye = tuple(pose[:3, 3])
        return cls(eye, tuple(x), tuple(-y), tuple(z), width, height, fx, fy, cx, cy)

    def rays(self, pixels: ArrayLike | None = None) -> tuple[Floats, Floats]:
        """The origins and unit directions through pixels (..., 2), or through all their centres."""
        if pixels is None:
            pixels = np.dstack(np.meshgrid(np.arange(self.width), np.arange(self.height))) + 0.5
        given = doubles(pixels, "pixels", 2)
        rays = np.empty((*given.shape[:-1], 2, 3))
        self._struct.rays(given, rays)
        return rays[..., 0, :], rays[..., 1, :]

    def project(self, points: ArrayLike) -> Floats:
        """The pixels of points (..., 3). NaN for those behind the eye or beyond the planes."""
        given = doubles(points, "points", 3)
        pixels = np.empty((*given.shape[:-1], 2))
        self._struct.project(given, pixels)
        return pixels

    @classmethod
    def _from_native(cls, camera: _native.Camera) -> Camera:
        values = {field.name: getattr(camera, field.name) for field in fields(cls)}
        values.update(width=int(camera.width), height=int(camera.height))
        return cls(**values)

    @cached_property
    def _struct(self) -> _native.Camera:
        camera = _native.Camera()
        for field in fields(self):
            setattr(camera, field.name, getattr(self, field.name))
        return camera

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))


def native_camera(camera: Camera) -> _native.Camera:
    if not isinstance(camera, Camera):
        raise TypeError(f"camera must be a glpick.Camera, not {type(camera).__name__}")
    return camera._struct
