"""Objects that are gone, threads, and Ctrl-C. No test here depends on how long anything takes."""

import gc
import pickle
import random
import signal
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import twill


def test_what_outlives_its_world_raises(world, cloth):
    ball = world.add_collider("sphere", radius=1)
    binding = twill.Binding(cloth.pattern, [[0, 0, 0]])
    world.close()
    world.close()
    uses = [
        world.step,
        world.snapshot,
        world.contacts,
        cloth.health,
        cloth.get_positions,
        ball.move,
        lambda: binding.apply(cloth),
        lambda: pickle.dumps(cloth),
    ]
    for use in uses:
        with pytest.raises(twill.ClosedError, match="world was closed"):
            use()
    assert twill.World().add_cloth(cloth.pattern).vertex_count == 25


def test_what_was_removed_raises(world, cloth):
    other = world.add_cloth(cloth.pattern)
    cloth.remove()
    cloth.remove()
    assert world.cloths == (other,)
    with pytest.raises(twill.ClosedError, match="cloth was removed"):
        cloth.pin(0)
    world.step()


def test_what_outlives_its_scene_raises(flag):
    with twill.load(flag) as scene:
        cloth = scene.cloths[0]
        with pytest.raises(twill.ArgumentError, match="scene's own"):
            cloth.remove()
        borrower = twill.World().add_cloth(cloth.pattern)
    for use in (scene.step, scene.draw, cloth.health, cloth.pattern.to_bytes):
        with pytest.raises(twill.ClosedError, match="scene was closed"):
            use()
    borrower.world.step()
    assert borrower.velocities[20, 1] < 0


def test_a_part_keeps_its_world_and_no_cycle_does(flag):
    gc.disable()
    try:
        cloth = twill.load(flag).cloths[0]
        scene = weakref.ref(cloth.world)
        assert cloth.positions.shape == (48, 3) and scene().cloths[0] is cloth
        del cloth
        assert scene() is None
    finally:
        gc.enable()


@pytest.fixture(params=["world", "scene"])
def endless(request, flag, world, cloth):
    """Something to step, and a call that steps it for ever."""
    if request.param == "world":
        cloth.pin([0, 4])
        return world, lambda: world.step(steps=10**15)
    scene = twill.load(flag, warn=False)
    return scene, lambda: scene.step(10**15)


def test_a_step_releases_the_gil(endless):
    """With so long an interval, Python itself never takes the GIL from a thread that keeps it."""
    simulation, run = endless
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(run)
            while simulation.step_count < 3:
                threading.Event().wait(0.001)
            simulation.close()
            assert isinstance(running.exception(), twill.ClosedError)
    finally:
        sys.setswitchinterval(interval)


def test_ctrl_c_stops_a_run_between_steps(endless):
    simulation, run = endless

    def interrupt():
        while simulation.step_count < 3:
            threading.Event().wait(0.001)
        signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=interrupt).start()
        with pytest.raises(KeyboardInterrupt):
            run()
    finally:
        signal.signal(signal.SIGINT, before)
    taken = simulation.step_count
    simulation.step()
    assert simulation.step_count == taken + 1


def test_threads_may_share_a_world(world, cloth):
    def churn(seed):
        draw = random.Random(seed)
        for _ in range(40):
            mine = world.add_cloth(cloth.pattern, self_contact=draw.random() < 0.5)
            mine.teleport((0, 100 * seed + 100, 0))
            world.step(steps=2)
            assert mine.velocities[0, 1] < 0
            mine.remove()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(churn, range(3)))
    assert (world.step_count, world.cloths) == (240, (cloth,))
