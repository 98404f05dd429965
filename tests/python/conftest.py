import json
import struct
from pathlib import Path

import glpick
import numpy as np
import pytest

MILL = Path(__file__).resolve().parents[2] / "examples/windmill.glb"


@pytest.fixture
def cube():
    """From -1 to 1, wound outward."""
    vertices = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
    quads = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    return vertices, np.array([[q[0], q[i], q[i + 1]] for q in quads for i in (1, 2)])


@pytest.fixture
def scene():
    return glpick.Scene()


@pytest.fixture
def box(scene, cube):
    return scene.add_mesh(*cube)


@pytest.fixture
def mill(scene):
    return scene.load(MILL)


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def sheet_file(tmp_path):
    """A triangle in the plane z = 0, with a target that lifts it by 1, and a separate buffer."""
    (tmp_path / "my data.bin").write_bytes(
        struct.pack("<18f", 0, 0, 0, 1, 0, 0, 0, 1, 0, *[0, 0, 1] * 3)
    )
    accessor = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "my%20data.bin", "byteLength": 72}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}],
        "accessors": [accessor, {**accessor, "byteOffset": 36}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}]}],
        "nodes": [{"name": "blätter", "mesh": 0, "extras": {"id": 2**60 + 1}}],
    }
    path = tmp_path / "sheet.gltf"
    path.write_text(json.dumps(document))
    return path
