"""From a block of frames to each source's spectra: dereverberation, masks guided by the tracks, and beamformers."""

import math
from collections import deque
from copy import deepcopy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..array.geometry import MicrophoneArray
from ..constants import Tuned
from ..dsp.matrices import hermitian, mean_power, smoothed
from ..dsp.noise import FLOOR_BIAS, TINY
from .basis import Basis
from .beamformer import LOUD, MEMORY, Beamformer, Covariance
from .dereverberation import TAPS, Dereverberation

FLOOR_BLOCKS: Tuned[int] = 8  # The quietest of so many blocks is the noise floor.
ROOM_MEMORY: Tuned[float] = 20.0  # Seconds for which a room's reverberation stays as it was,
ROOM_TURN: Tuned[float] = 0.3  # unless the array turns by so many radians or travels so many metres.
MOVED: Tuned[float] = 0.06  # A source is steered at anew once its point is this far from the last.
STALE: Tuned[float] = 5.0  # A change of phase of 1 / STALE radians across the array outdates a covariance.
LEAST_GAIN: Tuned[float] = 0.5  # The mask is a post-filter down to this gain.


class Cue(NamedTuple):
    """What a track says of a block."""

    place: np.ndarray  # a direction in the array's frame, or a position in a room
    activity: np.ndarray  # (frames,)


class Block:
    """Frames in the basis. They are dereverberated only if somebody listens."""

    def __init__(self, frames: np.ndarray, floor: np.ndarray, dereverberation: Dereverberation) -> None:
        self._heard, self._floor, self._dereverberation = frames, floor, dereverberation
        self.is_dry = False

    @cached_property
    def dry(self) -> np.ndarray:
        self.is_dry = True
        return self._dereverberation(self._heard)

    @cached_property
    def statistics(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The frames, their adjoint, and each bin's weight as interference: floor / (floor + power / LOUD)."""
        frames = self.dry if self.is_dry else self._heard[:, :, TAPS:]
        quietness = self._floor / (self._floor + mean_power(frames) / LOUD)
        return frames, np.ascontiguousarray(hermitian(frames)), quietness


class Unmixer:
    def __init__(self, array: MicrophoneArray, frequencies: np.ndarray) -> None:
        self._basis = Basis(array, frequencies)
        shape = self._basis.shares.shape
        self._dereverberation, self._everything = Dereverberation(self._basis.shares), Covariance(*shape)
        self._levels: deque[np.ndarray] = deque(maxlen=FLOOR_BLOCKS)
        self._past = np.zeros((*shape, TAPS), np.complex64)
        self._block: Block | None = None
        self._sources: dict[int, tuple[Beamformer, np.ndarray]] = {}  # Each has the point that it is steered at.
        self._kept: np.ndarray | float = 1.0  # Covariances keep this share through the block.

    def advance(self, spectra: np.ndarray, seconds: float, moved: float) -> None:
        """Take the next (frames, microphones, bins), over which the array moved by so many radians and metres."""
        if self._block:  # A source that is found in the latest block starts from what came before it.
            self._everything.fade(self._kept)
            self._everything.add(*self._block.statistics)
        if moved or (self._block and self._block.is_dry):
            self._dereverberation.forget(-math.expm1(-seconds / ROOM_MEMORY - moved / ROOM_TURN))
        self._kept = math.exp(-seconds / MEMORY) * (self._coherence(moved) if moved else 1)
        frames = np.concatenate([self._past, heard := self._basis.project(spectra)], axis=2)
        self._levels.append(smoothed(mean_power(heard.reshape(len(heard), -1, 1))[:, 0]))
        floor = FLOOR_BIAS * np.minimum.reduce(self._levels)[:, None] + np.float32(TINY)
        self._block, self._past = Block(frames, floor, self._dereverberation), frames[:, :, -TAPS:]

    def separate(self, cues: dict[int, Cue]) -> dict[int, np.ndarray]:
        """(bins, frames) of the latest block for each source. They share each bin by their odds."""
        if not (cues and self._block):
            return {}
        frames, beamformers = self._block.dry, {id: self._steered(id, cue.place) for id, cue in cues.items()}
        odds = {id: beamformers[id].odds(frames, cue.activity) for id, cue in cues.items()}
        total, spectra = 1 + sum(odds.values()), {}
        for id, beamformer in beamformers.items():
            mask, (_, adjoint, quietness) = odds[id] / total, self._block.statistics
            beamformer.own.fade(self._kept)
            beamformer.interference.fade(self._kept)
            beamformer.learn(frames, adjoint, mask, quietness)
            spectra[id] = beamformer(frames) * np.maximum(mask, LEAST_GAIN)
        return spectra

    def drop(self, id: int) -> None:
        self._sources.pop(id, None)

    def _coherence(self, shift: float) -> np.ndarray:
        """(bins,): how much of a covariance still holds once its sources have shifted by so much."""
        return np.exp(-np.minimum(np.square(np.float32(STALE * shift) * self._basis.phase_rates), 3))

    def _steered(self, id: int, place: np.ndarray) -> Beamformer:
        point = self._basis.point(place)
        if id not in self._sources:
            steering = self._basis.toward(point)
            self._sources[id] = Beamformer(deepcopy(self._everything), self._basis.shares, steering), point
        beamformer, before = self._sources[id]
        if (shift := math.dist(point, before)) > MOVED:
            beamformer.steering, self._sources[id] = self._basis.toward(point), (beamformer, point)
            beamformer.unsettle(self._coherence(shift))
        return beamformer
