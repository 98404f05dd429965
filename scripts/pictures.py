#!/usr/bin/env python3
"""Remakes the manual's pictures of the windmill, by running the commands that its pages show."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = ("cli", "tools", "maps")
PRELUDE = 'set -e; glpick() { "$GLPICK" "$@" --background "#eef2f6"; }\n'


def transcripts() -> Iterator[tuple[str, list[str]]]:
    """The commands of each console block, and the lines that it shows them printing."""
    for page in PAGES:
        for block in re.findall(
            r"```console\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S
        ):
            lines = block.replace("\\\n", "").splitlines()
            commands = [line[2:] for line in lines if line.startswith("$ ")]
            yield "\n".join(commands), [line for line in lines if not line.startswith("$ ")]


def run(glpick: Path, commands: str, folder: Path) -> list[str]:
    if not (folder / "examples").exists():
        (folder / "examples").symlink_to(ROOT / "examples")
    environment = {**os.environ, "GLPICK": str(glpick.resolve())}
    return subprocess.check_output(
        ["sh", "-c", PRELUDE + commands], cwd=folder, env=environment, text=True
    ).splitlines()


def main(glpick: Path) -> None:
    images = ROOT / "docs/images"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for commands, _ in transcripts():
            run(glpick, commands, folder)
        shutil.copy(folder / "maps/preview.png", images / "map.png")
        for picture in folder.glob("*.png"):
            shutil.copy(picture, images)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
