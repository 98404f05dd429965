"""Properties, features and viewpoints in the viewer."""

import json
import subprocess
import unittest
from pathlib import Path

from case import FIRST_ROW, FLAT, ROW_HEIGHT, ViewerTest, nodes_of
from cubes import cubes, rooms
from driver import BUILD, Viewer

STORED = Path(__file__).parents[2] / "web/tests/stored/viewpoint-1.json"
# Where the Properties panel's values are, under the key and its buttons.
FIRST_VALUE = FIRST_ROW + 52
NODES = [
    {"name": "guid-a", "mesh": 0},
    {"name": "guid-b", "mesh": 0, "translation": [-2, 0, 0]},
    {"name": "guid-c", "mesh": 0, "translation": [2, 0, 0], "extras": {"Pset": {"Fire": 30}}},
]
PROPERTIES = {
    "guid-a": {"Name": "Party wall", "Pset": {"Fire": 120}},
    "guid-b": {"Name": "Door", "Pset": {"Fire": 30}},
}


def is_red(red, green, blue):
    return red > 2 * green and red > 2 * blue


def is_grey(red, green, blue):
    return green > 100 and abs(red - blue) < 20


class Review(ViewerTest):
    def write(self, name, value):
        path = self.folder / name
        path.write_text(json.dumps(value))
        return path

    def search(self, viewer, query):
        viewer.do("key", "slash", "Escape", "slash", "type", query)
        viewer.do("key", "Return")
        return viewer.wait("select")

    def saved(self, viewer):
        viewer.do("key", "ctrl+s")
        return json.loads((self.folder / viewer.wait("save")["text"]).read_text())

    def test_properties_are_searched_coloured_and_hidden_by_and_outlast_a_reload(self):
        self.model.write_text(cubes(NODES))
        viewer = self.start(self.model, *FLAT, "--color", "guid-b=#00ff00")
        self.server.desktop.drop(viewer.window, self.write("house.json", PROPERTIES))
        viewer.wait("properties")
        self.server.desktop.drop(viewer.window, self.write("other.json", {"stranger": {}}))
        self.assertRegex(viewer.wait("error")["text"], "other.json.*name of a node")
        found = self.search(viewer, "party")["selection"]
        self.assertEqual([item["properties"] for item in found], [PROPERTIES["guid-a"]])
        self.assertEqual(nodes_of(self.search(viewer, "fire=30")), [1, 2])

        viewer.do("key", "Escape", "ctrl+2", "slash", "type", "fire")
        viewer.do("key", "Return")
        viewer.wait_for_color(100, 150, is_red)
        viewer.wait_for_color(200, 150, lambda red, green, blue: blue > 2 * red)
        viewer.click(-22, FIRST_VALUE + ROW_HEIGHT)
        viewer.click(-150, FIRST_VALUE)
        self.assertEqual(nodes_of(viewer.wait("select")), [1, 2])

        self.write("house.json", PROPERTIES | {"guid-b": {"Pset": {"Fire": 60}}})
        viewer.do("key", "F5")
        viewer.wait("properties")
        kept = self.saved(viewer)
        self.assertEqual([item["node"] for item in kept["hidden"] + kept["selected"]], [0, 1, 2])
        viewer.do("key", "Escape")
        viewer.wait_for_color(100, 150, lambda red, green, blue: blue > 2 * red)
        viewer.do("key", "Left")
        viewer.wait_for_color(100, 150, lambda red, green, blue: green > red + 100)
        viewer.wait_for_color(300, 150, is_grey)

    def test_a_drop_tells_properties_from_a_schema_and_finds_them_in_a_folder(self):
        def dropped(*paths):
            """The events up to the viewpoint, which is read last."""
            self.server.desktop.drop(viewer.window, *paths)
            events = []
            while "viewpoint" not in events:
                events.append(json.loads(viewer.next_line())["event"])
            return [event for event in events if event != "resize"]

        model = json.loads(rooms())
        metadata = model["extensions"]["EXT_structural_metadata"]
        schema = self.write("my schema.json", {"id": "rooms"} | metadata.pop("schema"))
        metadata["schemaUri"] = "./my%20schema.json"
        self.model.write_text(json.dumps(model))
        properties = self.write("cubes.json", {"block": {"Name": "Flats"}})
        stray = self.write("tileset.json", {"geometricError": 1})
        viewer = self.start(self.model, *FLAT)
        place = self.write("place.json", self.saved(viewer))
        whole = ["load", "properties", "viewpoint"]
        self.assertEqual(dropped(self.model, properties, place, schema), whole)
        self.assertEqual(dropped(self.folder, place), whole)
        self.assertEqual(dropped(schema, place), ["warning", "viewpoint"])
        self.assertEqual(dropped(properties, stray, place), ["properties", "error", "viewpoint"])
        self.assertEqual(self.search(viewer, "flats")["parts"], 2)
        self.assertEqual(self.search(viewer, "area>20")["parts"], 1)
        (self.folder / "empty").mkdir()
        self.server.desktop.drop(viewer.window, self.folder / "empty")
        self.assertRegex(viewer.wait("error")["text"], "empty has no .glb")

    def test_the_panel_shows_each_kind_of_property_and_a_name_labels_its_row(self):
        model = json.loads(cubes(NODES))
        mesh, material = model["meshes"][0], model["materials"][0]
        properties = self.write("house.json", {"guid-a": {"Name": "Wall"}})
        self.model.write_text(json.dumps(model))
        viewer = self.start(self.model, "--size", "200x900", *FLAT[2:], "--properties", properties)
        viewer.click(-150, FIRST_ROW)
        viewer.move(100, -20)

        def panels():
            viewer.settle(seconds=0.1)
            return viewer.pixels(-250, FIRST_ROW - 9, 200, 18), viewer.pixels(200, 60, 320, 840)

        seen = [panels()]
        for owner in model["nodes"][0], mesh, mesh["primitives"][0], material, None:
            if owner:
                owner["extras"] = {"cost": 1}
            else:
                self.write("house.json", {"guid-a": {"Name": "Slab"}})
            self.model.write_text(json.dumps(model))
            viewer.do("key", "F5")
            viewer.wait("load")
            seen.append(panels())
        rows, facts = zip(*seen, strict=True)
        self.assertEqual(len(set(facts)), 6)
        self.assertEqual([row == rows[0] for row in rows], [True] * 5 + [False])

    def test_features_have_a_choice_of_set_and_their_rows_are_grouped(self):
        self.model.write_text(rooms())
        viewer = self.start(self.model, *FLAT)
        viewer.do("key", "5")
        settings = viewer.wait("settings")
        self.assertEqual((settings["grain"], settings["set"]), ("feature", 1))
        wanted = {"set": 1, "id": 1, "label": "rooms", "properties": {"area": 40}}
        self.assertEqual(self.hovered(viewer, 300, 150)["features"][1], wanted)
        found = self.search(viewer, "area>20")["selection"]
        self.assertEqual([item["instance"] for item in found], [1])
        viewer.do("key", "Escape", "ctrl+2", "Right")
        viewer.wait_for_color(200, 150, is_red)
        viewer.do("key", "H")
        self.assertEqual([item["instance"] for item in self.saved(viewer)["hidden"]], [0])

    def test_a_feature_that_was_searched_for_shows_its_row(self):
        panels = []
        model = json.loads(rooms())
        schema = model["extensions"]["EXT_structural_metadata"]["schema"]
        self.model.write_text(json.dumps(model))
        viewer = self.start(self.model, *FLAT)
        for use in "hall", "shop":
            schema["classes"]["room"]["properties"]["use"] = {"type": "STRING", "default": use}
            self.model.write_text(json.dumps(model))
            viewer.do("key", "F5")
            viewer.wait("load")
            self.search(viewer, "area>20")
            viewer.settle(seconds=0.1)
            panels.append(viewer.pixels(400, 0, 320, 300))
        self.assertNotEqual(*panels)
        viewer.click(-150, FIRST_ROW + 32)
        self.assertEqual(viewer.wait("select")["parts"], 2)

    def test_a_textured_part_takes_the_colour_of_its_value(self):
        model = json.loads(cubes([{"mesh": 0, "extras": {"storey": 1}}, NODES[1]]))
        del model["animations"]
        green = subprocess.check_output(["convert", "-size", "1x1", "xc:#00ff00", "png32:-"])
        (self.folder / "green.png").write_bytes(green)
        model |= {"images": [{"uri": "green.png"}], "textures": [{"source": 0}]}
        paint = {"baseColorTexture": {"index": 0}, "baseColorFactor": [0, 1, 0, 1]}
        model["materials"][0] = {"pbrMetallicRoughness": paint}
        self.model.write_text(json.dumps(model))
        viewer = self.start(self.model, *FLAT)
        viewer.do("key", "ctrl+2", "End", "Right")
        viewer.wait_for_color(200, 150, is_red)
        viewer.wait_for_color(100, 150, lambda red, green, blue: green > 100 and blue >= green)
        viewer.do("key", "Left")
        viewer.wait_for_color(200, 150, lambda red, green, blue: green > 2 * red)

    def test_a_reload_gives_up_only_what_names_a_deleted_part(self):
        def reload(names):
            nodes = [node | {"name": name} for node, name in zip(NODES, names, strict=True)]
            self.model.write_text(cubes(nodes))
            viewer.do("key", "F5")
            return viewer.wait("warning")["text"], self.saved(viewer)

        self.model.write_text(cubes(NODES))
        viewer = self.start(self.model, *FLAT, "--hide", "1", "--clip", "0,-1,0,0.25")
        viewer.click(200, 160)
        warning, kept = reload(["new-a", "guid-b", "guid-c"])
        self.assertRegex(warning, "selection.*guid-a")
        self.assertEqual(kept["hidden"], [{"node": 1, "name": "guid-b"}])
        viewer.do("key", "bracketleft")
        section = self.saved(viewer)["section"]
        warning, kept = reload(["new-a", "new-b", "guid-c"])
        self.assertRegex(warning, "hidden.*guid-b")
        self.assertEqual((kept["section"], "hidden" in kept), (section, False))

    def test_a_closed_group_stays_closed_over_a_reload(self):
        self.model.write_text(cubes([{"children": [1]}, *NODES[:2]]))
        viewer = self.start(self.model, *FLAT)
        viewer.do("key", "ctrl+1", "Left", "F5")
        viewer.wait("load")
        viewer.click(-150, FIRST_ROW + ROW_HEIGHT)
        self.assertEqual(nodes_of(viewer.wait("select")), [2])

    def test_a_viewpoint_is_saved_beside_others_and_comes_back(self):
        (self.folder / "cubes-1.viewpoint.json").write_text("mine")
        viewer = self.start(self.model, *FLAT, "--ghost", "1", "--clip", "0,-1,0,5")
        viewer.click(500, 176)
        viewer.do("type", "0,25")
        viewer.do("key", "Return", "2")
        viewer.click(210, 160)
        viewer.do("key", "h")
        viewer.click(300, 160)
        viewer.do("key", "m")
        viewer.click(278, 172)
        viewer.click(322, 172)
        viewer.do("key", "a")
        first = self.saved(viewer)
        self.assertEqual((self.folder / "cubes-1.viewpoint.json").read_text(), "mine")
        self.assertEqual(first["section"]["planes"][0]["offset"], 0.25)
        self.assertEqual(first["hidden"][0]["runs"], [[0, 2]])
        self.assertEqual((first["ghosted"], len(first["measurements"])), ([{"node": 1}], 1))
        viewer.do("key", "u")
        self.assertFalse({"hidden", "ghosted"} & set(self.saved(viewer)))

        path = self.folder / "cubes-2.viewpoint.json"
        self.server.desktop.drop(viewer.window, self.model, path)
        viewer.wait("viewpoint")
        self.server.desktop.drop(
            viewer.window, self.write("bad.json", first | {"hidden": [{"id": "x"}]})
        )
        self.assertRegex(viewer.wait("error")["text"], "bad.json.*/hidden/0/id")
        again = self.saved(viewer)
        for got, wanted in zip(again.pop("camera")["eye"], first.pop("camera")["eye"], strict=True):
            self.assertAlmostEqual(got, wanted)
        self.assertEqual(again, first)

    def test_a_viewpoint_that_version_1_stored_opens(self):
        self.model.write_text(
            cubes([{"name": name, "mesh": 0} for name in ("wall", "right", "left")])
        )
        viewer = self.start(self.model, "--size", "400x300", "--viewpoint", STORED)
        viewer.wait("viewpoint")
        stored, saved = json.loads(STORED.read_text()), self.saved(viewer)
        self.assertEqual(saved["selected"], [stored["selected"][0] | {"node": 2}])
        self.assertEqual(saved["hidden"], [{"node": 1, "name": "right"}])
        for key in "camera", "section", "poses":
            self.assertEqual(saved[key], stored[key])
        self.assertEqual(saved["isolated"]["others"], "ghost")
        self.assertEqual(len(saved["measurements"]), 2)

    def test_the_last_word_on_a_part_holds_and_a_cut_and_a_lens_stay(self):
        model = json.loads(cubes([{"children": [1, 2]}, *NODES[:2], {"camera": 0}]))
        del model["animations"]
        model["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.2, "znear": 1}}]
        self.model.write_text(json.dumps(model))
        viewer = self.start(self.model, *FLAT, "--clip", "0,-1,0,0.25")

        def options():
            viewer.do("key", "ctrl+shift+c")
            return viewer.wait("copy")["text"]

        viewer.click(-150, FIRST_ROW)
        self.assertEqual(viewer.wait("select")["parts"], 2)
        viewer.click(200, 160)
        viewer.do("key", "g")
        viewer.click(-22, FIRST_ROW + ROW_HEIGHT)
        self.assertTrue(options().endswith(" --hide 1"))
        viewer.do("key", "i")
        self.assertTrue(options().endswith(" --only 1"))
        viewer.do("key", "u", "2")
        viewer.click(100, 160)
        viewer.do("key", "h")
        self.assertTrue(options().endswith(" --hide 2@0:0-1"))
        viewer.click(-22, FIRST_ROW + 2 * ROW_HEIGHT)
        viewer.do("key", "o", "k")
        self.assertIn("--camera 0", options())
        viewer.click(20, 20)
        viewer.do("key", "Home")
        self.assertTrue(options().endswith(" --fov 45 --clip 0,-1,0,0.25"))

    def test_hidden_faces_and_features_are_copied_as_options(self):
        def seen(options):
            command = [BUILD / "glpick", "render", self.model, *options, "-o", "-"]
            return subprocess.check_output(command)

        self.model.write_text(rooms())
        plain = seen(FLAT)
        pictures = {plain}
        for given in (
            ["--hide", "0#0@0:0-1,7", "--ghost", "0#1@0:1"],
            ["--only", "0#1@0:0"],
            ["--hide", "0#0@0:set0:4,7"],
            ["--hide", "0#0@0:set0:4,7", "--hide", "0#0@0:0"],
            ["--only", "0#0@0:set0:5"],
            ["--only", "0#0@0:set0:5", "--ghost", "0#0@0:set0:6"],
        ):
            with self.subTest(given):
                viewer = Viewer(self.server, self.folder, self.model, *FLAT, *given)
                self.addCleanup(viewer.process.kill)
                viewer.wait("load")
                viewer.do("key", "ctrl+shift+c", "u", "ctrl+shift+c")
                copied, undone = (viewer.wait("copy")["text"].split() for _ in range(2))
                self.assertEqual(viewer.close(), 0)
                picture = seen(copied)
                self.assertEqual(picture, seen(FLAT + given))
                self.assertNotIn(picture, pictures)
                pictures.add(picture)
                self.assertEqual(undone[-2:], FLAT[-2:])
                self.assertEqual(seen(undone), plain)

    def test_overlapping_faces_and_features_keep_their_order_and_are_not_copied_silently(self):
        self.model.write_text(rooms())
        viewer = self.start(self.model, *FLAT, "--ghost", "0#0@0:set0:4", "--hide", "0#0@0:0")
        steps = [step["as"] for step in self.saved(viewer)["steps"] if "as" in step]
        self.assertEqual(steps, ["ghosted", "hidden"])
        viewer.do("key", "ctrl+shift+c")
        self.assertIn("may differ", viewer.wait("warning")["text"])

    def test_the_view_menu_changes_the_picture(self):
        viewer = self.start(self.model, "--size", "400x400", "--clip", "0,-1,0,0.2", "--cap")
        viewer.settle(seconds=0.1)
        pictures = [viewer.pixels(0, 0, 400, 400)]
        for row in range(5):
            viewer.click(640, -22)
            viewer.click(540, 190 + 23 * row)
            viewer.wait("settings")
            viewer.settle(seconds=0.1)
            pictures.append(viewer.pixels(0, 0, 400, 400))
        self.assertEqual(len(set(pictures)), 6)
        viewer.do("key", "ctrl+shift+c")
        self.assertTrue(
            viewer.wait("copy")["text"].endswith(
                ",0.2 --double-sided --edges --cut-outlines --ground-shadow"
            )
        )


if __name__ == "__main__":
    unittest.main(verbosity=2)
