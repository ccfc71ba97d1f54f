"""Scenes: a file, a mesh or a dict, played as the command plays it."""

import json
import os
import time
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, pictures
from ._convert import Buffer, filled, floats, known, listed, octets, output
from .body import Body
from .cloth import Cloth, ContactKind, Multilevel, Quality
from .collider import Collider
from .errors import ArgumentError, ArgumentTypeError, SceneWarning
from .fabric import Fabric, FabricLike, to_c
from .joint import Joint
from .mesh import Mesh, copy_mesh, names
from .pattern import Pattern
from .pictures import View
from .world import Isa, Simulation

Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Path | Mapping[str, Any]

# Threads that want the GIL after each frame wait for each other. So quick frames go in bursts of
# about this many seconds, and at most this many frames.
_BURST = 0.02
_MOST_FRAMES = 32


class MeshOptions(TypedDict, total=False):
    """Keywords of `load` that make a scene of a bare mesh, as the command's flags do.

    Attributes:
        cloth: the node of a glTF or FBX file that is cloth. The others are its collider [all].
        without: nodes to leave out.
        animation: one of the file's, to play.
        body, render_mesh: files of a collider, and of a finer mesh that follows the cloth.
        scale: to metres [1].
        pin: the share of its height that is pinned, from the top. "top" is a twentieth.
        leash: m, times any painted red.
        floor: m, the height of a plane.
        linear_damping: 1/s [0].
        warp: a direction [the u axis].
        up: the axis against gravity ["y"].
    """

    cloth: str
    without: str | Iterable[str]
    animation: str
    body: Path
    render_mesh: Path
    scale: float
    pin: float | Literal["top"]
    leash: float
    floor: float
    linear_damping: float
    warp: ArrayLike
    up: Literal["x", "y", "z"]
    self_contact: bool
    tethers: bool
    flat_uvs: bool


class LoadOptions(MeshOptions, total=False):
    """Keywords of `load`. The first nine override what the scene says.

    Attributes:
        frames, fps: its length, and frames in a second.
        quality, substeps, iterations, multilevel, contact: as in ClothSettings, for every cloth.
        wind: m/s.
        fabric: of every cloth, but for its panels: a Fabric, or text for Fabric.parse.
        isa, threads, timing: as in WorldOptions. None changes the result.
        folder: where the files that a dict names are found [the working folder].
        rest_as_stored: a skinned garment rests in its stored pose, not its bind pose [False].
        warn: raise each of `Scene.warnings` as a SceneWarning [True].
    """

    frames: int
    fps: float
    quality: Quality
    substeps: int
    iterations: int
    multilevel: Multilevel
    contact: ContactKind
    wind: ArrayLike
    fabric: FabricLike
    isa: Isa
    threads: int
    timing: bool
    folder: Path
    rest_as_stored: bool
    warn: bool


def as_json(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Fabric):
        return value._to_json()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise ArgumentTypeError(f"a scene cannot hold a {type(value).__name__}")


def describe(source: Source, options: Mapping[str, Any]) -> dict[str, Any]:
    """The source and its options as plain data, which mean the same in any working folder."""
    known(options, LoadOptions)
    made = dict(options)
    folder = os.path.abspath(made.pop("folder", ""))
    if isinstance(source, Mapping):
        made["text"] = json.dumps(source, default=as_json, indent=1)
        made["path"] = os.path.join(folder, "scene")
    else:
        made["path"] = os.path.abspath(os.path.join(folder, source))
    for name in made.keys() & {"body", "render_mesh"}:
        made[name] = os.path.abspath(os.path.join(folder, made[name]))
    if "fabric" in made:
        made["fabric"] = to_c(made["fabric"])
    if "without" in made:
        made["without"] = names(made["without"])
    for name in made.keys() & {"wind", "warp"}:
        made[name] = np.asarray(made[name]).tolist()
    return made


def _definition(source: Mapping[str, Any]) -> dict[str, Any]:
    made = {name: value for name, value in source.items() if name != "warn"}
    made["world"] = {name: made.pop(name) for name in source.keys() & {"isa", "threads", "timing"}}
    if "wind" in made:
        made["wind"] = floats("wind", made["wind"], 3)
    bare = {name: made.pop(name) for name in source.keys() & MeshOptions.__annotations__.keys()}
    if bare and ("text" in made or made["path"].lower().endswith(".json")):
        raise ArgumentError(f"{min(bare)} is for a bare mesh; a scene has keys for that")
    if bare.get("pin") == "top":
        bare["pin"] = 0.05
    if "up" in bare:
        if bare["up"] not in ("x", "y", "z"):
            raise ArgumentError(f"up must be one of 'x', 'y', 'z'; it is {bare['up']!r}")
        bare["up"] = "xyz".index(bare["up"])
    return made | {"bare": bare or None}


class Scene(Simulation):
    """A world with the animation that its scene gives it. `load` makes one.

    Attributes:
        frames: how many the scene asks for. It may be stepped past them.
        fps: frames in a second.
        slice_w: m, where its pictures cut a world of 4 dimensions.
    """

    frames: int
    fps: float
    slice_w: float

    def __init__(self, source: Source, **options: Unpack[LoadOptions]) -> None:
        self._start(describe(source, options))
        self._pass_on_warnings(stacklevel=4)

    def _start(self, source: dict[str, Any]) -> None:
        root = _core.scene_load(_definition(source))
        self._open(root, _core.scene_world(root), source)
        self._heard = 0
        info = filled(_core.scene_get_info, root)
        self.frames, self.fps, self.slice_w = info["frames"], info["fps"], info["slice_w"]
        for k in range(info["cloth_count"]):
            pattern = object.__new__(Pattern)._take(_core.scene_pattern(root, k))
            self._add(Cloth, _core.scene_cloth(root, k), None, {}, pattern=pattern)
        for k in range(info["collider_count"]):
            self._add(Collider, _core.scene_collider(root, k), None, {})
        for k in range(info["body_count"]):
            self._add(Body, _core.scene_body(root, k), None, {})
        for k in range(info["joint_count"]):
            self._add(Joint, _core.scene_joint(root, k), None, {})

    def _pass_on_warnings(self, stacklevel: int = 3) -> None:
        while (text := _core.scene_warning(self._root, self._heard)) is not None:
            self._heard += 1
            if self._source.get("warn", True):
                warnings.warn(text, SceneWarning, stacklevel=stacklevel)

    def step(self, frames: int = 1) -> None:
        """For each frame, moves all that is animated and takes one step.

        Other threads run meanwhile, and Ctrl-C stops it between two frames.
        """
        if frames < 0:
            raise ArgumentError(f"frames is {frames}; it must not be negative")
        burst = 1
        while frames > 0:
            self._check_wanted()
            began = time.perf_counter()
            _core.scene_step(self._root, min(burst, frames))
            frames -= burst
            burst = min(2 * burst, _MOST_FRAMES) if time.perf_counter() - began < _BURST else 1
        self._pass_on_warnings()

    def _check_wanted(self) -> None:
        """Raises if its steps should end."""

    def run(self) -> None:
        """Steps to the last of the scene's `frames`."""
        self.step(max(self.frames - self.step_count, 0))

    @property
    def time(self) -> float:
        """Seconds: whole frames, with no rounding carried along."""
        return self.step_count / self.fps

    @property
    def warnings(self) -> tuple[str, ...]:
        """In the order raised. Health is looked at every 40th frame, the last, and at `check`."""
        return listed(lambda index: _core.scene_warning(self._root, index))

    def check(self) -> None:
        """Turns what each cloth's health says now into warnings, each kind once."""
        _core.scene_check(self._root)
        self._pass_on_warnings()

    def restore(self, snapshot: Buffer) -> None:
        """Goes on from a snapshot of this scene, or from a file of the command's `--save`.

        The scene's settings, gravity and wind replace the saved ones.
        """
        _core.scene_restore(self._root, *octets(snapshot))

    def mesh(self, cloth: int = 0) -> Mesh:
        """The mesh that a cloth shows, where it is now in m: its render mesh, or else its own."""
        shown = copy_mesh(self._root, filled(_core.scene_get_mesh, self._root, cloth))
        positions, stride = output("positions", None, len(shown.positions))
        _core.scene_get_positions(self._root, cloth, positions, stride)
        return replace(shown, positions=positions)

    def draw(self, **view: Unpack[View]) -> NDArray[np.uint8]:
        """A picture of it now, (height, width, 3) in RGB. View has the keywords."""
        return pictures.still(self, view)

    def gif(
        self, path: Path | None = None, frames: int | None = None, **view: Unpack[View]
    ) -> pictures.Gif:
        """Steps it, and films that in real time at about 30 pictures a second.

        Args:
            path: a file to write. What is returned also plays in a notebook.
            frames: how many to step [the rest of the scene's].
        """
        count = max(self.frames - self.step_count, 0) if frames is None else frames
        return pictures.film(self, path, count, view)

    def _repr_png_(self) -> bytes:
        return pictures.png(pictures.still(self, {}, usual_width=pictures.FILM_WIDTH))

    def __repr__(self) -> str:
        return f"<twill.Scene {os.path.basename(self._source['path'])!r}>"


def load(source: Source, **options: Unpack[LoadOptions]) -> Scene:
    """Loads a scene file, a mesh file, or a dict with a scene's keys, at time 0.

    A dict may hold NumPy arrays, paths and Fabrics. LoadOptions and MeshOptions have the keywords.
    """
    return Scene(source, **options)
