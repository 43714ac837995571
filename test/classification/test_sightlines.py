"""Places that are named by geometry, away from the pose of their training."""

import numpy as np
import pytest
from places import names, teach, verdict
from scipy.spatial.transform import Rotation
from sounds import LINE, RATE, RING6, USB

from acoustic_localizer import MicrophoneArray
from acoustic_localizer.classification import Classifier, Pose, Trainer
from acoustic_localizer.simulation import voice
from training.rooms import Room

MIDDLE = np.array([3.5, 3, 0.9])
PLACES = {"sofa": [2.2, -1.6, 0.3], "door": [2.4, 1.3, 0.7], "desk": [-1.2, 2.2, 0.3], "table": [-2.4, -1.5, 0.4]}


def pose(x=0.0, y=0.0, yaw=0.0):
    return Pose("odom", np.array([x, y, 0.0]), Rotation.from_euler("z", yaw, degrees=True).as_matrix())


def call(microphones, place, at, seed):
    rng = np.random.default_rng(seed)
    room = Room(rng, microphones @ at.orientation.T, (7, 6, 2.7), 0.4, MIDDLE + at.position)
    heard = room.play(np.pad(voice(2, RATE, rng), (RATE // 2, 0)), [place + rng.normal(0, 0.05, 3) - at.position])
    return 0.03 * (heard / heard.std() + 0.1 * room.diffuse(len(heard)))


def trained(path, microphones, places, with_coordinates):
    trainer = Trainer(path, MicrophoneArray(microphones))
    for seed, (label, place) in enumerate(places.items()):
        teach(
            trainer,
            label,
            call(microphones, place, pose(), seed),
            pose=pose(),
            coordinates=place if with_coordinates else None,
        )
    return path


def decided(model, microphones, place, at, seed=9):
    return Classifier(model, RATE).process(call(microphones, place, at, seed), at)


@pytest.mark.parametrize(("microphones", "way"), [(USB, 0), (RING6, 0), (USB, 1.3)], ids=["turn", "turn of 6", "drive"])
def test_calls_are_named_after_a_turn_or_a_drive(tmp_path, microphones, way):
    model, rng, outcomes = trained(tmp_path / "m.npz", microphones, PLACES, way > 0), np.random.default_rng(0), []
    for seed in range(20):
        label, heading = list(PLACES)[seed % 4], rng.uniform(0, 2 * np.pi)
        at = pose(way * np.cos(heading), way * np.sin(heading), rng.uniform(10, 350))
        decisions = decided(model, microphones, PLACES[label], at, 100 + seed)
        assert names(decisions) <= {label}
        assert all(0.5 < each.confidence < 1 for each in decisions if each.label)
        outcomes.append(verdict(decisions) == label)
    assert np.mean(outcomes) >= 0.9


def test_a_stranger_is_unknown_and_so_is_a_caller_whom_two_places_fit(tmp_path):
    model = trained(tmp_path / "m.npz", RING6, {"near": [1.2, 0.8, 0.4], "far": [2.8, 0.8, 0.4]}, True)
    for place, at in ([-2, -1, 0.5], pose(yaw=90)), ([2.8, 0.8, 0.4], pose(-1, 0.8)):
        decisions = decided(model, RING6, place, at)
        assert not names(decisions) and not decisions[0].heard and decisions[10].heard
    assert verdict(decided(model, RING6, [2.8, 0.8, 0.4], pose(1.2, -1))) == "far"


def test_a_bearing_alone_does_not_outlast_a_drive_across_it(tmp_path):
    model = trained(tmp_path / "m.npz", RING6, {"door": [2.4, 0, 0.5]}, False)
    assert not names(decided(model, RING6, [2.4, 0, 0.5], pose(0, 1.5)))


def test_a_line_does_not_take_a_place_for_its_mirror_image(tmp_path):
    model = trained(tmp_path / "m.npz", LINE, {"left": [1.5, 1.5, 0], "right": [1.5, -1.5, 0]}, True)
    assert verdict(decided(model, LINE, [1.5, 1.5, 0], pose(yaw=30))) == "left"
    assert not names(decided(model, LINE, [1.5, 1.5, 0], pose(yaw=90)))
