from collections import Counter

import numpy as np
import pytest
import soundfile
from scipy import ndimage
from sounds import RATE, WALLS, between, free_field, heard, locate, talker

from acoustic_localizer import MicrophoneArray
from acoustic_localizer.search.box import BoxSearch, closest_pairs
from acoustic_localizer.simulation import voice
from benchmarks import round_a_room

FIRST, SECOND = talker(40, 24, 0.5, 2, distance=3.1), talker(15, 18, 1, 2, distance=4.6)


@pytest.mark.parametrize("method", ["default", "paper", "bayes"])
def test_positions_come_in_metres(method):
    reports = locate(WALLS, free_field(WALLS, FIRST), method=method)
    errors = [np.linalg.norm(report.sources[0].position - FIRST.position) for report in reports if report.sources]
    assert len(errors) > 15
    assert np.median(errors) < 0.05
    assert heard(between(reports, 0, 0.5)) == []


def test_two_talkers_keep_their_ids_and_directions_point_from_the_centre():
    array = MicrophoneArray(WALLS, room=[[0, 0, 0], [5, 4, 2.5]])
    reports = locate(array, free_field(WALLS, FIRST, SECOND))
    assert {source.id for source in heard(reports)} == {1, 2}
    for source, truth in zip(sorted(reports[-1].sources), (FIRST, SECOND), strict=True):
        offset = truth.position - array.centre
        assert source.position == pytest.approx(truth.position, abs=0.06)
        assert source.direction == pytest.approx(offset / np.linalg.norm(offset), abs=0.1)


def test_a_pooled_correlation_is_the_running_maximum_about_each_lag():
    array = MicrophoneArray(WALLS)
    box, values = BoxSearch(array, closest_pairs(array), 1 / 24_000, 901), np.random.default_rng(0).random(2000)
    for span, pooled in zip(box._spans, box._pooled(values), strict=True):
        centred = [ndimage.maximum_filter1d(values, span, origin=origin)[50:-50] for origin in {0, span % 2 - 1}]
        assert any(np.array_equal(pooled[50:-50], each) for each in centred)


@pytest.mark.parametrize(("suite", "most"), [("turns", 0.15), ("overlap", 0.3)])
def test_eight_microphones_place_talkers_in_reverberant_rooms(tmp_path, suite, most):
    counts, errors, speech = Counter(), [], tmp_path / "speech.wav"
    soundfile.write(speech, 0.1 * voice(30, RATE, np.random.default_rng(0)), RATE)
    for seed in range(2):
        array, audio, talkers = round_a_room.scene(np.random.default_rng(seed), [speech], 8, suite)
        own, metres = round_a_room.judge(locate(array, audio), talkers)
        counts.update(own)
        errors += metres
    wrong = counts["misses"] + counts["false"]
    assert wrong / (2 * counts["hits"] + wrong) < most
    assert counts["with_false"] < 0.15 * counts["reports"]
    assert np.median(errors) < 0.05
