"""What RViz's camera looks at. The launch files and the nodes agree on it through this module."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from ..array.geometry import MicrophoneArray

DISTANCE = 3.6  # The camera stands so many times the scene's reach away.
SPOT = 0.036  # A point of the heat map is this share of the reach wide.


class Extent(NamedTuple):
    middle: np.ndarray  # in the array's frame
    reach: float  # metres from there to the dial, or about as far as a room's walls; every size is a share of it

    @classmethod
    def of(cls, array: MicrophoneArray | None, radius: float) -> "Extent":
        if array is None or array.box is None:
            return cls(np.zeros(3) if array is None else array.centre, radius)
        return cls(array.box.mean(axis=0), 0.45 * math.dist(*array.box))


def view_frame(namespace: str) -> str:
    """The frame that a node hangs on its array, so that RViz finds the array whatever that frame is called."""
    return f"{namespace.strip('/')}/acoustic_view".lstrip("/")


def configured(template: Path, namespace: str, fixed_frame: str, reach: float) -> str:
    """The RViz configuration in `template`, for these frames and a scene of this size."""
    config = yaml.safe_load(template.read_text())
    manager, frame = config["Visualization Manager"], view_frame(namespace)
    manager["Global Options"]["Fixed Frame"] = fixed_frame or frame
    manager["Views"]["Current"] |= {"Target Frame": frame, "Distance": DISTANCE * reach}
    next(each for each in manager["Displays"] if "Size (m)" in each)["Size (m)"] = SPOT * reach
    return yaml.safe_dump(config)
