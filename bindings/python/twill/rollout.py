"""One rollout of a batch, wherever it runs."""

import json
import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .body import BodyField
from .errors import ArgumentError, ArgumentTypeError
from .scene import LoadOptions, Scene, Source, as_json

Variation: TypeAlias = Mapping[str, Any]
Policy: TypeAlias = Callable[[Scene, int], Mapping[str, ArrayLike]]

_OF_CLOTHS = ("positions", "velocities", "normals")
_RECORDS = (*_OF_CLOTHS, *(f"body_{name}" for name in get_args(BodyField)))


@dataclass(frozen=True, eq=False)
class Rollout:
    """What `stream` yields. `rollout["positions"]` is `rollout.values["positions"]`.

    Attributes:
        index: of its variation.
        values: what it recorded, by name.
        hash: its last, or None if it failed.
        error: why it failed, or None.
        warnings: the scene's.
    """

    index: int
    values: dict[str, NDArray[Any]] = field(default_factory=dict)
    hash: str | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> NDArray[Any]:
        if self.error:
            raise ArgumentError(f"rollout {self.index} failed: {self.error}")
        return self.values[name]


def failure(index: int, error: BaseException) -> Rollout:
    return Rollout(index, error=f"{type(error).__name__}: {error}")


def _plain(value: Any) -> Any:
    """A copy that holds only what JSON does, and shares nothing, even with itself."""
    return json.loads(json.dumps(value, default=as_json))


def _change(scene: dict[str, Any], path: str, value: object) -> None:
    """Sets what a path such as "cloths.0.fabric.bend" leads to."""
    keys = path.split(".")
    place: Any = scene
    for depth, key in enumerate(keys):
        slot: Any = key
        if isinstance(place, list) and key.isdecimal() and int(key) < len(place):
            slot = int(key)
        elif not isinstance(place, dict):
            raise ArgumentError(f"{path}: the scene's {'.'.join(keys[:depth])} has no {key}")
        if depth == len(keys) - 1:
            place[slot] = _plain(value)
            return
        if isinstance(place, dict):
            # A fabric may be only a preset's name, and is cotton if it is left out.
            inner = place.get(key, "cotton" if key == "fabric" else {})
            place[key] = {"preset": inner} if key == "fabric" and isinstance(inner, str) else inner
        place = place[slot]


class _Stoppable(Scene):
    """A scene whose steps end when its batch is abandoned, even inside a user's rollout."""

    stop: threading.Event

    def _check_wanted(self) -> None:
        if self.stop.is_set():
            raise InterruptedError("the batch was stopped")


class Job:
    """What a batch's rollouts share. It is pickled once for a cluster."""

    def __init__(self, scene: Source, options: dict[str, Any]) -> None:
        if not isinstance(scene, str | os.PathLike | Mapping):
            raise ArgumentTypeError(
                f"scene must be a path or a dict, not {type(scene).__name__}; "
                "to branch from a loaded one, also pass start=scene.snapshot()"
            )
        if "rollout" in options and (unused := options.keys() & {"record", "every"}):
            raise ArgumentError(f"{min(unused)} has no use with a rollout of your own")
        record = options.pop("record", "positions")
        self.record = [record] if isinstance(record, str) else list(record)
        for name in set(self.record) - set(_RECORDS):
            raise ArgumentError(f"record has {name!r}; it takes {', '.join(_RECORDS)}")
        self.every: int | None = options.pop("every", None)
        if self.every is not None and self.every < 1:
            raise ArgumentError(f"every is {self.every}; it must be at least 1")
        self.start: bytes | None = options.pop("start", None)
        self.policy: Policy | None = options.pop("rollout", None)
        self.folder = os.path.abspath(options.pop("folder", ""))
        self.scene: str | dict[str, Any] = _plain(scene)
        self.options = options

    def _load(self, variation: Variation) -> _Stoppable:
        options: Any = {"warn": False, "folder": self.folder, **self.options}
        changes: dict[str, Any] = {}
        for key, value in variation.items():
            (options if key in LoadOptions.__annotations__ else changes)[key] = value
        scene: Any = self.scene
        if changes and isinstance(scene, str):
            path = Path(options["folder"], scene)
            if path.suffix.lower() != ".json":
                raise ArgumentError(
                    f"{min(changes)} is not a keyword of load, and a bare mesh has no keys"
                )
            scene, options["folder"] = json.loads(path.read_bytes()), path.parent
        if changes:
            scene = _plain(scene)
            for key, value in changes.items():
                _change(scene, key, value)
        return _Stoppable(scene, **options)

    def _sample(self, scene: Scene) -> dict[str, NDArray[Any]]:
        def read(name: Any) -> NDArray[Any]:
            if name not in _OF_CLOTHS:
                return scene.read_bodies(name.removeprefix("body_"))
            parts = [getattr(cloth, name) for cloth in scene.cloths]
            return np.concatenate([np.empty((0, 3), np.float32), *parts])

        return {name: read(name) for name in self.record}

    def _play(self, scene: Scene) -> Mapping[str, ArrayLike]:
        if self.every is None:
            scene.step(scene.frames)
            return self._sample(scene)
        samples = [self._sample(scene)]
        for _ in range(scene.frames // self.every):
            scene.step(self.every)
            samples.append(self._sample(scene))
        scene.step(scene.frames % self.every)
        return {name: np.stack([sample[name] for sample in samples]) for name in self.record}

    def run(self, index: int, variation: Variation, stop: threading.Event | None = None) -> Rollout:
        try:
            with self._load(variation) as scene:
                scene.stop = stop or threading.Event()
                if self.start is not None:
                    scene.restore(self.start)
                found = self.policy(scene, index) if self.policy else self._play(scene)
                if not isinstance(found, Mapping):
                    raise ArgumentTypeError(
                        f"rollout must return a dict, not {type(found).__name__}"
                    )
                values = {name: np.array(value) for name, value in found.items()}
                return Rollout(index, values, scene.hash, warnings=scene.warnings)
        except Exception as error:
            return failure(index, error)
