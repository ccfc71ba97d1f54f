"""A copy goes on with the same bits."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import twill


def busy_world(seed):
    """Things come and go, so that ids and order are not those of a new world."""
    draw = np.random.default_rng(seed)
    world = twill.World(gravity=(0, -5, 1), longest_step=0.1)
    pattern = twill.Pattern(twill.grid(5, 4), fabric="cotton")
    slab = twill.grid(3, 3, corner=(-1, -0.05, -1), u=(3, 0, 0), v=(0, 0, 3))
    for k in range(4):
        cloth = world.add_cloth(pattern, self_contact=True, contact=["exact", "quick"][seed % 2])
        cloth.teleport((0.1 * k, 0.02 * k, 0))
        world.add_collider("sphere", center=draw.uniform(0, 1, 3) - (0, 1.3, 0), radius=0.28)
    floor = world.add_collider("mesh", positions=slab.positions, triangles=slab.triangles)
    slab.positions[:] = 9  # the world keeps its own
    world.cloths[draw.integers(4)].remove()
    world.colliders[draw.integers(4)].remove()
    first, second, third = world.cloths
    first.id, floor.id = 100, first.id
    first.pin([0, 4])
    second.set_masses([3], [0.1])
    second.set_forces(draw.normal(0, 0.01, (20, 3)))
    third.set_leash(0.2)
    third.configure(quality="stiff")
    world.set_wind((1, 0, 0))
    world.step(steps=12)
    floor.move((0, 0.005, 0))
    first.move_pins(0, (0, 0.01, 0))
    return world


@pytest.mark.parametrize("seed", range(4))
def test_a_world(seed):
    world = busy_world(seed)
    twin, cloth = pickle.loads(pickle.dumps((world, world.cloths[1])))
    assert cloth is twin.cloths[1] and cloth.pattern is twin.cloths[0].pattern
    assert twill.snapshot_ids(twin.snapshot()) == twill.snapshot_ids(world.snapshot())
    copies = [twin, copy.deepcopy(twin), copy.copy(world)]
    for one in (world, *copies):
        one.step(steps=10)
    assert {one.hash for one in copies} == {world.hash}
    assert {one.step_count for one in copies} == {22}


def test_a_scene_in_another_process(flag, tmp_path):
    scene = twill.load(flag, quality="stiff")
    scene.step(5)
    scene.cloths[0].configure(linear_damping=3)
    scene.set_wind((3, 0, 0))
    scene.add_collider("plane", center=(0, -0.3, 0))
    code = (
        "import pickle, sys; scene = pickle.load(sys.stdin.buffer); scene.run(); print(scene.hash)"
    )
    ran = subprocess.run(
        [sys.executable, "-c", code],
        input=pickle.dumps(scene),
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )
    scene.run()
    assert ran.stdout.decode().strip() == scene.hash


def test_a_pattern_and_a_binding(cloth):
    assert pickle.loads(pickle.dumps(cloth.pattern)).to_bytes() == cloth.pattern.to_bytes()
    binding = twill.Binding(cloth.pattern, [[0.3, 0.01, 0.4]])
    cloth.world.step()
    twin, tied = copy.deepcopy((cloth, binding))
    assert np.array_equal(tied.apply(twin), binding.apply(cloth))


def test_a_later_version_is_refused(world):
    with pytest.raises(twill.DataError, match="version 99"):
        twill.World().__setstate__(world.__getstate__() | {"version": 99})


def places(simulation):
    return np.concatenate(
        [simulation.read_bodies(), *(cloth.positions for cloth in simulation.cloths)]
    )


def test_version_1_opens():
    """Written by write_fixture.py, with where all was. Never write it again."""
    stored = pickle.loads(Path(__file__).with_name("version_1.pickle").read_bytes())
    assert len(stored) == 3
    for simulation, wanted in stored:
        assert places(simulation) == pytest.approx(wanted, abs=1e-6)
        simulation.step()
        assert 0 < np.abs(places(simulation) - wanted).max() < 0.2
