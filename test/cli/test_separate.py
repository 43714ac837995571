import json

import numpy as np
import pytest
import soundfile
from commands import refusal, run
from scipy import signal
from sounds import RATE, USB, talker
from voices import Scene, likeness, separate


@pytest.fixture
def take(tmp_path):
    """The arguments for two talkers, the scene, and what each said."""
    scene = Scene(USB, 7)
    said = [scene.say(talker(40, 10, 0.5, 4, 1.5)), scene.say(talker(-50, 10, 3, 7, 1.5))]
    soundfile.write(tmp_path / "take.wav", scene.audio, RATE, "FLOAT")
    (tmp_path / "array.yaml").write_text(f"microphones: {USB.round(6).tolist()}")
    return [tmp_path / "take.wav", "--array", tmp_path / "array.yaml"], scene, said


def test_it_prints_what_locate_does_and_writes_what_python_gives(take, tmp_path):
    arguments, scene, _ = take
    code, out, err = run("separate", *arguments, "--output", tmp_path / "new" / "voix é", "--format", "jsonl")
    assert (code, err, out) == (0, "", run("locate", *arguments, "--format", "jsonl").out)
    last = json.loads(out.splitlines()[-1])
    assert last["target"]["id"] == 2 and last["sources"][0]["voice"] > 0.8
    written = {path.stem: soundfile.read(path) for path in (tmp_path / "new" / "voix é").iterdir()}
    expected = {
        name if name == "target" else f"source_{name}": x for name, x in separate(USB.round(6), scene.audio)[1].items()
    }
    assert written.keys() == expected.keys() == {"source_1", "source_2", "target"}
    for name, (samples, rate) in written.items():
        assert rate == RATE
        np.testing.assert_allclose(samples, expected[name], atol=1e-3)
    assert not written["source_2"][0][: 2 * RATE].any()


def test_bare_samples_at_another_rate_come_out_at_16_khz(take, tmp_path):
    arguments, scene, said = take
    (tmp_path / "take.raw").write_bytes(signal.resample_poly(scene.audio, 441, 160).astype("<f4").tobytes())
    code, out, _ = run(
        "separate", tmp_path / "take.raw", *arguments[1:], "--pcm", "4,44100,F32LE", "--output", tmp_path
    )
    assert code == 0 and "azimuth" in out
    for id, dry in enumerate(said, 1):
        samples, rate = soundfile.read(tmp_path / f"source_{id}.wav")
        assert (rate, len(samples)) == (RATE, len(dry)) and likeness(dry, samples) > 0.7


def test_earlier_voices_are_replaced_only_by_force_and_only_by_a_run_that_gives_some(take, tmp_path):
    arguments, folder = take[0], tmp_path / "out"
    folder.mkdir()
    for name in "source_7.wav", "notes.wav":
        (folder / name).write_text("mine")
    assert "source_7.wav exists" in refusal("separate", *arguments, "--output", folder)
    assert "no such file" in refusal("separate", "absent.wav", *arguments[1:], "--output", folder, "--force")
    assert "overwritten" in refusal("separate", folder / "source_7.wav", *arguments[1:], "--output", folder, "--force")
    assert "is a file" in refusal("separate", *arguments, "--output", folder / "notes.wav")
    assert "default" in refusal("separate", *arguments, "--output", tmp_path, "--method", "paper")
    assert "not a folder" in refusal("separate", *arguments, "--output", folder / "notes.wav" / "voices")
    assert "no such file" in refusal("separate", "absent.wav", *arguments[1:], "--output", folder / "new")
    assert {path.name for path in folder.iterdir()} == {"source_7.wav", "notes.wav"}
    assert run("separate", *arguments, "--output", folder, "--force", "--seconds", 0.4).code == 0
    assert {path.name for path in folder.iterdir()} == {"target.wav", "notes.wav"}
    assert soundfile.read(folder / "target.wav")[0].tolist() == [0] * 6400
