from dataclasses import replace

import numpy as np
import pytest

from acoustic_localizer import InputError, MicrophoneArray
from acoustic_localizer.audio.channels import ChannelRepair

SQUARE = np.array([[-0.032, 0, 0], [0, -0.032, 0], [0.032, 0, 0], [0, 0.032, 0]])
TETRAHEDRON = np.array([[0, 0, 0], [0.04, 0, 0], [0, 0.04, 0], [0, 0, 0.04]])
PYRAMID = np.vstack([SQUARE, [0, 0, 0.03]])
ROOM = np.array([[0.2, 0.1, 0.6], [4.8, 0.2, 2.3], [4.7, 3.9, 0.5], [0.1, 3.8, 2.4], [2.5, 2, 2.5]])


def ring(count):
    return [[0.1 * np.cos(angle), 0.1 * np.sin(angle)] for angle in np.arange(count) * 2 * np.pi / count]


@pytest.mark.parametrize("shape", [SQUARE, TETRAHEDRON, PYRAMID, SQUARE[1::2], SQUARE + 0.05])
@pytest.mark.parametrize(("units", "factor"), [("cm", 100), ("mm", 1000)])
def test_centimetres_and_millimetres_are_refused_until_named(shape, units, factor):
    with pytest.raises(InputError, match=f"centimetres or millimetres.*units: {units}"):
        MicrophoneArray(shape * factor)
    array = MicrophoneArray(shape * factor, units=units)
    np.testing.assert_allclose(array.positions, shape)
    np.testing.assert_allclose(replace(array, channels=None).positions, shape)
    assert array.box is None


def test_microphones_round_a_room_are_searched_for_positions():
    np.testing.assert_allclose(MicrophoneArray(ROOM).box, [[0.1, 0.1, 0.5], [4.8, 3.9, 2.5]])
    stated = MicrophoneArray(ROOM * 100, room=[[500, 0, 260], [0, 400, 0]], units="cm")
    np.testing.assert_allclose(stated.box, [[0, 0, 0], [5, 4, 2.6]])


def test_a_wide_flat_array_must_say_that_it_is_in_metres():
    with pytest.raises(InputError, match="units: m`, and `room`"):
        MicrophoneArray(ROOM[:, :2])
    assert MicrophoneArray(ROOM[:, :2], units="m").box is None


@pytest.mark.parametrize(
    ("positions", "options", "cause"),
    [
        ([[0, -0.03], [0, 0.01], [0, 0.01], [0, 0.03]], {}, "microphones 1 and 2 are both at"),
        ([[0, 0], [0, 0]], {}, "microphones 0 and 1"),
        (SQUARE.T, {}, "transposed"),
        (SQUARE[:, :2].T, {}, "transposed"),
        (np.array([[0.06, -0.1, 0], [0.06, 0.1, 0], [-0.12, 0, 0]]).T, {}, "transposed"),
        (SQUARE[:1], {}, "2 to 32 microphones, not 1"),
        ([], {}, "not 0"),
        (ring(33), {}, "not 33"),
        (SQUARE.ravel(), {}, "microphone 0 must be"),
        ([[0, 0, 0], [0, np.nan, 0]], {}, "microphone 1"),
        ([[0, 0, 0], [0, "3cm", 0]], {}, "microphone 1"),
        ([[0, 0, 0.1], [0, 0.1]], {}, "give z for all"),
        (SQUARE, {"units": "mm"}, "only 0.064 mm across"),
        (SQUARE, {"units": "inch"}, "unknown units"),
        (SQUARE, {"channels": [0, 1, 2]}, "each of the 4"),
        (SQUARE, {"channels": [0, 1, 2, 2]}, "channel 2 is given to more"),
        (SQUARE, {"channels": [0, 1, 2, -1]}, "no channel -1"),
        (SQUARE, {"channels": [0, 1, 2, 3.5]}, "no channel 3.5"),
        (SQUARE, {"facing": "up"}, "`facing` must be"),
        (ROOM, {"room": [5, 4, 3]}, "two opposite corners"),
        (ROOM, {"room": [[0, 0, 0], [500, 400, 250]]}, "long and wide"),
    ],
)
def test_a_bad_array_is_refused_by_its_cause(positions, options, cause):
    with pytest.raises(InputError, match=cause):
        MicrophoneArray(positions, **options)


def test_the_front_is_up_or_forward_unless_stated():
    upright, line = SQUARE[:, [2, 0, 1]], SQUARE[1::2]
    lean = np.radians(10)
    leaning = upright @ [[np.cos(lean), 0, -np.sin(lean)], [0, 1, 0], [np.sin(lean), 0, np.cos(lean)]]
    for positions, facing, front in [
        (SQUARE, None, [0, 0, 1]),
        (SQUARE, [0.3, 0, -2], [0, 0, -1]),
        (upright, None, [1, 0, 0]),
        (leaning, None, [np.cos(lean), 0, -np.sin(lean)]),
        (line, None, [1, 0, 0]),
        (TETRAHEDRON, None, [0, 0, 0]),
    ]:
        np.testing.assert_allclose(MicrophoneArray(positions, facing=facing).front, front, atol=1e-9)


def select(array, samples):
    return ChannelRepair(array).repair(np.repeat(samples, 512, axis=0).astype(float))[:1, : len(array)].tolist()


def test_the_whole_stream_and_the_raw_channels_alone_select_alike():
    array, stream = MicrophoneArray.load("respeaker_usb"), np.arange(6)[None]
    assert select(array, stream) == select(array, stream[:, 1:5]) == [[1, 2, 3, 4]]
    swapped = replace(array, channels=[2, 1, 3, 4])
    assert select(swapped, stream) == select(swapped, stream[:, 1:5]) == [[2, 1, 3, 4]]


@pytest.mark.parametrize(
    ("array", "shape", "cause"),
    [
        (MicrophoneArray.load("respeaker_usb"), (100, 1), "1 channel, but the array needs all 6"),
        (MicrophoneArray.load("respeaker_usb"), (100, 5), "5 channels"),
        (MicrophoneArray.load("respeaker_usb"), (100, 8), "8 channels"),
        (MicrophoneArray(SQUARE), (100, 6), "say with `channels`"),
        (MicrophoneArray(SQUARE), (100, 2), "4 microphones"),
        (MicrophoneArray(SQUARE), (4, 512), "transposed"),
        (MicrophoneArray(SQUARE, channels=[1, 2, 3, 4]), (6, 160), "transposed"),
        (MicrophoneArray(SQUARE), (512,), r"\(frames, channels\)"),
    ],
)
def test_samples_of_the_wrong_shape_are_refused(array, shape, cause):
    with pytest.raises(InputError, match=cause):
        select(array, np.zeros(shape))
