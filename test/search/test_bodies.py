"""Bearings from microphones in a head, which is simulated by code that the product does not share."""

import numpy as np
import pytest
from heads import BELT, EARS, FOUR, head_speech, on_sphere
from sounds import RATE, angle, between, heard, locate, off, share

from acoustic_localizer import MicrophoneArray
from acoustic_localizer.pipeline import Pipeline

AROUND = -150, -60, 20, 110


def hits(array, microphones, azimuths):
    """The share of the time that each talker is reported, and the share of reports that are of nobody."""
    found, sources, right = [], 0, 0
    for azimuth in azimuths:
        reports = between(locate(array, head_speech(microphones, azimuth)), 0.7, 3)
        found.append(share(reports, azimuth))
        sources, right = sources + sum(len(report.sources) for report in reports), right + found[-1] * len(reports)
    return np.array(found), 1 - right / sources


@pytest.mark.parametrize(("microphones", "azimuths"), [(EARS, (-70, -30, 10, 60)), (FOUR, AROUND), (BELT, AROUND)])
def test_a_body_gives_each_talker_and_no_ghost(microphones, azimuths):
    array = MicrophoneArray(microphones, units="m", body={"radius": np.linalg.norm(microphones[0])})
    found, ghosts = hits(array, microphones, azimuths)
    assert found.min() > 0.9 and ghosts < 0.05


@pytest.mark.parametrize("name", ["nao_v32", "nao_v4", "nao_v5", "pepper"])
def test_a_robots_preset_hears_all_round_its_head(name):
    array = MicrophoneArray.load(name)
    found, ghosts = hits(array, array.positions - array.body.centre, AROUND)
    assert found.min() > 0.9 and ghosts < 0.05


@pytest.mark.parametrize("stated", [False, True])
def test_a_small_head_is_not_taken_for_a_wrong_scale(stated):
    rng = np.random.default_rng(0)
    for _ in range(6):
        microphones = on_sphere(0.065, *[(90 * k + rng.uniform(-30, 30), rng.uniform(-10, 65)) for k in range(4)])
        array = MicrophoneArray(microphones, units="m", body={"radius": 0.065} if stated else None)
        audio = head_speech(microphones, *rng.uniform(-180, 180, 2), rt60=0.3)
        assert not any(result.refusal for result in Pipeline(array, RATE, locate=False).hear(audio))


def test_confidence_and_deviation_hold_on_a_body():
    array, rows = MicrophoneArray(FOUR, units="m", body={"radius": np.linalg.norm(FOUR[0])}), []
    for azimuth in range(-170, 180, 40):
        for source in heard(locate(array, head_speech(FOUR, azimuth, rt60=0.6))):
            error = angle(source, on_sphere(1, (azimuth, 10))[0])
            rows.append((source.confidence, off(source, azimuth) <= 10, error <= 2 * np.degrees(source.deviation)))
    confidence, right, covered = np.mean(rows, axis=0)
    assert abs(confidence - right) < 0.05 and covered > 0.9
