"""Accuracy and cost of positions from microphones on the walls of random rooms, beside a board's cost.

    python -m benchmarks.round_a_room [--seed N] [--count N] [--held-out] [--json FILE]

A reported source is a hit within half a metre of a talker's mouth. The other rules are those of bearings.
"""

import argparse
import math
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from acoustic_localizer import Localizer, MicrophoneArray
from benchmarks import scene_files
from benchmarks.rooms import RATE
from benchmarks.score import show
from benchmarks.scoring import GRACE
from benchmarks.stage import ARRAYS, SAMPLES, SECONDS, Stage, scaled, sounding

HIT = 0.5  # metres
SURVEY = 0.005  # The microphones are measured to about so many metres along each axis.
BOARDS = {4: "usb4", 8: "ring8", 16: "grid16"}
TURNS, AT_ONCE = [(1, 2.5), (4.5, 2.5), (8, 2.5)], [(1, 9), (2.5, 8)]
# When each talker starts and for how long, the signal-to-noise ratio in dB, and whether the talker walks.
SUITES = {
    "turns": (TURNS, 25, False),
    "noisy": (TURNS, 5, False),
    "overlap": (AT_ONCE, 25, False),
    "walk": ([(1, 9)], 25, True),
    "quiet": ([], 0, False),
}
PACE = 0.5  # metres a second


class Talker(NamedTuple):
    start: float
    end: float
    path: np.ndarray  # (points, 3), passed evenly over the whole scene

    def at(self, time):
        return [np.interp(time, np.linspace(0, SECONDS, len(self.path)), axis) for axis in self.path.T]


class Walls(Stage):
    """A random room with microphones spread round its walls, high and low in turn."""

    def __init__(self, rng, voices, count):
        super().__init__(rng, voices, np.zeros((count, 3)))
        (x, y, z), around = self.size - 0.1, (np.arange(count) + rng.uniform(0, 0.6, count) + rng.random()) / count
        corners = np.cumsum([0, x, y, x, y]) / (2 * (x + y))
        floor = [np.interp(around, corners, side, period=1) for side in ([0, x, x, 0, 0], [0, 0, y, y, 0])]
        heights = np.where(np.arange(count) % 2, rng.uniform(0.5, 1.2, count), rng.uniform(1.8, z - 0.1, count))
        self.mics, self.centre = np.column_stack([*floor, heights]) + 0.05, np.zeros(3)
        self.built, self.spots = self.mics + rng.normal(0, SURVEY, self.mics.shape), []

    def spot(self):
        """A mouth, a metre clear of the earlier ones."""
        while True:
            spot = self.rng.uniform([0.6, 0.6, 1.1], [*(self.size[:2] - 0.6), 1.8])
            if all(math.dist(spot, other) > 1 for other in self.spots):
                self.spots.append(spot)
                return spot

    def path(self):
        """Round an ellipse, in steps of 10 cm."""
        radii, steps = self.rng.uniform(0.5, 1) * (self.size[:2] / 2 - 0.7), round(10 * PACE * SECONDS)
        angles = self.rng.uniform(0, math.tau) + np.linspace(0, PACE * SECONDS / radii.mean(), steps)
        return np.c_[self.size[:2] / 2 + radii * np.c_[np.cos(angles), np.sin(angles)], np.full(steps, 1.6)]


def scene(rng, voices, count, suite):
    """The array, its audio and the talkers."""
    stage, (turns, snr_db, walks) = Walls(rng, voices, count), SUITES[suite]
    audio, talkers = scaled(stage.diffuse(), 1, snr_db), []
    for start, seconds in turns:
        words, path = stage.speech(start, seconds), stage.path() if walks else stage.spot()[None]
        shares = np.maximum(1 - abs(np.linspace(0, len(path) - 1, SAMPLES) - np.arange(len(path))[:, None]), 0)
        heard = sum(stage.play(part, place) for part, place in zip(words * shares, path) if part.any())
        audio += heard / heard[int(start * RATE) : int((start + seconds) * RATE)].std()
        talkers.append(Talker(*sounding(words), path))
    array = MicrophoneArray(stage.mics, room=[[0, 0, 0], stage.size])
    return array, (0.3 * audio / abs(audio).max()).astype(np.float32), talkers


def timed(array, audio):
    """The reports from live blocks, and the milliseconds of CPU for each second."""
    localizer = Localizer(array, RATE)
    start = time.process_time()
    reports = [report for at in range(0, len(audio), 512) for report in localizer.process(audio[at : at + 512])]
    return reports, 1e3 * (time.process_time() - start) / SECONDS


def judge(reports, talkers):
    """Counts over all the reports, and the hits' errors in metres."""
    counts, errors = Counter(reports=len(reports)), []
    for report in reports:
        unclaimed = [source.position for source in report.sources]
        for talker in sorted(talkers, key=lambda each: report.time > each.end):
            if talker.start <= report.time <= talker.end + GRACE:
                apart = [math.dist(position, talker.at(min(report.time, talker.end))) for position in unclaimed]
                if is_hit := min(apart, default=math.inf) < HIT:
                    unclaimed.pop(np.argmin(apart))
                if report.time <= talker.end:
                    counts["hits" if is_hit else "misses"] += 1
                    errors += [min(apart)] if is_hit else []
        counts.update(false=len(unclaimed), with_false=bool(unclaimed))
    return counts, errors


def summary(scenes, board_ms):
    counts, errors, costs = Counter(), [], []
    for array, audio, talkers in scenes:
        reports, cost = timed(array, audio)
        own, metres = judge(reports, talkers)
        counts.update(own)
        errors, costs = errors + metres, [*costs, cost]
    wrong = counts["misses"] + counts["false"]
    return {
        "error": wrong / (2 * counts["hits"] + wrong) if counts["hits"] + counts["misses"] else None,
        "false_time": counts["with_false"] / counts["reports"],
        "median_m": np.median(errors) if errors else None,
        "ms": np.mean(costs),
        "over_board": np.mean(costs) / board_ms,
    }


def board_cost(rng, voices, count, suite):
    """The same talkers' cost on a board with as many microphones. A walker counts as standing."""
    stage, (turns, snr_db, _) = Stage(rng, voices, ARRAYS[BOARDS[count]]), SUITES[suite]
    audio = stage.at_random_level(stage.scene([stage.talker(*turn) for turn in turns], (snr_db, snr_db))).audio
    return np.median([timed(MicrophoneArray(stage.mics), audio.astype(np.float32))[1] for _ in range(3)])


def main():
    from threadpoolctl import threadpool_limits  # The tests use the scenes above, and do not have it.

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=4, help="rooms for each row")
    parser.add_argument("--held-out", action="store_true", help="use only the voices that training leaves out")
    parser.add_argument("--json", type=Path)
    args = parser.parse_args()
    rng, voices, results = np.random.default_rng(args.seed), scene_files.readers(args.held_out), {}
    with threadpool_limits(1):
        for count in BOARDS:
            for suite in SUITES:
                scenes = (scene(rng, voices, count, suite) for _ in range(args.count))
                results[f"{suite} {count}"] = summary(scenes, board_cost(rng, voices, count, suite))
    show(results, args.json)


if __name__ == "__main__":
    main()
