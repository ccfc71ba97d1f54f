"""The scene keys of a game's controls."""

import math

from support import ROOT, CommandTest, Json

SQUARE: Json = {
    "grid": {"columns": 5, "rows": 5, "u": [0.4, 0, 0], "v": [0, 0, 0.4]},
    "fabric": {"density": 0.2},
}
HEM = [20, 21, 22, 23, 24]
STORED = ROOT / "tests/command/stored"


class Controls(CommandTest):
    def test_a_stroke_takes_the_place_of_the_frequency(self) -> None:
        leash = {"radius": 9, "frequency": 1, "pulls": [{"frequency": 5}]}
        cloth = SQUARE | {"leash": leash, "linear_damping": 40}
        sag = 9.81 / (2 * math.pi * 5) ** 2
        self.assertAlmostEqual(self.frames(self.scene(cloth, frames=40))[-1][12][1], -sag, 3)

    def test_changes_scale_the_leash_and_reset_the_cloth(self) -> None:
        changes = [{"time": 0.5, "scale": 0.5}, {"time": 1, "reset": True}]
        cloth = SQUARE | {"leash": {"radius": 0.2, "reel_speed": 0.6, "changes": changes}}
        frames = self.frames(self.scene(cloth, frames=61))
        for frame, drop in {30: 0.2, 35: 0.15, 60: 0.1, 61: 0}.items():
            self.assertAlmostEqual(frames[frame][12][1], -drop, 3)

    def test_a_root_at_its_speed_limit_carries_the_cloth(self) -> None:
        keys = [{"time": 0}, {"time": 1, "translate": [5, 0, 0]}]
        cloth = SQUARE | {"root": {"keys": keys, "speed_limit": 2}}
        last = self.frames(self.scene(cloth, frames=12, gravity=[0, 0, 0]))[-1]
        self.assert_near(last[0], (3 * 0.2, 0, 0), 1e-3)

    def test_paint_lasts_for_its_span_and_covers_what_came_before(self) -> None:
        """A level sheet falls at the root of 2 density g over the air's density times drag."""
        paint = [{"density": 4}, {"from": 2, "until": 4, "density": 1, "drag": 4}]
        cloth = SQUARE | {"fabric": {"density": 0.05, "drag": 1}, "paint": paint}
        frames = self.frames(self.scene(cloth, frames=360))
        for frame, share in {120: 2, 240: 0.5, 360: 2}.items():
            speed = 60 * (frames[frame - 1][12][1] - frames[frame][12][1])
            self.assertAlmostEqual(speed / math.sqrt(2 * 0.05 * 9.81 / 1.2), share, delta=0.02)

    def test_a_hem_on_other_layers_sinks_into_the_floor(self) -> None:
        paint = [{"vertices": HEM, "layers": 2}]
        cloth = SQUARE | {"translate": [0, 0.001, 0], "paint": paint, "linear_damping": 9}
        scene = self.scene(cloth, frames=60, colliders=[{"type": "plane", "layers": 1}])
        last = self.frames(scene)[-1]
        self.assertLess(max(last[v][1] for v in HEM), -0.08)
        self.assertGreater(min(point[1] for point in last[:20]), 0)

    def test_a_stored_snapshot_has_every_control(self) -> None:
        """It was saved after the scene's 12 frames. Nothing but it gives the paint again."""
        scene = STORED / "controls.json"
        resumed = self.frames(scene, "--resume", STORED / "controls.snapshot")[-1]
        for found, wanted in zip(resumed, self.frames(scene, "--frames", 24)[-1], strict=True):
            self.assert_near(found, wanted, 2e-3)
