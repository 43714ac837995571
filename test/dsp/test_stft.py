import numpy as np
import pytest
from scipy import signal

from acoustic_localizer import InputError
from acoustic_localizer.audio.pcm import to_float
from acoustic_localizer.dsp.framing import Framer, cleaned
from acoustic_localizer.dsp.noise import Interference
from acoustic_localizer.dsp.stft import Stft


def batches(audio, rate=16_000):
    return list(Stft(audio.shape[1], rate).push(audio, len(audio) / rate, 0))


def test_the_spectra_are_scipys_over_the_full_band():
    audio = np.random.default_rng(0).standard_normal((16_000, 3)).astype(np.float32)
    _, middles, expected = signal.stft(audio.T, 16_000, nperseg=512, boundary=None, padded=False)
    found = batches(audio)
    np.testing.assert_allclose(
        np.concatenate([each.spectra for each in found]), expected.transpose(2, 0, 1)[:60], atol=1e-6
    )
    np.testing.assert_allclose([time for each in found for time in each.times], middles[1:60:2] + 0.016)


def test_interference_is_the_floor_and_a_decayed_copy_of_the_past():
    found, interference = batches(np.random.default_rng(0).standard_normal((32_000, 2)).astype("f4")), Interference(224)
    powers = [interference.update(each) for each in found]
    power = np.concatenate([np.sum(abs(each.band) ** 2, axis=1) for each in found])
    past = [signal.lfilter([0, 1 - a], [1, -a], power, axis=0) for a in (0.5, 0.9)]
    floor = np.concatenate([np.tile(each.noise, (len(each.signal), 1)) for each in powers])
    expected = 1.5 * floor + 0.5 * past[0] + 0.2 * past[1]
    np.testing.assert_allclose(np.concatenate([each.interference for each in powers]), expected, rtol=1e-4)
    np.testing.assert_allclose(np.concatenate([each.recent for each in powers]), past[0], rtol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_frames_are_the_same_however_the_samples_are_split(seed):
    rng = np.random.default_rng(seed)
    audio, framer = rng.standard_normal((3000, 2)).astype(np.float32), Framer(100, 30, 2)
    frames = [frame.T for block in np.split(audio, np.sort(rng.integers(0, 3000, 12))) for frame in framer.push(block)]
    assert np.array_equal(frames, [audio[at : at + 100] for at in range(0, 30 * 96, 30)])


@pytest.mark.parametrize(
    ("kind", "values"), [("i1", [-128, 64]), (">i2", [-32768, 16384]), ("i4", [-(2**31), 2**30]), ("u1", [0, 192])]
)
def test_integers_are_scaled_to_full_scale(kind, values):
    assert to_float(np.array(values, kind)).tolist() == [-1, 0.5]


@pytest.mark.parametrize("kind", [complex, str, bool])
def test_other_types_are_refused(kind):
    with pytest.raises(InputError, match="integers or floats"):
        to_float(np.zeros(3, kind))


def test_cuts_and_invalid_samples_are_silenced_but_fades_are_not():
    frames = np.random.default_rng(0).standard_normal((4, 3, 512)).astype(np.float32)
    frames[1, :, 300:] = 0
    frames[2] *= np.linspace(1, -0.5, 512).clip(0) ** 2
    frames[3, 1, 7] = np.inf
    result, damage = cleaned(frames)
    assert result.any(axis=2).tolist() == [[True] * 3, [False] * 3, [True] * 3, [True, False, True]]
    assert damage == ["invalid", "dropouts"]


def test_the_noise_floor_follows_steady_sound_and_not_bursts():
    audio = np.random.default_rng(0).standard_normal((16_000 * 9, 2)).astype(np.float32)
    time = np.arange(len(audio))[:, None] / 16_000
    audio *= np.where(time > 6, 10, np.where((time > 2) & (time % 1 < 0.4), 30, 1))
    interference = Interference(224)
    floors = {frames.times[-1]: interference.update(frames).noise.mean() for frames in batches(audio)}
    quiet, bursts, louder = (floors[min(floors, key=lambda end: abs(end - at))] for at in (1.9, 5.9, 8.9))
    assert bursts == pytest.approx(quiet, rel=0.3)
    assert louder == pytest.approx(100 * quiet, rel=0.2)
