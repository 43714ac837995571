"""GStreamer takes six or eight channels for surround sound, so audio_capture can deliver them in another order."""

from ..audio.block import AudioBlock
from ..calibration.diagnosis import SURROUND_ORDER  # the channel in each slot, and equally the slot of each channel


class Reordering:
    """Spots that order where it puts a silent channel, such as a ReSpeaker's playback, among the microphones."""

    def __init__(self, channels: tuple[int, ...], width: int) -> None:
        self._moved = [SURROUND_ORDER[channel] for channel in channels] if width in (6, 8) else list(channels)
        self._intruders = sorted(set(channels) - set(self._moved))
        self._strays = sorted(set(self._moved) - set(channels))
        self.seen = False
        self.advice = ""
        if self._moved != list(channels):
            order = ",".join(map(str, SURROUND_ORDER[:width]))
            self.advice = (
                f"audio_capture can deliver {width} channels in the order {order}; "
                f"capture with audio_node instead, or set `channels` to {self._moved}"
            )

    def shows_in(self, block: AudioBlock) -> bool:
        """Whether the stream is reordered. That stands while the robot speaks, which fills the silent channel."""
        if self._intruders:
            samples = block.samples
            if not samples[:, self._strays].any():
                self.seen = False
            elif not samples[:, self._intruders].any() and samples[:, self._moved].any(axis=0).all():
                self.seen = True
        return self.seen
