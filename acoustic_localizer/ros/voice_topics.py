"""The target's voice, for a speech recognizer."""

import array

import numpy as np
from std_msgs.msg import Float32MultiArray, MultiArrayDimension, MultiArrayLayout

from ..audio.block import AudioBlock
from ..config import InputConfig
from ..errors import InputError
from ..pipeline import Result
from ..report import AUDIO_RATE, Audio
from ..separation.utterances import Utterance, Utterances
from .audio_topics import AudioPublisher
from .ears import Ears
from .node import BaseNode

FRAMES = 512  # Silero's voice detector takes messages of exactly so many.


class VoiceTopics:
    def __init__(self, node: BaseNode, ears: Ears) -> None:
        self._ears, self._utterances, self._held = ears, Utterances(), np.zeros(0, np.float32)
        self._whole = node.create_publisher(Float32MultiArray, "~/utterance", 10)
        self._stream: AudioPublisher | None = None
        try:
            self._stream = AudioPublisher(node, InputConfig(audio_topic="~/target_audio"))
            self._stream.announce(1, AUDIO_RATE)
        except InputError as error:  # A device needs no audio messages.
            node.get_logger().warning(f"there is no ~/target_audio, since {error}")

    @property
    def is_wanted(self) -> bool:
        return bool(self._whole.get_subscription_count() or (self._stream and self._stream.is_wanted))

    def publish(self, result: Result) -> None:
        for report in result.reports:
            if not report.audio:
                self._utterances, self._held = Utterances(), self._held[:0]
                return
            if self._stream and self._stream.is_wanted:
                self._send(self._stream, report.audio)
            for utterance in self._utterances.push(report):
                self._say(utterance)

    def clear(self) -> None:
        """Audio has stopped."""
        for utterance in self._utterances.finish():
            self._say(utterance)

    def _send(self, stream: AudioPublisher, audio: Audio) -> None:
        assert self._ears.pipeline
        stream.frame, start = self._ears.frame, audio.start + self._ears.pipeline.offset - len(self._held) / AUDIO_RATE
        self._held = np.concatenate([self._held, audio.target])
        while len(self._held) >= FRAMES:
            stream.publish(AudioBlock(self._held[:FRAMES, None], AUDIO_RATE, start))
            self._held, start = self._held[FRAMES:], start + FRAMES / AUDIO_RATE

    def _say(self, utterance: Utterance) -> None:
        layout = MultiArrayLayout(dim=[MultiArrayDimension(label="audio", size=len(utterance.samples), stride=1)])
        self._whole.publish(Float32MultiArray(layout=layout, data=array.array("f", utterance.samples.tobytes())))
