"""Ropes, attachments and pressure. Statics gives the values."""

import copy

import numpy as np
import pytest
from pytest import approx

import twill

G = 9.81


def hang(world, top, **material):
    """A rope of 1 m that hangs straight down."""
    points = np.linspace((0, top, 0), (0, top - 1, 0), 11)
    return world.add_cloth(twill.Pattern.rope(points, **material), linear_damping=5)


def test_a_pin_bears_two_attached_ropes(world):
    upper, lower = hang(world, 0, density=0.1, stretch=twill.HARD), hang(world, -1.1, density=0.3)
    upper.pin(0)
    upper.attach(lower, [(10, twill.Spot((0, 1, 1), (1, 0, 0)))], length=0.2)
    world.step(steps=120)
    assert lower.positions[0, 1] == approx(-1.2, abs=0.02)
    assert upper.pin_forces([0, 5]) == approx(np.array([[0, -0.4 * G, 0], [0, 0, 0]]), abs=0.2)
    twin = copy.deepcopy(world)
    for one in (world, twin):
        one.step(steps=5)
    assert twin.hash == world.hash
    upper.attach(lower, [])
    world.step(steps=30)
    assert lower.positions[0, 1] < -1.5


def test_lines_and_rotations(world):
    points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [2, 1, 0]]
    pattern = twill.Pattern.rope(points, lines=[2, 3], clamped=[0], density=2)
    assert pattern.info.mass == approx(6)
    rope, turn = world.add_cloth(pattern), np.array([0, 0, 1, 1]) / np.sqrt(2)
    rope.teleport(rotation=turn)
    assert np.abs(rope.get_rotations() @ turn) == approx(1, abs=1e-5)
    with pytest.raises(twill.ArgumentError, match="lines"):
        twill.Pattern.rope(points, lines=[2, 4])


def test_pressure_stretches_a_closed_mesh():
    def size(pressure):
        corners = np.vstack([np.eye(3), -np.eye(3)])
        faces = [(x, y, z) for x in (0, 3) for y in (1, 4) for z in (2, 5)]
        world = twill.World(gravity=(0, 0, 0))
        pattern = twill.Pattern(corners, faces, fabric=twill.Fabric(stretch=1000))
        ball = world.add_cloth(pattern, pressure=pressure, linear_damping=20)
        world.step(steps=60)
        return np.linalg.norm(ball.positions, axis=1).mean() - 1

    assert size(0) == approx(0, abs=1e-5)
    assert size(20) == approx(2 * size(10), rel=0.15) and size(10) > 1e-3
