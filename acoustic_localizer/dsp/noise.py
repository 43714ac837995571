"""The steady background of each frequency bin."""

import numpy as np

PERIOD = 8  # hops between updates, so that a long block can be handled in batches with the same result
MEMORY = 6  # periods over which the quietest is sought
TINY = 1e-18  # a power far below any converter's, which keeps ratios finite in digital silence
UNHEARD = 1e30  # nothing stands out until something has been heard


class NoiseFloor:
    """Minimum statistics: the power of each bin in its quietest quarter of a second of the last 1.5 s.

    Speech leaves gaps in every bin, so a talker never becomes background; a steady sound does.
    """

    def __init__(self, bins: int) -> None:
        self.level: np.ndarray = np.full(bins, UNHEARD, np.float32)
        self._periods = np.full((MEMORY, bins), UNHEARD, np.float32)
        self._sum = np.zeros(bins, np.float32)
        self._frames = self._hops = 0

    @property
    def due(self) -> int:
        """Hops until `level` next changes. It changes at every hop while the first period is heard."""
        return 1 if self._hops < PERIOD else PERIOD - self._hops % PERIOD

    def update(self, power: np.ndarray, hops: int) -> None:
        """Take in `power`, (frames, bins), which covers at most `due` hops."""
        self._sum += np.add.reduce(power)
        self._frames += len(power)
        self._hops += hops
        if self._hops < PERIOD:
            self.level = self._sum / self._frames + TINY
        elif self._hops % PERIOD == 0:
            self._periods[self._hops // PERIOD % MEMORY] = self._sum / self._frames
            self.level = self._periods.min(axis=0) + TINY
            self._sum[:] = self._frames = 0
