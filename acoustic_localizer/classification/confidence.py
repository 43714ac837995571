"""From the cues of a match to calibrated probabilities, by a small network that tools/train_confidence.py fits."""

import math

import numpy as np

from .confidence_weights import HIDDEN, OUTPUT

_HIDDEN, _OUTPUT = np.array(HIDDEN), np.array(OUTPUT)  # each has a last column of biases


def probabilities(cues: list[float]) -> tuple[float, float]:
    """That the sound comes from a trained place, and that, if it does, the best match is the right one."""
    hidden = np.tanh(np.dot(_HIDDEN, [*cues, 1.0]))
    known, right = (1 / (1 + math.exp(-logit)) for logit in np.dot(_OUTPUT, [*hidden.tolist(), 1.0]).tolist())
    return known, right
