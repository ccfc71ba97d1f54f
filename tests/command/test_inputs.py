"""Files as people save them give the clean file's result. Wrong ones are refused with the cause."""

import json
import math
import re
from collections.abc import Callable
from typing import Any

from support import CommandTest, sheet_obj

CLEAN = sheet_obj()
PINNED = {"pins": [{"top": 0.05}]}


class Spellings(CommandTest):
    def test_obj(self) -> None:
        def corners(form: Callable[[int], str]) -> str:
            def face(match: re.Match[str]) -> str:
                return "f " + " ".join(form(int(n)) for n in match[1].split())

            return re.sub(r"(?m)^f (.*)$", face, CLEAN)

        lines = CLEAN.splitlines(keepends=True)
        forms: dict[str, str | bytes] = {
            "CRLF": CLEAN.replace("\n", "\r\n"),
            "CR": CLEAN.replace("\n", "\r"),
            "byte-order mark": CLEAN.encode("utf-8-sig"),
            "UTF-16": CLEAN.encode("utf-16"),
            "UTF-16, big-endian, unmarked": CLEAN.encode("utf-16-be"),
            "Latin-1": ("# été\ng é\n" + CLEAN).encode("latin-1"),
            "spaces": CLEAN.replace(" ", " \t\u00a0").replace("\n", " \n\n "),
            "upper case": CLEAN.upper(),
            "DOS ending": CLEAN + "\x1a",
            "comment that ends in a backslash": "# C:\\meshes\\\n" + CLEAN,
            "continued": CLEAN.replace("f 1 ", "f 1 \\\n").replace("\n", "\r\n"),
            "faces first": "".join(lines[25:] + lines[:25]),
            "relative": corners(lambda n: str(n - 26)),
            "normals": corners(lambda n: f"{n}//1"),
            "UVs that are not there": corners(lambda n: f"{n}/{n}"),
            "weights": re.sub(r"(?m)^(v .*)$", r"\1 1.0", CLEAN),
            "other statements": "mtllib gone.mtl\ns off\n" + CLEAN + "l 1 2\np 3\n",
        }
        scene = self.scene(PINNED)
        clean = self.frames(scene)
        self.assertNotEqual(clean[0], clean[-1])
        for name, text in forms.items():
            with self.subTest(name):
                self.write("m.obj", text)
                self.assertEqual(self.frames(scene), clean)

    def test_scene(self) -> None:
        clean = self.frames(self.scene(PINNED))
        self.write("dé jà/Mesh ü.OBJ", CLEAN)
        cloth = PINNED | {"mesh": "dé jà\\Mesh ü.OBJ", "fabric": "COTTON"}
        scene = {"frames": 6.0, "solver": {"quality": "Default"}, "cloths": [cloth]}
        text = json.dumps(scene, indent=1, ensure_ascii=False).replace("\n", "\r\n")
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.assertEqual(self.frames(self.write("My scène.JSON", text.encode(encoding))), clean)

    def test_concave_face_keeps_its_area(self) -> None:
        outline = [(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)]
        self.write("m.obj", "".join(f"v {x} 0 {z}\n" for x, z in outline) + "f 1 2 3 4 5 6\n")
        self.assertAlmostEqual(self.report("m.obj", "--frames", 0)["cloths"][0]["area"], 3, 5)

    def test_millimetres_get_a_warning(self) -> None:
        self.write("mm.obj", "v 0 0 0\nv 700 0 0\nv 0 900 0\nf 1 2 3\n")
        (warning,) = self.report("mm.obj", "--frames", 0)["warnings"]
        self.assertIn("scale 0.001", warning)
        self.assertEqual(self.report("mm.obj", "--frames", 0, "--scale", 0.001)["warnings"], [])

    def test_a_mesh_that_nothing_holds_gets_a_warning(self) -> None:
        (warning,) = self.report("m.obj", "--frames", 1)["warnings"]
        self.assertIn("--pin top", warning)
        self.assertEqual(self.report("m.obj", "--frames", 1, "--floor", -1)["warnings"], [])

    def test_names_stay_text(self) -> None:
        name = 'a"}],\\ \n<é>'
        report = self.report(self.write(name + ".obj", CLEAN + "v 1 1 1\n"), "--frames", 0)
        self.assertEqual(report["cloths"][0]["name"], name)
        self.assertIn(name, report["warnings"][0])
        self.twill("run", name + ".obj", "--frames", 0, "--out", "o.obj")
        self.assertEqual(self.frames("o.obj", "--frames", 0)[0][-1], (1, 1, 1))
        latin = self.report(self.write("\udce9.obj", CLEAN), "--frames", 0)
        self.assertEqual(latin["cloths"][0]["name"], "é")


class Refusals(CommandTest):
    def test_obj(self) -> None:
        triangle = "v 0 0 0\nv 1 0 0\nv 0 0 1\n"
        for text, *causes in [
            ("", "no faces"),
            (triangle + "f 1 2 77\n", "line 4", "77"),
            (triangle + "f 0 1 2\n", "line 4", "from 1"),
            (triangle + "f 1 2 -4\n", "line 4", "-4"),
            (triangle + "f 1 2\n", "line 4", "corners"),
            (triangle + "f 1 2 3.5\n", "line 4", "3.5"),
            (triangle + "vt 0 0\nf 1/1 2/1 3/2\n", "line 5", "UV 2"),
            (triangle + "f 1 2 3\nstitch 0 1 3 0.5\n", "line 5", "stitch"),
            ("\r\n\r\nv 0,5 1 1\r\n", "line 3", "decimal point"),
            ("v 1 nan 1\n", "line 1", "finite"),
            ("v 1 1e30 1\n", "line 1", "1e30"),
            ("v 1 1\n", "line 1", "3 are needed"),
            ("v 1 1 1\0\0\0", "not text"),
        ]:
            with self.subTest(text):
                self.refused([self.write("m.obj", text)], "m.obj", *causes)

    def test_cloth_keys(self) -> None:
        cases: list[tuple[Any, ...]] = [
            ({"fabirc": "silk"}, "fabirc", "fabric"),
            ({"fabric": "kevlar"}, "kevlar"),
            ({"fabric": {"density": -1}}, "density"),
            ({"fabric": {"stretch": "soft"}}, "stretch", "soft"),
            ({"fabric": {"bend": [1, 2, 3]}}, "bend"),
            ({"mesh": "gone.obj"}, "gone.obj"),
            ({"mesh": "."}, "folder"),
            ({"scale": "2"}, "scale", "number"),
            ({"translate": [1, 2]}, "translate", "3 numbers"),
            ({"pins": [{"vertices": [0, 25]}]}, "cloths[0]: pins[0]: vertices[1]", "25"),
            ({"pins": [{"vertices": [0.5]}]}, "whole"),
            ({"pins": [{}]}, "vertices"),
            ({"pins": [{"box": {"min": [5, 5, 5], "max": [6, 6, 6]}}]}, "no vertex"),
            ({"pins": [{"top": 1, "keys": [{"time": 1}, {"time": 0}]}]}, "keys[1]", "before"),
            ({"pins": [{"top": 1, "keys": [{"time": 1, "rotate": [0] * 4}]}]}, "rotate"),
            ({"panels": [{"name": "sleeve", "fabric": "silk"}]}, "sleeve"),
            ({"leash": {"radius": 1, "painted": True}}, "colours"),
            ({"pins": [{"top": 1, "grab": 2, "release": 1}]}, "release", "at least 2"),
            ({"render_mesh": {"mesh": "gone.obj"}}, "render_mesh", "gone.obj"),
            ({"flat_uvs": True}, "no UVs"),
        ]
        for cloth, *causes in cases:
            with self.subTest(cloth):
                self.refused([self.scene(cloth)], "s.json", *causes)

    def test_scene_keys(self) -> None:
        cases: list[tuple[Any, ...]] = [
            ({"version": 2, "novelty": 1}, "version"),
            ({"cloths": []}, "cloths"),
            ({"fps": 0}, "fps"),
            ({"solver": {"quality": "best"}}, "best", "accurate"),
            ({"colliders": [{"type": "cone"}]}, "cone", "capsule"),
            ({"colliders": [{"type": "sphere"}]}, "radius"),
            ({"colliders": [{"type": "sphere", "radius": -1}]}, "colliders[0]: radius"),
            ({"colliders": [{"type": "plane", "radius": 1}]}, "radius"),
            ({"colliders": [{"type": "plane", "normal": [0, 0, 0]}]}, "normal"),
        ]
        for keys, *causes in cases:
            with self.subTest(keys):
                self.refused([self.scene(**keys)], "s.json", *causes)

    def test_json(self) -> None:
        cases: list[tuple[str | bytes, str]] = [
            ('{"frames": 1,\n}', "line 2"),
            ('{"frames": 1, "frames": 2}', "duplicate"),
            ("// note\n{}", "comments"),
            ('{"é": 1}'.encode("latin-1"), "UTF-8"),
            ("[]", "object"),
        ]
        for text, cause in cases:
            with self.subTest(text):
                self.refused([self.write("s.json", text)], "s.json", cause)

    def test_wrong_calls(self) -> None:
        cases: list[tuple[list[str], str]] = [
            ([], "needs a scene"),
            (["m.obj", "other.obj"], "other.obj"),
            (["m.obj", "--colour"], "--colour"),
            (["m.obj", "--frames", "-1"], "--frames"),
            (["m.obj", "--frames=1.5"], "whole"),
            (["m.obj", "--isa", "mmx"], "scalar"),
            (["m.obj", "--wind", "1,2"], "X,Y,Z"),
            (["m.obj", "--out", "a.mp4"], ".gif"),
            ([self.scene(), "--pin", "top"], "bare mesh"),
        ]
        for words, cause in cases:
            with self.subTest(words):
                self.refused(words, cause, status=2)
        self.twill(status=2)
        self.twill("walk", status=2)
        self.assertIn("--pin", self.twill("run", "--help").stdout)


class Limits(CommandTest):
    def test_refusals_name_the_limit(self) -> None:
        self.refused([self.write("s.json", "[" * 200_000)], "nesting", "limit of 32")
        self.refused([self.scene(frames=1_000_001)], "frames", "limit is 1000000")
        self.refused([self.scene({"grid": {"columns": 4096, "rows": 4096}})], "limit of 4194304")
        self.refused([self.write("s.json", "[" + "{}," * 1_100_000)], "values", "limit of 2097152")
        grids = [{"grid": {"columns": 2048, "rows": 2048}}] * 5
        self.refused([self.scene(cloths=grids)], "s.json: the scene has more vertices")
        for name, size in (("big.obj", 1 << 31), ("big.json", 1 << 26)):
            with open(self.folder / name, "wb") as sparse:
                sparse.truncate(size)
            self.refused([name], name, "limit is")
        star = [(1 + n % 2, 2 * math.pi * n / 2000) for n in range(2000)]
        text = "".join(f"v {r * math.cos(a)} 0 {r * math.sin(a)}\n" for r, a in star)
        face = "f " + " ".join(str(n + 1) for n in range(2000))
        self.refused([self.write("m.obj", text + face)], "concave", "limit is 1024")

    def fan(self, count: int) -> str:
        turns = [2 * math.pi * n / count for n in range(count)]
        rim = "".join(f"v {math.cos(a)} 0 {math.sin(a)}\n" for a in turns)
        faces = "".join(f"f 1 {n + 2} {(n + 1) % count + 2}\n" for n in range(count))
        return self.write("m.obj", "v 0 0 0\n" + rim + faces)

    def test_a_wide_fan_runs_and_a_wider_is_refused(self) -> None:
        last = self.frames(self.fan(10_000), "--frames", 1, "--substeps", 1, "--iterations", 2)[-1]
        self.assertLess(max(p[1] for p in last), 0)
        self.refused([self.fan(17_000)], "16384")

    def test_coincident_vertices_weld(self) -> None:
        self.write("m.obj", CLEAN + "v 0 0 0\n" * 100_000)
        cloth = self.report("m.obj", "--frames", 1)["cloths"][0]
        self.assertEqual((cloth["vertices"], cloth["particles"]), (100_025, 25))
