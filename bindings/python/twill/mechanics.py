"""A world's calls for rigid bodies and joints."""

import math
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core, body, joint
from ._convert import Floats, filled, handle_of, record, rows_of
from ._space import from_struct, to_struct
from .body import Body, BodyContacts, BodyField, BodyHit, BodyOptions, Solids
from .collider import Collider
from .holder import Holder
from .joint import Joint, JointOptions, JointType

_TOUCHES = np.array(["goes_on", "began", "ended"])  # by twill_touch


class Mechanics(Holder):
    """The part of Simulation that is about bodies. A vector has `dimensions` numbers."""

    @property
    def bodies(self) -> tuple[Body, ...]:
        """In the order that they were made."""
        return self._parts(Body)

    @property
    def joints(self) -> tuple[Joint, ...]:
        """In the order that they were made."""
        return self._parts(Joint)

    def add_body(self, shape: Solids, **options: Unpack[BodyOptions]) -> Body:
        """A sphere, capsule, box or hull, or a list of Solids. BodyOptions has the keywords."""
        handle = _core.body_create(self._world, body.definition(shape, options, self.dimensions))
        return self._add(Body, handle, "add_body", {"shape": shape, **options})

    def add_joint(
        self, type: JointType, a: Body, b: Body | None = None, **options: Unpack[JointOptions]
    ) -> Joint:
        """Joins `a` to `b`, which it then does not touch, or to the world. See JointOptions.

        A "point" joint leaves every turn free, "distance" all but a distance, "fixed" nothing,
        "hinge" one turn, and "subspace" the slides and turns within its axes.
        """
        made = joint.definition(options, self.dimensions)
        made |= {
            "type": type,
            "a": handle_of("a", a, Body),
            "b": None if b is None else handle_of("b", b, Body),
        }
        with self._changing:
            handle = _core.joint_create(self._world, made)
            return self._add(Joint, handle, "add_joint", {"type": type, "a": a, "b": b, **options})

    def set_body_budget(self, substeps: int = 0, iterations: int = 0) -> None:
        """Of bodies that touch no cloth; those that do take the larger. 0 is the default."""
        _core.world_set_body_budget(self._world, substeps, iterations)

    def read_bodies(self, name: BodyField = "positions") -> Floats:
        """One member of every body's state, with a row for each.

        It is "positions", "rotations", "velocities", "spins" or "rotors"; or in 3D "quaternions" or
        "matrices", which are (4, 4) with the translation in the last column.
        """
        return body.read_all(self._world, name, self.dimensions)

    def _body_contacts(self, get: Any) -> BodyContacts:
        rows = rows_of(get, _core.BODY_CONTACT, self._world)
        columns = {name: rows[name].copy() for name in ("depth", "speed")}
        for name in ("position", "normal", "force"):
            columns[name] = rows[name][:, : self.dimensions].copy()
        for name, kind in (("body", Body), ("other_body", Body), ("collider", Collider)):
            columns[name] = self._numbers(kind, rows[name])
        return record(BodyContacts, columns | {"touch": _TOUCHES[rows["touch"]]})

    def body_contacts(self) -> BodyContacts:
        """Every point of a body that pressed in the last substep."""
        return self._body_contacts(_core.world_get_body_contacts)

    def body_events(self) -> BodyContacts:
        """Each pair that began or ceased to touch in the last step, if either has `events`."""
        return self._body_contacts(_core.world_get_body_events)

    def broken_joints(self) -> tuple[Joint, ...]:
        """Those that broke in the last step. One stays, and holds nothing, until it is removed."""
        addresses = rows_of(_core.world_get_broken, np.uintp, self._world, sized=False)
        return tuple(map(self._part_at, addresses.tolist()))

    def cast_bodies(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        *,
        distance: float = math.inf,
        radius: float = 0,
        ignored: Body | None = None,
        layers: int = 2**32 - 1,
    ) -> BodyHit | None:
        """Where a ray, or a ball of `radius`, first meets a body within `distance`, in m.

        It tries all but `ignored` that share a bit with `layers`.
        """
        n = self.dimensions
        cast = dict(
            origin=origin, direction=direction, distance=distance, radius=radius, layers=layers
        )
        passed = None if ignored is None else handle_of("ignored", ignored, Body)
        hit = filled(_core.world_cast_bodies, self._world, to_struct(cast, n) | {"ignored": passed})
        if not hit["body"]:
            return None
        point, normal = from_struct(hit, "point", n), from_struct(hit, "normal", n)
        return BodyHit(self._part_at(hit["body"]), hit["part"], point, normal, hit["distance"])
