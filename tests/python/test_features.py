import json
import pickle

import glpick
import numpy as np
import pytest

ABOVE = glpick.Camera.look_at([1.5, 0.5, 3], [1.5, 0.5, 0], size=(48, 16), fov=20)
CENTRES = [(9, 6), (24, 6), (39, 6)]
POSE = [[1, 0, 0, 1.5], [0, -1, 0, 0.5], [0, 0, -1, 3], [0, 0, 0, 1]]
FRAME = {"camera_to_world": POSE, "fx": 45, "fy": 45, "cx": 24, "cy": 8}
COLUMNS = {
    "height": {"type": "SCALAR", "componentType": "FLOAT32", "noData": -1},
    "code": {"type": "SCALAR", "componentType": "UINT64"},
    "use": {"type": "STRING"},
    "corner": {"type": "VEC2", "componentType": "INT8"},
    "doors": {"type": "SCALAR", "componentType": "UINT8", "array": True},
    "listed": {"type": "BOOLEAN", "default": False},
}


@pytest.fixture
def town_file(tmp_path):
    """Three white squares along x in one primitive, with the ids 2, 0 and 1, then 5, 5 and 6."""
    square = np.array([[0, 0, 0], [9, 0, 0], [9, 9, 0], [0, 0, 0], [9, 9, 0], [0, 9, 0]]) / 10
    arrays = [
        np.concatenate([square + [x, 0, 0] for x in range(3)]).astype("f4"),
        np.repeat([2, 0, 1], 6).astype("f4"),
        np.repeat([5, 5, 6], 6).astype("f4"),
        np.array([10, -1, 40], "f4"),
        np.array([1, 2, 2**64 - 1], "u8"),
        np.frombuffer("shophomecafé".encode(), "u1"),
        np.array([0, 4, 8, 13], "u4"),
        np.array([1, -2, 3, -4, 5, -6], "i1"),
        np.array([0, 2, 2, 3], "u4"),
    ]
    (tmp_path / "town.bin").write_bytes(b"".join(a.tobytes().ljust(256) for a in arrays))
    stored = {
        "height": {"values": 3},
        "code": {"values": 4},
        "use": {"values": 5, "stringOffsets": 6},
        "corner": {"values": 7},
        "doors": {"values": 7, "arrayOffsets": 8},
    }
    sets = [{"attribute": 0, "propertyTable": 0}, {"attribute": 1, "label": "wards"}]
    primitive = {
        "attributes": {"POSITION": 0, "_FEATURE_ID_0": 1, "_FEATURE_ID_1": 2},
        "material": 0,
        "extensions": {
            "EXT_mesh_features": {"featureIds": sets},
            "EXT_structural_metadata": {"propertyAttributes": [0]},
        },
    }
    (tmp_path / "schema.json").write_text(json.dumps({"classes": {"c": {"properties": COLUMNS}}}))
    table = {"name": "houses", "class": "c", "count": 3, "properties": stored}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "town.bin", "byteLength": 256 * len(arrays)}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": 256 * i, "byteLength": a.nbytes}
            for i, a in enumerate(arrays)
        ],
        "accessors": [
            {"bufferView": i, "componentType": 5126, "count": 18, "type": kind}
            for i, kind in enumerate(["VEC3", "SCALAR", "SCALAR"])
        ],
        "materials": [{"extensions": {"KHR_materials_unlit": {}}}],
        "meshes": [{"primitives": [primitive]}],
        "nodes": [{"name": "town", "mesh": 0}],
        "extensions": {
            "EXT_structural_metadata": {
                "schemaUri": "schema.json",
                "propertyTables": [table],
                "propertyAttributes": [
                    {"class": "c", "properties": {"code": {"attribute": "_FEATURE_ID_1"}}}
                ],
            }
        },
    }
    path = tmp_path / "town.gltf"
    path.write_text(json.dumps(document))
    return path


@pytest.fixture
def town(scene, town_file):
    return scene.load(town_file)


def seen(scene):
    """Each square as white, red, a ghost (:) or gone (.). The pick and the map must agree."""
    picture, nodes = scene.render(ABOVE, samples=1), scene.map(ABOVE, "node")["node"]
    looks = ""
    for x, y in CENTRES:
        _, green, _, alpha = picture[y, x]
        looks += "." if alpha == 0 else ":" if alpha < 255 else "w" if green > 200 else "r"
        is_solid = looks[-1] in "wr"
        assert (scene.pick(ABOVE, (x, y)) is not None, nodes[y, x] == 0) == (is_solid, is_solid)
    return looks


def test_a_table_gives_rows_and_columns(town):
    (table,) = town.model.tables
    assert (table.name, table.class_name, len(table), table.names) == (
        "houses",
        "c",
        3,
        (*COLUMNS,),
    )
    assert table[1] == {"code": 2, "use": "home", "corner": [3, -4], "doors": [], "listed": False}
    assert [row["use"] for row in table] == table["use"].tolist() == ["shop", "home", "café"]
    assert table["height"].tolist() == [10, None, 40]
    assert (table["code"].dtype, table["code"][2]) == (np.uint64, 2**64 - 1)
    assert (table["corner"].dtype, table["corner"].shape) == (np.int8, (3, 2))
    assert table["doors"].tolist() == [[1, 254], [], [3]]
    assert table["listed"].tolist() == [False] * 3
    with pytest.raises(KeyError, match="'Height'; the table has"):
        table["Height"]
    with pytest.raises(IndexError, match="no row -1"):
        table[-1]


def test_the_features_of_instances_are_coloured_and_hidden(scene, town_file):
    document = json.loads(town_file.read_text())
    document["accessors"].append(document["accessors"][0] | {"count": 1})
    document["nodes"][0]["extensions"] = {
        "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3}},
        "EXT_instance_features": {"featureIds": [{}]},
    }
    town_file.write_text(json.dumps(document))
    found = scene.load(town_file).find_features(0, set=2)
    assert [item[:4] for item in found] == [(0, 0, 0, -1)]
    scene.set_color(found, "#ff0000")
    assert seen(scene) == "rrr"
    scene.hide(found)
    assert seen(scene) == "..."


def test_features_are_found_by_id_by_value_and_from_a_hit(scene, town):
    def triangles(found):
        return [element for item in found for element in item.elements.tolist()]

    table = town.model.tables[0]
    assert triangles(town.find_features(2)) == [0, 1]
    assert triangles(town.find_features([5], set=1, node="town")) == [0, 1, 2, 3]
    assert town.model.feature_sets == (None, "wards")
    assert triangles(town.find_features(6, set="wards")) == [4, 5]
    with pytest.raises(IndexError, match="no feature set 2"):
        town.find_features(6, set=2)
    assert triangles(town.find_features(table["height"] < 20)) == [2, 3]
    assert triangles(town.find_features(table["use"] != "shop", table="houses")) == [0, 1, 4, 5]
    assert town.find_features([]) == town.find_features(9, table=table) == []
    assert scene.pick(ABOVE, CENTRES[2]).surface_properties == {"code": 6, "listed": False}
    assert triangles(scene.feature(scene.pick(ABOVE, CENTRES[1]), 1)) == [0, 1, 2, 3]
    assert triangles(scene.search("height>20")) == triangles(scene.search("café")) == [0, 1]
    town.set_properties({"town": {"Pset": {"FireRating": np.int8(60), "Width": np.nan}}})
    assert [item[:4] for item in scene.search("firerating=60")] == [(0, 0, -1, -1)]
    for wrong, kind in ([-1], ValueError), ([0.5], TypeError), ([True], ValueError):
        with pytest.raises(kind):
            town.find_features(wrong)


def test_a_batch_of_hits_has_ids_and_properties(scene, town):
    hits = scene.cast([[[x + 0.5, 0.3, 1] for x in range(4)]], [0, 0, -1])
    assert hits.feature_ids(0).tolist() == hits.feature_id.tolist() == [[2, 0, 1, -1]]
    assert hits.feature_ids(1).tolist() == [[5, 5, 6, -1]]
    assert hits.lookup("height").tolist() == [[40, 10, None, None]]
    assert hits.lookup("use").tolist() == [["café", "shop", "home", None]]
    assert hits.lookup("corner")[0, 0].tolist() == [5, -6]
    assert hits.lookup("height", set=1).mask.all()
    assert scene.piece(hits[0, 2]).elements.tolist() == [4, 5]
    with pytest.raises(KeyError, match="'colour'; the tables have"):
        hits.lookup("colour")
    with pytest.raises(ValueError, match="hit nothing"):
        scene.face(hits[0, 3])


def test_features_are_coloured_and_hidden_in_copies_too(scene, town, town_file):
    scene.set_color(town.find_features([2, 0]), "#ff0000")
    scene.hide(town.find_features(0))
    assert seen(scene) == "r.w"
    scene.ghost(town.find_features(1))
    scene.show(town.find_features(0))
    assert seen(scene) == "rr:"
    town_file.with_name("schema.json").unlink()
    copy = pickle.loads(pickle.dumps(scene))
    assert (seen(copy), copy[0].model.tables[0][0]["use"]) == ("rr:", "shop")
    scene.set_color(town.find_features(2), None)
    scene.isolate(town.find_features([2, 0]))
    assert seen(scene) == "wr."
    assert scene.cast([2.5, 0.3, 1], [0, 0, -1]).hit.tolist() is False
    scene.set_opacity(town.find_features(0), 0.04)
    assert seen(scene) == "w:."
    scene.clear_colors()
    scene.show()
    assert seen(scene) == seen(pickle.loads(pickle.dumps(scene))) == "www"
    scene.hide(scene.pick(ABOVE, CENTRES[0]))
    assert seen(scene) == "..."


def test_the_record_of_edits_does_not_grow(scene, town):
    features = [town.find_features(id) for id in range(3)]
    scene.hide(features[1])
    size = len(pickle.dumps(scene))
    for step in range(1000):
        scene.set_color(features[step % 3], "#ffffff")
        (scene.show if step % 2 else scene.hide)(features[2])
    scene.set_color(features[0], "#ff0000")
    assert len(pickle.dumps(scene)) < size + 12_000
    assert seen(pickle.loads(pickle.dumps(scene))) == "wr."


def test_faces_and_pieces_of_a_mesh(scene, cube):
    vertices, faces = cube
    mesh = scene.add_mesh(
        np.vstack([vertices, vertices + [3, 0, 0]]), np.vstack([faces, faces + 8])
    )
    camera = glpick.Camera.look_at([1.5, 0, 9], [1.5, 0, 0], size=(40, 20))
    x, y = camera.project([3, 0, 1]).astype(int)
    hit = scene.pick(camera, (x, y))
    face, piece = scene.face(hit), scene.piece(hit)
    assert (face.elements.tolist(), face.area, face.outline.shape) == ([22, 23], 4, (4, 2, 3))
    assert (piece.id, piece.area, scene.face(hit, 100).area) == (12, 24, 24)
    layers = scene.map(camera, ["face", "piece", "feature"])
    assert {name: layer[y, x] for name, layer in layers.items()} == {
        "face": face.id,
        "piece": 12,
        "feature": -1,
    }
    scene.hide(face)
    assert scene.cast([3, 0.1, 9], [0, 0, -1]).distance == 10
    scene.set_color(piece, "#ff0000")
    mesh.set_vertices(vertices, faces)
    assert pickle.loads(pickle.dumps(scene)).cast([0, 0.1, 9], [0, 0, -1]).distance == 8


def test_wrong_parts_change_nothing(scene, town):
    (found,) = town.find_features(2)
    scene.hide(found._replace(elements=[]))
    for wrong, kind, text in [
        ("town", TypeError, "not str"),
        ([found, 3], TypeError, "not int"),
        (None, TypeError, "not NoneType"),
        (found._replace(elements=[6]), ValueError, "no element 6"),
        (found._replace(placement=4), ValueError, "placement 4"),
        (glpick.Scene().add_points([[0, 0, 0]]), ValueError, "another scene"),
    ]:
        for edit in scene.hide, scene.isolate:
            with pytest.raises(kind, match=text):
                edit(wrong)
    assert seen(scene) == "www"


def test_a_data_set_has_feature_layers(town_file, tmp_path):
    layers = ["feature", "piece"]
    folder = glpick.make_dataset(
        tmp_path / "set", [FRAME], models=town_file, layers=layers, size=(48, 16), progress=False
    )
    frame = glpick.read_frame(folder, 0)
    found = [[frame[layer][y, x] for x, y in CENTRES] for layer in layers]
    assert found == [[2, 0, 1], [0, 2, 4]]


def test_a_data_sets_parts_go_and_return_with_their_asset(town_file, tmp_path):
    view = {**FRAME, "assets": [{"file": town_file}]}
    with pytest.warns(UserWarning, match="frame 1 sees nothing"):
        folder = glpick.make_dataset(
            tmp_path / "set",
            [view, {**view, "assets": []}, view],
            layers=["feature"],
            size=(48, 16),
            options=["--only", "feature:0,2", "--opacity", "feature:2=0"],
            progress=False,
        )
    maps = [glpick.read_frame(folder, frame)["feature"] for frame in range(3)]
    assert [np.unique(each).tolist() for each in maps] == [[-1, 0], [-1], [-1, 0]]
