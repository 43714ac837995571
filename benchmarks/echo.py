"""The echo canceller on real devices, beside SpeexDSP's.

    python -m benchmarks.echo

It needs libspeexdsp. The recordings have no clean near end, and a linear canceller cannot remove that, so the figures
are the decibels removed after the first 2 s: in all, and in the quarter seconds in which either removes 10 dB or more.
"""

import ctypes
import ctypes.util

import numpy as np
import soundfile

from acoustic_localizer.dsp.stft import Stft
from acoustic_localizer.echo.canceller import EchoCanceller
from benchmarks import data
from benchmarks.rooms import RATE
from benchmarks.score import show

FRAME, TAIL, WINDOW = 256, 5120, RATE // 4  # SpeexDSP's frame and its filter, which is as long as ours, in samples.
SET_SAMPLING_RATE = 24


def ours(heard: np.ndarray, played: np.ndarray) -> np.ndarray:
    stft = Stft(2, RATE)
    canceller, batches = EchoCanceller(stft.layout), stft.push(np.c_[heard, heard, played], len(heard) / RATE, -1)
    ticks = [canceller.cancel(frames).samples[1::2, 0].ravel() for frames in batches]
    return np.concatenate([heard[: stft.layout.hop], *ticks])


def speex(heard: np.ndarray, played: np.ndarray) -> np.ndarray:
    library = ctypes.CDLL(ctypes.util.find_library("speexdsp"))
    library.speex_echo_state_init.restype = ctypes.c_void_p
    state = ctypes.c_void_p(library.speex_echo_state_init(FRAME, TAIL))
    library.speex_echo_ctl(state, SET_SAMPLING_RATE, ctypes.byref(ctypes.c_int(RATE)))
    signals = [
        (32767 * each[: len(each) // FRAME * FRAME]).astype(np.int16).reshape(-1, FRAME)
        for each in (heard, played, heard)
    ]
    for frames in zip(*signals):
        library.speex_echo_cancellation(state, *(frame.ctypes for frame in frames))
    library.speex_echo_state_destroy(state)
    return signals[2].ravel() / 32767


def score(heard: np.ndarray, played: np.ndarray) -> dict[str, float]:
    signals = heard, ours(heard, played), speex(heard, played)
    count = min(map(len, signals)) // WINDOW
    before, *after = (each[: count * WINDOW].reshape(count, -1).var(axis=1)[2 * RATE // WINDOW :] for each in signals)
    spans = {"all": before > 0, "echo": np.minimum(*after) < before / 10}
    return {
        f"{name}_{span}": 10 * np.log10(before[chosen].sum() / left[chosen].sum()) if chosen.any() else np.nan
        for span, chosen in spans.items()
        for name, left in zip(("ours", "speex"), after)
    }


def main() -> None:
    rows = {path.name[:8]: score(*soundfile.read(path, dtype="float32")[0].T) for path in data.files("aec_echo")}
    medians = np.nanmedian([list(row.values()) for row in rows.values()], axis=0)
    show(rows | {"median": dict(zip(next(iter(rows.values())), medians))}, None)


if __name__ == "__main__":
    main()
