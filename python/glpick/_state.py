"""A native scene, its lock, and the record of edits from which it can be made again.

The record is what a pickle holds and what the drawing process is sent. It keeps only the last edit
of each thing, so it does not grow as a scene is animated.
"""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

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


class Edit(NamedTuple):
    revision: int
    arguments: tuple[Any, ...]


@dataclass
class Record:
    source: ModelSource | MeshSource | None  # None where the receiver has it already
    revision: int
    # By the native method and the node that it changes, in the order that they were made.
    edits: dict[tuple[str, int], Edit] = field(default_factory=dict)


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
