"""Accuracy and calibration on the wide scenes of training/scenes.py, with voices and seeds it never trained on.

    python -m benchmarks.wide [--scenes 400] [--parts]

--parts also scores the method with each part switched off, not retrained.
"""

import argparse
from collections import defaultdict
from functools import partial
from multiprocessing import Pool
from unittest.mock import patch

import numpy as np

from acoustic_localizer import Localizer
from acoustic_localizer.array.space import Space
from acoustic_localizer.search.background import Background
from acoustic_localizer.search.subbands import SubbandSearch
from acoustic_localizer.tracking import imm
from acoustic_localizer.tracking import judge as judging
from acoustic_localizer.weights import shipped
from benchmarks.scoring import Tally, as_lines, judge, labels, truth
from training.scenes import random_scene


def with_weights(network, **changes):
    weights = shipped(network)
    return patch.dict(
        weights, {name: np.zeros_like(weights[name]) + np.float32(value) for name, value in changes.items()}
    )


def first_peak_only(detections=SubbandSearch._detections):
    return patch.object(SubbandSearch, "_detections", lambda *arguments: list(detections(*arguments))[:1])


PARTS = {
    "band weights": lambda: with_weights("search", embedding_to_weights=0),
    "learned background": lambda: patch.object(Background, "push", lambda *_: False),
    "second peak": first_peak_only,
    "judging of tracks": lambda: with_weights(
        "tracker", hidden_to_outputs=0, output_bias=[0] * 2 * judging.STATE + [1, -2]
    ),
    "velocity": lambda: patch.multiple(imm, FIRST_MOVING=1e-9, SWITCH_RATE=1e-12),
    "lifelong average": lambda: patch.object(imm, "AVERAGE_TIME", 0.05),
}


def as_measured(source, space):
    """A source from its first sound to its last, where the array can at best place it."""
    loud = np.flatnonzero(source.loud) / 100
    start, end = loud[0], loud[-1] + 0.01
    path = source.directions(np.linspace(start, end, len(source.path))) @ space.projection
    return truth(start, end, np.array([space.direction(tuple(point)) for point in path]))


def run(parts, seed):
    scene = random_scene(seed, training=False)
    array = scene.array
    truths = [as_measured(source, Space(array)) for source in scene.sources if source.loud.any()]

    def tally():
        results = list(Localizer(array, scene.rate).hear(scene.audio))  # What is refused counts as missed.
        reports = [report for result in results for report in result.reports]
        return judge(as_lines(reports), labels(truths, len(scene.audio) / scene.rate))

    results = {"all": tally()}
    for name in parts:
        with PARTS[name]():
            results[f"no {name}"] = tally()
    return scene.kind, "head" if array.body else ["line", "flat", "solid"][len(array.axes) - 1], len(array), results


def separation(reported, bearing):
    """The angle between a reported source and a true azimuth and elevation, in degrees."""
    (azimuth, up), (true_azimuth, true_up) = np.radians([(reported["azimuth_deg"], reported["elevation_deg"]), bearing])
    cosine = np.sin(up) * np.sin(true_up) + np.cos(up) * np.cos(true_up) * np.cos(azimuth - true_azimuth)
    return np.degrees(np.arccos(min(cosine, 1)))


def calibration(verdicts):
    reported = np.array([(source["confidence"], outcome != "false") for source, outcome, _ in verdicts])
    for low, high in (0.5, 0.7), (0.7, 0.9), (0.9, 0.99), (0.99, 1):
        said, right = reported[(low < reported[:, 0]) & (reported[:, 0] <= high)].mean(axis=0)
        print(f"confidence {low} to {high}: mean {said:.3f}, right {right:.3f}")
    hits = [(source, bearing) for source, outcome, bearing in verdicts if outcome == "hit"]
    within = [separation(source, bearing) <= 2 * source["deviation_deg"] for source, bearing in hits]
    median = np.median([source["deviation_deg"] for source, _ in hits])
    print(f"within two deviations: {np.mean(within):.3f}; median deviation {median:.1f} deg")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scenes", type=int, default=400)
    parser.add_argument("--parts", action="store_true")
    args = parser.parse_args()
    with Pool() as pool:
        runs = pool.map(partial(run, list(PARTS) * args.parts), range(args.scenes))
    table = defaultdict(lambda: defaultdict(Tally))
    for kind, shape, count, results in runs:
        for method, tally in results.items():
            for group in {kind, shape, f"{'2-4' if count <= 4 else '5-8' if count <= 8 else '9-16'} mics", "total"}:
                table[method][group] += tally
    groups = sorted(set(table["all"]) - {"quiet"})
    print(f"{'error':24}", *(f"{group:>9}" for group in groups))
    for method, row in table.items():
        print(f"{method:24}", *(f"{row[group].error:9.3f}" for group in groups))
    for group in "total", "head":
        print(group)
        calibration(table["all"][group].verdicts)


if __name__ == "__main__":
    main()
