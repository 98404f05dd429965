import math
import tempfile
import unittest
from pathlib import Path

from cubes import cubes
from driver import BUILD, Program, Server


class Example(Program):
    COMMAND = (BUILD / "examples" / "example_embed",)
    QUIT = "Escape"

    def report(self):
        action, placement, _, *foot = self.next_line().split()
        return action, int(placement), [float(number) for number in foot]


def pixel(x, y, z):
    """Where the host's own camera sees a point."""
    up, back = (
        y * math.cos(0.5) - z * math.sin(0.5) - 0.5,
        y * math.sin(0.5) + z * math.cos(0.5) - 12,
    )
    scale = 250 / math.tan(0.35) / -back
    return 400 + x * scale, 250 - up * scale


def is_green(red, green, blue):
    return green > red + 80 and green > blue + 80


def is_pillar(red, green, blue):
    return blue > red + 50 and blue > green


def is_floor(red, green, blue):
    return red == green == blue


class Embedding(unittest.TestCase):
    def test_shared_depth_dragging_adding_and_deleting(self):
        server = Server()
        self.addCleanup(server.close)
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # One green cube, which the example makes 2.5 m wide.
        model = cubes([{"mesh": 0}, {}, {}]).replace('"material": 0', '"material": 1')
        (folder / "cube.gltf").write_text(model)
        example = Example(server, folder, "cube.gltf")
        self.addCleanup(lambda: self.assertEqual(example.close(), 0))
        (_, left, _), (_, right, _) = example.report(), example.report()

        # A cube hides the host's floor, and the host's pillar hides the cube.
        example.wait_for_color(*pixel(-1.8, 1, 1.75), is_green)
        example.wait_for_color(*pixel(-2.5, 1.2, 2.6), is_pillar)

        grip, foot, top = pixel(-2.5, 2, 1.75), pixel(-2.5, 0, 0.5), pixel(2.5, 2.5, 0.5)
        example.drag(grip, (400, 200), [g + t - f for g, t, f in zip(grip, top, foot)])
        action, placement, at = example.report()
        self.assertEqual((action, placement, at[1]), ("dropped", left, 2.5))
        self.assertLess(math.dist(at, (2.5, 2.5, 0.5)), 0.1)
        example.wait_for_color(*pixel(-1.8, 1, 1.75), is_floor)

        # In front of the pillars, a new cube hides one.
        example.move(*pixel(-2.5, 0, 4))
        example.do("key", "a")
        action, _, at = example.report()
        self.assertEqual(action, "added")
        self.assertLess(math.dist(at, (-2.5, 0, 4)), 0.1)
        example.move(*pixel(3.2, 1, 1.75))
        example.wait_for_color(*pixel(-2.5, 1.2, 2.6), is_green)

        example.do("key", "Delete")
        self.assertEqual(example.report()[:2], ("deleted", right))
        example.wait_for_color(*pixel(3.2, 1, 1.75), is_floor)


if __name__ == "__main__":
    unittest.main(verbosity=2)
