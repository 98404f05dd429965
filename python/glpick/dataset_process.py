"""One `glpick map --range -` process, which keeps its models loaded and makes frames on request."""

from __future__ import annotations

import json
import subprocess
import tempfile
import zlib
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

WARNING = "glpick: warning: "


class DatasetError(RuntimeError):
    """A data set could not be made. The message names the cause."""


class ProcessKilled(DatasetError):
    """The process ended by a signal, so another try may succeed."""


@dataclass(frozen=True)
class Job:
    """All that a process needs, on any machine that sees the same files."""

    arguments: tuple[str, ...]
    views: bytes | None  # JSON lines, compressed; None when the arguments give the frames


def command_path() -> Path:
    return Path(__file__).parent / "bin" / "glpick"


class MapProcess:
    """For one thread at a time. It returns once the folder is this job's."""

    def __init__(self, job: Job, *, resume: bool, threads: int = 0) -> None:
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="glpick-")))
            self._views = scratch / "views.jsonl"
            options = ["--range", "-", *["--resume"] * resume]
            options += ["--threads", str(threads)] if threads else []
            if job.views is not None:
                self._views.write_bytes(zlib.decompress(job.views))
                options += ["--views", str(self._views)]
            # A file, since a pipe that nobody reads would stop the process.
            with (scratch / "messages").open("wb") as messages:
                self._messages = (scratch / "messages").open(encoding="utf-8")
                self._child = subprocess.Popen(
                    [command_path(), "map", *options, *job.arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=messages,
                    bufsize=0,
                )
            try:
                self.frame_count = self._read_reply()["frames"]
            except BaseException:
                self.close()
                raise

    def _read_messages(self) -> list[str]:
        return self._messages.read().replace(str(self._views), "frames").splitlines()

    def _read_reply(self) -> dict[str, int]:
        assert self._child.stdout is not None
        if line := self._child.stdout.readline():
            reply: dict[str, int] = json.loads(line)
            return reply
        status = self._child.wait()
        if status < 0:
            raise ProcessKilled(f"glpick map was ended by signal {-status}")
        errors = [line for line in self._read_messages() if not line.startswith(WARNING)]
        raise DatasetError("\n".join(errors).removeprefix("glpick: "))

    def _ask(self, request: str) -> dict[str, int]:
        assert self._child.stdin is not None
        with suppress(BrokenPipeError):  # the missing reply says why
            self._child.stdin.write(f"{request}\n".encode())
        return self._read_reply()

    def make(self, frame: int) -> None:
        self._ask(str(frame))

    def finish(self) -> None:
        """Writes the annotations."""
        if not self._ask("finish")["annotated"]:
            raise DatasetError(
                "some frames are not in the folder: every worker must write to the same file system"
            )

    def take_warnings(self) -> list[str]:
        lines = self._read_messages()
        return [line.removeprefix(WARNING) for line in lines if line.startswith(WARNING)]

    def close(self) -> None:
        """A frame that is under way is dropped, with its drafts."""
        with self._child, self._messages:
            self._child.terminate()
