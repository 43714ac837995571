import numpy as np
import pytest
from scipy import signal
from sounds import RATE, RING6, USB, between, heard, locate, off, share, talker
from voices import Scene, level_db, likeness, separate

from acoustic_localizer import InputError, Localizer, MicrophoneArray
from acoustic_localizer.audio.block import AudioBlock
from acoustic_localizer.audio.playback import Playback
from acoustic_localizer.dsp.resampling import sampled_at
from acoustic_localizer.pipeline import Pipeline
from acoustic_localizer.simulation import voice
from training import sounds

SECONDS, SPEAKER, MOVED = 9, talker(-120, -20, distance=0.2).position, talker(-80, -20, distance=0.2).position
TIME = np.arange(SECONDS * RATE) / RATE


def barge(microphones=USB, seed=0, lag=0.02, ppm=0, moved_at=None, music=False):
    """The robot plays from 0.5 s, 15 dB louder than somebody who speaks from 5 s. Returns both, and what was sent."""
    scene = Scene(microphones, SECONDS, seed)
    dry = scene.say(talker(50, 15, 5, SECONDS, 1.5))
    sent = sounds.made(scene.rng, sounds.music, SECONDS) if music else voice(SECONDS, RATE, scene.rng)
    sent = scene.timed(0.1 * sent / sent.std(), 0.5)
    played = scene.timed(np.tanh(sent), lag)
    played = (
        signal.resample(np.resize(played, 200_000), round(200_000 * (1 + ppm / 1e6)))[: len(sent)] if ppm else played
    )
    echo = scene.heard(played, SPEAKER)
    if moved_at:
        echo += np.interp(TIME, [moved_at, moved_at + 0.3], [0, 1])[:, None] * (scene.heard(played, MOVED) - echo)
    return scene.audio, 5.6 * echo, sent, dry


def with_playback(microphones, channels=1):
    return MicrophoneArray(microphones, playback=range(len(microphones), len(microphones) + channels))


def outcome(array, stream, near, rate=RATE):
    """The reports, and what is left of the echo at the first microphone."""
    results = list(Pipeline(array, rate).hear(stream))
    cancelled = np.concatenate([result.frames.samples[1::2, 0].ravel() for result in results])
    left = np.pad(cancelled, (rate * 16 // 1000, rate))[: len(near)] - near[:, 0]
    return [report for result in results for report in result.reports], left


CASES = {
    "plain": {},
    "no lag": {"lag": 0},
    "half a second late": {"lag": 0.5},
    "a fast clock": {"ppm": -100, "lag": 0.05},
    "a slow clock": {"ppm": 200, "lag": 0.05},
    "a moved head": {"moved_at": 2.5},
    "music": {"music": True},
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("microphones", "seed"), [(USB, 0), (RING6, 1)], ids=["usb", "ring6"])
def test_the_talker_is_heard_and_the_robot_is_not(case, microphones, seed):
    near, echo, sent, _ = barge(microphones, seed, **CASES[case])
    reports, left = outcome(with_playback(microphones), np.c_[near + echo, sent], near)
    assert level_db(left, 6, 8.9) < level_db(echo[:, 0], 6, 8.9) - 15  # That is in double talk.
    assert max(off(source, 50) for source in heard(reports)) < 15
    assert share(between(reports, 5.5), 50) > 0.9


@pytest.mark.parametrize("seed", [0, 1, 4])
def test_a_muffled_talker_is_heard_too(seed):
    near, echo, sent, _ = barge(seed=seed)
    near = signal.sosfilt(signal.butter(2, 800, fs=RATE, output="sos"), near, axis=0)
    near += np.random.default_rng(0).normal(0, 0.01 * near[5 * RATE :].std(), near.shape)
    reports = locate(with_playback(USB), np.c_[near + echo, sent])
    assert share(between(reports, 6), 50) > 0.9 and not heard(between(reports, 0, 5))


def test_the_talkers_voice_comes_through():
    near, echo, sent, dry = barge()
    assert likeness(dry, separate(with_playback(USB), np.c_[near + echo, sent])[1]["target"]) > likeness(
        dry, near[:, 0]
    )


def test_two_loudspeakers_at_48_khz():
    near, echo, sent, _ = barge()
    scene = Scene(USB, SECONDS, 5)
    other = scene.timed(0.1 * voice(SECONDS, RATE, scene.rng), 0.5)
    echo = echo + 3 * scene.heard(scene.timed(other, 0.02), MOVED)
    near, echo, sent = (signal.resample_poly(x, 3, 1) for x in (near, echo, np.c_[sent, other]))
    reports, left = outcome(with_playback(USB, 2), np.c_[near + echo, sent], near, 48_000)
    assert level_db(left[::3], 6, 8.9) < level_db(echo[::3, 0], 6, 8.9) - 18
    assert share(between(reports, 6.5), 50) > 0.9  # Two paths take longer to learn than one.


@pytest.mark.parametrize("playback", ["silence", "hiss", "unheard", "invalid"])
def test_playback_without_an_echo_does_no_harm(playback):
    near, _, sent, _ = barge()
    hiss = np.random.default_rng(0).normal(0, 3e-4, len(sent))
    played = {"silence": 0 * sent, "hiss": hiss, "unheard": sent, "invalid": np.where(TIME % 1 < 0.01, np.nan, sent)}
    reports, left = outcome(with_playback(USB), np.c_[near, played[playback]], near)
    assert share(between(reports, 5.3), 50) == 1 and max(off(source, 50) for source in heard(reports)) < 15
    assert level_db(left, 5, 8.9) < level_db(near[:, 0], 5, 8.9) - 25
    if playback in ("silence", "hiss"):
        assert reports == locate(USB, near)


def test_block_size_does_not_matter():
    near, echo, sent, _ = barge()
    stream, localizer = np.c_[near + echo, sent], Localizer(with_playback(USB), RATE)
    reports = [report for block in np.array_split(stream, 333) for report in localizer.process(block)]
    whole = heard(locate(with_playback(USB), stream))
    np.testing.assert_allclose([s.direction for s in heard(reports)], [s.direction for s in whole], atol=1e-3)


@pytest.mark.parametrize(("preset", "turn"), [("respeaker_usb", 0), ("respeaker_6mic", 0), ("respeaker_6mic", 4)])
def test_the_presets_know_their_playback_channels(preset, turn):
    array = MicrophoneArray.load(preset)
    near, echo, sent, _ = barge(array.positions)
    stream = np.zeros((len(near), array.device.channels))
    stream[:, array.channels], stream[:, array.playback] = near + echo, sent[:, None]
    reports = locate(array, np.roll(stream, turn, axis=1))
    assert share(between(reports, 5.5), 50) > 0.9 and not heard(between(reports, 0, 5))
    assert heard(locate(array, near))  # The microphones alone serve too.


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"channels": [0, 1, 2, 3], "playback": [3]}, "channel 3 is given twice"),
        ({"playback": [4, 5, 6]}, "up to 2 channels"),
        ({"playback": [-1]}, "no channel -1"),
        ({"playback": "left"}, "must list"),
        ({"playback": [6], "device": {"channels": 6}}, "0 to 5 on this device"),
        ({"playback": [7]}, "6 channels, counted from 0, so `playback` cannot be 7"),
    ],
)
def test_wrong_playback_channels_are_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        locate(MicrophoneArray(USB, **keys), np.zeros((100, 6)))


def test_the_microphones_take_the_channels_that_playback_leaves():
    assert MicrophoneArray(USB, playback=0).channels == (1, 2, 3, 4)
    assert MicrophoneArray.load("respeaker_usb").on_channels([1, 4, 5, 2]).playback == ()


@pytest.mark.parametrize("step", [1 / 3, 1.0001, 2.75625])
def test_resampling_keeps_what_fits_and_takes_out_what_would_alias(step):
    positions, tone = 100 + step * np.arange(300), lambda cycles, at: np.sin(2 * np.pi * cycles * at)
    cycles = 0.3 / max(step, 1)
    assert abs(sampled_at(tone(cycles, np.arange(1100)), positions, step) - tone(cycles, positions)).max() < 0.005
    assert step < 2 or abs(sampled_at(tone(0.4, np.arange(1100)), positions, step)).max() < 0.005


@pytest.mark.parametrize("pace", [0.001, 1], ids=["in a burst", "in real time, with jitter"])
def test_played_messages_follow_one_another_on_the_microphones_timeline(pace):
    rng, playback, tone = np.random.default_rng(0), Playback(), lambda time: np.sin(2 * np.pi * 440 * time)
    assert playback.during(AudioBlock(np.zeros((512, 4)), RATE, 99.0)) is None
    for first in range(0, 44_100, 1000):
        arrival = 100 + pace * (first / 22_050 + rng.uniform(0, 0.01) * bool(first))
        playback.add(AudioBlock(tone((first + np.arange(1000)) / 22_050)[:, None], 22_050, arrival))
    blocks = (
        AudioBlock(np.zeros((512, 4)), RATE, 99.5 + k * 0.032 + rng.uniform(0, 0.005) * bool(k)) for k in range(70)
    )
    played, time = np.concatenate([playback.during(block) for block in blocks])[:, 0], np.arange(70 * 512) / RATE - 0.5
    assert abs(played - tone(time) * (time > 0))[abs(time) > 0.002].max() < 0.01
