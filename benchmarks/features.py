"""Milliseconds of CPU for each second of audio that each feature costs in Python, on a small and a large array.

    python -m benchmarks.features [--seed N]

Two talkers speak at once, in blocks of 32 ms. Each figure is the least of three runs.
"""

import argparse
import time

import numpy as np
from scipy.signal import resample_poly
from scipy.spatial.transform import Rotation
from threadpoolctl import threadpool_limits

from acoustic_localizer import Localizer, LocalizerConfig, MicrophoneArray
from benchmarks import data
from benchmarks.rooms import RATE, ring
from benchmarks.stage import SECONDS, Stage

ARRAYS = {"4 at 16 kHz": (ring(4, 0.05), RATE), "32 at 48 kHz": (ring(32, 0.15), 3 * RATE)}
BLOCK = 0.032


def cost(array, audio, rate, driving=False, separate=False):
    localizer, size = Localizer(array, rate, LocalizerConfig(separate=separate)), round(BLOCK * rate)
    ways = 0.02 * BLOCK * np.arange(len(audio) // size)
    poses = [(Rotation.from_euler("z", way).as_matrix(), [way, 0, 0]) if driving else () for way in ways]
    start = time.process_time()
    for number, pose in enumerate(poses):
        localizer.process(audio[number * size :][:size], *pose)
    return 1e3 * (time.process_time() - start) / SECONDS


def cases(microphones, rate, seed):
    """Each feature's arguments of `cost`."""
    stage = Stage(np.random.default_rng(seed), data.files("speech"), microphones)
    talk, played = stage.scene([stage.talker(0.5, 11), stage.talker(2, 9)], (20, 20)).audio, stage.speech(0, 11.9)
    echo = stage.play(played, np.array([0.1, 0, -0.1]))
    talk, silent, playing = (
        resample_poly(0.02 * each, rate, RATE).astype(np.float32, order="C")
        for each in (talk, np.c_[talk, 0 * played], np.c_[talk + 3 * echo / echo.std(), played])
    )
    board, wired = MicrophoneArray(microphones), MicrophoneArray(microphones, playback=[len(microphones)])
    return {
        "locating": (board, talk, rate),
        "driving and turning": (board, talk, rate, True),
        "a silent playback channel": (wired, silent, rate),
        "separating": (board, talk, rate, False, True),
        "cancelling echo": (wired, playing, rate),
        "all at once": (wired, playing, rate, True, True),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    seed = parser.parse_args().seed
    columns = [cases(*array, seed) for array in ARRAYS.values()]
    print(f"{'':28}" + "".join(f"{name:>14}" for name in ARRAYS))
    with threadpool_limits(1):
        for feature in columns[0]:
            print(f"{feature:28}" + "".join(f"{min(cost(*each[feature]) for _ in range(3)):14.1f}" for each in columns))


if __name__ == "__main__":
    main()
