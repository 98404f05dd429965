"""Writes small .glb files from polygons, with nothing but the standard library."""

import json
import math
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

Vector = tuple[float, ...]
Polygon = list[Vector]  # convex, counter-clockwise from the front
Json = dict[str, Any]
Attributes = dict[str, Callable[[Vector], Sequence[float]]]

COMPONENTS = {"B": 5121, "H": 5123, "f": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def unit(vector: Sequence[float]) -> Vector:
    return tuple(round(value / math.hypot(*vector), 6) for value in vector)


def turn(axis: int, degrees: float) -> Vector:
    """A quaternion about X, Y or Z."""
    half = math.radians(degrees) / 2
    return (*(math.sin(half) * (axis == i) for i in range(3)), math.cos(half))


def moved(polygons: list[Polygon], offset: Vector) -> list[Polygon]:
    return [[tuple(a + b for a, b in zip(p, offset)) for p in polygon] for polygon in polygons]


def lathe(profile: Sequence[tuple[float, float]], sides: int) -> list[Polygon]:
    """Sweeps (radius, height) pairs around Y. Going up, the surface faces outward."""

    def point(radius: float, height: float, side: int) -> Vector:
        angle = 2 * math.pi * (side % sides + 0.5) / sides
        return (
            round(radius * math.sin(angle), 5) + 0,
            height,
            round(radius * math.cos(angle), 5) + 0,
        )

    return [
        list(dict.fromkeys([point(*a, i), point(*a, i + 1), point(*b, i + 1), point(*b, i)]))
        for a, b in pairwise(profile)
        for i in range(sides)
    ]


def box(width: float, height: float, depth: float) -> list[Polygon]:
    """Stands on the origin."""
    square = lathe([(0, 0), (math.sqrt(0.5), 0), (math.sqrt(0.5), 1), (0, 1)], 4)
    walls = square[4:8]
    faces = [*walls, [wall[3] for wall in walls], [wall[0] for wall in reversed(walls)]]
    return [[(x * width, y * height, z * depth) for x, y, z in face] for face in faces]


def normal_of(polygon: Polygon) -> Vector:
    u, v = ([b - a for a, b in zip(polygon[0], corner)] for corner in polygon[1:3])
    return unit([u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)])


def png(width: int, height: int, texel: Callable[[int, int], Sequence[int]]) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(
        b"\0" + bytes(c for x in range(width) for c in texel(x, y)) for y in range(height)
    )
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(chunk, [header, b"IDAT" + zlib.compress(rows), b"IEND"])
    )


class Glb:
    def __init__(self) -> None:
        self.json: Json = {"asset": {"version": "2.0"}}
        self.bytes = bytearray()

    def add(self, kind: str, **members: Any) -> int:
        self.json.setdefault(kind, []).append(members)
        return len(self.json[kind]) - 1

    def view(self, data: bytes) -> int:
        offset = len(self.bytes)
        self.bytes += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data))

    def accessor(
        self, rows: Sequence[Sequence[float]], code: str = "f", bounded: bool = False
    ) -> int:
        layout = struct.Struct(f"<{len(rows[0])}{code}")
        data = b"".join(layout.pack(*row) for row in rows)
        columns = list(zip(*layout.iter_unpack(data)))
        bounds = {"min": list(map(min, columns)), "max": list(map(max, columns))} if bounded else {}
        view, kind = self.view(data), TYPES[len(columns)]
        return self.add(
            "accessors",
            bufferView=view,
            componentType=COMPONENTS[code],
            count=len(rows),
            type=kind,
            **bounds,
        )

    def primitive(
        self,
        polygons: list[Polygon],
        material: int,
        crease: float = 40,
        more: Attributes | None = None,
    ) -> Json:
        """Normals are smooth across edges that bend by less than `crease` degrees."""
        around: dict[Vector, list[Vector]] = defaultdict(list)
        for polygon in polygons:
            for corner in polygon:
                around[corner].append(normal_of(polygon))

        vertices: dict[tuple[Vector, Vector], int] = {}

        def vertex(corner: Vector, own: Vector) -> int:
            near = [
                n
                for n in around[corner]
                if math.dist(n, own) < 2 * math.sin(math.radians(crease) / 2)
            ]
            return vertices.setdefault(
                (corner, unit([sum(axis) for axis in zip(*near)])), len(vertices)
            )

        indices = [
            (vertex(polygon[corner], normal_of(polygon)),)
            for polygon in polygons
            for i in range(2, len(polygon))
            for corner in (0, i - 1, i)
        ]
        positions, normals = zip(*vertices)
        attributes = {
            "POSITION": self.accessor(positions, bounded=True),
            "NORMAL": self.accessor(normals),
        }
        for name, value_at in (more or {}).items():
            attributes[name] = self.accessor(
                [value_at(p) for p in positions], "B" if name == "JOINTS_0" else "f"
            )
        return {
            "attributes": attributes,
            "indices": self.accessor(indices, "H"),
            "material": material,
        }

    def node(self, name: str, parent: int | None, *primitives: Json, **members: Any) -> int:
        if primitives:
            members["mesh"] = self.add("meshes", name=name, primitives=primitives)
        index = self.add("nodes", name=name, **members)
        if parent is None:
            self.json.setdefault("scenes", [{"nodes": []}])[0]["nodes"].append(index)
        else:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def write(self, path: Path) -> None:
        whole = {**self.json, "scene": 0, "buffers": [{"byteLength": len(self.bytes)}]}
        text = json.dumps(whole, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.bytes), b"BIN") + self.bytes
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
