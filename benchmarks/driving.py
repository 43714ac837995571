"""Distances from a robot that drives: how often a source gets a position, and how far off that is.

    python -m benchmarks.driving [--seed N] [--count N] [--held-out]

The robot drives 3.6 m at 0.3 to 0.6 m/s through a random room, and the talker pauses for 2 s on the way.
"""

import argparse
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import soundfile
from scipy.signal import fftconvolve

from acoustic_localizer import Localizer, MicrophoneArray, Report
from acoustic_localizer.array.directions import to_direction
from benchmarks import scene_files
from benchmarks.score import show
from benchmarks.stage import ARRAYS, RINGS
from training.rooms import RATE, Room

LENGTH, STEP, BLOCK = 3.6, 0.06, 512  # The way and the space between its responses in metres, and a block's samples.
CASES = "passing", "toward", "walker", "stroller"
PACES = {"walker": (0.7, 1.3), "stroller": (0.25, 0.6)}  # Metres a second.


class Drive(NamedTuple):
    """The array goes along x without turning. Both ways are functions of time."""

    microphones: np.ndarray
    audio: np.ndarray
    robot: Callable[[float], np.ndarray]
    talker: Callable[[float], np.ndarray]

    def reports(self) -> list[Report]:
        localizer, starts = Localizer(MicrophoneArray(self.microphones), RATE), range(0, len(self.audio), BLOCK)
        poses = ((self.audio[at : at + BLOCK], self.robot((at + BLOCK / 2) / RATE)) for at in starts)
        return [report for block, position in poses for report in localizer.process(block, position=position)]


def drive(rng, microphones, words, start, velocity=(0, 0, 0), speed=0.5, rt60=0.4, step=STEP) -> Drive:
    """The talker is at `start` from the middle of the way when the robot is, and says `words` again and again."""
    seconds, middle = LENGTH / speed + 1.5, np.array([4.0, 1.2, 0.9])
    room, time = Room(rng, microphones, (8, 5.5, 2.7), rt60, middle), np.arange(int(seconds * RATE)) / RATE

    def robot(now):
        return np.array([np.interp(now, [1, seconds - 0.5], [-LENGTH / 2, LENGTH / 2]), 0, 0])

    def talker(now):
        place = np.add(start, np.multiply(velocity, now - seconds / 2))
        if any(velocity):  # A walker turns back before the walls and the robot's way.
            low, span = np.array([-3.5, 0.9]), np.array([7, 3])
            place[:2] = low + span - abs((place[:2] - low) % (2 * span) - span)
        return place

    words = np.resize(words / words.std(), len(time)) * (time > 0.8) * (abs(time - 0.55 * seconds) > 1)
    audio, moments = np.zeros((len(time) + room.length, len(microphones))), np.linspace(0, seconds, int(LENGTH / step))
    for moment in moments:
        share = np.maximum(1 - abs(time - moment) / moments[1], 0) * words
        if len(span := np.flatnonzero(share)):
            room.centre, room.rng = middle + robot(moment), np.random.default_rng(0)  # The walls stay as they are.
            response = room.response(room.kept_in(talker(moment) - robot(moment)))
            heard = fftconvolve(share[span[0] : span[-1] + 1, None], response, axes=0)
            audio[span[0] :][: len(heard)] += heard
    audio = audio[: len(time)] / audio.std() + 0.1 * room.diffuse(len(time))
    return Drive(microphones, (0.03 * audio).astype(np.float32), robot, talker)


def random_drive(rng, case, microphones, voices) -> Drive:
    start, velocity = [rng.uniform(-0.5, 0.5), rng.uniform(1, 3), rng.uniform(0.2, 0.7)], np.zeros(3)
    if case == "toward":
        start[:2] = rng.uniform(2.6, 3.4), rng.uniform(-0.15, 0.15)
    elif case in PACES:
        velocity = rng.uniform(*PACES[case]) * to_direction(rng.uniform(-np.pi, np.pi), 0)
    words = soundfile.read(voices[rng.integers(len(voices))])[0]
    return drive(rng, microphones, words, start, velocity, rng.uniform(0.3, 0.6), rng.uniform(0.3, 0.6))


def score(drives: list[tuple[Drive, list[Report]]]) -> dict[str, float | None]:
    """Whether the last target has a position; of all positions, the misses on the floor; and ids beyond one."""
    placed, ids, misses, deviations = [], [], [], []
    for each, reports in drives:
        targets = [(report.time, report.target) for report in reports if report.target]
        placed.append(targets[-1][1].position is not None)
        ids.append(len({target.id for _, target in targets}) - 1)
        misses += [np.hypot(*(target.position - each.talker(time))[:2]) for time, target in targets if target.position]
        deviations += [target.position_deviation for _, target in targets if target.position]
    misses, total = np.array(misses), sum(len(reports) for _, reports in drives)
    return {
        "placed": np.mean(placed),
        "extra_ids": np.mean(ids),
        "median_m": np.median(misses) if len(misses) else None,
        "within_0.3": np.mean(misses <= 0.3) if len(misses) else None,
        "within_2_dev": np.mean(misses <= 2 * np.array(deviations)) if len(misses) else None,
        "wrong_time": np.sum(misses > 0.5) / total,
    }


def drives(case, seed, count, held_out):
    for number in range(count):
        rng = np.random.default_rng([seed, CASES.index(case), number])
        yield random_drive(rng, case, ARRAYS[RINGS[number % len(RINGS)]], scene_files.readers(held_out))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=16)
    parser.add_argument("--held-out", action="store_true", help="use only the voices that training leaves out")
    options = vars(parser.parse_args())
    show({case: score([(each, each.reports()) for each in drives(case, **options)]) for case in CASES}, None)


if __name__ == "__main__":
    main()
