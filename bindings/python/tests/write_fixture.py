"""Writes the fixture of a new version of the pickles: python write_fixture.py."""

import pickle
from pathlib import Path

from test_bodies import jointed_world
from test_pickles import busy_world, places

import twill
from twill.holder import PICKLE_VERSION

if __name__ == "__main__":
    cloth = {"grid": {"columns": 4, "rows": 4}, "pins": [{"vertices": [0, 3]}]}
    scene = twill.load({"cloths": [cloth]}, folder="/", fabric="denim")
    scene.step(5)
    worlds = busy_world(0), jointed_world(4), scene
    stored = [(one, places(one)) for one in worlds]
    with Path(__file__).with_name(f"version_{PICKLE_VERSION}.pickle").open("xb") as file:
        pickle.dump(stored, file, protocol=4)
