import json
import os
import subprocess
from pathlib import Path

import pytest

import twill

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def command(tmp_path):
    """Runs `twill run`, and gives its report."""

    def run(*arguments):
        program = os.environ.get("TWILL_COMMAND", ROOT / "build/twill")
        report = tmp_path / "report.json"
        words = [program, "run", *arguments, "--threads", 1, "--report", report]
        subprocess.run(list(map(str, words)), check=True, capture_output=True)
        return json.loads(report.read_text())

    return run


@pytest.fixture
def flag():
    """A small scene, as a dict."""
    cloth = {"grid": {"columns": 8, "rows": 6}, "fabric": "cotton", "pins": [{"vertices": [0, 7]}]}
    ball = {"type": "sphere", "center": [0.5, -0.6, 0.3], "radius": 0.25}
    return {"frames": 20, "cloths": [cloth], "colliders": [ball]}


@pytest.fixture
def world():
    return twill.World()


@pytest.fixture
def cloth(world):
    """A level square of 1 m and 0.2 kg, with 5 x 5 vertices."""
    return world.add_cloth(twill.Pattern(twill.grid(5, 5)))
