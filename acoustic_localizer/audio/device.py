"""Capture from a sound card, through sounddevice and PortAudio."""

import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.util import find_spec, module_from_spec
from typing import Any, NamedTuple

import numpy as np

from ..array.geometry import MicrophoneArray
from ..array.known import find_preset, is_named, presets_for
from ..errors import InputError
from .block import AudioBlock
from .clock import ArrivalClock
from .queue import AudioQueue

BLOCK = 0.032  # seconds; the localizer reports this often
STALL = 1.0  # seconds without audio after which a device counts as lost
START = 3.0  # seconds that a sound server may take over the first block
ANY_WIDTH = 32  # ALSA's plug devices claim this many channels or more, whatever the hardware has
PULSE = "PulseAudio"  # PortAudio's name for its back end on a sound server, which may also be PipeWire
PULSE_WIDTH = 6  # That back end leaves the channel map to libpulse, which has none for more channels.


class SoundCard(NamedTuple):
    """A sound card as PortAudio lists it. One that is busy shows no channels."""

    index: int  # type: ignore[assignment]
    name: str
    channels: int
    sample_rate: int
    back_end: str = "ALSA"  # Each one lists the same card again.

    @property
    def is_monitor(self) -> bool:
        """Whether it records what a sound server plays. It is then named after the card, but is no microphone."""
        return self.back_end == PULSE and self.name.endswith(".monitor")


def _sounddevice() -> Any:
    """The module, even while PortAudio cannot start. `import` would fail then, and leak a copy at each attempt."""
    if "sounddevice" not in sys.modules:
        if not (spec := find_spec("sounddevice")) or not spec.loader:
            raise InputError("capture needs the sounddevice package: pip install sounddevice")
        module = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except ImportError as error:
            raise InputError(f"the sounddevice package is broken ({error}); install it again") from None
        except OSError:
            raise InputError("capture needs the PortAudio library: sudo apt install libportaudio2") from None
        except getattr(module, "PortAudioError", ()):
            pass  # Starting PortAudio is the module's last statement, and `list_devices` tries that again.
        sys.modules["sounddevice"] = module
    return sys.modules["sounddevice"]


def list_devices() -> list[SoundCard]:
    """Scan afresh, which PortAudio does only when it starts. That closes every stream of this process."""
    sounddevice = _sounddevice()
    try:
        if sounddevice._initialized:
            sounddevice._terminate()
        sounddevice._initialize()
        hosts = [host["name"] for host in sounddevice.query_hostapis()]
        cards = [
            SoundCard(k, it["name"], it["max_input_channels"], round(it["default_samplerate"]), hosts[it["hostapi"]])
            for k, it in enumerate(sounddevice.query_devices())
        ]
    except sounddevice.PortAudioError as error:
        sounddevice._initialized = 0  # When a server turns PortAudio away, sounddevice counts that as a start.
        raise InputError(
            f"cannot list the sound devices ({error.args[0]}); a PortAudio that was built for PulseAudio needs a sound "
            "server even to reach ALSA, so start PipeWire or PulseAudio as this user"
        ) from None
    return [card for card in cards if card.channels or card.back_end != PULSE]  # A server's cards are never busy.


def _without_card_number(name: str) -> str:
    return re.sub(r"\s*\(hw:\d+,\d+\)$", "", name).lower()


def choose(
    devices: list[SoundCard], array: MicrophoneArray | None, name: str
) -> tuple[SoundCard, MicrophoneArray | None]:
    """The device that `name` or else `array` asks for, never another, and the array on it if that is known.

    Of the back ends that offer it the first is taken, since PortAudio lists the hardware before the sound servers.
    """
    devices = [device for device in devices if not device.is_monitor or "monitor" in name.lower()]
    seen = ", ".join(repr(device.name) for device in devices if device.channels) or "no input device"
    if name:
        wanted = _without_card_number(name)  # which changes when the card is plugged in again
        matches = (
            [device for device in devices if device.name == name]
            or [device for device in devices if wanted == _without_card_number(device.name)]
            or [device for device in devices if name.lower() in device.name.lower()]
        )
    else:
        if array is None:
            listed = [device.name for device in devices if device.channels or presets_for(device.name)]
            array = MicrophoneArray.load(find_preset(listed))
        if not (array.device and array.device.names):
            raise InputError(f"the array does not name its sound card, so set `device` (found {seen})")
        name, matches = array.device.names[0], [device for device in devices if is_named(array.device, device.name)]
    inputs = [device for device in matches if device.channels]
    if not matches:
        raise InputError(f"no device is named {name!r} (found {seen}); plug it in, free it, or set `device`")
    if not inputs:
        raise InputError(f"{matches[0].name!r} shows no inputs, so it may be busy; close whatever else records from it")
    if max(Counter(device.back_end for device in inputs).values()) > 1:
        raise InputError(f"{name!r} matches {' and '.join(repr(d.name) for d in inputs)}; say which with `device`")
    if array is None and presets_for(inputs[0].name):
        array = MicrophoneArray.load(find_preset([inputs[0].name]))
    return inputs[0], array


def full_width(device: SoundCard, array: MicrophoneArray | None) -> int:
    """How many channels to open. Asking for fewer than the hardware has would quietly give its first ones."""
    if array is None:
        if device.channels >= ANY_WIDTH:
            raise InputError(f"{device.name!r} does not say how many channels it really has, so set `array`")
        return device.channels
    stated = array.device.channels if array.device else None
    needed = stated or (max(array.channels) + 1 if array.channels else len(array))
    if device.channels < needed and device.channels != len(array):
        profile = ", and give it the sound server's profile with all of them" * (device.back_end == PULSE)
        raise InputError(
            f"{device.name!r} has {device.channels} input channel{'s' * (device.channels != 1)}, but the array needs "
            f"{needed}; check that the board runs the firmware that gives raw channels{profile}"
        )
    return min(needed, device.channels) if stated or device.channels >= ANY_WIDTH else device.channels


class Capture:
    """An open device, at its full width. Iterate over it for float32 blocks, inside a `with` statement.

    `array` is the one given, or else the preset that the device's name implies, or else None.
    """

    def __init__(
        self,
        array: MicrophoneArray | None,
        device: str = "",
        sample_rate: int = 0,
        channels: int = 0,
        queue: AudioQueue | None = None,
        now: Callable[[], float] = time.time,
    ) -> None:
        chosen, self.array = choose(list_devices(), array, device)
        preset = self.array.device if self.array else None
        self.name = chosen.name
        self.sample_rate = sample_rate or (preset and preset.sample_rate) or chosen.sample_rate
        self.channels = channels or full_width(chosen, self.array)
        if self.array:
            self.array.channels_in(self.channels)
        self._queue, self._now, self._clock = AudioQueue() if queue is None else queue, now, ArrivalClock()
        self._deadline = time.monotonic() + START
        self._ended = False
        sounddevice = _sounddevice()
        try:
            self._stream = sounddevice.InputStream(
                self.sample_rate,
                int(BLOCK * self.sample_rate) // 2 * 2,
                chosen.index,
                self.channels,
                "float32",
                latency=3 * BLOCK,
                callback=self._copy,
                finished_callback=lambda: setattr(self, "_ended", True),
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            cause = (
                f"PortAudio takes only {PULSE_WIDTH} from a sound server, so free the card to be opened through ALSA"
                if chosen.back_end == PULSE and self.channels > PULSE_WIDTH
                else "it may be busy, or need another sample rate"
            )
            raise InputError(
                f"cannot open {self.name!r} with {self.channels} channels at {self.sample_rate} Hz ({error.args[0]}); "
                + cause
            ) from None

    def __enter__(self) -> "Capture":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[AudioBlock]:
        while True:
            if block := self._queue.get(timeout=0.1):
                yield block
            else:
                self.check()

    @property
    def dropped(self) -> int:
        """How many times audio was lost."""
        return self._queue.gaps

    def check(self) -> None:
        """Raise if audio has stopped. PortAudio itself still calls a stalled stream active."""
        if self._ended:
            raise InputError(f"{self.name!r} stopped; it may have been unplugged")
        if time.monotonic() > self._deadline:
            raise InputError(f"{self.name!r} has stalled and sends no audio; try plugging it in again")

    def close(self) -> None:
        self._stream.close()

    def _copy(self, samples: np.ndarray, frames: int, _times: Any, status: Any) -> None:
        steady = time.monotonic()
        self._deadline = steady + STALL
        if status.input_overflow:  # The loss may lie inside this block, so it goes too.
            self._clock.restart()
            return
        start, gap = self._clock.time(frames / self.sample_rate, steady, self._now())
        if gap:  # The first report needs a block and a half. Without this half, each is due just as a block ends.
            samples, start = samples[frames // 2 :], start + frames // 2 / self.sample_rate
        self._queue.put(AudioBlock(samples.copy(), self.sample_rate, start, gap))
