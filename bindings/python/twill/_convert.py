"""Checks and converts what goes to the native module, which trusts every length."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import ArgumentError, ArgumentTypeError, LimitError

Floats: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.uint32]
Buffer: TypeAlias = bytes | bytearray | memoryview
T = TypeVar("T")

NO_MOVE = (0.0, 0.0, 0.0)
NO_TURN = (0.0, 0.0, 0.0, 1.0)
_MOST = 2**32 - 1


def _shaped(name: str, value: ArrayLike, shape: tuple[int | None, ...]) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ArgumentError(f"{name} is not an array: {error}") from None
    if array.dtype.kind not in "biuf":
        raise ArgumentTypeError(f"{name} must hold numbers, not {array.dtype}")
    if array.shape == (0,) and shape[0] in (None, 0):
        return array.reshape(0, *(n or 0 for n in shape[1:]))
    if array.ndim != len(shape) or any(
        n not in (None, given) for n, given in zip(shape, array.shape, strict=True)
    ):
        wanted = str(shape).replace("None", "n")
        raise ArgumentError(f"{name} has the shape {array.shape}; it needs {wanted}")
    if array.size > _MOST:
        raise LimitError(f"{name} has {array.size} numbers, and the limit is {_MOST}")
    return array


def floats(name: str, value: ArrayLike, *shape: int | None) -> Floats:
    """A packed float32 array of that shape, in which None is any length."""
    return np.require(_shaped(name, value, shape), np.float32, ["C", "A"])


def maybe_floats(name: str, value: ArrayLike | None, *shape: int | None) -> Floats | None:
    return None if value is None else floats(name, value, *shape)


def each(name: str, value: ArrayLike, count: int) -> Floats:
    """A float for each of `count` items, from that many or from one."""
    alone = np.isscalar(value) or getattr(value, "ndim", None) == 0
    return floats(name, np.full(count, value) if alone else value, count)


def maybe_each(name: str, value: ArrayLike | None, count: int) -> Floats | None:
    return None if value is None else each(name, value, count)


def indices(name: str, value: ArrayLike, *shape: int | None) -> Indices:
    """A packed uint32 array. Nothing is rounded or wrapped to make it."""
    array = _shaped(name, value, shape)
    if array.dtype.kind == "b":
        raise ArgumentTypeError(f"{name} must hold whole numbers, not a mask")
    wrong = (array < 0) | (array.astype(np.float64) > _MOST) | (array != np.floor(array))
    if wrong.any():
        raise ArgumentError(
            f"{name} holds {array[wrong][0]}; each must be from 0 to {_MOST}, and whole"
        )
    return np.require(array, np.uint32, ["C", "A"])


def vertex_list(name: str, value: ArrayLike, count: int) -> Indices:
    """Vertices, from one, a list of them, or a mask over all `count`."""
    array = np.atleast_1d(value)
    if array.dtype.kind == "b":
        array = np.flatnonzero(_shaped(name, array, (count,)))
    return indices(name, array, None)


def matrices(value: ArrayLike) -> Floats:
    """Matrices that act on columns, as `matrix @ point` does, in the library's order."""
    return np.ascontiguousarray(floats("matrices", value, None, 4, 4).transpose(0, 2, 1))


def transform(translation: ArrayLike, rotation: ArrayLike) -> dict[str, ArrayLike]:
    return {"translation": translation, "rotation": rotation}


def output(name: str, out: Floats | None, rows: int, width: int = 3) -> tuple[Floats, int]:
    """An array that the library can write in place, and its stride."""
    if out is None:
        return np.empty((rows, width), np.float32), 0
    if not isinstance(out, np.ndarray) or out.dtype != np.float32:
        given = getattr(out, "dtype", type(out).__name__)
        raise ArgumentTypeError(
            f"{name} must be a float32 array, not {given}: it is written in place"
        )
    if out.shape != (rows, width):
        raise ArgumentError(f"{name} has the shape {out.shape}; it needs {(rows, width)}")
    if not out.flags.writeable:
        raise ArgumentError(f"{name} is read-only")
    if not out.flags.aligned or out.strides[1] != 4 or out.strides[0] < 4 * width:
        raise ArgumentError(
            f"{name} cannot be written in place: each row must be packed, and follow the last"
        )
    return out, out.strides[0]


def handle_of(name: str, value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise ArgumentTypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    return value._handle  # type: ignore[attr-defined]


def octets(data: Buffer) -> tuple[NDArray[np.uint8], int]:
    array = np.frombuffer(data, np.uint8)
    return array, array.size


def saved(save: Callable[..., None], handle: object) -> bytes:
    """Asks a save function for its size, and then for its bytes."""
    size = np.zeros(1, np.uintp)
    save(handle, None, 0, size)
    buffer = np.empty(size[0], np.uint8)
    save(handle, buffer, buffer.size, size)
    return buffer[: size[0]].tobytes()


def filled(get: Callable[..., None], *arguments: object) -> Any:
    """The struct that a function writes to its last argument, as a dict."""
    members: dict[str, Any] = {}
    get(*arguments, members)
    return members


def rows_of(
    get: Callable[..., None], layout: Any, *arguments: object, sized: bool = True
) -> NDArray[Any]:
    """Asks a function how many structs it has, and then for them. Most take a struct's size."""
    size = [np.dtype(layout).itemsize] if sized else []
    count = np.zeros(1, np.uint32)
    get(*arguments, None, *size, 0, count)
    rows = np.zeros(count[0], layout)
    get(*arguments, rows.view(np.uint8), *size, len(rows), count)
    return rows[: count[0]]


def record(kind: type[T], members: Mapping[str, Any]) -> T:
    """A dataclass, from a struct that has at least its fields."""
    return kind(**{field.name: members[field.name] for field in fields(kind)})  # type: ignore[arg-type]


def listed(item: Callable[[int], T | None]) -> tuple[T, ...]:
    """What a function gives for 0, 1 and so on, until it gives None."""
    items: list[T] = []
    while (found := item(len(items))) is not None:
        items.append(found)
    return tuple(items)


def known(options: Mapping[str, object], keywords: type) -> None:
    """Refuses a key that a TypedDict lacks. A struct has counts and arrays that are not options."""
    for name in options.keys() - keywords.__annotations__.keys():
        raise ArgumentTypeError(f"unexpected keyword argument '{name}'")
