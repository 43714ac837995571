"""Every setting's default, unit, bounds and help, once. ROS parameters, CLI options and the docs derive from it."""

import re
import reprlib
from dataclasses import Field, dataclass, field, fields
from numbers import Real
from typing import Any

from .errors import InputError, unknown

MIN_MICROPHONES, MAX_MICROPHONES = 2, 32
MAX_PLAYBACK = 2  # So many channels of the robot's own sound can be cancelled.
MIN_SAMPLE_RATE, MAX_SAMPLE_RATE = 8_000, 96_000
MAX_GRID_POINTS = 100_000
MAX_LABELS = 1_000
ARRAY_FRAME = "microphone_array"  # unless the user or the audio names another


def setting(
    default: Any,
    help: str,
    *,
    unit: str = "",
    bounds: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
    lengths: tuple[int, ...] = (),
    live: bool = False,
    offered: bool = True,
) -> Any:
    """A documented field. A list has one of `lengths`, and `bounds` for each item. `live` ones change in mid-run.

    One that is not `offered` is for Python alone, and is no parameter or option.
    """
    metadata = {"help": help, "unit": unit, "bounds": bounds, "choices": choices, "lengths": lengths, "live": live}
    return field(default=default, metadata=metadata | {"offered": offered})


def offered(group: Any) -> list[Field[Any]]:
    return [spec for spec in fields(group) if spec.metadata["offered"]]


def _check(spec: Field[Any], value: Any) -> None:
    choices, bounds = spec.metadata["choices"], spec.metadata["bounds"]
    if choices and value not in choices:
        raise unknown(spec.name, value, choices)
    for item in (value if isinstance(value, (tuple, list)) else [value]) if bounds else []:
        if not isinstance(item, Real) or not bounds[0] <= item <= bounds[1]:
            raise InputError(f"{spec.name} must be a number from {bounds[0]:g} to {bounds[1]:g}, not {item!r}")
    if (lengths := spec.metadata["lengths"]) and len(convert(spec, value)) not in lengths:
        raise InputError(f"{spec.name} takes {' or '.join(str(n) for n in lengths if n)} numbers, not {value!r}")


def _items(name: str, text: str) -> list[str]:
    """Commas or spaces part a list. Where both do, a comma between whole numbers might be a decimal one."""
    text = text.strip("[]() ")
    items = re.split(r"\s*,\s*|\s+", text.removesuffix(",").strip()) if text else []
    if re.search(r"\s", text) and re.search(r"(?<![\d.])\d+,\d+(?![\d.])", text):
        raise InputError(
            f"{name} is ambiguous, since {reprlib.repr(text)} may have a decimal comma; "
            "write decimals with a point, and part all numbers alike, as in 1.5,2"
        )
    return items


def convert(spec: Field[Any], value: Any) -> Any:
    """A value as it was typed, in its setting's type: 1 for 1.0, 7 for "7", "[1, 2]" or "1 2" for a list."""

    def number(item: Any, whole: bool) -> float:
        try:
            result = float(str(item).replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            raise InputError(f"{spec.name} must be a number, not {reprlib.repr(item)}") from None
        if whole and not result.is_integer():
            raise InputError(f"{spec.name} must be a whole number, not {reprlib.repr(item)}")
        return int(result) if whole else result

    if spec.type is str:
        if value is not None and type(value) not in (str, int):  # `no` and 1.10 have lost their spelling by now
            raise InputError(f"{spec.name} must be text, but was read as {value!r}; put it in quotes")
        return "" if value is None else str(value)
    if spec.type is bool:
        if str(value).lower() not in ("true", "false", "1", "0"):
            raise InputError(f"{spec.name} must be true or false, not {value!r}")
        return str(value).lower() in ("true", "1")
    if spec.type in (int, float):
        return number(value, spec.type is int)
    if value is None or isinstance(value, (str, Real)):
        value = _items(spec.name, "" if value is None else str(value))
    if isinstance(value, (dict, set, bytes)):  # Their items are not the numbers that were meant, or have no order.
        raise InputError(f"{spec.name} must be a list of numbers, as in [1, 2], not {reprlib.repr(value)}")
    return tuple(number(item, spec.type == tuple[int, ...]) for item in value)


@dataclass(frozen=True)
class Settings:
    """A group of settings, checked when it is made."""

    def __post_init__(self) -> None:
        for spec in fields(self):
            _check(spec, value := getattr(self, spec.name))
            if spec.type is not str:  # 2.0 becomes a whole number, and a list a tuple.
                object.__setattr__(self, spec.name, convert(spec, value))


@dataclass(frozen=True)
class LocalizerConfig(Settings):
    """What to listen for. The defaults suit every array, room and level."""

    method: str = setting(
        "default",
        "`default` tracks sources; `paper` is Birchfield and Gillmor's fast search, and `bayes` and `beamform` "
        "are its exact forms.",
        choices=("default", "paper", "bayes", "beamform"),
    )
    sensitivity: float = setting(0.5, "Higher reports fainter sources, and more false ones.", bounds=(0, 1), live=True)
    max_sources: int = setting(4, "The most sources reported at once.", bounds=(1, 16), live=True)
    ignored_sectors_deg: tuple[float, ...] = setting(
        (),
        "Azimuths to ignore, in the array's frame, as pairs: from, to (counter-clockwise).",
        unit="deg",
        bounds=(-360, 360),
        live=True,
    )
    ignored_fixed_sectors_deg: tuple[float, ...] = setting(
        (), "The same in the fixed frame, for a television or a door.", unit="deg", bounds=(-360, 360), live=True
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
        False, "Face nothing but speech. Otherwise a slam or an alarm draws a look while nobody is talking.", live=True
    )
    held_id: int = setting(
        0, "Keep the target on the track with this id. 0: on none.", bounds=(0, 2**31 - 1), live=True
    )
    held_bearing_deg: tuple[float, ...] = setting(
        (),
        "Keep the target at this azimuth and, if wanted, elevation, in the fixed frame. Empty: at none.",
        unit="deg",
        bounds=(-360, 360),
        lengths=(0, 1, 2),
        live=True,
    )
    separate: bool = setting(False, "Reports carry each source's audio and the target's.", live=True, offered=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in "ignored_sectors_deg", "ignored_fixed_sectors_deg":
            if len(sectors := getattr(self, name)) % 2:
                raise InputError(f"{name} takes pairs of azimuths, not {list(sectors)}")
        if self.separate and self.method != "default":
            raise InputError(f"separation follows tracks, which method `{self.method}` does not make; use `default`")


@dataclass(frozen=True)
class ClassifierConfig(Settings):
    """How trained positions are told apart."""

    classifier: str = setting(
        "default",
        "`default` is ours; the others are Wan and Liang's features (GCC-PHAT, eigenvector) and classifiers.",
        choices=("default", "gcc_bayes", "gcc_euclidean", "eigen_bayes", "eigen_euclidean"),
    )


@dataclass(frozen=True)
class InputConfig(Settings):
    """Where a node's audio comes from."""

    input: str = setting("device", "Where the audio comes from.", choices=("device", "topic", "file"))
    array: str = setting("", "A preset's name or an array file. Empty: a known array, found by its device name.")
    device: str = setting("", "Part of the capture device's name. Empty: the array's own.")
    audio_topic: str = setting(
        "audio/audio", "The audio topic. The same name ending in `_stamped` is preferred where it is published."
    )
    audio_info_topic: str = setting(
        "", "The topic that gives the audio's format. Empty: `audio_info` beside the audio."
    )
    file: str = setting("", "An audio file, played in real time.")
    loop: bool = setting(False, "Play the file again when it ends.")
    channels: tuple[int, ...] = setting(
        (), "The stream channel of each microphone, counted from 0. Empty: the array's own.", bounds=(0, 254)
    )
    sample_rate: int = setting(
        0,
        "The rate of a device, or of a topic without AudioInfo. 0: the array's, or else the device's.",
        unit="Hz",
        bounds=(0, MAX_SAMPLE_RATE),
    )
    stream_channels: int = setting(
        0,
        "How many channels a device, or a topic without AudioInfo, carries. 0: all that the device has.",
        bounds=(0, 255),
    )
    sample_format: str = setting(
        "S16LE", "The sample format of a topic without AudioInfo, in GStreamer's spelling: S16LE, S24LE, F32LE..."
    )
    frame_id: str = setting("", f"The array's frame. Empty: the audio messages' frame, or else `{ARRAY_FRAME}`.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if 0 < self.sample_rate < MIN_SAMPLE_RATE:
            raise InputError(f"sample_rate must be at least {MIN_SAMPLE_RATE} Hz, not {self.sample_rate}")
        if self.input == "file" and not self.file:
            raise InputError("input is `file`, so name one with the `file` parameter")
        if self.needs_array and self.input != "device" and not self.array:
            raise InputError(f"input is `{self.input}`, so give a preset's name or an array file as `array`")

    @property
    def needs_array(self) -> bool:
        return True

    @property
    def info_topic(self) -> str:
        return self.audio_info_topic or "".join(self.audio_topic.rpartition("/")[:2]) + "audio_info"


@dataclass(frozen=True)
class AudioSourceConfig(InputConfig):
    """What `audio_node` publishes."""

    input: str = setting("device", "Where the audio comes from.", choices=("device", "file", "simulation"))
    sample_format: str = setting("F32LE", "The sample format to publish. S16LE halves the bandwidth.")

    @property
    def needs_array(self) -> bool:
        return self.input == "simulation"


@dataclass(frozen=True)
class PlaybackConfig(Settings):
    """The robot's own sound, for an array that has no `playback` channels."""

    playback_topic: str = setting("", "An audio topic with what the robot plays, so that its echo is cancelled.")
    playback_format: str = setting(
        "", "That topic's channels, rate and format, such as 1,22050,S16LE. Empty: as its messages or AudioInfo say."
    )


@dataclass(frozen=True)
class VoicesConfig(Settings):
    """Handing the voices on."""

    ros4hri: bool = setting(False, "Publish each voice under /humans/voices, by REP 155. It needs hri_msgs.")


@dataclass(frozen=True)
class FrameConfig(Settings):
    """How the array is placed on the robot."""

    fixed_frame: str = setting(
        "", "A frame that stays still while the array moves, such as `odom`. Results are then given in it."
    )
    mount_frame: str = setting("", "For a fixed mount: publish the static transform from this frame to the array's.")
    mount_xyz: tuple[float, ...] = setting(
        (0.0, 0.0, 0.0), "The array's position in `mount_frame`.", unit="m", bounds=(-1000, 1000), lengths=(3,)
    )
    mount_rpy_deg: tuple[float, ...] = setting(
        (0.0, 0.0, 0.0),
        "The array's roll, pitch and yaw in `mount_frame`.",
        unit="deg",
        bounds=(-360, 360),
        lengths=(3,),
    )
    radius: float = setting(
        1.0, "How far from the array a direction is drawn. It is no measurement.", unit="m", bounds=(0.01, 100)
    )


@dataclass(frozen=True)
class ModelConfig(ClassifierConfig):
    """Naming trained positions."""

    model: str = setting("", "A file of trained positions. It is read again whenever it changes.")


@dataclass(frozen=True)
class TrainerConfig(Settings):
    """What `trainer_node` records next."""

    model: str = setting("positions.npz", "The file of trained positions to make or add to.")
    label: str = setting("", "The name of the place to record or forget.", live=True)
    seconds: float = setting(10.0, "How much sound to record.", unit="s", bounds=(1, 600), live=True)
    coordinates: tuple[float, ...] = setting(
        (),
        "The place's x, y and z in the array's frame, if known.",
        unit="m",
        bounds=(-1000, 1000),
        lengths=(0, 2, 3),
        live=True,
    )
    bearing_deg: tuple[float, ...] = setting(
        (),
        "The place's azimuth and, if wanted, elevation. Empty: as measured while recording.",
        unit="deg",
        bounds=(-360, 360),
        lengths=(0, 1, 2),
        live=True,
    )
    replace: bool = setting(False, "Replace what the label has learnt. Otherwise add to it.", live=True)


@dataclass(frozen=True)
class HeadConfig(Settings):
    """The head that `head_turn_node` turns. Pan is positive to the left, and tilt upward."""

    base_frame: str = setting("base_link", "A frame that carries the neck. At zero pan and tilt the head faces its +x.")
    head_frame: str = setting(ARRAY_FRAME, "The frame from whose origin the head looks.")
    command: str = setting(
        "joint_trajectory",
        "How the head is driven: by a trajectory controller's topic, by its action, or by a PointHead action.",
        choices=("joint_trajectory", "follow_joint_trajectory", "point_head"),
    )
    command_name: str = setting("", "That topic's or action's name. Empty: the same word under `head_controller`.")
    pointing_axis: tuple[float, ...] = setting(
        (1.0, 0.0, 0.0), "For PointHead: the way that the head looks in `head_frame`.", bounds=(-1, 1), lengths=(3,)
    )
    pan_joint: str = setting("head_pan_joint", "The pan joint's name.")
    tilt_joint: str = setting("head_tilt_joint", "The tilt joint's name. Empty: there is none.")
    pan_only: bool = setting(False, "Never tilt, whether or not the head has a joint for it.")
    invert_pan: bool = setting(False, "The pan joint is positive to the right.")
    invert_tilt: bool = setting(False, "The tilt joint is positive downward.")
    pan_limits_deg: tuple[float, ...] = setting(
        (-90.0, 90.0), "The least and greatest pan.", unit="deg", bounds=(-360, 360), lengths=(2,)
    )
    tilt_limits_deg: tuple[float, ...] = setting(
        (-30.0, 45.0), "The least and greatest tilt.", unit="deg", bounds=(-90, 90), lengths=(2,)
    )
    rest_deg: tuple[float, ...] = setting(
        (0.0, 0.0), "The pan and tilt at rest.", unit="deg", bounds=(-360, 360), lengths=(2,)
    )
    max_speed_deg: float = setting(90.0, "The speed limit of each joint.", unit="deg/s", bounds=(1, 1000), live=True)
    dead_band_deg: float = setting(
        3.0, "The head stays put while the target is this near.", unit="deg", bounds=(0, 90), live=True
    )
    rest_after: float = setting(
        5.0, "Return to rest after this long without a target. 0: never.", unit="s", bounds=(0, 3600), live=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for joint, (least, greatest) in {"pan": self.pan_limits_deg, "tilt": self.tilt_limits_deg}.items():
            if least > greatest:
                raise InputError(f"{joint}_limits_deg must give the least first, not [{least:g}, {greatest:g}]")
        if not any(self.pointing_axis):
            raise InputError("pointing_axis must have a direction, such as [1, 0, 0]")

    @property
    def tilts(self) -> bool:
        return bool(self.tilt_joint) and not self.pan_only


NODE_SETTINGS: dict[str, tuple[type[Settings], ...]] = {
    "localizer_node": (InputConfig, PlaybackConfig, FrameConfig, LocalizerConfig, ModelConfig, VoicesConfig),
    "trainer_node": (InputConfig, PlaybackConfig, FrameConfig, TrainerConfig),
    "audio_node": (AudioSourceConfig,),
    "head_turn_node": (HeadConfig,),
}
SPECS = {spec.name: spec for groups in reversed(NODE_SETTINGS.values()) for group in groups for spec in offered(group)}
