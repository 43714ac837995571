"""Every setting's default, unit, bounds and help, once. ROS parameters, CLI options and the reference derive from it."""

from dataclasses import Field, dataclass, field, fields
from numbers import Real
from typing import Any

from .errors import InputError, unknown

SPEED_OF_SOUND = 343.0  # metres a second
MIN_MICROPHONES, MAX_MICROPHONES = 2, 32
MIN_SAMPLE_RATE, MAX_SAMPLE_RATE = 8_000, 96_000
MAX_GRID_POINTS = 100_000
MAX_LABELS = 1_000


def setting(
    default: Any,
    help: str,
    *,
    unit: str = "",
    bounds: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
    live: bool = False,
) -> Any:
    """A field with its documentation. `bounds` hold for each item of a list; a `live` one may change in mid-run."""
    metadata = {"help": help, "unit": unit, "bounds": bounds, "choices": choices, "live": live}
    return field(default=default, metadata=metadata)


def _check(spec: Field[Any], value: Any) -> None:
    choices, bounds = spec.metadata["choices"], spec.metadata["bounds"]
    if choices and value not in choices:
        raise unknown(spec.name, value, choices)
    for item in (value if isinstance(value, (tuple, list)) else [value]) if bounds else []:
        if not isinstance(item, Real) or not bounds[0] <= item <= bounds[1]:
            raise InputError(f"{spec.name} must be a number from {bounds[0]:g} to {bounds[1]:g}, not {item!r}")
        if spec.type is int and item != int(float(item)):
            raise InputError(f"{spec.name} must be a whole number, not {item!r}")


@dataclass(frozen=True)
class Settings:
    """A group of settings, checked when it is made."""

    def __post_init__(self) -> None:
        for spec in fields(self):
            _check(spec, getattr(self, spec.name))


@dataclass(frozen=True)
class LocalizerConfig(Settings):
    """What to listen for. The defaults suit every array, room and level."""

    method: str = setting(
        "default",
        "`default` tracks sources; `paper` is Birchfield and Gillmor's fast search, and `bayes` and `beamform` "
        "are its exact forms.",
        choices=("default", "paper", "bayes", "beamform"),
    )
    sensitivity: float = setting(
        0.5, "Higher reports fainter sources, and more false ones.", bounds=(0, 1), live=True
    )
    max_sources: int = setting(4, "The most sources reported at once.", bounds=(1, 16), live=True)
    ignored_sectors_deg: tuple[float, ...] = setting(
        (),
        "Azimuths to ignore, in the array's frame, as pairs: from, to (counter-clockwise).",
        unit="deg",
        bounds=(-360, 360),
        live=True,
    )
    target_switch_time: float = setting(
        0.3,
        "How long another talker must have the floor before the target moves to them.",
        unit="s",
        bounds=(0, 10),
        live=True,
    )
    target_hold_time: float = setting(
        2.0, "How long the target stays with a talker who has paused.", unit="s", bounds=(0, 8), live=True
    )
    target_voices_only: bool = setting(
        False, "Never face a clap or a slam. Otherwise one draws the target while nobody is talking.", live=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.ignored_sectors_deg) % 2:
            raise InputError(f"ignored_sectors_deg takes pairs of azimuths, not {list(self.ignored_sectors_deg)}")


@dataclass(frozen=True)
class ClassifierConfig(Settings):
    """How trained positions are told apart."""

    classifier: str = setting(
        "default",
        "`default` is ours; the others are Wan and Liang's features (GCC-PHAT, eigenvector) and classifiers.",
        choices=("default", "gcc_bayes", "gcc_euclidean", "eigen_bayes", "eigen_euclidean"),
    )
