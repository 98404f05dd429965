from support import CUBE, FRONT, SLIDER, WINDMILL, Case


class Tools(Case):
    def test_details(self):
        (hit,) = self.hits(CUBE, "--details")
        self.assertEqual(hit["extras"], {"id": "C-1"})
        self.assertEqual(
            hit["ancestors"],
            [{"node": 0, "name": "room", "extras": {"storey": 2}, "extensions": None}],
        )
        self.assertNear(hit["smooth_normal"], [0, 0, 1])

    def test_face_and_piece(self):
        (hit,) = self.hits(CUBE, "--face", "--piece")
        face, piece = hit["face"], hit["piece"]
        self.assertEqual(
            [len(face["elements"]), len(face["outline"]), len(piece["elements"])], [2, 4, 12]
        )
        self.assertNear([face["area"], face["perimeter"], piece["area"]], [1, 4, 6])
        self.assertNear(self.hits(CUBE, "--face", "--face-angle", 100)[0]["face"]["area"], 6)

    def test_cap(self):
        (hit,) = self.hits(CUBE, "--clip", "0,0,-1,0.25", "--cap", "--face", "--anchor")
        self.assertEqual(
            [hit[key] for key in ("name", "kind", "face", "anchor")], ["cube", "cap", None, None]
        )
        self.assertNear(hit["position"][2], 0.25)

    def test_snap(self):
        for kind, position, line in [
            ("vertex", [0.5, 0.5, 0.5], "57,43"),
            ("midpoint", [0.5, 0, 0.5], "56,51 --snap-radius 3"),
            ("edge", [0.5, 0.2, 0.5], "56,48 --snap-to edge"),
        ]:
            (hit,) = self.hits("--snap", *line.split())
            self.assertEqual(hit["snap"]["kind"], kind)
            self.assertNear(hit["position"], position)

    def test_measure(self):
        corners = ["42,41", "58,41", "58,59"]  # each 5 px off
        (result,) = self.answers("measure", "scene.glb", *FRONT, *corners)
        self.assertNear(
            [result["distance"], *result["distances"], *result["angles"]], [2, 1, 1, 90]
        )
        self.assertIn(
            "from 1 to 2: 1 m", self.glpick("measure", "scene.glb", *FRONT, *corners).stdout
        )
        self.assertNear(
            self.answers("measure", "scene.glb", *FRONT, *corners[:2], "--no-snap")[0]["distance"],
            1.6,
        )
        (missed,) = self.answers("measure", "scene.glb", *FRONT, "1,1", CUBE)
        self.assertEqual([missed["distance"], missed["points"][0]], [None, None])

    def test_anchor_follows_the_clip(self):
        anchor = self.hits(SLIDER, "--anchor")[0]["anchor"]
        frames = self.answers(
            "locate",
            "scene.glb",
            anchor,
            *FRONT,
            "--animation",
            0,
            "--times",
            "0:6",
            "--fps",
            0.5,
            "--clip",
            "-1,0,0,2",
        )
        self.assertEqual([frame["time"] for frame in frames], [0, 2, 4, 6])
        self.assertNear(
            [frame["anchors"][0]["pixel"] for frame in frames],
            [[20.5 + 20 * i, 48.5] for i in range(4)],
        )
        self.assertEqual(
            [frame["anchors"][0]["hidden"] for frame in frames], [False, False, False, True]
        )
        self.refuses(1, "anchor 1", "locate", WINDMILL, anchor)
        self.refuses(2, "'nonsense'", "locate", "scene.glb", "nonsense")

    def test_anchors_that_release_1_0_wrote_still_open(self):
        samples = {
            "glpick-anchor:1:82189558a9c69f9f:22:-:0:1:0:3fea2db1edf92756:3fbab234e84144c9:3fb3e03ba7f5807d": [
                0.2890149095,
                3.6190868096,
                0.6422553545,
            ],
            "glpick-anchor:1:f81dabfa32ab3067:5:-:0:7:0:3fa5599514d84811:3fe5239a43c49337:3fd30d98d5dbd08f": [
                -0.2853979219,
                1.4943797962,
                0.4307590960,
            ],
            "glpick-anchor:1:5c22f1a3b7cd2cc1:1:-:0:383:0:3fe6a5aaae5b712c:3fb576295fcf1b31:3fcaae4096aaadb2": [
                -0.1545933859,
                0,
                3.9925514351,
            ],
        }
        (frame,) = self.answers("locate", WINDMILL, *samples)
        self.assertNear([anchor["position"] for anchor in frame["anchors"]], list(samples.values()))
        self.assertEqual([anchor["hidden"] for anchor in frame["anchors"]], [False] * 3)

    def test_anchor_keeps_its_placement(self):
        second = ["scene.glb", "--place", "0,0,2"]
        anchor = self.hits(*second, CUBE, "--anchor")[0]["anchor"]
        self.assertNear(
            self.answers("locate", "scene.glb", *second, anchor)[0]["anchors"][0]["position"],
            [0.05, 0.15, 2.5],
        )

    def test_dragging(self):
        (answer,) = self.answers(
            "pick", "scene.glb", *FRONT, "90,10", "--plane", "0,0,1,-2", "--axis", "0,1,0,1,0,0"
        )
        self.assertNear([answer["on_plane"], answer["on_axis"]], [[4, 4, 2], [4, 1, 0]])
        self.assertIsNone(
            self.answers("pick", "scene.glb", *FRONT, "90,10", "--plane", "1,0,0,0")[0]["on_plane"]
        )

    def test_ray(self):
        self.assertEqual(self.names("--ray", "-9,0.1,0.2,2,0,0", "--all"), ["slider", "cube"])

    def test_select(self):
        for wanted, line in [
            ([(1, None)], "--rect 47,47,53,53"),
            ([(1, None), (2, None)], "--rect 53,53,47,47 --through"),
            ([(1, None)], "--rect 40,40,60,60 --inside"),
            ([(4, 1), (4, 2)], "--lasso 40,78,99,72,99,88"),
            ([], "--rect -5,-5,3,3"),
        ]:
            with self.subTest(line):
                (answer,) = self.answers("select", "scene.glb", *FRONT, *line.split())
                self.assertEqual(
                    [(item["node"], item["instance"]) for item in answer["objects"]], wanted
                )
        (answer,) = self.answers(
            "select", "scene.glb", *FRONT, "--rect", "47,47,53,53", "--triangles"
        )
        self.assertEqual(
            answer["objects"][0]["elements"], self.hits(CUBE, "--face")[0]["face"]["elements"]
        )
