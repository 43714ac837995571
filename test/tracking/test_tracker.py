import numpy as np
import pytest
from sounds import RATE, RING8, USB, between, free_field, heard, in_room, locate, off, share, talker

from acoustic_localizer import Localizer, LocalizerConfig, MicrophoneArray


def test_an_id_survives_a_pause_and_activity_shows_it():
    audio = free_field(USB, talker(50), talker(-60, start=2.5, end=4), talker(50, start=6, end=7))
    reports = locate(USB, audio)
    assert {(source.id, round(np.degrees(source.azimuth), -1)) for source in heard(reports)} == {(1, 50), (2, -60)}
    assert np.mean([source.activity for source in heard(between(reports, 0.7, 1.9))]) > 0.8
    assert [source.id for source in between(reports, 3)[0].sources] == [2, 1]
    assert between(reports, 3)[0].sources[1].activity < 0.05
    assert heard(between(reports, 5.5, 6)) == []


def test_an_id_survives_the_seam_behind():
    reports = locate(RING8, in_room(RING8, [(talker(140, 15, 0.5, 5), talker(-140, 15, 0.5, 5))], 5, seed=0))
    assert {report.sources[0].id for report in between(reports, 1)} == {1}
    assert max(off(source, 180) for source in heard(reports)) < 46
    assert off(reports[-1].sources[0], -140) < 6


@pytest.mark.parametrize("seed", range(3))
def test_ids_survive_a_crossing(seed):
    paths = [(talker(-50, 15, 0.5, 7, 1.8), talker(50, 15, 0.5, 7, 1.8)), (talker(50, 12, 1, 7), talker(-50, 12, 1, 7))]
    reports = locate(RING8, in_room(RING8, paths, 7, seed))
    before, after = (sorted(between(reports, at)[0].sources[:2], key=lambda s: s.azimuth) for at in (2, 6.5))
    assert len(before) == 2
    assert [source.id for source in before] == [source.id for source in reversed(after)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("paths", "ends_at"),
    [
        pytest.param([talker(0, 15, 0.3, 2.5), (talker(-60, 15, 3, 10), talker(60, 15, 3, 10))], 60, id="walks past"),
        pytest.param([talker(0, 15, 2.5, 4.5), (talker(-60, 15, 5, 10), talker(60, 15, 5, 10))], 0, id="is passed"),
    ],
)
def test_a_held_talker_is_kept_when_one_passes_the_place_of_another(paths, ends_at, seed):
    audio, localizer = in_room(USB, paths, 10, seed), Localizer(MicrophoneArray(USB), RATE)
    held = localizer.process(audio[: 9 * RATE // 2])[-1].target.id
    localizer.reconfigure(LocalizerConfig(held_id=held))
    reports = localizer.process(audio[9 * RATE // 2 :])
    assert {report.target.id for report in reports} == {held}
    assert off(reports[-1].target, ends_at) < 15


@pytest.mark.parametrize("method", ["default", "paper"])
def test_ignored_sectors_may_span_the_seam(method):
    audio = free_field(USB, talker(175), talker(20, start=2, end=3))
    reports = locate(USB, audio, method=method, ignored_sectors_deg=(150, -150))
    assert share(reports, 175, 25) == 0
    assert share(between(reports, 2.2), 20) > 0.5


def test_the_source_limit_and_sensitivity_change_in_mid_run():
    audio = free_field(RING8, *(talker(azimuth, end=5) for azimuth in (0, 120, -120)))
    localizer = Localizer(MicrophoneArray(RING8), RATE)
    assert len(localizer.process(audio[: 3 * RATE])[-1].sources) == 3
    localizer.reconfigure(LocalizerConfig(max_sources=1))
    assert {len(report.sources) for report in localizer.process(audio[3 * RATE :])} == {1}
    faint = in_room(USB, [talker(0, end=6)], 6, seed=0, snr_db=-5)
    counts = [len(heard(locate(USB, faint, sensitivity=sensitivity))) for sensitivity in (0, 0.5, 1)]
    assert counts[0] < counts[1] < counts[2]


def test_nothing_is_heard_while_muted_or_in_the_echo_after():
    audio = in_room(USB, [talker(180, distance=0.3), talker(30, start=3, end=4)], 4, seed=0)
    localizer = Localizer(MicrophoneArray(USB), RATE)
    localizer.muted = True
    reports = localizer.process(audio[: 2 * RATE])
    localizer.muted = False
    reports += localizer.process(audio[2 * RATE :])
    assert heard(between(reports, 0, 3)) == []
    assert share(between(reports, 3.3), 30) == 1
