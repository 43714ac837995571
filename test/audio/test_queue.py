import numpy as np
import pytest

from acoustic_localizer.audio.block import AudioBlock
from acoustic_localizer.audio.queue import BACKLOG, AudioQueue


def test_a_slow_worker_gets_current_audio_and_no_block_spans_a_gap():
    rng, queue, position, end, taken = np.random.default_rng(0), AudioQueue(), 0, 0, 0
    for _ in range(200):
        for _ in range(rng.integers(1, 40)):
            size, lost = rng.integers(1, 80), 100 * (rng.random() < 0.05)
            queue.put(AudioBlock(np.arange(size)[:, None] + position + lost, 1000, (position + lost) / 1000, lost > 0))
            position += lost + size
            taken -= size
        block = queue.get(0, longest=0.25)
        numbers = block.samples[:, 0]
        assert (np.diff(numbers) == 1).all()
        assert block.after_gap == (numbers[0] != end)
        assert block.time == numbers[0] / 1000
        end, taken = numbers[-1] + 1, taken + len(numbers)
    left = 0
    while block := queue.get(0):
        left += len(block.samples)
    assert left / 1000 <= BACKLOG + 0.08
    assert queue.dropped == pytest.approx(-(taken + left) / 1000)
    assert queue.gaps > 100


def test_a_block_longer_than_the_backlog_gets_through():
    queue = AudioQueue()
    queue.put(AudioBlock(np.zeros((2000, 1)), 1000, 0.0))
    assert queue.get(0).duration == 2
    assert queue.get(0) is None
