"""What a file costs follows its bytes. Each command runs under caps on memory and processor time."""

import json
import resource
from pathlib import Path

import numpy as np
from support import GLPICK, VERSION, Case

# A sanitizer reserves terabytes, and is several times slower.
SANITIZED = b"__asan_init" in Path(GLPICK).read_bytes()
CUBE = np.array([[(i >> axis & 1) - 0.5 for axis in range(3)] for i in range(8)])
FACES = [
    4,
    5,
    7,
    4,
    7,
    6,
    0,
    2,
    3,
    0,
    3,
    1,
    1,
    3,
    7,
    1,
    7,
    5,
    0,
    4,
    6,
    0,
    6,
    2,
    2,
    6,
    7,
    2,
    7,
    3,
    0,
    1,
    5,
    0,
    5,
    4,
]


def capped(seconds=3):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds * (10 if SANITIZED else 1),) * 2)
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (500 << 20,) * 2)

    return {"preexec_fn": cap}


class Model:
    """Accessors 0 and 1 are a cube, which is mesh 0."""

    def __init__(self):
        self.binary = b""
        self.json = {
            "asset": {"version": "2.0"},
            "bufferViews": [],
            "accessors": [],
            "nodes": [{"mesh": 0}],
        }
        self.cube = {"attributes": {"POSITION": self.vectors(CUBE)}}
        self.cube["indices"] = self.accessor(
            len(FACES), "SCALAR", 5125, bufferView=self.view(FACES, "<u4")
        )
        self.json["meshes"] = [{"primitives": [self.cube]}]

    def view(self, values, kind="<f4"):
        data = np.asarray(values, kind).tobytes()
        self.json["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        )
        self.binary += data
        return len(self.json["bufferViews"]) - 1

    def accessor(self, count, kind="VEC3", component=5126, **more):
        self.json["accessors"].append(
            {"count": count, "type": kind, "componentType": component, **more}
        )
        return len(self.json["accessors"]) - 1

    def vectors(self, values):
        return self.accessor(len(values), bufferView=self.view(values))

    def instances(self, places):
        return {
            "mesh": 0,
            "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}},
        }

    def write(self, **members):
        Path("m.bin").write_bytes(self.binary)
        buffers = [{"uri": "m.bin", "byteLength": len(self.binary)}]
        Path("m.gltf").write_text(json.dumps({**self.json, "buffers": buffers, **members}))
        return "m.gltf"


def grid(side):
    return np.stack([*np.divmod(np.arange(side * side), side), np.zeros(side * side)], axis=1) * 2


def empty_positions(model):
    return model.write(
        meshes=[{"primitives": [{"attributes": {"POSITION": model.accessor(300_000_000)}}]}]
    )


def empty_keys(model):
    sampler = {
        "input": model.accessor(200_000_000, "SCALAR"),
        "output": model.accessor(200_000_000),
    }
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    return model.write(animations=[{"samplers": [sampler], "channels": [channel]}])


def targets_on_one_accessor(model, places=None):
    places = model.vectors(grid(300)) if places is None else places
    primitive = {
        "attributes": {"POSITION": places},
        "targets": [{"POSITION": places}] * 2000,
    }
    return model.write(meshes=[{"primitives": [primitive], "weights": [1] * 2000}])


def targets_on_an_empty_accessor(model):
    return targets_on_one_accessor(model, model.accessor(300_000))


def targets_times_primitives(model):
    return model.write(meshes=[{"primitives": [{"targets": [{}] * 5000}] + [{}] * 5000}])


def instances_with_no_places(model):
    return model.write(nodes=[model.instances(model.accessor(1_000_000))])


def empty_triangles_instanced(model):
    meshes = [{"primitives": [{"attributes": {"POSITION": model.accessor(300_000)}}]}]
    return model.write(meshes=meshes, nodes=[model.instances(model.accessor(10_000))])


def instances_a_hair_apart(model):
    return model.write(nodes=[model.instances(model.vectors(grid(300) * 1e-6))])


def nodes_in_one_place(model):
    return model.write(nodes=[{"mesh": 0}] * 20_000)


def sliding(model, nodes):
    sampler = {
        "input": model.accessor(2, "SCALAR", bufferView=model.view([0, 1])),
        "output": model.vectors([(0, 0, 0), (9, 0, 0)]),
    }
    channels = [{"sampler": 0, "target": {"node": i, "path": "translation"}} for i in nodes]
    return [{"samplers": [sampler], "channels": channels}]


def nodes_that_move_as_one(model):
    nodes = [{"mesh": 0}] * 20_000 + [{"children": list(range(20_000))}]
    return model.write(nodes=nodes, animations=sliding(model, [20_000]))


def nodes_in_one_deep_place(model):
    chain = [{"children": [20_000 + i]} for i in range(100)]
    return model.write(nodes=[{"mesh": 0}] * 20_000 + [{"children": list(range(20_000))}, *chain])


def nodes_times_instances(model):
    row = model.instances(model.vectors(grid(100)))
    return model.write(nodes=[{**row, "translation": [0, 0, 2 * i]} for i in range(1500)])


def parents_that_double(model):
    return model.write(
        nodes=[{"mesh": 0}] * 2 + [{"children": [i // 2 * 2, i // 2 * 2 + 1]} for i in range(50)]
    )


GREEDY = [
    empty_positions,
    empty_keys,
    targets_on_one_accessor,
    targets_on_an_empty_accessor,
    targets_times_primitives,
    instances_with_no_places,
    empty_triangles_instanced,
    instances_a_hair_apart,
    nodes_in_one_place,
    nodes_that_move_as_one,
    nodes_in_one_deep_place,
    nodes_times_instances,
    parents_that_double,
]
PILES = [nodes_in_one_place, nodes_that_move_as_one, nodes_in_one_deep_place]


class Cost(Case):
    def test_a_small_file_that_asks_for_much_is_refused(self):
        commands = [["info"], ["pick", "400,300"], ["map", "-o", "layers"]]
        commands += (
            [["render", "-o", "out.png"]]
            if "renderer: yes" in VERSION and " png" in VERSION
            else []
        )
        for make in GREEDY:
            path = make(Model())
            for command, *rest in commands:
                with self.subTest(file=make.__name__, command=command):
                    if make in PILES and command in ("info", "pick"):
                        self.glpick(command, path, *rest, **capped())
                    else:
                        self.refuses(
                            1, "amplification limit of 64", command, path, *rest, **capped()
                        )

    def test_the_limit_can_be_raised(self):
        self.glpick(
            "map",
            Model().write(nodes=[{"mesh": 0}] * 1000),
            "--size",
            "8x8",
            "-o",
            "layers",
            "--max-amplification",
            "1M",
        )

    def test_a_pile_that_is_too_deep_to_draw_can_still_be_picked(self):
        path = Model().write(nodes=[{"mesh": 0}] * 10_000)
        (answer,) = self.answers("pick", path, "--ray", "0.1,0.2,5,0,0,-1", **capped())
        self.assertEqual(answer["hits"][0]["node"], 9999)

    def test_particles_may_start_in_one_place(self):
        model = Model()
        path = model.write(nodes=[{"mesh": 0}] * 2000, animations=sliding(model, range(2000)))
        (answer,) = self.answers("pick", path, "--ray", "0.1,0.2,5,0,0,-1", **capped())
        self.assertEqual(answer["hits"][0]["node"], 1999)

    def test_ten_million_sparse_triangles_open(self):
        model = Model()
        sparse = {
            "count": 3,
            "indices": {
                "bufferView": model.view(range(30_000_000, 30_000_003), "<u4"),
                "componentType": 5125,
            },
            "values": {"bufferView": model.view([4, 5, 7, 0], "<u2")},
        }
        model.cube["indices"] = model.accessor(30_000_003, "SCALAR", 5123, sparse=sparse)
        (answer,) = self.answers("pick", model.write(), "--ray", "0.2,0.1,5,0,0,-1", **capped(10))
        self.assertEqual(answer["hits"][0]["element"], 10_000_000)

    def test_a_forest_opens(self):
        model = Model()
        path = model.write(nodes=[model.instances(model.vectors(grid(1000)))])
        (answer,) = self.answers("pick", path, "--ray", "1998.1,4.2,5,0,0,-1", **capped(10))
        self.assertEqual(answer["hits"][0]["instance"], 999_002)

    def test_sparse_targets_stay_sparse(self):
        model = Model()
        model.cube["attributes"]["POSITION"] = model.vectors(np.resize(CUBE, (200_000, 3)))
        model.cube["indices"] = model.accessor(
            39, "SCALAR", 5125, bufferView=model.view(FACES + [199_999] * 3, "<u4")
        )
        sparse = {
            "count": 8,
            "indices": {
                "bufferView": model.view(range(8), "<u4"),
                "componentType": 5125,
            },
            "values": {"bufferView": model.view([(0, 0, 1 / 512)] * 8)},
        }
        model.cube["targets"] = [
            {"POSITION": model.accessor(200_000, sparse=sparse)} for _ in range(512)
        ]
        path = model.write(nodes=[{"mesh": 0, "weights": [1] * 512}])
        (answer,) = self.answers("pick", path, "--ray", "0.1,0.2,5,0,0,-1", **capped())
        self.assertNear(answer["hits"][0]["position"], [0.1, 0.2, 1.5])
        self.glpick("info", path, "--details", **capped())
