import json
from pathlib import Path

import numpy as np
from support import CUBE, FRONT, ROW, Case, make_scene


class Features(Case):
    def setUp(self):
        super().setUp()
        scene = make_scene()
        (row,) = (node for node in scene.json["nodes"] if node["name"] == "row")
        row["extensions"]["EXT_instance_features"] = {"featureIds": [{"propertyTable": 0}]}
        view = scene.json["accessors"][scene.accessor([(1,), (2,), (2.5,)])]["bufferView"]
        height = {"type": "SCALAR", "componentType": "FLOAT32"}
        scene.json["extensions"]["EXT_structural_metadata"] = {
            "schema": {"classes": {"post": {"properties": {"height": height}}}},
            "propertyTables": [
                {"class": "post", "count": 3, "properties": {"height": {"values": view}}}
            ],
        }
        scene.write(Path("scene.glb"))

    def test_a_pick_lists_features_and_they_are_parts(self):
        wanted = [{"set": 0, "id": 2, "properties": {"height": 2.5}}]
        self.assertEqual(self.hits(ROW)[0]["features"], wanted)
        self.assertEqual(self.hits(ROW, "--hide", "feature:0,2"), [])
        self.assertEqual(self.names(ROW, "--only", "feature:2"), ["row"])
        self.refuses(1, "no such feature", "pick", "scene.glb", ROW, "--hide", "feature:3")
        self.refuses(2, "give ids", "pick", "scene.glb", ROW, "--hide", "feature:1,x")

    def test_info_lists_sets_and_tables(self):
        (info,) = self.answers("info", "scene.glb")
        self.assertEqual(info["feature_sets"], [{"index": 0, "name": None}])
        self.assertEqual(info["property_tables"][0]["first_row"], {"height": 1})
        text = self.glpick("info", "scene.glb").stdout
        self.assertIn('  0  class post, rows 3, first row {"height":1.0}\n', text)
        for number in 0, 1:
            run = self.glpick("pick", "scene.glb", ROW, "--feature-set", number)
            self.assertEqual("no such set" in run.stderr, number == 1)

    def test_properties_name_parts(self):
        self.assertEqual(self.hits(ROW, "--hide", "where:height>2"), [])
        self.assertEqual(self.names(ROW, "--hide", "where:height=2"), ["row"])
        Path("p.json").write_text(json.dumps({"room": {"Use": "Hall"}}))
        self.assertEqual(self.hits(CUBE, "--properties", "p.json", "--hide", "where:use=hall"), [])
        self.refuses(1, "such a property", "pick", "scene.glb", ROW, "--hide", "where:height>9")

    def test_elements_faces_and_pieces_are_parts(self):
        (hit,) = self.hits(CUBE)
        node, element = hit["node"], hit["element"]
        other = element ^ 1
        for parts in f"{node}@0:{element}", f"{node}:face:{other}", f"{node}@0:piece:{other}":
            for options in ["--hide", parts], ["--opacity", f"{parts}=0"]:
                self.assertNotIn(node, [hit["node"] for hit in self.hits(CUBE, *options)])
            self.assertEqual(self.hits(CUBE, "--only", parts), [hit])
            self.assertEqual(self.hits(CUBE, "--only", parts, "--hide", str(node)), [])
        blocked = self.hits(CUBE, "--block", str(node))
        self.assertNotEqual(blocked, self.hits(CUBE, "--hide", str(node)))
        self.assertEqual(self.hits(CUBE, "--hide", str(node), "--block", parts), blocked)
        self.assertEqual(self.hits(CUBE, "--hide", f"{node}@0:{other}"), [hit])
        self.assertEqual(self.hits(CUBE, "--opacity", f"{node}:piece:0=0.5"), [hit])
        for parts, words in [
            (f"{node}@0:0-999", "no element"),
            (f"{node}:face:999", "no element 999"),
            (f"{node}@0:5-2", "no node matches"),
            (f"{node}@0:0-4294967295", "no node matches"),
            ("nobody:face:1", "no node matches 'nobody'"),
        ]:
            self.refuses(2, words, "pick", "scene.glb", CUBE, "--hide", parts)

    def test_a_map_has_features(self):
        self.glpick("map", "scene.glb", *FRONT, "--layers", "feature", "-o", "out")
        self.assertEqual(np.load("out/feature.npy")[78, 10:80:20].tolist(), [-1, 0, 1, 2])

    def test_properties_come_from_a_file(self):
        Path("p.json").write_text(json.dumps({"room": {"Name": "Hall\x1b[2J"}}))
        (hit,) = self.hits(CUBE, "--properties", "p.json")
        self.assertEqual(hit["properties"], {"Name": "Hall\x1b[2J"})
        text = self.glpick("pick", "scene.glb", *FRONT, CUBE, "--properties", "p.json").stdout
        self.assertIn("Hall\\u001b[2J", text)
        Path("p.json").write_text('{"nobody": {}}')
        self.refuses(1, "name of a node", "pick", "scene.glb", CUBE, "--properties", "p.json")
