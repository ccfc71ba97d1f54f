"""Worlds, and what a scene shares with them."""

import copy
import math
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core, collider
from ._convert import Buffer, filled, floats, handle_of, listed, octets, record, rows_of
from ._space import split
from .body import Body
from .cloth import Cloth, ClothSettings
from .collider import Collider, ColliderOptions, Contacts, Shape
from .errors import ArgumentError
from .health import Profile
from .mechanics import Mechanics
from .pattern import Pattern
from .queries import LINE_KINDS, Hit, LineKind, Lines, Spot, line_bits, lines_of

Isa: TypeAlias = Literal["auto", "scalar", "sse2", "avx2", "avx512", "neon", "simd128"]

ISAS: tuple[Isa, ...] = listed(_core.isa_at)
"""The kernels that can run here, scalar first and fastest last. All give the same bits."""

_PHASES: tuple[str, ...] = listed(_core.phase_at)


class WorldOptions(TypedDict, total=False):
    """Keywords of `World`. Defaults are the library's, in brackets.

    Attributes:
        dimensions: 2 to 6. Cloth needs 3 [3].
        gravity: m/s² [0, -9.81, 0].
        wind: m/s. Only a fabric with drag or lift feels it [0, 0, 0].
        isa: one of ISAS ["auto"].
        threads: workers in a step, counting the caller's thread [1].
        timing: time each phase, for `profile` [False].
        longest_step: s. No more of a step is simulated [0.25].
    """

    dimensions: int
    gravity: ArrayLike
    wind: ArrayLike
    isa: Isa
    threads: int
    timing: bool
    longest_step: float


class Simulation(Mechanics):
    """What a World and a Scene both do.

    Its memory goes with its last reference, or at `close`, or at the end of a `with`. Threads may
    share one: each call waits for the one before. It pickles, and a copy goes on with its bits.
    """

    @property
    def cloths(self) -> tuple[Cloth, ...]:
        """In the order that they were made."""
        return self._parts(Cloth)

    def add_cloth(self, pattern: Pattern, **settings: Unpack[ClothSettings]) -> Cloth:
        """A cloth at rest in the pattern's pose. ClothSettings has the keywords."""
        handle = _core.cloth_create(self._world, handle_of("pattern", pattern, Pattern), settings)
        return self._add(Cloth, handle, "add_cloth", {"pattern": pattern}, pattern=pattern)

    def add_collider(self, shape: Shape, **options: Unpack[ColliderOptions]) -> Collider:
        """A plane, sphere, capsule, box, hull or mesh. ColliderOptions has the keywords."""
        made = collider.definition(shape, options, self.dimensions)
        handle = _core.collider_create(self._world, made)
        arguments = {"shape": shape, **options}
        return self._add(
            Collider, handle, "add_collider", arguments, vertex_count=made["vertex_count"]
        )

    def set_gravity(self, gravity: ArrayLike) -> None:
        """In m/s²."""
        _core.world_set_gravity_n(self._world, floats("gravity", gravity, self.dimensions))

    def set_wind(self, wind: ArrayLike) -> None:
        """In m/s."""
        _core.world_set_wind(self._world, floats("wind", wind, 3))

    @property
    def time(self) -> float:
        """Seconds stepped so far."""
        return _core.world_time(self._world)

    @property
    def step_count(self) -> int:
        return _core.world_step_count(self._world)

    @property
    def hash(self) -> str:
        """Of all positions and velocities, to compare runs; as the command prints it."""
        return f"{_core.world_hash(self._world):016x}"

    @property
    def isa(self) -> Isa:
        """The kernel in use."""
        return _core.world_isa(self._world)

    def contacts(self) -> Contacts:
        """Those that pressed in the last substep."""
        rows = rows_of(_core.world_get_contacts, _core.CONTACT, self._world)
        columns = {name: rows[name].copy() for name in _core.CONTACT["names"]}
        kinds = (("cloth", Cloth), ("collider", Collider), ("other_cloth", Cloth), ("body", Body))
        for name, kind in kinds:
            columns[name] = self._numbers(kind, rows[name])
        return record(Contacts, columns)

    def cast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        *,
        distance: float = math.inf,
        radius: float = 0,
        cloth: Cloth | None = None,
        layers: int = 2**32 - 1,
    ) -> Hit | None:
        """Where a ray, or a sphere of `radius`, first meets cloth or rope within `distance`, in m.

        It tries only `cloth`, or else all that are not paused and share a bit with `layers`.
        """
        cast = dict(
            origin=origin, direction=direction, distance=distance, radius=radius, layers=layers
        )
        hit = filled(
            _core.world_cast,
            self._world,
            {**cast, "cloth": None if cloth is None else handle_of("cloth", cloth, Cloth)},
        )
        if not hit["cloth"]:
            return None
        point, normal = np.array([hit["point"], hit["normal"]], np.float32)
        return Hit(
            self._part_at(hit["cloth"]),
            hit["triangle"],
            Spot(**hit["spot"]),
            point,
            normal,
            hit["distance"],
        )

    def lines(self, kinds: LineKind | Iterable[LineKind] = LINE_KINDS) -> Lines:
        """Edges, stitches, contacts, leashes, backstops, tethers and colliders, to draw."""
        return lines_of(
            rows_of(_core.world_get_lines, _core.LINE, self._world, line_bits(kinds), sized=False)
        )

    def profile(self) -> Profile:
        """The last step's counts, and its time by phase."""
        members = filled(_core.world_get_profile, self._world)
        for name in ("phase_seconds", "phase_calls"):
            members[name] = dict(zip(_PHASES, members[name], strict=False))
        return record(Profile, members)


class World(Simulation):
    """Cloths, colliders and bodies that step together. WorldOptions has the keywords."""

    def __init__(self, **options: Unpack[WorldOptions]) -> None:
        self._start(dict(options))

    def _start(self, source: dict[str, Any]) -> None:
        world = _core.world_create(split(source, source.get("dimensions") or 3, "gravity"))
        self._open(world, world, copy.deepcopy(source))

    def step(self, dt: float = 1 / 60, steps: int = 1) -> None:
        """Advances by `dt` seconds, `steps` times.

        Other threads run meanwhile, and Ctrl-C stops it between two steps. If contacts do not fit,
        that step is taken with those that do, and then raises LimitError or OutOfMemoryError.
        """
        if steps < 0:
            raise ArgumentError(f"steps is {steps}; it must not be negative")
        for _ in range(steps):
            _core.world_step(self._world, dt)

    def restore(self, snapshot: Buffer, *, by_id: bool = False) -> None:
        """Goes back to a snapshot of a world with the same things, made in the same order.

        With `by_id` each takes the state that was saved under its id, and any that only one side
        has is passed over.
        """
        restore = _core.world_restore_by_id if by_id else _core.world_restore
        restore(self._world, *octets(snapshot))


def snapshot_ids(snapshot: Buffer) -> list[int]:
    """The ids of what a snapshot holds: cloths, colliders, bodies and then joints."""
    count = np.zeros(1, np.uint32)
    _core.snapshot_get_ids(*octets(snapshot), None, 0, count)
    ids = np.zeros(count[0], np.uint64)
    _core.snapshot_get_ids(*octets(snapshot), ids, len(ids), count)
    return ids.tolist()
