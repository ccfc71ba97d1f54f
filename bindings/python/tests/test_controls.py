"""Casts, impulses, and what a renderer and a character need. Geometry gives the values."""

import numpy as np
import pytest
from pytest import approx

import twill


def test_a_cast_finds_a_spot_and_an_impulse_pushes_it(world, cloth):
    world.set_gravity((0, 0, 0))
    hit = world.cast((0.3, 2, 0.6), (0, -5, 0))
    assert hit.cloth is cloth and hit.distance == approx(2)
    assert hit.point == approx([0.3, 0, 0.6]) and hit.normal == approx([0, 1, 0])
    assert hit.spot.vertices == tuple(twill.grid(5, 5).triangles[hit.triangle])
    assert np.dot(hit.spot.weights, cloth.positions[list(hit.spot.vertices)]) == approx(hit.point)
    assert world.cast((0.3, 2, 0.6), (0, -1, 0), radius=0.5, cloth=cloth).distance == approx(1.5)
    for missing in ({"distance": 1}, {"layers": 0}):
        assert world.cast((0.3, 2, 0.6), (0, -1, 0), **missing) is None
    cloth.apply_impulse(hit.spot, (0, -0.01, 0))
    assert set(np.flatnonzero(cloth.velocities[:, 1])) == set(hit.spot.vertices)
    cloth.velocities = np.zeros((25, 3))
    cloth.apply_impulse(12, (0.2, 0, 0), radius=1000)
    assert cloth.velocities[:, 0] == approx(1, rel=0.01)


def test_a_moment_lies_within_the_step(world, cloth):
    cloth.configure(interpolate=True)
    world.step(steps=10)
    start = cloth.positions
    world.step()
    end = cloth.positions
    cloth.set_moment(0.25)
    assert cloth.positions == approx(0.75 * start + 0.25 * end, abs=1e-6)


def test_a_spring_to_the_pose_sags_by_its_frequency(world, cloth):
    cloth.configure(linear_damping=10)
    cloth.set_leash(frequencies=2)
    world.step(steps=120)
    assert cloth.positions[:, 1] == approx(-9.81 / (4 * np.pi) ** 2, rel=0.15)
    cloth.reset()
    assert cloth.positions[:, 1] == approx(0, abs=1e-6)


def test_tangents_and_blends(cloth):
    assert cloth.get_tangents()[:, :3] == approx(np.tile([1, 0, 0], (25, 1)), abs=1e-6)
    rest = [[0.2, 0, 0.2], [0.7, 0, 0.2]]
    binding = twill.Binding(cloth.pattern, rest, [[0, 1, 0]] * 2, [[1, 0, 0, 1]] * 2, [1, 0.5])
    cloth.teleport((0, 2, 0))
    skinned, tangents = np.array(rest, np.float32), np.float32([[0, 0, 1, 1]] * 2)
    binding.apply(cloth, skinned.copy(), tangents=tangents)
    assert tangents[0] == approx([1, 0, 0, 1], abs=1e-6)
    assert binding.apply(cloth, skinned, share=0.5)[:, 1] == approx([1, 0.5])
    with pytest.raises(twill.ArgumentError, match="skinned mesh"):
        binding.apply(cloth)


def test_lines(world, cloth):
    cloth.set_leash(0.3)
    edges = world.lines("edge")
    assert len(edges) == 2 * 20 + 16
    assert np.linalg.norm(edges.ends[:, 0] - edges.ends[:, 1], axis=1).min() == approx(0.25)
    every = world.lines()
    assert every.value[every.kind == "leash"] == approx([0.3] * 25)
    with pytest.raises(twill.ArgumentError, match="edgy"):
        world.lines(["edgy"])


def test_paint(world, cloth):
    world.set_gravity((0, 0, 0))
    for factors, speed in ((4, 0.25), (np.full(25, 2), 0.5), (None, 1)):
        cloth.paint("density", factors)
        cloth.velocities = np.zeros((25, 3))
        cloth.apply_impulse(12, (0.2, 0, 0), radius=1000)
        assert cloth.velocities[:, 0] == approx(speed, rel=0.01)
    with pytest.raises(twill.ArgumentError, match="'density', 'stretch'"):
        cloth.paint("colour", 1)


@pytest.mark.parametrize(("layers", "falls"), [(None, False), ([1] * 25, True), ([3] * 25, False)])
def test_vertex_layers(world, cloth, layers, falls):
    world.add_collider("plane", center=(0, -0.01, 0), layers=2)
    cloth.set_vertex_layers(layers)
    world.step(steps=20)
    assert (cloth.bounds[1, 1] < -0.3) == falls


def test_a_finer_mesh_takes_the_motion(world, cloth):
    fine = twill.grid(9, 9)
    other = world.add_cloth(twill.Pattern(fine))
    for binding in (None, twill.Binding(cloth.pattern, fine.positions)):
        world.step(steps=5)
        cloth.teleport((0, 3, 0))
        other.take_motion(cloth, binding)
        assert other.bounds == approx(cloth.bounds, abs=1e-4)
