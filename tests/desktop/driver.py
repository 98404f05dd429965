"""Runs the viewer on an X server of its own, works it with xdotool, and reads its --json lines."""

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
    def __init__(self, size: str = "1600x1000") -> None:
        self.process = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        assert self.process.stdout
        self.name = ":" + self.process.stdout.readline().strip()
        assert self.name != ":", "Xvfb did not start"
        self.desktop = Desktop(self.name)

    def run(self, *command: object) -> bytes:
        return subprocess.run([str(word) for word in command], env={**os.environ, "DISPLAY": self.name},
                              stdout=subprocess.PIPE, timeout=PATIENCE, check=True).stdout

    def close(self) -> None:
        self.desktop.call("XCloseDisplay")
        self.process.terminate()
        self.process.communicate()


class Viewer:
    """Pixels are the picture's, as in the other commands; a panel's may be negative."""

    def __init__(self, server: Server, folder: Path, *arguments: object) -> None:
        self.server = server
        self.picture = [0, 0, 0, 0]
        self.lines: queue.Queue[str] = queue.Queue()
        server.run("xdotool", "mousemove", 9999, 9999)
        self.process = subprocess.Popen(
            [BUILD / "glpick", "view", "--json", *map(str, arguments)], cwd=folder,
            env={**os.environ, "DISPLAY": server.name}, stdout=subprocess.PIPE, text=True)
        threading.Thread(target=self._read, daemon=True).start()
        self.window = self._find_window()
        self.do("windowfocus", "--sync", self.window)

    def _find_window(self) -> int:
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(subprocess.CalledProcessError):
                return int(self.server.run("xdotool", "search", "--onlyvisible", "--pid", self.process.pid))
            time.sleep(0.05)
        self.process.kill()
        raise RuntimeError(f"the viewer opened no window, and ended with {self.process.wait()}")

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout:
            for line in self.process.stdout:
                self.lines.put(line)

    def close(self) -> int:
        """Quits as a user would, and gives the exit status."""
        try:
            self.do("key", "Escape", "ctrl+q")
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def wait(self, event: str, holds: Callable[[Line], object] = lambda line: True) -> Line:
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                line: Line = json.loads(self.lines.get(timeout=max(deadline - time.monotonic(), 0)))
            except queue.Empty:
                raise TimeoutError(f"no {event} event") from None
            self.picture = line.get("picture", self.picture)
            if line["event"] == event and holds(line):
                return line

    def do(self, *words: object) -> None:
        self.server.run("xdotool", *words)

    def move(self, x: float, y: float) -> None:
        self.do("mousemove", "--window", self.window, int(self.picture[0] + x), int(self.picture[1] + y))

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
        sleeps = (process / "status").read_text().partition("\nvoluntary_ctxt_switches:")[2].split()[0]
        return int(fields[11]) + int(fields[12]), int(sleeps)

    def settle(self, seconds: float = 0.15) -> None:
        """Waits until it has done nothing at all for this long."""
        deadline, before = time.monotonic() + PATIENCE, None
        while before != (before := self.activity()) or self._is_runnable():
            if time.monotonic() > deadline:
                raise TimeoutError("the viewer never went idle")
            time.sleep(seconds)

    def _is_runnable(self) -> bool:
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/stat")
        return any(task.read_text().rpartition(")")[2].split()[0] == "R" for task in tasks)

    def color(self, x: float, y: float) -> tuple[int, ...]:
        self.settle()
        crop = f"1x1+{int(self.picture[0] + x)}+{int(self.picture[1] + y)}"
        return tuple(self.server.run("import", "-silent", "-window", self.window, "-crop", crop, "-depth", 8, "rgb:-"))
