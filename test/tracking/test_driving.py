import numpy as np
import pytest
from sounds import RATE, RING6, SQUARE, USB, between, free_field, talker

from acoustic_localizer import InputError, Localizer, MicrophoneArray
from acoustic_localizer.simulation import voice
from acoustic_localizer.tracking.ranging import Ranging
from benchmarks.driving import drive


def driven(microphones, start, seed=0, **options):
    rng = np.random.default_rng(seed)
    scene = drive(rng, microphones, voice(9, RATE, rng), start, step=0.1, **options)
    return scene, [(report.time, report.target) for report in scene.reports() if report.target]


@pytest.mark.parametrize(("microphones", "aside"), [(USB, 1), (USB, 1.8), (RING6, 2.2), (SQUARE, 3)])
def test_passing_a_talker_keeps_their_id_through_a_pause_and_gives_their_place(microphones, aside):
    scene, targets = driven(microphones, [0.2, aside, 0.4])
    assert len({target.id for _, target in targets}) == 1
    for time, target in targets[10:]:
        x, y, _ = scene.talker(time) - scene.robot(time)
        assert abs(np.degrees(target.azimuth - np.arctan2(y, x))) < 15
    last = targets[-1][1]
    assert np.hypot(*(last.position - scene.talker(0))[:2]) < min(0.3, 3 * last.position_deviation)
    assert last.position[2] == 0  # A flat array's target is level.


@pytest.mark.parametrize(
    ("start", "velocity"),
    [
        ([3, 0.05, 0.4], (0, 0, 0)),
        ([0, 2, 0.4], (0.5, 0, 0)),
        ([0, 2, 0.4], (-0.9, 0, 0)),
        ([0, 2.3, 0.4], (0.5, 0.8, 0)),
    ],
    ids=["straight toward", "walking alongside", "walking the other way", "walking across"],
)
def test_there_is_no_position_rather_than_a_wrong_one(start, velocity):
    assert {target.position for _, target in driven(RING6, start, velocity=velocity)[1]} == {None}


def test_exact_bearings_give_the_place_until_the_source_moves():
    ranging, place = Ranging(), np.array([1.0, -2.0])
    for time in np.arange(0, 8, 0.1):
        here = np.array([np.cos(0.3), np.sin(0.3)]) * (0.5 * time - 1.5)
        ranging.add(*here, np.arctan2(*(place - here)[::-1]), 1e3, time)
    assert ranging.fix[:2] == pytest.approx(place, abs=0.03)
    for time in np.arange(8, 10, 0.1):
        ranging.add(*here, np.arctan2(*(np.add(place, [time - 8, 0]) - here)[::-1]), 1e3, time)
    assert ranging.fix is None


def test_a_still_array_gives_no_position_and_a_bad_one_is_refused():
    localizer = Localizer(MicrophoneArray(USB), RATE)
    reports = between(localizer.process(free_field(USB, talker(30)), position=[5, 2, 1]), 1)
    assert {report.target.position for report in reports} == {None}
    for position in [1, 2], [0, np.nan, 0]:
        with pytest.raises(InputError, match="x, y and z in metres"):
            localizer.process(np.zeros((10, 4)), position=position)
