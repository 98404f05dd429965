#!/usr/bin/env python3
"""Frames a second of glpick.make_dataset: here, and on Dask with one and two workers.

python bench/dataset.py MODEL.glb [FRAMES]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import glpick
import numpy as np
from distributed import Client, LocalCluster
from glpick.dataset_process import command_path

LAYER_SETS = (["depth", "placement"], ["color", "depth", "placement"])


def orbit(model: Path, count: int) -> list[dict[str, Any]]:
    """Views from all around, near enough that the model fills most of the frame."""
    bounds = json.loads(subprocess.check_output([command_path(), "info", model, "--json"]))[
        "bounds"
    ]
    low, high = np.array(bounds["min"]), np.array(bounds["max"])
    centre, distance = (low + high) / 2, 0.6 * np.linalg.norm(high - low)
    views = []
    for angle in np.linspace(0, 2 * np.pi, count, endpoint=False):
        back = np.array([0.9 * np.sin(angle), 0.19**0.5, 0.9 * np.cos(angle)])
        right = np.array([np.cos(angle), 0, -np.sin(angle)])
        pose = np.column_stack([right, np.cross(back, right), back, centre + distance * back])
        views.append({"pose": pose, "fx": 600, "width": 640, "height": 480})
    return views


def measure(
    model: Path, views: list[dict[str, Any]], layers: list[str], client: Client | None
) -> str:
    options = [] if client else ["--threads", "1"]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        glpick.make_dataset(
            folder,
            views,
            models=model,
            layers=layers,
            options=options,
            client=client,
            progress=False,
        )
        rate = len(views) / (time.perf_counter() - start)
        sizes = [
            sum(file.stat().st_size for file in frame.iterdir())
            for frame in Path(folder).glob("0*")
        ]
    return f"{rate:5.1f} frames a second, {np.mean(sizes) / 1e3:.0f} kB a frame, at most {max(sizes) / 1e3:.0f}"


def main(model: Path, count: int) -> None:
    os.environ["LP_NUM_THREADS"] = "0"  # Mesa's software renderer keeps to its worker's core
    views = orbit(model, count)
    for layers in LAYER_SETS:
        print(f"here       {','.join(layers):22}", measure(model, views, layers, None))
    for workers in (1, 2):
        cluster = LocalCluster(n_workers=workers, threads_per_worker=1, dashboard_address=None)
        with cluster, Client(cluster) as client:
            for layers in LAYER_SETS:
                print(
                    f"workers: {workers} {','.join(layers):22}",
                    measure(model, views, layers, client),
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 200)
