"""The highest V'c in a box, found by halving its best cells. A peak is centimetres wide, so no grid could hold it."""

from collections.abc import Iterator

import numpy as np

from ..array.geometry import MicrophoneArray
from ..constants import SPEED_OF_SOUND, Tuned
from ..report import Vector
from .grids import box_grid

MOST_PAIRS: Tuned[int] = 48  # The closest pairs are used, since their signals are most alike.
SPACING: Tuned[float] = 0.32  # Metres between the first cells.
KEPT: Tuned[tuple[int, ...]] = 128, 96, 48, 16, 4  # So many of the best cells are halved, at each size in turn.
SPAN: Tuned[float] = 1.3  # A cell takes the best of the lags within so many times its side.
MOST_SOURCES: Tuned[int] = 3
_OCTANTS = np.array(np.meshgrid(*[[-0.25, 0.25]] * 3), np.float32).reshape(3, -1).T


def closest_pairs(array: MicrophoneArray) -> np.ndarray:
    """(2, pairs) of microphones."""
    pairs, ranks = np.array(np.triu_indices(len(array), 1)), array.distances.argsort(axis=1).argsort(axis=1)
    return pairs[:, np.argsort(np.minimum(ranks, ranks.T)[pairs[0], pairs[1]], kind="stable")[:MOST_PAIRS]]


class BoxSearch:
    """A cell's score is the sum over the pairs of the highest correlation at the lags that its points can have.

    That bounds the score of any point in it, as in branch and bound, but only a fixed number of cells is followed.
    Correlations are (pairs, lags), `lag_step` seconds apart, with no lag in the middle column.
    """

    def __init__(self, array: MicrophoneArray, pairs: np.ndarray, lag_step: float, lags: int) -> None:
        assert array.box is not None
        self._box, self._microphones = array.box.astype(np.float32), array.positions.astype(np.float32)
        self._differences = np.zeros((len(array), pairs.shape[1]), np.float32)  # From distances to lags.
        self._differences[pairs, np.arange(pairs.shape[1])] = np.array([[1], [-1]]) / (SPEED_OF_SOUND * lag_step)
        self._zeros = (lags // 2 + 0.5 + lags * np.arange(pairs.shape[1])).astype(np.float32)
        self._squares, self._ones = np.square(self._microphones).sum(axis=1), np.ones(pairs.shape[1], np.float32)
        self._points = box_grid(array.box, SPACING).points.astype(np.float32)
        self._first = self._columns(self._points)
        spans = SPAN * SPACING / 2 ** np.arange(len(KEPT) + 1) / (SPEED_OF_SOUND * lag_step)
        self._spans = [max(round(span), 1) for span in spans[:-1]] + [1]

    def tops(self, correlations: np.ndarray, least: float, lesser: float) -> Iterator[tuple[Vector, float, float]]:
        """Places that score above `least` and `lesser` times the best, each with its score and the most possible.

        The peaks that a place explains are taken out of `correlations` before the next is sought.
        """
        reach = self._spans[0] // 3
        for _ in range(MOST_SOURCES):
            if (most := float(correlations.max(axis=1).sum())) <= least:
                return
            point, score = self._top(correlations)
            if score <= least:
                return
            yield tuple(point.tolist()), score, most
            least = max(least, lesser * score)
            correlations.put(self._columns(point[None]).T + np.arange(-reach, reach + 1), 0, mode="clip")

    def _top(self, correlations: np.ndarray) -> tuple[np.ndarray, float]:
        pooled, points = self._pooled(correlations.ravel()), self._points
        scores = pooled[0].take(self._first) @ self._ones
        for level, kept in enumerate(KEPT):
            best = points[np.argpartition(scores, -kept)[-kept:]] if len(scores) > kept else points
            points = (best[:, None] + SPACING / 2**level * _OCTANTS).reshape(-1, 3)
            points = np.minimum(np.maximum(points, self._box[0]), self._box[1])
            scores = pooled[level + 1].take(self._columns(points)) @ self._ones
        return points[scores.argmax()], float(scores.max())

    def _columns(self, points: np.ndarray) -> np.ndarray:
        """(points, pairs): where each point's lags are in the flattened correlations."""
        squares = np.square(points).sum(axis=1, keepdims=True) - 2 * points @ self._microphones.T + self._squares
        return (np.sqrt(np.abs(squares)) @ self._differences + self._zeros).astype(np.intp)

    def _pooled(self, values: np.ndarray) -> list[np.ndarray]:
        """The running maximum over each of the spans, each made from the next shorter one."""
        pooled, width = [], 1
        for span in reversed(self._spans):
            while width < span:
                step = min(width, span - width)
                back, wider = step // 2 + (step % 2) * (width % 2), values.copy()
                np.maximum(values[:-step], values[step:], out=wider[back : back + len(values) - step])
                values, width = wider, width + step
            pooled.append(values)
        return pooled[::-1]
