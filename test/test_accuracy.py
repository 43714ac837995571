"""Small seeded versions of the benchmark's suites, and the false sources that other localizers are known for."""

import numpy as np
import pytest
from sounds import (
    RATE,
    RING6,
    RING8,
    SQUARE,
    USB,
    add,
    angle,
    between,
    free_field,
    heard,
    in_room,
    locate,
    motor,
    off,
    share,
    talker,
)

from benchmarks.scoring import Tally, as_lines, judge, labels, truth

ARRAYS = [USB, SQUARE, RING6, RING8] * 2


def course(one):
    first, last = one if len(one) == 2 else (one, one)
    return truth(first.start, first.end, np.linspace(first.position, last.position, 32))


def turns(turn):
    return [talker(turn, 18, 1, 3, 1.8), talker(turn + 110, 15, 3.5, 5.5, 2)]


def overlapping(turn):
    return [talker(turn + 100 * k, 17, 1 + k, 5.5, 1.8) for k in range(3)]


def walking(turn):
    return [(talker(turn, 17, 1, 5.5, 2), talker(turn + 70, 17, 1, 5.5, 2))]


@pytest.mark.parametrize(
    ("scene", "noise", "most"),
    [
        pytest.param(turns, {}, 0.04, id="room"),
        pytest.param(turns, {"snr_db": 0}, 0.18, id="noisy"),
        pytest.param(turns, {"machine_db": -5}, 0.10, id="fan"),
        pytest.param(overlapping, {}, 0.08, id="overlap"),
        pytest.param(walking, {}, 0.08, id="moving"),
    ],
)
def test_suites(scene, noise, most):
    tally = Tally()
    for seed, microphones in enumerate(ARRAYS):
        talkers = scene(47 * seed)
        reports = locate(microphones, in_room(microphones, talkers, 5.5, seed, **noise))
        tally += judge(as_lines(reports), labels(map(course, talkers), 5.5))
    assert tally.error <= most


@pytest.mark.parametrize("machine_db", [None, 10])
def test_a_room_with_nobody_in_it(machine_db):
    scenes = [in_room(microphones, [], 8, seed, 0, machine_db) for seed, microphones in enumerate(ARRAYS)]
    reports = [report for microphones, audio in zip(ARRAYS, scenes) for report in locate(microphones, audio)]
    assert np.mean([bool(report.sources) for report in reports]) <= 0.005


def test_talkers_are_found_quickly_precisely_and_with_an_honest_deviation():
    delays, errors, within = [], [], []
    for seed, microphones in enumerate(ARRAYS * 2):
        one = talker(37 * seed, 5 + 2 * seed, 1, 3.5, 1.8)
        reports = locate(microphones, in_room(microphones, [one], 3.5, seed))
        delays.append(next(report.time for report in reports if share([report], 37 * seed)) - 1)
        errors += [off(report.sources[0], 37 * seed) for report in reports if report.sources]
        within += [
            angle(r.sources[0], one.position) <= 2 * np.degrees(r.sources[0].deviation) for r in reports if r.sources
        ]
    assert np.median(delays) <= 0.1
    assert np.mean(errors) <= 1.5
    assert np.mean(within) >= 0.9


@pytest.mark.parametrize("common", ["hum", "hiss", "dc"])
@pytest.mark.parametrize("own_noise", [0, 1])
def test_noise_common_to_all_channels_is_no_source_overhead(common, own_noise):
    time = np.arange(5 * RATE) / RATE
    noise = {
        "hum": 0.05 * np.sin(2 * np.pi * 50 * time) ** 15,
        "hiss": np.random.default_rng(0).normal(0, 0.01, len(time)),
        "dc": np.full(len(time), 0.3),
    }[common][:, None]
    assert heard(locate(USB, noise + own_noise * free_field(USB, seconds=5))) == []
    reports = locate(USB, noise + free_field(USB, talker(-40, start=2, end=5)))
    assert share(between(reports, 2.3), -40, 4) == 1
    assert max(source.elevation for source in heard(reports)) < np.radians(45)


def test_a_new_steady_sound_is_reported_and_then_fades():
    reports = locate(RING6, add(free_field(RING6, seconds=8), RING6, 0.05 * motor(7), 100, 1))
    assert share(between(reports, 1.2, 2), 100) == 1
    assert heard(between(reports, 5)) == []


def test_a_talker_who_goes_on_does_not_fade():
    reports = between(locate(USB, in_room(USB, [talker(100, 17, 1, 120, 1.8)], 120, seed=0)), 2)
    assert share(reports, 100) > 0.99
    assert len({report.sources[0].id for report in reports if report.sources}) == 1


def test_a_source_is_released_and_nothing_takes_its_place():
    reports = locate(RING6, in_room(RING6, [talker(100)], 32, seed=0))
    assert share(between(reports, 1, 2), 100) == 1
    assert heard(between(reports, 2 + 1.6)) == []


def test_a_recording_that_begins_in_mid_speech():
    for seed, microphones in enumerate(ARRAYS[:4]):
        reports = locate(microphones, in_room(microphones, [talker(60, 17, -0.7, 3, 1.8)], 3, seed))
        assert share(between(reports, 0.6), 60) > 0.95


@pytest.mark.parametrize(("gain", "most"), [(1, 0.05), (40, 0.15)], ids=["clean", "a quarter clipped"])
def test_a_wall_close_by_gives_few_gross_errors(gain, most):
    sources = []
    for seed, microphones in enumerate(ARRAYS):
        audio = in_room(microphones, [talker(10, 15, 0.5, 4, 2)], 4, seed, centre=(2.5, 0.5, 1))
        sources += heard(locate(microphones, np.clip(gain * audio, -1, 1)))
    assert np.median([off(source, 10) for source in sources]) < 4
    assert np.mean([off(source, 10) > 20 for source in sources]) < most


def test_four_talkers_and_two_that_are_20_degrees_apart():
    azimuths = [0, 20, 130, -110]
    talkers = [talker(azimuth, 15, 0.5 + 0.3 * k, 5, 1.5) for k, azimuth in enumerate(azimuths)]
    reports = between(locate(RING8, in_room(RING8, talkers, 5, seed=0)), 2.5)
    assert min(share(reports, azimuth, 6) for azimuth in azimuths) > 0.8


def test_a_clip_of_one_second_that_begins_amid_two_talkers_mostly_has_both():
    both = []
    for seed, microphones in enumerate(ARRAYS):
        talkers = [talker(47 * seed + turn, 17, -0.7, 1.2, 1.8) for turn in (0, 110)]
        reports = locate(microphones, in_room(microphones, talkers, 1, seed))
        both.append(all(share(reports, 47 * seed + turn) for turn in (0, 110)))
    assert np.mean(both) >= 0.75
