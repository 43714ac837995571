"""The hand-over from the thread that receives audio to the one that works on it."""

from collections import deque
from threading import Condition

import numpy as np

from .block import AudioBlock

BACKLOG = 0.5  # seconds


class AudioQueue:
    """Holds the newest `BACKLOG` of audio. When the worker falls behind, the oldest is dropped and counted."""

    def __init__(self) -> None:
        self.gaps = 0  # times that audio was lost, here or before it arrived
        self.dropped = 0.0  # seconds dropped here
        self._blocks: deque[AudioBlock] = deque()
        self._held = 0.0
        self._started = False
        self._ready = Condition()

    def __len__(self) -> int:
        return len(self._blocks)

    def put(self, block: AudioBlock) -> None:
        with self._ready:
            while self._blocks and self._held > BACKLOG:
                self.dropped += self._pop().duration
                if self._blocks:
                    self._blocks[0] = self._blocks[0]._replace(after_gap=True)
                else:
                    block = block._replace(after_gap=True)
            self._blocks.append(block)
            self._held += block.duration
            self._ready.notify()

    def get(self, timeout: float, longest: float = 0.0) -> AudioBlock | None:
        """The oldest block, joined with those that follow it up to `longest` seconds, or None after `timeout`."""
        with self._ready:
            if not self._ready.wait_for(self.__len__, timeout):
                return None
            run = [self._pop()]
            seconds = run[0].duration
            while self._blocks and not self._blocks[0].after_gap and seconds + self._blocks[0].duration <= longest:
                run.append(self._pop())
                seconds += run[-1].duration
        self.gaps += run[0].after_gap and self._started
        self._started = True
        return run[0] if len(run) == 1 else run[0]._replace(samples=np.concatenate([part.samples for part in run]))

    def _pop(self) -> AudioBlock:
        block = self._blocks.popleft()
        self._held -= block.duration
        return block
