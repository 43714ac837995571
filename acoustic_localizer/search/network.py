"""The learned part of the search: weights for each band, and how far to trust the two peaks that follow.

`xp` is numpy here and torch in training, so that both run the same code.
"""

from typing import Any, NamedTuple

import numpy as np

from ..dsp.bands import CUES

Array = Any
HIDDEN, SUMMARY, JUDGE = 24, 12, 24
PEAKS, VERDICTS = 2, 5
SHAPES = {
    "cues": (CUES, HIDDEN),
    "fit": (2, HIDDEN),
    "traits": (6, HIDDEN),
    "own": (HIDDEN, SUMMARY),
    "context": (HIDDEN, SUMMARY),
    "summary_bias": (6, SUMMARY),
    "weight": (2, SUMMARY),
    "pooled": ((PEAKS + 2) * (SUMMARY + PEAKS + 1), JUDGE),
    "judge_bias": (6, JUDGE),
    "verdict": (JUDGE, PEAKS * VERDICTS),
    "verdict_bias": (PEAKS * VERDICTS,),
}


class Peaks(NamedTuple):
    """For each window, the highest peak and then the highest among the bands that the first does not explain.

    Each has two maps. The first is the window's log likelihood. The second weighs the bands that echoes bias least,
    and is for averaging over a source's life.
    """

    maps: list[Array]  # for each peak, (windows, 2, points)
    tops: list[Array]  # for each peak, (windows, 2)
    verdicts: Array  # (windows, PEAKS * VERDICTS), for `read`


def read(verdicts: Array, tanh: Any, exp: Any) -> tuple[Array, ...]:
    """One peak's variance, chance of speech, worth in an average, and the stretch that undoes the pull of echoes."""
    _, spread, voice, worth, stretch = verdicts
    deviation = 0.008 + 0.11 * (1 + tanh(spread))
    return deviation * deviation, 0.5 + 0.5 * tanh(voice / 2), exp(8 * tanh(worth / 8)), 1 + 0.3 * tanh(stretch / 4)


class PeakNetwork:
    def __init__(self, weights: dict[str, Array], traits: Array, xp: Any = np) -> None:
        self._weights, self._xp = weights, xp
        self._hidden_bias, self._summary_bias = traits @ weights["traits"], traits @ weights["summary_bias"]
        self._judge_bias = traits.mean(0) @ weights["judge_bias"]
        self._mean = xp.ones_like(traits[None, :, 0]) / len(traits)
        self._zero, self._one, self._most, self._least = (xp.asarray(x, dtype=xp.float32) for x in (0, 1, 5, 0.01))

    def __call__(self, cues: Array, fits: Array, coherence: Array) -> Peaks:
        """`cues` from `Onsets`; `fits` and `coherence` from `Steering.fits`."""
        xp, weights, zero, least = self._xp, self._weights, self._zero, self._least
        best = xp.amax(fits, 2)[:, :, None] + least
        fit = xp.log(xp.abs(xp.concatenate([self._one - best + least, coherence], 2)) + least)
        hidden = xp.maximum(cues @ weights["cues"] + fit @ weights["fit"] + self._hidden_bias, zero)
        summary = hidden @ weights["own"] + self._mean @ hidden @ weights["context"]
        summary = xp.maximum(summary + self._summary_bias, zero).swapaxes(1, 2)
        left = xp.exp(xp.minimum(weights["weight"] @ summary, self._most))

        windows, ones, best = xp.arange(len(fits)), xp.ones_like(left[:, :1]), best.swapaxes(1, 2)
        maps, tops, pools, pooled = [], [], [ones, left[:, :1]], [ones, summary]
        for peak in range(PEAKS):
            maps.append(left @ fits)
            tops.append(maps[-1].argmax(2))
            pooled.append(fits[windows, None, :, tops[-1][:, 0]])
            taken = left * xp.square(xp.square(pooled[-1] / best))
            pools.append(taken[:, :1])
            left = left - taken if peak < PEAKS - 1 else None

        sums = xp.concatenate(pools, 1) @ xp.concatenate(pooled, 1).swapaxes(1, 2)
        judged = xp.log(sums.reshape(len(fits), -1) + least) @ weights["pooled"] + self._judge_bias
        return Peaks(maps, tops, xp.maximum(judged, zero) @ weights["verdict"] + weights["verdict_bias"])
