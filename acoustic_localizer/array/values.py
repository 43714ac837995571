"""The values of an array's keys, checked."""

import reprlib
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..config import MAX_MICROPHONES, MAX_PLAYBACK, MIN_MICROPHONES
from ..errors import InputError
from ..yaml_file import check_keys
from .files import MAX_CHANNELS

SEQUENCES = (list, tuple, np.ndarray)


def as_point(value: Any, what: str) -> list[float]:
    """[x, y, z] from two or three finite numbers."""
    items = list(value) if isinstance(value, SEQUENCES) else []
    if len(items) not in (2, 3) or not all(
        isinstance(x, Real) and type(x) is not bool and abs(float(x)) < 1e9 for x in items
    ):
        raise InputError(f"{what} must be [x, y, z] or [x, y] in plain numbers, not {reprlib.repr(value)}")
    return [*map(float, items), 0.0][:3]


def as_table(rows: Any) -> np.ndarray:
    """(microphones, 3) from one row for each microphone."""
    if not isinstance(rows, SEQUENCES):
        raise InputError(f"`microphones` must be a list with one [x, y, z] for each, not {reprlib.repr(rows)}")
    lengths = {len(row) if isinstance(row, SEQUENCES) else 0 for row in rows}
    if lengths and max(lengths) > 3:
        cause = "look transposed, or have" if len(rows) <= 3 else "may have"
        raise InputError(
            f"the positions {cause} decimal commas: a row has {max(lengths)} numbers; "
            "give one [x, y, z] for each microphone, as in [0.032, 0, 0]"
        )
    if not MIN_MICROPHONES <= len(rows) <= MAX_MICROPHONES:
        raise InputError(f"an array has {MIN_MICROPHONES} to {MAX_MICROPHONES} microphones, not {len(rows)}")
    table = np.array([as_point(row, f"microphone {index}") for index, row in enumerate(rows)])
    if len(lengths) > 1:
        raise InputError("some microphones have two coordinates and some three; give z for all or for none")
    return table


def as_numbers(values: Any, count: int, key: str, least: float, most: float) -> np.ndarray:
    items = list(values) if isinstance(values, SEQUENCES) else []
    if len(items) != count or not all(isinstance(x, Real) and least <= float(x) <= most for x in items):
        wanted = "be a number" if count == 1 else f"have a number for each of the {count} microphones,"
        raise InputError(f"`{key}` must {wanted} from {least:g} to {most:g}, not {reprlib.repr(values)}")
    return np.array(items, float)


def as_channels(channels: Any, count: int, width: int | None) -> tuple[int, ...]:
    if not isinstance(channels, (*SEQUENCES, range)) or len(channels) != count:
        raise InputError(f"`channels` must list one for each of the {count} microphones, not {reprlib.repr(channels)}")
    return _distinct(channels, width, "is given to more than one microphone")


def as_playback(channels: Any, microphones: tuple[int, ...], width: int | None) -> tuple[int, ...]:
    """`microphones` are the channels that are taken. A lone number is one channel."""
    channels = [channels] if isinstance(channels, Real) and type(channels) is not bool else channels
    if not isinstance(channels, (*SEQUENCES, range)) or len(channels) > MAX_PLAYBACK:
        raise InputError(f"`playback` must list up to {MAX_PLAYBACK} channels, as in [5], not {reprlib.repr(channels)}")
    every = _distinct([*microphones, *channels], width, "is given twice in `channels` and `playback`")
    return every[len(microphones) :]


def _distinct(channels: Any, width: int | None, if_twice: str) -> tuple[int, ...]:
    for channel in channels:
        if channel not in range(width or MAX_CHANNELS):
            last = f"{width - 1} on this device" if width else MAX_CHANNELS - 1
            raise InputError(f"channels count from 0 to {last}, so there is no channel {reprlib.repr(channel)}")
        if list(channels).count(channel) > 1:
            raise InputError(f"channel {channel} {if_twice}")
    return tuple(map(int, channels))


class Body(NamedTuple):
    """A rigid sphere that carries the microphones."""

    radius: float
    centre: np.ndarray

    @classmethod
    def of(cls, value: Any, scale: float) -> "Body":
        keys = check_keys(value._asdict() if isinstance(value, cls) else value, cls._fields, "`body`")
        radius = as_numbers([keys.get("radius")], 1, "radius", 0.01 / scale, 0.5 / scale)[0]
        return cls(
            float(radius) * scale, np.array(as_point(keys.get("centre", [0, 0, 0]), "the body's `centre`")) * scale
        )
