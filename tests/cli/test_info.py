import json
import unicodedata
from pathlib import Path

from support import CUBE, FRONT, WINDMILL, Case, make_scene


class Info(Case):
    def test_json(self):
        (info,) = self.answers("info", "scene.glb", "--details")
        self.assertNear(
            [info["bounds"]["min"], info["bounds"]["max"]], [[-3.5, -3.5, -3.5], [2.5, 2, 0.5]]
        )
        self.assertEqual((info["objects"], info["triangles"]), (6, 72))
        self.assertEqual(
            [info["nodes"][0][key] for key in ("children", "parent", "extras")],
            [[1, 2], None, {"storey": 2}],
        )
        self.assertEqual(
            [info[kind][0]["name"] for kind in ("animations", "variants", "cameras")],
            ["Slide", "Gone", "rider"],
        )
        self.assertNear(
            self.answers("info", "scene.glb", "--animation", 0, "--time", 6)[0]["bounds"]["max"][0],
            3.5,
        )

    def test_text(self):
        self.assertIn(
            "\n  0 room\n    1 cube  mesh 0\n    2 wall  mesh 1\n  3 slider",
            self.glpick("info", "scene.glb").stdout,
        )
        text = self.glpick("info", WINDMILL, "--details").stdout
        (info,) = self.answers("info", WINDMILL)
        for kind in "scenes nodes meshes materials textures images samplers skins cameras animations variants accessors buffer_views buffers".split():
            self.assertIn(f"\n{kind.capitalize().replace('_', ' ')} ({len(info[kind])})\n", text)

    def test_a_file_with_nothing_in_it(self):
        Path("empty.gltf").write_text('{"asset":{"version":"2.0"}}')
        self.assertIsNone(self.answers("info", "empty.gltf")[0]["bounds"])
        self.assertEqual(self.answers("pick", "empty.gltf", "400,300")[0]["hits"], [])

    def test_deep_and_wide_trees(self):
        count = 50_000
        deep = [{"children": [i]} for i in range(1, count)]
        for nodes in (deep + [{}], [{"children": list(range(1, count))}] + [{}] * (count - 1)):
            Path("tree.gltf").write_text(json.dumps({"asset": {"version": "2.0"}, "nodes": nodes}))
            text = self.glpick("info", "tree.gltf").stdout
            self.assertTrue(text.endswith(f" {count - 1}\n"))
            self.assertLess(len(text), 80 * count)

    def test_a_files_text_stays_text(self):
        name = 'é"\\%s\x1b[2J\x07\r\n\x7f\x9b\u202e\u2066\u2028😀'
        scene = make_scene()
        for kind in ("nodes", "meshes", "materials", "animations"):
            for thing in scene.json[kind]:
                thing |= {"name": name, "extras": {name: name}}
        scene.json["asset"]["generator"] = name
        scene.write(Path(f"{name}.glb"))
        for line in (
            ["info", "--details"],
            ["pick", CUBE, "--details"],
            ["select", "--rect", "0,0,99,99"],
            ["measure", CUBE, "49,49"],
        ):
            for mode in ([], ["--json"]):
                text = self.glpick(line[0], f"{name}.glb", *FRONT, *line[1:], *mode).stdout
                text += self.refuses(
                    2, "\\u001b", line[0], f"{name}.glb", *line[1:], "--animation", name * 2
                ).stderr
                self.assertEqual(
                    {c for c in text if unicodedata.category(c) in ("Cc", "Cf", "Zl")}, {"\n"}
                )
        hit = self.answers("pick", f"{name}.glb", *FRONT, CUBE, "--details")[0]["hits"][0]
        self.assertEqual((hit["name"], hit["extras"]), (name, {name: name}))

    def test_a_file_name_that_is_not_utf8(self):
        Path("scene.glb").rename("a\udc9bb.glb")
        self.assertEqual(self.answers("info", "a\udc9bb.glb")[0]["file"], "a\ufffdb.glb")
