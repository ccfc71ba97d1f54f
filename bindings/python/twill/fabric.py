"""Fabrics, presets and laboratory reports."""

import math
import os
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._convert import listed

Pair: TypeAlias = float | tuple[float, float]

HARD = math.inf
"""As a stretch stiffness: the fabric does not stretch."""

PRESETS: tuple[str, ...] = listed(_core.fabric_preset_name)


def _pair(value: Pair) -> tuple[float, ...]:
    return tuple(np.repeat(value, 2 if np.ndim(value) == 0 else 1).tolist())


@dataclass(frozen=True, kw_only=True)
class Fabric:
    """A material, in the units that a lab measures. A pair is (warp, weft); one number is both.

    Attributes:
        density: kg/m².
        stretch: N/m, force per width over strain; or HARD.
        shear: N/m, force per width over shear angle. Above 0 the fabric is woven.
        bend: N·m, moment per width over curvature, as a cantilever gives it.
        thickness: m.
        friction: Coulomb's coefficient. A pair uses the geometric mean of its two.
        damping: internal, 0 to 1. It never slows rigid motion.
        drag, lift: air coefficients, along the relative wind and across it.
    """

    density: float = 0.2
    stretch: Pair = HARD
    shear: float = 0.0
    bend: Pair = 1e-5
    thickness: float = 0.002
    friction: float = 0.4
    damping: float = 0.0
    drag: float = 0.0
    lift: float = 0.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "stretch", _pair(self.stretch))
        object.__setattr__(self, "bend", _pair(self.bend))

    @staticmethod
    def preset(name: str, **changes: Any) -> "Fabric":
        """One of PRESETS, with any figures changed."""
        members: dict[str, Any] = {}
        _core.fabric_preset(members, name)
        return replace(Fabric._from_c(members), **changes)

    @staticmethod
    def parse(text: str | os.PathLike[str]) -> "Fabric":
        """From a preset's name, figures such as "denim,bend=1e-5/2e-6", JSON or a .json file."""
        members: dict[str, Any] = {}
        _core.fabric_parse(members, os.fspath(text))
        return Fabric._from_c(members)

    def with_fast(
        self,
        *,
        weight: float,
        extension: Pair,
        bending: Pair,
        shear_rigidity: float,
        thickness: float = 0,
    ) -> "Fabric":
        """This fabric, with what a FAST report measures.

        Args:
            weight: W, g/m².
            extension: E100, %.
            bending: B, µN·m.
            shear_rigidity: G, N/m.
            thickness: T2, mm; 0 leaves the fabric's own.
        """
        report = dict(weight=weight, shear_rigidity=shear_rigidity, thickness=thickness)
        return self._with(_core.fabric_from_fast, report, extension, bending)

    def with_kes(
        self,
        *,
        weight: float,
        extension: Pair,
        bending: Pair,
        shear_rigidity: float,
        thickness: float = 0,
        friction: float = 0,
    ) -> "Fabric":
        """This fabric, with what a KES-F report measures.

        Args:
            weight: W, mg/cm².
            extension: EMT, %.
            bending: B, gf·cm²/cm.
            shear_rigidity: G, gf/(cm·degree).
            thickness: T0, mm; 0 leaves the fabric's own.
            friction: MIU; 0 leaves the fabric's own.
        """
        report = dict(
            weight=weight, shear_rigidity=shear_rigidity, thickness=thickness, friction=friction
        )
        return self._with(_core.fabric_from_kes, report, extension, bending)

    def _with(
        self, apply: Any, report: dict[str, float], extension: Pair, bending: Pair
    ) -> "Fabric":
        members = self._to_c()
        apply(members, {**report, "extension": _pair(extension), "bending": _pair(bending)})
        return Fabric._from_c(members)

    def _to_c(self) -> dict[str, Any]:
        return asdict(self) | {"stretch": [min(k, _core.HARD) for k in _pair(self.stretch)]}

    def _to_json(self) -> dict[str, Any]:
        return asdict(self) | {"stretch": ["hard" if k == HARD else k for k in _pair(self.stretch)]}

    @staticmethod
    def _from_c(members: dict[str, Any]) -> "Fabric":
        """Each figure is the shortest decimal that gives its float32 back."""

        def short(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(short, value))
            return HARD if value == _core.HARD else float(str(np.float32(value)))

        return Fabric(**{name: short(value) for name, value in members.items()})


FabricLike: TypeAlias = Fabric | str | os.PathLike[str]


def to_c(fabric: FabricLike) -> dict[str, Any]:
    return (fabric if isinstance(fabric, Fabric) else Fabric.parse(fabric))._to_c()
