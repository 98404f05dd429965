"""Cameras, picks, regions, maps and pictures."""

import io
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import glpick
import numpy as np
import pytest
import trimesh
from glpick import _render
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

FRONT = glpick.Camera.look_at([0, 0, 6], [0, 0, 0], size=(48, 32))


def shown(picture):
    return picture[..., 3] > 127


def test_opencv_camera(rng):
    K = np.array([[100, 0, 30], [0, 90, 20], [0, 0, 1]])
    extrinsics = trimesh.transformations.euler_matrix(0.1, 0.2, 0.3)
    extrinsics[:3, 3] = 1, 2, 9
    points = rng.normal(size=(5, 3))
    image = (points @ extrinsics[:3, :3].T + extrinsics[:3, 3]) @ K.T
    for given in (
        {"world_to_camera": extrinsics[:3]},
        {"camera_to_world": np.linalg.inv(extrinsics)},
    ):
        camera = glpick.Camera.from_opencv(K, (64, 48), **given)
        assert_allclose(camera.project(points) - 0.5, image[:, :2] / image[:, 2:])
    assert np.isnan(camera.project(np.subtract(camera.eye, camera.forward))).all()


def test_map_pick_and_rays_agree(scene, mill):
    mill.pose(time=1)
    camera = mill.camera("Postcard", (80, 60))
    layers = scene.map(camera, ["node", "position", "depth", "smooth_normal", "uv", "barycentric"])
    hits = scene.cast(*camera.rays(), rules="picture")
    assert_array_equal(layers["node"], hits.node)
    assert_allclose(layers["position"][hits.hit], hits.position[hits.hit], atol=1e-5)
    for name in ("smooth_normal", "uv", "barycentric"):
        assert_allclose(layers[name], getattr(hits, name), atol=1e-5)
    hit = scene.pick(camera, (36.5, 32.5))
    assert (hit.name, hit.node) == ("tower", layers["node"][32, 36])
    assert_allclose(hit.position, layers["position"][32, 36])
    assert scene.pick_all(camera, (36.5, 32.5))[0] == hit
    assert scene.pick(camera, (0, 0)) is None


def test_regions(scene, box, cube):
    behind = scene.add_mesh(cube[0] / 4 - [0, 0, 3], cube[1])
    middle = (20, 12), (28, 20)
    assert [each.placement for each in scene.select_rect(FRONT, *middle)] == [box.id]
    enclosed = scene.select_rect(FRONT, *middle, through=True, inside=True)
    assert [each.placement for each in enclosed] == [behind.id]
    (front,) = scene.select_lasso(FRONT, [(20, 12), (28, 12), (24, 20)], elements=True)
    assert front.elements.tolist() == [10, 11]


def test_the_picture_follows_every_edit(scene, box, cube):
    def check():
        seen = scene.map(FRONT)["placement"] >= 0
        assert (shown(scene.render(FRONT, samples=1)) != seen).sum() <= 2
        return seen.sum()

    areas = [check()]
    edits = [
        lambda: box.move([0, 0, 2]),
        lambda: box.set_vertices(cube[0] / 4),
        lambda: scene.add_mesh(*cube).remove(),
        lambda: scene.add_mesh(*cube).move([2, 0, -2]),
        box.hide,
        box.show,
        box.remove,
    ]
    for edit in edits:
        edit()
        areas.append(check())
    assert np.count_nonzero(np.diff(areas)) == len(edits) - 1


def test_colours_and_textures(scene):
    square = trimesh.Trimesh(
        [[-2, -2, 0], [2, -2, 0], [2, 2, 0], [-2, 2, 0]], [[0, 1, 2], [0, 2, 3]]
    )
    square.visual.vertex_colors = [0, 255, 0, 255]
    plain = scene.add_trimesh(square)
    picture = scene.render(FRONT, background="#ff8000")
    assert picture[0, 0].tolist() == [255, 128, 0, 255]
    assert picture[16, 24, :3].argmax() == 1
    plain.remove()
    red_above_blue = Image.fromarray(np.uint8([[[255, 0, 0]]] * 4 + [[[0, 0, 255]]] * 4))
    square.visual = trimesh.visual.TextureVisuals(
        square.vertices[:, :2] / 4 + 0.5, image=red_above_blue
    )
    scene.add_trimesh(square)
    assert scene.render(FRONT)[[10, 22], 24, :3].argmax(axis=1).tolist() == [0, 2]


def test_drawing_goes_on_after_a_fault(scene, box, tmp_path):
    first = scene.render(FRONT)
    (tmp_path / "sky.hdr").write_text("not a sky")
    with pytest.raises(ValueError, match="(?i)hdr|radiance"):
        scene.render(FRONT, environment=tmp_path / "sky.hdr")
    assert_array_equal(scene.render(FRONT), first)
    _render._process.child.kill()
    with pytest.raises(glpick.DeviceError, match="ended"):
        scene.render(FRONT)
    assert_array_equal(scene.render(FRONT), first)


def test_jupyter_shows_a_picture(scene):
    assert not shown(np.array(Image.open(io.BytesIO(scene._repr_png_())))).any()
    scene.add_mesh(np.eye(3), color="#ff0000")
    picture = np.array(Image.open(io.BytesIO(scene._repr_png_())))
    red, green, _, _ = picture[shown(picture)].mean(axis=0)
    assert red > 2 * green


def test_jupyter_shows_shapes_without_a_driver():
    program = (
        "import glpick, numpy, sys; s = glpick.Scene(); s.add_mesh(numpy.eye(3), color='#ff0000');"
    )
    program += "sys.stdout.buffer.write(s._repr_png_())"
    no_driver = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}
    png = subprocess.check_output([sys.executable, "-c", program], env=no_driver)
    picture = np.array(Image.open(io.BytesIO(png)))
    red, green, _, _ = picture[shown(picture)].mean(axis=0)
    assert red == green > 0


def test_the_lidar_example(tmp_path, capsys):
    root = Path(__file__).parents[2]
    runpy.run_path(str(root / "examples/lidar.py"))["main"](tmp_path / "lidar.png")
    assert capsys.readouterr().out in (root / "docs/python.md").read_text()
    assert np.array(Image.open(tmp_path / "lidar.png")).std() > 10


def test_the_manuals_code(monkeypatch):
    root = Path(__file__).parents[2]
    monkeypatch.chdir(root)
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.S)
    assert blocks
    exec("".join(blocks), {})


def test_features_and_properties(scene, sheet_file):
    document = json.loads(sheet_file.read_text())
    sets = {"featureIds": [{"propertyTable": 0}]}
    document["meshes"][0]["primitives"][0]["extensions"] = {"EXT_mesh_features": sets}
    column = {"x": {"type": "SCALAR", "componentType": "FLOAT32", "offset": 2}}
    document["extensions"] = {
        "EXT_structural_metadata": {
            "schema": {"classes": {"c": {"properties": column}}},
            "propertyTables": [{"class": "c", "count": 3, "properties": {"x": {"values": 0}}}],
        }
    }
    sheet_file.write_text(json.dumps(document))
    sheet = scene.load(sheet_file)
    above = glpick.Camera.look_at([0.8, 0.1, 6], [0.8, 0.1, 0], size=(48, 32))
    hit = scene.pick(above, (24, 16))
    assert (hit.features, hit.properties) == ((glpick.Feature(0, 1, None, 0, {"x": 2}),), None)
    sheet.set_properties({"blätter": {"id": 2**63 + 1}})
    assert scene.pick(above, (24, 16)).properties == {"id": 2**63 + 1}
