"""A folder holds one run, whatever happens to the processes that write it."""

import fcntl
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
from support import GLPICK, ROOT, WINDMILL, Case, contents, make_scene, needs_gl, needs_png

SAMPLES = ROOT / "tests/cli/version1"
MAP = ["map", "scene.glb", "--size", "20x16", "--turntable", 4, "--layers", "node,depth", "-o"]
RENDER = ["render", "scene.glb", "--size", "20x16", "--turntable", 4, "-o"]


def within(folder):
    return {os.path.relpath(path, folder): data for path, data in contents(folder).items()}


def swapped(line, old, new):
    return [new if word == old else word for word in line]


def cut(path):
    os.truncate(path, os.path.getsize(path) - 5)


class Runs(Case):
    def start(self, *arguments):
        child = subprocess.Popen([GLPICK, *map(str, arguments), "-q"])
        self.addCleanup(child.wait)
        self.addCleanup(child.kill)
        return child

    def wait_for(self, child, condition):
        while not condition():
            self.assertIsNone(child.poll())
            time.sleep(0.001)

    def assertClean(self, folder, line):
        """The folder is what the command writes into an empty one."""
        shutil.rmtree("clean", ignore_errors=True)
        self.glpick(*line, "clean")
        self.assertEqual(within(folder), within("clean"))

    def assertRefused(self, words, *line):
        before = contents()
        done = self.glpick(*line, status=1)
        self.assertIn(words, done.stderr)
        self.assertEqual(contents(), before)


@needs_png
class Maps(Runs):
    def test_resume_and_shards_refuse_another_run(self):
        other = make_scene()
        other.json["nodes"][1]["name"] = "die"
        other.write(Path("other.glb"))
        self.glpick(*MAP, "m", "--range", "0:2")
        for words, line in [
            ("of scene.glb", [*swapped(MAP, "scene.glb", "other.glb"), "m"]),
            ("of 1 model", [*MAP, "m", "other.glb"]),
            ("other layers", [*swapped(MAP, "node,depth", "normal"), "m"]),
            ("--turntable differs", [*swapped(MAP, 4, 5), "m"]),
            ("--size differs", [*swapped(MAP, "20x16", "16x20"), "m"]),
            ("--back-faces differs", [*MAP, "m", "--back-faces"]),
            ("other filters", [*MAP, "m", "--hide", "cube"]),
            ("another transform", [*MAP, "m", "--place", "0,1,0"]),
            ("another animation", [*MAP, "m", "--animation", 0]),
        ]:
            with self.subTest(words):
                self.assertRefused(words, *line, "--resume")
                self.assertRefused(words, *line, "--range", "2:")
        shutil.copy("other.glb", "scene.glb")
        self.assertRefused("scene.glb before it changed", *MAP, "m", "--resume")

    def test_the_views_and_the_files_beside_a_model_are_part_of_the_run(self):
        Path("m.gltf").write_text(
            '{"asset":{"version":"2.0"},"buffers":[{"uri":"m.bin","byteLength":4}]}'
        )
        Path("m.bin").write_bytes(b"abcd")
        view = {"pose": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 9]], "fx": 9}
        line = [
            "map",
            "scene.glb",
            "m.gltf",
            "--size",
            "8x8",
            "--views",
            "v.json",
            "-o",
            "m",
            "--resume",
        ]
        for text in (json.dumps(view), json.dumps([view], indent=4)):
            Path("v.json").write_text(text)
            self.glpick(*line)
        Path("m.bin").write_bytes(b"abce")
        self.assertRefused("m.gltf before it changed", *line)
        Path("m.bin").write_bytes(b"abcd")
        Path("v.json").write_text(json.dumps({**view, "fx": 10}))
        self.assertRefused("other views", *line)

    def test_the_same_run_may_be_typed_another_way(self):
        self.glpick(*MAP, "m", "--range", "0:2", "--animation", 0, "--from", "0,0,1")
        shutil.copy("scene.glb", "moved.glb")
        done = self.glpick(
            "map",
            "--from=0, 0, 1.0",
            "--animation=Slide",
            "--layers",
            "depth,node",
            "--turntable",
            4,
            "./moved.glb",
            "--size",
            "20X16",
            "--threads",
            1,
            "--max-amplification",
            100,
            "-o",
            "m/",
            "--resume",
        )
        self.assertIn("2 already there", done.stderr)

    def test_another_run_replaces_the_old_one_and_nothing_else(self):
        single = ["map", "scene.glb", "--size", "9x9", "--layers", "uv", "-o"]
        shorter = swapped(swapped(MAP, 4, 2), "node,depth", "normal")
        for line in (MAP, shorter, single, MAP):
            self.glpick(*line, "m")
            self.assertClean("m", line)
        mine = [
            "notes.txt",
            "position.npy",
            "000003/label.txt",
            "000003/uv.npy",
            "000009/depth.npy",
            ".glpick-notes.part",
        ]
        Path("m/000009").mkdir()
        for name in mine:
            Path("m", name).write_text("mine")
        self.glpick(*shorter, "m")
        for name in mine:
            Path("m", name).unlink()
        self.assertClean("m", shorter)

    def test_a_summary_cannot_name_files_to_remove(self):
        self.glpick(*MAP, "m")
        summary = Path("m/000003/map.json")
        summary.write_text(
            summary.read_text().replace('"node.npy"', '"node.npy","../../scene.glb"')
        )
        self.glpick(*swapped(MAP, 4, 2), "m")
        self.assertTrue(Path("scene.glb").exists())

    def test_resume_remakes_what_is_missing_or_cut_short(self):
        self.glpick(*MAP, "m")
        for name in (
            "000001/depth.npy",
            "000001/preview.png",
            "000001/map.json",
            "objects.json",
            "glpick-run.json",
        ):
            for damage in (cut, os.unlink, lambda path: os.truncate(path, 0)):
                with self.subTest(name):
                    damage(Path("m", name))
                    self.assertIn(
                        f"{3 if '/' in name else 4} already there",
                        self.glpick(*MAP, "m", "--resume").stderr,
                    )
                    self.assertClean("m", MAP)

    def test_runs_that_are_killed_again_and_again_add_up(self):
        line = ["map", "scene.glb", "--size", "120x90", "--turntable", 40, "-o"]
        for frame in (0, 7, 19):
            child = self.start(*line, "m", "--resume")
            self.wait_for(
                child,
                lambda frame=frame: any(
                    path.parent.name >= f"{frame:06}" for path in Path("m").glob("*/.glpick-*")
                ),
            )
            child.kill()
            self.assertEqual(child.wait(), -signal.SIGKILL)
        self.glpick(*line, "m", "--resume")
        self.assertClean("m", line)

    def test_a_kill_while_replacing_never_leaves_two_runs(self):
        old = [
            "map",
            "scene.glb",
            "--size",
            "12x12",
            "--turntable",
            60,
            "--layers",
            "node,depth",
            "-o",
        ]
        new = swapped(old, "12x12", "10x10")
        self.glpick(*old, "old")
        for watched in ("000000/depth.npy", "000020/map.json", "000059/map.json"):
            shutil.rmtree("m", ignore_errors=True)
            shutil.copytree("old", "m")
            child = self.start(*new, "m")
            path = Path("m", watched)
            with path.open("rb") as file:
                self.wait_for(child, lambda: os.fstat(file.fileno()).st_nlink == 0)
            child.kill()
            child.wait()
            self.assertLess(len({np.load(path).shape for path in Path("m").glob("*/*.npy")}), 2)
            for summary in Path("m").glob("*/map.json"):
                self.assertTrue(
                    all(
                        (summary.parent / name).exists()
                        for name in json.loads(summary.read_text())["files"]
                    )
                )
        self.glpick(*new, "m")
        self.assertClean("m", new)

    def test_shards_run_side_by_side(self):
        line = swapped(MAP, 4, 24)
        shards = [
            self.start(
                *line, "m", "--range", f"{first}:{first + 4}", *["--resume"] * (first % 8 == 0)
            )
            for first in range(0, 24, 4)
        ]
        self.assertEqual([shard.wait() for shard in shards], [0] * 6)
        self.assertClean("m", line)

    def test_of_two_runs_that_start_together_one_wins(self):
        lines = [MAP, swapped(MAP, "20x16", "16x20")]
        shards = [
            self.start(*line, "m", "--range", span) for line, span in zip(lines, ("0:2", "2:4"))
        ]
        self.assertEqual(sorted(shard.wait() for shard in shards), [0, 1])
        self.assertEqual(len({np.load(path).shape for path in Path("m").glob("*/depth.npy")}), 1)

    def test_a_live_run_is_neither_replaced_nor_robbed_of_its_drafts(self):
        line = swapped(MAP, 4, 3000)
        child = self.start(*line, "m")
        self.wait_for(child, Path("m/000001/map.json").exists)
        child.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, child.pid, os.WSTOPPED)
        self.assertRefused("still writing", *MAP, "m")
        child.kill()
        child.wait()
        self.glpick(*MAP, "m")
        here, far = f"m/.glpick-{os.uname().nodename}@1-", "m/.glpick-elsewhere@1-"
        for name in (f"{here}0.part", f"{here}1.part", f"{far}0.part", f"{far}1.part"):
            Path(name).touch()
        os.utime(f"{far}1.part", (0, 0))
        with open(f"{here}0.part") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            self.glpick(*MAP, "m", "--range", "0:2", "--resume")
        self.assertEqual(
            {str(path) for path in Path("m").glob("*.part")}, {f"{here}0.part", f"{far}0.part"}
        )


@needs_gl
class Pictures(Runs):
    def test_a_sequence_holds_one_run(self):
        self.glpick(*RENDER, "f", "--range", "0:3")
        self.assertRefused("--exposure differs", *RENDER, "f", "--resume", "--exposure", 1)
        cut("f/000001.png")
        Path("f/.glpick-12-0.part").touch()
        self.assertIn("2 already there", self.glpick(*RENDER, "f", "--resume").stderr)
        self.assertClean("f", RENDER)
        self.glpick(*RENDER, "f/other.png")
        shutil.copy("f/000000.png", "f/000007.png")
        self.glpick(*swapped(RENDER, 4, 2), "f")
        self.assertEqual(
            sorted(path.stem for path in Path("f").glob("*.png")),
            ["000000", "000001", "000007", *(f"other-00000{i}" for i in range(4))],
        )

    def test_killed_shards_resume(self):
        line = swapped(RENDER, 4, 60)
        shards = [self.start(*line, "f", "--range", span) for span in (":30", "30:")]
        self.wait_for(shards[0], Path("f/000002.png").exists)
        shards[0].kill()
        shards[0].wait()
        self.glpick(*line, "f", "--range", ":30", "--resume")
        self.assertEqual(shards[1].wait(), 0)
        self.assertClean("f", line)


@needs_png
class Version1(Runs):
    """The samples are as release 1.0 wrote them. Do not make them again."""

    WHOLE = [
        "map",
        WINDMILL,
        "--views",
        SAMPLES / "views.jsonl",
        "--size",
        "16x12",
        "--animation",
        "Breeze",
        "--layers",
        "node,depth",
        "-o",
    ]
    HALF = [
        "map",
        WINDMILL,
        "--turntable",
        4,
        "--size",
        "16x12",
        "--layers",
        "object,depth",
        "--no-preview",
        "-o",
    ]

    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)

    def test_its_views_give_the_same_layers_and_summaries(self):
        self.glpick(*self.WHOLE, "new")
        for path in Path("whole").glob("*/*.npy"):
            old, new = np.load(path), np.load(Path("new", *path.parts[1:]))
            self.assertEqual(new.dtype, old.dtype)
            self.assertNear(new, old, 1e-5)
            self.assertGreater(len(np.unique(old)), 3)
        for frame in ("000000", "000002"):
            self.assertEqual(
                *(json.loads(Path(top, frame, "map.json").read_text()) for top in ("whole", "new"))
            )
        self.assertEqual(
            *(
                json.loads(Path(top, "objects.json").read_text())["objects"]
                for top in ("whole", "new")
            )
        )

    def test_its_folders_resume(self):
        self.assertIn("3 already there", self.glpick(*self.WHOLE, "whole", "--resume").stderr)
        Path("half/000002").mkdir()
        Path("half/000002/.glpick-4711-3.part").touch()
        self.assertIn("2 already there", self.glpick(*self.HALF, "half", "--resume").stderr)
        self.glpick(*self.HALF, "new")
        self.assertEqual(within("half").keys(), within("new").keys())

    def test_its_folders_are_checked_against_what_they_record(self):
        for words, line in [
            ("of windmill.glb", [*swapped(self.HALF, WINDMILL, "scene.glb"), "half"]),
            ("other layers", [*swapped(self.HALF, "object,depth", "normal"), "half"]),
            ("another camera", [*swapped(self.HALF, 4, 5), "half"]),
            ("with a frame 1", [*swapped(self.HALF, 4, 1), "half"]),
            ("shows something else", [*self.HALF, "half", "--hide", "tower"]),
            ("another time", [*self.WHOLE, "whole", "--time", 1]),
        ]:
            with self.subTest(words):
                self.assertRefused(words, *line, "--resume")
        shutil.copy("scene.glb", "windmill.glb")
        self.assertRefused(
            "other objects", *swapped(self.HALF, WINDMILL, "windmill.glb"), "half", "--resume"
        )

    def test_its_folders_are_replaced_whole(self):
        line = swapped(MAP, 4, 1)
        self.glpick(*line, "whole")
        self.assertClean("whole", line)

    @needs_gl
    def test_its_pictures_resume(self):
        line = ["render", WINDMILL, "--turntable", 4, "--size", "32x24", "-o", "pictures"]
        self.assertRefused("another size", *swapped(line, "32x24", "24x32"), "--resume")
        self.assertRefused(
            "shows something else", *swapped(line, WINDMILL, "scene.glb"), "--resume"
        )
        self.assertRefused("past this run's last frame", *swapped(line, 4, 1))
        self.assertIn("2 already there", self.glpick(*line, "--resume").stderr)
