"""The options that verbs share."""

import argparse
import math
from dataclasses import Field
from pathlib import Path
from typing import Any, TypeVar, get_args

from ..array.files import preset_names
from ..config import Settings, convert, offered
from ..errors import InputError
from ..settings_file import read_settings

Group = TypeVar("Group", bound=Settings)


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"must be more than 0 seconds, not {text}")
    return float(text)


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", nargs="?", const="", metavar="NAME", help="part of a sound card's name (default: the array's own)"
    )
    parser.add_argument("--rate", type=int, default=0, metavar="HZ", help="its sample rate (default: the array's own)")


def add_recording(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--topic", help="the audio topic, in a bag that has several")
    parser.add_argument(
        "--pcm",
        metavar="CHANNELS,RATE,FORMAT",
        help="such as 6,16000,S16LE, for bare samples or a bag that does not say",
    )


def add_input(parser: argparse.ArgumentParser) -> None:
    about = "an audio file, one for each microphone, a ROS 2 bag, or - for a pipe; without any, it listens to a device"
    parser.add_argument("input", nargs="*", help=about)
    add_device(parser)
    add_recording(parser)


def add_array(parser: argparse.ArgumentParser) -> None:
    presets = ", ".join(preset_names())
    parser.add_argument("--array", help=f"an array file, an ODAS .cfg file, or a preset: {presets}")
    parser.add_argument("--channels", metavar="N,N,...", help="each microphone's channel, from 0, if not the array's")


def add_output(parser: argparse.ArgumentParser, live: str, each: str) -> None:
    about = f"a summary for a person (the default; {live} while live), or every {each}"
    parser.add_argument("--format", choices=("summary", "jsonl", "csv"), default="summary", help=about)
    parser.add_argument("--seconds", type=seconds, help="stop after this much audio")


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="overwrite the output file if it exists")


def output_path(name: str, force: bool) -> Path:
    """A path that may be written, checked before any work is done."""
    path = Path(name).expanduser()
    if path.is_dir():
        raise InputError(f"{name} is a folder; name a file")
    if path.exists() and not force:
        raise InputError(f"{name} exists; choose another name, or pass --force to overwrite it")
    if not path.parent.is_dir():
        raise InputError(f"{name}: there is no folder {path.parent}")
    return path


def _option(spec: Field[Any]) -> dict[str, Any]:
    """How argparse takes a setting. It passes the text on, for `convert` to read."""
    if spec.type is bool:
        return {"action": argparse.BooleanOptionalAction}
    if choices := spec.metadata["choices"]:
        return {"metavar": "{" + ",".join(choices) + "}"}
    return {"metavar": "N,N,..." if get_args(spec.type) else "TEXT" if spec.type is str else "N"}


def add_settings(parser: argparse.ArgumentParser, group: type[Settings]) -> None:
    """An option for each of the group's settings."""
    section = parser.add_argument_group("settings")
    section.add_argument("--settings", metavar="FILE", help="a YAML or ROS 2 parameter file; options override it")
    for spec in offered(group):
        default = f" (default: {spec.default})" if spec.default not in ((), "") else ""
        text = (spec.metadata["help"] + default).replace("%", "%%")
        section.add_argument(f"--{spec.name.replace('_', '-')}", help=text, **_option(spec))


def settings_from(args: argparse.Namespace, group: type[Group]) -> Group:
    """The group's defaults, overridden by the settings file and then by options. The file may name the array too."""
    values = read_settings(args.settings) if args.settings else {}
    if "array" in args and not args.array and values.get("array"):
        args.array = str(values["array"])
    if "channels" in args and not args.channels and values.get("channels"):
        args.channels = str(values["channels"])
    values.update((name, value) for name, value in vars(args).items() if value is not None)
    return group(**{spec.name: convert(spec, values[spec.name]) for spec in offered(group) if spec.name in values})
