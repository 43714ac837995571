"""Make recordings of voices, music and other sounds from the Debian packages that corpus.yaml names.

    python -m benchmarks.corpus

It needs apt and Debian's package lists, but installs nothing. The recordings go to data/corpus.
"""

import re
import subprocess
import tempfile
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import yaml
from scipy.signal import resample_poly

from benchmarks import data

LISTING = Path(__file__).with_suffix(".yaml")
RATE = 16_000
SECONDS = {"voices": 60, "music": 30, "sounds": 30}  # A recording lasts this long at most,
LEAST = {"voices": 8, "music": 2, "sounds": 0.3}  # and this long at least.
PAUSE = 0.08  # So many seconds of silence follow each of its files.


@cache
def recordings(kind: str, use: str) -> list[Path]:
    """Those of "voices", "music" or "sounds", for "training" or "testing"."""
    if not (found := sorted((data.folder() / "corpus" / f"{kind}-{use}").glob("*.flac"))):
        raise FileNotFoundError(f"there are no recordings of {kind}. Run: python -m benchmarks.corpus")
    return found


def clip(file: Path, seconds: float) -> np.ndarray:
    """The middle of a file, in mono at unit peak, without silence at its ends."""
    with soundfile.SoundFile(file) as sound:
        frames = int(seconds * sound.samplerate)
        sound.seek(max(sound.frames - frames, 0) // 2)
        samples = resample_poly(sound.read(frames, "float32", True).mean(axis=1), RATE, sound.samplerate)
    loud = np.flatnonzero(abs(samples) > 0.02 * abs(samples).max())
    return np.pad(samples[loud[0] : loud[-1] + 1] / abs(samples).max(), (0, int(PAUSE * RATE)))


def joined(files: list[Path], seconds: float) -> np.ndarray:
    sound = np.zeros(0)
    for index in np.random.default_rng(0).permutation(len(files)):
        if len(sound) < seconds * RATE:
            with suppress(RuntimeError, ValueError, IndexError):  # Some files are empty, or not in a known format.
                sound = np.r_[sound, clip(files[index], seconds)]
    return sound[: int(seconds * RATE)]


def groups(share: Path, entry: dict) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for file in sorted(share.glob(entry["files"])):
        if match := re.search(entry.get("by", r"([^/]+/[^/]+)\.\w+$"), str(file)):
            found[re.sub(r"\W", "_", match[1])].append(file)
    return found


def unpacked(package: str, scratch: Path) -> Path:
    if not (folder := scratch / package).exists():
        subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
        subprocess.run(["dpkg", "-x", next(scratch.glob(f"{package}_*.deb")), folder], check=True)
    return folder / "usr/share"


def make(scratch: Path) -> None:
    for kind, uses in yaml.safe_load(LISTING.read_text(encoding="utf-8")).items():
        for use, entries in uses.items():
            (folder := data.folder() / "corpus" / f"{kind}-{use}").mkdir(parents=True, exist_ok=True)
            for entry in entries:
                for name, files in groups(unpacked(entry["package"], scratch), entry).items():
                    if len(sound := joined(files, SECONDS[kind])) > LEAST[kind] * RATE:
                        soundfile.write(folder / f"{entry['package']}.{name}.flac", 0.9 * sound, RATE)
            print(f"{kind} for {use}: {len(recordings(kind, use))} recordings")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
