#!/usr/bin/env python3
"""Puts the table that bench/cpu printed into docs/speed.md, and draws it as docs/speed.svg."""

import math
import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
START, END = "<!-- cpu table -->\n", "<!-- end of cpu table -->\n"
WIDTH, AXIS_LEFT, AXIS_RIGHT, LINE = 860, 260, 790, 17
LOWEST, HIGHEST = 0.01, 1000
STYLE = (
    "text{font:12px sans-serif;fill:#222}.figure{font-weight:bold}.end{text-anchor:end}"
    ".middle{text-anchor:middle}.ahead{fill:#2b7bba}.behind{fill:#d9822b}"
    ".grid{stroke:#ddd}.level{stroke:#888}.goal{stroke:#000;stroke-width:2}"
)


@dataclass
class Row:
    text: str
    figure: str
    scene: str
    peer: str
    lead: float
    goal: float | None


def parse(line: str) -> Row:
    figure, scene, _, _, peer, lead, goal, _ = (cell.strip() for cell in line.split("|")[1:-1])
    wanted = float(goal.partition("x")[0]) if goal else None
    return Row(line, figure, scene, peer.partition(":")[0], float(lead[:-1]), wanted)


def by_figure(rows: list[Row]) -> dict[str, list[Row]]:
    """Figures that start with the same word stay together."""
    words = [row.figure.split()[0] for row in rows]
    groups: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: words.index(row.figure.split()[0])):
        groups.setdefault(row.figure, []).append(row)
    return groups


def x_of(lead: float) -> float:
    along = math.log(min(max(lead, LOWEST), HIGHEST) / LOWEST) / math.log(HIGHEST / LOWEST)
    return round(AXIS_LEFT + along * (AXIS_RIGHT - AXIS_LEFT), 1)


def text(x: float, y: float, kind: str, words: str) -> str:
    return f'<text x="{x:g}" y="{y}" class="{kind}">{escape(words)}</text>'


def upright(x: float, top: float, bottom: float, kind: str) -> str:
    return f'<path d="M{x} {top}V{bottom}" class="{kind}"/>'


def bar(row: Row, y: int) -> str:
    left, right = sorted((x_of(1), x_of(row.lead)))
    kind = "ahead" if row.lead >= 1 else "behind"
    goal = x_of(row.goal or 1)
    return (
        text(AXIS_LEFT - 10, y, "end", row.scene)
        + f'<rect x="{left}" y="{y - 10}" width="{right - left:.1f}" height="12" class="{kind}"/>'
        + (upright(goal, y - 12, y + 4, "goal") if row.goal else "")
        + text(max(right, goal) + 6, y, "lead", f"{row.lead:g}x")
    )


def chart(groups: dict[str, list[Row]]) -> str:
    marks = [text(10, 20, "key", "How many times faster or smaller glpick is. A black mark is a goal.")]
    y = 42
    for figure, rows in groups.items():
        y += LINE + 7
        marks.append(text(10, y, "figure", f"{figure.replace('`', '')} (peer: {rows[0].peer})"))
        top = y + 5
        bottom = top + LINE * len(rows)
        for lead in (0.01, 0.1, 1, 10, 100, 1000):
            marks.append(upright(x_of(lead), top, bottom, "level" if lead == 1 else "grid"))
        for row in rows:
            y += LINE
            marks.append(bar(row, y))
    for lead in (0.01, 0.1, 1, 10, 100, 1000):
        marks += [text(x_of(lead), at, "middle", f"{lead}x") for at in (44, y + 22)]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 34}">\n'
        f'<style>{STYLE}</style>\n<rect width="100%" height="100%" fill="#fff"/>\n'
        + "\n".join(marks)
        + "\n</svg>\n"
    )


def processor() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    return found[1] if found else "an unnamed processor"


def main(table: str) -> None:
    title, _, heading, rule, *lines = Path(table).read_text(encoding="utf-8").splitlines()
    groups = by_figure([parse(line) for line in lines])
    rows = [row.text for group in groups.values() for row in group]
    section = "\n".join([f"{title} Measured on {processor()}.", "", heading, rule, *rows, ""])
    page = (DOCS / "speed.md").read_text(encoding="utf-8")
    page = page[: page.index(START)] + START + section + "\n" + page[page.index(END) :]
    (DOCS / "speed.md").write_text(page, encoding="utf-8")
    shown = {figure: group for figure, group in groups.items() if any(row.goal for row in group)}
    (DOCS / "speed.svg").write_text(chart(shown), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
