"""Random arrays in random rooms, built as imperfectly as real ones. Used for training and for the wide benchmark."""

import numpy as np
from scipy import fft, signal

RATE = 16_000
SPEED = 343.0
OVERSAMPLING = 8
DRY = 0.12  # This share of the rooms has next to no reverberation.


def ring(count, radius):
    angle = np.arange(count) * 2 * np.pi / count
    return radius * np.c_[np.cos(angle), np.sin(angle), np.zeros(count)]


def random_array(rng):
    """2 to 16 microphones, 2 to 40 cm across: a line along y, a level board or a solid."""
    kind = rng.choice(["pair", "line", "ring", "grid", "flat", "solid"], p=[0.07, 0.13, 0.52, 0.06, 0.08, 0.14])
    if kind == "pair":
        shape = np.array([[0, 1.0, 0], [0, -1, 0]])
    elif kind == "line":
        shape = np.outer(np.cumsum(rng.uniform(rng.choice([0.4, 1]), 1, rng.choice([3, 4, 4, 5, 6, 8]))), [0, 1, 0])
    elif kind == "ring":
        shape = ring(rng.choice([3, 3, 4, 4, 4, 4, 4, 6, 6, 8, 8]), 1)
        shape = np.vstack([shape, np.zeros((int(len(shape) > 4 and rng.random() < 0.3), 3))])
    elif kind == "grid":
        shape = np.array([[x, y, 0.0] for x in range(4) for y in range(4)])[: rng.choice([8, 12, 16, 16])]
    elif kind == "flat":
        count = rng.integers(4, 9)
        shape = ring(count, 1) * rng.uniform(0.4, 1, (count, 3))
    else:
        count = rng.choice([4, 4, 6, 8, 12])
        shape = ring(count, 1) + np.outer((-1) ** np.arange(count), [0, 0, rng.uniform(0.2, 0.7)])
    across = np.clip(np.exp(rng.normal(np.log(0.2 if kind == "line" else 0.11), 0.6)), 0.02, 0.4)
    shape = shape - shape.mean(axis=0)
    return shape * across / np.linalg.norm(shape[:, None] - shape, axis=2).max()


def wiggle(rng, frequencies, shape=(), knots=8):
    """A smooth random curve of unit spread over frequency, for each item of `shape`: (*shape, frequencies)."""
    place = np.sqrt(frequencies / frequencies[-1]) * (knots - 1)
    return rng.standard_normal((*shape, knots)) @ np.maximum(1 - abs(place - np.arange(knots)[:, None]), 0)


class Room:
    """A box with an array in it. Responses come from the image method, with a directional talker and clutter."""

    beam_depth = 0.4  # A talker's high frequencies fall by twice this behind them.

    def __init__(self, rng, microphones, size=None, rt60=None, centre=None, dry=DRY):
        self.rng, self.microphones = rng, microphones
        self.size = rng.uniform([3.5, 3.5, 2.4], [9, 8, 3.4]) * (1.5 if rng.random() < 0.12 else 1)
        self.rt60 = 0.05 if rng.random() < dry else rng.uniform(0.2, 0.9) * (1.6 if rng.random() < 0.1 else 1)
        self.centre = rng.uniform([0.5, 0.5, 0.5], [*(self.size[:2] - [1.5, 0.5]), 1.4])
        if size is not None:
            self.size, self.rt60, self.centre = np.array(size), rt60, np.array(centre)
        self.rough = rough = float(rng.random() < 0.6)  # the others are bare boxes with ideal talkers
        stretch = 1 + rough * rng.normal(0, 0.025)
        self.built = microphones * stretch + rng.normal(0, rng.uniform(0.0001, 0.0006), microphones.shape)
        self.table = rough * rng.uniform(0.4, 0.9) * (rng.random() < 0.4), rng.choice([0.01, 0.03, 0.1, 0.25])
        self.shadow = rough * rng.uniform(0, 0.7) * (rng.random() < 0.4)  # of a body between the microphones
        self.clutter = rng.normal(0, [0.3, 0.3, 0.15], (4, 3)), rough * rng.normal(0, rng.uniform(0, 0.15), 4)
        self.length = fft.next_fast_len(int(np.clip(0.7 * self.rt60, 0.08, 0.6) * RATE), real=True)
        self.frequencies = fft.rfftfreq(self.length, 1 / RATE)
        count = (len(microphones),)
        gain = rng.normal(0, 0.12, (*count, 1)) + rough * rng.uniform(0, 0.2) * wiggle(rng, self.frequencies, count)
        self.colour = np.exp(gain + 1j * rough * rng.uniform(0, 0.1) * wiggle(rng, self.frequencies, count))

    def holds(self, offset):
        return bool(((self.centre + offset > 0.25) & (self.centre + offset < self.size - 0.25)).all())

    def kept_in(self, offsets):
        return offsets.clip(0.26 - self.centre, self.size - 0.26 - self.centre)

    def _images(self, offset):
        """Each image's offset from the array, the way its sound left, its order along each axis, and their sum."""
        reach, along = SPEED * (self.length / RATE - 0.01), []
        for size, centre, source in zip(self.size, self.centre, self.centre + offset):
            order = np.arange(-min(int(reach / size), 30), min(int(reach / size), 30) + 1)
            along.append((np.where(order % 2, size - source, source) + order * size - centre, order))
        squares, walls = (sum(np.meshgrid(*each, sparse=True)) for each in zip(*((a**2, abs(o)) for a, o in along)))
        y, x, z = np.nonzero(keep := (walls <= 30) & (squares < reach**2))
        places, orders = (np.stack([axis[k][at] for axis, at in zip(along, (x, y, z))], 1) for k in (0, 1))
        return places, -places * (1 - 2 * (orders & 1)) / np.sqrt(squares[keep])[:, None], orders, walls[keep]

    def _reflectance(self, orders, walls, usual):
        return (usual ** np.arange(walls.max() + 1))[walls]

    def _arrivals(self, places, gains, walls=None):
        """(microphones, frequencies) of impulses from `places`."""
        size, rows = self.length * OVERSAMPLING, []
        squares = places**2 @ np.ones(3)
        for microphone in self.built:
            distance = np.sqrt(squares - 2 * places @ microphone + microphone @ microphone)
            at = np.minimum((distance / SPEED + 0.002) * RATE * OVERSAMPLING, size - 2)
            whole, level = at.astype(int), gains / distance
            late = level * (at - whole)
            rows.append(np.bincount(whole, level - late, size) + np.bincount(whole + 1, late, size))
        return fft.rfft(np.array(rows, np.float32))[:, : len(self.frequencies)]

    def response(self, offset):
        """(samples, microphones) from a source at `offset` from the array."""
        rng, (x, y, z) = self.rng, self.size
        absorbed = min(0.161 * x * y * z / (2 * (x * y + y * z + x * z) * self.rt60), 0.995)
        places, leaving, orders, walls = self._images(offset)
        gains = self._reflectance(orders, walls, np.sqrt(1 - absorbed))
        if self.rough:
            places = places + rng.normal(0, 0.06, places.shape) * np.sqrt(walls)[:, None]
            gains = gains * np.where(walls > 2, rng.choice([-1, 1], len(walls)), 1)
            gains = gains * np.exp(rng.normal(-0.04, 0.2, len(walls)) * (walls > 0))
        toward = offset / np.linalg.norm(offset)
        facing = rng.normal(0, [0.8, 0.8, 0.2]) - toward
        beam = 1 - self.beam_depth + self.beam_depth * leaving @ (facing / np.linalg.norm(facing))
        heard = self._arrivals(places, gains, walls)
        if self.rough:
            high = self.frequencies**2 / (self.frequencies**2 + 2000**2)
            heard = heard * (1 - high) + self._arrivals(places, gains * beam * 0.97**walls, walls) * high
            direct = 1 - high + high * beam[walls == 0]
            spots, strengths = self.clutter
            reach = np.linalg.norm(offset - spots, axis=1) + np.linalg.norm(spots, axis=1)
            near = [*(spots * (reach / np.linalg.norm(spots, axis=1))[:, None])]
            near.append(offset * [1, 1, -1] - [0, 0, 2 * self.table[1]])
            heard += direct * self._arrivals(np.array(near), np.r_[strengths, self.table[0] * (offset[2] > 0)])
            lit = self.shadow * self.built @ toward / np.linalg.norm(self.built, axis=1).max()
            heard += direct * self._arrivals(offset[None], np.ones(1)) * lit[:, None] * high
        above_rumble = self.frequencies / (self.frequencies - 60j)
        return fft.irfft(heard * self.colour * above_rumble**2, self.length).T.astype(np.float32)

    def play(self, sound, path):
        """(samples, microphones) of `sound` from a source that passes evenly through the offsets of `path`."""
        heard = np.zeros((len(sound) + self.length, len(self.microphones)), np.float32)
        progress = np.linspace(0, len(path) - 1, len(sound))
        for number, offset in enumerate(path):
            share = 1 - abs(progress - number)
            span = np.flatnonzero(share > 0)
            part = signal.fftconvolve((sound * share)[span, None].astype(np.float32), self.response(offset), axes=0)
            heard[span[0] : span[0] + len(part)] += part
        return heard

    def diffuse(self, samples):
        """(samples, microphones) of coloured noise from all around, with some of each microphone's own."""
        rng, count, bands = self.rng, len(self.microphones), 256
        frequencies = (np.arange(bands) + 0.5) * RATE / 2 / bands
        spacing = np.linalg.norm(self.built[:, None] - self.built, axis=2)
        coherence = np.sinc(2 * frequencies[:, None, None] * spacing / SPEED) + 10 ** rng.uniform(-2.5, 0) * np.eye(
            count
        )
        tilt = (frequencies + 100) ** -rng.uniform(0, 1) * np.exp(self.rough * 0.4 * wiggle(rng, frequencies))
        white = rng.standard_normal((bands, samples // (2 * bands) + 1, 2 * count), np.float32).view(np.complex64)
        mixing = (np.linalg.cholesky(coherence).transpose(0, 2, 1) * tilt[:, None, None]).astype(np.complex64)
        mixed = (white @ mixing).reshape(-1, count)
        noise = fft.irfft(mixed, 2 * len(mixed), axis=0)[:samples]
        return noise / noise.std()
