"""Uses an installed package: its queries, a picture, a pickle, the command and a data set."""

import pickle
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import glpick
import numpy as np

model = sys.argv[1]
package = Path(glpick.__file__).parent
assert package.is_relative_to(sys.prefix)
assert (package / "py.typed").exists()
assert {each.name for each in metadata.distributions()} == {"glpick", "numpy"}
assert metadata.version("glpick") == glpick.__version__

scene = glpick.Scene()
scene.add_mesh([[0, 0, 50], [1, 0, 50], [0, 1, 50]], [[0, 1, 2]]).move([0, 0, 2])
assert scene.cast([0.2, 0.2, 60], [0, 0, -1]).distance == 8
assert pickle.loads(pickle.dumps(scene)).closest_point([0, 0, 55]).distance == 3
scene = glpick.Scene()
camera = scene.load(model).camera(size=(64, 48))
assert np.mean((scene.render(camera)[..., 3] > 127) == (scene.map(camera)["depth"] > 0)) > 0.95

command = Path(sys.prefix, "bin/glpick")
assert "sail" in subprocess.check_output([command, "info", model, "--json"], text=True)
with tempfile.TemporaryDirectory() as folder:
    frames = [{"camera_to_world": [[1, 0, 0, 0], [0, -1, 0, 2], [0, 0, -1, 20]]}]
    glpick.make_dataset(folder, frames, models=[model], size=(64, 48), progress=False)
    assert glpick.read_frame(folder, 0)["depth"].max() > 0
