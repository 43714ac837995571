"""Noticing, while a node runs, that clear sound keeps contradicting the array's geometry."""

from collections import Counter, deque

import numpy as np

from ..dsp.framing import to_float
from ..geometry import MicrophoneArray
from .arrivals import SNIPPET, measure
from .fit import fit, is_telling

# Sound that bends round a head arrives up to 1.5 times late, and a running node must not take that for a fault.
MISFIT = 0.13
STRETCH = 1.6
SHRINK = 0.25  # echoes alone can halve a tiny array's delays
MEMORY, ENOUGH = 8, 5  # clear sounds remembered, and how many must show one fault
SHORTEST_REST, QUIET_REST, LONGEST_REST = 2.0, 8.0, 60.0  # seconds between snippets


class GeometryMonitor:
    """Measures a second of audio now and then: ever more seldom while it agrees, and at once after it does not.

    Microphones spread round a room are not watched, since no one wavefront crosses them all clearly.
    """

    def __init__(self, array: MicrophoneArray, sample_rate: int) -> None:
        self.problem: str | None = None  # a sentence for the user
        self._array, self._rate = array, sample_rate
        self._snippet = np.zeros((round(SNIPPET * sample_rate), len(array)), np.float32)
        self._filled: float = 0 if array.box is None else -np.inf  # below zero while it rests
        self._rest = SHORTEST_REST
        self._verdicts: deque[str | None] = deque(maxlen=MEMORY)

    def push(self, samples: np.ndarray) -> None:
        """Take (frames, stream channels). A gap does no harm, since it is the same on every channel."""
        while self._filled + len(samples) > 0 and len(samples):
            filled = int(max(self._filled, 0))
            samples = samples[int(filled - self._filled) :]
            part, samples = samples[: len(self._snippet) - filled], samples[len(self._snippet) - filled :]
            self._snippet[filled : filled + len(part)] = to_float(self._array.select(part))
            self._filled = filled + len(part)
            if self._filled == len(self._snippet):
                self._filled = -round(self._listen() * self._rate)
        self._filled += len(samples)

    def _listen(self) -> float:
        """Judge the snippet. Returns the seconds until the next."""
        arrivals = measure(self._snippet, self._rate, self._array.aperture)
        if arrivals is None or not arrivals.plain or not (is_telling(arrivals.leads) or arrivals.inverted.any()):
            return min(self._rest, QUIET_REST)
        misfit, stretch, solid = fit(self._array, arrivals.leads)
        verdict = None
        if arrivals.inverted.any():
            verdict = "a microphone seems to be wired the wrong way round"
        elif misfit > MISFIT:
            verdict = "the channels may be in another order"
        elif stretch > STRETCH or (solid and stretch < SHRINK):
            verdict = f"the array seems to be {'larger' if stretch > 1 else 'smaller'} than its file says"
        self._verdicts.append(verdict)
        faults = Counter(filter(None, self._verdicts))
        if faults.total() >= ENOUGH:
            self.problem = self.problem or (
                f"clear sound keeps contradicting the array's geometry, so bearings may be wrong: "
                f"{faults.most_common(1)[0][0]}; run `acoustic-localizer check`"
            )
        elif faults.total() <= 1:
            self.problem = None
        if verdict and not self.problem:
            self._rest = SHORTEST_REST
            return 0.0
        self._rest = min(2 * self._rest, LONGEST_REST)
        return self._rest / 2
