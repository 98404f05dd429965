#!/usr/bin/env python3
"""Checks the structure of the C code: docs/architecture.md gives the rules."""

import graphlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = """base json geometry bvh codec model gltf io scene accel hit query proximity raster tools
gl render view""".split()
# These see only geometries, parts and the change log.
WITHOUT_MODELS = ("src/accel/", "src/hit/", "src/proximity/", "src/raster/", "src/render/draw/")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
DECLARATION = re.compile(
    r"^(?!typedef|static|GPI_INLINE|_Static|#)\w[\w *]*?[ *](\w+)\([^;{]*\);", re.MULTILINE
)


def layer_of(path: Path) -> str | None:
    return path.parts[1] if path.parts[0] == "src" else None


def module_of(path: Path) -> Path:
    """x.h, x.c, x.simd.c and x.cpp are one module, with x_posix.c for a system's side of it."""
    return path.with_name(path.name.split(".")[0].removesuffix("_posix"))


def includes(source: Path, text: str) -> Iterator[Path]:
    for name in INCLUDE.findall(text):
        for folder in (source.parent, Path("src"), Path("apps")):
            header = Path(os.path.normpath(folder / name))
            if header.is_file():
                yield header
                break


def layer_faults(source: Path, headers: list[Path]) -> Iterator[str]:
    own = layer_of(source)
    allowed = LAYERS[: LAYERS.index(own) + 1] if own else []
    if source.as_posix().startswith("web/wasm/"):
        allowed = LAYERS  # the library's own entry points in a browser
    if source.as_posix().startswith(WITHOUT_MODELS):
        allowed.remove("model")
    for header in headers:
        if layer_of(header) and layer_of(header) not in allowed:
            yield f"{source}: {source.parent} may not include {header}"


def header_faults(header: Path, texts: dict[Path, str]) -> Iterator[str]:
    module = module_of(header)
    own = "".join(
        text for path, text in texts.items() if path != header and module_of(path) == module
    )
    for name in DECLARATION.findall(texts[header]):
        if not re.search(rf"^\w[^;=()]*\b{name}\(", own, re.MULTILINE):
            yield f"{header}: {name} is not defined in {module.name}.c"


def circle_faults(headers: dict[Path, list[Path]]) -> Iterator[str]:
    graph: dict[Path, set[Path]] = {}
    for source, included in headers.items():
        module = module_of(source)
        graph.setdefault(module, set()).update({*map(module_of, included)} - {module})
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1]
            yield "modules include each other: " + " -> ".join(map(str, reversed(circle)))
            graph[circle[1]].remove(circle[0])


def main() -> int:
    sources = [path for path in map(Path, sys.argv[1:]) if path.parts[0] != "tests"]
    texts = {path: COMMENT.sub("", path.read_text(encoding="utf-8")) for path in sources}
    headers = {path: list(includes(path, text)) for path, text in texts.items()}
    faults = list(circle_faults(headers))
    for source in sources:
        faults += layer_faults(source, headers[source])
        if source.suffix == ".h" and source.parts[0] in ("src", "apps"):
            faults += header_faults(source, texts)
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
