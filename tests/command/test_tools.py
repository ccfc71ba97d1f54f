"""demo, lab, verify, the example scenes and the manual's commands."""

import csv
import itertools
import json
import math
import re
import shlex
from typing import Any

from support import ROOT, CommandTest, character_gltf, sheet_obj

WOVEN = "density=0.2,stretch=4000/2000,shear=30,bend=4e-5/1e-5"


class Tools(CommandTest):
    def lab(self, *words: object) -> Any:
        return json.loads(self.twill("lab", *words, "--json", "--threads", 1).stdout)

    def test_demos(self) -> None:
        for name in ("outfit", "cape", "skirt"):
            done = self.twill("demo", name, "--frames", 4, "--size", "32x24")
            self.assertIn("ms a frame", done.stdout)
            self.assertTrue(self.read("demo.gif").startswith(b"GIF89a"))
            (self.folder / "demo.gif").unlink()

    def test_verify(self) -> None:
        isas = json.loads(self.twill("info", "--json").stdout)["isas"]
        lines = self.twill("verify", "--frames", 2).stdout.splitlines()
        lines += self.twill("verify", self.scene()).stdout.splitlines()
        self.assertGreater(len(lines), 10)
        for line in lines:
            self.assertTrue(line.startswith("same") and line.endswith(" ".join(isas)), line)

    def test_cantilever(self) -> None:
        strips = self.lab("cantilever", "--fabric", WOVEN, "--cells", 10, "--frames", 40)
        for name, bend in (("warp", 4e-5), ("weft", 1e-5)):
            self.assertAlmostEqual(strips[name]["bend_found"] / bend, 1, delta=0.15)

    def test_tension(self) -> None:
        strips = self.lab("tension", "--fabric", WOVEN, "--frames", 20)
        for name, stiffness in (("warp", 4000), ("weft", 2000)):
            self.assertAlmostEqual(strips[name]["strain"] * stiffness / 98.07, 1, delta=0.05)

    def test_a_flat_specimen_casts_its_whole_shadow(self) -> None:
        drape = self.lab("drape", "--frames", 0, "--size", "32x24")
        self.assertAlmostEqual(drape["coefficient"], 1, delta=0.003)
        self.assertEqual(drape["folds"], 0)
        self.assertTrue(self.read("drape.png").startswith(b"\x89PNG"))

    def test_a_limp_specimen_drapes(self) -> None:
        drape = self.lab(
            "drape", "--fabric", WOVEN, "--cells", 10, "--frames", 30, "--out", "o.obj"
        )
        self.assertLess(drape["coefficient"], 0.8)
        self.assertGreaterEqual(drape["folds"], 3)

    def test_the_commands_in_the_manual_run(self) -> None:
        (self.folder / "examples").symlink_to(ROOT / "examples")
        self.write("hero.gltf", character_gltf().replace("Turn", "Run"))
        self.write("shirt.obj", sheet_obj())
        self.write("dress.obj", (ROOT / "tests/command/version_1/m.obj").read_bytes())
        self.write("body.obj", "v 0 0 -1\nv 1 0 -1\nv 0 1 -1\nf 1 2 3\n")
        for page in ("command", "assets", "gallery"):
            text = (ROOT / "docs" / f"{page}.md").read_text().replace("\\\n", "")
            commands = re.findall(r"(?m)^    twill (.*)", text.replace("hero.glb", "hero.gltf"))
            self.assertTrue(commands)
            for command in commands:
                with self.subTest(command):
                    self.twill(*shlex.split(command), "--frames", 1, "--size", "32x24")

    def body_frames(self, *words: object) -> list[list[tuple[float, ...]]]:
        self.twill("run", *words, "--out", "out.csv")
        rows = csv.DictReader((self.folder / "out.csv").read_text().splitlines())
        return [
            [(float(row["position_0"]), float(row["position_1"])) for row in frame]
            for _, frame in itertools.groupby(rows, lambda row: row["frame"])
        ]

    def test_examples_run_without_a_warning(self) -> None:
        scenes = sorted((ROOT / "examples/scenes").glob("*.json"))
        self.assertTrue(scenes)
        for scene, count in itertools.product(scenes, (3, 30)):
            with self.subTest(scene.name, frames=count):
                words = (scene, "--frames", count, "--report", "r.json")
                has_cloth = "cloths" in json.loads(scene.read_text())
                frames: Any = self.frames(*words) if has_cloth else self.body_frames(*words)
                self.assertEqual(json.loads(self.read("r.json"))["warnings"], [])
                self.assertGreater(max(map(math.dist, frames[0], frames[-1])), 1e-4)
