"""Find the directions of sounds with a microphone array."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .array.geometry import MicrophoneArray
    from .config import LocalizerConfig
    from .errors import InputError
    from .localizer import Localizer
    from .report import Audio, Report, Source

__all__ = ["Audio", "InputError", "Localizer", "LocalizerConfig", "MicrophoneArray", "Report", "Source"]

_HOMES = dict(zip(__all__, ["report", "errors", "localizer", "config", "array.geometry", "report", "report"]))
THREAD_VARIABLES = "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"


def use_one_thread() -> None:
    """The matrices are small, so further threads would only spin. This must be said before numpy is imported."""
    for name in THREAD_VARIABLES:
        os.environ.setdefault(name, "1")


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` and launch files do not wait for numpy and scipy."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
