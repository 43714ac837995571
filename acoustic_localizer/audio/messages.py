"""From audio messages to timed blocks, for topics and bags alike. Messages are duck-typed."""

import re
from typing import Any

import numpy as np

from ..errors import InputError
from .block import AudioBlock
from .clock import ArrivalClock, OverlapChecker, StampChecker
from .pcm import StreamFormat, decode_typed

UNBROKEN = 0.0795  # Seconds of audio that make two ticks. No source is found in less.
PATIENCE = 1.0  # So many seconds of audio in shorter pieces are a fault.


class Choppy(InputError):
    """So many messages are lost that those between are of no use."""


def is_voice(topic: str) -> bool:
    """Whether the localizer itself publishes a voice on this topic, which is then no microphone's."""
    return bool(re.search(r"/(target_audio(_stamped)?|humans/voices/\w+/audio)$", topic))


def decoded(message: Any, format: StreamFormat | None) -> tuple[np.ndarray, StreamFormat] | None:
    """A message's samples and their format, unless it needs a `format` and has none."""
    if hasattr(audio := getattr(message, "audio", message), "info"):
        return decode_typed(audio)
    return (format.decode(audio.data), format) if format else None


class MessageReader:
    """Takes the messages of either package named audio_common_msgs. Those of ros-drivers need `format` set."""

    def __init__(self, format: StreamFormat | None = None) -> None:
        self.format = format
        self._stamps, self._arrivals = StampChecker(), ArrivalClock()
        self._overlaps = OverlapChecker()
        self._last: StreamFormat | None = None
        self._unbroken = self._broken = 0.0  # seconds of audio since the last gap, and since a piece was long enough
        self.was_whole = False  # Some piece has been long enough.

    def restart(self) -> None:
        """The next block does not follow the last."""
        self._last = None

    def read(self, message: Any, steady: float, now: float) -> AudioBlock | None:
        """A message that arrived at `now`, or at `steady` on a clock that never jumps. None without a format.

        It raises for as long as the stream is of no use, and no longer.
        """
        if not (content := decoded(message, self.format)):
            return None
        (samples, stream), is_plain = content, not hasattr(message, "audio")
        duration = len(samples) / stream.sample_rate
        time = 0 if is_plain else message.header.stamp.sec + message.header.stamp.nanosec * 1e-9
        if not duration:
            return AudioBlock(samples, stream.sample_rate, time)
        if time or (not is_plain and now < 1):  # A stamp of 0 is none, unless the clock has only just started.
            gap = not self._stamps.follows(time, duration)
            if self._overlaps.push(time, duration):
                raise InputError(
                    f"time runs backward or overlaps again and again, so the topic has two publishers, "
                    f"or is not {stream}"
                )
        else:
            time, gap = self._arrivals.time(duration, steady, now)
        self._check_pieces(duration, gap)
        gap, self._last = gap or stream != self._last, stream
        return AudioBlock(samples, stream.sample_rate, time, gap)

    def _check_pieces(self, duration: float, gap: bool) -> None:
        self._unbroken, self._broken = duration + (0 if gap else self._unbroken), self._broken + duration
        if self._unbroken >= UNBROKEN:
            self._broken, self.was_whole = 0.0, True
        elif self._broken > PATIENCE:
            raise Choppy(
                f"so many messages are lost that no {UNBROKEN * 1000:.0f} ms of audio are unbroken, which a bearing "
                "needs; use reliable QoS, longer messages or a better link, and check the stated format"
            )
