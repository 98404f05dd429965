import re
import shutil
import subprocess
from pathlib import Path

from support import GLPICK, ROOT, VERSION, Case

COMMANDS = ["info", "pick", "render", "select", "measure", "locate", "map", "view"]


class Usage(Case):
    def test_version_lists_the_codecs(self):
        self.assertRegex(VERSION, r"^glpick \d+\.\d+\.\d+\ncodecs: \w")

    def test_no_command_lists_them(self):
        listing = self.glpick(status=2).stderr
        self.assertEqual(re.findall(r"^  (\w+)   ?\s*\w", listing, re.M), COMMANDS)
        self.assertEqual(self.glpick("--help").stdout, listing)

    def test_every_option_is_in_the_manuals(self):
        options = set()
        for command in COMMANDS:
            text = self.glpick(command, "--help").stdout
            self.assertIn(f"glpick {command} ", text.split("Examples:")[1])
            options |= set(re.findall(r"^  (?:-o, )?(--[\w-]+)", text, re.M))
        self.assertGreater(len(options), 70)
        pages = "".join(
            (ROOT / f"docs/{name}.md").read_text() for name in ("cli", "tools", "maps", "datasets")
        )
        for manual in (pages, (ROOT / "apps/cli/glpick.1").read_text().replace("\\-", "-")):
            self.assertEqual(options - set(re.findall(r"--[\w-]+", manual)), set())

    def test_wrong_usage_is_named(self):
        for words, line in [
            ("'frob' is not a command", "frob"),
            ("'frob' is not a command", "help frob"),
            ("--version takes no", "--version --json"),
            ("name a .gltf or .glb", "pick"),
            ("did you mean --animation?", "pick scene.glb --animaton 0"),
            ("did you mean --json?", "pick scene.glb -json"),
            ("unknown option --zzz", "info scene.glb --zzz"),
            ("--through is an option of `glpick select`", "pick scene.glb --through"),
            ("--eye needs three numbers", "pick scene.glb --eye 1,2"),
            ("--eye needs", "pick scene.glb --eye 1,2,nan"),
            ("--eye needs", "pick scene.glb --eye --json"),
            ("--time needs", "pick scene.glb --time 1,5"),
            ("--time needs", "pick scene.glb --time"),
            ("--size needs", "pick scene.glb --size 0x10"),
            ("--size needs", "pick scene.glb --size 800"),
            ("--fov needs", "pick scene.glb --fov 180"),
            ("--json takes no value", "pick scene.glb --json=1"),
            ("one of cpu, gpu; got 'tpu'", "pick scene.glb --method tpu"),
            ("--layers needs some of object,", "map scene.glb -o m --layers node,deep"),
            ("--all needs --method cpu", "pick scene.glb --all --method gpu"),
            ("--camera cannot go with --eye", "pick scene.glb --camera 0 --eye 1,1,1"),
            ("--cap needs --clip", "pick scene.glb --cap"),
            ("--far must lie beyond --near", "pick scene.glb --near 2 --far 1"),
            ("--eye and --target", "pick scene.glb --eye 1,1,1 --target 1,1,1"),
            ("at most six", "pick scene.glb" + " --clip 1,0,0,0" * 7),
            ("'400' is not a pixel", "pick scene.glb 400 300"),
            ("-o OUT.png", "render scene.glb"),
            ("is a PNG", "render scene.glb -o scene.glb"),
            ("--background needs", "render scene.glb -o a.png --background #12"),
            ("--rect", "select scene.glb"),
            ("two pixels", "measure scene.glb 1,1"),
            (
                "no animation matches 'Run'; the file has 0 'Slide'",
                "pick scene.glb --animation Run",
            ),
            ("did you mean 'cube'?", "pick scene.glb --hide Cube"),
            ("--hide: no node matches '99'", "pick scene.glb --hide 99"),
            ("--only: no material matches", "pick scene.glb --only material:gold"),
            ("--scene: no scene matches '1'", "info scene.glb --scene 1"),
            ("the limit is 1000000", "map scene.glb -o m --animation 0 --times 0:1e9"),
            ("the frames are 0 to 3", "map scene.glb -o m --turntable 4 --range 4:"),
        ]:
            with self.subTest(line):
                self.assertEqual(self.refuses(2, words, *line.split()).stdout, "")

    def test_unusable_files_are_named(self):
        Path("bad.gltf").write_text('{"asset":{"version":"2.0"},"nodes":[{},{"mesh":7}]}')
        self.refuses(1, "absent.glb", "pick", "absent.glb", "1,1")
        self.refuses(1, "bad.gltf: /nodes/1/mesh", "info", "bad.gltf")

    def test_limits_are_options(self):
        for option, low, high in [
            ("--max-objects", 2, 100),
            ("--max-json-depth", 3, 30),
            ("--max-memory", 10, "1GiB"),
        ]:
            self.refuses(1, "limit", "info", "scene.glb", option, low)
            self.glpick("info", "scene.glb", option, high)
        self.refuses(
            1, "--max-pixels", "render", "scene.glb", "-o", "a.png", "--size", "100000x100000"
        )
        self.refuses(
            1,
            "--max-pixels",
            "map",
            "scene.glb",
            "-o",
            "m",
            "--size",
            "40x40",
            "--max-pixels",
            "1K",
        )

    def test_root_widens_what_a_model_may_read(self):
        Path("sub").mkdir()
        Path("data.bin").write_bytes(bytes(4))
        Path("sub/m.gltf").write_text(
            '{"asset":{"version":"2.0"},"buffers":[{"uri":"../data.bin","byteLength":4}]}'
        )
        self.assertIn("data.bin is outside the folder", self.glpick("info", "sub/m.gltf").stderr)
        self.assertEqual(self.glpick("info", "sub/m.gltf", "--root", ".").stderr, "")

    def test_view_runs_the_viewer_beside_it_or_on_path(self):
        Path("bin").mkdir()
        shutil.copy(GLPICK, "glpick")

        def view():
            return subprocess.run(
                ["./glpick", "view", "a b.glb", "--time=-1"],
                env={"PATH": "bin"},
                capture_output=True,
                text=True,
            )

        self.assertEqual(view().returncode, 1)
        self.assertIn("cannot run glpick-view", view().stderr)
        for folder in ("bin", "."):
            viewer = Path(folder, "glpick-view")
            viewer.write_text(f'#!/bin/sh\necho "{folder}|$1|$2"\n')
            viewer.chmod(0o755)
            self.assertEqual(view().stdout, f"{folder}|a b.glb|--time=-1\n")
