import pytest
import soundfile


@pytest.fixture
def save(tmp_path):
    """Write (samples, channels) as a file, and return its path."""

    def save(audio, name="take.wav", rate=16_000, subtype="PCM_16"):
        soundfile.write(tmp_path / name, audio, rate, subtype)
        return tmp_path / name

    return save


@pytest.fixture
def array_file(tmp_path):
    """Write positions, and any other keys, as an array file, and return its path."""

    def array_file(positions, **keys):
        content = {"microphones": positions.tolist(), **keys}
        (tmp_path / "array.yaml").write_text("".join(f"{key}: {value}\n" for key, value in content.items()))
        return tmp_path / "array.yaml"

    return array_file
