"""Turns what callers pass into the arrays that the extension reads, or says what is wrong."""

import operator
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
T = TypeVar("T")


def numbers(value: ArrayLike, name: str) -> Array:
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must be a rectangular array: {error}") from None
    if array.dtype.kind not in "biuf":
        found = array.dtype if isinstance(value, np.ndarray | list) else type(value).__name__
        raise TypeError(f"{name} must hold real numbers, not {found}")
    return array


def reals(value: ArrayLike, name: str) -> Array:
    """float32 or float64, whichever loses nothing."""
    array = numbers(value, name)
    is_small = array.dtype.kind == "f" and array.itemsize <= 4
    return array.astype(np.float32 if is_small else np.float64, copy=False)


def require_width(array: Array, name: str, *widths: int) -> Array:
    if array.shape == (0,):
        return array.reshape(0, widths[0])
    if array.ndim == 0 or array.shape[-1] not in widths:
        wanted = " or ".join(f"(..., {width})" for width in widths)
        raise ValueError(f"{name} must have the shape {wanted}, not {array.shape}")
    return array


def vectors(value: ArrayLike, name: str, width: int = 3) -> Array:
    return require_width(reals(value, name), name, width)


def doubles(value: ArrayLike, name: str, width: int) -> Floats:
    return np.ascontiguousarray(vectors(value, name, width), np.float64)


def vector(value: ArrayLike, name: str, *widths: int) -> list[float]:
    """One finite vector, of three numbers unless told."""
    array = numbers(value, name)
    if array.ndim != 1 or len(array) not in (widths or (3,)):
        wanted = " or ".join(map(str, widths or (3,)))
        raise ValueError(f"{name} must be {wanted} numbers, not an array of shape {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, not {array}")
    return [float(number) for number in array]


def number(value: float, name: str) -> float:
    array = numbers(value, name)
    if array.ndim or not np.isfinite(array):
        raise ValueError(f"{name} must be one finite number, not {value!r}")
    return float(array)


def whole(value: int, name: str, least: int = 0, most: int = 2**31 - 1) -> int:
    try:
        value = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return value


def choice(value: str, name: str, choices: Mapping[str, T]) -> T:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices[value]


def affine(value: ArrayLike, name: str) -> Floats:
    array = numbers(value, name)
    if array.shape not in ((4, 4), (3, 4)):
        raise ValueError(f"{name} must have the shape (4, 4) or (3, 4), not {array.shape}")
    matrix = np.eye(4)
    matrix[: len(array)] = array
    if not np.isfinite(matrix).all() or np.abs(matrix[3] - (0, 0, 0, 1)).sum() > 1e-5:
        raise ValueError(
            f"{name} must be finite, with its translation in the last column and 0, 0, 0, 1 as its "
            "last row"
        )
    return matrix


def indices(value: ArrayLike, name: str, width: int, count: int) -> NDArray[np.uint32]:
    """A packed copy, each below `count`."""
    array = require_width(numbers(value, name), name, width).reshape(-1, width)
    if array.dtype.kind == "f" and (array != np.floor(array)).any():
        raise ValueError(f"{name} must hold whole numbers")
    if array.size and (array.min() < 0 or array.max().item() >= count):
        row = np.flatnonzero(((array < 0) | (array.astype(float) >= count)).any(axis=1))[0]
        raise ValueError(f"{name}[{row}] is {array[row]}, but there are {count} vertices")
    return array.astype(np.uint32, order="C")


def unsigned(value: ArrayLike, name: str) -> NDArray[np.uint32]:
    """A flat copy of ids or elements."""
    array = numbers(value, name).ravel()
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    if array.size and not 0 <= int(array.min()) <= int(array.max()) < 2**32:
        wrong = array.min() if array.min() < 0 else array.max()
        raise ValueError(f"{name} must be from 0 to {2**32 - 1}, not {wrong}")
    return array.astype(np.uint32)


def broadcast_shape(**shapes: tuple[int, ...]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise ValueError(f"the shapes of the batch do not broadcast: {listed}") from None


def rows(array: Array, shape: tuple[int, ...]) -> Array:
    """A row for each item of a batch, as a view where that can be."""
    width = array.shape[-1]
    return np.broadcast_to(array, (*shape, width)).reshape(-1, width)


def readable(array: Array) -> Array:
    """The same rows, copied only if the library cannot read them where they lie."""
    is_packed = array.shape[1] == 1 or array.strides[1] == array.itemsize
    return array if is_packed and array.strides[0] >= 0 and array.flags.aligned else array.copy()


def as_json(value: object) -> object:
    """The `default` of json.dumps."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"JSON cannot hold a {type(value).__name__}")
