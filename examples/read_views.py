#!/usr/bin/env python3
"""Makes 100 views of a model with `glpick map`, and reads them into NumPy.

    examples/read_views.py build/glpick examples/windmill.glb build/views
"""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def look_at(eye: Floats, target: Floats) -> Floats:
    """A camera-to-world matrix in glTF's axes: the camera looks down -Z, with +Y up."""
    back = (eye - target) / np.linalg.norm(eye - target)
    right = np.cross([0, 1, 0], back)
    right /= np.linalg.norm(right)
    pose = np.eye(4)
    pose[:3] = np.column_stack([right, np.cross(back, right), back, eye])
    return pose


def write_views(path: Path, low: Floats, high: Floats, count: int) -> None:
    """A rising spiral around a box, a tenth of a second apart."""
    centre, radius = (low + high) / 2, np.linalg.norm(high - low)
    with path.open("w", encoding="utf-8") as file:
        for i in range(count):
            eye = centre + radius * np.array([np.sin(i / 5), 0.1 + 0.6 * i / count, np.cos(i / 5)])
            pose = look_at(eye, centre).tolist()
            print(json.dumps({"pose": pose, "fx": 150, "fy": 150, "cx": 80, "cy": 60, "time": i / 10}), file=file)


def points_of(frame: Path) -> Floats:
    """The world-space point of each pixel that hit something, from its depth and the camera."""
    camera = json.loads((frame / "map.json").read_text(encoding="utf-8"))["camera"]
    depth = np.load(frame / "depth.npy")
    rows, columns = np.nonzero(depth)
    x = (columns + 0.5 - camera["cx"]) / camera["fx"]
    y = (camera["cy"] - rows - 0.5) / camera["fy"]
    rays = np.column_stack([x, y, -np.ones_like(x)])
    pose = np.array(camera["pose"])
    return (rays * depth[rows, columns, None]) @ pose[:3, :3].T + pose[:3, 3]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("glpick", help="the program")
    parser.add_argument("model")
    parser.add_argument("folder", type=Path, help="where the maps go")
    args = parser.parse_args()

    info = json.loads(subprocess.check_output([args.glpick, "info", args.model, "--json"]))
    args.folder.mkdir(parents=True, exist_ok=True)
    views = args.folder / "views.jsonl"
    write_views(views, np.array(info["bounds"]["min"]), np.array(info["bounds"]["max"]), 100)
    options = ["--views", views, "--size", "160x120", "--layers", "object,depth", "--no-preview"]
    clip = ["--animation", "0"] if info["animations"] else []
    subprocess.run([args.glpick, "map", args.model, "-o", args.folder, *options, *clip], check=True)

    frames = sorted(path.parent for path in args.folder.glob("*/map.json"))
    objects = np.stack([np.load(frame / "object.npy") for frame in frames])
    print("object maps:", objects.shape, objects.dtype)
    cloud = np.concatenate([points_of(frame) for frame in frames])
    print(len(cloud), "points from", cloud.min(axis=0).round(2), "to", cloud.max(axis=0).round(2))

    table = json.loads((args.folder / "objects.json").read_text(encoding="utf-8"))["objects"]
    pixels = np.bincount(objects[objects >= 0], minlength=len(table))
    for number in np.argsort(-pixels)[:5]:
        print(f"{pixels[number]:8} pixels of {table[number]['name']!r}")


if __name__ == "__main__":
    main()
