"""Twill: cloth on the CPU, with the same bits on every machine and thread count.

    scene = twill.load("scene.json")
    scene.step(60)
    scene.cloths[0].positions

Units are SI. Arrays that go in may be lists, or of any number type and stride.
"""

from . import _core
from .batches import Batch, BatchOptions, batch, stream
from .cloth import Cloth, ClothSettings
from .collider import Collider, ColliderOptions, Contacts
from .errors import (
    ArgumentError,
    ArgumentTypeError,
    ClosedError,
    DataError,
    LimitError,
    OutOfMemoryError,
    RolloutWarning,
    SceneWarning,
    TwillError,
    UnsupportedError,
)
from .fabric import HARD, PRESETS, Fabric
from .health import Health, Profile
from .mesh import FORMATS, Mesh, grid, load_mesh
from .pattern import Binding, Pattern, PatternInfo
from .pictures import Gif, View
from .queries import Hit, Lines, Spot
from .rollout import Rollout
from .scene import LoadOptions, MeshOptions, Scene, load
from .world import ISAS, Simulation, World, WorldOptions, snapshot_ids

__version__: str = _core.version()

__all__ = [
    "ArgumentError", "ArgumentTypeError", "Batch", "BatchOptions", "Binding", "ClosedError",
    "Cloth", "ClothSettings", "Collider", "ColliderOptions", "Contacts", "DataError", "FORMATS",
    "Fabric", "Gif", "HARD", "Health", "Hit", "ISAS", "LimitError", "Lines", "LoadOptions", "Mesh",
    "MeshOptions", "OutOfMemoryError", "PRESETS", "Pattern", "PatternInfo", "Profile", "Rollout",
    "RolloutWarning", "Scene", "SceneWarning", "Simulation", "Spot", "TwillError",
    "UnsupportedError", "View", "World", "WorldOptions", "batch", "grid", "load", "load_mesh",
    "snapshot_ids", "stream",
]  # fmt: skip
