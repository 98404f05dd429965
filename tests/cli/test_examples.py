import os
import re
import shutil
import subprocess
import sys
import time
import unittest
from pathlib import Path

from support import GLPICK, ROOT, WINDMILL, Case

EXAMPLES = ROOT / "examples"


class Examples(Case):
    def test_first_program_agrees_with_the_command(self):
        hit = self.answers("pick", WINDMILL, "400,300")[0]["hits"][0]
        said = subprocess.check_output([os.environ["EXAMPLE_PICK"], WINDMILL], text=True)
        self.assertEqual(said, f"node {hit['node']} ({hit['name']}), {hit['distance']:g} m away\n")

    def test_the_readme_shows_that_program(self):
        shown = re.findall(r"```c\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
        self.assertEqual(shown, [(EXAMPLES / "pick.c").read_text()])

    def test_the_model_is_what_its_script_makes(self):
        for name in ("glb.py", "make_windmill.py"):
            shutil.copy(EXAMPLES / name, name)
        subprocess.run([sys.executable, "make_windmill.py"], check=True)
        made, kept = (self.answers("info", path)[0] for path in ("windmill.glb", WINDMILL))
        for key in ("nodes", "meshes", "accessors", "animations"):
            self.assertEqual(made[key], kept[key])
        self.assertEqual(kept["warnings"], [])

    def test_numpy_reads_a_hundred_views(self):
        said = subprocess.run([sys.executable, EXAMPLES / "read_views.py", GLPICK, "scene.glb", "out"], capture_output=True, text=True)
        self.assertIn("(100, 120, 160) int32", said.stdout, said.stderr)
        corners = [[float(n) for n in box.split()] for box in re.findall(r"\[(.*?)\]", said.stdout)]
        self.assertNear(corners, [[-3.5, -3.5, -3.5], [3.5, 2, 0.5]], 0.02)


@unittest.skipUnless("EXAMPLE_EMBED" in os.environ and shutil.which("Xvfb") and shutil.which("xdotool"), "needs GLFW, Xvfb and xdotool")
class Embedding(Case):
    def start(self, *command, **options):
        child = subprocess.Popen(["timeout", "60", *map(str, command)], stdout=subprocess.PIPE, text=True, **options)
        self.addCleanup(child.communicate)
        self.addCleanup(child.terminate)
        return child

    def test_hover_drag_add_and_delete(self):
        server = self.start("Xvfb", "-displayfd", 1, "-screen", 0, "800x500x24", "-nolisten", "tcp", stderr=subprocess.DEVNULL)
        env = {**os.environ, "DISPLAY": ":" + server.stdout.readline().strip()}
        example = self.start(os.environ["EXAMPLE_EMBED"], Path("scene.glb"), env=env)

        def xdotool(line):
            return subprocess.run(["xdotool", *line.split()], env=env, capture_output=True, text=True, timeout=20).stdout

        def event():
            action, placement, _, *foot = example.stdout.readline().split()
            return action, int(placement), [float(n) for n in foot]

        action, first, _ = event()
        self.assertEqual([action, event()[:2]], ["added", ("added", first + 1)])
        while not xdotool("mousemove 262 180 mousemove 263 180 search --name embedded:.wall"):
            self.assertIsNone(example.poll())
            time.sleep(0.1)

        xdotool("mousedown 1 mousemove 400 380 mouseup 1")
        action, placement, (x, y, z) = event()
        self.assertEqual((action, placement, y), ("dropped", first, 0))
        self.assertGreater(z, 2)
        xdotool("mousemove 565 180 key a")
        action, placement, (x, y, z) = event()
        self.assertEqual((action, placement), ("added", first + 2))
        self.assertGreater(y, 0.5, "it stands on the other model")
        xdotool("key Delete key Escape")
        self.assertEqual(event()[0], "deleted")
        self.assertEqual(example.wait(), 0)
