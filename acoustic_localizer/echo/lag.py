"""How long after the played sound its echo comes."""

import numpy as np
from scipy import fft

from ..constants import Tuned
from ..dsp.noise import TINY

BAND: Tuned[tuple[float, float]] = 200.0, 6000.0  # Hz. Small loudspeakers give little outside it.
CLEAR: Tuned[float] = 9.0  # A peak counts if it is so many times the correlation's root mean square,
SHARE: Tuned[float] = 0.06  # and has this share of the height that a pure delay would give.
FIRST: Tuned[float] = 0.6  # The direct sound is the earliest peak with this share of the highest.
EDGE: Tuned[float] = 0.02  # Seconds over which each signal fades at its ends, or those would correlate.


def find_lag(heard: np.ndarray, played: np.ndarray, sample_rate: float) -> int | None:
    """The lag in samples by GCC-PHAT (Knapp and Carter 1976), if one stands out.

    Both are (channels, samples) and end together. `played` is longer by the greatest lag.
    """
    size, most = fft.next_fast_len(played.shape[1], real=True), played.shape[1] - heard.shape[1]
    fade = np.sin(np.linspace(0, np.pi / 2, round(EDGE * sample_rate), dtype=np.float32)) ** 2
    signals = np.diff(heard[heard.var(axis=1).argsort()[len(heard) // 2]]), np.diff(played.sum(axis=0))
    for signal in signals:
        signal[: len(fade)] *= fade
        signal[-len(fade) :] *= fade[::-1]
    low, high = (round(frequency * size / sample_rate) for frequency in BAND)
    echo, sent = (fft.rfft(signal, size)[:high] for signal in signals)
    phases = echo.conj() / (np.abs(echo) + TINY) * sent / (np.abs(sent) + TINY)
    phases[:low] = 0
    correlation = np.abs(fft.irfft(phases, size)[most::-1])
    if (peak := correlation.max()) <= max(
        CLEAR * np.sqrt(np.square(correlation).mean()), SHARE * 2 * (high - low) / size
    ):
        return None
    return int((correlation > FIRST * peak).argmax())
