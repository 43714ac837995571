import struct
from types import SimpleNamespace

import numpy as np
import pytest

from acoustic_localizer.audio.pcm import StreamFormat, decode_typed
from acoustic_localizer.errors import InputError

RAMPS = (np.arange(-30, 30)[:, None] + [0, 40, -50]) / 128  # a different one on each channel, exact in 8 bits
WIDTHS = [("16", 16, 2), ("18", 18, 3), ("20", 20, 3), ("24", 24, 3), ("24_32", 24, 4), ("32", 32, 4)]
INTEGERS = [(f"{kind}8", kind, 8, 1, "little") for kind in "SU"] + [
    (f"{kind}{name}{suffix}", kind, bits, size, order)
    for kind in "SU"
    for name, bits, size in WIDTHS
    for suffix, order in (("LE", "little"), ("BE", "big"))
]


@pytest.mark.parametrize(("name", "kind", "bits", "size", "order"), INTEGERS)
def test_integer_formats_match_bytes_made_by_hand(name, kind, bits, size, order):
    words = [int((value + (kind == "U")) * 2 ** (bits - 1)) for value in RAMPS.ravel()]
    data = b"".join(word.to_bytes(size, order, signed=kind == "S") for word in words)
    stream = StreamFormat(3, 16_000, name)
    np.testing.assert_array_equal(stream.decode(data), RAMPS)
    assert stream.encode(RAMPS) == data


@pytest.mark.parametrize(("name", "code"), [("F32LE", "<f"), ("F32BE", ">f"), ("F64LE", "<d"), ("F64BE", ">d")])
def test_float_formats(name, code):
    data = b"".join(struct.pack(code, value) for value in RAMPS.ravel())
    stream = StreamFormat(3, 16_000, name)
    np.testing.assert_array_equal(stream.decode(data), RAMPS)
    assert stream.encode(RAMPS) == data


def test_padding_need_not_repeat_the_sign():
    assert StreamFormat(1, 16_000, "S24_32LE").decode(b"\x00\x00\xc0\x00") == -0.5


def test_encoding_clips_and_does_not_wrap():
    assert StreamFormat(1, 16_000).encode(np.array([[2.0], [-2.0]])) == struct.pack("<hh", 32767, -32768)


def test_a_broken_frame_is_refused():
    with pytest.raises(InputError, match="14 bytes does not hold whole frames of 3 channels"):
        StreamFormat(3, 16_000).decode(bytes(14))


@pytest.mark.parametrize("name", ["S24_LE", "S16", "F16LE", "S8LE", "", "S16_32LE"])
def test_unknown_formats_are_refused(name):
    with pytest.raises(InputError, match="unknown sample format"):
        StreamFormat(2, 16_000, name)


def test_info_ignores_case_and_refuses_mp3_with_the_fix():
    info = SimpleNamespace(channels=4, sample_rate=48_000, sample_format="s32le", coding_format="WAVE")
    assert StreamFormat.from_info(info) == StreamFormat(4, 48_000, "S32LE")
    info.coding_format = "mp3"
    with pytest.raises(InputError, match="format:=wave"):
        StreamFormat.from_info(info)


@pytest.mark.parametrize(
    ("code", "kind", "scale", "zero"),
    [
        (1, "float32", 1, 0),
        (2, "int32", 2**31, 0),
        (8, "int16", 2**15, 0),
        (16, "int8", 128, 0),
        (32, "uint8", 128, 128),
    ],
)
def test_typed_arrays(code, kind, scale, zero):
    data = SimpleNamespace(**{f"{kind}_data": (RAMPS.ravel() * scale + zero).astype(kind)})
    samples, stream = decode_typed(
        SimpleNamespace(audio_data=data, info=SimpleNamespace(format=code, channels=3, rate=8000))
    )
    np.testing.assert_array_equal(samples, RAMPS)
    assert stream.sample_rate == 8000
