"""Random scenes with known truth: talkers, music, bangs, alarms, machines and noise in the rooms of `rooms.py`."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile

import numpy as np
import soundfile
from scipy import signal
from scipy.spatial.transform import Rotation

from acoustic_localizer import MicrophoneArray
from acoustic_localizer.array.directions import to_direction
from acoustic_localizer.array.steering import steering_for
from acoustic_localizer.dsp.stft import Layout
from acoustic_localizer.pipeline import Pipeline
from acoustic_localizer.search.subbands import SubbandSearch
from acoustic_localizer.simulation import voice
from benchmarks import corpus, data
from training import sounds
from training.homes import Home, random_head
from training.rooms import DRY, RATE, random_array

SECONDS = 9
SAMPLES = SECONDS * RATE
KINDS = {"turns": 14, "noisy": 14, "fan": 11, "overlap": 19, "alone": 13, "moving": 7, "crossing": 3, "events": 9}
KINDS |= {"music": 4, "quiet": 6}  # So many scenes in a hundred are of each kind.
HEADS, UNSTATED = 0.24, 0.12  # This share of the arrays is in a head, and this share of those has no `body`.


@cache
def samples_of(file):
    return soundfile.read(file, dtype="float32")[0]


@dataclass
class Truth:
    """One source. It passes evenly through `path`, offsets from the array, from `start` to `end`."""

    start: float
    end: float
    path: np.ndarray
    voice: bool
    loud: np.ndarray  # for every 10 ms of the scene, whether the source itself sounds
    machine: bool = False

    def sounded(self, times, within):
        """Whether it sounded in the `within` seconds up to each of `times`."""
        return np.convolve(self.loud, np.ones(round(within * 100)))[(times * 100).astype(int)] > 0

    def directions(self, times):
        steps = np.linspace(self.start, self.end, len(self.path))
        offsets = np.stack([np.interp(times, steps, axis) for axis in self.path.T], axis=-1)
        return offsets / np.linalg.norm(offsets, axis=-1, keepdims=True)


@dataclass
class Scene:
    kind: str
    microphones: np.ndarray
    audio: np.ndarray
    sources: list
    rate: int
    body: dict | None = None

    @cached_property
    def array(self):
        return MicrophoneArray(self.microphones, units="m", body=self.body)

    def heard(self, weights):
        """A search with these weights, and the pipeline's results for as long as every microphone works."""
        results = Pipeline(self.array, self.rate, locate=False, watch=False).hear(self.audio)
        search = SubbandSearch(steering_for(self.array), Layout(self.rate), weights)
        return search, takewhile(lambda result: len(result.frames.microphones) == len(self.array), results)


class Stage:
    """Builds one scene."""

    def __init__(self, seed, training, dry=DRY):
        self.rng = rng = np.random.default_rng([seed, training])
        self.use, self.noises = "training" if training else "testing", data.steady_noises()
        radius, microphones = random_head(rng) if rng.random() < HEADS else (None, random_array(rng))
        self.room = Home(rng, microphones, radius, dry=dry)
        self.body = {"radius": radius} if radius and rng.random() > UNSTATED else None
        self.clear()

    def clear(self):
        """Make way for another scene in the same room."""
        self.audio = np.zeros((SAMPLES, len(self.room.microphones)), np.float32)
        self.sources, self.taken = [], []

    def spot(self, nearest=1, farthest=3.2):
        """An offset at least 20 degrees round from the others; a line's sources are in front of it."""
        rng, line = self.rng, np.ptp(self.room.microphones[:, 0]) < 1e-6
        for attempt in range(10_000):
            azimuth = rng.uniform(-np.pi, np.pi) * (0.42 if line else 1)
            reach = rng.uniform(nearest, farthest) if rng.random() < 0.85 and attempt < 1000 else rng.uniform(0.3, 1)
            height = rng.choice([rng.uniform(1.2, 1.8) - self.room.centre[2], rng.normal(0, 0.3)], p=[0.65, 0.35])
            height = reach * rng.uniform(0.5, 3) if rng.random() < 0.05 else height
            offset = np.array([reach * np.cos(azimuth), reach * np.sin(azimuth), height * (0.3 if line else 1)])
            if self.room.holds(offset) and all(np.cos(azimuth - a) < np.cos(0.35) for a in self.taken):
                break
        self.taken.append(azimuth)
        return offset

    def beside(self, path):
        """A path 15 to 35 degrees round from another."""
        turn = Rotation.from_euler("z", self.rng.choice([-1, 1]) * self.rng.uniform(15, 35), degrees=True)
        return self.room.kept_in(turn.apply(path) * self.rng.uniform(0.8, 1.1, 3))

    def excerpt(self, files, seconds, speeds=(20,)):
        """A passage of one of the files, played at so many twentieths of its speed."""
        sound, speed = samples_of(self.rng.choice(files)), self.rng.choice(speeds)
        sound = np.resize(np.roll(sound, self.rng.integers(len(sound))), int(seconds * RATE * speed / 20) + 20)
        sound = signal.resample_poly(sound, 20, speed)[: int(seconds * RATE)]
        return sound + self.rng.normal(0, 1e-7, len(sound))  # No passage is wholly silent.

    def recorded(self, files, seconds):
        return sounds.coloured(self.rng, self.excerpt(files, seconds, range(15, 27)), self.rng.uniform(0, 0.6))

    def speech(self, seconds):
        if (kind := self.rng.random()) < 0.08:
            return voice(seconds, RATE, self.rng)
        return self.recorded(data.voices(self.use) if kind < 0.55 else corpus.recordings("voices", self.use), seconds)

    def music(self, seconds):
        if self.rng.random() < 0.3:
            return sounds.made(self.rng, sounds.music, seconds)
        return self.recorded(corpus.recordings("music", self.use), seconds)

    def event(self, seconds, start):
        if self.rng.random() < 0.65:
            kind = sounds.EVENTS[self.rng.integers(len(sounds.EVENTS))]
            sound = sounds.made(self.rng, kind, seconds)
        else:
            kind, sound = None, self.recorded([*corpus.recordings("sounds", self.use), *self.noises], seconds)
        self.source(sound, start, is_voice=False, spread_db=8)
        self.sources[-1].machine = kind is sounds.motor

    def mix(self, sound, start, path, level_db):
        """Add a sound at a level, as heard while it lasts. A start before zero is cut off."""
        heard, at = self.room.play(sound, path), int(start * RATE)
        heard *= 10 ** (level_db / 20) / heard[: len(sound)].std()
        heard = heard[max(-at, 0) : SAMPLES - at]
        self.audio[max(at, 0) :][: len(heard)] += heard

    def source(self, sound, start, is_voice=True, path=None, spread_db=3):
        path = self.spot()[None] if path is None else path
        self.mix(sound, start, path, self.rng.uniform(-spread_db, spread_db))
        power = np.diff(sound, prepend=0)[: len(sound) // 160 * 160].reshape(-1, 160).var(axis=1)
        ticks = np.flatnonzero(power > np.percentile(power, 97) / 1000) + round(start * 100)
        loud = np.isin(np.arange(SECONDS * 100), ticks)
        self.sources.append(Truth(start, start + len(sound) / RATE, path, is_voice, loud))

    def walk(self):
        """Along a straight line, or briskly round the array, stopping and turning back."""
        rng = self.rng
        if rng.random() < 0.5 and np.ptp(self.room.microphones[:, 0]) > 1e-6:
            start = self.spot()
            speeds = np.repeat(rng.normal(rng.choice([-0.08, 0.08]), 0.12, 8) * (rng.random(8) < 0.75), 5)
            azimuths = np.arctan2(start[1], start[0]) + np.cumsum(np.convolve(speeds, [0.25, 0.5, 0.25], "same"))
            path = to_direction(azimuths, 0) * min(np.hypot(*start[:2]), rng.uniform(0.8, 1.8)) + [0, 0, start[2]]
            return self.room.kept_in(path)
        while True:
            self.taken.clear()
            path = np.linspace(self.spot(), self.spot(), 24)
            if np.hypot(*path[:, :2].T).min() > 0.7:
                return path

    def background(self, level_db):
        """A steady machine, which is not a source."""
        rng = self.rng
        sound = sounds.machine(rng, SAMPLES + RATE) if rng.random() < 0.8 else self.excerpt(self.noises, SECONDS + 1)
        self.mix(sound, -1, self.spot()[None] * rng.choice([1, 0.2], p=[0.8, 0.2]), level_db)

    def babble(self, level_db):
        """A crowd far away: diffuse, but as restless as speech."""
        crowd = sum(self.speech(SECONDS) for _ in range(self.rng.integers(4, 9)))
        envelope = abs(signal.stft(crowd, nperseg=512)[2])
        noise = signal.stft(self.room.diffuse(SAMPLES).T, nperseg=512)[2]
        noise = signal.istft(noise / abs(noise).mean(axis=(0, 2))[:, None] * envelope)[1].T[:SAMPLES]
        self.audio += noise * 10 ** (level_db / 20) / noise.std()

    def cast(self, kind):
        """Add the sources of a scene of this kind."""
        rng = self.rng
        first = rng.uniform(0.5, 1.5) if rng.random() < 0.8 else -0.5
        if kind in ("turns", "noisy", "fan"):
            for start in first + np.arange(3) * 2.7:
                self.source(self.speech(rng.uniform(1.2, 2.7)), start)
        elif kind == "overlap":
            staggered = rng.random() < 0.65
            first = first if staggered or rng.random() < 0.5 else -0.5
            for number in range(rng.choice([2, 2, 2, 3, 3, 4])):
                start = first + rng.uniform(0, 2.5 if staggered else 0.3) * (number > 0)
                path = self.beside(self.sources[0].path) if number == 1 and rng.random() < 0.25 else None
                self.source(self.speech(rng.uniform(4, 7.5)), start, path=path, spread_db=4)
        elif kind == "alone":
            self.source(self.speech(rng.uniform(5, 8.5)), first)
        elif kind == "moving":
            self.source(self.speech(rng.uniform(4, 7.5)), first, path=self.walk())
        elif kind == "crossing":
            path = self.walk()
            other = path[::-1] * rng.uniform(0.7, 1, 3) if rng.random() < 0.6 else path[[len(path) // 2]] * 0.8
            for start, way in (first, path), (first + rng.uniform(0, 1), other):
                self.source(self.speech(rng.uniform(6, 7.5)), start, path=way)
        elif kind == "events":
            for start in 0.6 + np.arange(4) * 1.9 + rng.uniform(0, 1, 4):
                self.event(rng.uniform(0.3, 1.6), start)
        elif kind == "music":
            self.source(self.music(rng.uniform(6, 9)), first, is_voice=False)
        elif kind == "motors":
            for start in rng.uniform(0.8, 1.5) + np.arange(2) * 4:
                path = self.spot()[None] * rng.choice([1, 0.3])
                self.source(sounds.made(rng, sounds.motor, rng.uniform(2, 3.5)), start, False, path, 8)
                self.sources[-1].machine = True
        elif kind == "alarm":
            alarm = (sounds.beeps, sounds.beeps, sounds.siren, sounds.strikes)[rng.integers(4)]
            self.source(sounds.made(rng, alarm, 7), first, is_voice=False, spread_db=8)
        if rng.random() < {"events": 0.4, "music": 0.8, "motors": 0.4, "alarm": 0.4}.get(kind, 0):
            self.source(self.speech(4), rng.uniform(0.5, 4))

    def scene(self, kinds=KINDS):
        rng = self.rng
        self.cast(kind := rng.choice(list(kinds), p=np.divide(list(kinds.values()), sum(kinds.values()))))
        if kind == "fan" or rng.random() < (0.75 if kind == "quiet" else 0.08):
            self.background(rng.uniform(-12, 2) + rng.uniform(0, 15) * (kind == "quiet"))
        noise_db = rng.uniform(-5, 4) if kind == "noisy" else -rng.uniform(8, 28 if rng.random() < 0.8 else 70)
        if rng.random() < 0.12:
            self.babble(min(noise_db + 3, 0))
            noise_db -= 15
        swell = np.interp(
            np.arange(SAMPLES), rng.uniform(0, SAMPLES) + np.array([0, 300]), [10 ** -rng.uniform(0, 2), 1]
        )
        self.audio += self.room.diffuse(SAMPLES) * 10 ** (noise_db / 20) * swell[:, None] ** (rng.random() < 0.1)
        if rng.random() < (0.4 if kind == "quiet" else 0.06):
            hum = np.sin(2 * np.pi * rng.choice([50, 60]) * np.arange(SAMPLES) / RATE) ** rng.choice([3, 31])
            self.audio += ((3 * hum + rng.standard_normal(SAMPLES)) * 10 ** (noise_db / 20))[:, None]
        self.audio *= (rng.uniform(1, 6) if rng.random() < 0.06 else 0.5) / abs(self.audio).max()
        audio, rate, fate = self.audio.clip(-1, 1), RATE, rng.random()
        if fate < 0.08:
            audio, rate = signal.resample_poly(audio, 1, 2), RATE // 2
        if fate < 0.04:  # a telephone's band, at a rate that hides it
            audio, rate = signal.resample_poly(audio, 2, 1, window=("kaiser", rng.uniform(5, 10))), RATE
        return Scene(str(kind), self.room.microphones, audio, self.sources, rate, self.body)


def disturbed(scene, seed):
    """Now and then, add what has no direction: each microphone's own hiss or wind, or one channel's failure."""
    rng, audio = np.random.default_rng([seed, 2]), scene.audio
    level, start = audio.std(), rng.integers(scene.rate // 2, len(audio) - scene.rate)
    span, fate = audio[start : start + int(rng.uniform(0.1, 5) * scene.rate)], rng.random()
    noise = signal.lfilter([1], [1, -rng.choice([0, 0, 0.7, 0.98])], rng.standard_normal(span.shape), axis=0)
    if fate < (0.7 if scene.kind == "quiet" else 0.07):
        span += noise / noise.std() * level * 10 ** (rng.uniform(-10, 50 if scene.kind == "quiet" else 5) / 20)
    elif fate > 0.92:
        channel = span[: scene.rate, rng.integers(audio.shape[1])]
        channel[:] = level * rng.uniform(0, 8) * [0, 1, noise[: len(channel), 0] / noise.std()][rng.integers(3)]
    return scene


def random_scene(seed, training, kinds=KINDS, dry=DRY):
    return disturbed(Stage(seed, training, dry).scene(kinds), seed)


def example(kind, options, seed):
    """A training scene as a network's `kind` of example. A pool's workers can import this, but not from `__main__`."""
    return kind(random_scene(seed, training=True, **options))
