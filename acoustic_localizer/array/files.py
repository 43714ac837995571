"""From a preset's name, a YAML file or an ODAS file to the fields of a `MicrophoneArray`."""

from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

from ..config import MAX_SAMPLE_RATE, MIN_SAMPLE_RATE
from ..errors import InputError, unknown
from ..yaml_file import check_keys, read_yaml
from .odas import read_odas

PRESETS = Path(__file__).with_name("presets")
KEYS = (
    "microphones",
    "channels",
    "facing",
    "units",
    "room",
    "device",
    "speed_of_sound",
    "delays",
    "gains_db",
    "body",
    "responses",
    "playback",
)
MAX_CHANNELS = 255


@dataclass(frozen=True)
class Device:
    """The sound card that carries an array. What is not known is None."""

    name: str | tuple[str, ...] | None = None  # part of the name that the system gives it, or of each that it may
    channels: int | None = None  # the width of its stream
    sample_rate: int | None = None
    sample_format: str | None = None  # as GStreamer spells it, such as S16LE
    rotates: bool = False  # its slots may come round by another amount at each start
    namesake: str | None = None  # another board, without a preset, that goes by the same name

    def __post_init__(self) -> None:
        for key, lowest, highest in ("channels", 1, MAX_CHANNELS), ("sample_rate", MIN_SAMPLE_RATE, MAX_SAMPLE_RATE):
            if (value := _numbers(getattr(self, key))) is not None:
                if value not in range(lowest, highest + 1):
                    raise InputError(
                        f"the device's {key} must be a whole number from {lowest} to {highest}, not {value!r}"
                    )
                object.__setattr__(self, key, int(value))
        if isinstance(self.name, (list, tuple)):
            if not all(isinstance(name, str) for name in self.name):
                raise InputError("the device's `name` must be text, or a list of texts")
            object.__setattr__(self, "name", tuple(self.name))
        elif self.name is not None:
            object.__setattr__(self, "name", str(self.name))
        for key in "sample_format", "namesake":
            if (value := getattr(self, key)) is not None:
                object.__setattr__(self, key, str(value))
        if self.rotates not in (True, False):
            raise InputError(f"the device's `rotates` must be true or false, not {self.rotates!r}")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, self.name if isinstance(self.name, tuple) else [self.name]))

    @classmethod
    def of(cls, value: Any) -> "Device | None":
        """From an array file's `device`, which is a name or a mapping."""
        if value is None or isinstance(value, cls):
            return value
        keys = {"name": value} if isinstance(value, str) else value
        return cls(**check_keys(keys, (spec.name for spec in fields(cls)), "`device`"))


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.yaml"))


def path_of(name: "str | PathLike[str]") -> Path:
    """Where a preset or a file is. A preset's name always means the preset."""
    if name in preset_names():
        return PRESETS / f"{name}.yaml"
    path = Path(name).expanduser()
    if not path.suffix and len(path.parts) < 2 and not path.is_file():
        raise unknown("array", str(name), preset_names())
    return path


def _numbers(value: Any, depth: int = 2) -> Any:
    """A number, a list or a table, with what was typed in quotes or with a typeset minus sign read as numbers."""
    if isinstance(value, dict) and depth:
        return {key: _numbers(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list) and depth:
        return [_numbers(item, depth - 1) for item in value]
    try:
        return float(value.replace("\N{MINUS SIGN}", "-")) if isinstance(value, str) else value
    except ValueError:
        return value


def read_fields(path: Path) -> dict[str, Any]:
    """Keyword arguments for `MicrophoneArray`, which checks their values."""
    content = check_keys(read_odas(path) if path.suffix.lower() == ".cfg" else read_yaml(path), KEYS, "an array file")
    if "microphones" not in content:
        raise InputError("`microphones` is missing: list each one's [x, y, z]")
    content.update({key: _numbers(content[key]) for key in content.keys() - {"units", "device", "responses"}})
    if isinstance(content.get("responses"), str):
        content["responses"] = path.resolve().parent / Path(content["responses"]).expanduser()
    return {"positions": content.pop("microphones"), **content}
