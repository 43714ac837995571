"""Separated audio as WAV files, all on the input's timeline."""

import os
import re
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..audio.pcm import StreamFormat
from ..errors import InputError
from ..pipeline import Pipeline
from ..report import AUDIO_RATE, Audio, Report
from ..storage import check_writable

OURS = re.compile(r"source_\d+\.wav|target\.wav")
FORMAT, HEADER = StreamFormat(1, AUDIO_RATE), struct.Struct("<4sI8sIHHIIHH4sI")
MOST_SAMPLES = (2**32 - HEADER.size) // 2 - 1  # A WAV file holds 37 hours of them.
BUFFERED = 64  # So many reports' audio is written at once.


class VoiceFiles:
    """Silence is skipped over and not written, so a source costs time and disk only while it sounds.

    Files are written under hidden names, and take the place of an earlier run's only at the end.
    """

    def __init__(self, folder: str, inputs: Sequence[str], force: bool) -> None:
        self._folder = Path(folder).expanduser()
        if self._folder.exists() and not self._folder.is_dir():
            raise InputError(f"{folder} is a file; --output takes a folder")
        self._earlier = [path for path in self._folder.glob("*.wav") if OURS.fullmatch(path.name)]
        if self._earlier and not force:
            raise InputError(
                f"{min(self._earlier)} exists; choose another folder, or pass --force to replace its voices"
            )
        for name in inputs:
            if any(Path(name).expanduser().resolve() == path.resolve() for path in self._earlier):
                raise InputError(f"{name} would be overwritten; choose another --output")
        check_writable(self._folder / "target.wav")
        self._names: set[str] = set()
        self._waiting: list[Audio] = []
        self.pipeline: Pipeline | None = None

    def __enter__(self) -> "VoiceFiles":
        return self

    def __exit__(self, *_: object) -> None:
        """What was separated is kept after an error too."""
        if not (self.pipeline and self.pipeline.time):
            return
        self._waiting += self.pipeline.flush()
        self._write()
        for path in self._earlier:
            path.unlink(missing_ok=True)
        for name in self._names | {"target"}:
            self._finish(name, min(round(self.pipeline.time * AUDIO_RATE), MOST_SAMPLES))

    def add(self, report: Report) -> None:
        audio = report.audio
        assert audio
        if audio.start * AUDIO_RATE > MOST_SAMPLES:
            raise InputError("a WAV file holds 37 hours at most, and the files end there")
        self._waiting.append(audio)
        if len(self._waiting) >= BUFFERED:
            self._write()

    def _open(self, name: str) -> BinaryIO:
        is_new = name not in self._names
        self._names.add(name)
        self._folder.mkdir(parents=True, exist_ok=True)
        return (self._folder / f".{name}.part").open("wb" if is_new else "r+b")

    def _write(self) -> None:
        runs: dict[str, list[tuple[int, list[np.ndarray]]]] = {}  # Each run has its first sample and its parts.
        ends: dict[str, int] = {}
        for start, sources, target in self._waiting:
            sounds = {f"source_{id}": samples for id, samples in sources.items()}
            sounds |= {"target": target} if sources else {}
            for name, samples in sounds.items():
                if ends.get(name) != (first := round(start * AUDIO_RATE)):
                    runs.setdefault(name, []).append((first, []))
                runs[name][-1][1].append(samples)
                ends[name] = first + len(samples)
        self._waiting = []
        for name, parts in runs.items():
            with self._open(name) as file:
                for first, chunks in parts:
                    file.seek(HEADER.size + FORMAT.frame_bytes * first)
                    file.write(FORMAT.encode(np.concatenate(chunks)))

    def _finish(self, name: str, samples: int) -> None:
        with self._open(name) as file:
            size, pcm = FORMAT.frame_bytes * samples, (16, 1, 1, AUDIO_RATE, 2 * AUDIO_RATE, 2, 16)
            file.truncate(HEADER.size + size)
            file.write(HEADER.pack(b"RIFF", HEADER.size - 8 + size, b"WAVEfmt ", *pcm, b"data", size))
        os.replace(file.name, self._folder / f"{name}.wav")
