"""Synthesized sounds that are no voices: machines, knocks, beeps, bells and music. All are at unit power or near it."""

import numpy as np
from scipy import fft, signal

from training.rooms import RATE, wiggle

SCALES = [0, 2, 4, 5, 7, 9, 11], [0, 2, 3, 5, 7, 8, 10], [0, 3, 5, 7, 10]


def between(rng, low, high):
    """Even in the logarithm."""
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def coloured(rng, sound, depth):
    size = fft.next_fast_len(len(sound), real=True)
    curve = np.exp(depth * wiggle(rng, fft.rfftfreq(size)))
    sound = fft.irfft(fft.rfft(sound, size) * curve, size)[: len(sound)]
    return sound / (sound.std() + 1e-12)


def partials(cycles, ratios, levels):
    return np.float32(levels) @ np.sin(2 * np.pi * np.float32(np.outer(ratios, cycles) % 1))


def machine(rng, samples, glide=0.0):
    """A motor's whine over a rush of air. With a `glide` it starts that much slower."""
    time, pitch = np.arange(samples) / RATE, between(rng, 70, 900)
    wobble = rng.choice([0, 0.003, 0.003]) * np.sin(rng.uniform(1, 6) * time)
    speed = 1 + wobble - glide * np.exp(-time / rng.uniform(0.03, 0.3))
    orders = np.arange(1, min(16, int(7000 / pitch)))
    whine = partials(pitch * np.cumsum(speed) / RATE, orders, orders ** -rng.uniform(0.5, 1.2, len(orders)))
    rush = signal.lfilter([1], [1, -rng.uniform(0, 0.95)], rng.standard_normal(samples))
    return coloured(rng, rush / rush.std() + 10 ** rng.uniform(-1.3, 0.7) * whine, 0.4)


def motor(rng, time):
    return machine(rng, len(time), rng.uniform(0, 0.6)) * np.minimum(time / rng.uniform(0.005, 0.1), 1)


def knocks(rng, time):
    """Claps, or duller and longer."""
    dull = rng.random() < 0.5
    decay = rng.uniform(0.01, 0.08) if dull else rng.uniform(0.002, 0.012)
    noise = signal.lfilter([1], [1, -0.9 * dull], rng.standard_normal(len(time)))
    return coloured(rng, noise * np.exp(-(time % rng.uniform(0.15, 3)) / decay), 0.7)


def bursts(rng, time):
    noise = coloured(rng, rng.standard_normal(len(time)), rng.uniform(0, 0.8))
    return noise * (time % rng.uniform(0.1, 1.5) < rng.uniform(0.05, 1))


def beeps(rng, time):
    """A pure tone, two of them, or a buzzer, which may warble."""
    pitch, period, kind = between(rng, 300, 4500), between(rng, 0.15, 1.5), rng.integers(4)
    warble = rng.choice([0, 0, 0, rng.uniform(0.02, 0.2)]) * np.sign(np.sin(between(rng, 8, 120) * time))
    ratios = [[1], [1], [1, rng.uniform(1.03, 1.6)], np.arange(1, int(6500 / pitch) + 1, rng.integers(1, 3))][kind]
    gate = np.minimum(time % period, rng.uniform(0.3, 0.8) * period - time % period) / between(rng, 1e-4, 0.02)
    return partials(pitch * np.cumsum(1 + warble) / RATE, ratios, 1 / np.array(ratios)) * gate.clip(0, 1)


def siren(rng, time):
    """A tone that sweeps once or to and fro."""
    low, high = between(rng, 300, 6000), between(rng, 300, 6000)
    pitch = low + (high - low) * (1 + signal.sawtooth(between(rng, 2, 25) * time, rng.choice([0.5, 1]))) / 2
    orders = np.arange(1, min(int(7500 / max(low, high)), rng.integers(1, 6)) + 1)
    return partials(np.cumsum(pitch) / RATE, orders, 1 / orders)


def strikes(rng, time):
    """Bells, glasses and plates, whose partials are not harmonic."""
    sound, lowest, ring = np.zeros(len(time) + RATE), between(rng, 250, 3000), between(rng, 0.015, 0.8)
    modes, span = rng.uniform(lowest, 7500, (rng.integers(1, 4), rng.integers(2, 12))), np.arange(RATE) / RATE
    modes[:, 0] = lowest * rng.uniform(0.75, 1.25, len(modes))
    tones = [partials(span, each, rng.exponential(1, len(each)) * each**-0.5) for each in modes]
    starts = np.r_[0, np.cumsum(rng.exponential(between(rng, 0.06, 0.8), 60))]
    for start in starts[starts < time[-1]]:
        sound[int(start * RATE) :][:RATE] += tones[rng.integers(len(tones))] * np.exp(-span / ring) * (1 - span)
    return sound[: len(time)]


def part(rng, samples, beat, pitches):
    """One instrument's notes, plucked or held."""
    sound, orders = np.zeros(samples + 3 * RATE), np.arange(1, rng.integers(3, 18))
    timbre = orders ** -rng.uniform(0.5, 2) * rng.uniform(0.2, 1, len(orders))
    attack, decay, at = between(rng, 0.002, 0.06), between(rng, 0.1, 3), 0
    vibrato, octave, voices = rng.choice([0, 0, 0.006]), 2.0 ** rng.integers(-1, 2), rng.choice([1, 1, 2, 3])
    while at < samples:
        length = int(beat * rng.choice([1, 1, 1, 2, 2, 4]) * RATE)
        time = np.arange(length + RATE // 8) / RATE
        envelope = np.minimum(np.minimum(time / attack, 1), (time[-1] - time) * 8) * np.exp(-time / decay)
        for pitch in octave * rng.choice(pitches, voices * (at == 0 or rng.random() < 0.9)):
            cycles, heard = pitch * (time + vibrato * np.sin(35 * time) / 35), orders * pitch < 7500
            sound[at : at + len(time)] += partials(cycles, orders[heard], timbre[heard]) * envelope
        at += length
    return sound[:samples] / sound.std()


def music(rng, time):
    """Up to three instruments in one key, and perhaps drums."""
    beat, scale = rng.uniform(0.12, 0.45), np.array(SCALES[rng.integers(len(SCALES))])
    pitches = between(rng, 150, 330) * 2 ** (np.r_[scale, scale + 12] / 12)
    sound = sum(rng.uniform(0.3, 1) * part(rng, len(time), beat, pitches) for _ in range(rng.integers(1, 4)))
    for _ in range(rng.integers(3)):
        hits = np.exp(-(time % (beat * rng.choice([1, 2, 4]))) / between(rng, 0.008, 0.08))
        sound += rng.uniform(0.1, 0.8) * coloured(rng, rng.standard_normal(len(time)) * hits, 1)
    return sound


EVENTS = knocks, knocks, bursts, beeps, beeps, siren, strikes, motor


def made(rng, kind, seconds):
    return kind(rng, np.arange(int(seconds * RATE)) / RATE)
