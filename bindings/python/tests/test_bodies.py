"""Rigid bodies and joints. Mechanics gives the values."""

import copy
import json
import math

import numpy as np
import pytest
from pytest import approx

import twill

G = 9.81


def up(n, by=1):
    return by * np.eye(n)[1]


@pytest.mark.parametrize("n", range(2, 7))
def test_a_floor_bears_a_box(n):
    world = twill.World(dimensions=n, gravity=up(n, -5))
    floor = world.add_collider("plane", center=up(n, -1), normal=up(n))
    box = world.add_body("box", half_size=[0.1] * n, mass=2, position=up(n, -0.85), events=True)
    touches = []
    for _ in range(60):
        world.step()
        touches += world.body_events().touch.tolist()
    assert touches == ["began"]
    assert box.position == approx(up(n, -0.9), abs=0.005)
    assert box.rotation == approx(np.eye(n), abs=0.01)
    assert floor.force == approx(up(n, -10), abs=0.3)
    touching = world.body_contacts()
    assert set(zip(touching.body, touching.other_body, touching.collider, strict=True)) == {
        (0, -1, 0)
    }
    assert touching.force.sum(0) == approx(up(n, 10), abs=0.3)
    assert np.array_equal(world.read_bodies(), [box.position])
    assert world.read_bodies("rotors").shape == (1, 2 ** (n - 1))


def test_gravity_on_a_fourth_axis():
    world = twill.World(dimensions=4, gravity=(0, 0, 0, 2))
    ball = world.add_body("sphere", radius=1, density=1)
    assert ball.mass == approx(math.pi**2 / 2)
    world.step(steps=30)
    world.set_gravity((4, 0, 0, 0))
    world.step(steps=30)
    assert ball.velocity == approx([2, 0, 0, 1], abs=1e-3)
    points, normals = ball.triangles(w=ball.position[3] + 0.6)
    assert np.linalg.norm(points - ball.position[:3], axis=-1) == approx(0.8, abs=1e-3)
    assert normals == approx((points - ball.position[:3]) / 0.8, abs=0.01)
    with pytest.raises(twill.ArgumentError, match=r"needs \(4,\)"):
        ball.position = (0, 0, 0)
    with pytest.raises(twill.ArgumentError, match="only in 3"):
        ball.quaternion  # noqa: B018


def test_forces_and_impulses():
    world = twill.World(gravity=(0, 0, 0))
    ball = world.add_body("sphere", radius=1, mass=5)
    assert ball.inertia == approx(2 * np.eye(3))
    ball.add_impulse((5, 0, 0), point=(0, 1, 0))
    assert ball.velocity == approx([1, 0, 0]) and ball.angular_velocity == approx([0, 0, -2.5])
    ball.add_angular_impulse(-ball.angular_momentum)
    assert ball.kinetic_energy == approx(2.5)
    ball.add_force((0, 50, 0))
    ball.add_torque(twill.swap_axial((20, 0, 0)))
    world.step(0.1)
    assert ball.velocity == approx([1, 1, 0], abs=1e-3)
    assert ball.spin == approx([0, 0, 1], abs=1e-3)


def test_state_and_settings(world):
    box = world.add_body("box", half_size=(1, 2, 3), velocity=(1, 0, 0), friction=0.9)
    box.quaternion = (0, 0, 1, 1)
    box.position = (4, 5, 6)
    box.spin = (1, 0, 0)
    assert box.rotation @ (1, 0, 0) == approx([0, 1, 0], abs=1e-6)
    assert world.read_bodies("matrices")[0] @ (1, 0, 0, 1) == approx([4, 6, 6, 1], abs=1e-6)
    assert box.velocity == approx([1, 0, 0])
    assert box.angular_velocity == approx([0, 0, 1], abs=1e-6)
    box.configure(gravity_scale=0, sleep=True)
    assert box.settings["friction"] == approx(0.9)
    box.set_state(velocity=(0, 0, 0), spin=(0, 0, 0))
    world.step(steps=180)
    assert box.asleep
    box.wake()
    assert not box.asleep


def test_a_compound_and_a_cast(world):
    cube = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
    solids = [
        twill.Solid("box", half_size=[0.5] * 3),
        twill.Solid("hull", points=cube, position=(2, 0, 0)),
    ]
    both = world.add_body(solids, density=3)
    assert both.mass == approx(6) and both.center == approx([1, 0, 0], abs=1e-6)
    hit = world.cast_bodies((2, 3, 0), (0, -1, 0))
    assert (hit.body, hit.part, hit.distance) == (both, 1, approx(2.5, abs=1e-3))
    assert hit.normal == approx([0, 1, 0], abs=1e-3)
    assert world.cast_bodies((2, 3, 0), (0, -1, 0), ignored=both) is None
    with pytest.raises(twill.ArgumentError, match="radius belongs in a Solid"):
        world.add_body(solids, radius=1)


def test_a_joint_bears_a_weight_and_breaks(world):
    ball = world.add_body("sphere", radius=0.1, mass=2, position=(0, -1, 0))
    string = world.add_joint("distance", ball, anchor=(0, -1, 0), anchor_b=(0, 0, 0))
    world.step(steps=60)
    assert string.force == approx([0, 2 * G, 0], abs=0.3) and string.distance == approx(1, abs=0.01)
    assert string.broken_at is None
    string.configure(break_force=G)
    world.step()
    assert world.broken_joints() == (string,) and string.broken_at == approx(1, abs=0.02)


@pytest.mark.parametrize("axis", [{"hinge_axis": (0, 0, 1)}, {"axes": np.eye(3)[:2]}])
def test_a_motor_turns_a_hinge(world, axis):
    wheel = world.add_body("sphere", radius=0.1, mass=1)
    hinge = world.add_joint("hinge", wheel, motor_speed=2, max_motor_torque=10, **axis)
    world.set_body_budget(substeps=4)
    world.step(steps=60)
    assert hinge.angle == approx(2, rel=0.05)
    assert wheel.angular_velocity == approx([0, 0, 2], abs=0.05)


def test_a_joint_goes_with_its_body(world):
    first, second = (world.add_body("sphere", radius=0.1, position=(x, 0, 0)) for x in (0, 1))
    joint = world.add_joint("fixed", first, second)
    second.remove()
    assert (world.bodies, world.joints) == ((first,), ())
    for use in (joint.configure, second.wake, lambda: world.add_joint("point", second)):
        with pytest.raises(twill.ClosedError, match="was removed"):
            use()
    with pytest.raises(twill.ArgumentError):
        twill.World().add_joint("point", first)
    world.step()


def jointed_world(n):
    """The joint is made when its bodies have left their first places."""
    draw = np.random.default_rng(n)
    world = twill.World(dimensions=n)
    world.add_collider("plane", center=up(n, -0.5))
    bodies = [
        world.add_body(
            "box",
            half_size=[0.1] * n,
            position=up(n, 0.4 * k),
            spin=draw.normal(size=n * (n - 1) // 2),
        )
        for k in range(4)
    ]
    world.set_body_budget(3, 5)
    world.step(steps=10)
    bodies[1].remove()
    world.add_joint("point", bodies[2], bodies[3], anchor=bodies[2].position)
    world.step(steps=20)
    return world


@pytest.mark.parametrize("n", [2, 3, 5])
def test_a_copy_keeps_every_bit(n):
    world = jointed_world(n)
    twin = copy.deepcopy(world)
    for one in (world, twin):
        one.step(steps=20)
    assert twin.hash == world.hash


def test_a_body_hangs_from_cloth(world):
    cloth = world.add_cloth(twill.Pattern(twill.grid(5, 5, v=(0, -1, 0))), linear_damping=5)
    cloth.pin(range(5))
    bar = world.add_body("box", half_size=(0.5, 0.02, 0.02), position=(0.5, -1.03, 0), mass=0.5)
    cloth.pin_to_body(range(20, 25), bar)
    world.step(steps=60)
    assert bar.position[1] == approx(-1.03, abs=0.03)
    twin = copy.deepcopy(world)
    for one in (world, twin):
        one.step(steps=5)
    assert twin.hash == world.hash
    cloth.pin_to_body(range(20, 25), None)
    world.step(steps=30)
    assert bar.position[1] < -1.5


def test_a_scene_of_bodies(command, tmp_path):
    bar = {"type": "box", "half_size": [0.5, 0.05, 0.05], "position": [0.5, 2, 0], "mass": 1}
    hinge = {"type": "hinge", "a": 0, "anchor": [0, 2, 0], "axis": [0, 0, 1]}
    source = {"frames": 10, "bodies": [bar], "joints": [hinge]}
    (tmp_path / "bar.json").write_text(json.dumps(source))
    scene = twill.load(source)
    level = scene.draw(width=64)
    twin = copy.deepcopy(scene)
    twin.run()
    assert twin.hash == command(tmp_path / "bar.json")["hash"]
    assert twin.joints[0].angle == approx(-1.5 * G / 2 / 36, rel=0.15)  # a rod about its end
    assert not np.array_equal(twin.draw(width=64), level)
    found = twill.batch(source, [{}, {"bodies.0.position": [0.4, 2, 0]}], record="body_positions")
    assert np.array_equal(found["body_positions"][0], twin.read_bodies())
    assert found.hashes[0] != found.hashes[1]
