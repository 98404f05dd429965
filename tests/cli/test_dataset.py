"""Assets, and cameras in other tools' terms. The Python package's tests check the rest with OpenCV."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
from support import GLPICK, Case, Glb, box, contents, lathe, moved, needs_gl, needs_png, read_png

# World (x, y) is seen at pixel (20 + 4 x, 15 - 4 y).
FLAT = {
    "pose": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 9]],
    "projection": "orthographic",
    "fx": 4,
    "width": 40,
    "height": 30,
}
POSE = np.array([[0.8, 0, 0.6, 6], [0, 1, 0, 0], [-0.6, 0, 0.8, 8], [0, 0, 0, 1]])
OPENCV = POSE * [1, -1, -1, 1]
VIEW = {"pose": POSE.tolist(), "fx": 50, "fy": 40, "cx": 18, "cy": 14, "width": 40, "height": 30}
SIZE = {"width": 40, "height": 30}


def layer(name, frame=0):
    return np.load(f"d/{frame:06}/{name}.npz")[name]


def summary(frame=0):
    return json.loads(Path(f"d/{frame:06}/map.json").read_text())


@needs_png
class Sets(Case):
    def setUp(self):
        super().setUp()
        Path("in").mkdir()
        out = Glb()
        out.node(
            "block", None, out.primitive(moved(box(2, 2, 2), (0, -1, 0)), out.add("materials"))
        )
        out.write(Path("in/block.glb"))

    def make(self, views, *options, layers="position", **keywords):
        if not isinstance(views, str):
            Path("in/v.jsonl").write_text("\n".join(map(json.dumps, views)))
            views = "in/v.jsonl"
        return self.glpick(
            "map",
            *options,
            "--dataset",
            "--views",
            views,
            "--layers",
            layers,
            "-o",
            "d",
            **keywords,
        ).stderr


class Assets(Sets):
    def test_each_has_its_own_transform_clip_time_and_class(self):
        slider = {"file": "../scene.glb", "translation": [0, 2, 0]}
        views = [
            {
                **FLAT,
                "assets": [
                    {**slider, "time": 1},
                    {**slider, "animation": "Slide", "time": 5, "class": "late"},
                ],
            },
            {
                **FLAT,
                "time": 2,
                "assets": [slider, {**slider, "animation": None, "translation": [0, -2, 0]}],
            },
        ]
        self.make(views, "--only", "slider", layers="placement,class")
        found = [
            [
                (a["placement"], a["class"], a["class_id"], a["animation"], a["time"], a["box"])
                for a in summary(i)["assets"]
            ]
            for i in range(2)
        ]
        self.assertEqual(
            found,
            [
                [(0, "scene", 2, 0, 1, [10, 5, 14, 9]), (1, "late", 1, 0, 5, [26, 5, 30, 9])],
                [
                    (0, "scene", 2, 0, 2, [14, 5, 18, 9]),
                    (1, "scene", 2, None, None, [6, 21, 10, 25]),
                ],
            ],
        )
        self.assertEqual(
            [
                layer("class")[7, 12],
                layer("class")[7, 28],
                layer("class")[0, 0],
                layer("placement")[7, 28],
            ],
            [2, 1, -1, 1],
        )
        box_3d = summary()["assets"][1]["box_3d"]
        self.assertNear(
            [box_3d["min"], box_3d["max"], box_3d["corners"][1]],
            [[1.5, -0.5, -0.5], [2.5, 0.5, 0.5], [2.5, 1.5, -0.5]],
        )
        self.assertNear(
            summary()["assets"][1]["model_to_camera"],
            [[1, 0, 0, 0], [0, -1, 0, -2], [0, 0, -1, 9], [0, 0, 0, 1]],
        )

    def test_they_come_and_go_and_flow_follows_them(self):
        def block(name, x, z=0):
            return {"file": "block.glb", "name": name, "translation": [x, 0, z]}

        views = [
            {**FLAT, "assets": assets, "sequence": sequence}
            for sequence, assets in [
                (1, [block("a", -3), block("b", 3)]),
                (1, [block("c", -1, 3), block("a", -2)]),
                (2, [block("b", 0)]),
            ]
        ]
        self.make(views, "--only", "block", layers="placement,flow,flow_visible,amodal")
        self.assertEqual(
            [np.unique(layer("placement", i)).tolist() for i in range(3)],
            [[-1, 0, 1], [-1, 0, 2], [-1, 1]],
        )
        flow, visible = layer("flow"), layer("flow_visible")
        self.assertNear(flow[layer("placement") == 0] - [4, 0], 0)
        self.assertTrue(np.isnan(flow[layer("placement") == 1]).all() and not flow[0].any())
        self.assertEqual(np.nonzero(visible[15])[0].tolist(), [4, 5, 6, 7])
        self.assertEqual([summary(i)["flow_to"] for i in range(3)], [1, None, None])
        self.assertEqual(
            [(a["name"], a["visible_fraction"], a["amodal"]["box"]) for a in summary(1)["assets"]],
            [("a", 0.5, [8, 11, 16, 19]), ("c", 1, [12, 11, 20, 19])],
        )
        self.assertEqual(layer("amodal", 1).sum((1, 2)).tolist(), [64, 64])

    def test_an_amodal_mask_through_a_lens_is_the_assets_mask_when_alone(self):
        assets = [
            {"file": "block.glb", "name": i, "translation": place}
            for i, place in enumerate([[0, 0, 0], [2, 0.5, 1], [9, 0, 9], [6, -1.2, 7]])
        ]
        view = {**VIEW, "fx": 30, "distortion": [-0.3, 0.1, 0.01, 0.02]}
        self.make(
            [{**view, "assets": group} for group in [assets, *([asset] for asset in assets)]],
            layers="placement,amodal",
        )
        np.testing.assert_array_equal(
            layer("amodal"), [layer("placement", 1 + i) == i for i in range(4)]
        )
        self.assertTrue(0 < summary()["assets"][0]["visible_fraction"] < 0.8)

    def test_files_on_the_command_line_stay_and_background_is_not_annotated(self):
        views = [FLAT, {**FLAT, "assets": [{"placement": 1, "translation": [3, 0, 2]}]}]
        self.make(
            views,
            "scene.glb",
            "--class",
            "background",
            "in/block.glb",
            "--place",
            "0,0,2",
            layers="class",
        )
        coco = json.loads(Path("d/annotations.json").read_text())
        self.assertEqual(
            [(a["image_id"], a["category_id"], a["bbox"]) for a in coco["annotations"]],
            [(0, 1, [16, 11, 8, 8]), (1, 1, [28, 11, 8, 8])],
        )
        self.assertEqual(
            [[c["name"] for c in coco["categories"]], np.unique(layer("class")).tolist()],
            [["block"], [-1, 0, 1]],
        )

    def test_a_bad_asset_stops_the_run_before_it_starts(self):
        block = {"file": "block.glb"}
        for status, words, assets, *options in [
            (1, 'item 0: "position" is not a key', [{**block, "position": [0, 0, 0]}]),
            (1, "item 1 needs either", [block, {}]),
            (1, "number of a file on the command line", [{"placement": 0}]),
            (1, "quaternion", [{**block, "rotation": [0, 90, 0]}]),
            (1, "takes no translation", [{**block, "scale": 2, "transform": POSE.tolist()}]),
            (1, "listed again", [{**block, "name": "a"}] * 2),
            (1, "in/absent.glb", [{"file": "absent.glb"}]),
            (
                2,
                "line 2: in/block.glb: no animation matches 'Run'",
                [{**block, "animation": "Run"}],
            ),
            (2, "--classes lacks 'block'", [block], "--classes", "cat, dog"),
            (2, 'or list "assets"', []),
        ]:
            with self.subTest(words):
                self.assertIn(
                    words, self.make([FLAT, {**FLAT, "assets": assets}], *options, status=status)
                )
                self.assertFalse(Path("d").exists())

    def test_smooth_normals_follow_the_ball_and_flat_ones_its_faces(self):
        out = Glb()
        profile = [(3 * np.sin(a), -3 * np.cos(a)) for a in np.linspace(0, np.pi, 9)]
        out.node(
            "ball",
            None,
            out.primitive(
                lathe([(round(r, 5), y) for r, y in profile], 16), out.add("materials"), crease=60
            ),
        )
        out.write(Path("ball.glb"))
        self.make([FLAT], "ball.glb", layers="position,normal,smooth_normal,placement")
        seen = layer("placement") == 0
        radial = layer("position")[seen] / np.linalg.norm(
            layer("position")[seen], axis=1, keepdims=True
        )
        errors = [
            np.linalg.norm(layer(name)[seen] - radial, axis=1).mean()
            for name in ("smooth_normal", "normal")
        ]
        self.assertLess(errors[0], 0.4 * errors[1])

    def test_shards_resuming_and_feeding_give_the_same_data_set(self):
        views = [{**VIEW, "assets": [{"file": "../scene.glb", "time": i}]} for i in range(4)]
        self.make(views, layers="depth,flow")
        whole = contents("d")
        for name in ("depth.tiff", "flow.npz"):
            os.truncate(f"d/000002/{name}", len(whole[f"d/000002/{name}"]) - 1)
            self.assertIn("3 already there", self.make(views, "--resume", layers="depth,flow"))
        self.assertEqual(contents("d"), whole)
        self.glpick(
            "map", "scene.glb", "-o", "d", "--size", "8x8", "--layers", "node", "--no-preview"
        )
        self.assertEqual(
            sorted(os.listdir("d")), ["glpick-run.json", "map.json", "node.npy", "objects.json"]
        )

        line = [
            GLPICK,
            "map",
            "--dataset",
            "--views",
            "in/v.jsonl",
            "--layers",
            "depth,flow",
            "-o",
            "d",
            "--range",
            "-",
        ]
        replies = subprocess.check_output(line, input="3\n1\nfinish\n", text=True)
        self.assertEqual(
            replies.split(), ['{"frames":4}', '{"made":3}', '{"made":1}', '{"annotated":0}']
        )
        self.make(views, "--range", ":2", layers="depth,flow")
        self.assertFalse(Path("d/annotations.json").exists())
        self.make(views, "--range", "2", layers="depth,flow")
        self.assertEqual(contents("d"), whole)
        self.refuses(2, "'4' is neither", *line[1:], text="4\n")


class Cameras(Sets):
    def points(self, views, *options):
        self.assertNotIn("sees nothing", self.make(views, "scene.glb", *options))
        return layer("position")

    def test_opencvs_terms(self):
        plain = self.points([VIEW])
        k = [[50, 0, 17.5], [0, 40, 13.5], [0, 0, 1]]
        for view in [
            {"K": k, "camera_to_world": OPENCV.tolist()},
            {"K": np.ravel(k).tolist(), "world_to_camera": np.linalg.inv(OPENCV)[:3].tolist()},
            {"K": k, "pose": POSE.tolist(), "axes": "gltf", "distortion": [0] * 5},
            summary()["opencv"],
        ]:
            self.assertNear(self.points([{**view, **SIZE}]), plain)
        for words, view in [
            ('give "axes"', {"K": k, "pose": POSE.tolist()}),
            ("cannot go with fx", {**VIEW, "K": k}),
            ("transposed", {"K": np.transpose(k).tolist()}),
            ("skew", {"K": [[50, 1, 17.5], *k[1:]]}),
            ("second pose", {**VIEW, "world_to_camera": POSE.tolist()}),
            ("k1, k2, p1, p2", {**VIEW, "distortion": [0.1, 0.2]}),
            ("thin prism", {**VIEW, "distortion": [0.1] * 12}),
            ("needs a perspective", {**FLAT, "fisheye": [0] * 4}),
        ]:
            self.assertIn(words, self.make([view], "scene.glb", status=1))

    def test_a_distorted_camera_is_saved_as_a_view(self):
        bent = self.points([{**VIEW, "distortion": [-0.3, 0.1, 0.01, 0.02]}])
        self.assertNear(self.points([summary()["camera"]]), bent)
        self.refuses(
            2, "distortion works only", "pick", "scene.glb", "1,1", "--views", "in/v.jsonl"
        )

    def test_nerf(self):
        def write(document):
            Path("in/transforms.json").write_text(json.dumps(document, indent=4))
            return "in/transforms.json"

        stand_up = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
        frames = [
            {"file_path": "./r_0", "rotation": 0.01, "transform_matrix": (stand_up @ POSE).tolist()}
        ]
        blender = write({"camera_angle_x": 2 * np.arctan(0.4), "frames": frames})
        self.assertIn("give --size", self.make(blender, "scene.glb", status=1))
        plain = self.points([{"pose": VIEW["pose"], "fx": 50, **SIZE}]) @ stand_up[:3, :3].T
        self.assertNear(self.points(blender, "--size", "40x30"), plain)
        self.glpick("map", "scene.glb", "-o", "in/m", "--size", "40x30")
        Path("in/m/preview.png").rename("in/r_0.png")
        self.assertNear(self.points(blender), plain)
        self.assertEqual(summary()["image"], "./r_0")

        lens = {
            "fl_x": 1,
            "fl_y": 40,
            "cx": 18,
            "cy": 14,
            "w": 40.0,
            "h": 30.0,
            "k1": 0.1,
            "k2": -0.2,
            "k3": 0.05,
            "k4": 0,
            "aabb_scale": 16,
        }
        frames = [{"transform_matrix": POSE.tolist(), "fl_x": 50}]
        for more, view in [
            (
                {"camera_model": "OPENCV", "p1": 0.01, "p2": 0.02},
                {"distortion": [0.1, -0.2, 0.01, 0.02, 0.05]},
            ),
            ({"is_fisheye": True, "k4": 0.3}, {"fisheye": [0.1, -0.2, 0.05, 0.3]}),
        ]:
            self.assertNear(
                self.points(write({**lens, **more, "frames": frames}), "--world", "y-up"),
                self.points([{**VIEW, **view}]),
            )
        for key, value in [
            ("camera_model", "EQUIRECTANGULAR"),
            ("k4", 0.1),
            ("focal_length", 35),
            ("w", 0.5),
        ]:
            self.assertIn(
                f'"{key}"',
                self.make(write({**lens, key: value, "frames": frames}), "scene.glb", status=1),
            )

    def test_colmap(self):
        inverse = np.linalg.inv(OPENCV)
        pose = " ".join(map(str, [0, 0.9**0.5, 0, -(0.1**0.5), *inverse[:3, 3]]))
        Path("in/cameras.txt").write_text(
            "# Camera list\n7 OPENCV 40 30 50 40 18 14 0.1 -0.2 0.01 0.02\n2 SIMPLE_RADIAL 40 30 50 18 14 0.1\n"
        )
        Path("in/images.txt").write_text(
            f"# Image list\n1 {pose} 7 b 10.jpg\n1.5 2.5 -1 3 4 8\n5 {pose} 2 b 9.jpg\n\n3 {pose} 7 c.jpg\n\n"
        )
        wanted = [
            self.points([{**VIEW, **lens}])
            for lens in (
                {"fy": 50, "distortion": [0.1, 0, 0, 0]},
                {"distortion": [0.1, -0.2, 0.01, 0.02]},
            )
        ]
        for path in ("in", "in/images.txt"):
            self.points(path)
            self.assertEqual(
                [summary(i)["image"] for i in range(3)], ["b 9.jpg", "b 10.jpg", "c.jpg"]
            )
            self.assertNear([layer("position", i) for i in range(2)], wanted)
        for words, text in [
            ("cameras.txt, line 1: the camera's model", "7 FOV 40 30 50 40 18 14 0.1"),
            ("PINHOLE needs", "7 PINHOLE 40 30 50 18 14"),
            ("images.txt, line 4", "7 PINHOLE 40 30 50 40 18 14"),
        ]:
            Path("in/cameras.txt").write_text(text)
            self.assertIn(words, self.make("in", "scene.glb", status=1))
        Path("in/images.txt").rename("in/images.bin")
        self.assertIn("model_converter", self.make("in", "scene.glb", status=1))

    @needs_gl
    def test_a_z_up_world_is_lit_from_above(self):
        for world in ("y-up", "z-up"):
            self.glpick(
                "render", "scene.glb", "-o", f"{world}.png", "--size", "60x40", "--world", world
            )
        self.assertNear(read_png("z-up.png"), read_png("y-up.png"), 2)
