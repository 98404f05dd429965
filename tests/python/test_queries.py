"""Rays, points and shapes, against brute force and against a cube's known answers."""

import glpick
import numpy as np
import pytest
from glpick import _batch
from numpy.testing import assert_allclose, assert_array_equal

DOWN = [0, 0, -1]


def brute_force(vertices, faces, origins, directions):
    """The distance from each ray to each triangle."""
    a, b, c = vertices[faces].transpose(1, 0, 2)
    unit = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    systems = np.stack(np.broadcast_arrays(b - a, c - a, -unit[:, None]), axis=-1)
    u, v, t = np.linalg.solve(systems, (origins[:, None] - a)[..., None])[..., 0].transpose(2, 0, 1)
    return np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0), t, np.inf)


@pytest.fixture(params=["whole", "in chunks"])
def chunking(request, monkeypatch):
    if request.param == "in chunks":
        monkeypatch.setattr(_batch.Rays, "first_chunk", 7)
        monkeypatch.setattr(_batch.Points, "first_chunk", 7)
        monkeypatch.setattr(_batch, "SMALLEST_CHUNK", 7)


def test_rays_agree_with_brute_force(scene, rng, chunking):
    vertices = rng.normal(size=(90, 3)).astype(np.float32)
    faces = np.arange(90).reshape(-1, 3)
    scene.add_mesh(vertices, faces)
    origins, directions = rng.normal(size=(2, 500, 3))
    expected = brute_force(vertices.astype(float), faces, origins, directions)
    counts = np.isfinite(expected).sum(axis=1)
    assert 100 < (counts > 0).sum() < 500

    hits = scene.cast(origins, directions)
    assert_allclose(hits.distance, expected.min(axis=1), rtol=1e-9)
    assert_array_equal(hits.element, np.where(counts > 0, expected.argmin(axis=1), -1))
    blended = np.einsum("ni,nij->nj", hits.barycentric, vertices[faces[hits.element]])
    assert_allclose(hits.position[hits.hit], blended[hits.hit], atol=1e-5)
    assert np.isnan(hits.position[~hits.hit]).all()
    assert_array_equal(scene.cast_any(origins, directions), counts > 0)
    assert_array_equal(scene.cast_count(origins, directions), counts)
    every = scene.cast_all(origins, directions)
    ordered = np.sort(expected, axis=1)
    assert_allclose(every.distance, ordered[np.isfinite(ordered)], rtol=1e-9)
    assert_array_equal(every.ray, np.nonzero(np.isfinite(ordered))[0])


def test_points_agree_with_the_distance_to_a_box(scene, box, rng, chunking):
    points = rng.uniform(-2, 2, (20, 30, 3))
    beyond = np.abs(points) - 1
    expected = np.linalg.norm(beyond.clip(0), axis=-1) + beyond.max(axis=-1).clip(None, 0)
    closest = scene.closest_point(points)
    assert_allclose(closest.distance, np.abs(expected), atol=1e-12)
    assert_allclose(np.linalg.norm(closest.position - points, axis=-1), closest.distance)
    assert_allclose(scene.signed_distance(points), expected, atol=1e-12)
    assert_array_equal(scene.contains(points), expected < 0)
    assert_allclose(scene.winding_number(points), expected < 0, atol=0.05)
    near = scene.closest_point(points, radius=0.3)
    assert_array_equal(near.hit, np.abs(expected) <= 0.3)
    assert np.isnan(near.position[~near.hit]).all()


def test_shapes_broadcast(scene, box):
    origins = np.array([[0, 0, 3], [0, 0, 5]])[:, None]
    hits = scene.cast(origins, [DOWN, [0, 0, 1], [0, 0, -9]], far=[[9], [3]])
    assert hits.distance.tolist() == [[2, np.inf, 2], [np.inf] * 3]
    assert hits.normal.shape == (2, 3, 3)
    one = scene.cast([0, 0, 3], DOWN)
    assert (one.shape, float(one.distance), one.normal.tolist()) == ((), 2, [0, 0, 1])
    assert scene.cast([0, 0, 3], DOWN, near=[2, 3, 5]).distance.tolist() == [2, 4, np.inf]


def test_empty_batches_and_scenes(scene):
    for nothing in ([], np.empty((0, 3))):
        assert scene.cast(nothing, DOWN).normal.shape == (0, 3)
        assert scene.cast_all(nothing, DOWN).offsets.tolist() == [0]
        assert scene.closest_point(nothing).position.shape == (0, 3)
    assert scene.cast([0, 0, 0], DOWN).distance == np.inf
    assert scene.cast_all([0, 0, 0], DOWN).offsets.tolist() == [0, 0]
    assert not scene.contains([0, 0, 0])
    assert scene.bounds() is None
    scene.add_mesh(np.empty((0, 3)), np.empty((0, 3), int))
    scene.add_mesh(np.eye(3), [])
    assert scene.closest_point([0, 0, 0]).distance == np.inf


def unaligned(array):
    records = np.zeros(len(array), [("pad", "u1"), ("xyz", array.dtype, 3)])
    records["xyz"] = array
    return records["xyz"]


LAYOUTS = {
    "fortran": np.asfortranarray,
    "reversed rows": lambda a: a[::-1].copy()[::-1],
    "reversed columns": lambda a: a[:, ::-1].copy()[:, ::-1],
    "interleaved": lambda a: np.hstack([a, a])[:, :3],
    "unaligned": unaligned,
    "read-only": lambda a: np.frombuffer(a.tobytes(), a.dtype).reshape(a.shape),
    "lists": np.ndarray.tolist,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_any_dtype_and_strides(cube, layout):
    origins = np.array([[2, 2, 9], [7, 2, 2], [9, 9, 9]])
    directions = np.array([[0, 0, -1], [-2, 0, 0], [1, 0, 0]])
    for dtype in ["f2", "f4", "f8", ">f8", "g", "i1", "u1", ">u2", "i4", "i8", "u8"]:
        scene = glpick.Scene()
        scene.add_mesh(layout((cube[0] + 2).astype(dtype)), layout(cube[1].astype(dtype)))
        hits = scene.cast(layout(origins.astype(dtype)), layout(directions.astype("f4")))
        assert hits.distance.tolist() == [6, 4, np.inf], dtype


def test_float64_keeps_millimetres_in_map_coordinates(scene, cube):
    place = np.array([500_000.123, 5_400_000.456, 300.789])
    scene.add_mesh(cube[0] * 0.01 + place, cube[1])
    assert_allclose(scene.cast(place + [0, 1, 0], [0, -1, 0]).distance, 0.99, atol=1e-8)
    assert_allclose(scene.signed_distance(place), -0.01, atol=1e-8)


def test_a_bad_ray_is_a_miss(scene, box):
    hits = scene.cast([[np.nan, 0, 3], [0, 0, 3], [0, 0, 3]], [DOWN, [0, 0, 0], DOWN])
    assert hits.distance.tolist() == [np.inf, np.inf, 2]
    assert hits.placement.tolist() == [-1, -1, box.id]


def test_a_ray_skips_the_surface_that_it_leaves(scene, box):
    first = scene.cast([[0.3, 0.1, 3], [0.2, 0.5, 4]], DOWN)
    assert scene.cast(first.position, DOWN).distance.tolist() == [0, 0]
    assert scene.cast(first.position, DOWN, leaving=first).distance.tolist() == [2, 2]
    one = scene.cast([0.3, 0.1, 3], DOWN)
    both_ways = scene.cast(one.position, [DOWN, [0, 0, 1]], leaving=one)
    assert both_ways.distance.tolist() == [2, np.inf]


def test_some_hits_go_on_alone(scene, cube):
    mesh = scene.add_mesh(*cube)
    origins = [[[0.3, 0.1, 3], [9, 9, 3]], [[9, 0, 3], [0.1, 0.4, 4]]]
    hits = scene.cast(origins, DOWN, attributes=["normal"])
    some, last = hits[hits.hit], hits[..., 1]
    assert some.distance.tolist() == [2, 3]
    assert scene.cast(some.position, DOWN, leaving=some).distance.tolist() == [2, 2]
    assert hits[1, 1].position == pytest.approx([0.1, 0.4, 1])
    mesh.move([5, 0, 0])
    assert last.normal.tolist() == [[0, 0, 0], [0, 0, 1]]
    with pytest.raises(RuntimeError, match="has changed"):
        _ = hits[0].position


def test_filters_and_rules(scene, cube):
    low = scene.add_mesh(*cube, sides="front")
    high = scene.add_mesh(cube[0] + [0, 0, 4], cube[1])
    high.set_layer_mask(2)
    assert scene[scene.cast([0, 0, 9], DOWN).placement] == high
    assert scene.cast([0, 0, 9], DOWN, only=low).distance == 8
    assert scene.cast([0, 0, 9], DOWN, layer_mask=1).distance == 8
    assert scene.cast([0, 0, 0], DOWN).back_face
    assert not scene.cast_any([0, 0, 0], DOWN, rules="sides")
    assert not scene.cast_any([0, 0, 0], DOWN, rules="picture")


def test_lines_and_points(scene):
    wire = scene.add_lines([[-1, 0, 0], [1, 0, 0]])
    cloud = scene.add_points([[5, 0, 0], [6, 0, 0]])
    origins = [[0, 0.05, 3], [6, 0.05, 3]]
    assert not scene.cast_any(origins, DOWN).any()
    assert scene.cast(origins, DOWN, radius=0.1).placement.tolist() == [wire.id, cloud.id]
    assert scene.closest_point([7, 0, 0]).element == 1


def test_overlaps(scene, box):
    assert not scene.overlap_sphere([0, 0, 2], 0.9)
    assert [each.placement for each in scene.overlap_sphere([0, 0, 2], 1.1)] == [box.id]
    (top,) = scene.overlap_capsule([0, 0, 5], [0, 0, 1.2], 0.3, elements=True)
    assert top.elements.tolist() == [10, 11]
    assert not scene.overlap_box([0, 0, 2], [2, 0.1, 0.1])
    assert scene.overlap_box([0, 0, 2], [2, 0.1, 0.1], [0, 0.5**0.5, 0, 0.5**0.5])


def test_attributes_are_never_of_a_later_pose(scene, box):
    hits = scene.cast([0, 0, 3], DOWN, attributes=["position"])
    box.move([0, 0, 1])
    assert hits.position.tolist() == [0, 0, 1]
    with pytest.raises(RuntimeError, match="has changed.*attributes=..normal"):
        _ = hits.normal


def test_threads_do_not_change_an_answer(scene, mill, rng):
    directions = rng.normal(size=(5000, 3))
    one, many = (scene.cast([0, 3, 4], directions, threads=count) for count in (1, None))
    assert one.hit.any()
    assert_array_equal(one.distance, many.distance)
    assert_array_equal(one.element, many.element)
