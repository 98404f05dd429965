"""Draws in a process of its own, which keeps a copy of each scene and is sent what has changed.

A GL context belongs to one thread, its driver's threads do not survive a fork, and a draw cannot be
interrupted. A process has none of those limits, and a driver that crashes takes only that with it.
"""

from __future__ import annotations

import atexit
import itertools
import os
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._camera import Camera, native_camera
from ._errors import DeviceError
from ._state import Changes, State, replay


class Picture(NamedTuple):
    camera: Camera
    environment: Path | None
    options: tuple[Any, ...]  # of the native draw


class Request(NamedTuple):
    scene: int
    live_scenes: set[int]
    changes: Changes
    picture: Picture


class _Copy:
    """A scene in the drawing process."""

    def __init__(self) -> None:
        self.scene = _native.Scene()
        self.renderer = _native.Renderer(self.scene)
        self.placements: set[int] = set()
        self.environment: bytes | None = None

    def update(self, changes: Changes) -> None:
        for placement in self.placements - changes.records.keys():
            self.scene.remove(placement)
        self.placements = set(changes.records)
        replay(self.scene, changes)

    def draw(self, picture: Picture) -> NDArray[np.uint8]:
        environment = picture.environment.read_bytes() if picture.environment else None
        if environment != self.environment:
            self.renderer.set_environment(environment)
            self.environment = environment
        pixels = np.empty((picture.camera.height, picture.camera.width, 4), np.uint8)
        self.renderer.draw(native_camera(picture.camera), pixels, *picture.options)
        return pixels


def serve() -> None:
    connection: Connection[Any, Request] = Connection(0)
    copies: dict[int, _Copy] = {}
    with suppress(EOFError, ConnectionError):
        while True:
            request = connection.recv()
            copies = {key: copy for key, copy in copies.items() if key in request.live_scenes}
            reply: NDArray[np.uint8] | Exception
            try:
                if request.scene not in copies:
                    copies[request.scene] = _Copy()
                copies[request.scene].update(request.changes)
                reply = copies[request.scene].draw(request.picture)
            except Exception as error:
                reply = error
            connection.send(reply)


@dataclass
class _Sent:
    scene: int
    revision: int = 0


class _Process:
    def __init__(self) -> None:
        path = [str(folder) for folder in sys.path]
        start = f"import sys; sys.path[:] = {path!a}; from {__name__} import serve; serve()"
        self.connection, theirs = Pipe()
        with theirs:
            # In a session of its own it is spared the terminal's Ctrl+C. It ends with its input.
            self.child = subprocess.Popen(
                [sys.executable, "-c", start], stdin=theirs.fileno(), start_new_session=True
            )
        self.sent: weakref.WeakKeyDictionary[State, _Sent] = weakref.WeakKeyDictionary()
        self.numbers = itertools.count()

    def draw(self, state: State, picture: Picture) -> NDArray[np.uint8] | Exception:
        sent = self.sent.setdefault(state, _Sent(next(self.numbers)))
        with state.lock:
            changes, sent.revision = state.changes_since(sent.revision), state.revision
        live_scenes = {each.scene for each in self.sent.values()}
        self.connection.send(Request(sent.scene, live_scenes, changes, picture))
        reply: NDArray[np.uint8] | Exception = self.connection.recv()
        if isinstance(reply, Exception):
            del self.sent[state]  # its copy may be half made
        return reply

    def end(self) -> int:
        self.child.kill()
        self.connection.close()
        return self.child.wait()


_lock = threading.Lock()
_process: _Process | None = None


def draw(state: State, picture: Picture) -> NDArray[np.uint8]:
    global _process
    with _lock:
        _process = _process or _Process()
        try:
            reply = _process.draw(state, picture)
        except BaseException as error:
            process, _process = _process, None
            status = process.end()
            if isinstance(error, EOFError | OSError):
                raise DeviceError(f"the drawing process ended with status {status}") from None
            raise
    if isinstance(reply, Exception):
        raise reply
    return reply


def _end() -> None:
    if _process:
        _process.end()


def _forget_parents() -> None:
    global _lock, _process
    if _process:
        _process.connection.close()
        _process.child.returncode = 0  # it is not this process's to wait for
    _lock, _process = threading.Lock(), None


atexit.register(_end)
os.register_at_fork(after_in_child=_forget_parents)
