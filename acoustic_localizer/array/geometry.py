"""Where the microphones are, and which channels carry them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from os import PathLike
from typing import Any

import numpy as np

from ..config import MAX_MICROPHONES
from ..constants import SPEED_OF_SOUND
from ..errors import InputError, unknown
from .files import MAX_CHANNELS, Device, path_of, read_fields
from .responses import Responses
from .values import SEQUENCES, Body, as_channels, as_numbers, as_playback, as_point, as_table

THIN = 0.03  # An array this thin, as a share of its length, cannot measure along that axis.
# Nor does it tell its two sides apart with less than this depth, in metres, summed in squares over its microphones.
# A stated `facing` is believed up to twice that, unless the array is about as deep as it is long.
SHALLOW, STOUT = 0.02, 0.4
ROOM_SCALE = 1.5  # metres of aperture beyond which microphones are spread round a room, or not in metres
NEAREST, WIDEST = 0.001, 30.0  # metres between two microphones
MOST_DELAY = 0.004  # Seconds. A longer one would take a microphone's sound out of its frame.
MOST_GAIN_DB = 20.0  # A microphone further off than this is broken.
ROUND_A_BODY = 1.3  # Delays round a sphere are about so many times those in free air.
APPARENT_STRETCH = 1.15  # The same, for the plane wave that fits best over all directions.
OFF_SURFACE = 0.5  # A microphone may lie this share of a body's radius off its surface, since no head is a sphere.
OFF_CENTRE = 0.35  # A body tells the sides of a line or a plane apart if its centre lies this far from that, in radii.
ASYMMETRY = 0.17  # So do measured responses, if the delays of mirror images differ by this share.
MOST_TILT = 0.5  # This is the cosine of the angle between a board and a horizon that it can hear all round.
UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001}


def _rank(points: np.ndarray) -> int:
    extents = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return int(np.count_nonzero(extents > THIN * extents[0]))


def _front(axes: np.ndarray, facing: np.ndarray | None) -> np.ndarray | None:
    """The unit vector square to a line or a plane, toward `facing` or else up or forward; None if that lies in it."""
    up, forward = np.eye(3)[[2, 0]]
    sides, least = ([up, forward][2 - len(axes) :], 0.25) if facing is None else ([facing], 0.05)
    for side in sides:
        square = side - axes.T @ (axes @ side)
        if np.linalg.norm(square) > least * np.linalg.norm(side):
            return square / np.linalg.norm(square)
    return None


@dataclass(frozen=True, eq=False)
class MicrophoneArray:
    """Microphone positions in metres: x forward, y left, z up. Lists serve as well as arrays."""

    positions: np.ndarray  # (microphones, 3)
    channels: tuple[int, ...] | None = None  # the stream channel of each microphone
    facing: np.ndarray | None = None  # the side on which a flat or line array's sources are, if stated
    room: np.ndarray | None = None  # (2, 3): opposite corners of the box in which to search for positions
    device: Device | None = None
    units: str | None = None  # of `positions` and `room` as given; "m" from then on
    speed_of_sound: float = SPEED_OF_SOUND  # metres a second
    delays: np.ndarray | None = None  # (microphones,): seconds by which each one's signal comes late
    gains_db: np.ndarray | None = None  # (microphones,): by which each one is too sensitive
    body: Body | None = None
    responses: Responses | None = None  # given as the path of a SOFA file, whose receivers are the microphones
    playback: tuple[int, ...] = ()  # the stream channels that carry what the robot itself plays

    def __post_init__(self) -> None:
        store = partial(object.__setattr__, self)
        if self.units is not None and str(self.units) not in UNITS:
            raise unknown("units", self.units, UNITS)
        scale = UNITS[self.units or "m"]
        store("device", Device.of(self.device))
        store("positions", as_table(self.positions) * scale)
        width = self.device.channels if self.device else None
        if self.channels is not None:
            store("channels", as_channels(self.channels, len(self), width))
        store("playback", as_playback(() if self.playback is None else self.playback, self.channels or (), width))
        if self.playback and self.channels is None:
            others = [channel for channel in range(len(self) + len(self.playback)) if channel not in self.playback]
            store("channels", as_channels(others[: len(self)], len(self), width))
        if self.facing is not None:
            store("facing", np.array(as_point(self.facing, "`facing`")))
        if self.room is not None:
            if not isinstance(self.room, SEQUENCES) or len(self.room) != 2:
                raise InputError("`room` must be two opposite corners, such as [[0, 0, 0], [5, 4, 2.5]]")
            store("room", np.sort([as_point(corner, "a corner of `room`") for corner in self.room], axis=0) * scale)
        store("speed_of_sound", float(as_numbers([self.speed_of_sound], 1, "speed_of_sound", 100, 10_000)[0]))
        for key, most in ("delays", MOST_DELAY), ("gains_db", MOST_GAIN_DB):
            if getattr(self, key) is not None:
                store(key, as_numbers(getattr(self, key), len(self), key, -most, most))
        if self.responses is not None:
            self._check_room_for_responses()
            store("responses", Responses.of(self.responses, self.positions))
        if self.body is not None:
            store("body", Body.of(self.body, scale))
            self._check_body()
        self._check_layout()
        self._check_size()
        store("units", "m")

    def _check_layout(self) -> None:
        table = self.positions
        if len(self) == 3 and self.facing is None and self.units is None and table[:, 2].any() and not table[2].any():
            raise InputError("the positions look transposed, as rows of x, y and z; if they are right, add `units: m`")
        if self.aperture and self.aperture < 2 * NEAREST:
            raise InputError(f"the array is only {self.aperture * 1000:.2g} mm across; check `units`")
        for first, second in np.argwhere(np.triu(self.distances < NEAREST, 1)):
            raise InputError(f"microphones {first} and {second} are both at {table[first].round(4).tolist()}")

    def _check_room_for_responses(self) -> None:
        if self.body is not None:
            raise InputError("give `body` or `responses`, not both: measured responses take the sphere's place")
        if self.room is not None or self.aperture > ROOM_SCALE:
            raise InputError("`responses` are for a head, not for microphones round a room; check `units` and `room`")

    def _check_body(self) -> None:
        assert self.body
        reaches = np.linalg.norm(self.positions - self.body.centre, axis=1)
        for index in np.flatnonzero(np.abs(reaches / self.body.radius - 1) > OFF_SURFACE):
            raise InputError(
                f"microphone {index} is {reaches[index]:.3g} m from the body's centre, so it is not in the surface of "
                f"a sphere of radius {self.body.radius:.3g} m; check `radius` and `centre`"
            )

    def _check_size(self) -> None:
        if self.aperture > WIDEST or (self.aperture > ROOM_SCALE and not self._is_plainly_metres()):
            guess = "`units: cm` or `units: mm`" if self.aperture > 15 else "`units: cm`"
            otherwise = (
                "" if self.aperture > WIDEST else "; if they are metres, add `units: m`, and `room` for positions"
            )
            raise InputError(
                f"the array would be {self.aperture:.3g} m across, so its coordinates look like centimetres or "
                f"millimetres: add {guess}{otherwise}"
            )
        if self.room is not None:
            sides = np.sort(self.room[1] - self.room[0])
            if sides[1] < 0.1 or sides[2] > WIDEST:
                size = " x ".join(f"{side:g}" for side in self.room[1] - self.room[0])
                raise InputError(f"`room` must be 0.1 to {WIDEST:g} m long and wide, not {size} m")

    def _is_plainly_metres(self) -> bool:
        """Whether it says so, or else stands as microphones in a room do and as a board in centimetres does not."""
        if self.units is not None or self.room is not None:
            return True
        low, high = self.positions.min(axis=0), self.positions.max(axis=0)
        extent = high - low
        below_a_ceiling = low[2] >= 0 and high[2] <= 4 and extent[2] < 0.8 * extent[:2].max()
        from_floor_or_corner = low[2] > 0 or low[:2].min() >= 0
        return bool(len(self.axes) == 3 and below_a_ceiling and from_floor_or_corner)

    @classmethod
    def load(cls, name: "str | PathLike[str]") -> "MicrophoneArray":
        """A preset by its name, an array file, or an ODAS `.cfg` file."""
        path = path_of(name)
        try:
            array = cls(**read_fields(path))
            array = array._with_odas_direction() if path.suffix.lower() == ".cfg" else array
            _ = array.front if array.box is None else None  # a file must settle the side
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        return array

    def _with_odas_direction(self) -> "MicrophoneArray":
        """ODAS's stock `direction` is up, whatever the array. It is no side for a line or an upright board."""
        sides = [(each, _front(self.axes, each)) for each in (self.facing, None) if len(self.axes) < 3]
        for facing, front in sides:
            if front is not None and (len(self.axes) == 2 or abs(front[2]) < 0.9):
                return self if facing is not None else replace(self, facing=None)
        if sides and self.box is None:
            example = tuple(np.eye(3)[np.linalg.norm(self.axes[:, :2], axis=0).argmin()].tolist())
            raise InputError(
                "the array cannot tell its sides apart: point every microphone's `direction` toward the sources, as "
                f"in `direction = {example};`"
            )
        return self

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def centre(self) -> np.ndarray:
        return self.positions.mean(axis=0)

    @cached_property
    def distances(self) -> np.ndarray:
        """(microphones, microphones), metres."""
        return np.linalg.norm(self.positions[:, None] - self.positions, axis=2)

    @cached_property
    def aperture(self) -> float:
        return float(self.distances.max())

    @cached_property
    def axes(self) -> np.ndarray:
        """Orthonormal rows along which the array measures: one for a line, two if flat, three if solid.

        An array that is nearly flat counts as flat. Its depth still shapes the steering, but not the choice of side.
        """
        _, extents, axes = np.linalg.svd(self.positions - self.centre, full_matrices=False)
        rank = _rank(self.positions)
        least = min(
            SHALLOW * (1 + (self.facing is not None)) * self.speed_of_sound / SPEED_OF_SOUND, STOUT * extents[0]
        )
        while rank > 1 and extents[rank - 1] < least and _front(axes[: rank - 1], self.facing) is not None:
            rank -= 1
        if rank < 3 and self.facing is None and (aside := self._told_by_the_body(axes[:rank])) is not None:
            return np.vstack([axes[:rank], aside])
        plane = self.responses.plane if self.responses and rank == 2 else None
        # A tilted board's front would leave out half of a measured horizon, so the horizon's own plane is searched.
        return plane if plane is not None and abs(np.linalg.det(plane @ axes[:2].T)) > MOST_TILT else axes[:rank]

    def _told_by_the_body(self, axes: np.ndarray) -> np.ndarray | None:
        """A unit vector square to `axes`, along which the body makes the delays of mirror images differ.

        Colours alone, such as those by which a dummy's ears tell front from back, do not survive a room's echoes.
        """
        if self.body and np.ptp(self.positions @ axes[-1]) > self.body.radius:  # A narrower patch is as good as flat.
            aside = (self.centre - self.body.centre) @ (np.eye(3) - axes.T @ axes)
            return aside / length if (length := np.linalg.norm(aside)) > OFF_CENTRE * self.body.radius else None
        if self.responses and len(self) > len(axes) + 1:  # Each axis takes a delay of its own.
            sides = [side for each in np.eye(3) if (side := _front(axes, each)) is not None]
            aside = max(sides, key=self.responses.asymmetry)
            return aside if self.responses.asymmetry(aside) > ASYMMETRY else None
        return None

    @property
    def on_a_body(self) -> bool:
        return self.body is not None or self.responses is not None

    @cached_property
    def apparent(self) -> np.ndarray | None:
        """(microphones, 3): where measured responses put the microphones, less the way round a usual head."""
        if not self.responses:
            return None
        stretch = np.linalg.norm(self.responses.offsets) / np.linalg.norm(self.positions - self.centre)
        return self.centre + self.responses.offsets / np.clip(stretch, 1, APPARENT_STRETCH)

    def appearing_at(self, apparent: Any) -> "MicrophoneArray":
        """A copy whose delays are judged as with the responses that gave `apparent`, but which does not need them."""
        return self._variant(apparent=as_table(apparent).reshape(self.positions.shape))

    @property
    def is_compact(self) -> bool:
        """Whether one wavefront crosses all the microphones clearly enough for their delays to be checked.

        One microphone far from a huddle of the rest is checked too, since that is how a slipped decimal point looks.
        """
        huddled = len(self) > 3 and np.sort(self.distances, axis=1)[:, -2].min() < self.aperture / 4
        return bool(self.room is None and (self.aperture <= ROOM_SCALE or huddled))

    @cached_property
    def spreads(self) -> np.ndarray:
        """The standard deviation of the positions along each of `axes`, or what it is worth on a body."""
        spreads = (self.positions @ self.axes.T).std(axis=0)
        radius = self.body.radius if self.body else self.aperture / 2
        return np.maximum(ROUND_A_BODY * spreads, 0.1 * radius) if self.on_a_body else spreads

    @cached_property
    def projection(self) -> np.ndarray:
        """(3, 3): projects a direction onto `axes`, which leaves what the array can measure of it."""
        return self.axes.T @ self.axes

    @cached_property
    def front(self) -> np.ndarray:
        """The unit vector, square to the array, toward its sources; zero for a solid array."""
        if len(self.axes) == 3:
            return np.zeros(3)
        if (front := _front(self.axes, self.facing)) is not None:
            return front
        example = np.eye(3, dtype=int)[np.linalg.norm(self.axes, axis=0).argmin()].tolist()
        raise InputError(
            f"the array cannot tell its sides apart: point `facing` toward the sources, as in `facing: {example}`"
        )

    @cached_property
    def box(self) -> np.ndarray | None:
        """(2, 3): the corners within which positions are searched, or None where only directions are."""
        if self.room is not None:
            return self.room
        if self.aperture > ROOM_SCALE and len(self.axes) == 3:
            return np.array([self.positions.min(axis=0), self.positions.max(axis=0)])
        return None

    def channels_in(self, width: int) -> tuple[int, ...]:
        """The channel of each microphone in the whole stream, or in one that holds the microphones' channels alone."""
        channels, whole = self.channels or tuple(range(len(self))), self.device.channels if self.device else None
        if width == len(self):
            return channels if max(channels) < width else tuple(map(sorted(channels).index, channels))
        widest = MAX_MICROPHONES * 2 if max(channels) < MAX_MICROPHONES * 2 else MAX_CHANNELS
        if self.channels and (width == whole if whole else max(channels) < width <= widest):
            for channel in self.playback:
                if channel >= width:
                    raise InputError(
                        f"the audio has {width} channels, counted from 0, so `playback` cannot be {channel}"
                    )
            return channels
        found = f"the audio has {width} channel{'s' * (width != 1)}"
        if width > widest:
            raise InputError(f"{found}, so it looks transposed: samples must be (frames, channels)")
        if self.channels and whole != len(self):
            stream = f"all {whole} of its device" if whole else f"at least {max(channels) + 1}"
            raise InputError(f"{found}, but the array needs {stream}, or its {len(self)} microphones alone")
        advice = "; say with `channels` which they are" if width > len(self) and not whole else ""
        raise InputError(f"{found}, but the array has {len(self)} microphones{advice}")

    def playback_in(self, width: int) -> tuple[int, ...]:
        """A stream of the microphones alone has none."""
        return self.playback if width > len(self) else ()

    def on_channels(self, channels: Sequence[int]) -> "MicrophoneArray":
        """The same array wired otherwise. A channel that a microphone takes is playback no longer."""
        playback = tuple(channel for channel in self.playback if channel not in channels)
        return replace(self, channels=tuple(channels), playback=playback)

    def keeps_shape(self, microphones: Sequence[int]) -> bool:
        """Whether these microphones by themselves tell apart all the directions that the whole array does."""
        rank = _rank(self.positions @ self.axes.T)
        return len(microphones) > 1 and _rank(self.positions[list(microphones)] @ self.axes.T) == rank

    def subset(self, microphones: Sequence[int]) -> "MicrophoneArray":
        each = {key: getattr(self, key) for key in ("positions", "apparent", "delays", "gains_db")}
        chosen = {key: values[list(microphones)] for key, values in each.items() if values is not None}
        return self._variant(
            channels=None, playback=(), responses=self.responses and self.responses.subset(list(microphones)), **chosen
        )

    @cached_property
    def in_air(self) -> "MicrophoneArray":
        """The array that has the same delays at the usual speed of sound, which is what the method assumes."""
        scale = SPEED_OF_SOUND / self.speed_of_sound
        box = None if self.box is None else scale * self.box
        body = self.body and Body(scale * self.body.radius, scale * self.body.centre)
        positions = scale * self.positions if self.apparent is None else self.apparent
        return self._variant(positions=positions, box=box, body=body, speed_of_sound=SPEED_OF_SOUND)

    def equalizer(self, frequencies: np.ndarray) -> np.ndarray | None:
        """(microphones, frequencies): the factors that undo `delays` and `gains_db`, if there are any."""
        if self.delays is None and self.gains_db is None:
            return None
        delays, gains = (np.zeros(len(self)) if each is None else each for each in (self.delays, self.gains_db))
        return (10 ** (-gains[:, None] / 20) * np.exp(2j * np.pi * delays[:, None] * frequencies)).astype(np.complex64)

    def _variant(self, **changes: Any) -> "MicrophoneArray":
        """A copy that keeps this array's axes, side and room, whatever its own positions would suggest."""
        variant, kept = (
            object.__new__(MicrophoneArray),
            [spec.name for spec in fields(self)] + ["axes", "box", "apparent"],
        )
        vars(variant).update({name: getattr(self, name) for name in kept} | changes)
        return variant
