"""Find the directions of sounds with a microphone array."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .config import LocalizerConfig
    from .errors import InputError
    from .geometry import MicrophoneArray
    from .localizer import Localizer
    from .report import Report, Source

__all__ = ["InputError", "Localizer", "LocalizerConfig", "MicrophoneArray", "Report", "Source"]

_HOMES = {
    "InputError": "errors",
    "Localizer": "localizer",
    "LocalizerConfig": "config",
    "MicrophoneArray": "geometry",
    "Report": "report",
    "Source": "report",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` and launch files do not wait for numpy and scipy."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
