"""The train and classify verbs."""

import csv
import io
import json
import os
import subprocess

import numpy as np
import pytest
import soundfile
from bags import write_bag
from commands import COMMAND, refusal, run
from places import AZIMUTHS, RATE, talk

from acoustic_localizer import MicrophoneArray
from acoustic_localizer.audio.bag import STAMPED
from acoustic_localizer.classification import Model

BOARD = MicrophoneArray.load("respeaker_usb")


def whole_stream(azimuth, seed=0, rate=RATE):
    return np.pad(talk(azimuth, seed, array=BOARD, rate=rate), [(0, 0), (1, 1)])


def save(path, audio, rate=RATE):
    soundfile.write(path, audio, rate)
    return path


@pytest.fixture
def model(tmp_path):
    for label, azimuth in AZIMUTHS.items():
        take = save(tmp_path / f"{label}.wav", whole_stream(azimuth))
        code, out, err = run("train", take, "--label", label, "--model", tmp_path / "m.npz", "--array", "respeaker_usb")
        assert (code, err) == (0, "")
        assert "held-out accuracy" in out
    return tmp_path / "m.npz"


def labels(*words):
    lines = [json.loads(line) for line in run("classify", *words, "--format", "jsonl").out.splitlines()]
    assert list(lines[0]) == ["time", "label", "confidence", "heard"]
    assert lines[0]["label"] is None
    return {line["label"] for line in lines} - {None}


def test_names_a_file_in_any_form_and_not_an_untrained_place(tmp_path, model):
    audio = whole_stream(60, seed=1)
    for path in (
        save(tmp_path / "whole.wav", audio),
        save(tmp_path / "raw é.flac", audio[:, 1:5]),
        save(tmp_path / "fast.wav", whole_stream(60, 1, 44_100), 44_100),
        write_bag(tmp_path / "bag", audio, {"/audio": STAMPED}, lost=[90]),
    ):
        assert labels(path, "--model", model) == {"desk"}
    assert run("classify", path, "--model", model).out.startswith("'desk': ")
    elsewhere = save(tmp_path / "elsewhere.wav", whole_stream(170))
    assert not labels(elsewhere, "--model", model)
    assert run("classify", elsewhere, "--model", model).out.startswith("unknown: ")
    assert "desk" in labels(path, "--model", model, "--classifier", "eigen_bayes")


def test_trains_from_a_bag_and_several_files_with_the_models_array(tmp_path, model):
    bag = write_bag(tmp_path / "bag", whole_stream(150), {"/audio": STAMPED})
    take = save(tmp_path / "more.wav", whole_stream(150, 1, 48_000), 48_000)
    assert run("train", bag, take, "--label", "7", "--model", model).code == 0
    place = Model.load(model).places["7"]
    assert place.seconds > 2.5
    assert np.degrees(np.arctan2(place.direction[1], place.direction[0])) == pytest.approx(150, abs=3)
    assert labels(save(tmp_path / "test.wav", whole_stream(150, 2)), "--model", model) == {"7"}


def test_list_forget_replace_and_warnings(tmp_path, model):
    code, _, err = run("train", tmp_path / "sofa.wav", "--label", "couch", "--model", model, "--coordinates", "-1,2")
    assert code == 0
    assert "confused with 'sofa'" in err
    run("train", tmp_path / "door.wav", "--label", "door", "--model", model, "--bearing", "-45", "--replace")
    assert run("train", "--forget", "sofa", "--model", model).code == 0
    door, desk, couch = run("train", "--list", "--model", model).out.splitlines()
    assert door.endswith("azimuth -45 deg")
    assert desk.endswith("(measured)")
    assert couch.endswith("at (-1, 2, 0) m")


def test_a_label_stays_text_in_every_format(tmp_path, model):
    label, take = '=SUM(1,"é")\n', save(tmp_path / "take.wav", whole_stream(150))
    run("train", take, "--label", label, "--model", model)
    assert labels(take, "--model", model) == {label}
    rows = csv.DictReader(io.StringIO(run("classify", take, "--model", model, "--format", "csv").out))
    assert {row["label"] for row in rows} == {"", f"'{label}"}


def test_refusals_name_the_cause_and_change_nothing(tmp_path, model):
    take, silent = tmp_path / "sofa.wav", save(tmp_path / "silent.wav", np.zeros((2 * RATE, 6)))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    train = "train", "--label", "sofa", "--replace", "--model"
    assert "0.0 s of sound" in refusal(*train, model, silent)
    assert "missing.wav" in refusal(*train, model, take, tmp_path / "missing.wav")
    assert "microphone 0" in refusal(*train, model, take, "--array", "paper_square")
    assert "not a model" in refusal(*train, silent, take, "--array", "respeaker_usb")
    assert "--array" in refusal(*train, tmp_path / "new.npz", take)
    assert "no model" in refusal("classify", take, "--model", tmp_path / "new.npz")
    assert "channels" in refusal(
        "classify", take, "--model", model, "--array", "respeaker_usb", "--channels", "2,1,3,4"
    )
    assert "did you mean 'sofa'" in refusal("train", "--forget", "sof", "--model", model)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_trains_and_names_live_from_a_known_device(tmp_path, microphone):
    def listen(*words):
        command = [*COMMAND, *words, "--model", str(tmp_path / "m.npz"), "--seconds", "3"]
        return subprocess.run(command, env=os.environ | microphone.env, capture_output=True, text=True, timeout=90)

    microphone.plug_in(np.concatenate([whole_stream(40, seed) for seed in range(24)]))
    assert "trained 'sofa'" in listen("train", "--label", "sofa").stdout
    assert "'sofa': " in listen("classify").stdout
