import gc
import tracemalloc

import numpy as np
import pytest
from heads import FOUR, head_speech
from scipy import signal
from scipy.spatial.transform import Rotation
from sounds import (
    LINE,
    PAIR,
    RATE,
    RING6,
    RING8,
    SQUARE,
    TETRAHEDRON,
    USB,
    WALLS,
    between,
    free_field,
    motor,
    ring,
    talker,
)
from voices import SEPARATE, Scene, joined, level_db, likeness, separate, sound_at

from acoustic_localizer import InputError, Localizer, LocalizerConfig, MicrophoneArray
from acoustic_localizer.dsp.matrices import inverse
from acoustic_localizer.separation.utterances import Utterances
from acoustic_localizer.simulation import propagate, voice

ARRAYS = {"usb": USB, "ring8": RING8, "line": LINE, "solid": TETRAHEDRON, "ring20": ring(20, 0.12)}


def two_talkers(microphones, seed=0):
    scene = Scene(microphones, 6, seed)
    return scene, {40: scene.say(talker(40, 10, 0.5, 6, 1.5)), -50: scene.say(talker(-50, 10, 1.5, 6, 1.5))}


@pytest.mark.parametrize("name", ARRAYS)
def test_each_of_two_talkers_gets_their_own_voice(name):
    scene, said = two_talkers(ARRAYS[name])
    reports, sounds = separate(scene.microphones, scene.audio)
    for azimuth, other in (40, -50), (-50, 40):
        sound = sound_at(azimuth, reports, sounds)
        assert likeness(said[azimuth], sound) > likeness(said[azimuth], scene.audio[:, 0]) + 0.15
        assert likeness(said[other], sound) < 0.35


@pytest.mark.parametrize("microphones", [PAIR, USB, RING8], ids=["pair", "usb", "ring8"])
@pytest.mark.parametrize(
    ("snr_db", "rt60", "fan_db", "gain"), [(25, 0.6, None, 0.03), (3, 0.4, None, 0.02), (25, 0.4, 0, 0.05)]
)
def test_it_is_clearer_than_a_microphone(microphones, snr_db, rt60, fan_db, gain):
    scene = Scene(microphones, 7, 1, snr_db, rt60)
    dry = scene.say(talker(30, 10, 2, 7, 2))
    if fan_db is not None:
        scene.play(motor(7), 0, talker(-60).position, fan_db)
    assert likeness(dry, separate(microphones, scene.audio)[1]["target"]) > likeness(dry, scene.audio[:, 0]) + gain


@pytest.mark.parametrize("rate", [8_000, 11_025, 16_000, 44_100, 48_000])
def test_clean_speech_passes_whole_on_the_inputs_timeline(rate):
    """The first syllable too, although it comes before its track."""
    dry = np.pad(0.05 * voice(3, RATE, np.random.default_rng(0)), (RATE, RATE // 2))
    dry = signal.sosfiltfilt(signal.butter(8, 3200, fs=RATE, output="sos"), dry)
    heard = propagate(signal.resample_poly(dry, rate, RATE), talker(20).position, np.vstack([USB, [0, 0, 0]]), rate)
    noise = np.random.default_rng(1).normal(0, 3e-4, heard[:, :4].shape)
    target, centre = (
        separate(USB, heard[:, :4] + noise, rate)[1]["target"],
        signal.resample_poly(heard[:, 4], RATE, rate),
    )
    for start, end in (1, 1.2), (1, 4):
        assert level_db(target - centre[: len(target)], start, end) < level_db(centre, start, end) - 15
    assert not target[: RATE * 3 // 4].any()


@pytest.mark.parametrize("rate", [16_000, 22_050])
def test_the_audio_is_unbroken_and_lags_by_a_quarter_second_at_most(rate):
    reports, _ = separate(USB, free_field(USB, talker(10), seconds=5, sample_rate=rate), rate)
    starts = np.array([round(report.audio.start * RATE) for report in reports])
    assert starts[0] == 0 and np.diff(starts).tolist() == [len(report.audio.target) for report in reports[:-1]]
    assert max(report.time - report.audio.start for report in reports) <= 0.25
    assert not reports[-1].audio.sources


@pytest.mark.parametrize("rate", [16_000, 44_100])
def test_a_talker_may_begin_at_once(rate):
    reports, sounds = separate(USB, free_field(USB, talker(10, start=0.06, end=1), sample_rate=rate), rate)
    assert between(reports, 0, 0.25)[-1].sources and level_db(sounds[1], 0.1, 0.3) > -35


def test_the_target_changes_without_a_click():
    time, audio = np.arange(6 * RATE) / RATE, free_field(USB, talker(10, end=3), talker(150, start=3, end=6), snr_db=70)
    audio = signal.sosfilt(signal.butter(10, 2500, fs=RATE, output="sos"), audio, axis=0)
    reports, sounds = separate(USB, audio + 1e-5 * np.random.default_rng(0).standard_normal(audio.shape))
    assert len({report.target.id for report in reports if report.target}) == 2
    clicks = signal.sosfilt(signal.butter(10, 5000, "high", fs=RATE, output="sos"), sounds["target"])
    assert abs(clicks[time < 5.9]).max() < 0.002 * abs(sounds["target"]).max()


@pytest.mark.parametrize("gain", [12, 1e6])
def test_it_never_clips(gain):
    scene, said = two_talkers(USB)
    sounds = separate(USB, gain * scene.audio)[1]
    assert 0.5 < max(abs(sound).max() for sound in sounds.values()) < 0.96
    assert likeness(said[40], sounds[1]) > 0.6


def test_it_follows_a_walker():
    scene = Scene(RING6, 7, 2, snr_db=10)
    dry = scene.say(talker(-50, 10, 1, 7, 2), talker(50, 10, 1, 7, 2))
    assert likeness(dry, separate(RING6, scene.audio)[1]["target"]) > likeness(dry, scene.audio[:, 0]) + 0.03


def test_it_follows_a_turning_head():
    rng, time = np.random.default_rng(0), np.arange(6 * RATE) / RATE
    said = [0.05 * voice(6, RATE, rng) * (time > start) for start in (0.5, 1)]
    audio = free_field(SQUARE, seconds=6)
    for yaw in range(0, 91, 3):
        fade = np.maximum(1 - abs(np.interp(time, [2.5, 3.5], [0, 90]) - yaw) / 3, 0)[:, None]
        turned = Rotation.from_euler("z", yaw, degrees=True).apply(SQUARE)
        audio += fade * sum(propagate(dry, talker(at).position, turned, RATE) for dry, at in zip(said, (60, -40)))
    localizer, reports = Localizer(MicrophoneArray(SQUARE), RATE, SEPARATE), []
    for at in range(0, len(audio), 512):
        turn = Rotation.from_euler("z", np.interp((at + 128) / RATE, [2.5, 3.5], [0, 90]), degrees=True)
        reports += localizer.process(audio[at : at + 512], turn.as_matrix())
    first = joined([report.audio for report in reports], len(audio))[1]
    for start, end in (2.5, 3.8), (3.8, 5.7):
        dry = said[0] * (time > start) * (time < end)
        assert likeness(dry, first) > likeness(dry, audio[:, 0]) + 0.1


@pytest.mark.parametrize("fault", ["dead", "noisy", "invalid"])
def test_a_microphone_may_be_lost_in_mid_run(fault):
    scene, said = two_talkers(RING6)
    clean, spoilt = scene.audio[:, 0].copy(), scene.audio[2 * RATE :, 2]
    spoilt[:] = {"dead": 0, "noisy": scene.rng.normal(0, 0.3, len(spoilt)), "invalid": np.nan}[fault]
    sound, late = sound_at(40, *separate(RING6, scene.audio)), said[40] * (np.arange(len(clean)) > 4 * RATE)
    assert np.isfinite(sound).all() and likeness(late, sound) > likeness(late, clean) + 0.1


def test_it_works_in_a_head():
    talks = [head_speech(FOUR, azimuth, seconds=5) for azimuth in (30, -110)]
    reports, sounds = separate(MicrophoneArray(FOUR, units="m", body={"radius": np.linalg.norm(FOUR[0])}), sum(talks))
    for azimuth in 30, -110:
        dry = np.pad(voice(4.7, RATE, np.random.default_rng([0, azimuth % 360])), (round(0.3 * RATE), 0))
        assert likeness(dry, sound_at(azimuth, reports, sounds)) > likeness(dry, sum(talks)[:, 0]) + 0.15


def test_it_works_round_a_room():
    rng = np.random.default_rng(0)
    dry = np.pad(0.05 * voice(3, RATE, rng), (RATE, 0))
    audio = propagate(dry, np.array([1.5, 1.2, 1.4]), WALLS, RATE) + rng.normal(0, 0.01, (len(dry), len(WALLS)))
    assert likeness(dry, separate(WALLS, audio)[1][1]) > max(likeness(dry, each) for each in audio.T)


def test_block_size_does_not_matter_and_a_gap_keeps_the_timeline():
    audio = two_talkers(USB)[0].audio
    localizer, cuts = Localizer(MicrophoneArray(USB), RATE, SEPARATE), np.arange(300, len(audio), 700)
    chunks = [report.audio for block in np.split(audio, cuts) for report in localizer.process(block)]
    whole = separate(USB, audio)[1]["target"]
    assert level_db(joined(chunks, len(audio))["target"] - whole, 0, 5.7) < level_db(whole, 0, 5.7) - 40
    localizer.skip(10)
    assert localizer.process(audio[:RATE])[-1].audio.start == pytest.approx(16.75, abs=0.04)


def test_nothing_is_handed_on_while_muted():
    audio, localizer = free_field(USB, talker(10, end=4)), Localizer(MicrophoneArray(USB), RATE, SEPARATE)
    reports = localizer.process(audio[: 2 * RATE])
    localizer.muted = True
    target = joined([report.audio for report in reports + localizer.process(audio[2 * RATE :])], len(audio))["target"]
    assert level_db(target, 2.3, 4) < level_db(target, 1, 2) - 60


def test_memory_stays_flat():
    audio, localizer, sizes = two_talkers(USB)[0].audio[:49152], Localizer(MicrophoneArray(USB), RATE, SEPARATE), []
    tracemalloc.start()
    for _ in range(3):
        for _ in range(5):
            localizer.process(audio)
            localizer.skip(11)  # The talkers come back under new ids.
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[2] - sizes[1] < 100_000


def test_utterances_are_whole_although_the_target_comes_late():
    audio = free_field(USB, talker(10, end=2.5), talker(150, start=2.5, end=4), talker(10, start=6, end=7), seconds=7.2)
    utterances = Utterances()
    said = [each for report in separate(USB, audio)[0] for each in utterances.push(report)] + [*utterances.finish()]
    assert [each.id for each in said] == [1, 2, 1]
    for each, (start, end) in zip(said, [(0.5, 2.5), (2.5, 4), (6, 6.95)]):
        assert start - 0.3 < each.start < start and end < each.start + len(each.samples) / RATE < end + 0.8


def test_the_papers_methods_have_no_tracks_to_separate():
    with pytest.raises(InputError, match="use `default`"):
        LocalizerConfig(method="paper", separate=True)


@pytest.mark.parametrize("size", [1, 4, 8, 20])
def test_inverse(size):
    factors = np.random.default_rng(size).standard_normal((5, size, 6 * size)).view(complex)
    matrices = (factors @ factors.conj().swapaxes(1, 2)).astype(np.complex64)
    np.testing.assert_allclose(inverse(matrices) @ matrices, np.tile(np.eye(size), (5, 1, 1)), atol=1e-4)
