import json
import os
import subprocess
from pathlib import Path

from support import CUBE, FRONT, GLPICK, NO_GL, ROW, SLIDER, WALL, Case, make_scene


class Pick(Case):
    def test_fields(self):
        (hit,) = self.hits(CUBE)
        wanted = {
            "placement": 0,
            "node": 1,
            "name": "cube",
            "mesh": 0,
            "primitive": 0,
            "instance": None,
            "material": 0,
            "kind": "triangle",
            "uv": None,
            "mesh_name": "block",
            "material_name": "red",
            "path": [0, 1],
        }
        self.assertEqual({key: hit[key] for key in wanted}, wanted)
        self.assertNear(
            [hit["distance"], *hit["position"], *hit["normal"]], [9.5, 0.05, 0.15, 0.5, 0, 0, 1]
        )
        self.assertEqual(self.hits(ROW)[0]["instance"], 2)

    def test_a_copy_names_the_node_of_the_file(self):
        scene = make_scene()
        scene.node("annex", None, children=[1], translation=(3, 3, 0))
        scene.write(Path("scene.glb"))
        spot, copy = "80.5,18.5", len(scene.json["nodes"])
        (hit,) = self.hits(spot)
        self.assertEqual((hit["node"], hit["file_node"]), (copy, 1))
        self.assertNotIn("file_node", self.hits(CUBE)[0])
        self.assertIn(
            f"cube (node {copy}, a copy of node 1)",
            self.glpick("pick", "scene.glb", *FRONT, spot).stdout,
        )
        (found,) = self.answers("select", "scene.glb", *FRONT, "--rect", "78,18,82,22")[0][
            "objects"
        ]
        self.assertEqual(found["file_node"], 1)
        self.assertEqual(self.answers("info", "scene.glb")[0]["nodes"][copy]["file_node"], 1)
        self.glpick("map", "scene.glb", *FRONT, "-o", "map", "--layers", "node")
        objects = json.loads(Path("map/objects.json").read_text())["objects"]
        self.assertEqual(
            [(each["node"], each["file_node"]) for each in objects if "file_node" in each],
            [(copy, 1)],
        )
        for hidden, at_cube in (1, "wall"), (copy, "cube"):
            self.assertEqual(
                (self.names(spot, "--hide", hidden), self.names(CUBE, "--hide", hidden)),
                ([], [at_cube]),
            )

    def test_the_rtc_centre_is_in_the_axes_of_the_world(self):
        scene = make_scene()
        scene.json["extensions"]["CESIUM_RTC"] = {"center": [4e6, 1e6, 5e6]}
        scene.write(Path("tile.glb"))
        for world, ray, top in (
            ("y-up", "4e6,1000009,5e6,0,-1,0", 1),
            ("z-up", "4e6,1e6,5000009,0,0,-1", 2),
        ):
            (hit,) = self.answers("pick", "tile.glb", "--world", world, "--ray", ray)[0]["hits"]
            wanted = [4e6, 1e6, 5e6]
            wanted[top] += 0.5
            self.assertNear(hit["position"], wanted)

    def test_readable_by_default(self):
        text = self.glpick("pick", "scene.glb", *FRONT, CUBE, "1,1").stdout
        for line in (
            "50.5,48.5: cube (node 1)",
            "room / cube",
            "position  0.05,0.15,0.5",
            "1,1: nothing",
        ):
            self.assertIn(line + "\n", text)

    def test_numbers_are_exact_and_short(self):
        for number in ("0.1", "0.30000000000000004", "-2.5", "5e-324", "1e+300", "123456789.125"):
            line = self.glpick("pick", "scene.glb", "--json", f"{number},-3").stdout
            self.assertEqual(line, f'{{"pixel":[{number},-3],"hits":[]}}\n')

    def test_values_as_people_type_them(self):
        plain = self.answers("pick", "scene.glb", "40,30", "--size", "80x60", "--eye", "-1,0,9")
        for size, eye, pixel in [
            ("80X60", "-1, 0, 9", "40, 30"),
            ("80 × 60", "[-1,+0,9.0]", "(40,30)"),
        ]:
            self.assertEqual(
                self.answers("pick", f"--size={size}", "--eye", eye, "scene.glb", pixel), plain
            )

    def test_works_with_no_gl(self):
        self.assertEqual(
            self.answers("pick", "scene.glb", *FRONT, CUBE, env=NO_GL)[0]["hits"][0]["name"], "cube"
        )

    def test_filters_overrides_and_poses(self):
        for names, line in [
            (["cube", "wall"], ""),
            (["wall"], "--hide cube"),
            (["wall"], "--hide 1"),
            (["wall"], "--hide cu*"),
            (["wall"], "--hide material:red"),
            (["wall"], "--hide mesh:block"),
            (["wall"], "--hide cube@0"),
            ([], "--hide room"),
            (["wall"], "--only wall"),
            (["cube"], "--only material:0"),
            (["cube"], "--hide wall --only room"),
            (["wall"], "--ghost cube --color cube=#00ff00"),
            (["wall"], "--pass cube"),
            ([], "--block cube"),
            (["wall"], "--opacity cube=0"),
            (["cube", "wall"], "--opacity cube=0.5"),
            (["wall"], "--opacity cube=0.5 --blend-threshold 0.6"),
            (["wall"], "--variant Gone"),
            (["wall"], "--clip 0,0,-1,0"),
            (["cube", "cube", "wall", "wall"], "--back-faces"),
            (["wall"], "--near 11"),
            (["cube"], "--far 11"),
            (["slider", "wall"], "--hide cube --animation Slide --time 3"),
        ]:
            with self.subTest(line):
                self.assertEqual(self.names(CUBE, "--all", *line.split()), names)
        self.assertEqual(self.names(ROW, "--hide", "row#2"), [])
        self.assertEqual(self.names(ROW, "--hide", "row#1"), ["row"])

    def test_node_flags(self):
        for extension, flag, plain, option in [
            ("visibility", "visible", "wall", "--hidden"),
            ("hoverability", "hoverable", "cube", "--hover"),
        ]:
            scene = make_scene()
            scene.json["nodes"][1]["extensions"] = {f"KHR_node_{extension}": {flag: False}}
            scene.write(Path("scene.glb"))
            self.assertEqual(self.names(CUBE), [plain])
            self.assertEqual({plain, *self.names(CUBE, option)}, {"cube", "wall"})

    def test_filters_leave_the_framing_alone(self):
        views = [
            self.answers("info", "scene.glb", *line.split())[0]["view"]
            for line in ("", "--only cube", "--frame cube")
        ]
        self.assertEqual(views[0], views[1])
        self.assertNotEqual(views[0], views[2])
        (answer,) = self.answers(
            "pick", "scene.glb", "400,300", "--frame", "slider", "--from", "0,1,0"
        )
        self.assertNear(answer["hits"][0]["position"], [-3, 0.5, 0])

    def test_a_name_that_fits_several(self):
        scene = make_scene()
        scene.json["animations"] *= 2
        scene.json["nodes"][1]["name"] = scene.json["nodes"][2]["name"] = "material:twin[1]"
        scene.write(Path("scene.glb"))
        self.refuses(2, "animations 0, 1", "pick", "scene.glb", "--animation", "Slide")
        self.assertEqual(self.names(CUBE, "--hide", "material:twin[1]"), [])

    def test_several_placed_files(self):
        second = ["scene.glb", "--scale", "2", "--rotate", "0,90,0", "--place", "0,0,-1"]
        (hit,) = self.hits(*second, CUBE)
        self.assertEqual((hit["placement"], hit["name"]), (1, "slider"))
        self.assertNear(hit["position"][2], 6)
        self.assertEqual(self.hits(*second, CUBE, "--hide", "1:slider")[0]["placement"], 0)


class Input(Case):
    def pixels(self, text):
        return [
            [*a["pixel"], a.get("time")]
            for a in self.answers("pick", "scene.glb", "--animation", 0, text=text)
        ]

    def test_forms(self):
        for text in [
            "1 2.5\n-3 4 5\n",
            "1,2.5\r\n\r\n-3,4,5",
            "\ufeffx\ty\ttime\r1\t2.5\r-3\t4\t5\r",
            " 1 ; 2.5 ;\n,,\n-3;4;5 # c\n",
            '"1","2.5"\n"-3","4","5"\n',
            "(1, 2.5)\n[-3, +4, 5e0]\n",
            "# title\n1,2.5\n-3,4 5\n",
            'sep=;\n;Time;note;Y;X\n0;;"a;b";2.5;1\n1;5;;4;-3\n',
            "x  y  t\n1  2.5\n-3 4  5\n",
            "Clicks of 3 May\n2026\n\nx;y;time\n1;2,5;\n-3;4;5,0\n",
            'The x and y of clicks,,\nx,y,time\n1,"2,5"\n-3,4,5\n',
            "x\ty\ttime\n1\t2,5\n-3\t4\t5,000\n",
        ]:
            with self.subTest(text):
                self.assertEqual(self.pixels(text), [[1, 2.5, None], [-3, 4, 5]])

    def test_a_bad_line_is_named_after_the_answers_before_it(self):
        for line in [
            "1",
            "1 2 3 4",
            "1,5;2",
            "1,5\t2",
            "1 2,5",
            "1,5 2,5",
            "1,,2",
            "nan 1",
            "#N/A,2",
            "1-2",
            "x y",
            "1 2px",
            "1\0 2",
            "9" * 70000,
        ]:
            with self.subTest(line[:20]):
                done = self.refuses(
                    2, "line 3", "pick", "scene.glb", "--json", text=f"1 2\r\n\r\n{line}\n"
                )
                self.assertEqual(len(done.stdout.splitlines()), 1)

    def test_a_gap_under_a_header_does_not_shift_the_columns(self):
        for words, text in [
            ("the x column", "x\ty\ttime\n\t2\t3"),
            ("the y column", "x\ty\ttime\n1\t\t3"),
            ("the time column", "x;y;time\n1;2;0,5,1"),
            ("more cells", "x,y\n1,5,2"),
            ("thousands", 'x,y\n"1,234",2'),
            ("thousands", "x;y\n1,5;1.234"),
            ("line 1", "Clicks\n1 2"),
            ("line 3", "Clicks\nx,y\n1,b\n"),
        ]:
            with self.subTest(text):
                self.refuses(2, words, "pick", "scene.glb", text=text)

    def test_a_pixel_outside_the_viewport_warns_once(self):
        done = self.glpick("pick", "scene.glb", "900,10", "10,700")
        self.assertEqual(done.stderr.count("outside the 800x600 viewport"), 1)

    def test_lines_that_span_reads(self):
        self.assertEqual(
            self.pixels("".join(f"-{i} 1\r\n" for i in range(20000))),
            [[-i, 1, None] for i in range(20000)],
        )

    def test_a_time_holds_for_its_line(self):
        answers = self.answers(
            "pick", "scene.glb", *FRONT, "--animation", 0, text=f"{SLIDER} 6\n{SLIDER}\n80,48 6\n"
        )
        self.assertEqual([len(answer["hits"]) for answer in answers], [0, 1, 1])

    def test_a_files_camera_follows_the_time(self):
        answers = self.answers(
            "pick", "scene.glb", "--camera", "rider", "--animation", 0, text="400 300\n400 300 4\n"
        )
        self.assertEqual(answers[0]["hits"], [])
        self.assertNear(answers[1]["hits"][0]["position"], [1, 1.5, -2.5])

    def test_answers_before_it_waits(self):
        with subprocess.Popen(
            ["timeout", "20", GLPICK, "pick", "scene.glb", "--json", *FRONT],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as child:
            for pixel, name in [
                (CUBE + "\n", "cube"),
                (WALL + "\r", "wall"),
                (f"\n{ROW}\n12", "row"),
            ]:
                child.stdin.write(pixel.encode())
                child.stdin.flush()
                self.assertEqual(json.loads(child.stdout.readline())["hits"][0]["name"], name)
            self.assertIn(b"[12,3]", child.communicate(b" 3")[0])

    def test_closed_pipe_and_full_disk(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.assertEqual(self.glpick("pick", "scene.glb", CUBE, stdout=writer).stderr, "")
        os.close(writer)
        with open("/dev/full", "wb") as full:
            self.refuses(1, "No space left", "pick", "scene.glb", CUBE, stdout=full)
