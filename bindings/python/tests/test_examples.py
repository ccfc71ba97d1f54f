"""The folding task and the fit."""

import pickle
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from PIL import Image

import twill
from twill.examples import fit, fold


def episode(env, observation, policy=fold.scripted_policy):
    while True:
        observation, _, ended, late, info = env.step(policy(observation))
        if ended or late:
            return info


def test_gymnasiums_checker_passes():
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(fold.ID, render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize(("seed", "fabric"), list(enumerate(["terry"] * 4 + ["cotton", "denim"])))
def test_the_scripted_policy_folds(seed, fabric):
    env = gymnasium.make(fold.ID, fabric=fabric)
    assert episode(env, env.reset(seed=seed)[0])["is_success"]
    towel = env.unwrapped.cloth.positions.reshape(fold.ROWS, fold.COLUMNS, 3)
    assert np.linalg.norm(towel[:, 0] - towel[:, -1], axis=1).mean() < 0.04
    assert towel[:, 0, 1].mean() > towel[:, -1, 1].mean()


def test_doing_nothing_does_not_fold():
    env = gymnasium.make(fold.ID, max_episode_steps=10)
    info = episode(env, env.reset(seed=0)[0], lambda _: np.zeros(8, np.float32))
    assert not info["is_success"]
    assert info["error"] == pytest.approx(0.156, abs=0.005)  # 12 of 25 columns, 0.325 m on average


def test_a_reset_from_a_snapshot_keeps_every_bit():
    env, other = fold.FoldTowel(), fold.FoldTowel()
    observation, _ = env.reset(seed=3)
    for _ in range(14):
        observation = env.step(fold.scripted_policy(observation))[0]
    assert observation[-2:].all()
    snapshot = pickle.loads(pickle.dumps(env.snapshot()))
    for _ in range(2):
        assert np.array_equal(other.reset(options={"snapshot": snapshot})[0], observation)
        for action in np.random.default_rng(1).uniform(-0.3, 1, (6, 8)):
            other.step(action)
    for action in np.random.default_rng(1).uniform(-0.3, 1, (6, 8)):
        env.step(action)
    assert env.scene.hash == other.scene.hash


def test_grippers_that_pull_apart_lose_the_towel():
    env = fold.FoldTowel()
    observation, _ = env.reset(seed=0)
    while not observation[-2:].all():
        observation = env.step(fold.scripted_policy(observation))[0]
    for _ in range(3):
        observation = env.step([0, 0.5, -1, 1, 0, 0.5, 1, 1])[0]
    assert not observation[-2:].any()


def test_the_fit_recovers_what_twill_was_given(tmp_path):
    given = twill.Fabric.preset("wool", bend=(6e-5, 3e-5), shear=21)
    rig, start = fit.Rig(overhang=0.045), twill.Fabric.preset("wool", bend=1.5e-5, shear=100)
    drops = rig.drops([given])[0].round(4)  # as if read to a tenth of a millimetre
    found = fit.fit(rig, drops, start)
    assert (*found.bend, found.shear) == pytest.approx((*given.bend, given.shear), rel=0.1)
    with pytest.raises(ValueError, match="three lengths in m"):
        fit.fit(rig, 1000 * drops, start)


@pytest.mark.parametrize(
    ("example", "name", "said"), [(fold, "a.gif", "folded after"), (fit, "a.png", "fitted")]
)
def test_each_runs_as_a_program(example, name, said, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["example", "--out", str(tmp_path / name)])
    example.main()
    assert capsys.readouterr().out.splitlines()[-1].startswith(said)
    assert np.asarray(Image.open(tmp_path / name).convert("L")).std() > 5
