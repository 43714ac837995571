import numpy as np
import pytest

from acoustic_localizer.audio.clock import ArrivalClock, PaceChecker, StampChecker

EPOCH = 1.8e9


@pytest.mark.parametrize("ppm", [-100, 100])
def test_stamps_stay_within_10_ms_for_an_hour_of_drift_and_jitter(ppm):
    starts = np.arange(0, 3600, 0.032) * (1 + ppm * 1e-6)
    delays = 0.002 + np.minimum(np.random.default_rng(0).exponential(0.008, len(starts)), 0.08)
    arrivals = np.maximum.accumulate(starts + 0.032 + delays)
    clock = ArrivalClock()
    times, gaps = np.transpose([clock.time(0.032, arrival, EPOCH + arrival) for arrival in arrivals.tolist()])
    assert np.abs(times - EPOCH - starts)[10:].max() < 0.01
    assert not gaps[1:].any()
    assert (np.diff(times) >= 0).all()


@pytest.mark.parametrize(("lost", "jump"), [(0.3, 0), (0, -100), (0, 100)])
def test_a_loss_or_a_jump_of_the_clock_is_a_gap(lost, jump):
    clock = ArrivalClock()
    for k in range(1, 101):
        clock.time(0.01, k * 0.01, EPOCH + k * 0.01)
    time, gap = clock.time(0.01, 1.01 + lost, EPOCH + 1.01 + lost + jump)
    assert gap
    assert time - EPOCH == pytest.approx(1 + lost + jump, abs=1e-4)


def test_one_lost_message_and_a_loop_are_found():
    stamps = [*range(50), *range(51, 100), *range(20), *range(21, 30)]
    checker = StampChecker()
    assert [stamp for stamp in stamps if not checker.follows(EPOCH + stamp * 0.01, 0.01)] == [0, 51, 0, 21]


def test_jittery_stamps_are_not_gaps_but_a_long_loss_among_them_is():
    stamps = np.maximum.accumulate(np.arange(1000) * 0.01 + np.random.default_rng(0).uniform(0, 0.012, 1000))
    checker = StampChecker()
    assert sum(not checker.follows(stamp, 0.01) for stamp in stamps) < 5
    assert not checker.follows(10.2, 0.01)


@pytest.mark.parametrize(
    ("duration", "keep", "fits"), [(0.01, 1, True), (0.01, 0.7, True), (0.015, 1, False), (0.0075, 1, False)]
)
def test_pace_tells_a_wrong_format_from_a_lossy_link(duration, keep, fits):
    checker, verdicts = PaceChecker(), set()
    for k in np.flatnonzero(np.random.default_rng(0).random(500) < keep):
        checker.push(k * 0.01, duration)
        verdicts.add(checker.fits)
    assert verdicts == {None, fits}
