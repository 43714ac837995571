"""The filter and the tracker against their formulas, written plainly."""

import numpy as np
import pytest
from scipy import stats
from sounds import TETRAHEDRON, USB

from acoustic_localizer import MicrophoneArray
from acoustic_localizer.search.detection import Detection
from acoustic_localizer.tracking import imm
from acoustic_localizer.tracking.reporting import Reporter
from acoustic_localizer.tracking.track import Evidence, Track
from acoustic_localizer.tracking.tracker import BIAS_VARIANCE
from acoustic_localizer.weights import shipped

VARIANCE = 0.03**2


def detections(speed, count=60, seed=0):
    times = 0.064 * np.arange(count)
    points = np.outer(times, [speed, 0, 0]) + np.random.default_rng(seed).normal(0, 0.03, (count, 3)) * [1, 1, 0]
    return [(Detection(tuple(point), 1.0, VARIANCE), time) for point, time in zip(points.tolist(), times)]


def filtered(measurements):
    result = imm.ImmFilter(*measurements[0])
    for detection, time in measurements[1:]:
        result.update(detection, 1.0, time)
    return result


def test_the_filter_equals_two_kalman_filters_in_matrix_form():
    (first, _), *rest = measurements = detections(0.15)
    x, p = np.array([first.point, [0, 0, 0]]), np.diag([VARIANCE, imm.FIRST_VELOCITY])
    still, p_still, mu, average, worth = x[0], VARIANCE, imm.FIRST_MOVING, x[0], 1.0
    dt, course, agility = imm.HORIZON * 0.064 / (imm.HORIZON + 0.064), np.zeros(3), 0.0
    f, noise = np.array([[1, dt], [0, 1]]), np.array([[dt**3 / 3, dt**2 / 2], [dt**2 / 2, dt]])
    for detection, _ in rest:
        q = (imm.ACCELERATION + imm.AGILE_ACCELERATION * agility) * noise
        switch = (imm.SWITCH_RATE + imm.AGILE_SWITCH * agility) * 0.064
        z, x, p, p_still = np.array(detection.point), f @ x, f @ p @ f.T + q, p_still + imm.DRIFT * 0.064
        prior = np.array([[1 - switch, switch], [switch, 1 - switch]]) @ [1 - mu, mu]
        stopped = switch * mu / prior[0]
        p_still = (
            (1 - stopped) * p_still + stopped * p[0, 0] + stopped * (1 - stopped) * np.sum((still - x[0]) ** 2) / 2
        )
        still = (1 - stopped) * still + stopped * x[0]
        spreads = np.array([p_still, p[0, 0]]) + VARIANCE
        exponents = -np.array([np.sum((z - still) ** 2), np.sum((z - x[0]) ** 2)]) / (2 * spreads)
        ratio = np.exp(np.clip(np.diff(exponents)[0], -imm.MOST_LOG_RATIO, imm.MOST_LOG_RATIO))
        posterior = prior / spreads * [1, ratio]
        mu = min(posterior[1] / posterior.sum(), 0.999)
        still, p_still = still + p_still / spreads[0] * (z - still), (1 - p_still / spreads[0]) * p_still
        gain = p[:, :1] / spreads[1]
        x, p = x + gain * (z - x[0]), p - gain @ p[:1]
        worth = worth * np.exp(-0.064 * (1 / imm.AVERAGE_TIME + imm.RESTLESS * mu**2)) + 1
        average = average + (z - average) / worth
        course += (mu * x[1] - course) * 0.064 / (imm.COURSE_TIME + 0.064)
        agility += (course @ course - agility) * 0.064 / (imm.AGILITY_TIME + 0.064)
    result = filtered(measurements)
    assert result.mu == pytest.approx(mu)
    assert result.point == pytest.approx((1 - mu) * average + mu * x[0])
    assert result.variance == pytest.approx((1 - mu) * p_still + mu * p[0, 0])


def test_a_still_source_is_averaged_and_a_moving_one_is_followed():
    still, moving = filtered(detections(0)), filtered(detections(0.2))
    assert still.mu < 0.1 < 0.9 < moving.mu
    assert still.point == pytest.approx(np.mean([each.point for each, _ in detections(0)], axis=0), abs=0.004)
    assert moving.point == pytest.approx([0.2 * moving.time, 0, 0], abs=0.03)
    assert moving.course == pytest.approx([0.2, 0, 0], abs=0.04)


def test_evidence_is_a_sum_of_fading_exponentials():
    rng, evidence = np.random.default_rng(0), Evidence()
    weights, variances, times = rng.random(20), 0.01 * rng.random(20), np.cumsum(0.2 * rng.random(20))
    for row in zip(weights, variances, times):
        evidence.add(*row)
    fading = np.exp((times - times[-1]) / np.array([[0.12], [0.6], [4]]))
    assert evidence.sums()[:3] == pytest.approx(fading @ weights)
    assert evidence.sums()[3:] == pytest.approx(fading @ (weights**3 * 0.005 / (variances + 0.0005)))


def tracker_of(microphones):
    return Reporter(MicrophoneArray(microphones), shipped("tracker"), shipped("voice")).tracker


def test_association_weighs_students_t_densities_against_a_birth():
    tracker = tracker_of(TETRAHEDRON)
    for point in (1, 0, 0), (0.96, 0.28, 0):
        tracker.tracks.append(Track(Detection(point, 0.9, VARIANCE), 0.0))
        tracker.tracks[-1].evidence.add(0.5, VARIANCE, 0.0)
    detection, likelihoods = Detection((1, 0.11, 0), 0.8, VARIANCE), []
    for track in tracker.tracks:
        point, variance = track.filter.extrapolate(0.1)
        miss = np.linalg.norm(np.subtract(detection.point, point))
        density = stats.multivariate_t([0, 0], (variance + VARIANCE + BIAS_VARIANCE) * np.eye(2), df=8).pdf([miss, 0])
        likelihoods.append((0.03 + 0.3 * track.evidence.strength(0.1)) * density * 4 * np.pi)
    total = 0.025 + sum(likelihoods)
    odds = 4 * total**0.25
    assert len(likelihoods) == 2
    assert tracker.associate(detection, 0.1) == (
        tracker.tracks[0],
        pytest.approx(likelihoods[0] / total * odds / (odds + 1), 1e-3),
    )
    assert tracker.associate(Detection((-1, 0, 0), 0.8, VARIANCE), 0.1) == (None, pytest.approx(0.8))


def test_steady_detections_are_believed_and_scattered_ones_are_not():
    rng, tracker = np.random.default_rng(0), tracker_of(USB)
    for step in range(40):
        steady, stray = rng.normal([0.9, 0], 0.02), rng.uniform(-0.7, 0.3, 2)
        tracker.update([Detection((*steady, 0), 0.95, VARIANCE), Detection((*stray, 0), 0.3, 0.01)], 0.064 * step)
    (believed,) = [track for track in tracker.tracks if track.log_odds > 0]
    assert believed.filter.point == pytest.approx((0.9, 0, 0), abs=0.02)
    assert believed.log_odds > 3


def test_a_brisk_walker_who_turns_back_and_pauses_keeps_one_track():
    rng, tracker = np.random.default_rng(0), tracker_of(USB)
    believed = []
    for time in 0.064 * np.arange(190):
        azimuth = 1.2 * np.sin(0.9 * time)  # It turns by up to 60 degrees a second.
        if time % 3 < 2.4:
            point = rng.normal([0.9 * np.cos(azimuth), 0.9 * np.sin(azimuth)], 0.02)
            for track in tracker.update([Detection((*point, 0), 0.95, VARIANCE)], time):
                track.id = track.id or len(set(believed)) + 1
                believed.append(track.id)
    assert set(believed[-100:]) == {1}
