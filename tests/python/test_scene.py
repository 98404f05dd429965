"""Adding, editing and removing, and what bad input raises."""

import json

import glpick
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from trimesh.path.entities import Line

DOWN = [0, 0, -1]


def height(scene, x=0.2, y=0.2):
    return np.round(10 - scene.cast([x, y, 10], DOWN).distance, 9)


def test_move_hide_and_remove(scene, box):
    box.move(np.diag([1, 1, 3, 1]))
    assert height(scene) == 3
    box.move([0, 0, 2])
    assert height(scene) == 5
    assert box.transform()[2].tolist() == [0, 0, 3, 2]
    assert box.bounds().tolist() == [[-1, -1, -1], [1, 1, 5]]
    assert box.posed_vertices()[:, 2].max() == 5
    box.hide()
    assert height(scene) == -np.inf
    box.show()
    assert (height(scene), list(scene)) == (5, [box])
    box.remove()
    assert (height(scene), list(scene)) == (-np.inf, [])
    for use in (box.remove, box.hide, box.bounds, lambda: box.set_vertices(np.eye(3))):
        with pytest.raises(ValueError, match="removed"):
            use()


def test_new_vertices(scene, box, cube):
    moved = cube[0] * 2
    box.set_vertices(moved)
    moved[:] = 0
    assert height(scene) == 2
    with pytest.raises(ValueError, match="8 vertices, not 3.*faces"):
        box.set_vertices(np.eye(3))
    assert height(scene) == 2
    box.set_vertices([[0, 0, 4], [1, 0, 4], [0, 1, 4]], [[0, 1, 2]])
    assert scene.cast_count([0.2, 0.2, 10], DOWN) == 1
    assert height(scene) == 4


def test_posed_triangles_are_those_that_rays_hit(scene, mill, rng):
    rest = mill.posed_vertices("tree")
    mill.pose("Breeze", 1.3)
    assert np.abs(mill.posed_vertices("tree") - rest).max() > 0.1
    mill.move([1, 2, 3])
    baked = glpick.Scene()
    baked.add_mesh(*mill.posed_mesh())
    origins = rng.uniform([-4, 2, 20], [6, 8, 20], (3000, 3))
    hits = scene.cast(origins, DOWN)
    assert {"tree", "fence", "sail 1"} <= {mill.model.nodes[node] for node in hits.node[hits.hit]}
    assert_allclose(baked.cast(origins, DOWN).distance, hits.distance, atol=1e-3)


def test_nodes(mill):
    mill.pose(time=2)
    turned = mill.transform("rotor")
    mill.move(np.eye(4), "rotor")
    mill.pose(0, 2)
    assert_array_equal(mill.transform("rotor"), np.eye(4))
    mill.reset("rotor")
    assert_array_equal(mill.transform("rotor"), turned)
    mill.pose()
    assert not np.allclose(mill.transform("rotor"), turned)
    mill.move([0, 50, 0], "crate", space="world")
    assert mill.bounds()[1, 1] == 51
    mill.hide("crate")
    assert mill.bounds()[1, 1] < 10
    assert (mill.model.clips, mill.model.durations) == (("Breeze",), (8,))


def test_morph_weights_names_and_extras(scene, sheet_file):
    model = glpick.Model(sheet_file)
    first, second = scene.load(model), scene.load(model, transform=np.eye(4)[:3])
    second.move([5, 0, 0])
    first.set_weights([0.5], "blätter")
    assert (height(scene), height(scene, 5.2)) == (0.5, 0)
    assert first.posed_vertices().tolist() == [[0, 0, 0.5], [1, 0, 0.5], [0, 1, 0.5]]
    assert model.json("/nodes/0/extras") == {"id": 2**60 + 1}
    assert model.json("/nowhere") is None
    assert glpick.Model(sheet_file.read_bytes(), root=sheet_file.parent).nodes == ("blätter",)


def test_faults_in_files(scene, sheet_file, tmp_path):
    with pytest.raises(FileNotFoundError):
        scene.load(tmp_path / "none.glb")
    with pytest.raises(glpick.ModelError):
        scene.load(b"<html>")
    document = json.loads(sheet_file.read_text())
    sheet_file.write_text(json.dumps({**document, "nodes": [{"mesh": 7}]}))
    with pytest.raises(glpick.ModelError, match="sheet.gltf") as caught:
        scene.load(sheet_file)
    assert caught.value.where == "/nodes/0/mesh"
    document["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = 9
    sheet_file.write_text(json.dumps(document))
    with pytest.warns(glpick.ModelWarning, match="NORMAL"):
        scene.load(sheet_file)
    (tmp_path / "my data.bin").unlink()
    with pytest.raises(OSError, match="data.bin"):
        scene.load(sheet_file)


def test_trimesh(scene):
    ball = trimesh.creation.icosphere(2)
    mesh = scene.add_trimesh(ball)
    hit = scene.cast([0.1, 0.2, 5], DOWN)
    assert_allclose(hit.normal, ball.face_normals[hit.element], atol=1e-6)
    mesh.remove()

    theirs = trimesh.Scene()
    lift = trimesh.transformations.translation_matrix([0, 0, 3])
    theirs.add_geometry(trimesh.creation.box(), node_name="box", transform=lift)
    theirs.add_geometry(trimesh.PointCloud([[9, 0, 0]]), node_name="cloud")
    path = trimesh.path.Path3D([Line([0, 1])], [[-9, 0, 0], [-9, 1, 0]], process=False)
    theirs.add_geometry(path, node_name="path")
    meshes = scene.add_trimesh(theirs, transform=lift)
    assert height(scene) == 6.5
    closest = scene.closest_point([[0, 0, 6], [9, 0, 0], [-9, 0, 0]]).placement
    assert [scene[id] for id in closest] == [meshes[name] for name in ("box", "cloud", "path")]


EYE = np.eye(3)
CAMERA = glpick.Camera.look_at([0, 0, 5], [0, 0, 0], size=(8, 8))
BAD = [
    (lambda s: s.add_mesh(EYE, [[0, 1, 3]]), ValueError, r"faces\[0\].*3 vertices"),
    (lambda s: s.add_mesh(EYE, [[0, 1, 2], [0, 1, -1]]), ValueError, r"faces\[1\]"),
    (lambda s: s.add_mesh(EYE, [[0, 1, 2**32 + 2]]), ValueError, r"faces\[0\]"),
    (lambda s: s.add_mesh(EYE, [[0, 1, 1.5]]), ValueError, "whole"),
    (lambda s: s.add_mesh(EYE, [[0, 1, np.nan]]), ValueError, "whole"),
    (lambda s: s.add_mesh(EYE, [[0, 1, 2, 0]]), ValueError, r"faces.*\(1, 4\)"),
    (lambda s: s.add_mesh(EYE[:2]), ValueError, "sets of 3"),
    (lambda s: s.add_mesh(EYE[:, :2]), ValueError, "vertices must have the shape"),
    (lambda s: s.add_mesh([[0, 0, 0], [1]]), ValueError, "vertices.*rectangular"),
    (lambda s: s.add_mesh(None), TypeError, "vertices.*NoneType"),
    (lambda s: s.add_mesh(EYE * 1j), TypeError, "complex"),
    (lambda s: s.add_mesh(EYE, normals=EYE[:2]), ValueError, "2 normals for 3"),
    (lambda s: s.add_mesh(EYE, transform=np.ones((4, 4))), ValueError, "last row"),
    (lambda s: s.add_mesh(EYE, color="red"), ValueError, "color"),
    (lambda s: s.add_mesh(EYE, uvs=EYE[:, :2], texture=EYE), ValueError, "texture"),
    (lambda s: s.add_trimesh("a.obj"), TypeError, "Trimesh"),
    (lambda s: s.cast(EYE, EYE[:2]), ValueError, r"origins \(3,\), directions \(2,\)"),
    (lambda s: s.cast(EYE, 1), ValueError, "directions"),
    (lambda s: s.cast(EYE, EYE, threads=-1), ValueError, "threads"),
    (lambda s: s.cast(EYE, EYE, thread=1), TypeError, "'thread'"),
    (lambda s: s.cast(EYE, EYE, radius=-1), ValueError, "radius"),
    (lambda s: s.cast(EYE, EYE, leaving=EYE), TypeError, "leaving"),
    (lambda s: s.cast(EYE, EYE, attributes=["colour"]), ValueError, "colour"),
    (lambda s: s.contains(EYE, only=glpick.Scene().add_mesh(EYE)), ValueError, "this scene"),
    (lambda s: s.overlap_sphere([0, 0, 0], -1), ValueError, "radius"),
    (lambda s: s[0].move([0, np.nan, 0]), ValueError, "finite"),
    (lambda s: s[0].pose("Walk"), KeyError, "'Breeze'"),
    (lambda s: s[0].pose(0, np.inf), ValueError, "time"),
    (lambda s: s[0].hide(-1), IndexError, "no node -1"),
    (lambda s: s[0].set_weights([1], "tree"), ValueError, "weights"),
    (lambda s: s[-1], KeyError, "placement -1"),
    (lambda s: s.pick(None, (0, 0)), TypeError, "Camera"),
    (lambda s: s.map(CAMERA, ["rgb"]), ValueError, "depth"),
    (lambda s: s.select_lasso(CAMERA, []), ValueError, "point"),
    (lambda s: glpick.Camera.look_at(EYE[0], EYE[0]), ValueError, "eye"),
    (lambda s: glpick.Camera.look_at(*EYE[:2], size=(0, 5)), ValueError, "width"),
]


@pytest.mark.parametrize(("call", "kind", "message"), BAD)
def test_bad_input_is_named_and_changes_nothing(scene, mill, call, kind, message):
    before = scene.bounds()
    with pytest.raises(kind, match=message):
        call(scene)
    assert list(scene) == [mill]
    assert_array_equal(scene.bounds(), before)
