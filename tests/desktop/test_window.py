import base64
import json
import math
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from driver import BUILD, Server, Viewer

# 50 pixels to the metre, with the origin at (200, 150).
FLAT = ["--size", "400x300", "--eye", "0,0,6", "--target", "0,0,0", "--ortho", "6"]
HOSTILE = 'side "%s" ##\x1b[2J'
# Where the node panel's rows are, in the picture's pixels.
FIRST_ROW, ROW_HEIGHT = 51, 22


def cubes(nodes=None):
    """Unit cubes: one at the origin, one behind it, and one at x = 2 that rises by 2 in the clip."""
    corners = [0.5 if i >> axis & 1 else -0.5 for i in range(8) for axis in range(3)]
    indices = [int(digit) for digit in "457476023031137175046062267273015054"]
    data = struct.pack("<24f36H2f6f", *corners, *indices, 0, 1, 2, 0, 0, 2, 2, 0)
    arrays = [(0, 5126, "VEC3", 8), (96, 5123, "SCALAR", 36), (168, 5126, "SCALAR", 2), (176, 5126, "VEC3", 2)]
    variants = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    return json.dumps({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_variants"],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "Green"}]}},
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [{"bufferView": 0, "byteOffset": at, "componentType": component, "type": kind, "count": count}
                      for at, component, kind, count in arrays],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0}}
                      for color in ([0.5, 0.5, 0.5, 1], [0, 1, 0, 1])],
        "meshes": [{"name": "cube", "primitives": [
            {"attributes": {"POSITION": 0}, "indices": 1, "material": 0, "extensions": variants}]}],
        "nodes": nodes or [{"name": "front", "mesh": 0, "extras": {"part": "A-1"}},
                           {"mesh": 0, "translation": [0, 0, -2]},
                           {"name": HOSTILE, "mesh": 0, "translation": [2, 0, 0]}],
        "animations": [{"samplers": [{"input": 2, "output": 3}],
                        "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]}],
    })


def nodes_of(line):
    return [item["node"] for item in line["selection"]]


class Window(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.server = Server()
        cls.addClassCleanup(cls.server.close)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.model = self.folder / "cubes.gltf"
        self.model.write_text(cubes())

    def start(self, *arguments):
        viewer = Viewer(self.server, self.folder, *arguments)
        self.addCleanup(lambda: self.assertEqual(viewer.close(), 0))
        if arguments:
            viewer.wait("load")
        return viewer

    def hovered(self, viewer, x, y):
        viewer.move(x, y)
        return viewer.wait("hover", lambda line: line["hit"] and line["pixel"] == [x + 0.5, y + 0.5])["hit"]

    def test_hover_and_clicks(self):
        viewer = self.start(self.model, *FLAT)
        self.assertEqual(viewer.picture[2:], [400, 300])
        self.assertEqual(self.hovered(viewer, 300, 150)["name"], HOSTILE)
        red, _, blue = viewer.color(290, 140)
        self.assertGreater(blue, red + 10)

        viewer.click(210, 160)
        self.assertEqual(viewer.wait("select")["selection"][0]["extras"], {"part": "A-1"})
        viewer.click(210, 160)
        self.assertEqual(nodes_of(viewer.wait("select")), [1])
        viewer.click(300, 150, "shift")
        self.assertEqual(nodes_of(viewer.wait("select")), [1, 2])
        viewer.do("key", "2")
        viewer.click(210, 160)
        self.assertEqual(viewer.wait("select")["selection"][0]["elements"], [0, 1])
        viewer.do("key", "ctrl+c")
        viewer.wait("copy")
        self.assertEqual(json.loads(self.server.desktop.paste())["hit"]["position"][2], 0.5)
        viewer.move(20, 20)
        red, _, blue = viewer.color(190, 140)
        self.assertGreater(red, blue + 10)

    def test_box_lasso_and_measuring(self):
        viewer = self.start(self.model, *FLAT)
        viewer.do("key", "b")
        viewer.drag((150, 100), (250, 120), (350, 200))
        self.assertEqual(nodes_of(viewer.wait("select")), [0, 2])
        viewer.do("key", "l", "t")
        viewer.drag((150, 100), (260, 100), (240, 220), (150, 220))
        self.assertEqual(nodes_of(viewer.wait("select")), [0, 1])

        viewer.do("key", "m")
        viewer.click(178, 128)
        viewer.click(322, 172)
        self.assertAlmostEqual(viewer.wait("measure", lambda line: line["distance"])["distance"], math.sqrt(10), 5)
        viewer.do("key", "n")
        for corner in (178, 128), (222, 128), (222, 172):
            viewer.click(*corner)
        self.assertAlmostEqual(viewer.wait("measure", lambda line: line["degrees"])["degrees"], 90, 4)

    def test_resizing_and_high_density(self):
        self.addCleanup(self.server.desktop.set_dpi, 96)
        self.server.desktop.set_dpi(192)
        viewer = self.start(self.model, "--size", "480x300", *FLAT[2:])
        self.assertEqual(viewer.picture, [500, 86, 480, 300])
        # 15 pixels from a corner is out of a snap's reach at the usual density.
        viewer.do("key", "m")
        viewer.click(204, 114)
        self.assertEqual(viewer.wait("measure")["points"], [[-0.5, 0.5, 0.5]])

        viewer.do("windowsize", viewer.window, 1600, 772)
        self.assertEqual(viewer.wait("resize")["picture"], [500, 86, 500, 600])
        x, y, _ = self.hovered(viewer, 430, 280)["position"]
        self.assertAlmostEqual(x, 1.805)
        self.assertAlmostEqual(y, 0.195)

    def test_hover_follows_playback_and_a_pause_uses_no_processor(self):
        viewer = self.start(self.model, *FLAT)
        viewer.move(300, 100)
        viewer.do("key", "space")
        self.assertEqual(viewer.wait("hover")["hit"]["node"], 2)
        self.assertIsNone(viewer.wait("hover")["hit"])
        viewer.do("key", "space")
        viewer.settle(seconds=1)

    def test_the_copied_view_picks_and_draws_the_same_on_the_command_line(self):
        viewer = self.start(self.model, "--size", "400x300", "--eye", "0,0,6", "--target", "0,0,0")
        viewer.click(200, 150)
        viewer.do("key", "h", "period", "period", "c", "bracketleft", "bracketleft")
        viewer.drag((20, 20), (30, 25), (40, 30))
        viewer.do("click", 4, "key", "a")
        viewer.click(-200, 300 + 21)
        viewer.settle()
        viewer.click(-200, 300 - 14)
        viewer.settle()
        viewer.do("key", "ctrl+shift+c")
        options = viewer.wait("copy")["text"].split()
        self.assertLessEqual({"--hide", "--time", "--clip", "--cap", "--variant"}, set(options))

        pixels = [f"{x + 0.5},150.5" for x in range(100, 400, 5)]
        answers = subprocess.check_output([BUILD / "glpick", "pick", self.model, "--json", *options, *pixels])
        wanted = next(line for line in map(json.loads, answers.splitlines()) if line["hits"])
        hit = self.hovered(viewer, int(wanted["pixel"][0]), 150)
        self.assertEqual((hit["node"], hit["material"]), (2, 1))
        self.assertLess(math.dist(hit["position"], wanted["hits"][0]["position"]), 1e-9)

        (self.folder / "cubes-1.png").write_text("mine")
        viewer.do("key", "p")
        self.assertEqual(viewer.wait("screenshot")["text"], "cubes-2.png")
        self.assertEqual(struct.unpack(">II", (self.folder / "cubes-2.png").read_bytes()[16:24]), (400, 300))

    def test_dropping_files_good_and_bad(self):
        viewer = self.start()
        notes, broken = self.folder / "notes.txt", self.folder / "half done.glb"
        notes.write_text("dropped along with it")
        broken.write_text(cubes()[:200])
        self.server.desktop.drop(viewer.window, notes, self.model)
        self.assertEqual(viewer.wait("load")["text"], str(self.model))
        self.server.desktop.drop(viewer.window, broken)
        self.assertIn("half done.glb", viewer.wait("error")["text"])
        viewer.do("key", "b", "t")
        viewer.drag((5, 5), (viewer.picture[2] - 5, viewer.picture[3] - 5))
        self.assertEqual(nodes_of(viewer.wait("select")), [0, 1, 2])

    def test_the_window_answers_while_a_load_is_stuck(self):
        pipe = self.folder / "slow.hdr"
        os.mkfifo(pipe)
        viewer = Viewer(self.server, self.folder, self.model, "--environment", pipe)
        self.addCleanup(lambda: self.assertEqual(viewer.close(), 0))
        viewer.do("key", "b")
        self.assertEqual(viewer.wait("settings")["tool"], "box")

    def test_a_tree_of_50000_nodes(self):
        nodes = [{"name": f"bolt {i}"} for i in range(50000)]
        nodes[40000] = {"mesh": 0}
        nodes[40001] = {"name": "Washer"}
        self.model.write_text(cubes(nodes))
        viewer = self.start(self.model, *FLAT)
        viewer.click(-150, FIRST_ROW + ROW_HEIGHT)
        self.assertEqual(nodes_of(viewer.wait("select")), [1])

        # A click on the model scrolls its row to the middle, so the rows near there are its neighbours.
        viewer.click(200, 150)
        self.assertEqual(nodes_of(viewer.wait("select")), [40000])
        viewer.settle()
        viewer.click(-150, 230)
        self.assertAlmostEqual(nodes_of(viewer.wait("select"))[0], 40000, delta=4)

        for search, node in ("wash", 40001), ("CUBE", 40000):
            viewer.click(20, 20)
            viewer.settle()
            viewer.do("key", "ctrl+f")
            viewer.settle()
            viewer.do("type", search)
            viewer.settle()
            viewer.click(-150, FIRST_ROW + 31)
            self.assertEqual(nodes_of(viewer.wait("select", nodes_of)), [node])

    def test_with_no_display_it_points_to_render_and_pick(self):
        bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        done = subprocess.run([BUILD / "glpick", "view", self.model], env=bare, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "no display.*glpick render.*glpick pick")


if __name__ == "__main__":
    unittest.main(verbosity=2)
