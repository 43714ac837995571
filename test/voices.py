"""Scenes whose dry voices are known, and how much of one a separated sound holds."""

from collections import defaultdict

import numpy as np
from scipy import signal
from sounds import RATE, off

from acoustic_localizer import Localizer, LocalizerConfig, MicrophoneArray
from acoustic_localizer.simulation import voice
from training.rooms import Room

SEPARATE = LocalizerConfig(separate=True)


class Scene:
    """A reverberant room, into which sounds are played one by one."""

    def __init__(self, microphones, seconds, seed=0, snr_db=25, rt60=0.4):
        self.rng, self.microphones = np.random.default_rng(seed), microphones
        self.room = Room(self.rng, microphones, (6, 5, 2.8), rt60, (2.6, 2.4, 1.0))
        self.audio = 0.03 * 10 ** (-snr_db / 20) * self.room.diffuse(round(seconds * RATE))

    def heard(self, sound, *path):
        heard = self.room.play(sound, np.linspace(path[0], path[-1], 1 if len(path) == 1 else 16))[: len(sound)]
        return 0.03 * heard / heard[abs(sound) > 0].std()

    def timed(self, sound, start):
        return np.pad(sound, (round(start * RATE), len(self.audio)))[: len(self.audio)]

    def play(self, sound, start, position, level_db=0):
        self.audio += self.heard(self.timed(sound, start), position) * 10 ** (level_db / 20)

    def say(self, first, last=None, level_db=0):
        """A `Talker`, who may walk to where another is. Returns the dry voice on the scene's timeline."""
        dry = self.timed(voice(first.end - first.start, RATE, self.rng), first.start)
        self.audio += self.heard(dry, first.position, *[last.position] if last else []) * 10 ** (level_db / 20)
        return dry


def joined(chunks, samples):
    """Each source's audio by its id, and the target's under "target"."""
    sounds = defaultdict(lambda: np.zeros(samples + RATE, np.float32))
    for audio in chunks:
        for name, part in {**audio.sources, "target": audio.target}.items():
            sounds[name][round(audio.start * RATE) :][: len(part)] = part
    return {name: sound[:samples] for name, sound in sounds.items()}


def separate(array, audio, rate=RATE):
    localizer = Localizer(array if isinstance(array, MicrophoneArray) else MicrophoneArray(array), rate, SEPARATE)
    reports = localizer.process(audio)
    return reports, joined([report.audio for report in reports] + localizer.flush(), len(audio) * RATE // rate)


def sound_at(azimuth, reports, sounds):
    ids = [source.id for report in reports for source in report.sources if off(source, azimuth) < 15]
    return sounds[max(set(ids), key=ids.count)]


def likeness(dry, sound):
    """The mean correlation of their envelopes in bands of 250 Hz, as measures of intelligibility have it."""
    span = slice(*np.flatnonzero(dry)[[0, -1]])
    spectra = (abs(signal.stft(each[span], nperseg=512)[2][8:136]) for each in (dry, sound))
    first, second = (np.sqrt((each**2).reshape(16, 8, -1).sum(axis=1)) ** 0.6 for each in spectra)
    return np.mean([np.corrcoef(a, b)[0, 1] for a, b in zip(first, second)])


def level_db(sound, start, end):
    return 10 * np.log10(np.mean(np.square(sound[round(start * RATE) : round(end * RATE)], dtype=float)) + 1e-30)
