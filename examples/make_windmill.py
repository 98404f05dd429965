#!/usr/bin/env python3
"""Makes windmill.glb: cut-out sails that turn, a skinned tree and pennant, instanced tulips and
fence posts, a hollow tower with millstones inside, named parts, extras and two variants."""

import math
import random
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from glb import Attributes, Glb, Json, Polygon, Vector, box, lathe, moved, png, turn

SECONDS = 8
KEYS = 32
MILL = (-0.6, 0, -1.0)

out = Glb()
clip: Json = {"name": "Breeze", "channels": [], "samplers": []}
key_times = out.accessor([(SECONDS * i / KEYS,) for i in range(KEYS + 1)], bounded=True)


def material(
    name: str, srgb: str, roughness: float = 0.85, metallic: float = 0, **members: Any
) -> int:
    color = [round(((byte / 255 + 0.055) / 1.055) ** 2.4, 3) for byte in bytes.fromhex(srgb)]
    pbr = {"baseColorFactor": [*color, 1], "metallicFactor": metallic, "roughnessFactor": roughness}
    return out.add("materials", name=name, pbrMetallicRoughness=pbr, **members)


grass, soil = material("grass", "6fae4a"), material("soil", "7a5539")
plaster, stone = material("plaster", "f3ead8"), material("stone", "9a9ca1")
wood, dark_wood = material("wood", "c8975a"), material("dark wood", "5d4030")
tiles, slate = material("red tiles", "c8452f", 0.55), material("slate", "3d5573", 0.45)
paint, brass = material("blue paint", "2b6cb0", 0.4), material("brass", "e8bf5a", 0.3, 1)
leaves = material("leaves", "3c8648")


def animate(node: int, axis: int, degrees_at: Callable[[float], float]) -> None:
    """`degrees_at` takes the part of the clip that has passed, from 0 to 1."""
    keys = out.accessor([turn(axis, degrees_at(i / KEYS)) for i in range(KEYS + 1)])
    clip["channels"].append(
        {"sampler": len(clip["samplers"]), "target": {"node": node, "path": "rotation"}}
    )
    clip["samplers"].append({"input": key_times, "output": keys})


def instances(places: Sequence[Vector], degrees: Sequence[float]) -> Json:
    attributes = {
        "TRANSLATION": out.accessor(places),
        "ROTATION": out.accessor([turn(1, d) for d in degrees]),
    }
    return {"EXT_mesh_gpu_instancing": {"attributes": attributes}}


def solid(profile: Sequence[tuple[float, float]], sides: int) -> list[Polygon]:
    return lathe([(0, profile[0][1]), *profile, (0, profile[-1][1])], sides)


def ball(radius: float, height: float, sides: int) -> list[Polygon]:
    angles = [math.pi * i / sides for i in range(sides + 1)]
    return lathe(
        [(round(radius * math.sin(a), 5), height - radius * math.cos(a)) for a in angles], 2 * sides
    )


def bend(
    name: str, parent: int, origin: Vector, along: int, length: float, about: int, degrees: float
) -> tuple[int, Attributes]:
    """A chain of joints that a wave runs along. Returns its skin and the weights for it."""
    count = 6
    step = length / count
    joints, inverses = [], []
    for i in range(count):
        offset = [step * (axis == along) for axis in range(3)]
        parent = out.node(f"{name} joint {i}", parent, translation=offset if i else origin)
        joints.append(parent)
        inverses.append((1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(-i * value for value in offset), 1))
        lag = 1.2 * i if along == 0 else 0.3 * i
        if i:
            animate(
                parent, about, lambda part, lag=lag: degrees * math.sin(6 * math.pi * part - lag)
            )

    def place(point: Vector) -> tuple[int, float]:
        links = min(max(point[along] / step - 0.5, 0), count - 1.001)
        return int(links), links % 1

    weights: Attributes = {
        "JOINTS_0": lambda p: (place(p)[0], place(p)[0] + 1 if place(p)[1] else 0, 0, 0),
        "WEIGHTS_0": lambda p: (1 - place(p)[1], place(p)[1], 0, 0),
    }
    return out.add(
        "skins", name=name, joints=joints, inverseBindMatrices=out.accessor(inverses)
    ), weights


def lattice(x: int, y: int) -> tuple[int, int, int, int]:
    if x < 24:
        return (250, 246, 236, 255)
    return (150, 104, 62, 255 if (x - 24) % 18 < 4 or y % 28 < 4 else 0)


def add_sails(cap: int) -> None:
    image = out.add(
        "images", name="lattice", mimeType="image/png", bufferView=out.view(png(64, 256, lattice))
    )
    sampler = out.add("samplers", wrapS=33071, wrapT=33071)
    cloth = material("sailcloth", "ffffff", alphaMode="MASK", doubleSided=True)
    texture = {"index": out.add("textures", source=image, sampler=sampler)}
    out.json["materials"][cloth]["pbrMetallicRoughness"]["baseColorTexture"] = texture

    rotor = out.node("rotor", cap, translation=(0, 0.35, 1.75), extras={"rpm": 60 / SECONDS})
    animate(rotor, 2, lambda part: 360 * part)
    shaft = out.primitive(solid([(0.13, -1), (0.13, -0.1)], 12), dark_wood)
    out.node("hub", rotor, shaft, out.primitive(ball(0.24, 0.02, 8), brass), rotation=turn(0, 90))
    sheet: list[Polygon] = [[(0, 0.65, 0), (0.95, 0.65, 0), (0.95, 3.3, 0), (0, 3.3, 0)]]
    uv: Attributes = {"TEXCOORD_0": lambda p: (p[0] / 0.95, (3.3 - p[1]) / 2.65)}
    parts = [out.primitive(sheet, cloth, more=uv), out.primitive(box(0.11, 3.4, 0.11), dark_wood)]
    mesh = out.add("meshes", name="sail", primitives=parts)
    for i in range(4):
        out.node(
            f"sail {i + 1}",
            rotor,
            mesh=mesh,
            rotation=turn(2, 90 * i + 40),
            extras={"part": f"WM-20{i + 1}"},
        )


def add_mill(island: int) -> None:
    mill = out.node(
        "mill",
        island,
        translation=MILL,
        rotation=turn(1, 8),
        extras={"built": 1787, "kind": "tower mill"},
    )
    footing = solid([(1.9, 0), (1.9, 0.3)], 8)
    out.node("footing", mill, out.primitive(footing, stone), extras={"part": "WM-100"})
    wall = lathe([(1.7, 0.3), (1.1, 4.2), (0.85, 4.2), (1.45, 0.3), (1.7, 0.3)], 8)
    out.node("tower", mill, out.primitive(wall, plaster), extras={"part": "WM-101", "wall": 0.23})
    lean = turn(0, -8.1)
    door = out.primitive(box(0.7, 1.25, 0.12), paint)
    out.node(
        "door", mill, door, translation=(0, 0.3, 1.57), rotation=lean, extras={"part": "WM-102"}
    )
    window = out.add(
        "meshes", name="window", primitives=[out.primitive(box(0.36, 0.52, 0.1), paint)]
    )
    for i, side in enumerate((0, 90, 180, 270)):
        bay = out.node(f"bay {i + 1}", mill, rotation=turn(1, side))
        out.node(f"window {i + 1}", bay, mesh=window, translation=(0, 2.4, 1.27), rotation=lean)

    stones = out.primitive(solid([(0.8, 0.3), (0.8, 0.75)], 32), stone)
    out.node("millstone", mill, stones, extras={"part": "WM-110", "mass_kg": 2350})
    out.node("spindle", mill, out.primitive(solid([(0.12, 0.75), (0.12, 4.2)], 16), wood))

    dome = [(1.35, 0), (1.35, 0.12), (1.22, 0.5), (0.92, 0.95), (0.5, 1.3), (0.08, 1.5)]
    roof = out.primitive(solid(dome, 32), tiles)
    mappings = [{"material": tiles, "variants": [0]}, {"material": slate, "variants": [1]}]
    roof["extensions"] = {"KHR_materials_variants": {"mappings": mappings}}
    cap = out.node("roof", mill, roof, translation=(0, 4.2, 0), extras={"part": "WM-120"})
    out.node("finial", cap, out.primitive(ball(0.14, 1.6, 6), brass))
    add_sails(cap)


def add_tree(island: int) -> None:
    skin, weights = bend("tree", island, (-3.6, 0, -1.1), 1, 4, 2, 4)
    crown = [
        (0.78 * math.sin(math.pi * (i / 16) ** 0.62), 0.7 + 3.3 * i / 16) for i in range(1, 16)
    ]
    trunk = out.primitive(
        solid([(0.17, 0), (0.12, 0.45), (0.11, 0.9)], 10), dark_wood, more=weights
    )
    top = out.primitive(lathe([(0, 0.7), *crown, (0, 4)], 16), leaves, 70, weights)
    out.node("tree", None, trunk, top, skin=skin, extras={"species": "Populus nigra"})


def add_pennant(island: int) -> None:
    shaft = out.primitive(solid([(0.06, 0), (0.04, 3.7)], 10), plaster)
    pole = out.node(
        "flagpole",
        island,
        shaft,
        out.primitive(ball(0.09, 3.75, 5), brass),
        translation=(3.1, 0, -2.1),
    )
    skin, weights = bend("pennant", pole, (0.04, 3.25, 0), 0, 1.8, 1, 32)
    edges = [(1.8 * i / 18, 0.38 - 0.33 * i / 18) for i in range(19)]
    strip: list[Polygon] = [
        [(a, -h, 0), (b, -k, 0), (b, k, 0), (a, h, 0)] for (a, h), (b, k) in pairwise(edges)
    ]
    silk = material("silk", "2f7fd6", 0.6, doubleSided=True)
    out.node("pennant", None, out.primitive(strip, silk, more=weights), skin=skin)


def add_garden(island: int) -> None:
    garden = out.node("garden", island, translation=(2.3, 0, 2.0), rotation=turn(1, 40))
    out.node("bed", garden, out.primitive(box(3.0, 0.1, 1.6), soil))
    chance = random.Random(7)
    stem = out.primitive(solid([(0.02, 0), (0.02, 0.45)], 5), leaves, 80)
    cup = solid([(0.05, 0.42), (0.11, 0.48), (0.125, 0.57), (0.085, 0.7)], 10)
    for row, (name, srgb) in enumerate(
        [("red", "e0362c"), ("yellow", "f7c325"), ("purple", "9b4fc0")]
    ):
        places = [(0.35 * i - 1.225, chance.uniform(0, 0.1), 0.5 * row - 0.5) for i in range(8)]
        spread = instances(places, [chance.uniform(0, 360) for _ in places])
        petals = out.primitive(cup, material(f"{name} petals", srgb, 0.5), 50)
        out.node(
            f"{name} tulips", garden, stem, petals, extensions=spread, extras={"genus": "Tulipa"}
        )


def add_yard(island: int) -> None:
    degrees = range(95, 275, 6)
    places = [
        (4.7 * math.sin(math.radians(d)), 0, 4.7 * math.cos(math.radians(d))) for d in degrees
    ]
    picket = out.primitive(
        box(0.16, 0.8, 0.05) + moved(box(0.5, 0.09, 0.04), (0, 0.5, 0.046)), plaster
    )
    out.node("fence", island, picket, extensions=instances(places, degrees))
    steps = [(-0.3 - 0.1 * i - 0.25 * math.sin(i), 0, 1.3 + 0.75 * i) for i in range(5)]
    slab = out.primitive(solid([(0.36, 0), (0.32, 0.06)], 7), stone, 20)
    out.node("path", island, slab, extensions=instances(steps, [37 * i for i in range(5)]))
    crate = out.primitive(box(1, 1, 1), wood)
    out.node(
        "crate",
        island,
        crate,
        translation=(-2.1, 0, 2.7),
        extras={"contents": "flour", "mass_kg": 550},
    )


def main() -> None:
    island = out.node("island", None)
    turf = out.primitive(solid([(5.1, -0.22), (5.15, -0.1), (5.05, 0)], 64), grass, 30)
    earth = out.primitive(solid([(4.4, -0.9), (4.9, -0.6), (5.0, -0.22)], 64), soil, 30)
    out.node("ground", island, turf, earth)
    for add in (add_mill, add_tree, add_pennant, add_garden, add_yard):
        add(island)
    lens = out.add(
        "cameras", name="Postcard", type="perspective", perspective={"yfov": 0.5, "znear": 0.5}
    )
    tripod = out.node("tripod", None, translation=(0, 2.9, 0), rotation=turn(1, 20))
    out.node("Postcard", tripod, camera=lens, translation=(0, 4.9, 20.4), rotation=turn(0, -14.8))
    out.json["animations"] = [clip]
    out.json["asset"] |= {
        "generator": "glpick's make_windmill.py",
        "copyright": "The glpick project, MIT licence",
    }
    out.json["extensionsUsed"] = ["EXT_mesh_gpu_instancing", "KHR_materials_variants"]
    out.json["extensions"] = {
        "KHR_materials_variants": {"variants": [{"name": "Tiles"}, {"name": "Slate"}]}
    }
    out.write(Path(__file__).with_name("windmill.glb"))


if __name__ == "__main__":
    main()
