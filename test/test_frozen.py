"""The reports of a dozen seeded scenes stay as they are, but for rounding.

After a change that is meant to alter them, such as retraining, `make freeze` stores them anew.
"""

from pathlib import Path

import numpy as np
import pytest
from scipy import signal
from scipy.spatial.transform import Rotation
from sounds import (
    LINE,
    PAIR,
    RATE,
    RING6,
    RING8,
    SQUARE,
    TETRAHEDRON,
    USB,
    WALLS,
    add,
    clap,
    free_field,
    in_room,
    talker,
)

from acoustic_localizer import Localizer, LocalizerConfig, MicrophoneArray

STORED = Path(__file__).with_name("frozen_reports.npz")
# A perfectly round ring leaves the axes of its grid to the linear algebra library.
OVAL, OVAL8 = RING6 * [1.1, 1, 1], RING8 * [1.001, 1, 1]
TURNS = [talker(40, 18, 0.5, 2), talker(-70, 12, 2.2, 4)]
AT_ONCE = [talker(100 * k, 17, 0.5 + 0.5 * k, 4, 1.8) for k in range(3)]
CROSSING = [(talker(-50, 15, 0.5, 6), talker(50, 15, 0.5, 6)), (talker(50, 12, 1, 6), talker(-50, 12, 1, 6))]


def play(microphones, audio, rate=RATE, yaw_rate=None, gap_at=None, **settings):
    """A row for each source of each report, which ends in the target's id; or the report's time alone."""
    localizer, rows = Localizer(MicrophoneArray(microphones), rate, LocalizerConfig(**settings)), []
    for number, at in enumerate(range(0, len(audio), 512)):
        if number == gap_at:
            localizer.skip(0.7)
        turn = yaw_rate and Rotation.from_euler("z", yaw_rate * localizer.time).as_matrix()
        for time, sources, target, *_ in localizer.process(audio[at : at + 512], turn):
            described = [[s.id, *s.direction, s.confidence, s.deviation, s.activity] for s in sources] or [[0] * 7]
            rows += [[time, *source, target.id if target else 0] for source in described]
    return np.array(rows, np.float32)


SCENES = {
    "turns": lambda: play(USB, in_room(USB, TURNS, 4, 1)),
    "noisy": lambda: play(OVAL, in_room(OVAL, TURNS, 4, 2, snr_db=0)),
    "fan": lambda: play(SQUARE, in_room(SQUARE, TURNS, 4, 3, machine_db=-3)),
    "at once": lambda: play(OVAL8, in_room(OVAL8, AT_ONCE, 4, 4)),
    "crossing": lambda: play(OVAL8, in_room(OVAL8, CROSSING, 6, 5)),
    "solid, turning": lambda: play(TETRAHEDRON, in_room(TETRAHEDRON, TURNS, 4, 6), yaw_rate=0.1),
    "line, with a gap": lambda: play(LINE, in_room(LINE, TURNS, 4, 7), gap_at=40),
    "pair at 44.1 kHz": lambda: play(PAIR, signal.resample_poly(in_room(PAIR, TURNS, 4, 8), 441, 160), 44_100),
    "clap at 8 kHz": lambda: play(USB, add(free_field(USB, TURNS[0], seconds=4), USB, clap(), -120, 3)[::2], 8_000),
    "paper": lambda: play(SQUARE, in_room(SQUARE, TURNS, 3, 9), method="paper"),
    "bayes": lambda: play(SQUARE, free_field(SQUARE, talker(40, start=0, end=0.5)), method="bayes"),
    "round a room": lambda: play(WALLS, free_field(WALLS, talker(40, 24, 0.5, 2, distance=3.1))),
}


@pytest.mark.parametrize("name", SCENES)
def test_reports_are_as_frozen(name):
    with np.load(STORED) as stored:
        frozen = stored[name]
    assert frozen[:, 1].any()
    np.testing.assert_allclose(SCENES[name](), frozen, atol=2e-3)


if __name__ == "__main__":
    np.savez_compressed(STORED, **{name: scene() for name, scene in SCENES.items()})
