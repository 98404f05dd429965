"""Pickles, forks, threads and Ctrl+C."""

import copy
import json
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import glpick
import numpy as np
import pytest
from glpick import _batch
from numpy.testing import assert_array_equal
from PIL import Image

CAMERA = glpick.Camera.look_at([6, 7, 14], [0, 2, 0], size=(64, 48))
DOWN = [0, 0, -1]


def answers(scene):
    hits = scene.cast(*CAMERA.rays())
    return hits.distance.tobytes(), hits.placement.tobytes(), scene.render(CAMERA).tobytes()


@contextmanager
def meanwhile(work):
    """Calls `work` again and again on another thread."""
    done = threading.Event()

    def repeat():
        while not done.is_set():
            work()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield
        finally:
            done.set()
        running.result()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_has_every_edit_and_number(scene, mill, cube, duplicate):
    scene.add_mesh(*cube).remove()
    rock = scene.add_mesh(*cube, color="#336699")
    scene.add_mesh(*cube).remove()
    rock.set_vertices(cube[0] * 0.7)
    rock.move([3, 4, 3])
    mill.hide("tree")
    mill.move([0, 3, 4], "crate")
    mill.reset()
    mill.move([2, 3, 4], "crate")
    mill.hide("tower")
    mill.pose("Breeze", 2.5)
    mill.set_variant("Slate")
    before = answers(scene)
    twin, twins_rock = duplicate((scene, rock))
    assert answers(twin) == before
    assert twin.add_mesh(np.zeros((3, 3))).id == scene.add_mesh(np.zeros((3, 3))).id == 4
    twins_rock.remove()
    assert answers(twin) != before == answers(scene)


def test_a_pickle_needs_no_files(scene, sheet_file):
    document = json.loads(sheet_file.read_text())
    Image.new("RGBA", (2, 2), (9, 9, 9, 0)).save(sheet_file.with_name("clear.png"))
    document["accessors"].append({**document["accessors"][0], "type": "VEC2"})
    primitive = document["meshes"][0]["primitives"][0]
    primitive["attributes"]["TEXCOORD_0"], primitive["material"] = 2, 0
    material = {"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    document |= {
        "images": [{"uri": "clear.png"}],
        "textures": [{"source": 0}],
        "materials": [material],
    }
    sheet_file.write_text(json.dumps(document))
    scene.load(sheet_file).set_weights([2], 0)
    for path in list(sheet_file.parent.iterdir()):
        path.unlink()
    twin = pickle.loads(pickle.dumps(scene))
    assert twin.cast([0.2, 0.2, 5], DOWN).distance == pytest.approx(3)
    assert not twin.cast_any([0.2, 0.2, 5], DOWN, rules="picture")


def test_a_pickle_does_not_grow_with_edits_or_placements(scene, mill):
    size = len(pickle.dumps(scene))
    for frame in range(300):
        mill.pose(time=frame)
        mill.move([frame, 0, 0])
        scene.add_mesh(np.eye(3)).remove()
    scene.load(mill.model)
    assert len(pickle.dumps(scene)) < size + 1000


def test_results_and_cameras_pickle(scene, box):
    hits = scene.cast(*CAMERA.rays(), attributes=["normal"])
    camera, twin = pickle.loads(pickle.dumps((CAMERA, hits)))
    assert camera == CAMERA
    assert_array_equal(twin.normal, hits.normal)
    with pytest.raises(RuntimeError, match="without their scene"):
        _ = twin.uv


def compare(scene, expected):
    sys.exit(0 if answers(scene) == expected else 1)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_worker_gives_the_same_answers(scene, mill, rng, method):
    expected = answers(scene)
    directions = rng.normal(size=(20_000, 3))
    context = multiprocessing.get_context(method)
    worker = context.Process(target=compare, args=(scene, expected), daemon=True)
    with meanwhile(lambda: (mill.pose(), scene.cast([0, 3, 4], directions))):
        time.sleep(0.05)
        worker.start()
    worker.join(120)
    assert worker.exitcode == 0
    assert answers(scene) == expected


def test_each_call_sees_one_state_of_the_scene(scene, box, cube, monkeypatch):
    monkeypatch.setattr(_batch.Rays, "first_chunk", 500)
    origins = np.broadcast_to([0.1, 0.2, 9], (10_000, 3))

    def edit():
        for size in (2, 1):
            box.set_vertices(cube[0] * size)
            scene.add_points([[50, 0, 0]]).remove()

    def ask(_):
        hits = scene.cast(origins, DOWN, attributes=["position"])
        return set(np.round([*hits.distance, *(9 - hits.position[:, 2])], 9))

    with meanwhile(edit), ThreadPoolExecutor(3) as pool:
        assert all(found in ({7}, {8}) for found in pool.map(ask, range(30)))


def test_a_call_lets_other_threads_run(scene, mill, rng):
    directions = rng.normal(size=(100_000, 3))
    query, rays = (
        glpick._native.QueryOptions(),
        _batch.Rays([0, 3, 4], directions, None, None, None),
    )
    chunk, hits = next(rays.chunks())[1], np.empty(rays.count, bool)
    ticks = []
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # so that only a call that gives up the GIL lets the other one tick
    try:
        with meanwhile(lambda: ticks.append(time.sleep(0.001))):
            before = len(ticks)
            for _ in range(10):
                scene._state.native.raycast_any(chunk, query, hits)
            assert len(ticks) > before
    finally:
        sys.setswitchinterval(interval)


PRELUDE = """
import glpick, numpy as np, signal, threading, time
scene = glpick.Scene()
scene.add_mesh(np.random.default_rng(1).normal(size=(300, 3)))
many = np.broadcast_to([0.1, 0.1, 0.1], (10**9, 3))
"""


@pytest.mark.parametrize("call", ["cast_any(many, [1, 0, 0])", "contains(many)"])
def test_ctrl_c_stops_a_batch(call):
    program = f"""
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
try:
    print(flush=True)
    scene.{call}
except KeyboardInterrupt:
    print(scene.cast_any([0, 0, 0], [1, 0, 0]))
"""
    with subprocess.Popen(
        [sys.executable, "-c", PRELUDE + program], stdout=subprocess.PIPE
    ) as child:
        try:
            child.stdout.readline()
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30)[0] == b"True\n"
        finally:
            child.kill()


def test_python_can_exit_during_a_call():
    program = """
def work():
    while True:
        scene.cast_any(many[:50], [1, 0, 0])
threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)
"""
    result = subprocess.run([sys.executable, "-c", PRELUDE + program], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


def test_an_interrupted_edit_happens_wholly_or_not_at_all(scene, box, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(glpick._state, "Edit", interrupt)
        box.move([0, 0, 1])
    for each in (scene, copy.deepcopy(scene)):
        assert each.cast([0, 0, 5], DOWN).distance == 4
