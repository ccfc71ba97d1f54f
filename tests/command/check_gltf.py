#!/usr/bin/env python3
"""Checks twill's GLB files with Khronos's validator. A warning fails it too.

    npm install --prefix build gltf-validator
    NODE_PATH=build/node_modules tests/command/check_gltf.py build/twill [FILE.glb...]

Without files it makes its own, of each kind that twill writes.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from support import character_gltf, sheet_obj

VALIDATE = """
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[1]));
require("gltf-validator").validateBytes(bytes).then(r => console.log(JSON.stringify(r.issues)));
"""


def make_files(twill: str, folder: Path) -> list[Path]:
    name = 'a "cape"\\ é'
    (folder / "hero.gltf").write_text(character_gltf(name))
    (folder / "loose.obj").write_text(sheet_obj() + "v 9 9 9\nf 1 1 2\n")
    keys = [{"time": 0}, {"time": 0.1, "translate": [0, 0, 0.1], "rotate": [0, 0, 1, 3]}]
    colliders = [
        {"type": "plane", "point": [0, 0, -1], "normal": [0, 0, 1]},
        {"type": "sphere", "center": [0, 0, -0.5], "radius": 0.2, "keys": keys},
        {"type": "box", "center": [1, 0, -0.5], "half_size": [0.1, 0.2, 0.3], "until": 0.1},
    ]
    cloths = [{"mesh": "loose.obj"}, {"grid": {"columns": 5, "rows": 4}}]
    scene = {"gravity": [0, 0, -9.81], "cloths": cloths, "colliders": colliders}
    (folder / "scene.json").write_text(json.dumps(scene))
    runs = {
        "character": ["hero.gltf", "--cloth", name, "--pin", "top", "--animation", "Turn"],
        "scene": ["scene.json"],
        "still": ["scene.json", "--frames", "0"],
    }
    for label, words in runs.items():
        command = [twill, "run", "--frames", "12", *words, "--quiet", "--out", f"{label}.glb"]
        subprocess.run(command, cwd=folder, check=True)
    return [folder / f"{label}.glb" for label in runs]


def is_valid(path: Path) -> bool:
    issues = json.loads(subprocess.check_output(["node", "-e", VALIDATE, str(path)]))
    print(f"{path.name}: {issues['numErrors']} errors, {issues['numWarnings']} warnings")
    faults = [message for message in issues["messages"] if message["severity"] <= 1]
    for fault in faults[:10]:
        print(f"  {fault.get('pointer', '')}: {fault['message']}")
    return not faults


def main(twill: str, *files: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(f) for f in files] or make_files(str(Path(twill).resolve()), Path(scratch))
        return 0 if all([is_valid(path) for path in paths]) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
