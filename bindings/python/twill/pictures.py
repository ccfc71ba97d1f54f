"""Pictures and films of a scene, from the command's renderer."""

import base64
import io
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from . import _core
from ._convert import filled, known, maybe_floats, octets
from .errors import ArgumentError

if TYPE_CHECKING:
    from .scene import Scene

STILL_WIDTH = 960
FILM_WIDTH = 480
_FILM_FPS = 30  # browsers slow a GIF down if it asks for more than 50
_PALETTE_PICTURES = 5


class View(TypedDict, total=False):
    """Keywords of `draw` and `gif`. Each defaults to the scene's `view`.

    Attributes:
        width, height: pixels [960 x 720; a film 480 x 360].
        azimuth, elevation: degrees [35, 20].
        follow: the camera travels with the first cloth [False].
        box: two corners in m, to frame that and so keep the camera still [all that is shown].
    """

    width: int
    height: int
    azimuth: float
    elevation: float
    follow: bool
    box: ArrayLike


class Gif(bytes):
    """The bytes of a GIF file, which plays in a notebook."""

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        data = base64.b64encode(self).decode()
        return {"text/html": f'<img src="data:image/gif;base64,{data}" alt="A film of the scene">'}

    def __repr__(self) -> str:
        return f"<twill.Gif of {len(self)} bytes>"


class _Camera:
    def __init__(self, scene: "Scene", view: View, usual_width: int, still: bool) -> None:
        known(view, View)
        chosen = filled(_core.scene_get_view, scene._root)
        if view.keys() & {"width", "height"}:
            chosen |= {"width": None, "height": None}
        else:
            chosen |= {side: chosen[side] or None for side in ("width", "height")}
        chosen |= view
        box = maybe_floats("box", chosen.pop("box", None), 2, 3)
        if chosen["width"] is None:
            chosen["width"] = usual_width if chosen["height"] is None else chosen["height"] * 4 // 3
        if chosen["height"] is None:
            chosen["height"] = chosen["width"] * 3 // 4
        self.handle = _core.picture_create(scene._root, chosen, still)
        self.shape = chosen["height"], chosen["width"], 3
        try:
            if box is not None:
                _core.picture_frame(self.handle, box)
        except ArgumentError:
            self.close()
            raise

    def draw(self) -> NDArray[np.uint8]:
        pixels = np.empty(self.shape, np.uint8)
        _core.picture_draw(self.handle, pixels)
        return pixels

    def close(self) -> None:
        self.handle.destroy()


def still(scene: "Scene", view: View, usual_width: int = STILL_WIDTH) -> NDArray[np.uint8]:
    with closing(_Camera(scene, view, usual_width, still=True)) as camera:
        return camera.draw()


def png(pixels: NDArray[np.uint8]) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def film(scene: "Scene", path: str | os.PathLike[str] | None, frames: int, view: View) -> Gif:
    """The camera must frame every pose, so the poses wait as snapshots until the last is known."""
    if frames < 0:
        raise ArgumentError(f"frames is {frames}; it must not be negative")
    if path is not None and Path(path).suffix.lower() != ".gif":
        raise ArgumentError(f"{os.fspath(path)}: a film's name must end in .gif")
    stride = max(1, int(scene.fps / _FILM_FPS + 0.5))
    with (
        closing(_Camera(scene, view, FILM_WIDTH, still=False)) as camera,
        _replacing(path) as write,
    ):
        poses: list[bytes] = []
        for _ in range(frames // stride + 1):
            scene.step(stride if poses else 0)
            _core.picture_watch(camera.handle)
            poses.append(scene.snapshot())
        scene.step(frames % stride)
        end = scene.snapshot()

        def draw(pose: bytes) -> NDArray[np.uint8]:
            _core.world_restore(scene._world, *octets(pose))
            return camera.draw()

        try:
            samples = [draw(pose) for pose in poses[:: len(poses) // _PALETTE_PICTURES + 1]]
            palette = Image.fromarray(np.concatenate(samples)).quantize(
                255, Image.Quantize.MAXCOVERAGE
            )
            images = [
                Image.fromarray(draw(pose)).quantize(palette=palette, dither=Image.Dither.NONE)
                for pose in poses
            ]
        finally:
            _core.world_restore(scene._world, *octets(end))
        # In hundredths of a second, rounded so that the error does not add up.
        ticks = np.diff(np.round(np.arange(len(poses) + 1) * 100 * stride / scene.fps))
        delays = (10 * ticks.clip(2, 65535)).astype(int).tolist()
        file = io.BytesIO()
        images[0].save(
            file,
            "GIF",
            save_all=True,
            append_images=images[1:],
            duration=delays if images[1:] else delays[0],
            loop=0,
        )
        write(file.getvalue())
    return Gif(file.getvalue())


@contextmanager
def _replacing(path: str | os.PathLike[str] | None) -> Iterator[Callable[[bytes], object]]:
    """A wrong path costs no run, and a run that fails leaves an earlier file whole."""
    if path is None:
        yield lambda _: None
        return
    with tempfile.TemporaryDirectory(dir=Path(path).parent, prefix=".twill-") as folder:
        draft = Path(folder, "film")
        yield draft.write_bytes
        draft.replace(path)
