import numpy as np
import pytest
from reverberant import RATE, as_streamed, speech

from acoustic_localizer import MicrophoneArray
from acoustic_localizer.audio.block import AudioBlock
from acoustic_localizer.calibration.slots import SlotAligner

ARRAY = MicrophoneArray.load("respeaker_6mic")
STREAM = as_streamed(ARRAY, speech(ARRAY.positions, 40))


def aligned(aligner, stream, size=500):
    return np.concatenate([aligner.align(stream[start : start + size]) for start in range(0, len(stream), size)])


@pytest.mark.parametrize("offset", [0, 2, 4, 6])
@pytest.mark.parametrize("size", [160, 100_000])
def test_a_rotation_is_undone_whatever_the_block_size(offset, size):
    aligner = SlotAligner(ARRAY)
    np.testing.assert_array_equal(aligned(aligner, np.roll(STREAM, offset, axis=1), size), STREAM[512:])
    assert (aligner.offset, aligner.problem) == (offset, None)


def test_it_looks_again_after_a_gap():
    aligner = SlotAligner(ARRAY)
    for time, offset in (0, 2), (10, 6):
        block = aligner.align_block(AudioBlock(np.roll(STREAM, offset, axis=1), RATE, time, after_gap=True))
        np.testing.assert_array_equal(block.samples, STREAM[512:])
        assert (block.time, block.after_gap) == (time + 0.032, True)


def test_nothing_passes_while_playback_hides_the_order():
    aligner, playing = SlotAligner(ARRAY), STREAM.copy()
    playing[:, 6:] = np.random.default_rng(0).normal(0, 0.1, (len(STREAM), 1))
    assert not len(aligned(aligner, np.roll(playing, 4, axis=1)))
    assert "rotate" in aligner.problem
    assert len(aligned(aligner, np.roll(STREAM, 4, axis=1)))
    np.testing.assert_array_equal(aligner.align(np.roll(playing, 4, axis=1)), playing)
    assert aligner.problem is None


def test_hiss_in_the_unused_slots_and_a_dead_microphone_do_not_mislead_it():
    aligner, stream = SlotAligner(ARRAY), STREAM.copy()
    stream[:, 6:] = np.random.default_rng(0).normal(0, STREAM[:4000].std(), (len(STREAM), 2))
    stream[:, 5] = 0
    assert len(aligned(aligner, np.roll(stream, 2, axis=1))) > 2 * RATE
    assert aligner.offset == 2


@pytest.mark.parametrize(("name", "width"), [("respeaker_6mic", 6), ("minidsp_uma8", 8), ("respeaker_4mic", 4)])
def test_other_streams_pass_untouched(name, width):
    aligner, block = SlotAligner(MicrophoneArray.load(name)), AudioBlock(STREAM[:, -width:], RATE, 0.0)
    assert aligner.align_block(block) is block
