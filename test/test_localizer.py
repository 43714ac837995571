"""The default method through its Python interface."""

import gc
import tracemalloc

import numpy as np
import pytest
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
    add,
    angle,
    between,
    clap,
    free_field,
    heard,
    in_room,
    locate,
    off,
    ring,
    share,
    talker,
)

from acoustic_localizer import InputError, Localizer, LocalizerConfig, MicrophoneArray


def flat(reports):
    return np.array([[r.time, s.id, *s.direction, s.confidence, s.deviation] for r in reports for s in r.sources])


@pytest.mark.parametrize("azimuth", range(-180, 180, 25))
@pytest.mark.parametrize("microphones", [ring(3, 0.05), USB, RING8], ids=["triangle", "usb", "ring8"])
def test_bearings_all_round_the_circle(microphones, azimuth):
    reports = between(locate(microphones, free_field(microphones, talker(azimuth, 30, end=1.5))), 0.8)
    assert {len(report.sources) for report in reports} == {1}
    assert max(off(source, azimuth) for source in heard(reports)) < 2
    assert np.degrees(reports[-1].sources[0].elevation) == pytest.approx(30, abs=5)


def test_the_microphone_that_hears_first_is_the_nearest():
    """Whole samples of delay, with no geometry code at all: +x and then +y."""
    side = 343 / RATE * 2
    words = free_field(np.zeros((1, 3)), talker(0), snr_db=60)[:, 0]
    square = side * np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])
    for delays, azimuth in ([0, 2, 4, 2], 0), ([2, 0, 2, 4], 90):
        audio = np.stack([np.roll(words, delay) for delay in delays], axis=1)
        audio += np.random.default_rng(0).normal(0, 1e-3, audio.shape)
        assert off(locate(square, audio)[-1].sources[0], azimuth) < 1


@pytest.mark.parametrize("rate", [8_000, 11_025, 22_050, 44_100, 48_000, 96_000])
def test_any_rate(rate):
    reports = locate(RING6, free_field(RING6, talker(-57), sample_rate=rate), rate)
    assert share(between(reports, 0.8), -57, 2) == 1
    assert len(reports) >= 30 * 2


@pytest.mark.parametrize("count", [5, 16, 32])
def test_many_microphones(count):
    microphones = ring(count, 0.15)
    assert share(between(locate(microphones, free_field(microphones, talker(111))), 0.8), 111, 1.5) == 1


@pytest.mark.parametrize("scale", [1e-4, 0.01, 1, 2.0**31])
def test_the_level_does_not_matter(scale):
    audio = in_room(USB, [talker(70)], 2, seed=1)
    assert flat(locate(USB, audio * scale)) == pytest.approx(flat(locate(USB, audio)), abs=2e-3)


@pytest.mark.parametrize("kind", ["int16", "int32", "float64"])
def test_integers_and_floats_agree(kind):
    audio = np.rint(free_field(USB, talker(70)) * 2**15)
    scaled = audio * {"int16": 1, "int32": 2**16, "float64": 2**-15}[kind]
    assert np.array_equal(flat(locate(USB, scaled.astype(kind))), flat(locate(USB, audio.astype("f4") / 2**15)))


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("seed", range(3))
def test_results_do_not_depend_on_block_size_or_on_the_future(method, seed):
    audio = in_room(RING6, [talker(20, end=3), talker(140, start=1.5, end=4)], 4, seed, machine_db=-10)
    whole = locate(RING6, audio, method=method)
    localizer, reports = Localizer(MicrophoneArray(RING6), RATE, LocalizerConfig(method=method)), []
    cuts = np.cumsum(np.random.default_rng(seed).choice([0, 1, 160, 512, 700, 5000], 200))
    for block in np.split(audio, cuts[cuts < len(audio)]):
        reports += localizer.process(block)
        assert not reports or reports[-1].time <= localizer.time
    assert [report.time for report in reports] == [report.time for report in whole]
    assert flat(reports) == pytest.approx(flat(whole), abs=1e-3)


def test_memory_does_not_grow():
    audio, localizer, sizes = (
        in_room(USB, [talker(20), talker(140, 20, 2, 4)], 4, 0),
        Localizer(MicrophoneArray(USB), RATE),
        [],
    )
    tracemalloc.start()
    for _ in range(3):
        for _ in range(16):  # Whole periods, so that the last batch, which is kept, is always as long.
            localizer.process(audio)
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[2] - sizes[1] < 50_000


@pytest.mark.parametrize("tilt", [20, 50, 90])
def test_a_tilted_board_searches_the_side_of_its_own_normal(tilt):
    turn = Rotation.from_euler("y", tilt, degrees=True)
    microphones, direction = turn.apply(RING6), turn.apply(talker(60, 40).position)
    x, y, z = direction
    source = talker(np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.hypot(x, y))))
    assert angle(locate(microphones, free_field(microphones, source))[-1].sources[0], direction) < 4


def test_a_flat_array_mirrors_a_talker_below_it_and_a_solid_one_does_not():
    below = talker(-120, -35)
    for microphones, facing, elevation in (RING6, None, 35), (RING6, [0, 0, -1], -35), (TETRAHEDRON, None, -35):
        (source,) = locate(MicrophoneArray(microphones, facing=facing), free_field(microphones, below))[-1].sources
        assert angle(source, talker(-120, elevation).position) < 4


@pytest.mark.parametrize("microphones", [PAIR, LINE], ids=["pair", "line"])
@pytest.mark.parametrize(("azimuth", "expected"), [(0, 0), (40, 40), (-55, -55), (150, 30)])
def test_a_line_gives_one_result_on_its_front_arc(microphones, azimuth, expected):
    (source,) = locate(microphones, free_field(microphones, talker(azimuth, 0)))[-1].sources
    assert off(source, expected) < 3
    assert source.elevation == pytest.approx(0)


def test_distance_does_not_change_a_bearing():
    near, far = (locate(SQUARE, free_field(SQUARE, talker(33, distance=d)))[-1].sources[0] for d in (1, 3))
    assert angle(near, far.direction) < 1
    assert near.position is None


@pytest.mark.parametrize(("microphones", "pitch"), [(SQUARE, 500), (RING8, 4000)], ids=["500 Hz", "4 kHz"])
def test_beeps(microphones, pitch):
    time = np.arange(RATE * 3 // 2) / RATE
    beeps = 0.1 * np.sin(2 * np.pi * pitch * time) * np.clip(8 * np.sin(2 * np.pi * 2.5 * time), 0, 1)
    reports = locate(microphones, add(free_field(microphones, seconds=2), microphones, beeps, 65, 0.5))
    assert share(between(reports, 1.5), 65, 5) == 1  # from the third beep: a pure tone fills only one band
    assert max(off(source, 65) for source in heard(reports)) < 10


def test_speech_with_nothing_above_4_khz_at_48_khz():
    audio = signal.resample(free_field(USB, talker(-100), sample_rate=8_000), 2 * 48_000)
    reports = locate(USB, np.rint(audio * 2**15).astype("i2"), 48_000)
    assert share(between(reports, 0.8), -100, 3) == 1
    assert {source.id for source in heard(reports)} == {1}


@pytest.mark.parametrize("start", [1.0, 1.019, 1.03])
@pytest.mark.parametrize("sensitivity", [0.3, 0.5, 0.9])
def test_a_single_clap_is_reported(start, sensitivity):
    audio = add(free_field(USB, seconds=3), USB, clap(), 130, start)
    reports = locate(USB, audio, sensitivity=sensitivity)
    assert share(between(reports, start + 0.1, start + 0.5), 130, 5) == 1
    assert max(off(source, 130) for source in heard(reports)) < 5
    assert heard(between(reports, start + 1.5)) == []


def test_a_gap_ages_sources_and_no_frame_spans_it():
    audio, localizer = free_field(USB, talker(10)), Localizer(MicrophoneArray(USB), RATE)
    assert localizer.process(audio[:-100])[-1].sources
    localizer.skip(5)
    after = localizer.process(audio[:4000])
    assert after[0].time == pytest.approx(2 - 100 / RATE + 5 + 0.048)
    assert heard(after) == []


def test_the_map_is_highest_at_the_source_and_fades():
    localizer = Localizer(MicrophoneArray(RING8), RATE)
    audio = free_field(RING8, talker(-70, 40), seconds=3.5)
    localizer.process(audio[: 2 * RATE])
    points, values = localizer.likelihood()
    assert points[values.argmax()] @ talker(-70, 40, distance=1).position > np.cos(np.radians(10))
    assert values.max() == pytest.approx(1, abs=0.1)
    localizer.process(audio[2 * RATE :])
    assert 0 <= localizer.likelihood()[1].min() <= localizer.likelihood()[1].max() < 0.1


@pytest.mark.parametrize(
    ("samples", "cause"),
    [(np.zeros(100), "frames, channels"), (np.zeros((100, 3)), "3 channels"), (np.zeros((4, 1000)), "transposed")],
)
def test_wrong_shapes_are_refused(samples, cause):
    with pytest.raises(InputError, match=cause):
        locate(USB, samples)


def test_other_bad_input_is_refused():
    localizer = Localizer(MicrophoneArray(USB), RATE)
    with pytest.raises(InputError, match="8000 to 96000 Hz, not 192000"):
        Localizer(MicrophoneArray(USB), 192_000)
    with pytest.raises(InputError, match="rotation matrix"):
        localizer.process(np.zeros((10, 4)), np.ones((3, 3)))
    with pytest.raises(InputError, match="also mirrors"):
        localizer.process(np.zeros((10, 4)), np.diag([1, -1, 1]))
    with pytest.raises(InputError, match="method cannot be changed"):
        localizer.reconfigure(LocalizerConfig(method="paper"))
    with pytest.raises(InputError, match="zero seconds or more"):
        localizer.skip(-1)
