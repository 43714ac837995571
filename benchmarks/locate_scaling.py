"""Time and peak memory of `locate` and `separate` on six seconds, six minutes and an hour of 8 channels.

    python -m benchmarks.locate_scaling [--minutes 0.1 6 60] [-- OPTIONS]

An hour takes 0.9 GB in the temporary folder.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

ARRAY = "matrix_creator"
RATE = 16_000


def write(path, minutes):
    """A minute of talkers who come and go, over and over."""
    import numpy as np
    import soundfile

    from acoustic_localizer import MicrophoneArray
    from acoustic_localizer.simulation import Talker
    from tools.free_field import render

    talkers = [
        Talker(2.4 * turn, 0.1 * (turn % 5), 5 * turn + 0.5, 5 * turn + 4 + 2 * (turn % 2)) for turn in range(11)
    ]
    minute = render(MicrophoneArray.load(ARRAY).positions, talkers, 60, RATE)
    with soundfile.SoundFile(path, "w", RATE, minute.shape[1], "PCM_16") as file:
        for start in np.arange(0, minutes):
            file.write(np.clip(minute[: round(min(minutes - start, 1) * len(minute))], -1, 1))


def measure(verb, path, options):
    """Seconds on the clock, seconds of CPU, and megabytes."""
    command = [sys.executable, "-m", "acoustic_localizer.cli", verb, path, "--array", ARRAY, *options]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{verb} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[0.1, 6, 60])
    parser.add_argument("options", nargs="*", default=["--format", "jsonl"])
    args = parser.parse_args()
    print("| verb | audio | time | CPU | peak memory |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.wav"
        for minutes in args.minutes:
            with ProcessPoolExecutor(1) as pool:  # A child's peak memory starts from its parent's, so keep ours small.
                pool.submit(write, path, minutes).result()
            for verb, own in ("locate", []), ("separate", ["--output", Path(folder, f"voices{minutes}")]):
                seconds, cpu, megabytes = measure(verb, path, [*own, *args.options])
                print(f"| {verb} | {minutes:g} min | {seconds:.1f} s | {cpu:.1f} s | {megabytes:.1f} MB |")


if __name__ == "__main__":
    main()
