import os
import subprocess
import sys

import numpy as np
import pytest

from acoustic_localizer import InputError, MicrophoneArray
from acoustic_localizer.audio.device import SoundCard, choose, full_width, list_devices
from tools.virtual_microphone import CARD

RESPEAKER = "ReSpeaker 4 Mic Array (UAC1.0): USB Audio (hw:2,0)"
DEFAULT = SoundCard(0, "default", 32, 44_100)
USB = MicrophoneArray.load("respeaker_usb")
PAIR = MicrophoneArray([[0, 0.05, 0], [0, -0.05, 0]])


def test_a_known_array_is_found_and_opened_at_its_full_width():
    device, array = choose([DEFAULT, SoundCard(1, RESPEAKER, 6, 16_000)], None, "")
    assert (device.index, full_width(device, array), array.channels) == (1, 6, (1, 2, 3, 4))


def test_a_full_name_still_matches_under_another_card_number():
    moved = SoundCard(3, RESPEAKER.replace("hw:2", "hw:1"), 6, 16_000)
    assert choose([DEFAULT, moved], USB, RESPEAKER)[0] == moved


@pytest.mark.parametrize(
    ("others", "array", "name", "words"),
    [
        ([], None, "", "no known array.*'default'"),
        ([], USB, "", "no device is named.*'default'"),
        ([], USB, "usb", "no device is named 'usb'"),
        ([], PAIR, "", "set `device`"),
        ([SoundCard(1, RESPEAKER, 0, 16_000)], None, "", "busy"),
        ([SoundCard(k, RESPEAKER.replace("2,", f"{k},"), 6, 16_000) for k in (1, 2)], USB, "", "say which"),
        ([SoundCard(1, "seeed-8mic-voicecard: - (hw:1,0)", 8, 48_000)], None, "", "say which"),
    ],
)
def test_it_never_falls_back_or_guesses(others, array, name, words):
    with pytest.raises(InputError, match=words):
        choose([DEFAULT, *others], array, name)


SOURCE = SoundCard(5, f"alsa_input.{CARD}.multichannel-input", 6, 16_000, "PulseAudio")
MONITOR = SoundCard(4, f"alsa_output.{CARD}.analog-stereo.monitor", 2, 16_000, "PulseAudio")
HARDWARE = SoundCard(1, RESPEAKER, 6, 16_000)


@pytest.mark.parametrize(("array", "name"), [(None, ""), (USB, ""), (None, "respeaker")])
def test_a_card_that_a_sound_server_lists_again_is_one_card(array, name):
    assert choose([DEFAULT, HARDWARE, MONITOR, SOURCE], array, name)[0] == HARDWARE
    assert choose([DEFAULT, HARDWARE._replace(channels=0), MONITOR, SOURCE], array, name)[0] == SOURCE
    with pytest.raises(InputError, match=r"no known array|no device is named"):
        choose([DEFAULT, MONITOR], array, name)
    with pytest.raises(InputError, match="say which"):
        choose([DEFAULT, HARDWARE, SOURCE, SOURCE._replace(name=f"{SOURCE.name}.2")], array, name)


def test_a_sound_servers_device_can_be_asked_for_and_its_profile_is_blamed():
    for device in SOURCE, MONITOR:
        assert choose([HARDWARE, MONITOR, SOURCE], USB, device.name)[0] == device
    with pytest.raises(InputError, match="sound server's profile"):
        full_width(SOURCE._replace(channels=2), USB)


def test_portaudio_that_cannot_start_is_named_and_tried_again(tmp_path, monkeypatch):
    """The stand-in ends as sounddevice does, by starting PortAudio. That fails until there is a server."""
    (tmp_path / "sounddevice.py").write_text("""
import os
_initialized = 0
class PortAudioError(Exception): ...
def _initialize():
    if not os.environ.get("SERVER"):
        raise PortAudioError("Error initializing PortAudio: Unanticipated host error", -9999)
def query_hostapis():
    return [{"name": "PulseAudio"}]
def query_devices():
    ends = {"sink": 0, "source": 6}
    return [{"name": n, "max_input_channels": ends[n], "default_samplerate": 16e3, "hostapi": 0} for n in ends]
_initialize()
""")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "sounddevice", None)  # Whatever was there comes back after the test.
    monkeypatch.delitem(sys.modules, "sounddevice")
    for _ in range(2):
        with pytest.raises(InputError, match=r"Error initializing PortAudio.*start PipeWire or PulseAudio"):
            list_devices()
    monkeypatch.setenv("SERVER", "up")
    assert list_devices() == [SoundCard(1, "source", 6, 16_000, "PulseAudio")]


def test_mono_firmware_is_named():
    with pytest.raises(InputError, match=r"has 1 input channel, but the array needs 6.*firmware"):
        full_width(SoundCard(1, RESPEAKER, 1, 16_000), USB)


def test_hardware_is_opened_whole_and_a_plug_device_as_wide_as_needed():
    assert full_width(SoundCard(1, "card", 8, 48_000), PAIR) == 8
    assert full_width(DEFAULT, PAIR) == 2
    assert full_width(DEFAULT, USB) == 6


def test_real_portaudio_gives_every_channel_exactly(microphone, tmp_path):
    ramps = (np.arange(160_000)[:, None] % 4000 + 4000 * np.arange(1, 7)).astype(np.int16)
    microphone.plug_in(ramps)
    code = """
import itertools, sys, numpy
from acoustic_localizer.audio.device import Capture
with Capture(None) as capture:
    numpy.save(sys.argv[1], next(itertools.islice((b for b in capture if b.samples.all()), 10, None)).samples)
"""
    subprocess.run(
        [sys.executable, "-c", code, tmp_path / "block"], env=os.environ | microphone.env, check=True, timeout=30
    )
    heard = np.load(tmp_path / "block.npy") * 32768
    np.testing.assert_array_equal(heard, ramps[int(heard[0, 0]) - 4000 :][:512])


def test_no_report_waits_for_the_rest_of_a_block(microphone):
    microphone.plug_in(np.zeros((160_000, 6), np.int16))
    code = """
import itertools
from acoustic_localizer import Localizer
from acoustic_localizer.audio.device import Capture
with Capture(None) as capture:
    for block in itertools.islice(capture, 20):
        if block.after_gap:
            localizer = Localizer(capture.array, capture.sample_rate)
        for report in localizer.process(block.samples):
            print(localizer.time - report.time)
"""
    waits = subprocess.check_output([sys.executable, "-c", code], env=os.environ | microphone.env, timeout=30)
    assert max(abs(float(wait)) for wait in waits.split()) < 1e-6
