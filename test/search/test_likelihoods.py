from itertools import combinations

import numpy as np
import pytest
from sounds import SQUARE

from acoustic_localizer.search.likelihoods import FastSum, bayes, beamform, exact_sums, travel_times

RATE, LENGTH, MARGIN = 44_100, 2_500, 24
FREQUENCIES = np.arange(171, 227) * RATE / LENGTH  # 3 to 4 kHz
SOURCE = np.array([0.5, 0.7, 0.51])


@pytest.fixture(scope="module")
def scene():
    """Sums of sinusoids, so that `signal(i, t)` is known at any time and no interpolation is involved."""
    rng = np.random.default_rng(0)
    phases = rng.uniform(0, 2 * np.pi, len(FREQUENCIES)) + rng.normal(0, 0.4, (4, len(FREQUENCIES)))
    phases -= 2 * np.pi * FREQUENCIES * np.linalg.norm(SQUARE - SOURCE, axis=1)[:, None] / 343
    points = rng.standard_normal((40, 3))
    points = np.vstack([SOURCE, abs(points[:, 2:]) * [0, 0, 1] + points * [1, 1, 0]])

    def signal(microphone, times):
        return np.cos(2 * np.pi * FREQUENCIES * times[:, None] + phases[microphone]).sum(axis=1)

    signals = np.array([signal(microphone, np.arange(LENGTH) / RATE) for microphone in range(4)])
    return signal, signals, points / np.linalg.norm(points, axis=1, keepdims=True)


def shifted(signal, point):
    delays = np.linalg.norm(SQUARE - point, axis=1) / 343
    window = np.arange(MARGIN, LENGTH - MARGIN) / RATE - delays.mean()
    return np.array([signal(microphone, window + delay) for microphone, delay in enumerate(delays)])


def test_equations_1_and_2_equal_their_definitions(scene):
    signal, signals, points = scene
    correlation, energy = exact_sums(signals, RATE, travel_times(points, SQUARE), MARGIN)
    aligned = [shifted(signal, point) for point in points]
    log_posterior = [-np.sum((x - x.mean(axis=0)) ** 2) for x in aligned]
    beam_energy = [np.sum(x.sum(axis=0) ** 2) for x in aligned]
    products = [sum(x[i] @ x[j] for i, j in combinations(range(4), 2)) for x in aligned]
    assert bayes(correlation, energy, 4) == pytest.approx(log_posterior, abs=0.015 * np.ptp(log_posterior))
    assert beamform(correlation, energy) == pytest.approx(beam_energy, abs=0.015 * np.ptp(beam_energy))
    assert correlation == pytest.approx(products, abs=0.015 * np.ptp(products))
    assert np.argmax(log_posterior) == 0


def test_the_fast_sum_is_close_to_the_exact_one(scene):
    _, signals, points = scene
    times = travel_times(points, SQUARE)
    fast = FastSum(np.array(np.triu_indices(4, 1)), 0.15, FREQUENCIES)
    spectra = np.fft.rfft(signals)[:, 171:227].astype(np.complex64)
    approximate = fast.table(times) @ fast.correlate(spectra).ravel() * 2 / LENGTH
    exact = exact_sums(signals, RATE, times, MARGIN)[0] * LENGTH / (LENGTH - 2 * MARGIN)
    assert approximate == pytest.approx(exact, abs=0.03 * exact.max())


def test_only_the_lags_that_the_geometry_allows_are_computed():
    fast = FastSum(np.array([[0], [1]]), 0.15, FREQUENCIES)
    lags = fast.correlate(np.ones((2, len(FREQUENCIES)), np.complex64)).shape[1]
    assert 0 < lags * fast.lag_step - 2 * 0.15 / 343 < 6 * fast.lag_step
