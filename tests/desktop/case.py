"""What the tests of the viewer share."""

import tempfile
import unittest
from pathlib import Path

from cubes import cubes
from driver import Server, Viewer

# 50 pixels to the metre, with the origin at (200, 150).
FLAT = ["--size", "400x300", "--eye", "0,0,6", "--target", "0,0,0", "--ortho", "6"]
# Where the node panel's rows are, in the picture's pixels.
FIRST_ROW, ROW_HEIGHT = 82, 22


def nodes_of(line):
    return [item["node"] for item in line["selection"]]


class ViewerTest(unittest.TestCase):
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
        return viewer.wait(
            "hover", lambda line: line["hit"] and line["pixel"] == [x + 0.5, y + 0.5]
        )["hit"]
