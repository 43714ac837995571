import struct

import numpy as np
import pytest
import soundfile

from acoustic_localizer.audio.file import AudioFile
from acoustic_localizer.errors import InputError

SAMPLES = np.random.default_rng(0).uniform(-0.9, 0.9, (20_000, 6)).astype(np.float32)


def read(path, seconds=0.3):
    with AudioFile(path) as file:
        return np.concatenate([block.samples for block in file.blocks(seconds)])


@pytest.mark.parametrize(
    ("container", "subtype", "bits"),
    [
        ("WAV", "PCM_U8", 8),
        ("WAV", "PCM_16", 16),
        ("WAV", "PCM_24", 24),
        ("WAV", "PCM_32", 24),
        ("WAV", "FLOAT", 24),
        ("WAV", "DOUBLE", 24),
        ("WAVEX", "PCM_24", 24),
        ("RF64", "PCM_16", 16),
        ("FLAC", "PCM_16", 16),
    ],
)
def test_every_format_gives_the_same_samples_whatever_the_file_is_called(tmp_path, container, subtype, bits):
    path = tmp_path / "prise n° 1 à l'école.raw"
    soundfile.write(path, SAMPLES, 16_000, subtype, format=container)
    np.testing.assert_allclose(read(path), SAMPLES, atol=2.0 ** (2 - bits))


@pytest.mark.parametrize(
    ("riff", "data"), [(0x80000024, 0x80000000), (0x7FFFFFFF, 0x7FFFFFDB), (36, 0), (0, 0), (8, 0)]
)
@pytest.mark.parametrize("cut", [0, 5])
def test_an_unfinished_header_loses_nothing(tmp_path, riff, data, cut):
    path = tmp_path / "interrupted.wav"
    soundfile.write(path, SAMPLES, 16_000, "PCM_16")
    whole, content = read(path), bytearray(path.read_bytes())
    struct.pack_into("<I", content, 4, riff)
    struct.pack_into("<I", content, content.index(b"data") + 4, data)
    path.write_bytes(content[: len(content) - cut])
    np.testing.assert_array_equal(read(path), whole[: len(whole) - bool(cut)])


def test_blocks_are_timed_and_can_be_read_again(tmp_path):
    soundfile.write(tmp_path / "a.wav", SAMPLES, 16_000)
    with AudioFile(tmp_path / "a.wav") as file:
        assert (file.sample_rate, file.channels, file.duration) == (16_000, 6, 1.25)
        for _ in range(2):
            assert [(block.time, block.duration) for block in file.blocks(0.5)] == [(0, 0.5), (0.5, 0.5), (1, 0.25)]


def test_what_cannot_be_read_is_named(tmp_path):
    (tmp_path / "text.wav").write_text("not sound at all")
    soundfile.write(tmp_path / "empty.wav", SAMPLES[:0], 16_000)
    soundfile.write(tmp_path / "cut.flac", SAMPLES, 16_000)
    (tmp_path / "cut.flac").write_bytes((tmp_path / "cut.flac").read_bytes()[:150_000])
    causes = {
        "absent.wav": "no such file",
        "text.wav": "not an audio",
        "empty.wav": "no audio",
        "cut.flac": "cut short",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read(tmp_path / name)
