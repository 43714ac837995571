"""Training of the network that tells speech from other sounds."""

import math

import numpy as np
import torch
from torch.nn import functional

from acoustic_localizer.array.space import Space
from acoustic_localizer.tracking.track import ANEW
from acoustic_localizer.tracking.voice import SHAPES, SUBBANDS, context, drive

from . import sequences

# Beside the usual scenes, it learns from as many more, of these kinds in these proportions.
KINDS = {"events": 3, "music": 4, "motors": 1.2, "alarm": 1.2}
NEAR = 0.25**2  # A detection within this separation of a sounding source is that source's.
EPOCHS, RUNS_PER_STEP = 18, 96
SHIFT = 1  # Spectra are moved up or down by up to so many subbands,
NOISE = 0.5  # and this much noise is added to the hidden layer, so that no recording is learnt by heart.


class Example:
    """Each source's detections in a scene."""

    def __init__(self, scene, weights):
        search, results = scene.heard(weights)
        space, heard, runs, rows = Space(scene.array), {}, {}, []
        for time, detections in (moment for each in results for moment in search(each.frames, each.powers)):
            sounding = [source for source in scene.sources if detections and source.sounded(np.array(time), 0.25)]
            truths = [tuple(source.directions(time) @ space.projection) for source in sounding]
            for detection in detections if sounding else ():
                misses = [space.separation(truth, detection.point) for truth in truths]
                source = sounding[np.argmin(misses)]
                if min(misses) < NEAR and (silence := time - heard.get(id(source), -math.inf)):
                    heard[id(source)], runs[id(source)] = time, len(rows) if silence > ANEW else runs[id(source)]
                    known = context(detection, 0 if silence > ANEW else silence)
                    rows.append((*detection.sound, known, (source.voice, source.machine), runs[id(source)]))
        self.columns = [np.array(column, np.float16) for column in zip(*rows)]


def widened(values):
    """To all the subbands."""
    return np.pad(values, [(0, 0), (0, SUBBANDS - values.shape[1]), *[(0, 0)] * (values.ndim - 2)])


def train(examples):
    features, fits, contexts, labels, numbers = zip(*(each.columns for each in examples if each.columns))
    subbands = torch.as_tensor([each.shape[1] for each in fits for _ in each])
    features, fits = (torch.as_tensor(np.concatenate(list(map(widened, column)))) for column in (features, fits))
    contexts, labels = (torch.as_tensor(np.concatenate(column)).float() for column in (contexts, labels))
    runs, voices = sequences.runs(numbers), labels[:, 0]
    # Long runs count for more than short ones, but not in proportion, and the two classes count alike.
    weight = torch.zeros(len(voices))
    for run in runs:
        weight[run] = len(run) ** -0.4
    weight /= torch.where(voices > 0, (weight * voices).mean(), (weight * (1 - voices)).mean()) * 2

    def loss(weights, rows, counts):
        heard = torch.zeros(len(rows), len(weights["context_to_hidden"][0]))
        for count in subbands[rows].unique().tolist():
            chosen = rows[mine := subbands[rows] == count]
            order = (torch.arange(count) + torch.randint(-SHIFT, SHIFT + 1, ())).clamp(0, count - 1)
            sound = (column[chosen][:, order].float() for column in (features, fits))
            heard[mine] = drive(weights, *sound, contexts[chosen], torch)
        log_odds = sequences.unrolled(weights, heard + NOISE * torch.randn_like(heard), counts)
        return functional.binary_cross_entropy_with_logits(log_odds, labels[rows], weight[rows, None])

    return sequences.train(SHAPES, loss, runs, EPOCHS, RUNS_PER_STEP, 3e-3)
