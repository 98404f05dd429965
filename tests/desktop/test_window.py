import json
import math
import os
import resource
import signal
import struct
import subprocess
import unittest

from case import FIRST_ROW, FLAT, ROW_HEIGHT, ViewerTest, nodes_of
from cubes import HOSTILE, cubes
from driver import BUILD, Viewer


class Window(ViewerTest):
    def test_hover_and_clicks(self):
        viewer = self.start(self.model, *FLAT)
        self.assertEqual(viewer.picture[2:], [400, 300])
        self.assertEqual(self.hovered(viewer, 300, 150)["name"], HOSTILE)
        viewer.wait_for_color(290, 140, lambda red, green, blue: blue > red + 10)

        viewer.click(210, 160)
        self.assertEqual(viewer.wait("select")["selection"][0]["extras"], {"part": "A-1"})
        viewer.click(210, 160)
        self.assertEqual(nodes_of(viewer.wait("select")), [1])
        viewer.click(300, 150, "shift")
        self.assertEqual(nodes_of(viewer.wait("select")), [1, 2])
        viewer.do("key", "2")
        viewer.click(210, 160)
        self.assertEqual(viewer.wait("select")["selection"][0]["elements"], [0, 1])
        viewer.do("key", "ctrl+c")
        viewer.wait("copy")
        self.assertEqual(json.loads(self.server.desktop.paste())["hit"]["position"][2], 0.5)
        viewer.move(20, 20)
        viewer.wait_for_color(190, 140, lambda red, green, blue: red > blue + 10)

    def test_box_lasso_and_measuring(self):
        viewer = self.start(self.model, *FLAT)
        viewer.do("key", "b")
        viewer.drag((150, 100), (250, 120), (350, 200))
        self.assertEqual(nodes_of(viewer.wait("select")), [0, 2])
        viewer.do("key", "l", "t")
        viewer.drag((150, 100), (260, 100), (240, 220), (150, 220))
        self.assertEqual(nodes_of(viewer.wait("select")), [0, 1])

        viewer.do("key", "m")
        viewer.click(178, 128)
        viewer.click(322, 172)
        self.assertAlmostEqual(
            viewer.wait("measure", lambda line: line["distance"])["distance"], math.sqrt(10), 5
        )
        viewer.do("key", "n")
        for corner in (178, 128), (222, 128), (222, 172):
            viewer.click(*corner)
        self.assertAlmostEqual(
            viewer.wait("measure", lambda line: line["degrees"])["degrees"], 90, 4
        )

    def test_resizing_and_high_density(self):
        self.addCleanup(self.server.desktop.set_dpi, 96)
        self.server.desktop.set_dpi(192)
        viewer = self.start(self.model, "--size", "480x300", *FLAT[2:])
        self.assertEqual(viewer.picture, [520, 86, 480, 300])
        # 15 pixels from a corner is out of a snap's reach at the usual density.
        viewer.do("key", "m")
        viewer.click(204, 114)
        self.assertEqual(viewer.wait("measure")["points"], [[-0.5, 0.5, 0.5]])

        viewer.do("windowsize", viewer.window, 1660, 772)
        self.assertEqual(viewer.wait("resize")["picture"], [520, 86, 500, 600])
        x, y, _ = self.hovered(viewer, 430, 280)["position"]
        self.assertAlmostEqual(x, 1.805)
        self.assertAlmostEqual(y, 0.195)

    def test_hover_follows_playback_and_a_pause_uses_no_processor(self):
        viewer = self.start(self.model, *FLAT)
        viewer.move(300, 100)
        viewer.do("key", "space")
        self.assertEqual(viewer.wait("hover")["hit"]["node"], 2)
        self.assertIsNone(viewer.wait("hover")["hit"])
        viewer.do("key", "space")
        viewer.settle(seconds=1)

    def test_the_copied_view_picks_and_draws_the_same_on_the_command_line(self):
        viewer = self.start(self.model, "--size", "400x300", "--eye", "0,0,6", "--target", "0,0,0")
        viewer.click(200, 150)
        viewer.do("key", "h", "period", "period", "c", "bracketleft", "bracketleft")
        viewer.drag((20, 20), (30, 25), (40, 30))
        viewer.do("click", 4, "key", "a")
        viewer.click(-200, 300 + 21)
        viewer.click(-200, 300 - 14)
        viewer.do("key", "ctrl+shift+c")
        options = viewer.wait("copy")["text"].split()
        self.assertLessEqual({"--hide", "--time", "--clip", "--cap", "--variant"}, set(options))

        pixels = [f"{x + 0.5},150.5" for x in range(100, 400, 5)]
        answers = subprocess.check_output(
            [BUILD / "glpick", "pick", self.model, "--json", *options, *pixels]
        )
        wanted = next(line for line in map(json.loads, answers.splitlines()) if line["hits"])
        hit = self.hovered(viewer, int(wanted["pixel"][0]), 150)
        self.assertEqual((hit["node"], hit["material"]), (2, 1))
        self.assertLess(math.dist(hit["position"], wanted["hits"][0]["position"]), 1e-9)

        (self.folder / "cubes-1.png").write_text("mine")
        viewer.do("key", "p")
        self.assertEqual(viewer.wait("screenshot")["text"], "cubes-2.png")
        self.assertEqual(
            struct.unpack(">II", (self.folder / "cubes-2.png").read_bytes()[16:24]), (400, 300)
        )

    def test_a_saved_picture_has_the_values_and_not_the_hover(self):
        viewer = self.start(self.model, *FLAT)
        viewer.do("key", "m")
        viewer.click(178, 128)
        viewer.click(322, 128)
        viewer.do("key", "v")
        viewer.move(20, 20)
        viewer.settle(seconds=0.1)
        shown = viewer.pixels(0, 0, 400, 200)
        self.hovered(viewer, 200, 160)
        viewer.do("key", "p")
        path = self.folder / viewer.wait("screenshot")["text"]
        saved = self.server.run("convert", path, "-crop", "400x200+0+0", "-depth", 8, "rgb:-")
        self.assertLessEqual(max(abs(a - b) for a, b in zip(shown, saved, strict=True)), 3)

    def test_a_save_that_fails_leaves_nothing_and_a_link_is_not_followed(self):
        viewer = self.start(self.model, *FLAT)
        (self.folder / "cubes-1.png").symlink_to("elsewhere")
        viewer.do("key", "p")
        self.assertEqual(viewer.wait("screenshot")["text"], "cubes-2.png")
        resource.prlimit(viewer.process.pid, resource.RLIMIT_FSIZE, (100, 100))
        for key in "p", "ctrl+s":
            viewer.do("key", key)
            self.assertRegex(viewer.wait("error")["text"], "cannot write.*too large")
        names = sorted(path.name for path in self.folder.iterdir())
        self.assertEqual(names, ["cubes-1.png", "cubes-2.png", "cubes.gltf"])

    def test_an_isolation_is_copied_and_rows_show_and_hide_in_it(self):
        viewer = self.start(self.model, *FLAT)
        viewer.click(210, 160)
        viewer.do("key", "i", "ctrl+shift+c")
        self.assertTrue(viewer.wait("copy")["text"].endswith(" --only 0"))
        viewer.click(-22, FIRST_ROW + ROW_HEIGHT)
        viewer.click(-22, FIRST_ROW)
        viewer.do("key", "ctrl+shift+c")
        self.assertTrue(viewer.wait("copy")["text"].endswith(" --only 1"))

    def test_a_row_is_the_part_that_a_click_gives_and_the_arrows_walk_the_tree(self):
        self.model.write_text(
            cubes(
                [
                    {"mesh": 0, "children": [1]},
                    {"mesh": 0, "translation": [-2, 0, 0]},
                    {"mesh": 0, "translation": [2, 0, 0]},
                ]
            )
        )
        viewer = self.start(self.model, *FLAT)
        viewer.click(210, 160)
        self.assertEqual(nodes_of(viewer.wait("select")), [0])
        viewer.click(-150, FIRST_ROW, "ctrl")
        self.assertEqual(nodes_of(viewer.wait("select")), [])
        viewer.do("key", "2")
        viewer.click(300, 160)
        self.assertEqual(nodes_of(viewer.wait("select")), [2])
        viewer.click(-150, FIRST_ROW + 2 * ROW_HEIGHT, "ctrl")
        self.assertEqual(nodes_of(viewer.wait("select")), [])
        for keys, node in (
            (["Prior"], 0),
            (["Down"], 1),
            (["Left"], 0),
            (["Left", "Down"], 2),
            (["Home"], 0),
        ):
            viewer.do("key", *keys)
            self.assertEqual(nodes_of(viewer.wait("select")), [node])

    def test_keys_work_on_other_layouts(self):
        self.addCleanup(self.server.run, "setxkbmap", "us")
        # The key codes of B and 2 on a US keyboard.
        for layout, code, member, value in ("ru", 56, "tool", "box"), ("fr", 11, "grain", "face"):
            self.server.run("setxkbmap", layout)
            viewer = Viewer(self.server, self.folder, self.model)
            viewer.wait("load")
            viewer.do("key", code)
            self.assertEqual(viewer.wait("settings")[member], value)
            self.server.run("setxkbmap", "us")
            self.assertEqual(viewer.close(), 0)

    def test_cjk_names_are_drawn_and_a_missing_texture_is_said(self):
        model = json.loads(
            cubes(
                [
                    {"name": name}
                    for name in ("柱", "梁", "柱", "😀", "😎", "\U0010fff0", "\U0010fff1")
                ]
                + [{"mesh": 0}]
            )
        )
        model |= {"images": [{"uri": "gone.png"}], "textures": [{"source": 0}]}
        model["materials"][0]["emissiveTexture"] = {"index": 0}
        self.model.write_text(json.dumps(model))
        viewer = self.start(self.model, *FLAT)
        self.assertRegex(viewer.wait("warning")["text"], "1 texture is missing.*gone.png")
        viewer.do("key", "Escape")
        viewer.settle(seconds=0.3)
        rows = [viewer.pixels(-245, FIRST_ROW - 9 + row * ROW_HEIGHT, 140, 18) for row in range(7)]
        self.assertEqual(len(set(rows)), 6)
        self.assertEqual(rows[0], rows[2])

    def test_dropping_files_good_and_bad(self):
        viewer = self.start()
        notes, broken = self.folder / "notes.txt", self.folder / "half done.glb"
        notes.write_text("dropped along with it")
        broken.write_text(cubes()[:200])
        self.server.desktop.drop(viewer.window, notes, self.model)
        self.assertEqual(viewer.wait("load")["text"], str(self.model))
        self.server.desktop.drop(viewer.window, broken)
        self.assertIn("half done.glb", viewer.wait("error")["text"])

        # A folder's model lacks its buffer, and a namesake in another folder is not taken for it.
        (self.folder / "house/other").mkdir(parents=True)
        (self.folder / "house/other/mesh.bin").write_bytes(bytes(200))
        model = json.loads(cubes())
        model["buffers"][0]["uri"] = "mesh.bin"
        (self.folder / "house/house.gltf").write_text(json.dumps(model))
        self.server.desktop.drop(viewer.window, self.folder / "house")
        self.assertRegex(viewer.wait("error")["text"], "house.gltf.*mesh.bin")
        viewer.do("key", "b", "t")
        viewer.drag((5, 5), (viewer.picture[2] - 5, viewer.picture[3] - 5))
        self.assertEqual(nodes_of(viewer.wait("select")), [0, 1, 2])

    def test_the_window_answers_while_a_load_is_stuck(self):
        pipe = self.folder / "slow.hdr"
        os.mkfifo(pipe)
        viewer = Viewer(self.server, self.folder, self.model, "--environment", pipe)
        self.addCleanup(lambda: self.assertEqual(viewer.close(), 0))
        viewer.do("key", "b")
        self.assertEqual(viewer.wait("settings")["tool"], "box")

    def test_a_tree_of_50000_nodes(self):
        nodes = [{"name": f"bolt {i}"} for i in range(50000)]
        nodes[40000] = {"mesh": 0}
        nodes[40001] = {"name": "Washer"}
        self.model.write_text(cubes(nodes))
        viewer = self.start(self.model, *FLAT)
        viewer.click(-150, FIRST_ROW + ROW_HEIGHT)
        self.assertEqual(nodes_of(viewer.wait("select")), [1])

        # A click on the model scrolls its row to the middle, so the rows near there are its neighbours.
        viewer.click(200, 150)
        self.assertEqual(nodes_of(viewer.wait("select")), [40000])
        viewer.click(-150, 230)
        self.assertAlmostEqual(nodes_of(viewer.wait("select"))[0], 40000, delta=4)

        viewer.do("key", "ctrl+f", "w", "a", "s", "h")
        viewer.click(-150, FIRST_ROW + 31)
        self.assertEqual(nodes_of(viewer.wait("select")), [40001])
        for search, found in (
            ("CUBE", [40000]),
            ("node 7", [7]),
            ("bolt 4999", [4999, *range(49990, 50000)]),
        ):
            viewer.do("key", "slash", "Escape", "slash", "type", search)
            viewer.do("key", "Return")
            self.assertEqual(nodes_of(viewer.wait("select")), found)

    def test_input_that_arrives_during_one_frame_is_all_taken_in_order(self):
        viewer = self.start(self.model, *FLAT)
        viewer.process.send_signal(signal.SIGSTOP)
        viewer.click(-150, FIRST_ROW)
        viewer.click(-150, FIRST_ROW + 2 * ROW_HEIGHT, "ctrl")
        viewer.do("key", "slash", "c", "u", "x", "x", "BackSpace", "BackSpace", "Return", "b")
        viewer.process.send_signal(signal.SIGCONT)
        self.assertEqual([nodes_of(viewer.wait("select")) for _ in range(3)], [[0], [0, 2], [1]])
        self.assertEqual(viewer.wait("settings")["tool"], "box")

    def test_reloading_keeps_the_camera(self):
        viewer = self.start(self.model, *FLAT)
        viewer.drag((20, 20), (70, 20), button=3)
        self.model.write_text(cubes().replace("front", "renamed"))
        viewer.do("key", "F5")
        viewer.wait("load")
        hit = self.hovered(viewer, 250, 150)
        self.assertEqual(hit["name"], "renamed")
        self.assertAlmostEqual(hit["position"][0], 0.01)
        viewer.wait_for_color(260, 140, lambda red, green, blue: blue > red + 30)

    def test_with_no_display_it_points_to_render_and_pick(self):
        bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        done = subprocess.run(
            [BUILD / "glpick", "view", self.model], env=bare, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "no display.*glpick render.*glpick pick")


if __name__ == "__main__":
    unittest.main(verbosity=2)
