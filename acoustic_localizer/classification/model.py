"""The trained places of one array, and their file: an .npz of plain arrays with a JSON header."""

import io
import json
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZipFile

import numpy as np

from ..array.files import Device
from ..array.geometry import MicrophoneArray
from ..config import MAX_LABELS
from ..errors import InputError, unknown
from ..pose import Pose
from ..storage import replacing
from . import features, paper
from .mirrored import correction
from .place import Place, Statistics, check_label, to_vector

FORMAT, VERSION = "acoustic_localizer positions", 1
SETTINGS = {
    "sample_rate": features.RATE,
    "frame": features.FRAME,
    "window": "hann",
    "first_bin": features.FIRST_BIN,
    "bins": features.BINS,
    "diffuse": features.DIFFUSE,
    "lag_factor": paper.LAG_FACTOR,
    "smoothing": paper.SMOOTHING,
}
ARRAY_KEYS = "positions", "channels", "playback", "facing", "room", "speed_of_sound", "delays", "gains_db"
SAME_POSITION = 0.0005  # metres
# Our files are not compressed. One that has been may unpack to so many times its size, or else to so many bytes.
MOST_PACKING, MOST_UNPACKED = 4, 64_000_000
MOST_HEADER = 16_000_000  # bytes; the longest labels take 12 MB


class _Unsupported(InputError):
    """The file may well be a model, but not one that this release opens."""


def _order(array: MicrophoneArray) -> tuple[int, ...]:
    return array.channels or tuple(range(len(array)))


def _check_sizes(archive: ZipFile, packed: int) -> None:
    """Before anything is unpacked. zipfile gives no more of an entry than the size that is listed for it."""
    unpacked, most = sum(entry.file_size for entry in archive.infolist()), max(MOST_PACKING * packed, MOST_UNPACKED)
    if unpacked > most:
        raise _Unsupported(
            f"it would unpack to {unpacked / 1e6:.0f} MB, and one of its size may to {most / 1e6:.0f} MB"
        )
    if archive.getinfo("header.npy").file_size > MOST_HEADER:
        raise _Unsupported(f"its header is larger than {MOST_HEADER / 1e6:.0f} MB")


@dataclass(eq=False)
class Model:
    """Places by label, in the order of training."""

    array: MicrophoneArray
    pairs: np.ndarray  # (pairs, 2): the microphones that are compared
    places: dict[str, Place] = field(default_factory=dict)

    @classmethod
    def empty(cls, array: MicrophoneArray) -> "Model":
        return cls(array, features.choose_pairs(array.positions))

    @classmethod
    def load(
        cls, path: "str | PathLike[str]", array: MicrophoneArray | None = None, missing_ok: bool = False
    ) -> "Model":
        """With `array`, a model of any other is refused, and `missing_ok` makes an absent file an empty model."""
        try:
            with Path(path).expanduser().open("rb") as file:
                model = cls._read(file)
            if array is not None:
                model.check(array)
        except FileNotFoundError:
            if missing_ok and array is not None:
                return cls.empty(array)
            raise InputError(f"there is no model {path}; train a place first") from None
        except OSError as error:
            raise InputError(f"cannot read the model {path}: {error.strerror}") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        return model

    @classmethod
    @contextmanager
    def edit(cls, path: "str | PathLike[str]", array: MicrophoneArray) -> Iterator["Model"]:
        """The model as it is now, kept from other writers, and saved at the end of the block."""
        try:
            with replacing(Path(path).expanduser()) as file:
                model = cls.load(path, array, missing_ok=True)
                yield model
                file.write(model._encode())
        except OSError as error:
            raise InputError(f"cannot save the model {path}: {error.strerror or error}") from None

    @property
    def spacing(self) -> np.ndarray:
        """(pairs,), metres."""
        return features.spacings(self.array.in_air.positions, self.pairs)

    def find(self, label: str) -> Place | None:
        """The place with this label, however its accents are encoded."""
        wanted = unicodedata.normalize("NFC", label)
        return next((each for name, each in self.places.items() if unicodedata.normalize("NFC", name) == wanted), None)

    def check_room_for(self, label: str) -> None:
        if len(self.places) >= MAX_LABELS and not self.find(label):
            raise InputError(f"a model holds at most {MAX_LABELS} labels; forget one, or start another model")

    def forget(self, label: str) -> None:
        place = self.find(label)
        if not place:
            raise unknown("label", label, self.places) if self.places else InputError("the model has no labels")
        del self.places[place.label]

    def check(self, array: MicrophoneArray) -> None:
        """Refuse another array than the one that was trained, naming the difference.

        A model that was trained with a preset before its correction takes up the correction.
        """
        if (signs := correction(self.array.positions, array.positions)) is not None:
            self._mirror(signs)
        mine = self.array
        if len(array) != len(mine):
            raise InputError(f"the model was trained with {len(mine)} microphones, but this array has {len(array)}")
        for index in np.flatnonzero(np.linalg.norm(array.positions - mine.positions, axis=1) > SAME_POSITION):
            then, now = (each.positions[index].round(4).tolist() for each in (mine, array))
            raise InputError(f"the model was trained with microphone {index} at {then}, but this array has it at {now}")
        trained, given = _order(mine), _order(array)
        # Either may describe a stream of the microphones alone, which keeps only their order.
        alone = min(max(trained), max(given)) < len(array)
        if trained != given and not (alone and np.array_equal(np.argsort(trained), np.argsort(given))):
            raise InputError(f"the model was trained on channels {list(trained)}, but this array uses {list(given)}")

    def _mirror(self, signs: np.ndarray) -> None:
        """A mirror keeps every spacing, so only what the localizer measured changes. What the user gave stays."""
        self.array = replace(self.array, positions=self.array.positions * signs)
        for label, place in self.places.items():
            spots = (spot._replace(located=spot.located * [*signs, 1]) for spot in place.spots)
            self.places[label] = replace(place, spots=tuple(spots))

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        """Of each of a spot's statistics."""
        lags = len(paper.lags(self.spacing)[0])
        shapes = (4, len(self.pairs), features.BINS), (3, len(paper.FEATURES), lags), (), (2, 4)
        return dict(zip(Statistics._fields, shapes))

    def _encode(self) -> bytes:
        header = {
            "format": FORMAT,
            "version": VERSION,
            "settings": SETTINGS,
            "array": {name: getattr(self.array, name) for name in ARRAY_KEYS}
            | {"body": self.array.body and self.array.body._asdict()},
            "apparent": self.array.apparent,  # This is all that a model needs of measured responses.
            "device": self.array.device and asdict(self.array.device),
            "pairs": self.pairs,
            "places": [
                {**vars(place), "spots": len(place.spots), "pose": place.pose and place.pose._asdict()}
                for place in self.places.values()
            ],
        }
        spots = [spot for place in self.places.values() for spot in place.spots]
        tables: dict[str, Any] = {
            name: np.reshape([getattr(spot, name) for spot in spots], (-1, *shape))
            for name, shape in self._shapes().items()
        }
        text = json.dumps(header, default=lambda value: value.tolist(), allow_nan=False)
        np.savez(content := io.BytesIO(), header=np.array(text.encode()), **tables)
        return content.getvalue()

    @classmethod
    def _read(cls, file: BinaryIO) -> "Model":
        try:
            with np.load(file, allow_pickle=False) as content:
                _check_sizes(content.zip, os.fstat(file.fileno()).st_size)
                return cls._decode(json.loads(content["header"].item()), content)
        except _Unsupported:
            raise
        except Exception as error:  # zipfile, numpy and json each raise many kinds
            raise InputError("the file is damaged, or is not a model; it was left as it is") from error

    @classmethod
    def _decode(cls, header: dict[str, Any], content: Any) -> "Model":
        if header["format"] == FORMAT and (version := header["version"]) > VERSION:
            raise _Unsupported(f"the model has format {version}, and this release reads {VERSION}; upgrade it")
        if (header["format"], header["version"], header["settings"]) != (FORMAT, VERSION, SETTINGS):
            raise ValueError("unknown format or settings")
        if len(header["places"]) > MAX_LABELS:
            raise _Unsupported(f"a model holds at most {MAX_LABELS} labels, and this has {len(header['places'])}")
        device = header["device"] and Device(**header["device"])
        array = MicrophoneArray(**header["array"], device=device, units="m", responses=None)  # It opens no other file.
        array = array.appearing_at(header["apparent"]) if header.get("apparent") else array
        model = cls(array, np.array(header["pairs"]))
        if len(model.pairs) > len(model.array) ** 2 or any(entry["spots"] < 1 for entry in header["places"]):
            raise ValueError("bad pairs or spots")
        count = sum(entry["spots"] for entry in header["places"])
        tables = {name: content[name] for name in Statistics._fields}
        for name, shape in model._shapes().items():
            if tables[name].shape != (count, *shape) or not np.isfinite(tables[name]).all():
                raise ValueError(f"bad {name}")
        spots = map(Statistics, *tables.values())
        for entry in header["places"]:
            label, pose = check_label(entry["label"]), entry["pose"]
            model.places[label] = Place(
                label,
                tuple(next(spots) for _ in range(entry["spots"])),
                entry["coordinates"] and to_vector(entry["coordinates"]),
                entry["bearing"] and to_vector(entry["bearing"]),
                pose and Pose(pose["frame"], np.array(pose["position"]), np.array(pose["orientation"])),
            )
        return model
