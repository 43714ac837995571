import numpy as np
import pytest

from acoustic_localizer.classification.features import BINS, FREQUENCIES, Stokes, choose_pairs, diffuse_coherence, drift
from acoustic_localizer.classification.resampling import Resampler

SPACING = np.array([0.06])


def mean_points(spectra):
    parts = np.array([spectra.real, spectra.imag], np.float32).swapaxes(1, 2)
    sums = Stokes(np.array([[0, 1]]), SPACING, len(spectra)).sum(parts, np.ones((len(spectra), BINS), np.float32))
    return sums[:3] / sums[3]


def plane_wave(cosine, gain=1.0):
    return np.array([[gain * np.exp(2j * np.pi * FREQUENCIES * cosine * SPACING[0] / 343), np.ones(BINS)]])


def test_one_frame_is_a_point_on_the_sphere_whatever_was_said():
    words = np.random.default_rng(0).normal(size=(BINS, 2)) @ [1e-3, 1e-3j]
    points = mean_points(plane_wave(0.4, 1.3))
    np.testing.assert_allclose(np.linalg.norm(points, axis=0), 1, atol=1e-4)
    np.testing.assert_allclose(mean_points(plane_wave(0.4, 1.3) * words), points, atol=1e-4)


def test_a_diffuse_field_averages_to_nothing():
    first, other = np.random.default_rng(0).normal(size=(2, 4000, BINS, 2)) @ [1, 1j]
    coherence = diffuse_coherence(SPACING, FREQUENCIES)[0]
    second = coherence * first + np.sqrt(1 - coherence**2) * other
    assert np.abs(mean_points(np.stack([first, second], axis=1))).max() < 0.05


def test_drift_is_the_derivative_by_delay():
    before, at, after = (mean_points(plane_wave(cosine, 1.2)) for cosine in (0.39, 0.4, 0.41))
    np.testing.assert_allclose(drift(at, SPACING), (after - before) / 0.02, atol=0.02)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 8, 13, 16, 31, 32])
def test_pairs_use_every_microphone_and_stay_few(count):
    pairs = choose_pairs(np.random.default_rng(count).uniform(-0.2, 0.2, (count, 3)))
    assert set(pairs.ravel()) == set(range(count))
    assert len(set(map(tuple, pairs))) == len(pairs) <= max(6, (count + 1) // 2)


@pytest.mark.parametrize("rate", [8000, 11025, 22050, 44100, 48000, 96000, 44101])
def test_resampling_keeps_a_tone_and_drops_what_would_alias(rate):
    time = np.arange(rate) / rate
    tones = np.column_stack([np.sin(2 * np.pi * 3000 * time), np.sin(2 * np.pi * 10_000 * time) * (rate > 20_000)])
    resampler = Resampler(2, rate, 16_000)
    kept, dropped = np.concatenate([out for block in np.array_split(tones, 37) for out in resampler.push(block)]).T
    assert 15_000 < len(kept) <= 16_000
    phases = 2 * np.pi * 3000 * np.arange(len(kept)) * float(resampler.ratio) / rate
    weights, residual = np.linalg.lstsq(np.column_stack([np.sin(phases), np.cos(phases)]), kept, rcond=None)[:2]
    assert np.hypot(*weights) == pytest.approx(1, abs=0.01)
    assert residual[0] / len(kept) < 1e-5
    assert dropped.std() < 0.003
