"""What made each network: its data, its seed, and the constants that are baked into it."""

import json
from importlib import import_module
from typing import get_type_hints

import numpy as np

from acoustic_localizer.weights import path_of

FRONT_END = ["dsp.stft", "dsp.noise"]
SEARCH = [*FRONT_END, "array.space", "array.steering"]
SEARCH += [f"search.{name}" for name in ("onsets", "background", "grids", "network", "subbands")]
MODULES = {
    "search": SEARCH,
    "tracker": [*SEARCH, "tracking.track", "tracking.judge", "tracking.reporting"],
    "voice": [*SEARCH, "tracking.track", "tracking.voice"],
    "positions": [*FRONT_END, "classification.features", "classification.steps", "classification.matching"],
}


def marked(module):
    """The mark and the value of each constant of a module of the package, by name."""
    module = import_module(f"acoustic_localizer.{module}")
    hints = get_type_hints(module, include_extras=True)
    return {name: (hint.__metadata__[0], getattr(module, name)) for name, hint in hints.items()}


def baked(network):
    """As JSON gives them back."""
    constants = {
        f"{module}.{name}": value
        for module in MODULES[network]
        for name, (mark, value) in marked(module).items()
        if mark == "baked"
    }
    return json.loads(json.dumps(constants))


def save(network, arrays, files, **settings):
    """Ship a network. `files` are the recordings that it was trained on."""
    record = {
        "data": sorted(f"{path.parent.name}/{path.name}" for path in files),
        **settings,
        "constants": baked(network),
    }
    np.savez_compressed(path_of(network), record=np.array(json.dumps(record).encode()), **arrays)


def stored(network):
    with np.load(path_of(network)) as content:
        return json.loads(content["record"].item())
