"""A recurrent network that tells speech from music, beeps, bells, motors and dishes, by a track's own subbands."""

import math
from typing import Any

import numpy as np

from ..constants import Baked
from ..search.detection import Detection, logistic
from ..search.onsets import BIN_FEATURES, BINS
from ..weights import Weights
from . import recurrent
from .recurrent import Array
from .track import Track

SUBBANDS: Baked[int] = 56
PATTERNS: Baked[int] = 12
HIDDEN: Baked[int] = 64
STATE: Baked[int] = 24
SHAPES = {
    "bins_to_patterns": (len(BIN_FEATURES) * BINS, PATTERNS),
    "fit_to_patterns": (PATTERNS,),
    "pattern_bias": (SUBBANDS, PATTERNS),
    "patterns_to_hidden": (SUBBANDS * PATTERNS, HIDDEN),
    "context_to_hidden": (4, HIDDEN),
    **recurrent.shapes(HIDDEN, STATE, 2),
}
_FIRST = np.zeros(STATE, np.float32)


def context(detection: Detection, silence: float) -> list[float]:
    """How sure the detection is, how much like speech the search found it, the pause before it, and a bias."""
    return [detection.probability, detection.voice, math.log(silence + 0.03), 1]


def drive(weights: dict[str, Array], features: Array, fit: Array, context: Array, xp: Any) -> Array:
    """Each subband's bins are matched with a few patterns, knowing how well it fits the source's direction.

    `features` is (..., subbands, features) and `fit` is (..., subbands). Low sample rates have fewer subbands.
    """
    count = min(fit.shape[-1], SUBBANDS)
    patterns = features[..., :count, :] @ weights["bins_to_patterns"] + weights["pattern_bias"][:count]
    patterns = patterns + fit[..., :count, None] * weights["fit_to_patterns"]
    patterns = (patterns + xp.abs(patterns)).reshape(*fit.shape[:-1], -1)
    return patterns @ weights["patterns_to_hidden"][: count * PATTERNS] + context @ weights["context_to_hidden"]


def listen(weights: Weights, track: Track, detection: Detection, time: float) -> None:
    """Renew a track's probabilities of speech and of a machine, with a detection that it has just been given."""
    if detection.sound:
        features, fit = detection.sound
        heard = drive(weights, features, fit, np.array(context(detection, time - track.heard), np.float32), np)
        log_odds, track.timbre = recurrent.step(weights, heard, _FIRST if track.timbre is None else track.timbre, np)
        track.voice, track.machine = map(logistic, log_odds.tolist())
