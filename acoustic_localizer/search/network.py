"""The learned part of the search: a weight for each subband, and how far to trust the two peaks that follow.

`xp` is numpy here and torch in training, so that both run the same code. Arrays have the windows on their first axis.
"""

from typing import Any, NamedTuple

import numpy as np

from ..array.geometry import MicrophoneArray
from ..constants import SPEED_OF_SOUND, Baked
from .onsets import BIN_FEATURES, BINS, LOG_OFFSET

Array = Any
PEAKS: Baked[int] = 2
MOST_LOG_WEIGHT: Baked[float] = 5.0
DEVIATIONS: Baked[tuple[float, float]] = 0.008, 0.228  # The least and the most that a peak can be given, in slowness.
MOST_LOG_WORTH: Baked[float] = 8.0
MOST_STRETCH: Baked[float] = 0.3


class Quality(NamedTuple):
    """What the network says of one peak."""

    log_odds: Array  # that a source is there
    variance: Array  # of its point along each axis
    voice_log_odds: Array
    worth: Array  # its weight in an average over the source's life
    stretch: Array  # the factor on its slowness that undoes the pull of reflections

    @classmethod
    def from_outputs(cls, outputs: Any, xp: Any) -> "Quality":
        """Each of the last layer's outputs is squashed into its range. `xp` may be `math`."""
        log_odds, spread, voice, worth, stretch = outputs
        deviation = DEVIATIONS[0] + (DEVIATIONS[1] - DEVIATIONS[0]) * (1 + xp.tanh(spread)) / 2
        worth = xp.exp(MOST_LOG_WORTH * xp.tanh(worth / MOST_LOG_WORTH))
        return cls(log_odds, deviation * deviation, voice, worth, 1 + MOST_STRETCH * xp.tanh(stretch / 4))


class Peaks(NamedTuple):
    """For each window, the highest peak, and then the highest among the subbands that the first does not explain.

    Each has two maps. The first is the window's log likelihood. The second weighs the subbands that reflections bias
    least, and is for averaging over a source's life.
    """

    maps: list[Array]  # for each peak, (windows, 2, points)
    tops: list[Array]  # for each peak, (windows, 2)
    shares: list[Array]  # for each peak, (windows, 1, subbands): how much of each subband it explains
    outputs: Array  # (windows, PEAKS, 5), for `Quality`


def array_features(array: MicrophoneArray, frequencies: np.ndarray) -> np.ndarray:
    """(subbands, 7): what the network is told of the array and of each subband."""
    features = {
        "frequency": np.log(frequencies / 2000),
        "size_in_wavelengths": np.log(2 * np.pi * frequencies / SPEED_OF_SOUND * array.spreads[0]),
        "microphones": np.log(len(array) / 4),
        "is_line": len(array.axes) == 1,
        "is_solid": len(array.axes) == 3,
        "on_a_body": array.on_a_body,
        "bias": 1,
    }
    return np.stack(np.broadcast_arrays(*features.values()), axis=1).astype(np.float32)


HIDDEN: Baked[int] = 24
EMBEDDING: Baked[int] = 12
JUDGE: Baked[int] = 24
SHAPES = {
    "bins_to_hidden": (len(BIN_FEATURES) * BINS, HIDDEN),
    "fit_to_hidden": (2, HIDDEN),
    "array_to_hidden": (7, HIDDEN),
    "hidden_to_embedding": (HIDDEN, EMBEDDING),
    "context_to_embedding": (HIDDEN, EMBEDDING),
    "array_to_embedding": (7, EMBEDDING),
    "embedding_to_weights": (2, EMBEDDING),
    "pooled_to_judge": ((PEAKS + 2) * (EMBEDDING + PEAKS + 1), JUDGE),
    "array_to_judge": (7, JUDGE),
    "judge_to_outputs": (JUDGE, PEAKS * len(Quality._fields)),
    "output_bias": (PEAKS * len(Quality._fields),),
}


class PeakNetwork:
    def __init__(self, weights: dict[str, Array], array: Array, xp: Any = np) -> None:
        """`array` is from `array_features`."""
        self._weights, self._xp = weights, xp
        self._hidden_bias = array @ weights["array_to_hidden"]
        self._embedding_bias = array @ weights["array_to_embedding"]
        self._judge_bias = array.mean(0) @ weights["array_to_judge"]
        self._mean = xp.ones_like(array[None, :, 0]) / len(array)
        scalars = 0, 1 + LOG_OFFSET, LOG_OFFSET, MOST_LOG_WEIGHT
        self._zero, self._one, self._offset, self._most = (xp.asarray(x, dtype=xp.float32) for x in scalars)

    def __call__(self, features: Array, response: Array, best: Array, coherence: Array) -> Peaks:
        """`features` are those of `Windows`, and the others those of `Fits`."""
        best = best + self._offset
        embedding, weights = self._subband_weights(features, best, coherence)
        maps, tops, fits, shares, claims = self._pick_peaks(weights, response, best.swapaxes(1, 2))
        return Peaks(maps, tops, shares, self._peak_quality([embedding, *fits], [weights[:, :1], *claims]))

    def _subband_weights(self, features: Array, best: Array, coherence: Array) -> tuple[Array, Array]:
        """A perceptron, shared by the subbands, whose second layer also sees the mean over all of them.

        Returns its last hidden layer, (windows, EMBEDDING, subbands), and the weights, (windows, 2, subbands).
        """
        xp, w = self._xp, self._weights
        fit = xp.log(xp.abs(xp.concatenate([self._one - best, coherence], 2)) + self._offset)
        hidden = xp.maximum(features @ w["bins_to_hidden"] + fit @ w["fit_to_hidden"] + self._hidden_bias, self._zero)
        embedding = hidden @ w["hidden_to_embedding"] + self._mean @ hidden @ w["context_to_embedding"]
        embedding = xp.maximum(embedding + self._embedding_bias, self._zero).swapaxes(1, 2)
        return embedding, xp.exp(xp.minimum(w["embedding_to_weights"] @ embedding, self._most))

    def _pick_peaks(self, weights: Array, response: Array, best: Array) -> tuple[list[Array], ...]:
        """map[p] = sum over subbands b of weights[b] response[b, p].

        The top of the map claims the share (response[b, top] / best[b])^4 of each subband's weight, and the next map
        is made with what is left. Returns each peak's maps, tops, response and shares, and the weights it claimed.
        """
        xp, windows = self._xp, self._xp.arange(len(response))
        maps, tops, fits, shares, claims = [], [], [], [], []
        for peak in range(PEAKS):
            maps.append(weights @ response)
            tops.append(maps[-1].argmax(2))
            fits.append(response[windows, None, :, tops[-1][:, 0]])
            shares.append(xp.square(xp.square(fits[-1] / best)))
            claimed = weights * shares[-1]
            claims.append(claimed[:, :1])
            weights = weights - claimed if peak < PEAKS - 1 else None
        return maps, tops, fits, shares, claims

    def _peak_quality(self, values: list[Array], weightings: list[Array]) -> Array:
        """A perceptron on the logarithms of sums over the subbands: of 1 and each value, under 1 and each weighting."""
        xp, w, ones = self._xp, self._weights, self._xp.ones_like(weightings[0])
        sums = xp.concatenate([ones, *weightings], 1) @ xp.concatenate([ones, *values], 1).swapaxes(1, 2)
        judge = xp.log(sums.reshape(len(sums), -1) + self._offset) @ w["pooled_to_judge"] + self._judge_bias
        return (xp.maximum(judge, self._zero) @ w["judge_to_outputs"] + w["output_bias"]).reshape(len(sums), PEAKS, -1)
