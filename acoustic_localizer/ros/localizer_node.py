"""Audio in, directions and voices out; and trained positions too when `model` is set."""

from dataclasses import replace

from ..config import NODE_SETTINGS, LocalizerConfig, ModelConfig, VoicesConfig
from ..errors import InputError
from .attention_topics import AttentionTopics
from .diagnostics import Diagnostics
from .ears import Ears
from .hri_topics import HriTopics
from .map_topics import MapTopics
from .node import BaseNode, run
from .picture import Picture
from .place_topics import PlaceTopics
from .source_topics import SourceTopics
from .voice_topics import VoiceTopics


class LocalizerNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("acoustic_localizer", NODE_SETTINGS["localizer_node"])
        self._ears, self._diagnostics = Ears(self), Diagnostics(self)
        self._places = PlaceTopics(self, self._ears) if self.settings[ModelConfig].model else None
        self._sources, self._voices = SourceTopics(self, self._ears), VoiceTopics(self, self._ears)
        self._map, self._picture = MapTopics(self, self._ears), Picture(self, self._ears)
        self._hri = HriTopics(self, self._ears) if self.settings[VoicesConfig].ros4hri else None
        self._attention = AttentionTopics(self, self._ears)
        self._configs = self.settings[LocalizerConfig], self.settings[LocalizerConfig]  # As set, and with separation.
        if self._hri and self._configs[0].method != "default":
            raise InputError("`ros4hri` needs tracks, which only the `default` method makes")

    def work(self) -> None:
        ears, was_flowing = self._ears, self._ears.intake.flowing
        for result in ears.listen(self._config()):
            if self._places:
                self._places.publish(result)
            self._sources.publish(result)
            self._voices.publish(result)
            self._map.publish(result)
            if self._hri and ears.pipeline:
                self._hri.publish(result, ears.pipeline.offset)
        if was_flowing and not ears.intake.flowing:
            for topics in filter(None, [self._places, self._voices, self._hri]):
                topics.clear()
            self._sources.clear(self.now())
            self._map.clear(self.now())
        if self._diagnostics.is_due():
            of_the_model = self._places.reload() if self._places else []
            self._diagnostics.update([*ears.findings(), *of_the_model], ears.input.name, ears.values)
        if self._picture.is_due():
            places, heard = (self._places.trained, self._places.label) if self._places else ({}, None)
            self._picture.draw(ears.report, self._diagnostics.findings, places, heard)

    def _config(self) -> LocalizerConfig:
        """Voices are separated only while somebody listens to one."""
        config = self.settings[LocalizerConfig]
        if config.method != "default" or not (self._voices.is_wanted or (self._hri and self._hri.wants_audio)):
            return config
        if config is not self._configs[0] or not self._configs[1].separate:
            self._configs = config, replace(config, separate=True)
        return self._configs[1]


def main() -> None:
    run(LocalizerNode)
