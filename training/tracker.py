"""Training of the tracker's network: which tracks are sources, and how far off."""

import numpy as np
import torch
from torch.nn import functional

from acoustic_localizer import LocalizerConfig
from acoustic_localizer.tracking.judge import SHAPES, array_features, network_inputs
from acoustic_localizer.tracking.reporting import HOLD, Reporter

from . import sequences

NEAR = np.radians(12)  # within which a track is a source
COVERED = 0.95  # of errors, by two deviations
PHANTOM = 5.0  # times the usual cost, for a source where nothing sounds
TEMPERING = 0.95  # The factor on the log odds, since the judge is a little too sure of scenes that it has not seen.
ROUNDS, RUNS_PER_STEP = (10, 50), 384  # The epochs of each round, and the size of a batch.


class Example:
    """The detections of a scene."""

    def __init__(self, scene, weights):
        self.array, self.sources, (search, results) = scene.array, scene.sources, scene.heard(weights)
        moments = (moment for each in results for moment in search(each.frames, each.powers) if moment.detections)
        self.moments = [(time, [each._replace(sound=None) for each in found]) for time, found in moments]

    def judgements(self, weights):
        """For each time that a track is judged: its features, the array's, the truth, its error and its weight.

        The last column numbers the runs over which the network's state lasts.
        """
        reporter, rows = Reporter(self.array, weights, {}), []
        space, config = reporter.space, LocalizerConfig()
        for time, detections in self.moments:
            reporter.report(detections, time, config)
            rows += [((t, t.born), time, t.features, t.filter.point) for t in reporter.heard]
        if not rows:
            return None
        tracks, times, features, points = zip(*rows)
        directions, runs = list(map(space.direction, points)), {}
        times, until, lasts = np.array(times), {}, []
        for track, time in zip(tracks[::-1], times[::-1]):  # a judgement stands until the next
            lasts.insert(0, min(until.get(track, np.inf) - time, HOLD))
            until[track] = time
        misses, errors = np.full((2, len(times)), 9.0)
        for source in self.sources:
            truths = list(map(tuple, source.directions(times) @ space.projection))
            miss = np.sqrt(abs(np.array(list(map(space.separation, truths, points)))))
            error = np.arccos((np.array(list(map(space.direction, truths))) * directions).sum(axis=1).clip(-1, 1))
            nearer = source.sounded(times, 0.6) & (miss < misses)
            misses[nearer], errors[nearer] = miss[nearer], error[nearer]
        weight = np.array(lasts) * np.where(misses == 9, PHANTOM, 1)
        arrays, numbers = (
            np.tile(array_features(space), (len(times), 1)),
            [runs.setdefault(t, len(runs)) for t in tracks],
        )
        return network_inputs(features), arrays, misses, errors, weight, np.array(numbers)


def fit(judgements, epochs):
    *columns, numbers = zip(*judgements)
    logs, arrays, misses, errors, weight = (torch.as_tensor(np.concatenate(column)).float() for column in columns)
    mean, spread = logs.mean(0), logs.std(0) + 1e-3
    inputs, weight = (logs - mean) / spread, weight / weight.mean()

    def loss(weights, rows, counts):
        drive = inputs[rows] @ weights["features_to_hidden"] + arrays[rows] @ weights["array_to_hidden"]
        log_odds, deviation = sequences.unrolled(weights, drive, counts).unbind(1)
        wrong = functional.binary_cross_entropy_with_logits(log_odds, (misses[rows] < NEAR).float(), reduction="none")
        excess = (errors[rows] / 2 + 1e-3).log() - deviation
        quantile = torch.maximum(COVERED * excess, (COVERED - 1) * excess)
        return (weight[rows] * (wrong + quantile * (misses[rows] < np.radians(30)) * (log_odds > 0))).mean()

    weights = sequences.train(SHAPES, loss, sequences.runs(numbers), epochs, RUNS_PER_STEP, 1e-2)
    weights["features_to_hidden"] /= spread.numpy()[:, None]
    weights["array_to_hidden"][-1] -= mean.numpy() @ weights["features_to_hidden"]
    weights["hidden_to_outputs"][:, -2] *= TEMPERING
    weights["output_bias"][-2] *= TEMPERING
    return weights


def train(examples):
    """Which tracks are reported bears on association, so each round runs the tracker with the last round's weights."""
    weights = {name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()}
    weights["output_bias"][-2] = 1
    for epochs in ROUNDS:
        weights = fit(filter(None, (example.judgements(weights) for example in examples)), epochs)
    return weights
