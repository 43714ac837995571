"""The one source worth facing."""

import math

from ..config import LocalizerConfig
from ..constants import Tuned
from .egomotion import Egomotion
from .track import PAUSE, Track

VOICE: Tuned[float] = 0.6  # A track with a higher probability of speech is a talker,
STILL_VOICE: Tuned[float] = 0.3  # and the target stays one down to this.
SETTLE: Tuned[float] = 0.4  # The servos ring for so many seconds after a move. A new target must then be
SURE_VOICE: Tuned[float] = 0.85  # this sure to be speech,
SURE_COUNT: Tuned[float] = 3.0  # after so many detections.
MACHINE: Tuned[float] = 0.3  # A sound that is likelier than this to be a motor draws no look.
LET_UP: Tuned[float] = 0.08  # Nor does any other before it has paused for so many seconds, which a motor does not.
TIRESOME: Tuned[float] = 10.0  # A sound that is no voice loses its pull after so many seconds.
RUN_ON: Tuned[float] = 45.0  # A voice that has run on for so many seconds gives way to any other,
RETURN: Tuned[float] = 20.0  # and is not faced again until the others have been silent for so many.
GIVING_WAY: Tuned[float] = 2.0  # Whoever keeps quiet for so many seconds while another speaks is taking turns.
RIVAL: Tuned[float] = 0.25  # A voice with less than this share of the target's strength may be its reflection.


class Attention:
    """Stays with a talker until another has the floor. Other sounds count only while nobody is talking."""

    def __init__(self, motion: Egomotion) -> None:
        self.target: Track | None = None
        self._motion = motion
        self._talks = False  # The target is a talker.
        self._addressed_at = -math.inf  # When a talker who does not run on was last heard as the target.

    def choose(self, tracks: list[Track], held: Track | None, time: float, config: LocalizerConfig) -> Track | None:
        """`tracks` are those being reported, strongest first."""
        target = held or self._kept(tracks, time, config)
        for track in () if held else tracks:
            if track is not target and self._takes_over(track, target, time, config):
                target, self._talks = track, track.voice >= VOICE
                break
        if target and self._talks and target.run < RUN_ON:
            self._addressed_at = target.heard
            for track in tracks:
                listened = min(track.onset, target.heard) - max(track.break_began, target.born)
                if track is not target and listened > GIVING_WAY:
                    track.run = 0.0
        self.target = target
        return target

    def _kept(self, tracks: list[Track], time: float, config: LocalizerConfig) -> Track | None:
        if not (target := self.target):
            return None
        self._talks = target.voice >= (STILL_VOICE if self._talks else VOICE)
        if self._talks:
            is_held = not target.ignored and time - target.heard <= config.target_hold_time
            return target if is_held or target in tracks else None
        return target if target in tracks and self._draws(target, config) else None

    def _draws(self, sound: Track, config: LocalizerConfig) -> bool:
        """Whether a sound that is no voice is worth a look."""
        return not config.target_voices_only and sound.heard - sound.din_began < TIRESOME and sound.machine < MACHINE

    def _takes_over(self, track: Track, target: Track | None, time: float, config: LocalizerConfig) -> bool:
        if time - track.heard > PAUSE:
            return False
        is_sure = track.voice >= SURE_VOICE and track.evidence.count.slow >= SURE_COUNT
        if track.heard < self._motion.moved_at + SETTLE and not is_sure:
            return False
        if track.voice < VOICE:
            later = target is None or (not self._talks and track.onset > target.heard)
            return later and time - track.heard > LET_UP and self._draws(track, config)
        if track.run >= RUN_ON and time - self._addressed_at < RETURN:
            return False
        if target is None or not self._talks:
            return True
        outranks = (target.run >= RUN_ON > track.run or target.voice < VOICE) and is_sure
        outranks = outranks and track.evidence.strength(time) > RIVAL * target.evidence.strength(time)
        floor = track.onset if outranks else max(track.onset, target.heard)
        return time - floor >= config.target_switch_time and track.heard - floor >= config.target_switch_time / 2
