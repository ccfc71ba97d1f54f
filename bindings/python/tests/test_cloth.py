"""Each call reaches the library with its arguments the right way round. Theory gives the values."""

import numpy as np
import pytest
from pytest import approx

import twill

G = 9.81
QUARTER_TURN = (0, 1, 0, 1)  # about y: x goes to -z


def moved(by):
    matrix = np.eye(4)
    matrix[:3, 3] = by
    return matrix


def test_gravity_forces_and_masses(world, cloth):
    world.step(0.01, steps=50)
    assert (world.time, world.step_count) == (approx(0.5), 50)
    assert cloth.velocities[:, 1] == approx(-G * 0.5, rel=0.01)
    assert cloth.health().kinetic_energy == approx(0.1 * (G * 0.5) ** 2, rel=0.02)
    world.set_gravity((0, 0, 0))
    cloth.velocities = np.zeros((25, 3))
    cloth.set_masses(np.ones(25, bool), 0.392)
    cloth.set_forces(np.tile([0.4, 0, 0], (25, 1)))
    world.step(steps=60)
    assert cloth.velocities[:, 0].mean() == approx(1, rel=0.02)


def test_wind_blows_a_fabric_with_drag():
    world = twill.World(gravity=(0, 0, 0))
    cloth = world.add_cloth(twill.Pattern(twill.grid(4, 4), fabric="silk"))
    world.set_wind((0, 2, 0))
    world.step(steps=120)
    assert cloth.velocities[:, 1].mean() == approx(2, rel=0.1)


def test_pins(world, cloth):
    cloth.pin(cloth.positions[:, 2] == 0)
    goal = cloth.positions[:5] + (0, 0.05, 0)
    cloth.move_pins(range(5), goal)
    world.step(steps=10)
    assert cloth.positions[:5] == approx(goal, abs=1e-6)
    cloth.unpin(range(5))
    world.step(steps=20)
    assert cloth.bounds[1, 1] < 0


def test_a_teleport_turns_and_then_moves(cloth):
    cloth.teleport((0, 2, 0), QUARTER_TURN)
    assert cloth.positions[4] == approx([0, 2, -1], abs=1e-6)
    assert np.abs(cloth.normals[:, 1]) == approx(1)


def test_a_frame_carries_cloth_that_feels_none_of_it(world, cloth):
    world.set_gravity((0, 0, 0))
    cloth.configure(linear_inertia=0)
    cloth.move_frame()
    cloth.move_frame((0.1, 0, 0))
    world.step()
    assert cloth.positions[0] == approx([0.1, 0, 0], abs=1e-4)


def test_leash_pose_and_skin(world, cloth):
    start = cloth.positions
    cloth.set_leash(0.1)
    cloth.set_pose(start + (0, 0.05, 0))
    world.step(steps=40)
    assert cloth.positions[:, 1] == approx(-0.05, abs=0.003)
    cloth.set_leash(0)
    cloth.set_skin(np.tile([1, 0, 0, 0], (25, 1)), np.tile([1, 0, 0, 0], (25, 1)), 2)
    cloth.set_joints([np.eye(4), moved((0.03, 0, 0))])
    world.step(steps=2)
    assert cloth.positions == approx(start + (0.03, 0, 0), abs=1e-5)
    cloth.remove_leash()
    world.step(steps=30)
    assert cloth.bounds[1, 1] < -0.5


SLAB = twill.grid(2, 2, corner=(-1, -0.01, -1), u=(3, 0, 0), v=(0, 0, 3))


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ("plane", {"center": (0, -0.01, 0)}),
        ("box", {"half_size": (2, 1, 2), "translation": (0, -1.01, 0)}),
        ("hull", {"positions": [*SLAB.positions, (0, -1, 0)]}),
        ("mesh", {"positions": SLAB.positions, "triangles": SLAB.triangles}),
    ],
)
def test_a_collider_bears_the_weight(world, cloth, shape, options):
    world.add_collider("capsule", a=(5, 0, 0), b=(6, 0, 0), radius=0.1)
    floor = world.add_collider(shape, **options)
    world.step(steps=60)
    assert floor.force == approx([0, -0.2 * G, 0], abs=0.03)
    assert floor.torque == approx([0.1 * G, 0, -0.1 * G], abs=0.05)
    touching = world.contacts()
    assert (
        (touching.cloth == 0).all()
        and (touching.collider == 1).all()
        and (touching.other_cloth == -1).all()
    )
    assert touching.force.sum(0) == approx([0, 0.2 * G, 0], abs=0.05)
    assert touching.normal[:, 1] == approx(1, abs=1e-3)
    floor.set_layers(0)
    world.step(steps=10)
    assert len(world.contacts()) == 0


@pytest.mark.parametrize("how", ["move", "deform", "set_joints"])
def test_a_collider_lifts_cloth(world, cloth, how):
    skin = (
        {"joints": np.zeros((4, 4), int), "weights": np.ones((4, 4)), "joint_count": 1}
        if how == "set_joints"
        else {}
    )
    floor = world.add_collider("mesh", positions=SLAB.positions, triangles=SLAB.triangles, **skin)
    for height in np.linspace(0, 0.1, 60):
        by = (0, height, 0)
        getattr(floor, how)(
            {"move": by, "deform": SLAB.positions + by, "set_joints": [moved(by)]}[how]
        )
        world.step()
    assert cloth.positions[:, 1] == approx(0.091, abs=0.004)
    floor.teleport((0, -5, 0))
    floor.snap()
    world.step(steps=20)
    assert cloth.bounds[1, 1] < 0
    with pytest.raises(twill.ArgumentError, match=r"needs \(4, 3\)"):
        floor.deform(SLAB.positions[:3])


def test_panels_and_stitches():
    sheet = twill.grid(3, 3)
    fabrics = [twill.Fabric(density=0.1), "density=0.3"]
    pattern = twill.Pattern(
        sheet, fabric=fabrics, triangle_fabrics=[0] * 6 + [1] * 2, stitches=[[4, 0, 1, 0.25]]
    )
    assert pattern.info.mass == approx(0.15)
    world = twill.World(gravity=(0, 0, 0))
    cloth = world.add_cloth(pattern)
    world.step()
    assert cloth.health().seam_gap == approx(np.hypot(0.375, 0.5), abs=0.03)


def test_a_binding_follows(cloth):
    fine = twill.grid(9, 9).positions
    binding = twill.Binding(cloth.pattern, fine, np.tile([1, 0, 0], (81, 1)))
    cloth.teleport((0, 1, 0), QUARTER_TURN)
    normals = np.empty((81, 3), np.float32)
    wanted = fine[:, ::-1] * (1, 1, -1) + (0, 1, 0)
    assert binding.apply(cloth, normals=normals) == approx(wanted, abs=1e-5)
    assert normals[40] == approx([0, 0, -1], abs=1e-5)


def test_fabrics_from_reports():
    fast = twill.Fabric(friction=0.7).with_fast(
        weight=160, extension=(1, 2), bending=8, shear_rigidity=30
    )
    assert (fast.density, fast.shear, fast.friction) == approx((0.16, 30, 0.7))
    assert (*fast.stretch, *fast.bend) == approx((9806.65, 4903.3, 8e-6, 8e-6), rel=1e-3)
    kes = twill.Fabric().with_kes(
        weight=16, extension=5, bending=0.1, shear_rigidity=1, friction=0.2
    )
    assert (kes.density, kes.friction, kes.bend[0]) == approx((0.16, 0.2, 9.80665e-6))
    assert twill.Fabric.parse("denim,friction=0.9") == twill.Fabric.preset("denim", friction=0.9)
    assert "denim" in twill.PRESETS


def test_health_explains_its_warnings_and_the_profile_counts():
    world = twill.World(longest_step=0.1, timing=True)
    cloth = world.add_cloth(twill.Pattern(twill.grid(5, 5)))
    world.step(0.5)
    health, profile = cloth.health(), world.profile()
    assert health.skipped_time == approx(0.4)
    assert "0.1" in health.warnings["cut_short"]
    assert (profile.particles, profile.cloths) == (25, 1)
    assert profile.phase_calls["sweep"] > 0


def test_restore_by_id(world, cloth):
    cloth.id = 40
    world.step(steps=5)
    saved, wanted = world.snapshot(), cloth.positions
    assert twill.snapshot_ids(saved) == [40]
    world.add_collider("sphere", radius=0.1, center=(9, 0, 0))
    world.step(steps=5)
    with pytest.raises(twill.DataError):
        world.restore(saved)
    world.restore(saved, by_id=True)
    assert np.array_equal(cloth.positions, wanted)
