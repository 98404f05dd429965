"""The model that the tests open."""

import base64
import json
import struct

HOSTILE = 'side "%s" ##\x1b[2J'


def cubes(nodes=None):
    """Unit cubes: one at the origin, one behind it, and one at x = 2 that rises by 2 in the clip."""
    corners = [0.5 if i >> axis & 1 else -0.5 for i in range(8) for axis in range(3)]
    indices = [int(digit) for digit in "457476023031137175046062267273015054"]
    data = struct.pack("<24f36H2f6f", *corners, *indices, 0, 1, 2, 0, 0, 2, 2, 0)
    arrays = [
        (0, 5126, "VEC3", 8),
        (96, 5123, "SCALAR", 36),
        (168, 5126, "SCALAR", 2),
        (176, 5126, "VEC3", 2),
    ]
    variants = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "extensionsUsed": ["KHR_materials_variants"],
            "extensions": {"KHR_materials_variants": {"variants": [{"name": "Green"}]}},
            "buffers": [
                {"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}
            ],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "accessors": [
                {
                    "bufferView": 0,
                    "byteOffset": at,
                    "componentType": component,
                    "type": kind,
                    "count": count,
                }
                for at, component, kind, count in arrays
            ],
            "materials": [
                {"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0}}
                for color in ([0.5, 0.5, 0.5, 1], [0, 1, 0, 1])
            ],
            "meshes": [
                {
                    "name": "cube",
                    "primitives": [
                        {
                            "attributes": {"POSITION": 0},
                            "indices": 1,
                            "material": 0,
                            "extensions": variants,
                        }
                    ],
                }
            ],
            "nodes": nodes
            or [
                {"name": "front", "mesh": 0, "extras": {"part": "A-1"}},
                {"mesh": 0, "translation": [0, 0, -2]},
                {"name": HOSTILE, "mesh": 0, "translation": [2, 0, 0]},
            ],
            "animations": [
                {
                    "samplers": [{"input": 2, "output": 3}],
                    "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}],
                }
            ],
        }
    )


def rooms():
    """Two instances, at x = 0 and 2. Set 0 is their vertices, and set 1 themselves, with areas."""
    model = json.loads(cubes([{"name": "block", "mesh": 0}]))
    del model["animations"]
    places = struct.pack("<6f2f", 0, 0, 0, 2, 0, 0, 12.5, 40)
    model["buffers"].append(
        {"byteLength": len(places), "uri": "data:;base64," + base64.b64encode(places).decode()}
    )
    model["bufferViews"] += [
        {"buffer": 1, "byteLength": 24},
        {"buffer": 1, "byteOffset": 24, "byteLength": 8},
    ]
    model["accessors"].append({"bufferView": 1, "componentType": 5126, "type": "VEC3", "count": 2})
    model["meshes"][0]["primitives"][0]["extensions"] = {
        "EXT_mesh_features": {"featureIds": [{"featureCount": 8}]}
    }
    model["nodes"][0]["extensions"] = {
        "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 4}},
        "EXT_instance_features": {
            "featureIds": [{"featureCount": 2, "propertyTable": 0, "label": "rooms"}]
        },
    }
    area = {"type": "SCALAR", "componentType": "FLOAT32"}
    model["extensions"]["EXT_structural_metadata"] = {
        "schema": {"classes": {"room": {"properties": {"area": area}}}},
        "propertyTables": [{"class": "room", "count": 2, "properties": {"area": {"values": 2}}}],
    }
    return json.dumps(model)
