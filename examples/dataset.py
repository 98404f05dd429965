#!/usr/bin/env python3
"""Makes a small data set of three windmills, and draws one frame of it. It needs OpenCV.

python examples/dataset.py build/mills
"""

import sys
from pathlib import Path
from typing import Any

import cv2
import glpick
import numpy as np
from numpy.typing import NDArray

MILL = Path(__file__).with_name("windmill.glb")
K = np.array([[420, 0, 239.5], [0, 420, 179.5], [0, 0, 1]])


def frame(t: float) -> dict[str, Any]:
    return {
        # The camera looks along +Y, a little downward. Its own axes are OpenCV's.
        "camera_to_world": [[1, 0, 0, t], [0, -0.28, 0.96, -19], [0, -0.96, -0.28, 8]],
        "K": K,
        "distortion": [-0.2, 0.05, 0, 0],
        "assets": [
            {"file": MILL, "class": "mill", "time": t, "translation": [-3.5, 3, 0]},
            {"file": MILL, "class": "mill", "time": 2 * t, "translation": [7, 9, 0]},
            {"file": MILL, "class": "toy", "translation": [1 + 4 * t, -5, 0.5], "scale": 0.5},
        ],
    }


def make(folder: Path) -> None:
    glpick.make_dataset(
        folder,
        [frame(i / 10) for i in range(4)],
        size=(480, 360),
        world="z-up",
        layers=["color", "depth", "smooth_normal", "class", "amodal", "flow"],
    )


def draw_boxes(first: dict[str, Any]) -> NDArray[Any]:
    picture = np.array(cv2.imread(str(first["color"])))
    camera = first["opencv"]
    extrinsics = np.array(camera["world_to_camera"])
    for asset in first["assets"]:
        corners = np.array(asset["box_3d"]["corners"]) @ extrinsics[:3, :3].T + extrinsics[:3, 3]
        lens = np.array(camera["K"]), np.array(camera["distortion"])
        pixels = cv2.projectPoints(corners, np.zeros(3), np.zeros(3), *lens)[0][:, 0]
        ends = pixels.round().astype(int).tolist()
        for a, b in ((a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit):
            cv2.line(picture, ends[a], ends[b], (0, 200, 255), 1, cv2.LINE_AA)
    return picture


def draw(folder: Path) -> None:
    first = glpick.read_frame(folder, 0)
    seen = first["depth"][..., None] > 0
    palette = np.array([[90, 90, 90], [230, 150, 60], [60, 140, 240], [120, 200, 90]])
    nearness = np.clip(255 - 9 * (first["depth"] - 10), 0, 255).astype(np.uint8)
    layers = [
        cv2.applyColorMap(nearness, cv2.COLORMAP_VIRIDIS),
        127 + 127 * first["smooth_normal"][..., ::-1],
        palette[first["class"]],
        np.tensordot(first["amodal"], 0.7 * palette[1:], (0, 0)),
        np.dstack([128 + 14 * first["flow"], np.full(first["depth"].shape, 128)]),
    ]
    tiles = [draw_boxes(first), *(np.clip(seen * layer, 0, 255) for layer in layers)]
    sheet = np.vstack([np.hstack(tiles[:3]), np.hstack(tiles[3:])]).astype(np.uint8)
    cv2.imwrite(str(folder / "sheet.png"), sheet)
    for asset in first["assets"]:
        print(f"{asset['class']}: box {asset['box']}, {asset['visible_fraction']:.0%} visible")


if __name__ == "__main__":
    make(Path(sys.argv[1]))
    draw(Path(sys.argv[1]))
