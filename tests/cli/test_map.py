import json
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
from support import FRONT, GLPICK, NO_GL, Case, Glb, contents, needs_gl, needs_png, read_png

POSE = [[0.8, 0, 0.6, 6], [0, 1, 0, 0], [-0.6, 0, 0.8, 8], [0, 0, 0, 1]]
VIEW = {"pose": POSE, "fx": 50, "fy": 40, "cx": 18, "cy": 14, "width": 40, "height": 30, "time": 1}


def summary(folder):
    return json.loads(Path(folder, "map.json").read_text())


@needs_png
class Map(Case):
    def test_layers_hold_the_pick_at_each_centre(self):
        view = ["--size", "48x36", "--animation", 0, "--time", 1]
        self.glpick("map", "scene.glb", "-o", "a/b", *view, env=NO_GL)
        layers = {path.stem: np.load(path) for path in Path("a/b").glob("*.npy")}
        self.assertEqual(
            [(layers[k].dtype.name, layers[k].shape) for k in ("node", "depth", "position", "uv")],
            [
                ("int32", (36, 48)),
                ("float32", (36, 48)),
                ("float64", (36, 48, 3)),
                ("float32", (36, 48, 2)),
            ],
        )
        table = json.loads(Path("a/b/objects.json").read_text())["objects"]
        lines = "".join(f"{x + 0.5} {y + 0.5}\n" for y, x in np.ndindex(36, 48))
        for at, answer in zip(
            np.ndindex(36, 48), self.answers("pick", "scene.glb", *view, text=lines), strict=True
        ):
            hit = (answer["hits"] or [{}])[0]
            for key in ("placement", "node", "instance", "primitive", "element", "material"):
                self.assertEqual(layers[key][at], -1 if hit.get(key) is None else hit[key])
            self.assertEqual(layers["depth"][at] > 0, bool(hit))
            if hit:
                self.assertEqual(
                    [table[layers["object"][at]][key] for key in ("name", "instance")],
                    [hit["name"], hit["instance"]],
                )
                self.assertNear(
                    [layers["position"][at], layers["normal"][at]], [hit["position"], hit["normal"]]
                )

    def test_summary_and_preview(self):
        self.glpick("map", "scene.glb", "-o", "m", *FRONT, "--layers", "depth")
        seen = [(item["name"], item["pixels"], item["box"]) for item in summary("m")["objects"]]
        self.assertEqual(
            seen[:2], [("cube", 100, [45, 45, 55, 55]), ("wall", 1500, [30, 30, 70, 70])]
        )
        self.assertEqual(len(np.unique(read_png("m/preview.png").reshape(-1, 4), axis=0)), 7)
        self.assertNear(np.load("m/depth.npy")[50, 50], 9.5)

    def test_threads_do_not_matter(self):
        self.glpick("map", "scene.glb", "-o", "m", "--size", "150x100", "--threads", 1)
        first = contents()
        self.glpick("map", "scene.glb", "-o", "m", "--size", "150x100", "--threads", 3)
        self.assertEqual(contents(), first)

    def test_a_new_map_takes_the_old_ones_layers_away_and_nothing_else(self):
        self.glpick("map", "scene.glb", "-o", "m", *FRONT, "--layers", "node,depth")
        Path("m/uv.npy").write_text("mine")
        self.glpick("map", "scene.glb", "-o", "m", *FRONT, "--layers", "node", "--no-preview")
        self.assertEqual(
            sorted(contents("m")),
            ["m/glpick-run.json", "m/map.json", "m/node.npy", "m/objects.json", "m/uv.npy"],
        )

    def test_a_failed_write_leaves_the_old_map(self):
        self.glpick("map", "scene.glb", "-o", "m", "--size", "10x10")
        before = contents()
        self.refuses(
            1,
            "position.npy: File too large",
            "map",
            "scene.glb",
            "-o",
            "m",
            *FRONT,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        )
        self.refuses(1, "Not a directory", "map", "scene.glb", "-o", "scene.glb", *FRONT)
        self.assertEqual(contents(), before)

    def test_an_interrupted_run_leaves_the_old_map(self):
        self.glpick("map", "scene.glb", "-o", "m", "--size", "10x10", "--no-preview")
        before = contents()
        subprocess.run(["mkfifo", "m/preview.png"], check=True)  # holds the run after its layers
        with subprocess.Popen([GLPICK, "map", "scene.glb", "-o", "m", *FRONT]) as child:
            while len(list(Path("m").glob(".glpick-*"))) < 12:
                self.assertIsNone(child.poll())
            child.terminate()
        self.assertEqual(child.returncode, -signal.SIGTERM)
        self.assertEqual(contents(), before)


@needs_png
class Batches(Case):
    def points(self, text, *options):
        Path("v.jsonl").write_bytes(text.encode())
        self.glpick(
            "map",
            "scene.glb",
            "-o",
            "m",
            "--views",
            "v.jsonl",
            "--animation",
            0,
            "--layers",
            "position,node",
            *options,
        )
        return np.load("m/000000/position.npy")

    def test_points_project_to_their_pixels(self):
        points = self.points(json.dumps(VIEW))
        nodes = np.load("m/000000/node.npy")
        rows, columns = np.nonzero(nodes >= 0)
        x, y, z = ((points[rows, columns] - [6, 0, 8]) @ np.array(POSE)[:3, :3]).T
        self.assertNear([18 + 50 * x / -z, 14 - 40 * y / -z], [columns + 0.5, rows + 0.5])
        self.assertNear(points[nodes == 3][:, 0].max(), -1.5)
        self.assertNear(summary("m/000000")["camera"]["pose"], POSE)
        (answer,) = self.answers(
            "pick",
            "scene.glb",
            f"{columns[0] + 0.5},{rows[0] + 0.5}",
            "--views",
            "v.jsonl",
            "--animation",
            0,
        )
        self.assertNear(answer["hits"][0]["position"], points[rows[0], columns[0]])

    def test_the_camera_of_a_map_is_a_view(self):
        view = {
            "pose": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 9]],
            "fx": 50,
            "width": 90,
            "height": 70,
        }
        Path("opencv.jsonl").write_text(json.dumps(view))
        for first, options in [
            ("a", [*FRONT, "--near", 9.6]),
            ("b/000000", ["--views", "opencv.jsonl", "--axes", "opencv"]),
        ]:
            self.glpick("map", "scene.glb", "-o", first[0], *options)
            camera = json.loads(Path(first, "map.json").read_text())["camera"]
            self.assertNotIn(
                "warning",
                self.glpick(
                    "map", "scene.glb", "-o", "again", "--views", "-", text=json.dumps(camera)
                ).stderr,
            )
            self.assertTrue(np.load(f"{first}/depth.npy").any())
            np.testing.assert_array_equal(
                np.load("again/000000/depth.npy"), np.load(f"{first}/depth.npy")
            )

    def test_forms_of_a_view(self):
        plain = self.points(json.dumps(VIEW))
        flipped = (np.array(POSE) * [1, -1, -1, 1]).tolist()
        for text, *options in [
            ("\ufeff# a\r\n// b\r\n" + json.dumps(VIEW) + "\r\n\r\n",),
            (json.dumps([VIEW, VIEW], indent=2),),
            (json.dumps({**VIEW, "pose": POSE[:3], "image": "a.png"}),),
            (json.dumps({**VIEW, "pose": np.array(POSE).T.flatten().tolist()}),),
            (json.dumps({**summary("m/000000")["camera"], "time": 1}),),
            (json.dumps({**VIEW, "pose": flipped}), "--axes", "opencv"),
        ]:
            self.assertNear(self.points(text, *options), plain)

    def test_a_bad_view_stops_the_batch_before_it_starts(self):
        for words, line in [
            ("not JSON", '{"pose": '),
            ("not JSON", "[" * 100_000),
            ('no "pose"', '{"fx": 5}'),
            ('"fx" must be above 0', json.dumps({**VIEW, "fx": 0})),
            ('"time" must be a number', json.dumps({**VIEW, "time": "soon"})),
            ("read by columns", json.dumps({"pose": sum(POSE, [])})),
            ("no length", json.dumps({"pose": [[0] * 4] * 3})),
        ]:
            Path("v.jsonl").write_text(f"{json.dumps(VIEW)}\n\n{line}\n")
            self.assertIn(
                "v.jsonl, line 3",
                self.refuses(1, words, "map", "scene.glb", "-o", "m", "--views", "v.jsonl").stderr,
            )
            self.assertFalse(Path("m").exists())

    def test_ranges_and_resuming_add_up_to_the_whole(self):
        batch = [
            "map",
            "scene.glb",
            "-o",
            "m",
            "--size",
            "20x20",
            "--turntable",
            5,
            "--animation",
            0,
            "--times",
            "0:5",
            "--layers",
            "node",
        ]
        self.assertIn("5/5 frames", self.glpick(*batch).stderr)
        self.assertEqual([summary(f"m/00000{i}")["time"] for i in range(5)], [0, 1, 2, 3, 4])
        whole = contents("m")
        Path("m").rename("first")
        self.glpick(*batch, "--range", "3:")
        self.glpick(*batch, "--range", ":2")
        self.assertFalse(Path("m/000002").exists())
        Path("m/000004/node.npy").unlink()
        self.assertIn("3 already there", self.glpick(*batch, "--resume").stderr)
        self.assertEqual(contents("m"), whole)

    def test_a_turntable_keeps_the_model_in_view(self):
        self.glpick(
            "map",
            "scene.glb",
            "--scale",
            "1,1,6",
            "--from",
            "0,0,1",
            "-o",
            "m",
            "--size",
            "40x60",
            "--turntable",
            8,
            "--layers",
            "node",
        )
        frames = np.stack([np.load(f"m/00000{i}/node.npy") for i in range(8)])
        self.assertEqual(len(np.unique(frames, axis=0)), 8)
        self.assertTrue((frames[:, :, [0, -1]] == -1).all())


@needs_gl
class CloseSurfaces(Case):
    def test_a_clip_does_not_make_a_large_scene_speckle(self):
        out = Glb()
        tilted = out.node("floor", None, rotation=(0.18, 0.26, 0.1, 0.9434))
        corners = out.accessor([(-1, -1, 0), (1, -1, 0), (0, 1, 0)], bounded=True)
        for green, size in (0, 1), (1, 0.6):
            material = out.add(
                "materials",
                pbrMetallicRoughness={"baseColorFactor": [1 - green, green, 0, 1]},
                extensions={"KHR_materials_unlit": {}},
            )
            primitive = {"attributes": {"POSITION": corners}, "material": material}
            mesh = out.add("meshes", primitives=[primitive])
            for i in range(2500):
                place = (i % 50 * 2, i // 50 * 2, 0)
                out.node("tile", tilted, mesh=mesh, translation=place, scale=(size,) * 3)
        out.write(Path("floor.glb"))
        beside = ["scene.glb", "--scale", 0.01, "--time", 1, "--size", "240x180", "--samples", 1]
        self.glpick("map", "floor.glb", *beside, "--layers", "material,color", "-o", "m")
        material, color = np.load("m/material.npy"), read_png("m/color.png")
        on_top = color[material == 1]
        self.assertGreater(len(on_top), 500)
        self.assertLess((on_top[:, 1] < on_top[:, 0]).mean(), 0.01)
