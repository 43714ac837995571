import itertools
import math

import numpy as np
import pytest
from places import AZIMUTHS, PAIR, RATE, SQUARE, fan, names, talk, talk_in_room, teach, trained, verdict
from scipy import signal
from scipy.spatial.transform import Rotation

from acoustic_localizer import InputError, Localizer, MicrophoneArray
from acoustic_localizer.classification import LOST, Classifier, Model, Pose, Trainer
from acoustic_localizer.config import ClassifierConfig


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return Model.load(trained(tmp_path_factory.mktemp("model") / "m.npz"))


def assert_same(found, expected):
    assert [(each.label, each.heard) for each in found] == [(each.label, each.heard) for each in expected]
    np.testing.assert_allclose([each[::2] for each in found], [each[::2] for each in expected], atol=1e-3)


def ring(count, radius):
    angles = np.arange(count) * 2 * np.pi / count
    return MicrophoneArray(radius * np.column_stack([np.cos(angles), np.sin(angles)]))


@pytest.mark.parametrize("array", [PAIR, ring(3, 0.03), SQUARE, ring(7, 0.05), ring(32, 0.2)], ids=len)
def test_names_other_voices_and_not_other_places(tmp_path, array):
    path = trained(tmp_path / "m.npz", array)
    for label, azimuth in [*AZIMUTHS.items(), (None, -20), (None, 35)]:
        assert names(Classifier(path, RATE).process(talk(azimuth, 7, 1.5, array))) == {label} - {None}


def test_in_a_reverberant_room_it_halves_the_papers_errors_and_rejects_the_untrained_half(tmp_path):
    azimuths = {str(azimuth): azimuth for azimuth in range(-70, 1, 10)}
    model = Model.load(trained(tmp_path / "m.npz", PAIR, lambda a: talk_in_room(a, seconds=4.5), azimuths))
    errors = {"default": [], "eigen_euclidean": []}
    for label, azimuth in azimuths.items():
        audio = talk_in_room(azimuth, seed=100 + azimuth)
        for method, wrong in errors.items():
            decisions = Classifier(model, RATE, ClassifierConfig(method)).process(audio)
            windows = np.array_split(np.array([each for each in decisions if each.time > 0.55], object), 7)
            wrong += [max(window[:, 1], key=list(window[:, 1]).count) != label for window in windows]
    assert np.mean(errors["default"]) <= min(0.05, np.mean(errors["eigen_euclidean"]) / 2)
    for azimuth in range(20, 71, 10):
        assert verdict(Classifier(model, RATE).process(talk_in_room(azimuth, seed=azimuth))) is None


def test_tells_two_places_on_one_bearing_apart(tmp_path):
    trainer, distances = Trainer(tmp_path / "m.npz", PAIR), {"near": 1.0, "far": 3.0}
    for label, distance in distances.items():
        teach(trainer, label, talk_in_room(10, seconds=4, distance=distance))
    for label, distance in distances.items():
        assert verdict(Classifier(trainer.path, RATE).process(talk_in_room(10, 3, distance=distance))) == label


def test_an_untrained_place_well_behind_a_trained_one_is_unknown(tmp_path):
    teach(Trainer(tmp_path / "m.npz", PAIR), "near", talk_in_room(10, seconds=6, distance=1.0))
    assert verdict(Classifier(tmp_path / "m.npz", RATE).process(talk_in_room(10, 3, distance=3.0))) is None


def test_a_talker_need_not_keep_to_the_exact_spot(tmp_path):
    path = trained(tmp_path / "m.npz", PAIR, lambda azimuth: talk_in_room(azimuth, seconds=6))
    kept = []
    for (label, azimuth), turn, distance in itertools.product(AZIMUTHS.items(), (-1.5, 1.5), (1.94, 2.06)):  # 8 cm
        decisions = Classifier(path, RATE).process(talk_in_room(azimuth + turn, len(kept) + 1, distance=distance))
        assert names(decisions) <= {label}
        kept.append(verdict(decisions) == label)
    assert np.mean(kept) >= 0.75


def test_confidence_falls_between_places_that_sound_alike(tmp_path, model):
    twins = trained(tmp_path / "m.npz", azimuths={"one": 10, "other": 10.2})
    sure, torn = (Classifier(each, RATE).process(talk(10, seed=4))[-1].confidence for each in (model, twins))
    assert sure > 0.95
    assert 0.3 < torn < 0.8


@pytest.mark.parametrize("gain", [0, 1e-4, 1, 50])
def test_silence_and_a_steady_fan_at_a_trained_place_name_nothing(model, gain):
    hiss = np.random.default_rng(0).normal(0, 0.001, (6 * RATE, 4))
    for audio in hiss, hiss + fan(6, AZIMUTHS["door"]):
        assert not names(Classifier(model, RATE).process(gain * audio))


def test_hears_a_talker_over_a_fan_that_was_off_in_training(model):
    assert names(Classifier(model, RATE).process(talk(60, seed=3) + fan(2.5))) == {"desk"}


def test_follows_a_change_of_talker_and_lets_go_afterwards(model):
    quiet = talk(0, seed=9)[: round(0.4 * RATE)]
    audio = np.concatenate([talk(-50, seed=1), talk(60, seed=2)[len(quiet) :], quiet, quiet[::-1]])
    decisions = Classifier(model, RATE).process(audio)
    assert {each.label for each in decisions if 0.8 < each.time < 2.5} == {"sofa"}
    assert {each.label for each in decisions if 2.85 < each.time < 4.6} == {"desk"}
    assert not any(each.heard or each.label for each in decisions if each.time > 5.15)


def test_level_sample_type_and_block_size_make_no_difference(model):
    audio = talk(10, seed=3)
    expected = Classifier(model, RATE).process(audio)
    assert_same(Classifier(model, RATE).process(audio * 0.003), expected)
    assert_same(Classifier(model, RATE).process((audio * 2**31).astype(np.int32)), expected)
    classifier, cuts = Classifier(model, RATE), np.sort(np.random.default_rng(0).integers(len(audio), size=150))
    assert_same([each for block in np.split(audio, [0, *cuts]) for each in classifier.process(block)], expected)


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 22050, 44100, 48000, 96000])
def test_any_rate_alone_or_beside_a_localizer_and_across_a_gap(model, rate):
    audio = signal.resample_poly(talk(60, seed=3), rate, RATE)
    pipeline, alone, beside = Localizer(SQUARE, rate), Classifier(model, rate), Classifier(model)
    expected, found = [], []
    for index, block in enumerate(np.array_split(audio, 31)):
        for each in (pipeline, alone.pipeline) if index == 15 else ():
            each.skip(10)
        expected += alone.process(block)
        found += [decision for result in pipeline.hear(block) for decision in beside.decide(result)]
    assert names(found) == {"desk"}
    assert 12.3 < found[-1].time <= 12.5
    assert_same(found, expected)


def test_a_model_trained_at_another_rate_serves(tmp_path):
    path = trained(tmp_path / "m.npz", speak=lambda azimuth: talk(azimuth, rate=44_100), rate=44_100)
    assert names(Classifier(path, RATE).process(talk(-50, seed=2))) == {"sofa"}


@pytest.mark.parametrize("method", ["default", "eigen_bayes"])
def test_bad_samples_do_not_poison_it(model, method):
    classifier, spoilt = Classifier(model, RATE, ClassifierConfig(method)), talk(-50, seed=1)
    spoilt[9000:9100], spoilt[12_000, 1], spoilt[15_000, 2], spoilt[20_000:24_000] = np.nan, np.inf, 1e38, 0
    assert all(math.isfinite(each.confidence) for each in classifier.process(spoilt))
    assert verdict(classifier.process(talk(10, seed=2, seconds=5))) == "door"


@pytest.mark.parametrize("noise", [0, 1e-6, 0.3])
def test_carries_on_without_a_dead_or_noisy_microphone(model, noise):
    audio = talk(60, seed=3, seconds=4)
    audio[:, 2] = np.random.default_rng(0).normal(0, noise, len(audio))
    decisions = Classifier(model, RATE).process(audio)
    assert names(decisions) == {"desk"}
    assert decisions[-1].label == "desk"


def test_muted_it_names_nothing(model):
    classifier = Classifier(model, RATE)
    classifier.muted = True
    assert not names(classifier.process(talk(10)))
    classifier.muted = False
    assert names(classifier.process(talk(60))) == {"desk"}


@pytest.mark.parametrize("method", ["default", "gcc_euclidean"])
def test_a_places_sound_names_it_only_from_the_pose_it_was_trained_in(tmp_path, method):
    def pose(x=1.0, yaw_deg=30, frame="map"):
        return Pose(frame, np.array([x, 2, 0]), Rotation.from_euler("z", yaw_deg, degrees=True).as_matrix())

    classifier = Classifier(trained(tmp_path / "m.npz", pose=pose()), RATE, ClassifierConfig(method))
    for away in pose(x=3), pose(yaw_deg=55), pose(frame="odom"), LOST:
        assert verdict(classifier.process(talk(10, seed=1), pose(1.05, 33))) == "door"
        assert verdict(classifier.process(talk(10, seed=1), away)) is None  # It sounds like the door, but is elsewhere.
    assert verdict(classifier.process(talk(10, seed=1))) == "door"
    teach(Trainer(tmp_path / "m.npz", SQUARE), "window", talk(10), pose=pose(yaw_deg=90))
    classifier.reload()
    assert names(classifier.process(talk(10, seed=1), pose(yaw_deg=90))) == {"window"}


def test_reload_takes_up_a_new_model_and_survives_a_bad_one(tmp_path):
    path = tmp_path / "m.npz"
    classifier = Classifier(path, RATE, array=SQUARE, missing_ok=True)
    assert verdict(classifier.process(talk(10))) is None
    assert not classifier.reload()
    trained(path)
    assert classifier.reload()
    assert not classifier.reload()
    path.write_bytes(b"spoilt")
    with pytest.raises(InputError, match="damaged"):
        classifier.reload()
    assert not classifier.reload()
    assert verdict(classifier.process(talk(10, seed=1))) == "door"
