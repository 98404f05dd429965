"""Runs a program on an X server of its own, works it with xdotool, and reads the lines it prints."""

import contextlib
import json
import os
import queue
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from x11 import Desktop

BUILD = Path(os.environ.get("GLPICK_BUILD", "build")).resolve()
PATIENCE = int(os.environ.get("GLPICK_PATIENCE", "60"))  # seconds

Line = dict[str, Any]


class Server:
    def __init__(self, size: str = "1700x1000") -> None:
        self.process = subprocess.Popen(
            [
                "Xvfb",
                "-displayfd",
                "1",
                "-screen",
                "0",
                f"{size}x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        assert self.process.stdout
        self.name = ":" + self.process.stdout.readline().strip()
        assert self.name != ":", "Xvfb did not start"
        self.desktop = Desktop(self.name)
        self.desktop.call("XAutoRepeatOff")  # a busy machine can hold a key down for long
        self.desktop.call("XSync", 0)

    def run(self, *command: object) -> bytes:
        return subprocess.run(
            [str(word) for word in command],
            env={**os.environ, "DISPLAY": self.name},
            stdout=subprocess.PIPE,
            timeout=PATIENCE,
            check=True,
        ).stdout

    def close(self) -> None:
        self.desktop.call("XCloseDisplay")
        self.process.terminate()
        self.process.communicate()


class Program:
    """Pixels are the picture's, as in the other commands; a panel's may be negative."""

    COMMAND: tuple[object, ...]
    QUIT: str

    def __init__(self, server: Server, folder: Path, *arguments: object) -> None:
        self.server = server
        self.picture = [0, 0, 0, 0]
        self.lines: queue.Queue[str] = queue.Queue()
        server.run("xdotool", "mousemove", 9999, 9999)
        self.process = subprocess.Popen(
            [str(word) for word in (*self.COMMAND, *arguments)],
            cwd=folder,
            env={**os.environ, "DISPLAY": server.name},
            stdout=subprocess.PIPE,
            text=True,
        )
        threading.Thread(target=self._read, daemon=True).start()
        self.window = self._find_window()
        self.do("windowfocus", "--sync", self.window)

    def _find_window(self) -> int:
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(subprocess.CalledProcessError):
                return int(
                    self.server.run("xdotool", "search", "--onlyvisible", "--pid", self.process.pid)
                )
            time.sleep(0.05)
        self.process.kill()
        raise RuntimeError(f"the program opened no window, and ended with {self.process.wait()}")

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout:
            for line in self.process.stdout:
                self.lines.put(line)

    def close(self) -> int:
        """Quits as a user would, and gives the exit status."""
        try:
            self.do("key", self.QUIT)
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def next_line(self) -> str:
        try:
            return self.lines.get(timeout=PATIENCE)
        except queue.Empty:
            raise TimeoutError("the program printed no more") from None

    def do(self, *words: object) -> None:
        self.server.run("xdotool", *words)

    def move(self, x: float, y: float) -> None:
        self.do(
            "mousemove", "--window", self.window, int(self.picture[0] + x), int(self.picture[1] + y)
        )

    def click(self, x: float, y: float, held: str | None = None) -> None:
        self.move(x, y)
        self.do(*(["keydown", held, "click", 1, "keyup", held] if held else ["click", 1]))

    def drag(self, *path: tuple[float, float], button: int = 1) -> None:
        self.move(*path[0])
        self.do("mousedown", button)
        for point in path[1:]:
            self.move(*point)
        self.do("mouseup", button)

    def activity(self) -> tuple[int, int]:
        """Clock ticks of processor time, and how often its main thread has gone to sleep."""
        process = Path(f"/proc/{self.process.pid}")
        fields = (process / "stat").read_text().rpartition(")")[2].split()
        sleeps = (
            (process / "status").read_text().partition("\nvoluntary_ctxt_switches:")[2].split()[0]
        )
        return int(fields[11]) + int(fields[12]), int(sleeps)

    def settle(self, seconds: float) -> None:
        """Waits until it has done nothing at all for this long."""
        deadline, before = time.monotonic() + PATIENCE, None
        while before != (before := self.activity()) or self._is_runnable():
            if time.monotonic() > deadline:
                raise TimeoutError("the program never went idle")
            time.sleep(seconds)

    def _is_runnable(self) -> bool:
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/stat")
        return any(task.read_text().rpartition(")")[2].split()[0] == "R" for task in tasks)

    def pixels(self, x: float, y: float, width: int, height: int) -> bytes:
        crop = f"{width}x{height}+{int(self.picture[0] + x)}+{int(self.picture[1] + y)}"
        return self.server.run(
            "import", "-silent", "-window", self.window, "-crop", crop, "-depth", 8, "rgb:-"
        )

    def wait_for_color(self, x: float, y: float, holds: Callable[[int, int, int], bool]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not holds(*(color := self.pixels(x, y, 1, 1))):
            assert time.monotonic() < deadline, f"the pixel at {x}, {y} stayed {tuple(color)}"
            time.sleep(0.05)


class Viewer(Program):
    COMMAND = (BUILD / "glpick", "view", "--json")
    QUIT = "ctrl+q"

    def wait(self, event: str, holds: Callable[[Line], object] = lambda line: True) -> Line:
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            line: Line = json.loads(self.next_line())
            self.picture = line.get("picture", self.picture)
            if line["event"] == event and holds(line):
                return line
        raise TimeoutError(f"no {event} event")
