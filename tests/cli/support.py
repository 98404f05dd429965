"""What the command line's tests share. GLPICK names the program."""

import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "examples"))
from glb import Glb, box, lathe, moved  # noqa: E402, F401

GLPICK = os.path.abspath(os.environ.get("GLPICK", ROOT / "build/glpick"))
WINDMILL = ROOT / "examples/windmill.glb"
VERSION = subprocess.check_output([GLPICK, "--version"], text=True)
NO_GL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/no/such/vendor.json"}

needs_png = unittest.skipUnless(" png" in VERSION, "built without PNG")
needs_gl = unittest.skipUnless(
    "renderer: yes" in VERSION and " png" in VERSION, "built without the renderer"
)

# World (x, y) is seen at pixel (50 + 10 x, 50 - 10 y), and z at a distance of 10 - z.
FRONT = ["--size", "100x100", "--eye", "0,0,10", "--target", "0,0,0", "--ortho", "10"]
CUBE, WALL, SLIDER, ROW = "50.5,48.5", "62.5,38.5", "20.5,48.5", "70.5,78.5"


def make_scene():
    """A unit cube at the origin before a wall, a cube that slides right at 1 m/s, and a row."""
    out = Glb()
    red = out.add(
        "materials",
        name="red",
        pbrMetallicRoughness={"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0},
    )
    grey = out.add("materials", name="grey", pbrMetallicRoughness={"metallicFactor": 0})
    air = out.add(
        "materials",
        name="air",
        alphaMode="MASK",
        pbrMetallicRoughness={"baseColorFactor": [1, 1, 1, 0]},
    )
    varied = out.primitive(moved(box(1, 1, 1), (0, -0.5, 0)), red)
    varied["extensions"] = {
        "KHR_materials_variants": {"mappings": [{"material": air, "variants": [0]}]}
    }
    out.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "Gone"}]}}
    block = out.add("meshes", name="block", primitives=[varied])
    room = out.node("room", None, extras={"storey": 2})
    out.node("cube", room, mesh=block, extras={"id": "C-1"})
    out.node("wall", room, out.primitive(box(4, 4, 1), grey), translation=(0, -2, -3))
    slider = out.node("slider", None, mesh=block, translation=(-3, 0, 0))
    places = out.accessor([(-2, -3, 0), (0, -3, 0), (2, -3, 0)])
    out.node(
        "row",
        None,
        mesh=block,
        extensions={"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}},
    )
    lens = out.add(
        "cameras", name="rider", type="perspective", perspective={"yfov": 0.5, "znear": 0.1}
    )
    out.node("eye", slider, camera=lens, translation=(0, 1.5, 5))
    sampler = {
        "input": out.accessor([(0,), (6,)], bounded=True),
        "output": out.accessor([(-3, 0, 0), (3, 0, 0)]),
    }
    channel = {"sampler": 0, "target": {"node": slider, "path": "translation"}}
    out.add("animations", name="Slide", samplers=[sampler], channels=[channel])
    out.json["extensionsUsed"] = ["EXT_mesh_gpu_instancing", "KHR_materials_variants"]
    return out


def read_png(path):
    data = Path(path).read_bytes()
    assert data.endswith(b"IEND\xaeB`\x82")
    width, height = struct.unpack(">II", data[16:24])
    packed, at = b"", 8
    while at < len(data):
        (size,) = struct.unpack(">I", data[at : at + 4])
        packed += data[at + 8 : at + 8 + size] if data[at + 4 : at + 8] == b"IDAT" else b""
        at += size + 12
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1).copy()
    for y in range(height):
        assert rows[y, 0] in (0, 2), "glpick filters by the row above, or not at all"
        if y and rows[y, 0] == 2:
            rows[y, 1:] += rows[y - 1, 1:]
    return rows[:, 1:].reshape(height, width, 4).astype(int)


class Case(unittest.TestCase):
    """Runs in a folder of its own, which holds scene.glb."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        make_scene().write(Path("scene.glb"))

    def glpick(self, *arguments, status=0, text="", env=None, **options):
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run(
            [GLPICK, *map(str, arguments)],
            input=text.encode(),
            stderr=subprocess.PIPE,
            env={**os.environ, **(env or {})},
            timeout=60,
            **options,
        )
        done.stdout, done.stderr = (done.stdout or b"").decode(), done.stderr.decode()
        self.assertEqual(done.returncode, status, f"{arguments}: {done.stderr}")
        self.assertNotRegex(done.stderr, "Sanitizer|runtime error")
        return done

    def answers(self, *arguments, **options):
        return [
            json.loads(line)
            for line in self.glpick(*arguments, "--json", **options).stdout.split("\n")[:-1]
        ]

    def hits(self, *arguments):
        return self.answers("pick", "scene.glb", *FRONT, *arguments)[0]["hits"]

    def names(self, *arguments):
        return [hit["name"] for hit in self.hits(*arguments)]

    def refuses(self, status, words, *arguments, **options):
        done = self.glpick(*arguments, status=status, **options)
        self.assertIn(words, done.stderr)
        self.assertEqual(done.stderr.count("\n"), 1, done.stderr)
        return done

    def assertNear(self, got, wanted, within=1e-6):
        np.testing.assert_allclose(got, wanted, rtol=0, atol=within)


def contents(folder="."):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
