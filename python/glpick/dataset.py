"""Labelled data sets. `glpick map --dataset` makes every file, here or on a Dask cluster."""

from __future__ import annotations

import json
import os
import struct
import sys
import time
import warnings
import zlib
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_json
from .dataset_process import DatasetError, Job, MapProcess

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["DatasetError", "make_dataset", "read_frame"]

StrPath = str | os.PathLike[str]


def make_dataset(
    folder: StrPath,
    frames: Iterable[Mapping[str, Any]] | StrPath,
    *,
    models: Sequence[StrPath] | StrPath = (),
    layers: Sequence[str] = ("color", "depth", "placement"),
    size: tuple[int, int] | None = None,
    world: Literal["y-up", "z-up"] | None = None,
    classes: Sequence[str] | None = None,
    options: Sequence[StrPath | float] = (),
    resume: bool = False,
    client: Client | None = None,
    progress: bool = True,
) -> Path:
    """Writes a folder for each frame and `annotations.json`, and returns the data set's folder.

    Args:
        folder: Where the data set goes. Another run that is there is replaced.
        frames: A dict for each frame, with the keys of a view and NumPy arrays where they suit; or
            the path of a views file, a NeRF `transforms.json` or a COLMAP model's folder.
        models: glTF files that are in every frame, beside the frames' own `assets`.
        layers: The layers to write.
        size: The width and height of the frames that give none.
        world: Which way is up. It is "y-up" unless the frames are NeRF's.
        classes: Every class, in the order of their ids from 1. By default they are sorted.
        options: More arguments of `glpick map`, such as `["--environment", "sky.hdr"]`.
        resume: Keep the whole frames that are there, and refuse a folder with another run.
        client: Make the frames on this cluster, whose workers must see the same files.
        progress: Show a bar on standard error.

    Raises:
        DatasetError: For a frame, file or option that cannot be used.
    """
    arguments = [_absolute(model) for model in _as_list(models)]
    arguments += [
        "--dataset",
        "--output",
        _absolute(folder),
        "--layers",
        ",".join(_as_list(layers)),
    ]
    if size is not None:
        arguments += ["--size", "x".join(map(str, size))]
    if world is not None:
        arguments += ["--world", world]
    if classes is not None:
        names = [str(name) for name in _as_list(classes)]
        if split := [name for name in names if "," in name]:
            raise DatasetError(f"a name in classes cannot hold a comma, as {split[0]!r} does")
        arguments += [f"--classes={','.join(names)}"]
    arguments += [
        _absolute(word) if isinstance(word, os.PathLike) else str(word) for word in options
    ]
    if isinstance(frames, str | os.PathLike):
        job = Job((*arguments, "--views", _absolute(frames)), None)
    else:
        job = Job(tuple(arguments), _encode_views(frames))

    if client is None:
        steps = _make_frames_here(job, resume)
    else:
        from .dataset_dask import make_frames

        steps = make_frames(client, job, resume)
    warned: set[str] = set()
    with closing(steps), closing(_ProgressBar()) as bar:
        for done, total, messages in steps:
            for message in messages:
                if message not in warned:
                    warned.add(message)
                    warnings.warn(message, stacklevel=2)
            if progress:
                bar.show(done, total)
    return Path(folder)


def read_frame(folder: StrPath, frame: int) -> dict[str, Any]:
    """A frame's `map.json`, with each layer as an array under its name.

    `color` is the path of a PNG, for the image library of your choice.
    """
    place = Path(folder, f"{frame:06}")
    summary: dict[str, Any] = json.loads((place / "map.json").read_text(encoding="utf-8"))
    for path in (place / name for name in summary["files"]):
        if path.suffix == ".npz":
            with np.load(path) as archive:
                summary[path.stem] = archive[path.stem]
        elif path.suffix == ".npy":
            summary[path.stem] = np.load(path)
        else:
            summary[path.stem] = _read_tiff(path) if path.suffix == ".tiff" else path
    return summary


def _as_list(items: Any) -> list[Any]:
    return [items] if isinstance(items, str | os.PathLike) else list(items)


def _absolute(path: StrPath) -> str:
    """A worker's current folder is not the caller's."""
    return os.path.abspath(path)


def _encode_views(frames: Iterable[Mapping[str, Any]]) -> bytes:
    packer, parts = zlib.compressobj(1), []
    for index, frame in enumerate(frames):
        if not isinstance(frame, Mapping):
            raise TypeError(f"frame {index} is a {type(frame).__name__}, not a dict")
        view = dict(frame)
        if isinstance(view.get("assets"), list | tuple):
            view["assets"] = [_with_absolute_file(asset) for asset in view["assets"]]
        parts.append(packer.compress(f"{json.dumps(view, default=as_json)}\n".encode()))
    return b"".join([*parts, packer.flush()])


def _with_absolute_file(asset: object) -> object:
    if isinstance(asset, Mapping) and isinstance(asset.get("file"), str | os.PathLike):
        return {**asset, "file": _absolute(asset["file"])}
    return asset


def _make_frames_here(job: Job, resume: bool) -> Generator[tuple[int, int, list[str]], None, None]:
    with closing(MapProcess(job, resume=resume)) as process:
        total = process.frame_count
        for frame in range(total):
            yield frame, total, process.take_warnings()
            process.make(frame)
        process.finish()
        yield total, total, process.take_warnings()


class _ProgressBar:
    """One line that is drawn again in a terminal or a notebook, and a line now and then in a log."""

    WIDTH = 30

    def __init__(self) -> None:
        self._redraws = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._started = self._drawn_at = time.monotonic()
        self._drawn = -1

    def show(self, done: int, total: int) -> None:
        now = time.monotonic()
        pause = 0.1 if self._redraws else 2
        if done == self._drawn or (done < total and now - self._drawn_at < pause):
            return
        self._drawn, self._drawn_at = done, now
        spent = now - self._started
        text = f"[{'#' * (self.WIDTH * done // total):-<{self.WIDTH}}] {done}/{total} frames"
        if done == total:
            text += f", in {spent:.1f} s"
        elif done:
            text += f", {spent / done * (total - done):.0f} s left"
        sys.stderr.write(f"\r{text:<76}" if self._redraws else f"{text}\n")
        sys.stderr.flush()

    def close(self) -> None:
        if self._redraws and self._drawn >= 0:
            sys.stderr.write("\n")


def _read_tiff(path: Path) -> NDArray[np.float32]:
    """Only glpick's own kind: one deflated strip of floats, with the floating-point predictor."""
    data = path.read_bytes()
    (count,) = struct.unpack_from("<H", data, 8)
    tags = dict(struct.iter_unpack("<H6xI", data[10 : 10 + 12 * count]))
    width, height, start = tags[256], tags[257], tags[273]
    differences = np.frombuffer(zlib.decompress(data[start:]), np.uint8).reshape(height, 4 * width)
    planes = np.cumsum(differences, axis=1, dtype=np.uint8).reshape(height, 4, width)
    return planes.transpose(0, 2, 1).copy().view(">f4")[..., 0].astype(np.float32)
