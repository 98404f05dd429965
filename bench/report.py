#!/usr/bin/env python3
"""Sums up the table that bench/cpu printed, and puts it into docs/speed.md."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

PAGE = Path(__file__).resolve().parent.parent / "docs" / "speed.md"
START, END = "<!-- cpu table -->\n", "<!-- end of cpu table -->\n"
GENERATED = ("dense", "assembly", "crowd", "character")
UNITS = {"µs": 1e-6, "ms": 1e-3, "B": 1.0, "MB": 1e6}
FIGURES = (
    "First pick, from the loaded model",
    "Moving pick, by the clip",
    "Moving pick, on the caller's skinned arrays",
    "New vertices, then a pick",
    "All transforms changed, as borrowed floats, then a pick",
    "Add a part, pick, remove it",
    "Move one part, then pick",
    "Warm pick, after 10,000 hovers",
    "Warm pick, prepared",
    "One ray, prepared",
    "A batch of scattered rays",
    "A batch of scattered rays, any hit",
    "A batch of camera rays",
    "A batch of lidar rays",
    "Build, then a million scattered rays",
    "A new pose, then 10,000 rays",
    "Closest points, near the surface",
    "Closest points, in the bounds",
    "Scattered rays on two threads, by the wall clock",
    "1920x1080 map",
    "Memory a triangle, prepared, against the fastest",
)


@dataclass
class Row:
    figure: str
    scene: str
    ours: str
    peer: str
    lead: float


def parse(line: str) -> Row:
    figure, scene, ours, _, peer, lead, _ = (cell.strip() for cell in line.split("|")[1:-1])
    return Row(figure, scene, ours, peer.partition(":")[0], float(lead[:-1]))


def amount(row: Row) -> float:
    number, unit = row.ours.split()
    return float(number) * UNITS[unit]


def times(lead: float) -> str:
    return f"{lead:.0f}x" if lead >= 9.95 else f"{lead:.{1 if lead >= 2 else 2}f}x"


def cells(rows: list[Row]) -> str:
    if not rows:
        return " | "
    if len(rows) == 1:
        return f"{rows[0].ours} | {times(rows[0].lead)}"
    leads = [row.lead for row in rows]
    return (
        f"{min(rows, key=amount).ours} to {max(rows, key=amount).ours} | "
        f"{times(geometric_mean(leads))} ({times(min(leads))} to {times(max(leads))})"
    )


def summary(figure: str, rows: list[Row]) -> str:
    real = [row for row in rows if row.scene.partition("-")[0] not in GENERATED]
    generated = [row for row in rows if row.scene in GENERATED]
    return f"| {figure} | {rows[0].peer} | {cells(real)} | {cells(generated)} |"


def processor() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    return found[1] if found else "an unnamed processor"


def main(table: str) -> None:
    title, _, _, _, *lines = Path(table).read_text(encoding="utf-8").splitlines()
    rows = [parse(line) for line in lines]
    section = [
        f"{title} Measured on {processor()}.",
        "",
        "| Figure | Peer | Real models | Lead | Generated scenes | Lead |",
        "|---|---|--:|--:|--:|--:|",
        *(summary(figure, [row for row in rows if row.figure == figure]) for figure in FIGURES),
    ]
    page = PAGE.read_text(encoding="utf-8")
    before, after = page[: page.index(START)], page[page.index(END) :]
    PAGE.write_text(before + START + "\n".join(section) + "\n\n" + after, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
