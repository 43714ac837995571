"""Who is worth facing in a home. The music and the alarms here are made otherwise than those of training."""

import numpy as np
import pytest
from sounds import RATE, RING6, USB, between, heard, locate, motor, off, talker
from voices import Scene

from acoustic_localizer import Localizer, LocalizerConfig, MicrophoneArray

TIME = np.arange(8 * RATE) / RATE


def tone(pitch):
    return np.sin(2 * np.pi * pitch * TIME)


def strings(rng):
    """Plucked by Karplus and Strong's method."""
    notes = np.zeros(len(TIME) + RATE)
    for start in range(0, len(TIME), RATE // 5):
        cycle = rng.standard_normal(round(RATE / 196 / 2 ** (rng.choice([0, 2, 4, 7, 9, 12, 16]) / 12)))
        for at in range(start, start + RATE - len(cycle), len(cycle)):
            notes[at : at + len(cycle)] += cycle
            cycle = 0.497 * (cycle + np.roll(cycle, 1))
    return notes[: len(TIME)]


def synthesizer(rng):
    """Frequency modulation, over a drum."""
    cycles = 2 * np.pi * np.cumsum(np.repeat(220 * 2 ** (rng.integers(0, 15, 32) / 12), RATE // 4)) / RATE
    drum = rng.standard_normal(len(TIME)) * np.exp(-(TIME % 0.5) / 0.03)
    return np.sin(cycles + 3 * np.exp(-(TIME % 0.25) / 0.2) * np.sin(2 * cycles)) + drum


NO_VOICES = {
    "strings": strings,
    "synthesizer": synthesizer,
    "smoke alarm": lambda _: tone(3100) * (TIME % 4 < 3) * (TIME % 1 < 0.5),
    "oven": lambda _: tone(2000) * (TIME % 1 < 0.2),
    "telephone": lambda _: (tone(440) + tone(480)) * (TIME % 6 < 2),
    "bell": lambda _: np.sin(4400 * TIME + 2 * tone(980)) * np.exp(-(TIME % 1.3) / 0.4),
    "motor": lambda _: motor(8),
}


def facing(reports, azimuth):
    return np.mean([report.target is not None and off(report.target, azimuth) < 15 for report in reports])


@pytest.mark.parametrize("name", NO_VOICES)
def test_a_voice_is_told_from_another_sound_and_beats_it(name):
    faced, drawn = [], []
    for seed, microphones in enumerate([USB, RING6, USB]):
        scene = Scene(microphones, 9, seed)
        scene.play(NO_VOICES[name](scene.rng), 1, talker(-140).position)
        drawn += [report.target is not None for report in locate(microphones, scene.audio, target_voices_only=True)]
        scene.say(talker(10, 15, 4, 9, 1.8))
        reports = between(locate(microphones, scene.audio), 5)
        faced.append(facing(reports, 10))
        assert np.median([source.voice for source in heard(reports) if off(source, 10) < 15]) > 0.8
    assert np.mean(drawn) <= 0.02 and np.mean(faced) >= 0.9


@pytest.mark.parametrize("seed", range(6))
def test_one_word_from_three_metres_turns_the_head(seed):
    scene = Scene(USB, 3, seed, snr_db=15)
    scene.say(talker(15, 10, 1.5, 1.85, 3))
    assert facing(between(locate(USB, scene.audio), 2, 2.5), 15) == 1


def test_an_alarm_draws_a_look_and_then_loses_its_pull():
    scene = Scene(USB, 25)
    scene.play(np.tile(np.sign(tone(900)) * (TIME % 1 < 0.4), 3), 1, talker(70).position)
    reports = locate(USB, scene.audio)
    assert facing(between(reports, 1.5, 8), 70) > 0.9
    assert facing(between(reports, 12), 70) == 0 and heard(between(reports, 12))


@pytest.mark.parametrize("seed", range(4))
def test_a_motor_that_starts_is_no_target(seed):
    scene = Scene(USB, 6, seed)
    scene.play(motor(4, seed, pitch=120 + 70 * seed), 2, talker(170, -30, distance=0.4).position)
    assert np.mean([report.target is not None for report in between(locate(USB, scene.audio), 2)]) < 0.03


def test_somebody_who_speaks_up_beats_a_television_which_does_not_pull_the_head_back():
    scene = Scene(USB, 75)
    scene.say(talker(-140, 10, 0.5, 75, 2), level_db=-3)
    for start, end in (62, 66), (67.5, 70):
        scene.say(talker(10, 15, start, end, 1.8))
    reports = locate(USB, scene.audio)
    assert facing(between(reports, 1, 62), -140) > 0.99  # It might as well be somebody telling a long story.
    assert facing(between(reports, 63, 70), 10) == 1
    assert facing(between(reports, 63), -140) == 0


def test_two_people_take_turns_however_long_they_talk():
    turns = [(10, 0.5, 52), (-140, 52, 55), (10, 55, 59), (-140, 59, 62), (10, 62, 65)]
    scene = Scene(USB, 65)
    for azimuth, start, end in turns:
        scene.say(talker(azimuth, 15, start, end, 1.8))
    reports = locate(USB, scene.audio)
    assert min(facing(between(reports, start + 0.7, end), azimuth) for azimuth, start, end in turns) > 0.99


def test_a_behaviour_holds_a_track_or_a_bearing_and_ignores_a_direction_of_the_fixed_frame():
    scene, quarter = Scene(USB, 4), np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])
    scene.say(talker(10, 15, 0.3, 1.5))
    scene.say(talker(-140, 15, 1.8, 4))
    localizer, second = Localizer(MicrophoneArray(USB), RATE), scene.audio[2 * RATE :]

    def hear(audio, **settings):
        localizer.reconfigure(LocalizerConfig(**settings))
        return localizer.process(audio, quarter)[20:]

    first = hear(scene.audio[: 2 * RATE])[15].target.id
    assert facing(hear(np.tile(second, (7, 1)), held_id=first), 100) == 1  # It outlasts the usual memory of an id.
    assert facing(hear(second), -50) == 1
    assert facing(hear(second, held_id=99), -50) == 1
    assert {(r.target.id, round(off(r.target, 170))) for r in hear(second, held_bearing_deg=[170])} == {(0, 0)}
    assert hear(second, held_bearing_deg=[-45])[-1].target.id == hear(second)[-1].target.id
    assert facing(hear(second, ignored_sectors_deg=(-70, -30)), -50) == 1
    assert facing(hear(second, ignored_fixed_sectors_deg=(-70, -30)), -50) == 0


@pytest.mark.parametrize("seed", range(4))
def test_the_robot_does_not_face_itself_when_playback_lags_the_mute(seed):
    scene = Scene(USB, 4, seed)
    scene.say(talker(180, -10, 1.35, 2.85, 0.3), level_db=15)
    scene.say(talker(30, 15, 3.3, 4))
    localizer, reports = Localizer(MicrophoneArray(USB), RATE), []
    for at in range(0, len(scene.audio), 512):
        localizer.muted = 1 <= at / RATE < 2.5
        reports += localizer.process(scene.audio[at : at + 512])
    assert not heard(between(reports, 0, 3.3)) and facing(between(reports, 3.6), 30) == 1
