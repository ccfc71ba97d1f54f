"""What a cloth and a world report after a step."""

from dataclasses import dataclass

WARNINGS = (
    "stretched",
    "unresolved",
    "recovered",
    "crossed",
    "crowded",
    "cut_short",
    "pierced",
    "overstretched",
    "capped",
    "gaining",
)
"""By their bits in twill_warning."""


@dataclass(frozen=True)
class Health:
    """One cloth after the last step.

    Attributes:
        substeps, iterations: that the step used; the most, where they varied.
        mean_strain, max_strain: tensile, of edges or of a woven fabric's yarns; 0.01 is 1%.
        residual: the part of mean_strain that the fabric does not explain.
        mean_speed, max_speed: m/s.
        penetration: m, the deepest that a contact is inside its gap.
        seam_gap: m, the widest stitch.
        clamped_moves: that were cut to an edge's length, a sign of a violent step.
        contacts: that pressed in the last substep.
        guarded_moves: that were shortened so that cloth does not cross.
        crossings: edges through a triangle, now or when self contact began.
        recoveries: steps that were undone, since the cloth was made.
        warnings: each one's name, and its explanation with figures and a remedy.
        pops: times that it was carried along, since it was made.
        skipped_time: s by which the step was cut short.
        pierced: vertices inside a collider, and triangles that one goes through.
        kinetic_energy: J.
    """

    substeps: int
    iterations: int
    multilevel: bool
    asleep: bool
    mean_strain: float
    max_strain: float
    residual: float
    mean_speed: float
    max_speed: float
    penetration: float
    seam_gap: float
    clamped_moves: int
    contacts: int
    guarded_moves: int
    crossings: int
    recoveries: int
    warnings: dict[str, str]
    bytes: int
    pops: int
    skipped_time: float
    pierced: int
    kinetic_energy: float


@dataclass(frozen=True)
class Profile:
    """A world's last step. Times are in s, and are 0 unless the world has `timing`.

    Attributes:
        phase_seconds, phase_calls: by each phase's name. Cloths that ran side by side add up.
        lane_occupancy: 0 to 1.
        visits: particles times substeps times iterations.
        bytes: that the world holds, without patterns.
    """

    step_seconds: float
    phase_seconds: dict[str, float]
    phase_calls: dict[str, int]
    cloths: int
    sleeping_cloths: int
    colours: int
    lane_occupancy: float
    particles: int
    rows: int
    contacts: int
    visits: int
    bytes: int
