"""A strip that is wound on a drum."""

import math

from support import CommandTest

ROWS, CELL, RADIUS, RATE = 71, 0.01, 0.025, 8


class Roll(CommandTest):
    def test_wound_plies_do_not_stretch_each_other(self) -> None:
        """Once it is wound, a ply bears no more tension, so it keeps the length that it has."""
        lines = [
            f"v {i * CELL} {-j * CELL} {RADIUS + 0.002}" for j in range(ROWS) for i in range(4)
        ]
        for a in (4 * j + i + 1 for j in range(ROWS - 1) for i in range(3)):
            lines += [f"f {a} {a + 4} {a + 5}", f"f {a} {a + 5} {a + 1}"]
        self.write("m.obj", "\n".join(lines) + "\n")
        keys = [
            {"time": n / RATE, "rotate": [-math.sin(n / 2), 0, 0, math.cos(n / 2)]}
            for n in range(25)
        ]
        cloth = {
            "fabric": {"density": 0.2, "bend": 1e-6, "thickness": 0.002, "friction": 0.8},
            "pins": [{"vertices": [0, 1, 2, 3], "keys": keys}],
            "self_contact": True,
            "linear_damping": 1,
        }
        drum = {"type": "capsule", "a": [-1, 0, 0], "b": [1, 0, 0], "radius": RADIUS, "keys": keys}
        frames = self.frames(self.scene(cloth, colliders=[drum], frames=170))
        early, late = (
            sum(math.dist(at[v], at[v + 4]) for v in range(1, 4 * 30, 4))
            for at in (frames[95], frames[-1])
        )
        self.assertAlmostEqual(late / early, 1, delta=0.005)
