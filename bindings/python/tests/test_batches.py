"""Batches on this machine."""

import itertools
import json
import signal
import threading
import tracemalloc

import numpy as np
import pytest

import twill

VARIATIONS = [
    {},
    {"fabric": "denim", "wind": [2, 0, 0]},
    {"cloths.0.fabric.bend": 1e-3},
    {"colliders.0.radius": np.float32(0.5), "solver.quality": "fast"},
    {"cloths.0.pins.0.release": 0.1},
]


def test_each_rollout_is_the_commands(flag, command, tmp_path):
    def hash_of(scene, *flags):
        (tmp_path / "scene.json").write_text(json.dumps(scene))
        return command(tmp_path / "scene.json", *flags)["hash"]

    cloth, ball = flag["cloths"][0], flag["colliders"][0]
    wanted = [
        None,
        hash_of(flag, "--fabric", "denim", "--wind", "2,0,0"),
        hash_of(flag, "--fabric", "cotton,bend=1e-3"),
        hash_of(flag | {"colliders": [ball | {"radius": 0.5}]}, "--quality", "fast"),
        hash_of(flag | {"cloths": [cloth | {"pins": [{"vertices": [0, 7], "release": 0.1}]}]}),
    ]
    wanted[0] = hash_of(flag)
    assert len(set(wanted)) == 5
    for scene, workers in ((flag, 1), (flag, 3), (tmp_path / "scene.json", 2)):
        assert twill.batch(scene, VARIATIONS, workers=workers).hashes == wanted


def test_what_is_recorded(flag):
    out = np.zeros((5, 4, 48, 3), np.float32)
    found = twill.batch(
        flag, VARIATIONS, record=["positions", "velocities"], every=6, out={"positions": out}
    )
    scene = twill.load(flag, **VARIATIONS[1])
    assert np.array_equal(out[1, 0], scene.cloths[0].positions)
    scene.step(18)
    assert found["positions"] is out and np.array_equal(out[1, 3], scene.cloths[0].positions)
    assert np.array_equal(found["velocities"][1, 3], scene.cloths[0].velocities)
    scene.run()
    assert found.hashes[1] == scene.hash
    for wrong in (out[:4], out[:, :2], out.astype(np.float16)):
        with pytest.raises(twill.ArgumentError, match="out"):
            twill.batch(flag, VARIATIONS, every=6, out={"positions": wrong})


def test_rollouts_branch_from_a_snapshot(flag):
    scene = twill.load(flag)
    scene.step(10)
    found = twill.batch(flag, [{}, {"wind": [5, 0, 0]}], start=scene.snapshot(), frames=4)
    scene.step(4)
    assert found.hashes[0] == scene.hash != found.hashes[1]


def test_a_failure_has_its_index_and_loses_nothing(flag):
    bad = [
        {"cloths.0.grid.rows": 1},
        {"fabric": "tweed"},
        {"cloths.3.fabric": "silk"},
        {"cloths.0.grid.rows": 7},
        None,
    ]
    with pytest.warns(twill.RolloutWarning, match="5 of 7 rollouts failed; the first is 0"):
        found = twill.batch(flag, [*bad[:2], {}, *bad[2:], VARIATIONS[1]], workers=2)
    assert list(found.errors) == [0, 1, 3, 4, 5]
    for index, cause in ((0, "rows"), (1, "tweed"), (3, "cloths has no 3"), (4, r"(56, 3)")):
        assert cause in found.errors[index]
    assert np.isnan(found["positions"][~found.ok]).all()
    assert np.array_equal(
        found["positions"][found.ok], twill.batch(flag, VARIATIONS[:2])["positions"]
    )


def test_a_rollout_of_ones_own(flag):
    def rollout(scene, index):
        scene.step(index)
        return {"time": scene.time if index else 0, "inverse": 1 / (index - 2)}

    with pytest.warns(twill.RolloutWarning, match="ZeroDivisionError"):
        found = twill.batch(flag, [{}] * 4, rollout=rollout)
    assert found["time"][found.ok].tolist() == [0, 1 / 60, 3 / 60]


def test_rollouts_run_side_by_side(flag):
    both = threading.Barrier(2)
    found = twill.batch(
        flag, [{}] * 2, workers=2, rollout=lambda scene, index: {"turn": both.wait()}
    )
    assert sorted(found["turn"]) == [0, 1]


def test_the_progress_bar_counts(flag, capsys):
    twill.batch(flag, VARIATIONS, frames=1, progress=True)
    assert "5/5" in capsys.readouterr().err
    assert len(twill.batch(flag, [])) == 0
    assert capsys.readouterr().err == ""


def test_a_stream_keeps_nothing(flag):
    def peak(count):
        asked = itertools.count()
        variations = ({"wind": [next(asked) % 3, 0, 0]} for _ in itertools.count())
        rollouts = twill.stream(
            flag, variations, workers=2, rollout=lambda s, k: {"big": np.ones(100_000)}
        )
        tracemalloc.start()
        assert all(rollout.error is None for rollout in itertools.islice(rollouts, count))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        rollouts.close()
        assert next(asked) <= count + 4
        return most

    assert peak(300) < 12 * 800_000  # four in flight, with copies, and the caller's


def test_a_stream_frees_its_scenes(flag):
    scenes = []

    def rollout(scene, index):
        scenes.append(scene)
        return {}

    assert len(list(twill.stream(flag, [{}] * 3, rollout=rollout))) == 3
    for scene in scenes:
        with pytest.raises(twill.ClosedError):
            scene.snapshot()


def test_ctrl_c_stops_a_batch(flag):
    def rollout(scene, index):
        if index == 0:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        scene.step(10**15)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            twill.batch(flag, [{}] * 50, rollout=rollout, workers=2)
    finally:
        signal.signal(signal.SIGINT, before)
    for thread in threading.enumerate():
        if thread.name.startswith("twill"):
            thread.join()
