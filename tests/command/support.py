"""Runs the command in a scratch folder, and makes and reads its files. $TWILL names it."""

import base64
import json
import math
import os
import struct
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Point = Sequence[float]
Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
TWILL = str(Path(os.environ.get("TWILL", ROOT / "build" / "twill")).resolve())


def sheet_obj(side: int = 5) -> str:
    """Half a metre square, sloping down from its first row."""
    steps = [0.5 * n / (side - 1) for n in range(side)]
    lines = [f"v {x:g} {-0.6 * s:g} {0.8 * s:g}" for s in steps for x in steps]
    for a in (j * side + i + 1 for j in range(side - 1) for i in range(side - 1)):
        lines += [f"f {a} {a + side} {a + side + 1}", f"f {a} {a + side + 1} {a + 1}"]
    return "\n".join(lines) + "\n"


def read_pc2(path: Path) -> list[list[Point]]:
    data = path.read_bytes()
    magic, version, count, _, _, samples = struct.unpack_from("<12siiffi", data)
    assert (magic, version, len(data)) == (b"POINTCACHE2\0", 1, 32 + 12 * count * samples)
    points: list[Point] = list(struct.iter_unpack("<3f", data[32:]))
    return [points[n * count : (n + 1) * count] for n in range(samples)]


def character_gltf(cape_name: str = "Cape") -> str:
    """A cape on a joint that turns a quarter about y in 1 s ("Turn") or slides out and back
    ("Sway"), and a skinned triangle whose vertices follow that joint by 0, 1 and a half."""
    gltf: Json = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": []}
    blob = bytearray()

    def data(kind: str, rows: list[list[float]], code: str = "f") -> int:
        packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        view = {"buffer": 0, "byteOffset": len(blob), "byteLength": len(packed)}
        blob.extend(packed + bytes(-len(packed) % 4))
        gltf["bufferViews"].append(view)
        gltf["accessors"].append(
            {
                "bufferView": len(gltf["accessors"]),
                "componentType": 5126 if code == "f" else 5123,
                "count": len(rows),
                "type": kind,
                "min": [min(column) for column in zip(*rows, strict=True)],
                "max": [max(column) for column in zip(*rows, strict=True)],
            }
        )
        return len(gltf["accessors"]) - 1

    def animation(name: str, path: str, kind: str, values: list[list[float]]) -> Json:
        times = data("SCALAR", [[n / (len(values) - 1)] for n in range(len(values))])
        return {
            "name": name,
            "samplers": [{"input": times, "output": data(kind, values)}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": path}}],
        }

    cape = {
        "POSITION": data("VEC3", [[x, -y / 4, -0.2 - y / 4] for y in range(3) for x in (0, 0.4)]),
        "COLOR_0": data("VEC3", [[y / 2, 0, 0] for y in range(3) for _ in range(2)]),
    }
    corners = data("SCALAR", [[n] for n in (0, 2, 3, 0, 3, 1, 2, 4, 5, 2, 5, 3)], "H")
    body = {
        "POSITION": data("VEC3", [[0, -2, 0], [0.1, -2, 0], [0, -2, 0.1]]),
        "JOINTS_0": data("VEC4", [[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0]], "H"),
        "WEIGHTS_0": data("VEC4", [[1, 0, 0, 0], [1, 0, 0, 0], [0.5, 0.5, 0, 0]]),
    }
    binds = data("MAT4", [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1] for y in (0, 1)])
    half = math.sqrt(0.5)
    gltf |= {
        "scene": 0,
        "scenes": [{"nodes": [0, 3]}],
        "nodes": [
            {"name": "Root", "children": [1]},
            {"name": "Chest", "translation": [0, 1, 0], "children": [2]},
            {"name": cape_name, "mesh": 0},
            {"name": "Body", "mesh": 1, "skin": 0},
        ],
        "meshes": [
            {"primitives": [{"attributes": cape, "indices": corners}]},
            {"primitives": [{"attributes": body}]},
        ],
        "skins": [{"joints": [0, 1], "inverseBindMatrices": binds}],
        "animations": [
            animation("Turn", "rotation", "VEC4", [[0, 0, 0, 1], [0, half, 0, half]]),
            animation("Sway", "translation", "VEC3", [[0, 1, 0], [0.5, 1, 0], [0, 1, 0]]),
        ],
    }
    uri = "data:application/octet-stream;base64," + base64.b64encode(blob).decode()
    return json.dumps(gltf | {"buffers": [{"byteLength": len(blob), "uri": uri}]})


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.write("m.obj", sheet_obj())

    def write(self, name: str, content: str | bytes) -> str:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def scene(self, cloth: Json | None = None, **keys: Any) -> str:
        """Writes s.json, with one cloth of m.obj unless `cloths` is given."""
        source = {} if "grid" in (cloth or {}) else {"mesh": "m.obj"}
        scene = {"version": 1, "frames": 6, "cloths": [source | (cloth or {})]} | keys
        return self.write("s.json", json.dumps(scene))

    def twill(self, *words: object, status: int = 0, **how: Any) -> Any:
        command = [TWILL, *map(str, words)]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, errors="replace", **how
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def frames(self, *words: object) -> list[list[Point]]:
        self.twill("run", *words, "--threads", 1, "--out", "out.pc2")
        return read_pc2(self.folder / "out.pc2")

    def report(self, *words: object) -> Any:
        self.twill("run", *words, "--threads", 1, "--report", "report.json")
        return json.loads(self.read("report.json"))

    def refused(self, words: list[str], *causes: str, status: int = 1, **how: Any) -> None:
        """The message names each cause, and the folder is as it was."""
        self.write("out.pc2", "earlier")
        before = sorted(self.folder.iterdir())
        message = self.twill("run", *words, "--out", "out.pc2", status=status, **how).stderr
        for cause in causes:
            self.assertIn(cause, message)
        self.assertEqual(self.read("out.pc2"), b"earlier")
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def assert_near(self, found: Point, wanted: Point, distance: float = 1e-5) -> None:
        self.assertLessEqual(math.dist(found, wanted), distance, f"{found} is not {wanted}")
