"""Data sets, checked by OpenCV, pycocotools and a real Dask cluster."""

import contextlib
import json
import os
import runpy
import signal
import subprocess
import sys
import threading
from pathlib import Path

import cv2
import glpick
import numpy as np
import pytest
from distributed import Client, LocalCluster
from glpick import dataset_process
from glpick.dataset import DatasetError
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

ROOT = Path(__file__).resolve().parents[2]
MILL = ROOT / "examples/windmill.glb"
K = np.array([[150, 0, 77.25], [0, 140, 61.5], [0, 0, 1]])
SIZE = (160, 120)
LENSES = {
    "pinhole": {},
    "barrel": {"distortion": np.array([[-0.28, 0.07, 0.004, -0.006, 0.01]])},
    "rational": {"distortion": [0.5, -2.7, 0.001, 0.002, 1.6, 0.4, -2.5, 1.5]},
    "fisheye": {"fisheye": np.array([[-0.01], [0.04], [-0.03], [0.005]])},
}


def extrinsics(t):
    """In a Z-up world, from the south and above."""
    rotation = cv2.Rodrigues(np.array([1.9, 0.05 + 0.1 * t, -0.04]))[0]
    return np.column_stack([rotation, rotation @ [-t, 15, -8]])


def frame(t, **more):
    assets = [
        {"file": MILL, "class": "mill", "time": t, "translation": [-2, 3, 0]},
        {"file": MILL, "class": "toy", "time": 3 * t, "translation": [t, -4, 0], "scale": 0.5},
    ]
    return {"world_to_camera": extrinsics(t), "K": K, "assets": assets, **more}


def make(folder, frames, layers, **options):
    options = {"size": SIZE, "world": "z-up", "progress": False, **options}
    return glpick.make_dataset(folder, frames, layers=layers, **options)


def project(points, t, lens, k=K):
    rotation, shift = cv2.Rodrigues(extrinsics(t)[:, :3])[0], extrinsics(t)[:, 3].copy()
    projector = cv2.fisheye.projectPoints if "fisheye" in lens else cv2.projectPoints
    coefficients = np.array(next(iter(lens.values()), [0, 0, 0, 0]), float)
    return projector(points.reshape(-1, 1, 3), rotation, shift, k, coefficients)[0][:, 0]


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("name", LENSES)
def test_opencv_projects_each_point_onto_its_pixel(tmp_path, name):
    make(
        tmp_path,
        [frame(0.5, **LENSES[name])],
        ["position", "depth", "color"],
        options=["--background", "transparent"],
    )
    made = glpick.read_frame(tmp_path, 0)
    rows, columns = np.nonzero(made["depth"])
    assert len(rows) > 3000
    points = made["position"][rows, columns]
    np.testing.assert_allclose(
        project(points, 0.5, LENSES[name]), np.column_stack([columns, rows]), atol=1e-6
    )
    depths = points @ extrinsics(0.5)[2, :3] + extrinsics(0.5)[2, 3]
    np.testing.assert_allclose(made["depth"][rows, columns], depths, rtol=1e-6)
    np.testing.assert_allclose(made["opencv"]["K"], K)
    np.testing.assert_allclose(made["opencv"]["world_to_camera"][:3], extrinsics(0.5), atol=1e-12)
    np.testing.assert_array_equal(
        cv2.imread(str(tmp_path / "000000/depth.tiff"), cv2.IMREAD_UNCHANGED), made["depth"]
    )

    # The picture goes through the same lens: it fits the mask better than when moved by a pixel.
    covered = cv2.imread(str(made["color"]), cv2.IMREAD_UNCHANGED)[..., 3] / 255
    misfits = [
        abs(np.roll(covered, shift, (0, 1)) - (made["depth"] > 0)).sum()
        for shift in [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]
    ]
    assert misfits[0] < 0.6 * min(misfits[1:])


@pytest.mark.parametrize("name", ["pinhole", "barrel"])
def test_flow_warps_one_frame_onto_the_next(tmp_path, name):
    times, k, size = [0.2, 0.8], K * [[2], [2], [1]], (320, 240)
    layers = [
        "flow",
        "flow_visible",
        "object",
        "element",
        "primitive",
        "barycentric",
        "position",
        "color",
    ]
    make(tmp_path, [frame(t, K=k, **LENSES[name]) for t in times], layers, size=size)
    first, second = (glpick.read_frame(tmp_path, i) for i in range(2))
    rows, columns = np.nonzero(first["flow_visible"])
    ends = np.column_stack([columns, rows]) + first["flow"][rows, columns]
    x, y = ends.round().astype(int).T
    assert (second["object"][y, x] == first["object"][rows, columns]).mean() > 0.85
    assert (second["object"][rows, columns] == first["object"][rows, columns]).mean() < 0.6

    pictures = [cv2.imread(str(made["color"])).astype(np.float32) for made in (first, second)]
    grid = np.dstack(np.meshgrid(*map(np.arange, size))).astype(np.float32)
    warped = cv2.remap(pictures[1], grid + first["flow"], None, cv2.INTER_LINEAR)
    errors = [abs(picture - pictures[0])[rows, columns].mean() for picture in (warped, pictures[1])]
    assert errors[0] < 0.3 * errors[1]

    # On the skinned tree, a triangle's corners in the next frame follow from that frame's own pixels.
    names = np.array(
        [item["name"] for item in json.loads((tmp_path / "objects.json").read_text())["objects"]]
    )
    keys = [
        np.where(
            names[made["object"]] == "tree",
            made["object"] * 10**6 + made["primitive"] * 10**4 + made["element"],
            -1,
        )
        for made in (first, second)
    ]
    checked = 0
    for key in np.intersect1d(*keys)[1:]:
        weights, positions = (
            second["barycentric"][keys[1] == key],
            second["position"][keys[1] == key],
        )
        if len(weights) < 3 or np.linalg.cond(weights) > 100:
            continue
        later = (
            first["barycentric"][keys[0] == key]
            @ np.linalg.lstsq(weights, positions, rcond=None)[0]
        )
        wanted = project(later, times[1], LENSES[name], k) - grid[keys[0] == key]
        np.testing.assert_allclose(first["flow"][keys[0] == key], wanted, atol=1e-4)
        checked += len(later)
    assert checked > 30

    assert (first["flow_to"], second["flow_to"]) == (1, None)
    assert np.isnan(second["flow"][second["object"] >= 0]).all()


@pytest.mark.filterwarnings("ignore:__array__ implementation:DeprecationWarning")  # in pycocotools
def test_coco_scores_one_against_itself(tmp_path):
    make(
        tmp_path,
        [frame(t) for t in (0, 1, 2)],
        ["placement", "class", "amodal"],
        classes=["toy", "unused", "mill"],
    )
    truth = COCO(str(tmp_path / "annotations.json"))
    assert [(item["id"], item["name"]) for item in truth.cats.values()] == [
        (1, "toy"),
        (2, "unused"),
        (3, "mill"),
    ]
    assert len(truth.anns) == 6
    for item in truth.anns.values():
        made = glpick.read_frame(tmp_path, item["image_id"])
        mask, whole = (
            truth.annToMask(item),
            truth.annToMask({**item, "segmentation": item["amodal_segmentation"]}),
        )
        np.testing.assert_array_equal(mask, made["placement"] == item["placement"])
        np.testing.assert_array_equal(mask, made["class"] == item["category_id"])
        np.testing.assert_array_equal(whole, made["amodal"][item["placement"]])
        assert (item["area"], item["bbox"]) == (
            mask.sum(),
            list(cv2.boundingRect(np.ascontiguousarray(mask))),
        )
        assert item["visible_fraction"] == pytest.approx(mask.sum() / whole.sum())
    assert min(item["visible_fraction"] for item in truth.anns.values()) < 0.95
    for kind, key in [("bbox", "bbox"), ("segm", "segmentation")]:
        guesses = [
            {name: item[name] for name in ("image_id", "category_id", key)} | {"score": 1}
            for item in truth.anns.values()
        ]
        scores = COCOeval(truth, truth.loadRes(guesses), kind)
        scores.evaluate()
        scores.accumulate()
        scores.summarize()
        assert scores.stats[0] == pytest.approx(1)


def test_a_full_frame_is_under_a_megabyte(tmp_path):
    close_up = {
        "camera_to_world": [[1, 0, 0, 0], [0, -0.8, 0.6, -3.5], [0, -0.6, -0.8, 6]],
        "fx": 1500,
    }
    make(tmp_path, [close_up], ["color", "depth", "placement"], models=MILL, size=(640, 480))
    assert glpick.read_frame(tmp_path, 0)["depth"].all()
    files = {path.name: path.stat().st_size for path in (tmp_path / "000000").iterdir()}
    assert sorted(files) == ["color.png", "depth.tiff", "map.json", "placement.npz"]
    assert sum(files.values()) < 1_000_000
    assert cv2.imread(str(tmp_path / "000000/color.png"), cv2.IMREAD_UNCHANGED).shape == (
        480,
        640,
        3,
    )


def test_the_call_and_the_command_write_the_same_bytes(tmp_path, capsys):
    frames = [frame(t) for t in (0, 1)]
    make(tmp_path / "call", iter(frames), ["color", "depth", "flow"], progress=True)
    assert "2/2 frames" in capsys.readouterr().err
    views = tmp_path / "views.json"
    views.write_text(
        json.dumps(
            frames, default=lambda value: str(value) if isinstance(value, Path) else value.tolist()
        )
    )
    line = [
        "map",
        "--dataset",
        "--views",
        views,
        "--size",
        "160x120",
        "--world",
        "z-up",
        "--layers",
        "color,depth,flow",
    ]
    subprocess.run([dataset_process.command_path(), *line, "-o", tmp_path / "command"], check=True)
    make(tmp_path / "path", views, ["color", "depth", "flow"])
    assert (
        contents(tmp_path / "call") == contents(tmp_path / "command") == contents(tmp_path / "path")
    )


def test_errors_warnings_and_resuming(tmp_path):
    with pytest.raises(DatasetError, match=r'^frames, line 2 \(view 1\): "k1" is not a key'):
        make(tmp_path, [frame(0), frame(0, k1=0.1)], ["depth"])
    with pytest.raises(DatasetError, match=r"absent\.glb"):
        make(tmp_path, [frame(0)], ["depth"], models=["absent.glb"])
    with pytest.raises(TypeError, match="cannot hold a set"):
        make(tmp_path, [frame(0, time={1})], ["depth"])
    assert not list(tmp_path.iterdir())

    with pytest.warns(UserWarning, match='"weather" is ignored'):
        make(tmp_path, [frame(0, weather="rain"), frame(1)], ["depth"])
    whole, kept = contents(tmp_path), (tmp_path / "000000/depth.tiff").stat().st_ino
    with pytest.raises(DatasetError, match="another run, with other views"):
        make(tmp_path, [frame(0), frame(2)], ["depth"], resume=True)
    os.truncate(tmp_path / "000001/depth.tiff", 500)
    make(tmp_path, [frame(0), frame(1)], ["depth"], resume=True)
    assert (contents(tmp_path), (tmp_path / "000000/depth.tiff").stat().st_ino) == (whole, kept)
    make(tmp_path, [frame(2)], ["normal"])
    assert sorted(path.name for path in tmp_path.glob("0*/*")) == ["map.json", "normal.npz"]


def children_of(pids):
    """The glpick processes that these started."""
    found = set()
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            fields = dict(line.split(":", 1) for line in status.read_text().splitlines())
            if int(fields["PPid"]) in pids and fields["Name"].strip() == "glpick":
                found.add(int(fields["Pid"]))
    return found


def test_a_cluster_that_loses_a_worker_writes_the_same_bytes(tmp_path):
    frames, layers = [frame(i / 20) for i in range(36)], ["color", "depth", "class", "flow"]
    folder = tmp_path / "cluster"
    make(tmp_path / "here", frames, layers)
    make(folder, [frame(2)] * 38, ["node"])  # another run, to be replaced

    def made():
        return len(list(folder.glob("*/depth.tiff")))

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
        ) as cluster,
        Client(cluster) as client,
    ):
        workers = list(client.run(os.getpid).values())
        seen, killed_at, over = set(), [], threading.Event()

        def interfere():
            """Kills a worker, and later the other one's glpick."""
            while not over.wait(0.005):
                seen.update(children_of(workers))
                if not killed_at and made() >= 6 and len(seen) == 2:
                    os.kill(workers[0], signal.SIGKILL)
                    killed_at.append(made())
                elif len(killed_at) == 1 and made() >= killed_at[0] + 6:
                    os.kill(children_of(workers[1:]).pop(), signal.SIGKILL)
                    killed_at.append(made())

        thread = threading.Thread(target=interfere)
        thread.start()
        try:
            make(folder, frames, layers, client=client)
        finally:
            over.set()
            thread.join()
        assert len(killed_at) == 2 and killed_at[1] < len(frames)
        assert len(seen) == 3, "one process for each worker, and one after the kill"
        assert not children_of(list(client.run(os.getpid).values()))
        assert contents(folder) == contents(tmp_path / "here")

        with pytest.raises(DatasetError, match="another run"):
            make(folder, frames[:5], layers, client=client, resume=True)


def test_the_example_is_what_the_manual_shows(tmp_path, capsys, monkeypatch):
    example = ROOT / "examples/dataset.py"
    monkeypatch.setattr(sys, "argv", [str(example), str(tmp_path)])
    runpy.run_path(str(example), run_name="__main__")
    page = (ROOT / "docs/datasets.md").read_text()
    assert page.split("```python\n")[1].split("```")[0] in example.read_text()
    assert f"```text\n{capsys.readouterr().out}```" in page
    assert (
        cv2.imread(str(tmp_path / "sheet.png")).shape
        == cv2.imread(str(ROOT / "docs/images/dataset.png")).shape
    )


def test_a_comma_does_not_split_a_class_in_two(tmp_path):
    with pytest.raises(glpick.DatasetError, match="comma"):
        glpick.make_dataset(tmp_path / "out", [{}], classes=["tench, Tinca tinca", "mill"])
