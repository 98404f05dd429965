"""A native scene, its lock, and the record of edits from which it can be made again.

The record is what a pickle holds and what the drawing process is sent. It keeps only the last edit
of each thing, so it does not grow as a scene is animated.
"""

from __future__ import annotations

import enum
import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arrays import Array
from ._model import Model


class ModelSource(NamedTuple):
    model: Model
    scene: int


class MeshSource(NamedTuple):
    arrays: dict[str, Array]
    mode: int
    sides: int
    color: list[float]
    texture: Array | None


class Part(NamedTuple):
    """Some of a placement, as the extension takes it. An index that does not apply is -1."""

    node: int
    instance: int
    primitive: int
    feature_set: int
    elements: Array


WHOLE = Part(-1, -1, -1, -1, np.empty(0, np.uint32))
_RESTYLES = ("set_color", "set_opacity", "set_presence")


class Presence(enum.IntEnum):  # gp_presence
    PLAIN = 0
    HIDDEN = 2
    GHOST = 3


class Edit(NamedTuple):
    revision: int
    arguments: tuple[Any, ...]


@dataclass
class Record:
    source: ModelSource | MeshSource | None  # None where the receiver has it already
    revision: int
    # By the native method and the node that it changes, in the order that they were made. Those
    # that change parts have their revision in place of a node.
    edits: dict[tuple[str, int], Edit] = field(default_factory=dict)
    room: int = 1 << 12  # how much more those may hold before they are pruned

    def forget(self, method: str, but: int = -1) -> None:
        self.edits = {k: edit for k, edit in self.edits.items() if k[0] != method or k[1] == but}

    def prune(self) -> None:
        """Takes out of each edit of parts what a later one has changed again."""
        later: dict[tuple[Any, ...], set[int]] = {}
        self.room = 1 << 12
        for key, edit in reversed(list(self.edits.items())):
            if key[0] not in _RESTYLES:
                continue
            parts = []
            for part in edit.arguments[0]:
                changed = later.setdefault((key[0], *part[:4]), set())
                left = set(part.elements.tolist() or [-1]) - changed
                changed |= left
                if left:
                    kept = np.array(sorted(left - {-1}), np.uint32)
                    parts.append(part._replace(elements=kept))
            self.room += _weight(parts)
            if parts:
                self.edits[key] = edit._replace(arguments=(parts, *edit.arguments[1:]))
            else:
                del self.edits[key]


def _weight(parts: list[Part]) -> int:
    return sum(64 + len(part.elements) for part in parts)


class Changes(NamedTuple):
    records: dict[int, Record]
    next_id: int


def _add(native: _native.Scene, source: ModelSource | MeshSource) -> None:
    if isinstance(source, ModelSource):
        native.add_model(source.model._loaded, source.scene)
    else:
        native.add_geometry(*source)


def replay(native: _native.Scene, changes: Changes) -> None:
    for placement, record in changes.records.items():
        if record.source is not None:
            native.skip_to(placement)
            _add(native, record.source)
        for (method, _), edit in record.edits.items():
            getattr(native, method)(placement, *edit.arguments)
    native.skip_to(changes.next_id)


class State:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.records: dict[int, Record] = {}
        self.revision = 0
        self._next_id = 0
        self._made: _native.Scene | None = None
        with _registry_lock:
            _states.add(self)

    @property
    def native(self) -> _native.Scene:
        """Only to be used under the lock."""
        if self._made is None:
            made = _native.Scene()
            replay(made, Changes(self.records, self._next_id))
            self._made = made
        return self._made

    def record(self, placement: int) -> Record:
        if (record := self.records.get(placement)) is None:
            raise ValueError(f"placement {placement} has been removed from its scene")
        return record

    @contextmanager
    def _editing(self) -> Iterator[_native.Scene]:
        with self.lock:
            try:
                yield self.native
                self.revision += 1
            except KeyboardInterrupt:
                # It may have come between an edit and its record, and the record is what counts.
                self._made = None
                self.revision += 1
                raise

    def add(self, source: ModelSource | MeshSource) -> int:
        with self._editing() as native:
            _add(native, source)
            placement = self._next_id
            self._next_id += 1
            self.records[placement] = Record(source, self.revision)
            return placement

    def remove(self, placement: int) -> None:
        with self._editing() as native:
            self.record(placement)
            native.remove(placement)
            del self.records[placement]

    def edit(self, placement: int, method: str, *arguments: Any, node: int = -1) -> None:
        with self._editing() as native:
            edits = self.record(placement).edits
            getattr(native, method)(placement, *arguments)
            edits.pop((method, node), None)
            edits[method, node] = Edit(self.revision, arguments)

    def restyle(self, placement: int, method: str, parts: list[Part], value: Any) -> None:
        with self.lock:
            record, key = self.record(placement), self.revision
            if record.room < 0:
                record.prune()
            self.edit(placement, method, parts, value, node=key)
            record.room -= _weight(parts)
            if method == "set_presence" and any(part.node < 0 for part in parts):
                record.forget(method, but=key)

    def clear_colors(self, placement: int) -> None:
        with self.lock:
            self.edit(placement, "clear_colors")
            self.record(placement).forget("set_color")
            self.record(placement).forget("set_opacity")

    def forget_elements(self, placement: int) -> None:
        """Starts a placement's look anew, from only the edits that changed whole objects."""
        with self.lock:
            edits = self.record(placement).edits
            old = [(key[0], edit.arguments) for key, edit in edits.items() if key[0] in _RESTYLES]
            if not any(len(part.elements) for _, (parts, _) in old for part in parts):
                return
            self.clear_colors(placement)
            self.restyle(placement, "set_presence", [WHOLE], Presence.PLAIN)
            for method, (parts, value) in old:
                if objects := [part for part in parts if not len(part.elements)]:
                    self.restyle(placement, method, objects, value)

    def update_geometry(self, placement: int, arrays: dict[str, Array]) -> None:
        with self._editing() as native:
            record = self.record(placement)
            assert isinstance(record.source, MeshSource)
            native.update_geometry(placement, arrays)
            record.source = record.source._replace(arrays=record.source.arrays | arrays)
            record.edits["update_geometry", -1] = Edit(self.revision, (record.source.arrays,))

    def changes_since(self, revision: int) -> Changes:
        """Every placement, with what has happened to it from that revision on."""
        with self.lock:
            records = {
                placement: replace(
                    record,
                    source=record.source if record.revision >= revision else None,
                    edits={
                        k: edit for k, edit in record.edits.items() if edit.revision >= revision
                    },
                )
                for placement, record in self.records.items()
            }
            return Changes(records, self._next_id)

    def __reduce__(self) -> tuple[Any, ...]:
        with self.lock:
            return State, (), (self.changes_since(0), self.revision)

    def __setstate__(self, state: tuple[Changes, int]) -> None:
        (self.records, self._next_id), self.revision = state


# A fork waits for the calls of other threads, whose half-done work the child could never finish.
_registry_lock = threading.RLock()
_states: weakref.WeakSet[State] = weakref.WeakSet()
_held: list[State] = []


def _before_fork() -> None:
    _registry_lock.acquire()
    for state in list(_states):
        state.lock.acquire()
        _held.append(state)


def _after_fork() -> None:
    while _held:
        _held.pop().lock.release()
    _registry_lock.release()


os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
