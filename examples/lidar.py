#!/usr/bin/env python3
"""Scans a turning windmill with a lidar, and draws the points by their range. It needs Pillow.

python examples/lidar.py build/lidar.png
"""

import sys
from pathlib import Path

import glpick
import numpy as np
from PIL import Image


def main(output: Path) -> None:
    scene = glpick.Scene()
    mill = scene.load(Path(__file__).with_name("windmill.glb"))
    corners = [[-12, -0.9, -9], [-12, -0.9, 12], [12, -0.9, 12], [12, -0.9, -9]]
    scene.add_mesh(corners, [[0, 1, 2], [0, 2, 3]], color="#c9ced6")

    # 96 beams, each fired 1,024 times in a turn.
    sensor = np.array([3.5, 3.2, 7])
    azimuth, elevation = np.meshgrid(np.arange(1024) * 2 * np.pi / 1024, np.linspace(-0.8, 0.6, 96))
    directions = np.dstack([np.sin(azimuth), np.tan(elevation), np.cos(azimuth)])

    for time in (0, 0.5, 1):
        mill.pose("Breeze", time)
        hits = scene.cast(sensor, directions, far=30, rules="picture")
        on_sail = (hits.placement == mill.id) & (hits.node == mill.model.nodes.index("sail 1"))
        print(f"{time:.1f} s: {hits.hit.sum()} returns, {on_sail.sum()} from the first sail")

    ranges = hits.distance[hits.hit]
    ramp = np.array([[255, 225, 90], [250, 120, 70], [200, 70, 170], [80, 130, 255]])
    colors = np.column_stack([np.interp(ranges, [5, 7.5, 10, 14], channel) for channel in ramp.T])
    scan = glpick.Scene()
    scan.add_points(hits.position[hits.hit], colors=colors.astype(np.uint8))
    scan.add_lines([sensor, [3.5, -0.9, 7]], color="#ffffff")

    camera = glpick.Camera.look_at([-6, 9, 19], [0.6, 1.8, 1], size=(560, 420), fov=36)
    left = scene.render(camera, background="#eef2f6")
    right = scan.render(camera, background="#12151c", point_size=1.5)
    Image.fromarray(np.hstack([left, right])).convert("RGB").save(output)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
