"""Publishes a device, a file or a simulated scene, so that another computer can localize it."""

from ..audio.block import AudioBlock
from ..config import NODE_SETTINGS, AudioSourceConfig
from .audio_topics import AudioPublisher
from .input_node import InputNode, open_input
from .node import run


class AudioNode(InputNode):
    """Every channel goes out, in the device's own order, stamped with the time of its first sample."""

    def __init__(self) -> None:
        super().__init__("audio_source", NODE_SETTINGS["audio_node"])
        config = self.settings[AudioSourceConfig]
        self._publisher = AudioPublisher(self, config)
        self.input = open_input(self, config)

    def on_block(self, block: AudioBlock) -> None:
        self._publisher.publish(block)


def main() -> None:
    run(AudioNode)
