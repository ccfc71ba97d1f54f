"""The scene keys of ropes, pressure and attachments."""

import json
import math

from support import ROOT, CommandTest, Json

STORED = ROOT / "tests/command/stored"
ROPE: Json = {"rope": {"points": [[0, 0, 0], [0, -1, 0]]}, "pins": [{"vertices": [0]}]}


class Ropes(CommandTest):
    def refusal(self, scene: Json) -> str:
        return self.twill("run", self.write("s.json", json.dumps(scene)), status=1).stderr

    def test_a_pair_with_a_length_hangs_that_far_below(self) -> None:
        cloths = [ROPE, {"rope": {"points": [[0, -1, 0], [0, -2, 0]]}}]
        attachments = [{"cloths": [0, 1], "pairs": [[1, 0, 0.25]]}]
        last = self.frames(self.scene(cloths=cloths, attachments=attachments, frames=180))[-1]
        self.assert_near(last[3], (0, -2.25, 0), 2e-3)

    def test_an_open_mesh_is_refused_with_its_open_edges(self) -> None:
        cloth = {"grid": {"columns": 4, "rows": 3}, "pressure": 100}
        self.assertIn("10 open edges", self.refusal({"cloths": [cloth]}))

    def test_bad_attachments_are_named(self) -> None:
        good = {"cloths": [0, 1], "pairs": [[1, 1]]}
        for attachments, words in (
            ([good | {"cloths": [0, 2]}], "no cloth 2"),
            ([good | {"pairs": [[1, 2]]}], "no vertex 2"),
            ([good, good | {"cloths": [1, 0]}], "already attached"),
        ):
            self.assertIn(words, self.refusal({"cloths": [ROPE, ROPE], "attachments": attachments}))

    def test_a_stored_snapshot_opens(self) -> None:
        """It was saved after the scene's 12 frames."""
        scene = STORED / "ropes.json"
        resumed = self.frames(scene, "--resume", STORED / "ropes.snapshot")[-1]
        self.assertLess(math.dist(resumed[2], resumed[3]), 1e-3)
        for found, wanted in zip(resumed, self.frames(scene, "--frames", 24)[-1], strict=True):
            self.assert_near(found, wanted, 2e-2)
