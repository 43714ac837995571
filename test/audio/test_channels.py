import numpy as np
import pytest
from reverberant import RATE, as_streamed, speech

from acoustic_localizer import MicrophoneArray
from acoustic_localizer.audio.channels import PROPER, SURROUND, SURROUND_ORDER, ChannelRepair

RING, USB = MicrophoneArray.load("respeaker_6mic"), MicrophoneArray.load("respeaker_usb")
HEARD, SQUARE = speech(RING.positions, 40), speech(USB.positions, 40)
STREAM = as_streamed(RING, HEARD)
PLAYED = 3 * speech(USB.positions, 100, seed=1, snr_db=60)[:, 0]


def repaired(repair, stream, size=500):
    return np.concatenate([repair.repair(stream[start : start + size]) for start in range(0, len(stream), size)])


@pytest.mark.parametrize("offset", [0, 2, 4, 6])
@pytest.mark.parametrize("size", [160, 100_000])
def test_a_rotation_is_undone_whatever_the_block_size(offset, size):
    repair = ChannelRepair(RING)
    np.testing.assert_array_equal(repaired(repair, np.roll(STREAM, offset, axis=1), size), STREAM)
    assert (repair.order, repair.stuck) == (f"rotated by {offset}" if offset else PROPER, False)


def test_it_looks_again_after_a_gap():
    repair = ChannelRepair(RING)
    for offset in 2, 6:
        repair.restart()
        np.testing.assert_array_equal(repair.repair(np.roll(STREAM, offset, axis=1)), STREAM)


def test_nothing_passes_while_playback_hides_the_order():
    repair, playing = ChannelRepair(RING), STREAM.copy()
    playing[:, 6:] = np.random.default_rng(0).normal(0, 0.1, (len(STREAM), 1))
    assert not len(repaired(repair, np.roll(playing, 4, axis=1)))
    assert repair.stuck
    assert len(repaired(repair, np.roll(STREAM, 4, axis=1)))
    np.testing.assert_array_equal(repair.repair(np.roll(playing, 4, axis=1)), playing)
    assert not repair.stuck


def test_hiss_in_the_unused_slots_and_a_dead_microphone_do_not_mislead_it():
    repair, stream = ChannelRepair(RING), STREAM.copy()
    stream[:, 6:] = np.random.default_rng(0).normal(0, STREAM[:4000].std(), (len(STREAM), 2))
    stream[:, 5] = 0
    assert len(repaired(repair, np.roll(stream, 2, axis=1))) > 2 * RATE
    assert repair.order == "rotated by 2"


@pytest.mark.parametrize(("name", "width"), [("respeaker_6mic", 6), ("minidsp_uma8", 8), ("respeaker_4mic", 4)])
def test_other_streams_pass_untouched(name, width):
    array = MicrophoneArray.load(name)
    np.testing.assert_array_equal(ChannelRepair(array).repair(STREAM[:, -width:]), STREAM[:, -width:][:, : len(array)])


@pytest.mark.parametrize("playing", [0, 1])
@pytest.mark.parametrize("size", [160, 100_000])
@pytest.mark.parametrize(("order", "name"), [(range(6), PROPER), (SURROUND_ORDER[:6], SURROUND)])
def test_the_surround_order_is_undone_even_while_the_robot_speaks(order, name, size, playing):
    repair, stream = ChannelRepair(USB), as_streamed(USB, SQUARE)
    stream[:, 5] = playing * PLAYED
    np.testing.assert_array_equal(repaired(repair, stream[:, order], size)[:, :4], SQUARE)
    assert repair.order == name
    np.testing.assert_array_equal(repair.repair(stream[:, order])[:, 4], stream[:, 5])


@pytest.mark.parametrize("playing", [0, 1])
def test_a_dead_microphone_is_not_taken_for_the_surround_order(playing):
    stream = as_streamed(USB, SQUARE * np.float32([1, 1, 0, 1]))
    stream[:, 5] = playing * PLAYED
    np.testing.assert_array_equal(repaired(ChannelRepair(USB), stream), stream[:, 1:])
