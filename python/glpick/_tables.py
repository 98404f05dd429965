"""The property tables of EXT_structural_metadata."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, whole

_SHAPES = {"VEC2": (2,), "VEC3": (3,), "VEC4": (4,), "MAT2": (4,), "MAT3": (9,), "MAT4": (16,)}


class PropertyTable:
    """A row for each feature id. `table[7]` is a row, and `table["height"]` a column."""

    def __init__(
        self,
        loaded: _native.Model,
        index: int,
        name: str | None,
        class_name: str | None,
        count: int,
        classes: Any,
    ) -> None:
        self._loaded = loaded
        self.index = index
        """What a `Feature` calls `table`."""
        self.name, self.class_name, self._count = name, class_name, count
        known = classes.get(class_name) if isinstance(classes, dict) else None
        known = known.get("properties") if isinstance(known, dict) else None
        self._definitions: dict[str, Any] = known if isinstance(known, dict) else {}
        self._columns: dict[str, Array] = {}

    @property
    def names(self) -> tuple[str, ...]:
        """Those of its columns."""
        return tuple(self._definitions)

    def __len__(self) -> int:
        return self._count

    def row(self, id: int) -> dict[str, Any]:
        """A feature's properties, without those that it has no value for."""
        if not 0 <= whole(id, "id", -(2**63), 2**64) < self._count:
            raise IndexError(f"there is no row {id}: the table has {self._count}")
        row: dict[str, Any] = json.loads(self._loaded.row(self.index, int(id)))
        return row

    def column(self, name: str) -> Array:
        """One property of every feature, read-only. It is masked where values are missing.

        Integers keep their type, and other numbers are float64. Strings, enums and arrays of
        varying length are objects.
        """
        if name not in self._definitions:
            raise KeyError(f"no property is named {name!r}; the table has {list(self.names)}")
        if name not in self._columns:
            text = self._loaded.column(self.index, name)
            definition = self._definitions[name] if text else {"type": "STRING"}
            column = _array_of(json.loads(text) if text else [None] * self._count, definition)
            column.flags.writeable = False
            self._columns[name] = column
        return self._columns[name]

    def __getitem__(self, key: int | str) -> Any:
        return self.column(key) if isinstance(key, str) else self.row(key)

    def __repr__(self) -> str:
        return f"<glpick.PropertyTable {self.index}: {self._count} rows of {list(self.names)}>"


def _dtype_of(definition: dict[str, Any]) -> np.dtype[Any]:
    if definition["type"] in ("STRING", "ENUM"):
        return np.dtype(object)
    if definition["type"] == "BOOLEAN":
        return np.dtype(bool)
    is_scaled = any(definition.get(key) for key in ("normalized", "offset", "scale"))
    component = definition["componentType"].lower()
    return np.dtype(float if is_scaled or component.startswith("float") else component)


def _array_of(values: list[Any], definition: dict[str, Any]) -> Array:
    missing = np.fromiter((value is None for value in values), bool, len(values))
    dtype, shape = _dtype_of(definition), _SHAPES.get(definition["type"], ())
    count = definition.get("count") if definition.get("array") else None
    array: Array | None = None
    if dtype.kind != "O" and (count or not definition.get("array")):
        array = _numbers(values, missing, dtype, (int(count), *shape) if count else shape)
    if array is None:
        array = np.fromiter(values, object, len(values))
    if not missing.any():
        return array
    mask = np.broadcast_to(missing.reshape(-1, *[1] * (array.ndim - 1)), array.shape)
    return np.ma.masked_array(array, mask.copy())


def _numbers(
    values: list[Any], missing: Array, dtype: np.dtype[Any], shape: tuple[int, ...]
) -> Array | None:
    """None where a faulty default or scale gives values that the type cannot hold."""
    present = [value for value in values if value is not None]
    try:
        given = np.array(present, dtype).reshape(len(present), *shape)
    except (ValueError, TypeError, OverflowError):
        return None
    if dtype.kind != "f" and given.tolist() != present:
        return None
    array = np.zeros((len(values), *shape), dtype)
    array[~missing] = given
    return array
