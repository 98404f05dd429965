#!/usr/bin/env python3
"""Checks that each folder of src includes only those before it, and programs none of them."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = """base json geometry bvh codec model gltf io scene accel hit query proximity raster tools
gl render view""".split()
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def layer_of(path: Path) -> str | None:
    return path.parts[1] if path.parts[0] == "src" else None


def resolve(source: Path, name: str) -> Path | None:
    candidates = (Path(os.path.normpath(folder / name)) for folder in (source.parent, Path("src")))
    return next((path for path in candidates if path.is_file()), None)


def faults(source: Path) -> Iterator[str]:
    own = layer_of(source)
    allowed = LAYERS[: LAYERS.index(own) + 1] if own else []
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        header = resolve(source, match[1]) if match else None
        if header and layer_of(header) and layer_of(header) not in allowed:
            yield f"{source}:{number}: {source.parent} may not include {header}"


def main() -> int:
    sources = [path for path in map(Path, sys.argv[1:]) if path.parts[0] != "tests"]
    found = [fault for source in sources for fault in faults(source)]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
