#!/usr/bin/env python3
"""Frames a second of glpick.make_dataset: here, and on Dask with one and two workers.

python bench/dataset.py MODEL.glb FRAMES LAYERS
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
import psutil
from distributed import Client, LocalCluster
from glpick.dataset_process import command_path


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


def cpu_seconds() -> float:
    """Of this process, the scheduler in it, the workers, and the glpick processes that have ended."""
    own = psutil.Process()
    return float(sum(sum(process.cpu_times()[:4]) for process in [own, *own.children(True)]))


def measure(
    model: Path, views: list[dict[str, Any]], layers: list[str], client: Client | None
) -> str:
    options = [] if client else ["--threads", "1"]
    with tempfile.TemporaryDirectory() as folder:
        start, cpu_start = time.perf_counter(), cpu_seconds()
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
        cost = (cpu_seconds() - cpu_start) / len(views)
        sizes = [
            sum(file.stat().st_size for file in frame.iterdir())
            for frame in Path(folder).glob("0*")
        ]
    return f"{rate:5.1f} frames a second, {cost * 1e3:.0f} ms of CPU and {np.mean(sizes) / 1e3:.0f} kB a frame, at most {max(sizes) / 1e3:.0f}"


def main(model: Path, count: int, layers: list[str]) -> None:
    os.environ["LP_NUM_THREADS"] = "0"  # Mesa's software renderer keeps to its worker's core
    views = orbit(model, count)
    print("here:      ", measure(model, views, layers, None), flush=True)
    with LocalCluster(n_workers=0, threads_per_worker=1, dashboard_address=None) as cluster:
        for workers in (1, 2):
            cluster.scale(workers)
            with Client(cluster) as client:
                client.wait_for_workers(workers)
                print(f"workers: {workers}:", measure(model, views, layers, client), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3].split(","))
