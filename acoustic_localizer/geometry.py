"""Where the microphones are, and which channels carry them."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from .errors import InputError

THIN = 0.03  # an array this thin, as a share of its length, cannot measure along that axis
ROOM_SCALE = 1.0  # metres of aperture beyond which microphones count as spread round a room


@dataclass(frozen=True, eq=False)
class MicrophoneArray:
    """Microphone positions in metres: x forward, y left, z up."""

    positions: np.ndarray  # (microphones, 3)
    channels: tuple[int, ...] | None = None  # the stream channel of each microphone
    facing: np.ndarray | None = None  # the side on which a flat or line array's sources are, if stated
    room: np.ndarray | None = None  # (2, 3): opposite corners of the box in which to search for positions

    def __post_init__(self) -> None:
        object.__setattr__(self, "positions", np.array(self.positions, dtype=float))

    @classmethod
    def load(cls, name: "str | PathLike[str]") -> "MicrophoneArray":
        content: dict[str, Any] = yaml.safe_load(Path(name).read_bytes())
        return cls(content.pop("microphones"), **content)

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
        """Orthonormal rows along which the array extends: one for a line, two if flat, three if solid."""
        _, extents, axes = np.linalg.svd(self.positions - self.centre, full_matrices=False)
        return axes[extents > THIN * extents[0]]

    @cached_property
    def front(self) -> np.ndarray:
        """The unit vector, square to the array, toward its sources; zero for a solid array."""
        if len(self.axes) == 3:
            return np.zeros(3)
        up, forward = np.eye(3)[[2, 0]]
        for side in [np.asarray(self.facing)] if self.facing is not None else [up, forward][2 - len(self.axes) :]:
            square = side - self.axes.T @ (self.axes @ side)
            if np.linalg.norm(square) > 0.1 * np.linalg.norm(side):
                return square / np.linalg.norm(square)
        raise InputError("say with `facing` on which side of the array its sources are")

    @cached_property
    def box(self) -> np.ndarray | None:
        """(2, 3): the corners within which positions are searched, or None where only directions are."""
        if self.room is not None:
            return np.sort(np.asarray(self.room, dtype=float), axis=0)
        if self.aperture > ROOM_SCALE and len(self.axes) == 3:
            return np.array([self.positions.min(axis=0), self.positions.max(axis=0)])
        return None

    def channels_in(self, width: int) -> tuple[int, ...]:
        """The channel of each microphone in a stream of `width` channels."""
        if self.channels is not None and width > max(self.channels):
            return tuple(self.channels)
        if width == len(self):
            return tuple(range(width))
        raise InputError(f"the audio has {width} channels, but the array has {len(self)} microphones")

    def select(self, samples: np.ndarray) -> np.ndarray:
        """(frames, stream channels) to (frames, microphones)."""
        return samples[:, self.channels_in(samples.shape[1])]
