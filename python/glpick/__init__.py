"""Rays, distances, picks and labelled pictures, on your own meshes and on glTF files."""

from . import _native
from ._camera import Camera
from ._errors import DeviceError, ModelError, ModelWarning
from ._model import Model
from ._parts import Face
from ._placement import Mesh, PlacedModel, Placement
from ._results import AllHits, Feature, Hit, Hits, Selected
from ._scene import Scene
from ._tables import PropertyTable
from .dataset import DatasetError, make_dataset, read_frame

__version__: str = _native.version
__all__ = [
    "AllHits",
    "Camera",
    "DatasetError",
    "DeviceError",
    "Face",
    "Feature",
    "Hit",
    "Hits",
    "Mesh",
    "Model",
    "ModelError",
    "ModelWarning",
    "PlacedModel",
    "Placement",
    "PropertyTable",
    "Scene",
    "Selected",
    "make_dataset",
    "read_frame",
]
