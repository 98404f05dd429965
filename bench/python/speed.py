#!/usr/bin/env python3
"""Times the Python package beside its peers, in turns, by CPU time on one core."""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import fcpw
import glpick
import igl
import numpy as np
import open3d as o3d
import trimesh
from numpy.typing import NDArray
from trimesh.ray.ray_pyembree import RayMeshIntersector

Array = NDArray[Any]
Query = Callable[[], Array]
Contenders = dict[str, Callable[[], Query]]  # each takes the mesh in, and returns its query
FRAMES = 8


def bumpy_sphere(side: int = 500) -> tuple[Array, Array]:
    """Closed, with 2 * side * side triangles."""
    down, around = np.meshgrid(
        np.arange(1, side + 1) * np.pi / (side + 1),
        np.arange(side) * 2 * np.pi / side,
        indexing="ij",
    )
    radius = 0.5 + 0.02 * np.sin(17 * down) * np.sin(13 * around) * np.sin(down)
    unit = np.dstack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)])
    vertices = np.vstack([(radius[..., None] * unit).reshape(-1, 3), [0, 0.5, 0], [0, -0.5, 0]])
    here = np.arange(side * side).reshape(side, side)
    beside = np.roll(here, -1, axis=1)
    corners = [
        (here[:-1], beside[:-1], here[1:]),
        (beside[:-1], beside[1:], here[1:]),
        (beside[0], here[0], np.full(side, side * side)),
        (here[-1], beside[-1], np.full(side, side * side + 1)),
    ]
    faces = np.vstack([np.dstack(each).reshape(-1, 3) for each in corners])
    return vertices.astype(np.float32), faces.astype(np.uint32)


def rays_of(origins: Array, directions: Array) -> Array:
    """In Open3D's layout, which every contender reads."""
    directions = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    return np.hstack(np.broadcast_arrays(origins, directions)).astype(np.float32)


def fan(origin: Array, azimuths: Array, elevations: Array) -> Array:
    azimuth, elevation = (each.ravel() for each in np.meshgrid(azimuths, elevations))
    return rays_of(origin, np.column_stack([np.sin(azimuth), np.tan(elevation), -np.cos(azimuth)]))


def glpick_scene(vertices: Array, faces: Array) -> glpick.Scene:
    scene = glpick.Scene()
    scene.add_mesh(vertices, faces)
    return scene


def open3d_scene(vertices: Array, faces: Array) -> Any:
    scene = o3d.t.geometry.RaycastingScene(nthreads=1)
    scene.add_triangles(o3d.core.Tensor.from_numpy(vertices), o3d.core.Tensor.from_numpy(faces))
    return scene


def casters(vertices: Array, faces: Array, rays: Array) -> Contenders:
    def ours() -> Query:
        scene = glpick_scene(vertices, faces)
        return lambda: scene.cast(rays[:, :3], rays[:, 3:], threads=1).distance

    def open3d() -> Query:
        scene, tensor = open3d_scene(vertices, faces), o3d.core.Tensor.from_numpy(rays)
        return lambda: scene.cast_rays(tensor, nthreads=1)["t_hit"].numpy()

    def embreex() -> Query:
        caster = RayMeshIntersector(trimesh.Trimesh(vertices, faces, process=False))
        return lambda: caster.intersects_first(rays[:, :3], rays[:, 3:])

    return {"glpick": ours, "Open3D": open3d, "trimesh": embreex}


def measurers(vertices: Array, faces: Array, points: Array, signed: bool) -> Contenders:
    def ours() -> Query:
        scene = glpick_scene(vertices, faces)
        if signed:
            return lambda: scene.signed_distance(points, threads=1)
        return lambda: scene.closest_point(points, threads=1).distance

    def open3d() -> Query:
        scene, tensor = open3d_scene(vertices, faces), o3d.core.Tensor.from_numpy(points)
        query = scene.compute_signed_distance if signed else scene.compute_distance
        return lambda: query(tensor, nthreads=1).numpy()

    def with_fcpw() -> Query:
        scene = fcpw.scene_3D()
        scene.set_object_count(1)
        scene.set_object_vertices(np.asfortranarray(vertices), 0)
        scene.set_object_triangles(np.asfortranarray(faces, np.int32), 0)
        scene.build(fcpw.aggregate_type.bvh_surface_area, True)
        columns, radii = np.asfortranarray(points), np.full(len(points), np.inf, np.float32)

        def query() -> Array:
            found = fcpw.interaction_3D_list()
            scene.find_closest_points(columns, radii, found)
            return np.array([each.d for each in found])

        return query

    def libigl() -> Query:
        v, f, p = vertices.astype(float), faces.astype(np.int64), points.astype(float)
        if signed:  # it builds its trees in each call
            kind = igl.SignedDistanceType.SIGNED_DISTANCE_TYPE_PSEUDONORMAL
            return lambda: igl.signed_distance(p, v, f, kind)[0]
        tree = igl.AABB()
        tree.init(v, f)
        return lambda: np.sqrt(tree.squared_distance(v, f, p)[0])

    contenders = {"glpick": ours, "Open3D": open3d, "libigl": libigl}
    return contenders if signed else {**contenders, "FCPW": with_fcpw}


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def check(name: str, ours: Array, theirs: Array, size: float = 1) -> None:
    """trimesh's quickest call gives only the face that was hit."""
    same = (
        np.isfinite(ours) == (theirs >= 0)
        if name == "trimesh"
        else np.isclose(ours, theirs, 0, 1e-4 * size)
    )
    if same.mean() < 0.999:
        raise SystemExit(f"{name} disagrees with glpick on {1 - same.mean():.2%} of the answers")


def row(title: str, seconds: dict[str, float]) -> str:
    ours = seconds.pop("glpick")
    peers = ", ".join(f"{name} {1000 * s:.0f} ({s / ours:.2f}x)" for name, s in seconds.items())
    return f"| {title} | {1000 * ours:.0f} | {peers} |"


def race(title: str, contenders: Contenders, rounds: int) -> Iterator[str]:
    queries, first, again, answers = {}, {}, {}, {}
    for name, make in contenders.items():
        making, queries[name] = timed(make)
        asking, answers[name] = timed(queries[name])
        first[name] = making + asking
        check(name, answers["glpick"], answers[name])
    for _ in range(rounds):
        for name, query in queries.items():
            again[name] = min(again.get(name, np.inf), timed(query)[0])
    yield row(title, again)
    yield row("The same, with the build", first)


def skinned_lidar(path: Path) -> str:
    """Open3D is handed each frame's posed vertices for free."""
    scene = glpick.Scene()
    model = scene.load(path)
    model.pose(0)
    low, high = model.bounds()
    size = np.linalg.norm(high - low)
    half_angles = np.arctan(0.6 * (high - low) / size)
    azimuths, elevations = (np.linspace(-a, a, n) for a, n in zip(half_angles, (400, 250)))
    rays = fan((low + high) / 2 + [0, 0, size], azimuths, elevations)
    tensor = o3d.core.Tensor.from_numpy(rays)

    def ours(at: float) -> Array:
        model.pose(0, at)
        return scene.cast(rays[:, :3], rays[:, 3:], threads=1).distance

    times: dict[str, list[float]] = {"glpick": [], "Open3D": []}
    for at in np.linspace(0, model.model.durations[0], FRAMES + 1, endpoint=False):
        seconds, distances = timed(lambda at=at: ours(at))
        times["glpick"].append(seconds)
        vertices, faces = model.posed_mesh()
        mesh = vertices.astype(np.float32), faces.astype(np.uint32)
        seconds, hits = timed(lambda mesh=mesh: open3d_scene(*mesh).cast_rays(tensor, nthreads=1))
        times["Open3D"].append(seconds)
        check("Open3D", distances, hits["t_hit"].numpy(), size)
    title = f"A new pose and 100,000 rays: {path.stem}, {len(faces):,} triangles"
    return row(title, {name: float(np.median(each[1:])) for name, each in times.items()})


def rows(figures: list[str], files: list[Path], rounds: int) -> Iterator[str]:
    mesh, rng = bumpy_sphere(), np.random.default_rng(1)
    if "rays" in figures:
        scattered = rays_of(rng.uniform(-0.75, 0.75, (10**6, 3)), rng.normal(size=(10**6, 3)))
        yield from race("A million random rays", casters(*mesh, scattered), rounds)
        turn = np.linspace(-np.pi, np.pi, 4000, endpoint=False)
        lidar = fan(np.array([0.1, 0.05, 0.2]), turn, np.linspace(-0.5, 0.5, 250))
        yield from race("A million lidar rays", casters(*mesh, lidar), rounds)
    if "points" in figures:
        points = rng.uniform(-0.75, 0.75, (100_000, 3)).astype(np.float32)
        yield from race("100,000 closest points", measurers(*mesh, points, False), rounds)
        yield from race("100,000 signed distances", measurers(*mesh, points, True), rounds)
    if "poses" in figures:
        yield from map(skinned_lidar, files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="skinned and animated glTF files")
    parser.add_argument("--figure", action="append", choices=["rays", "points", "poses"])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("| Work | glpick, ms | Peers, ms (against glpick) |\n|---|---|---|")
    for line in rows(options.figure or ["rays", "points", "poses"], options.files, options.rounds):
        print(line, flush=True)


if __name__ == "__main__":
    main()
