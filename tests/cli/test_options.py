"""No option, and no key of a views file, is silently ignored."""

import json
from pathlib import Path

import numpy as np
from support import CUBE, FRONT, SLIDER, Case, Glb, box, make_scene, needs_gl, needs_png

AHEAD = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 9], [0, 0, 0, 1]]


def write_two_clips(path):
    """Slide takes the slider from -3 to 3 in six seconds, and Rise lifts it as far."""
    scene = make_scene()
    clip = scene.json["animations"][0]
    sampler = {**clip["samplers"][0], "output": scene.accessor([(-3, 0, 0), (-3, 6, 0)])}
    scene.add("animations", name="Rise", samplers=[sampler], channels=clip["channels"])
    scene.write(Path(path))


class Clips(Case):
    def corners(self, *arguments):
        return [
            info["bounds"]["min"][:2]
            for info in self.answers("info", *arguments, "--only", "slider")
        ]

    def test_a_time_alone_plays_the_only_clip(self):
        self.assertNear(self.corners("scene.glb", "--time", 2), [[-1.5, -0.5]])
        answers = self.answers("pick", "scene.glb", *FRONT, text=f"{SLIDER} 6\n{SLIDER}\n")
        self.assertEqual([len(answer["hits"]) for answer in answers], [0, 1])

    def test_without_a_time_the_rest_pose_returns(self):
        scene = make_scene()
        scene.json["nodes"][3]["translation"] = [-3, 4, 0]
        scene.write(Path("scene.glb"))
        answers = self.answers("pick", "scene.glb", *FRONT, text=f"{SLIDER} 0\n{SLIDER}\n")
        self.assertEqual([len(answer["hits"]) for answer in answers], [1, 0])

    def test_a_time_alone_is_an_error_with_several_clips(self):
        write_two_clips("two.glb")
        Path("v.jsonl").write_text(
            json.dumps({"pose": AHEAD}) + json.dumps({"pose": AHEAD, "time": 0})
        )
        for line in (
            "info two.glb --time 0",
            "pick two.glb",
            "map two.glb -o m --times 0:1",
            "map two.glb -o m --views v.jsonl",
        ):
            self.refuses(2, "0 'Slide', 1 'Rise'", *line.split(), text="1 1 1\n")
        self.assertFalse(Path("m").exists())

    def test_each_file_takes_its_own_clip(self):
        write_two_clips("two.glb")
        for line in (
            "two.glb --animation Slide two.glb --animation Rise",
            "two.glb two.glb --animation 1:Rise --animation Slide",
            "two.glb two.glb --animation 0:0 --animation 1:1",
        ):
            self.assertNear(self.corners(*line.split(), "--time", 2), [[-1.5, -0.5], [-3.5, 1.5]])
        for files in (["two.glb"], ["two.glb"] * 2):
            self.refuses(
                2,
                "both apply to file 0",
                "info",
                *files,
                "--animation",
                "Slide",
                "--animation",
                "Rise",
            )
        self.refuses(
            2,
            "no animation matches 'Rise'",
            "info",
            "scene.glb",
            "--animation",
            "Rise",
            "two.glb",
            "--animation",
            "Slide",
        )

    def test_a_time_outside_the_clip_warns_once(self):
        said = self.glpick("pick", "scene.glb", text="1 1 6\n1 1 250\n1 1 300\n").stderr
        self.assertRegex(
            said, r"\Aglpick: warning: 250 s is past the end of clip 0 Slide .* 6 s .*seconds.*\n\Z"
        )
        self.assertIn("before the start", self.glpick("info", "scene.glb", "--time", -1).stderr)
        Path("still.gltf").write_text('{"asset":{"version":"2.0"}}')
        self.assertIn("no clip to play", self.glpick("info", "still.gltf", "--time", 1).stderr)


class Unused(Case):
    def assertSays(self, words, line):
        command, *rest = line.split()
        self.assertIn(words, self.glpick(command, "scene.glb", *rest).stderr)

    def test_an_option_with_no_effect_is_named(self):
        for words, line in [
            ("--size 9x9 has no effect, since --size 8x8", "pick 1,1 --size 9x9 --size 8x8"),
            ("--rect 0,0,1,1 has no effect", "select --rect 0,0,1,1 --rect 0,0,2,2"),
            (
                "--background, --exposure have no effect without -o",
                "pick 1,1 --exposure 1 --background white",
            ),
            ("--point-size has no effect without -o", "measure 1,1 2,2 --point-size 5"),
            ("--radius has no effect unless it is 0", "select --rect 0,0,1,1 --radius 9"),
            ("--fov has no effect on --ray", "pick --ray 0,0,9,0,0,-1 --fov 20"),
            ("--frame has no effect", "pick 1,1 --eye 0,0,9 --target 0,0,0 --frame cube"),
            ("--clip has no effect", "info --clip 1,0,0,0"),
            ("--eye has no effect without --json", "info --eye 1,1,1"),
            (
                "--samples has no effect without the color layer",
                "map -o m --size 8x8 --no-preview --samples 1",
            ),
            ("--hover has no effect here", "map -o m --size 8x8 --no-preview --hover"),
            (
                "--class a has no effect",
                "map -o m --size 8x8 --dataset --layers node --class a --class b",
            ),
            ("no pixels", "pick"),
            (
                "--time has no effect with --times",
                "map -o m --size 8x8 --no-preview --times 0:0 --time 1 --camera 0",
            ),
        ]:
            with self.subTest(line):
                self.assertSays(words, line)
        self.assertEqual(
            self.glpick(
                "pick",
                "scene.glb",
                CUBE,
                *FRONT,
                *FRONT,
                "--hide",
                "1",
                "--hide",
                "2",
                "--radius",
                2,
            ).stderr,
            "",
        )
        self.assertIn(
            "column named `time`",
            self.glpick("pick", "scene.glb", text="x,y,time (ms)\n1,2,3\n").stderr,
        )
        self.assertEqual(self.glpick("pick", "scene.glb", CUBE, "--exposure", 1, "-q").stderr, "")

    @needs_gl
    def test_a_picture_has_no_hit_rule(self):
        self.assertSays(
            "--back-faces has no effect on a picture", "render -o a.png --size 8x8 --back-faces"
        )
        self.assertSays(
            "--highlight-width has no effect", "render -o a.png --size 8x8 --highlight-width 3"
        )


@needs_png
class Views(Case):
    def map(self, *views, options=(), **keywords):
        text = "\n".join(json.dumps({"pose": AHEAD, **view}) for view in views)
        return self.glpick(
            "map",
            "scene.glb",
            "-o",
            "m",
            "--size",
            "16x12",
            "--views",
            "-",
            *options,
            text=text,
            **keywords,
        ).stderr

    def test_an_unknown_lens_key_is_an_error(self):
        for key in (
            "fl_x",
            "k1",
            "K",
            "p2",
            "w",
            "fov",
            "yfov",
            "camera_angle_x",
            "focal_length",
            "intrinsics",
            "dist_coeffs",
            "cam_K",
        ):
            self.assertIn(f'line 2 (view 1): "{key}"', self.map({}, {key: 1}, status=1))
        self.assertIn('"FX" is given twice', self.map({"fx": 1, "FX": 2}, status=1))
        self.assertFalse(Path("m").exists())

    def test_every_other_ignored_key_is_named(self):
        self.assertIn(
            '"image", "id", "weather" are ignored',
            self.map({"image": "a", "id": 1}, {"id": 2, "weather": {}}),
        )

    def test_a_mirrored_or_sheared_pose_is_an_error(self):
        self.assertIn(
            "mirrored", self.map({"pose": (np.array(AHEAD) * [1, -1, 1, 1]).tolist()}, status=1)
        )
        self.assertIn("sheared", self.map({"pose": [[1, 0.1, 0, 0], *AHEAD[1:]]}, status=1))
        self.assertIn(
            "scale is ignored", self.map({"pose": (np.array(AHEAD) * [2, 2, 2, 1]).tolist()})
        )
        rounded = [[0.866, -0.171, 0.47, 4], [0, 0.94, 0.342, 3], [-0.5, -0.296, 0.814, 7]]
        self.assertNotIn("warning", self.map({"pose": rounded}))

    def test_a_views_own_axes_are_saved(self):
        pose = (np.array(AHEAD) * [1, -1, -1, 1]).tolist()
        self.map({"pose": pose, "axes": "opencv"}, {})
        cameras = [json.loads(Path(f"m/00000{i}/map.json").read_text())["camera"] for i in range(2)]
        self.assertEqual(
            [(camera["axes"], camera["pose"]) for camera in cameras],
            [("opencv", pose), ("gltf", AHEAD)],
        )

    def test_a_default_that_no_view_takes_is_named(self):
        self.assertIn("--fov has no effect", self.map({"fx": 9}, options=["--fov", 30]))
        self.assertNotIn("warning", self.map({"fx": 9}, {}, options=["--fov", 30]))

    def test_a_frame_that_sees_nothing_names_the_likely_cause(self):
        oblique = np.array(
            [[0.6, 0, 0.8, 24], [0.64, 0.6, -0.48, -14.4], [-0.48, 0.8, 0.36, 10.8], [0, 0, 0, 1]]
        )
        for words, view, *options in [
            ("other --axes", {"axes": "opencv"}),
            ("near and far", {"far": 2}),
            ("may be swapped", {"pose": np.linalg.inv(oblique).tolist()}),
            ("--clip", {}, "--clip", "1,0,0,-50"),
            ("--hide", {}, "--hide", "*"),
            ("out of view", {"pose": [[1, 0, 0, 900], *AHEAD[1:]]}),
        ]:
            with self.subTest(words):
                self.assertRegex(
                    self.map(view, options=options), f"frame 0 sees nothing: .*{words}"
                )
        self.assertIn("2 of the 3 frames", self.map({"far": 2}, {}, {"far": 2}))

    def write_quad_that_faces_away(self):
        out = Glb()
        out.node(
            "quad",
            None,
            out.primitive([[(-1, -1, 0), (-1, 1, 0), (1, 1, 0), (1, -1, 0)]], out.add("materials")),
        )
        out.write(Path("away.glb"))

    def test_faces_that_point_away(self):
        self.write_quad_that_faces_away()
        self.assertIn(
            "every face in view points away",
            self.glpick("map", "away.glb", "-o", "m", "--size", "16x12").stderr,
        )
        self.assertEqual(
            self.glpick("map", "away.glb", "-o", "m", "--size", "16x12", "--back-faces").stderr, ""
        )

    @needs_gl
    def test_an_empty_picture_warns_and_a_plain_one_does_not(self):
        self.write_quad_that_faces_away()
        line = [
            "render",
            "away.glb",
            "-o",
            "a.png",
            "--size",
            "8x8",
            "--target",
            "0,0,0",
            "--ortho",
            0.1,
        ]
        self.assertIn("points away", self.glpick(*line, "--eye", "0,0,5").stderr)
        self.assertEqual(self.glpick(*line, "--eye", "0,0,-5").stderr, "")
        self.assertEqual(self.glpick(*line, "--eye", "0,0,5", "--double-sided").stderr, "")


class ManyParts(Case):
    def test_each_of_thousands_of_names_finds_its_own_node(self):
        out = Glb()
        mesh = out.add(
            "meshes", name="m", primitives=[out.primitive(box(1, 1, 1), out.add("materials"))]
        )
        for i in range(3000):
            out.node(f"n{i}_", None, mesh=mesh, translation=(0, 0, -2 * i))
        out.write(Path("many.glb"))
        hidden = [[f"n{i}_", str(i), f"n{i}_*"][i % 3] for i in range(3000) if i % 700]
        (answer,) = self.answers(
            "pick",
            "many.glb",
            "--ray",
            "0,0.4,9,0,0,-1",
            "--all",
            *(f"--hide={name}" for name in hidden),
        )
        self.assertEqual([hit["node"] for hit in answer["hits"]], [0, 700, 1400, 2100, 2800])
