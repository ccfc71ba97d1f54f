"""What each output holds, and that a run that fails leaves earlier files whole."""

import json
import os
import resource
import signal
import struct
import subprocess
import time
import zlib
from typing import Any

from support import TWILL, CommandTest, Json, Point

Pixels = list[list[tuple[int, int, int]]]
PINNED = {"pins": [{"top": 0.05}]}


def png_pixels(data: bytes) -> Pixels:
    """Rows of (red, green, blue)."""
    width, height = struct.unpack_from(">II", data, 16)
    packed, at = b"", 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8 : at + 8 + size] * (kind == b"IDAT")
        at += size + 12
    raw, rows, above = zlib.decompress(packed), [], [0] * (3 * width + 3)
    for start in range(0, height * (3 * width + 1), 3 * width + 1):
        row = [0, 0, 0]
        for i, value in enumerate(raw[start + 1 : start + 1 + 3 * width]):
            a, b, c = row[i], above[i + 3], above[i]
            gaps = [abs(b - c), abs(a - c), abs(a + b - 2 * c)]
            paeth = (a, b, c)[gaps.index(min(gaps))]
            row.append((value + (0, a, b, (a + b) // 2, paeth)[raw[start]]) % 256)
        rows.append(list(zip(row[3::3], row[4::3], row[5::3], strict=True)))
        above = row
    return rows


class Formats(CommandTest):
    def test_pc2_holds_every_vertex_in_order(self) -> None:
        self.write(
            "m.obj", "v 5 5 5\nv 0 0 0\nv 1 0 0\nv 0 0 1\nv 1 0 0\nv 1 0 1\nf 2 4 3\nf 5 4 6"
        )
        cloths = [{"mesh": "m.obj"}, {"mesh": "m.obj", "scale": 2, "translate": [0, 0, 8]}]
        frames = self.frames(self.scene(cloths=cloths))
        self.assertEqual((len(frames), len(frames[0])), (7, 12))
        self.assertEqual(frames[0][3], (0, 0, 1))
        self.assertEqual(frames[0][9], (0, 0, 10))
        self.assertEqual(frames[-1][0], (5, 5, 5))
        self.assertEqual(frames[-1][2], frames[-1][4])
        self.assertLess(frames[-1][2][1], -0.03)

    def test_obj_reads_back_as_the_last_frame(self) -> None:
        last = self.frames(self.scene(PINNED), "--out", "o.OBJ")[-1]
        self.assertEqual(self.frames("o.OBJ", "--frames", 0), [last])

    def picture(self, view: str, **keys: Any) -> Pixels:
        square = {"grid": {"columns": 3, "rows": 3, "v": [0, -1, 0]}, "color": [0, 0, 1]}
        scene = self.scene(square, frames=0, **keys)
        self.twill("run", scene, "--view", view, "--size", "80x60", "--out", "o.png")
        return png_pixels(self.read("o.png"))

    def test_png_frames_the_cloth_and_tells_its_sides_apart(self) -> None:
        front = self.picture("front")
        blue = [(x, y) for y in range(60) for x, p in enumerate(front[y]) if p[2] > p[0] + 40]
        for along, centre in zip(zip(*blue, strict=True), (39.5, 29.5), strict=True):
            self.assertAlmostEqual((min(along) + max(along)) / 2, centre, delta=1)
            self.assertAlmostEqual(max(along) - min(along), 52, delta=3)
        self.assertLess(front[30][40][0], 10)
        self.assertGreater(self.picture("back")[30][40][0], 80)

    def test_png_shows_colliders(self) -> None:
        cases: list[Json] = [
            {"type": "sphere", "center": [0.5, -0.5, 0.3], "radius": 0.1},
            {"type": "capsule", "a": [0, -0.5, 0.3], "b": [1, -0.5, 0.3], "radius": 0.1},
            {"type": "box", "center": [0.5, -0.5, 0.3], "half_size": [0.1, 0.1, 0.1]},
        ]
        for collider in cases:
            rows = self.picture("front", colliders=[collider])
            self.assertGreater(rows[30][40][0], 80)
            self.assertLess(rows[10][40][0], 10)
        absent = self.picture("front", colliders=[cases[0] | {"from": 1}])
        self.assertLess(absent[30][40][0], 10)

    def test_gif_plays_in_real_time(self) -> None:
        self.twill("run", self.scene(PINNED, frames=16), "--size", "40x30", "--out", "o.gif")
        data = self.read("o.gif")
        self.assertEqual(struct.unpack_from("<6sHH", data), (b"GIF89a", 40, 30))
        delays = [part[1] for part in data.split(b"\x21\xf9\x04")[1:]]
        self.assertEqual((len(delays), sum(delays), data[-1:]), (9, 30, b";"))

    def test_glb_targets_are_the_frames(self) -> None:
        frames = self.frames(self.scene(PINNED), "--out", "o.glb")
        data = self.read("o.glb")
        (length,) = struct.unpack_from("<I", data, 12)
        gltf = json.loads(data[20 : 20 + length])

        def points(attributes: Json) -> list[Point]:
            view = gltf["bufferViews"][gltf["accessors"][attributes["POSITION"]]["bufferView"]]
            start = 28 + length + view["byteOffset"]
            return list(struct.iter_unpack("<3f", data[start : start + view["byteLength"]]))

        (primitive,) = gltf["meshes"][0]["primitives"]
        self.assertEqual(points(primitive["attributes"]), frames[0])
        self.assertEqual(len(primitive["targets"]), 6)
        for target, frame in zip(primitive["targets"], frames[1:], strict=True):
            for start, move, wanted in zip(frames[0], points(target), frame, strict=True):
                self.assert_near([a + b for a, b in zip(start, move, strict=True)], wanted)

    def test_report_and_info(self) -> None:
        isas = json.loads(self.twill("info", "--json").stdout)["isas"]
        self.assertEqual(isas[0], "scalar")
        scene = self.scene(PINNED, solver={"substeps": 7, "iterations": 5})
        fastest = self.report(scene, "--substeps", 3)
        self.assertEqual([fastest[k] for k in ("isa", "substeps", "iterations")], [isas[-1], 3, 5])
        scalar = self.report(scene, "--substeps", 3, "--isa", "scalar")
        self.assertEqual((scalar["isa"], scalar["hash"]), ("scalar", fastest["hash"]))
        self.assertNotEqual(self.report(scene)["hash"], fastest["hash"])

    def test_a_starved_run_warns(self) -> None:
        scene = self.scene({"grid": {}, "pins": [{"vertices": [0]}]}, frames=30)
        starved = ["--substeps", 1, "--iterations", 1, "--multilevel", "off"]
        self.assertTrue(self.report(scene, *starved)["warnings"])

    def test_only_a_terminal_gets_a_progress_bar(self) -> None:
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [TWILL, "run", self.scene(PINNED), "--quiet"]
        subprocess.run(command, cwd=self.folder, stderr=terminal, check=True)
        os.write(terminal, b"\n")  # so that there is something to read
        self.assertRegex(os.read(screen, 4096), rb"simulating \[#+\.+\] 1/6")
        self.assertNotIn("simulating", self.twill("run", "s.json").stderr)

    def test_trace_nests_and_profile_prints(self) -> None:
        done = self.twill("run", self.scene(PINNED), "--trace", "t.json", "--profile")
        self.assertRegex(done.stdout, r"sweep +\d")
        stacks: dict[int, list[Json]] = {}
        spans = 0
        for event in json.loads(self.read("t.json"))["traceEvents"]:
            if event["ph"] == "B":
                stacks.setdefault(event["tid"], []).append(event)
            elif event["ph"] == "E":
                begun = stacks[event["tid"]].pop()
                self.assertEqual(begun["name"], event["name"])
                self.assertLessEqual(begun["ts"], event["ts"])
                spans += 1
        self.assertGreaterEqual(spans, 6)
        self.assertFalse(any(stacks.values()))


class EarlierFiles(CommandTest):
    def test_full_disk(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.refused([self.scene()], "cannot write", preexec_fn=limit)
        for name in ("o.obj", "o.png", "o.gif", "o.glb"):
            words = [self.scene({"grid": {}}, frames=0), "--size", "200x200", "--out", name]
            message = self.twill("run", *words, status=1, preexec_fn=limit).stderr
            self.assertIn(name + ": cannot write", message)
            self.assertEqual(sorted(os.listdir(self.folder)), ["m.obj", "out.pc2", "s.json"])

    def test_unwritable_paths(self) -> None:
        (self.folder / "folder.json").mkdir()
        self.refused([self.scene(), "--report", "gone/r.json"], "gone/r.json")
        self.refused([self.scene(), "--report", "folder.json"], "folder.json")
        self.refused([self.scene(), "--out", "out.pc2"], "two outputs")

    def test_an_input_is_not_overwritten(self) -> None:
        self.refused([self.scene(), "--out", "m.obj"], "input")
        self.refused([self.scene(), "--report", "./s.json"], "input")

    def test_a_link_stays_a_link(self) -> None:
        self.write("real.pc2", "earlier")
        (self.folder / "out.pc2").symlink_to("real.pc2")
        self.frames(self.scene())
        self.assertTrue(self.read("real.pc2").startswith(b"POINTCACHE2"))

    def test_ctrl_c(self) -> None:
        def as_in_a_terminal() -> None:
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        self.write("out.pc2", "earlier")
        command = [TWILL, "run", self.scene(PINNED, frames=1_000_000), "--out", "out.pc2"]
        with subprocess.Popen(command, cwd=self.folder, preexec_fn=as_in_a_terminal) as run:
            while run.poll() is None and len(os.listdir(self.folder)) < 4:
                time.sleep(0.01)
            run.send_signal(signal.SIGINT)
        self.assertEqual(run.returncode, -signal.SIGINT)
        self.assertEqual(self.read("out.pc2"), b"earlier")
        self.assertEqual(sorted(os.listdir(self.folder)), ["m.obj", "out.pc2", "s.json"])
