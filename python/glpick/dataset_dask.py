"""Shares a data set's frames out over a Dask cluster."""

from __future__ import annotations

import asyncio
import threading
import uuid
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import TypeVar

from distributed import Client, Future, Worker, as_completed, get_worker

from .dataset_process import Job, MapProcess, ProcessKilled

T = TypeVar("T")

# Enough tasks that workers finish together, and few enough for one scheduler.
TASKS_FOR_EACH_WORKER = 16
MOST_FRAMES_IN_A_TASK = 64


@dataclass
class _Slot:
    """A worker's part in a run: one process however many threads, so each model is loaded once."""

    process: MapProcess | None = None
    over: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)

    def close(self) -> None:
        if self.process:
            self.process.close()
        self.process = None

    def end(self) -> None:
        with self.lock:
            self.over = True
            self.close()


# By run and worker, since several workers may share a Python process.
_slots: dict[tuple[str, str], _Slot] = {}


def _use(
    run: str, job: Job, work: Callable[[MapProcess], T], *, resume: bool = True
) -> tuple[T, list[str]]:
    worker = get_worker()
    slot = _slots.setdefault((run, worker.address), _Slot())

    def attempt() -> tuple[T, list[str]]:
        slot.process = slot.process or MapProcess(job, resume=resume, threads=worker.state.nthreads)
        try:
            return work(slot.process), slot.process.take_warnings()
        except BaseException:
            slot.close()
            raise

    with slot.lock:
        if slot.over:
            raise RuntimeError("this run is over")
        try:
            return attempt()
        except ProcessKilled:
            return attempt()


def _begin(run: str, job: Job, resume: bool) -> tuple[int, list[str]]:
    return _use(run, job, lambda process: process.frame_count, resume=resume)


def _make(frames: range, run: str, job: Job) -> tuple[int, list[str]]:
    def work(process: MapProcess) -> int:
        for frame in frames:
            process.make(frame)
        return len(frames)

    return _use(run, job, work)


def _finish(run: str, job: Job) -> tuple[None, list[str]]:
    return _use(run, job, MapProcess.finish)


async def _end(run: str, dask_worker: Worker) -> None:
    # On a thread, since it waits for the task in hand, and the worker must go on answering.
    await asyncio.to_thread(_slots.setdefault((run, dask_worker.address), _Slot()).end)


def make_frames(
    client: Client, job: Job, resume: bool
) -> Generator[tuple[int, int, list[str]], None, None]:
    """Yields the frames done so far, their total, and new warnings.

    Any task may run twice, as after a worker's death: a frame that is whole is kept, and one that is
    made again has the same bytes.
    """
    run = uuid.uuid4().hex
    # As a task's result, the job travels once to each worker, and outlives any of them.
    shared = client.submit(Job, job.arguments, job.views, key=f"glpick-job-{run}")
    tasks: list[Future[tuple[int, list[str]]]] = []
    try:
        total, said = client.submit(_begin, run, shared, resume, key=f"glpick-begin-{run}").result()
        yield 0, total, said
        share = total // (TASKS_FOR_EACH_WORKER * max(len(client.nthreads()), 1))
        step = min(max(share, 1), MOST_FRAMES_IN_A_TASK)
        spans = [range(first, min(first + step, total)) for first in range(0, total, step)]
        tasks = client.map(_make, spans, run=run, job=shared, key="glpick-frames", pure=False)
        done = 0
        for _, (count, said) in as_completed(tasks, with_results=True, loop=client.loop):
            done += count
            yield done, total, said
        _, said = client.submit(_finish, run, shared, key=f"glpick-finish-{run}").result()
        yield done, total, said
    finally:
        client.cancel(tasks)
        client.run(_end, run, on_error="ignore")
