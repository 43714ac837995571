"""An array as the text of an array file."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from ..constants import SPEED_OF_SOUND
from .geometry import MicrophoneArray


def array_text(array: MicrophoneArray, comments: list[str], folder: Path | None = None) -> str:
    """`folder` is where the file will be. Without it, the path of any responses is absolute."""
    content: dict[str, Any] = {"units": "m", "microphones": (array.positions.round(5) + 0.0).tolist()}
    if array.channels:
        content["channels"] = list(array.channels)
    if array.playback:
        content["playback"] = list(array.playback)
    for key, digits in ("facing", 5), ("room", 5), ("delays", 7), ("gains_db", 1):
        if (value := getattr(array, key)) is not None:
            content[key] = (value.round(digits) + 0.0).tolist()
    if array.body:
        content["body"] = {"radius": round(array.body.radius, 4), "centre": (array.body.centre.round(4) + 0.0).tolist()}
    if array.responses:
        path = array.responses.path.parent.resolve() / array.responses.path.name
        content["responses"] = os.path.relpath(path, folder.resolve()) if folder else str(path)
    if array.speed_of_sound != SPEED_OF_SOUND:
        content["speed_of_sound"] = array.speed_of_sound
    if array.device:
        content["device"] = {key: value for key, value in asdict(array.device).items() if value and key != "namesake"}
    header = "".join(f"# {line}\n" for comment in comments for line in comment.splitlines())
    return header + yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True, width=120)
