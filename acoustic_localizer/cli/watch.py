"""Warnings that bearings may be wrong, each given once."""

import numpy as np

from ..calibration.health import ChannelHealth
from ..calibration.monitor import GeometryMonitor
from .inputs import Input, warn

GRACE = 2.0  # seconds


class Watch:
    """Give it each block, with the health of a localizer that has just heard that block."""

    def __init__(self, audio: Input) -> None:
        self._audio, self._heard = audio, False
        self._channels = audio.array.channels_in(audio.channels)
        self._monitor = GeometryMonitor(audio.array, audio.sample_rate)
        self._said: set[str | None] = {None}

    def push(self, samples: np.ndarray, health: ChannelHealth) -> None:
        if not health.faults:
            self._monitor.push(samples)
        faults = [f"channel {self._channels[index]} is {fault}" for index, fault in health.faults.items()]
        if len(faults) == len(self._channels):  # digital silence, which recordings often begin with
            faults = ["every microphone is silent"] if self._audio.seconds > GRACE and not self._heard else []
        else:
            self._heard = True
        for text in self._monitor.problem, *faults:
            if text not in self._said:
                self._said.add(text)
                warn(f"warning: {text}")
