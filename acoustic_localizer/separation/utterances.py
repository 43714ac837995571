"""The target's speech, cut into utterances for a recognizer that takes them whole."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..constants import Tuned
from ..report import Report
from ..tracking.attention import VOICE

PAUSE: Tuned[float] = 0.75  # An utterance ends so many seconds after its source was last fully active,
LONGEST: Tuned[float] = 29.0  # or after so many in all, since Whisper takes 30.


class Utterance(NamedTuple):
    id: int  # the source's
    start: float
    samples: np.ndarray


@dataclass
class _Unfinished:
    start: float
    active_at: float
    parts: list[np.ndarray] = field(default_factory=list)
    voice: float = 0.0  # the greatest probability of speech that it had as the target


class Utterances:
    """Every source's sound is kept from its onset, since a talker may become the target only some words later."""

    def __init__(self) -> None:
        self._open: dict[int, _Unfinished] = {}

    def push(self, report: Report) -> Iterator[Utterance]:
        """Take a report with its audio. Yields the utterances that it finishes."""
        assert report.audio
        for source in report.sources:
            if source.activity == 1:
                self._open.setdefault(source.id, _Unfinished(report.audio.start, 0.0)).active_at = report.time
        for id, each in list(self._open.items()):
            each.parts.append(report.audio.sources.get(id, 0 * report.audio.target))
            if report.target and report.target.id == id:
                each.voice = max(each.voice, report.target.voice)
            if not (0 <= report.time - each.active_at < PAUSE and report.time - each.start < LONGEST):
                yield from self._close(id)

    def finish(self) -> Iterator[Utterance]:
        """The audio has stopped."""
        for id in list(self._open):
            yield from self._close(id)

    def _close(self, id: int) -> Iterator[Utterance]:
        if (each := self._open.pop(id)).voice >= VOICE:
            yield Utterance(id, each.start, np.concatenate(each.parts))
