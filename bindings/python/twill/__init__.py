"""Twill: cloth, ropes and rigid bodies on the CPU, with the same bits on every machine.

    scene = twill.load("scene.json")
    scene.step(60)
    scene.cloths[0].positions

Units are SI. Arrays that go in may be lists, or of any number type and stride.
"""

from . import _core
from .batches import Batch, BatchOptions, batch, stream
from .body import (
    Body,
    BodyContacts,
    BodyHit,
    BodyOptions,
    BodySettings,
    BodyState,
    Solid,
    swap_axial,
)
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
from .joint import Joint, JointOptions, JointSettings
from .mesh import FORMATS, Mesh, grid, load_mesh
from .pattern import Binding, Pattern, PatternInfo, RopeOptions
from .pictures import Gif, View
from .queries import Hit, Lines, Spot
from .rollout import Rollout
from .scene import LoadOptions, MeshOptions, Scene, load
from .world import ISAS, Simulation, World, WorldOptions, snapshot_ids

__version__: str = _core.version()

__all__ = [
    "ArgumentError", "ArgumentTypeError", "Batch", "BatchOptions", "Binding", "Body",
    "BodyContacts", "BodyHit", "BodyOptions", "BodySettings", "BodyState", "ClosedError", "Cloth",
    "ClothSettings", "Collider", "ColliderOptions", "Contacts", "DataError", "FORMATS", "Fabric",
    "Gif", "HARD", "Health", "Hit", "ISAS", "Joint", "JointOptions", "JointSettings", "LimitError",
    "Lines", "LoadOptions", "Mesh", "MeshOptions", "OutOfMemoryError", "PRESETS", "Pattern",
    "PatternInfo", "Profile", "Rollout", "RolloutWarning", "RopeOptions", "Scene", "SceneWarning",
    "Simulation", "Solid", "Spot", "TwillError", "UnsupportedError", "View", "World",
    "WorldOptions", "batch", "grid", "load", "load_mesh", "snapshot_ids", "stream", "swap_axial",
]  # fmt: skip
