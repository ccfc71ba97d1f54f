"""Arrays and keywords, in and out."""

import inspect
from dataclasses import fields

import numpy as np
import pytest

import twill
from twill import _core


def test_defaults_are_the_librarys(cloth):
    made = {}
    _core.fabric_defaults(made, 56)
    assert twill.Fabric._from_c(made) == twill.Fabric()
    assert made.keys() == {field.name for field in fields(twill.Fabric)}
    sheet = twill.grid(3, 3)
    bare = {
        "positions": sheet.positions,
        "vertex_count": 9,
        "triangles": sheet.triangles,
        "triangle_count": 8,
    }
    theirs = object.__new__(twill.Pattern)._take(_core.pattern_create(bare))
    assert twill.Pattern(sheet.positions, sheet.triangles).to_bytes() == theirs.to_bytes()
    assert cloth.settings.keys() == twill.ClothSettings.__annotations__.keys()


def forms(array):
    wide = np.zeros((2 * len(array), 7), array.dtype)
    wide[::2, 1::2] = array
    unaligned = np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)
    big = np.float64 if array.dtype.kind == "f" else np.int64
    return [
        array.tolist(),
        array.astype(big),
        np.asfortranarray(array),
        wide[::2, 1::2],
        array[::-1].copy()[::-1],
        unaligned,
        array.astype(array.dtype.newbyteorder()),
    ]


def test_any_form_of_an_array_gives_the_same_bits(cloth):
    sheet = twill.grid(5, 5, u=(0.3, 0.1, 0))
    wanted = twill.Pattern(sheet.positions, sheet.triangles).to_bytes()
    for points, triangles in zip(forms(sheet.positions), forms(sheet.triangles), strict=True):
        assert twill.Pattern(points, triangles).to_bytes() == wanted
        cloth.velocities = np.zeros((25, 3))
        cloth.velocities = points
        assert np.array_equal(cloth.velocities, sheet.positions)


def test_an_output_is_written_in_place(cloth):
    buffer = np.full((25, 8), 7, np.float32)
    rows = buffer[:, 2:5]
    assert cloth.get_positions(out=rows) is rows
    assert np.array_equal(buffer[:, 2:5], cloth.positions)
    assert (buffer[:, :2] == 7).all() and (buffer[:, 5:] == 7).all()


def read_only():
    array = np.zeros((25, 3), np.float32)
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        (np.zeros((25, 3)), "float32 array, not float64"),
        ([[0.0] * 3] * 25, "float32 array, not list"),
        (np.zeros((24, 3), np.float32), r"shape \(24, 3\)"),
        (np.zeros((3, 25), np.float32).T, "in place"),
        (np.zeros((25, 3), np.float32)[::-1], "in place"),
        (read_only(), "read-only"),
    ],
)
def test_an_output_that_cannot_be_written_in_place_is_refused(cloth, out, cause):
    with pytest.raises(twill.TwillError, match=cause):
        cloth.get_positions(out=out)
    assert not np.any(out)


def test_a_write_to_a_copy_is_not_lost_in_silence(cloth):
    with pytest.raises(ValueError, match="read-only"):
        cloth.positions[0] = 1
    with pytest.raises(AttributeError):
        cloth.quality = "stiff"


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda c: c.pin([25]), ValueError, "25"),
        (lambda c: c.pin([-1]), ValueError, "holds -1"),
        (lambda c: c.pin([2**32]), ValueError, "holds 4294967296"),
        (lambda c: c.pin([1.5]), ValueError, "holds 1.5"),
        (lambda c: c.pin([True, False]), ValueError, r"needs \(25,\)"),
        (lambda c: c.pin("top"), TypeError, "must hold numbers"),
        (lambda c: c.move_pins([0, 1], [[0, 0, 0]]), ValueError, r"needs \(2, 3\)"),
        (lambda c: c.set_forces([[0, 0, 0], [0]]), ValueError, "forces is not an array"),
        (lambda c: c.set_forces(np.full((25, 3), np.nan)), ValueError, "forces"),
        (lambda c: c.set_masses([0, 1], [1, 2, 3]), ValueError, "masses has the shape"),
        (lambda c: c.configure(qualty="fast"), TypeError, "qualty"),
        (lambda c: c.configure(quality="best"), ValueError, "'fast', 'default'.*it is 'best'"),
        (lambda c: c.configure(substeps=-1), ValueError, "substeps is -1"),
        (lambda c: c.configure(substeps=2.5), TypeError, "substeps must be a whole number"),
        (lambda c: c.configure(sleep="no"), TypeError, "sleep must be True or False"),
        (lambda c: c.configure(wind=(1, 2)), ValueError, "wind has 2 numbers"),
        (lambda c: c.configure(sleep=True, linear_inertia=2), ValueError, "linear_inertia"),
        (lambda c: c.world.step(float("nan")), ValueError, "dt"),
        (lambda c: c.world.restore(b"not a snapshot"), twill.DataError, "snapshot"),
        (lambda c: c.world.add_cloth(twill.grid()), TypeError, "must be a Pattern"),
        (lambda c: c.world.add_collider("sphere", radius=-1), ValueError, "radius"),
        (lambda c: c.world.add_collider("mesh", vertex_count=9), TypeError, "vertex_count"),
        (lambda c: twill.World(threads=65), twill.TwillError, "threads"),
        (lambda c: twill.Fabric.preset("tweed"), ValueError, "tweed"),
        (
            lambda c: twill.Pattern(twill.grid(), fabric=twill.Fabric(density=-1)),
            ValueError,
            "density",
        ),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(world, cloth, call, kind, cause):
    before = world.snapshot()
    with pytest.raises(kind, match=cause) as caught:
        call(cloth)
    assert isinstance(caught.value, twill.TwillError)
    assert world.snapshot() == before


def test_numpy_scalars_serve_as_settings(cloth):
    cloth.configure(
        substeps=np.int64(3), sleep=np.True_, linear_damping=np.float32(2), wind=np.arange(3)
    )
    wanted = {"substeps": 3, "sleep": True, "linear_damping": 2, "wind": (0, 1, 2)}
    assert cloth.settings.items() >= wanted.items()


def test_all_that_is_public_is_documented():
    for name in twill.__all__:
        thing = getattr(twill, name)
        if inspect.isclass(thing) or inspect.isfunction(thing):
            assert thing.__doc__, name
        for member, value in vars(thing).items() if inspect.isclass(thing) else ():
            assert member.startswith("_") or not inspect.isfunction(value) or value.__doc__, (
                f"{name}.{member}"
            )
