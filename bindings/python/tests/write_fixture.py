"""Writes the fixture of a new version of the pickles: python write_fixture.py."""

import pickle
from pathlib import Path

from test_pickles import busy_world

import twill
from twill.world import PICKLE_VERSION

if __name__ == "__main__":
    cloth = {"grid": {"columns": 4, "rows": 4}, "pins": [{"vertices": [0, 3]}]}
    scene = twill.load({"cloths": [cloth]}, folder="/", fabric="denim")
    scene.step(5)
    stored = [(one, [cloth.positions for cloth in one.cloths]) for one in (busy_world(0), scene)]
    with Path(__file__).with_name(f"version_{PICKLE_VERSION}.pickle").open("xb") as file:
        pickle.dump(stored, file, protocol=4)
