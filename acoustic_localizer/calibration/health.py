"""Which microphones can be trusted."""

import math
from collections import deque

import numpy as np

from ..dsp.frontend import FrontEnd, Hops
from ..dsp.noise import PERIOD, TINY
from ..geometry import THIN, MicrophoneArray

DEAD_DB, NOISY_DB = -25.0, 15.0  # from the median of the others
SAME = 1e-5  # of their power, by which two copies of a channel differ at most; microphones' own noise is more
PATIENCE = {"dead": 3, "noisy": 3, "duplicated": 8}  # checks in a row
RECOVERY = 6  # clean checks in a row
MEMORY = 4  # checks


class ChannelHealth:
    """Compares the microphones with each other twice a second, and four times while any is in doubt."""

    def __init__(self, front: FrontEnd, microphones: int) -> None:
        self._front = front
        self.faults: dict[int, str] = {}  # microphone: "dead", "duplicated" or "noisy"
        self._originals: dict[int, int] = {}  # duplicated microphone: the earlier one that it equals
        self.level_db = -math.inf  # of full scale, over the last two seconds
        self.clipping = False
        self.dropouts = False  # the stream has lately cut to zeros and back
        self.invalid = False  # it has lately held NaN or infinity
        self._levels: deque[float] = deque(maxlen=MEMORY)
        self._clipped: deque[bool] = deque(maxlen=MEMORY)
        self._runs: dict[int, tuple[str | None, int]] = {}
        self._earlier = np.tri(microphones, k=-1, dtype=bool)

    def check(self, hops: Hops) -> bool:
        """Look at the front end's latest batch if it is time to. Returns whether `faults` changed."""
        front = self._front
        if front.hops % (PERIOD if self._runs else 2 * PERIOD) and front.hops > 1:
            return False
        lately = hops.end - 2 * MEMORY * PERIOD * front.hop
        self.dropouts, self.invalid = front.dropout_at > lately, front.invalid_at > lately
        before = dict(self.faults)
        self._compare(hops.frames[-1], hops.spectra[-1])
        return self.faults != before

    def working(self, array: MicrophoneArray) -> list[int]:
        """The microphones to use: none if those left could mistake one direction for another.

        Nothing shows which of two equal channels is the copy, so both go where the array can spare them.
        """
        if len(self.faults) == len(array):  # digital silence, after which the first sound must be heard
            return list(range(len(array)))
        suspects = {self._originals[copy] for copy, fault in self.faults.items() if fault == "duplicated"}
        for unused in {*self.faults, *suspects}, set(self.faults):
            used = [microphone for microphone in range(len(array)) if microphone not in unused]
            if len(used) > 1:
                extents = np.linalg.svd(array.positions[used] - array.positions[used].mean(axis=0), compute_uv=False)
                if np.count_nonzero(extents > THIN * extents[0]) == len(array.axes):
                    return used
        return []

    def _compare(self, frame: np.ndarray, spectrum: np.ndarray) -> None:
        peak = np.abs(frame).max()
        self._clipped.append(bool(0.999 < peak <= 1))
        self.clipping = any(self._clipped)
        # The geometric mean over frequency is the background's level more than the talker's.
        levels = (np.log(np.abs(spectrum) + math.sqrt(TINY)).mean(axis=1) * (20 / math.log(10))).tolist()
        products = (spectrum @ spectrum.conj().T).real
        powers = products.diagonal()
        copies = (products > (1 - SAME) / 2 * (powers[:, None] + powers)) & self._earlier
        silent = [level < 10 * math.log10(TINY) + 1 for level in levels]
        alive = sorted(level for level, none in zip(levels, silent) if not none)
        self._levels.append(sorted(powers.tolist())[len(powers) // 2] * 2 / 1.5)
        power = sum(self._levels) / len(self._levels)
        self.level_db = 10 * math.log10(power) if power else -math.inf
        if alive and len(self.faults) == len(levels):
            self.faults, self._runs = {}, {}
        copied = copies.any(axis=1).tolist()
        for microphone, level in enumerate(levels):
            fault = None
            if silent[microphone] or level < alive[len(alive) // 2] + DEAD_DB:
                fault = "dead"
            elif copied[microphone]:
                fault = "duplicated"
                self._originals[microphone] = int(copies[microphone].argmax())
            elif level > alive[(len(alive) - 1) // 2] + NOISY_DB and len(alive) > 2:
                fault = "noisy"
            self._count(microphone, fault, certain=silent[microphone] and bool(alive))

    def _count(self, microphone: int, fault: str | None, certain: bool) -> None:
        if fault is None and microphone not in self._runs:
            return
        before, run = self._runs.get(microphone, (None, 0))
        run = run + 1 if fault == before else 1
        self._runs[microphone] = fault, run
        if fault and (certain or run >= PATIENCE[fault]):
            self.faults[microphone] = fault
        elif fault is None and run >= RECOVERY:
            self.faults.pop(microphone, None)
            del self._runs[microphone]
