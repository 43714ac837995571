"""How well voices are told from other sounds, on recordings that training left out.

    python -m benchmarks.voices [--seed N]

Each recording plays in random rooms. `voice` is the share of its reports that call it one. `talker_faced` is
the share of time for which somebody who speaks beside it, as loudly, is the target.
"""

import argparse

import numpy as np
import soundfile

from acoustic_localizer import Localizer, MicrophoneArray
from acoustic_localizer.tracking.attention import VOICE
from benchmarks import corpus, data
from benchmarks.rooms import RATE
from benchmarks.score import show
from benchmarks.stage import ARRAYS, RINGS, SAMPLES, Stage, scaled

SCENES, NEAR = 24, 15  # So many scenes of each kind; a target within so many degrees is the talker.


def score(files, seed, with_talker):
    voiced, faced = [], []
    for number in range(SCENES):
        stage = Stage(np.random.default_rng([seed, number]), data.voices("testing"), ARRAYS[RINGS[number % len(RINGS)]])
        sound = np.pad(np.resize(soundfile.read(files[number % len(files)])[0], SAMPLES - RATE), (RATE, 0))
        audio = scaled(stage.play(sound, stage.spot()), 1, 0) + scaled(stage.diffuse(), 1, 20)
        if with_talker:
            heard, truth = stage.talker(6, 6)
            audio += heard
        reports = Localizer(MicrophoneArray(stage.mics), RATE).process(0.02 * audio)
        voiced += [s.voice >= VOICE for each in reports if each.time < 6 or not with_talker for s in each.sources]
        for report in reports if with_talker else ():
            if truth["start"] + 1 < report.time < truth["end"]:
                miss = np.degrees(report.target.azimuth) - truth["azimuth_deg"][0] if report.target else 180
                faced.append(abs((miss + 180) % 360 - 180) < NEAR)
    return {"voice": np.mean(voiced), "talker_faced": np.mean(faced) if faced else None}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    kinds = {kind: corpus.recordings(kind, "testing") for kind in corpus.SECONDS}
    kinds["voices"] = [*kinds["voices"], *data.voices("testing")]
    kinds["dishes"] = [data.path("noise", "doing_the_dishes.flac")]
    seed = parser.parse_args().seed
    show({kind: score(files, seed, kind != "voices") for kind, files in kinds.items()}, None)


if __name__ == "__main__":
    main()
