"""What a GLB keeps of its input, and how it holds a long run."""

import json
import struct
from typing import Any

from gltf_files import SQUARE, Gltf, Written, picture
from support import CommandTest, Json


class Looks(CommandTest):
    def written(self, cloth: Json, **keys: Any) -> tuple[Written, list[str]]:
        report = self.report(self.scene(cloth, **keys), "--out", "o.glb")
        return Written(self.read("o.glb")), report["warnings"]

    def test_cloth_and_collider_keep_their_materials(self) -> None:
        g = Gltf()
        g.texture()
        g.attributes["COLOR_0"] = g.array([(0.2, 0.4, 0.6)] * 4, "B", unit=True)
        sheen = {"KHR_materials_sheen": {"sheenColorTexture": {"index": 0}}, "ACME_list": {"at": 3}}
        second = g.add("materials", {"name": "Trim", "extensions": sheen})
        lifted = {"POSITION": g.array([(x, 2, z) for x, _, z in SQUARE])}
        g.json["meshes"][0]["primitives"].append(
            g.primitive | {"attributes": lifted, "material": second}
        )
        body = {"type": "mesh", "mesh": self.write("a.glb", g.glb()), "translate": [5, 0, 0]}
        out, _ = self.written({"mesh": "a.glb", "leash": {"radius": 1}}, colliders=[body])

        (image,) = out.json["images"]
        self.assertEqual(out.view(image["bufferView"]), picture())
        self.assertEqual(json.dumps(out.json["samplers"]), '[{"magFilter": 9728}]')
        self.assertEqual(out.json["extensionsUsed"], ["KHR_materials_sheen"])
        for mesh, is_cloth in zip(out.json["meshes"], (True, False), strict=True):
            tartan, trim = mesh["primitives"]
            material = out.json["materials"][tartan["material"]]
            self.assertEqual(material.pop("doubleSided", False), is_cloth)
            self.assertEqual(material, g.json["materials"][0])
            self.assertEqual(out.json["materials"][trim["material"]]["name"], "Trim")
            self.assertEqual(out.rows(tartan["attributes"]["TEXCOORD_0"])[3], (3, 0.5))
            self.assertEqual("COLOR_0" in tartan["attributes"], not is_cloth)  # it paints a leash
            self.assertEqual({p[1] for p in out.rows(trim["attributes"]["POSITION"])}, {2})
            self.assertEqual(max(out.rows(trim["indices"])), (3,))

    def test_a_colour_in_the_scene_wins(self) -> None:
        g = Gltf()
        g.texture()
        out, _ = self.written({"mesh": self.write("a.glb", g.glb()), "color": [1, 0, 0]})
        self.assertNotIn("images", out.json)

    def test_a_picture_beside_the_file_is_taken_in_and_never_overwritten(self) -> None:
        g = Gltf()
        g.texture({"uri": "my%20map.png"})
        self.write("my map.png", picture())
        out, _ = self.written({"mesh": self.write("a.glb", g.glb())})
        self.assertEqual(out.view(out.json["images"][0]["bufferView"]), picture())
        self.refused(["a.glb", "--out", "my map.png"], "it is an input too")

    def test_what_is_missing_or_no_picture_is_left_out_with_a_warning(self) -> None:
        for uri, cause in (("gone.png", "gone.png"), ("m.obj", "not PNG")):
            g = Gltf()
            g.texture({"uri": uri})
            out, warnings = self.written({"mesh": self.write("a.glb", g.glb())})
            self.assertIn(cause, " ".join(warnings))
            self.assertEqual(
                out.json["materials"][0]["pbrMetallicRoughness"], {"roughnessFactor": 0.25}
            )

    def test_a_texture_that_refers_to_itself_is_left_out(self) -> None:
        g = Gltf()
        g.texture()
        g.json["textures"][0] |= {name: {"index": 0} for name in "abcdefgh"} | {"index": 0}
        self.assertNotIn("textures", self.written({"mesh": self.write("a.glb", g.glb())})[0].json)


class LongRuns(CommandTest):
    def test_one_mesh_of_a_row_shows_each_frame(self) -> None:
        keys = [{"time": 0}, {"time": 50, "translate": [3, 0, 0]}]
        cloth = {
            "grid": {"columns": 2, "rows": 2},
            "pins": [{"vertices": [0, 1, 2, 3], "keys": keys}],
        }
        frames = self.frames(self.scene(cloth, frames=2050), "--out", "o.glb")
        out = Written(self.read("o.glb"))
        animation = out.json["animations"][0]
        samplers = {
            (c["target"]["node"], c["target"]["path"]): animation["samplers"][c["sampler"]]
            for c in animation["channels"]
        }

        def key_at(node: int, path: str, frame: int) -> int:
            times = out.rows(samplers[node, path]["input"])
            return sum(round(60 * time) <= frame for (time,) in times) - 1

        for frame in (1, 199, 200, 201, 1234, 2000, 2050):
            (node,) = (
                n
                for n, path in samplers
                if path == "scale"
                and out.rows(samplers[n, path]["output"])[key_at(n, path, frame)] == (1, 1, 1)
            )
            self.assertEqual(samplers[node, "scale"]["interpolation"], "STEP")
            (primitive,) = out.json["meshes"][out.json["nodes"][node]["mesh"]]["primitives"]
            targets = primitive["targets"]
            self.assertLessEqual(len(targets), 256)
            weights = out.json["accessors"][samplers[node, "weights"]["output"]]["sparse"]
            ones = [
                divmod(at, len(targets))
                for (at,) in struct.iter_unpack("<I", out.view(weights["indices"]["bufferView"]))
            ]
            target = dict(ones)[key_at(node, "weights", frame)]
            self.assert_near(out.rows(targets[target]["POSITION"])[0], frames[frame][0])
