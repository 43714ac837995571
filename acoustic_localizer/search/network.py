"""The learned part of the search: a weight for each band, and how far to trust the two peaks that follow.

`xp` is numpy here and torch in training, so that both run the same code.
"""

from typing import Any, NamedTuple

import numpy as np

from ..dsp.bands import CUES

Array = Any
HIDDEN, SUMMARY, JUDGE = 24, 12, 24
SHAPES = {
    "cues": (CUES, HIDDEN),
    "misfit": (1, HIDDEN),
    "traits": (6, HIDDEN),
    "own": (HIDDEN, SUMMARY),
    "context": (HIDDEN, SUMMARY),
    "summary_bias": (6, SUMMARY),
    "weight": (SUMMARY, 1),
    "pooled": (4 * (SUMMARY + 3), JUDGE),
    "judge_bias": (6, JUDGE),
    "verdict": (JUDGE, 6),
    "verdict_bias": (6,),
}


class Peaks(NamedTuple):
    """For each hop, the highest peak and the highest among the bands that the first does not explain."""

    maps: tuple[Array, Array]  # (hops, points): log likelihoods
    tops: tuple[Array, Array]  # (hops,)
    verdicts: Array  # (hops, 6): for each peak, the log odds of a source, a raw spread, and the log odds of a voice


def variance(spread: Array, exp: Any = np.exp) -> Array:
    """From a verdict's raw spread; 0.5 to 13 degrees."""
    return (0.008 + 0.22 / (1 + exp(-spread))) ** 2


class PeakNetwork:
    def __init__(self, weights: dict[str, Array], traits: Array, xp: Any = np) -> None:
        self._weights, self._xp = weights, xp
        self._hidden_bias, self._summary_bias = traits @ weights["traits"], traits @ weights["summary_bias"]
        self._judge_bias = traits.mean(0) @ weights["judge_bias"]
        self._mean = xp.ones_like(traits[None, :, 0]) / len(traits)
        self._zero, self._one, self._most, self._least = xp.asarray([0, 1, 5, 0.01], dtype=xp.float32)

    def __call__(self, cues: Array, fits: Array, perfect: Array) -> Peaks:
        """`cues` from `new_sound`; `fits` and `perfect` from `Steering.fits`."""
        xp, weights, zero = self._xp, self._weights, self._zero
        best = xp.amax(fits, 2) + 1e-9
        misfit = xp.log(1.01 - best / perfect)[:, :, None]
        hidden = xp.maximum(cues @ weights["cues"] + misfit * weights["misfit"] + self._hidden_bias, zero)
        summary = hidden @ weights["own"] + self._mean @ hidden @ weights["context"]
        summary = xp.maximum(summary + self._summary_bias, zero)
        weight = xp.exp(xp.minimum(summary @ weights["weight"] - self._one, self._most))[:, :, 0]

        hops, sharp, scale = xp.arange(len(fits)), xp.square(fits), xp.square(perfect)
        left, maps, tops, taken, heights = weight, [], [], [], []
        for _ in range(2):
            maps.append(((left / scale)[:, None] @ sharp)[:, 0])
            tops.append(maps[-1].argmax(1))
            fit = fits[hops, :, tops[-1]]
            taken.append(left * xp.square(xp.square(fit / best)))
            heights.append((fit / perfect)[:, :, None])
            left = left - taken[-1]

        ones = xp.ones_like(weight)
        pools = xp.concatenate([weight, *taken, ones], 1).reshape(len(fits), 4, -1)
        pooled = pools @ xp.concatenate([summary, *heights, ones[:, :, None]], 2)
        judged = xp.log(pooled.reshape(len(fits), -1) + self._least) @ weights["pooled"] + self._judge_bias
        verdicts = xp.maximum(judged, zero) @ weights["verdict"] + weights["verdict_bias"]
        return Peaks((maps[0], maps[1]), (tops[0], tops[1]), verdicts)
