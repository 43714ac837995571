import numpy as np
import pytest
from scipy import signal

from acoustic_localizer import InputError
from acoustic_localizer.dsp.framing import Framer, cleaned, to_float
from acoustic_localizer.dsp.frontend import FrontEnd
from acoustic_localizer.dsp.smoothing import Averages


@pytest.mark.parametrize("seed", range(5))
def test_frames_are_the_same_however_the_samples_are_split(seed):
    rng = np.random.default_rng(seed)
    audio, framer, frames = rng.standard_normal((3000, 2)).astype(np.float32), Framer(2, 100, 30, 2, 4), []
    for block in np.split(audio, np.sort(rng.integers(0, 3000, 12))):
        while len(block):
            taken, ready = framer.take(block, rng.integers(1, 5))
            block = block[taken:]
            frames += [frame.T.copy() for frame in ready]
    assert np.array_equal(frames, [audio[at : at + 100] for at in range(0, 30 * 96, 30)])


def test_averages_equal_a_recursive_filter():
    values, averages = np.random.default_rng(0).random((20, 3)), Averages([0.5, 0.9], 3, 8)
    result = np.concatenate([averages.push(part) for part in np.split(values, [1, 9, 12])])
    for index, keep in enumerate([0.5, 0.9]):
        assert result[:, index] == pytest.approx(signal.lfilter([0, 1 - keep], [1, -keep], values, axis=0), abs=1e-6)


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
    result, invalid, dropout = cleaned(frames)
    assert result.any(axis=2).tolist() == [[True] * 3, [False] * 3, [True] * 3, [True, False, True]]
    assert invalid
    assert dropout


def test_the_noise_floor_follows_steady_sound_and_not_bursts():
    audio = np.random.default_rng(0).standard_normal((16_000 * 9, 2)).astype(np.float32)
    time = np.arange(len(audio))[:, None] / 16_000
    audio *= np.where(time > 6, 10, np.where((time > 2) & (time % 1 < 0.4), 30, 1))
    floors = {hops.end / 16_000: hops.noise.mean() for hops in FrontEnd(2, 16_000).push(audio)}
    quiet, bursts, louder = (floors[min(floors, key=lambda end: abs(end - at))] for at in (1.9, 5.9, 8.9))
    assert bursts == pytest.approx(quiet, rel=0.3)
    assert louder == pytest.approx(100 * quiet, rel=0.2)
