"""Samples to and from the bytes and arrays of ROS audio messages. Messages are duck-typed, so bags' serve too."""

import re
import reprlib
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ..errors import InputError

# The formats of mgonzs13/audio_common: PortAudio's code, the field that holds the samples, and our name.
TYPED_FIELDS = {
    1: ("float32_data", "F32LE"),
    2: ("int32_data", "S32LE"),
    8: ("int16_data", "S16LE"),
    16: ("int8_data", "S8"),
    32: ("uint8_data", "U8"),
}


def to_float(samples: np.ndarray) -> np.ndarray:
    """Integer or float samples as float32, with full scale at 1."""
    if samples.dtype == np.float32:
        return samples
    if samples.dtype.kind == "f" or samples.dtype == np.int64:  # No PCM has 64 bits, but Python's integers do.
        with np.errstate(over="ignore", invalid="ignore"):
            return samples.astype(np.float32)
    if samples.dtype.kind not in "iu":
        raise InputError(f"samples must be integers or floats, not {samples.dtype}")
    scaled = samples.astype(np.float32)
    scaled *= 2.0 ** (1 - 8 * samples.dtype.itemsize)
    return scaled - 1 if samples.dtype.kind == "u" else scaled


@cache
def _layout(name: str) -> tuple[str, int, int, str]:
    """The kind (S, U or F), significant bits, bytes and byte order of a GStreamer format such as S24_32LE."""
    match = re.fullmatch(
        r"([SU](?=8$)|[SU](?=(?:16|18|20|24|24_32|32)[LB]E)|F(?=(?:32|64)[LB]E))(\d+)((?<=24)_32)?([LB]E)?", name
    )
    if not match:
        raise InputError(f"unknown sample format {name!r}; use GStreamer's names, such as S16LE, S24_32LE or F32LE")
    kind, bits, padded, order = match.groups()
    return kind, int(bits), 4 if padded else -(-int(bits) // 8), ">" if order == "BE" else "<"


@dataclass(frozen=True)
class StreamFormat:
    """How interleaved samples are laid out."""

    channels: int
    sample_rate: int
    sample_format: str = "S16LE"

    def __post_init__(self) -> None:
        _layout(self.sample_format)
        if self.channels < 1 or self.sample_rate < 1:
            raise InputError(f"audio cannot have {self.channels} channels at {self.sample_rate} Hz")

    def __str__(self) -> str:
        return f"{self.channels} channels of {self.sample_format} at {self.sample_rate} Hz"

    @property
    def frame_bytes(self) -> int:
        return _layout(self.sample_format)[2] * self.channels

    @classmethod
    def parse(cls, text: str, setting: str = "--pcm") -> "StreamFormat":
        """Channels, rate and format, as they are typed."""
        if not (match := re.fullmatch(r" *(\d{1,3}) *, *(\d{1,6}) *, *(\w+) *", text.upper())):
            raise InputError(
                f"{setting} takes channels, rate and format, such as 6,16000,S16LE, not {reprlib.repr(text)}"
            )
        return cls(int(match[1]), int(match[2]), match[3])

    def confirm(self, witness: str, channels: int, sample_rate: int, sample_format: str) -> None:
        """Refuse this value of `--pcm` if the recording itself says otherwise. It may leave the byte order open."""
        same_samples = self.sample_format.startswith(sample_format)
        if not same_samples or (channels, sample_rate) != (self.channels, self.sample_rate):
            raise InputError(
                f"--pcm says {self}, but {witness} says {channels} of {sample_format} at {sample_rate} Hz; "
                "leave --pcm out"
            )

    @classmethod
    def from_info(cls, info: Any) -> "StreamFormat":
        """The format in an AudioInfo of ros-drivers/audio_common."""
        if info.coding_format.lower() not in ("wave", "wav", "pcm", "raw", ""):
            raise InputError(
                f"the audio is {info.coding_format}, which destroys the delays between microphones; "
                "launch audio_capture with format:=wave"
            )
        return cls(info.channels, info.sample_rate, info.sample_format.upper())

    def decode(self, data: Any) -> np.ndarray:
        """(frames, channels) of float32, on which full scale is 1, from anything that exposes a buffer."""
        kind, bits, size, order = _layout(self.sample_format)
        raw = np.frombuffer(data, np.uint8)
        if len(raw) % self.frame_bytes:
            raise InputError(
                f"a message of {len(raw)} bytes does not hold whole frames of {self}; "
                "check the channel count and the sample format"
            )
        if kind == "F":
            return to_float(raw.view(f"{order}f{size}")).reshape(-1, self.channels)
        if size == 3:
            raw = np.pad(raw.reshape(-1, 3), [(0, 0), (0, 1) if order == "<" else (1, 0)]).ravel()
            size = 4
        words = raw.view(f"{order}{'i' if kind == 'S' else 'u'}{size}")
        if bits < 8 * size:
            words = words << (8 * size - bits)  # puts the sign bit on top, whatever the padding held
        return to_float(words).reshape(-1, self.channels)

    def encode(self, samples: np.ndarray) -> bytes:
        """The inverse of `decode`. Integer formats clip at full scale."""
        kind, bits, size, order = _layout(self.sample_format)
        if kind == "F":
            return samples.astype(f"{order}f{size}").tobytes()
        scale = 2.0 ** (bits - 1)
        words = np.clip(np.rint(np.nan_to_num(samples).astype(float) * scale), -scale, scale - 1) + scale * (
            kind == "U"
        )
        octets = words.astype("<i8").reshape(-1, 1).view(np.uint8)[:, :size]
        return (octets if order == "<" else octets[:, ::-1]).tobytes()


def decode_typed(audio: Any) -> tuple[np.ndarray, StreamFormat]:
    """The samples and format of an Audio message of mgonzs13/audio_common."""
    if audio.info.format not in TYPED_FIELDS:
        raise InputError(f"unknown audio format {audio.info.format}; the known ones are {list(TYPED_FIELDS)}")
    field, name = TYPED_FIELDS[audio.info.format]
    stream = StreamFormat(audio.info.channels, audio.info.rate, name)
    return stream.decode(getattr(audio.audio_data, field)), stream
