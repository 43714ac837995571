"""The shipped networks. Each file holds its arrays and a `record`, in JSON, of what made them."""

from functools import cache
from pathlib import Path

import numpy as np

Weights = dict[str, np.ndarray]


def path_of(network: str) -> Path:
    return Path(__file__).with_name(f"{network}.npz")


@cache
def shipped(network: str) -> Weights:
    """The arrays of `search`, `tracker`, `voice` or `positions`."""
    with np.load(path_of(network)) as stored:
        return {name: stored[name].astype(np.float32) for name in stored if name != "record"}
