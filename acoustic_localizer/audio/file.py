"""Audio from any file that libsndfile reads, a block at a time."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

import soundfile

from ..errors import InputError
from .block import AudioBlock

EMPTY_DATA = b"data\0\0\0\0"


class _Unfinished(io.FileIO):
    """A WAV file whose writer never came back to say how long the data is. It reads as if that said "to the end"."""

    def readinto(self, buffer: Any) -> int:
        if not self.tell():
            self._length_at = self.read(4096).find(EMPTY_DATA) + 4
            self.seek(0)
        start, count = self.tell(), super().readinto(buffer) or 0
        for position in range(max(start, self._length_at), min(start + count, self._length_at + 4)):
            memoryview(buffer)[position - start] = 0xFF
        return count


def _cause(error: RuntimeError) -> str:
    return str(error).rpartition(": ")[2].rstrip(".").lower()


class AudioFile:
    """An open audio file, or standard input for `-`. Use it in a `with` statement, or close it."""

    def __init__(self, path: "str | PathLike[str]") -> None:
        self.name = str(path)
        try:
            with ExitStack() as stack:
                raw = sys.stdin if path == "-" else stack.enter_context(open(Path(path).expanduser(), "rb"))
                sound = stack.enter_context(soundfile.SoundFile(os.dup(raw.fileno())))  # whatever its suffix
                if not sound.frames and sound.format in ("WAV", "WAVEX") and path != "-":
                    sound = stack.enter_context(soundfile.SoundFile(stack.enter_context(_Unfinished(raw.name))))
                if not sound.frames:
                    raise InputError(f"{path}: the file holds no audio")
                self._sound, self.close = sound, stack.pop_all().close
        except OSError as error:
            raise InputError(f"{path}: {str(error.strerror).lower()}") from None
        except RuntimeError as error:
            raise InputError(f"{path}: not an audio file that can be read ({_cause(error)})") from None
        self.sample_rate: int = sound.samplerate
        self.channels: int = sound.channels
        known = sound.seekable() and sound.frames < 2**62
        self.duration: float | None = sound.frames / sound.samplerate if known else None  # seconds

    def __enter__(self) -> "AudioFile":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def blocks(self, seconds: float = 1.0) -> Iterator[AudioBlock]:
        """The whole file from its start, in float32 blocks of `seconds`, timed from 0."""
        done, size = 0, max(1, round(seconds * self.sample_rate))
        try:
            if self._sound.seekable() and self._sound.tell():
                self._sound.seek(0)
            while len(samples := self._sound.read(size, dtype="float32", always_2d=True)):
                yield AudioBlock(samples, self.sample_rate, done / self.sample_rate)
                done += len(samples)
        except RuntimeError as error:
            where = f"{done / self.sample_rate:.1f} s"
            raise InputError(f"{self.name}: damaged or cut short after {where} ({_cause(error)})") from None
