from __future__ import annotations

import base64
import json
import os
import struct
import warnings
from functools import cached_property
from pathlib import Path
from typing import Any

from . import _native
from ._arrays import whole
from ._errors import ModelError, ModelWarning
from ._tables import PropertyTable

StrPath = str | os.PathLike[str]
_SCHEMA = "/extensions/EXT_structural_metadata/schema"


def _encode(path: StrPath) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("embedded null byte")
    return encoded


def _data_uri(data: bytes) -> str:
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


class Model:
    """A glTF file in memory. It never changes, and any number of scenes can place it many times.

    Args:
        source: The path of a .gltf or .glb file, or its bytes.
        root: The folder that the model's other files must lie in or below. It defaults to the
            file's own. Bytes name their files from it, and can read none without it.
        max_memory: The most bytes to decode; 8 GiB by default.
        max_amplification: How far what a file asks for may exceed what it holds; 64 by default.

    Raises:
        OSError: The file, or a buffer that it names, cannot be read.
        ModelError: It cannot be used.
    """

    def __init__(
        self,
        source: StrPath | bytes,
        *,
        root: StrPath | None = None,
        max_memory: int | None = None,
        max_amplification: int | None = None,
    ) -> None:
        self._limits = (
            whole(max_memory or 0, "max_memory", most=2**63),
            whole(max_amplification or 0, "max_amplification", most=2**63),
        )
        folder = None if root is None else _encode(root)
        if isinstance(source, bytes | bytearray | memoryview):
            self._label = "bytes"
            self._loaded = _native.Model.load(bytes(source), folder, *self._limits)
        else:
            self._label = os.fsdecode(source)
            Path(source).stat()  # for Python's own FileNotFoundError
            try:
                self._loaded = _native.Model.open(_encode(source), folder, *self._limits)
            except (ModelError, OSError) as error:
                error.args = (f"{self._label}: {error}",)
                raise
        for where, message in self._loaded.warnings():
            text = ": ".join(filter(None, (self._label, where, message)))
            warnings.warn(text, ModelWarning, stacklevel=2)

    @cached_property
    def nodes(self) -> tuple[str | None, ...]:
        """The nodes' names, by the numbers that hits give."""
        return tuple(self._loaded.names(_native.Kind.node))

    @cached_property
    def clips(self) -> tuple[str | None, ...]:
        """The animations' names."""
        return tuple(self._loaded.names(_native.Kind.animation))

    @cached_property
    def durations(self) -> tuple[float, ...]:
        """When each clip ends, in seconds."""
        return tuple(self._loaded.durations())

    @cached_property
    def variants(self) -> tuple[str | None, ...]:
        return tuple(self._loaded.names(_native.Kind.variant))

    @cached_property
    def cameras(self) -> tuple[str | None, ...]:
        return tuple(self._loaded.names(_native.Kind.camera))

    @cached_property
    def scenes(self) -> tuple[str | None, ...]:
        return tuple(self._loaded.names(_native.Kind.scene))

    @cached_property
    def feature_sets(self) -> tuple[str | None, ...]:
        """The labels of its sets of feature ids, by the numbers that hits give."""
        return tuple(self._loaded.feature_sets())

    @cached_property
    def tables(self) -> tuple[PropertyTable, ...]:
        """The properties of its features. A faulty table has no rows."""
        classes = self.json(f"{_SCHEMA}/classes")
        listed = enumerate(self._loaded.tables())
        return tuple(PropertyTable(self._loaded, i, *table, classes) for i, table in listed)

    def json(self, pointer: str = "") -> Any:
        """The value at a JSON pointer, such as "/nodes/3/extras", or None."""
        return json.loads(self._loaded.json(pointer) or "null")

    def __repr__(self) -> str:
        return f"<glpick.Model {self._label!r}: {len(self.nodes)} nodes, {len(self.clips)} clips>"

    def _to_glb(self) -> bytes:
        """With all its files inside, so that a copy does not depend on them."""
        document = self.json()
        buffers = self._loaded.buffers()
        for kind, contents in (("buffers", buffers), ("images", self._loaded.image_files())):
            for index, data in enumerate(contents):
                if data is not None and (kind, index) == ("buffers", 0):
                    document[kind][index].pop("uri", None)
                elif data is not None:
                    document[kind][index]["uri"] = _data_uri(data)
        if (schema := self.json(_SCHEMA)) is not None:
            document["extensions"]["EXT_structural_metadata"]["schema"] = schema
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = [struct.pack("<I4s", len(text), b"JSON"), text]
        if buffers and buffers[0] is not None:
            padding = bytes(-len(buffers[0]) % 4)
            size = len(buffers[0]) + len(padding)
            chunks += [struct.pack("<I4s", size, b"BIN"), buffers[0], padding]
        return b"".join([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks])

    def __getstate__(self) -> tuple[str, tuple[int, int], bytes]:
        return self._label, self._limits, self._to_glb()

    def __setstate__(self, state: tuple[str, tuple[int, int], bytes]) -> None:
        self._label, self._limits, glb = state
        # It has passed the limit once, and may have lost white space since.
        self._loaded = _native.Model.load(glb, None, self._limits[0], 2**32)


def find(names: tuple[str | None, ...], key: str | int, kind: str) -> int:
    """The number of a node, clip or the like, from its name or number."""
    if not isinstance(key, str):
        index = whole(key, kind, least=-(2**63), most=2**63)
        if not 0 <= index < len(names):
            raise IndexError(f"there is no {kind} {index}: the model has {len(names)}")
        return index
    if names.count(key) == 1:
        return names.index(key)
    if key in names:
        found = [index for index, name in enumerate(names) if name == key]
        raise ValueError(f"several of the {kind}s are named {key!r}: give one of {found}")
    known = [repr(name) for name in names if name]
    listed = ", ".join(known[:12]) + ", ..." * (len(known) > 12)
    raise KeyError(f"no {kind} is named {key!r}; the model has {listed or 'no such names'}")
