import os
import re
import shutil
import subprocess
import sys

from support import ROOT, WINDMILL, Case

EXAMPLES = ROOT / "examples"


class Examples(Case):
    def test_first_program_agrees_with_the_command(self):
        hit = self.answers("pick", WINDMILL, "400,300")[0]["hits"][0]
        said = subprocess.check_output([os.environ["EXAMPLE_PICK"], WINDMILL], text=True)
        self.assertEqual(said, f"node {hit['node']} ({hit['name']}), {hit['distance']:g} m away\n")

    def test_the_engine_picks_its_ribbon_as_it_widens_and_bends(self):
        said = subprocess.check_output([os.environ["EXAMPLE_ENGINE"]], text=True).splitlines()
        hits = [f"entity 7, triangle 15, {5 - 0.25 * frame:g} m" for frame in (1, 2, 3)]
        self.assertEqual(said, ["nothing", *hits])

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
