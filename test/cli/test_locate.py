import csv
import json
import re
import subprocess
import tracemalloc

import numpy as np
import pytest
from bags import write_bag
from commands import COMMAND, bearing, refusal, run
from matplotlib.image import imread
from reverberant import as_streamed, gap, speech
from terminal import on_terminal

from acoustic_localizer import MicrophoneArray, Report, Source
from acoustic_localizer.audio.bag import STAMPED
from acoustic_localizer.cli import compass, plot
from acoustic_localizer.cli.summary import Summary
from acoustic_localizer.simulation import Talker
from tools.free_field import render

USB = MicrophoneArray.load("respeaker_usb")
AUDIO = speech(USB.positions, 40)
ARRAY = ("--array", "respeaker_usb")


def reports(*words):
    return [json.loads(line) for line in run("locate", *words, "--format", "jsonl").out.splitlines()]


@pytest.mark.parametrize("azimuth", [0, 90, 180, -90])
@pytest.mark.parametrize("yaw", [0, 135])
def test_azimuth_counts_from_x_toward_y_however_the_board_is_mounted(save, array_file, azimuth, yaw):
    cos, sin = np.cos(np.radians(yaw)), np.sin(np.radians(yaw))
    positions = USB.positions @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]
    assert gap(bearing(save(speech(positions, azimuth)), array_file(positions)), azimuth) < 5


def test_jsonl_has_every_report_and_csv_says_the_same(save):
    lines = reports(save(AUDIO), *ARRAY)
    assert len(lines) >= 30 * 3 and lines[0]["sources"] == [] and 2.9 < lines[-1]["time"] <= 3
    sources = [{"time": line["time"], **source} for line in lines for source in line["sources"]]
    assert list(sources[0]) == ["time", "id", "azimuth_deg", "elevation_deg", "confidence", "voice"]
    rows = list(csv.DictReader(run("locate", save(AUDIO), *ARRAY, "--format", "csv").out.splitlines()))
    assert [{key: float(row[key]) for key in sources[0]} for row in rows if row["id"]] == sources
    assert {row["target"] for row in rows if row["id"]} >= {"1"} and lines[0]["target"] is None
    assert {float(row["time"]) for row in rows} == {line["time"] for line in lines}
    assert all(None not in row and None not in row.values() for row in rows)


def test_the_summary_has_a_row_for_each_talker(save):
    out = run("locate", save(speech(USB.positions, 40, -120)), *ARRAY).out
    assert "6.0 s, 4 microphones, 16000 Hz" in out
    azimuths = sorted(float(row.split()[0]) for row in out.splitlines()[2:4])
    np.testing.assert_allclose(azimuths, [-120, 40], atol=5)
    assert "No source" in run("locate", save(0 * AUDIO), *ARRAY).out


def test_a_flat_arrays_doubt_of_a_low_elevation_does_not_split_a_talker_in_the_summary():
    summary = Summary(USB)
    for number, elevation in enumerate(np.radians([0, 5, 20, 25, 65] * 10)):
        summary.add(Report(0.032 * (number + 1), [Source(1, (np.cos(elevation), 0, np.sin(elevation)), 0.9, 0.2, 1)]))
    np.testing.assert_allclose([seconds for _, seconds, *_ in summary.places()], [1.28, 0.32])


def test_microphones_round_a_room_give_positions(save, array_file):
    microphones = np.array(
        [[0.2, 0.1, 0.6], [3.8, 0.2, 2.3], [3.7, 2.9, 0.5], [0.1, 2.8, 2.4], [2, 1.5, 2.5], [2, 0, 1]]
    )
    talker = Talker(0.6, 0.5, 0.3, 2, distance=2.6)
    words = save(render(microphones, [talker], 2)), "--array", array_file(microphones)
    np.testing.assert_allclose(reports(*words)[-1]["sources"][0]["position"], talker.position, atol=0.2)
    row = run("locate", *words).out.splitlines()[2]
    np.testing.assert_allclose([float(word) for word in row.split()[:6:2]], talker.position, atol=0.2)


def test_a_six_channel_take_its_raw_channels_a_bag_and_a_pipe_agree(save, tmp_path):
    stream = np.round(as_streamed(USB, AUDIO) * 32768) / 32768
    stream[:, [0, 5]] = np.round(np.random.default_rng(0).normal(0, 3000, (len(stream), 2))) / 32768
    whole = save(stream, "prise n° 1.wav")
    command = [*COMMAND, "locate", "-", *ARRAY, "--format", "jsonl"]
    piped = subprocess.run(command, input=whole.read_bytes(), capture_output=True, check=True).stdout

    def azimuths(lines):
        return [source["azimuth_deg"] for line in lines for source in line["sources"]]

    expected = pytest.approx(azimuths(reports(whole, *ARRAY)), abs=0.05)
    assert len(expected.expected) > 50
    assert azimuths(reports(save(stream[:, 1:5], "raw.flac"), *ARRAY)) == expected
    assert azimuths(reports(write_bag(tmp_path / "bag", stream, {"/audio/audio": STAMPED}), *ARRAY)) == expected
    assert azimuths(map(json.loads, piped.splitlines())) == expected


def test_times_carry_on_over_a_gap_in_a_bag(tmp_path):
    path = write_bag(tmp_path / "bag", AUDIO, {"/audio/audio": STAMPED}, lost=range(100, 200))
    times = np.array([line["time"] for line in reports(path, *ARRAY)])
    assert not ((times > 1) & (times < 2)).any() and times[-1] > 2.9


@pytest.mark.parametrize("offset", [0, 2, 4, 6])
def test_rotated_slots_are_corrected(save, offset):
    array = MicrophoneArray.load("respeaker_6mic")
    stream = np.roll(as_streamed(array, speech(array.positions, 40)), offset, axis=1)
    assert gap(bearing(save(stream), "respeaker_6mic"), 40) < 5


def test_slots_of_unknown_rotation_give_no_bearing(save):
    noise = np.random.default_rng(0).normal(0, 0.1, (16_000, 8))
    assert "rotate" in refusal("locate", save(noise), "--array", "respeaker_6mic")


def test_audio_that_cannot_be_the_arrays_is_refused(save):
    assert "take.wav: the audio has 2 channels" in refusal("locate", save(AUDIO[:, :2]), *ARRAY)
    assert "8000 to 96000" in refusal("locate", save(AUDIO, rate=192_000), *ARRAY)


def test_it_refuses_a_contradicted_geometry_mends_what_it_can_and_warns_of_a_dead_channel(save):
    audio = speech(USB.positions, 0, 100, seconds=5)
    assert run("locate", save(audio), *ARRAY).err == ""
    code, out, err = run("locate", save(audio[:, [1, 0, 2, 3]]), *ARRAY, "--format", "jsonl")
    assert (code, out) == (1, "") and "channels 0 and 1 are swapped" in err
    assert "wrong way round, which is corrected" in run("locate", save(audio * [1, -1, 1, 1]), *ARRAY).err
    mended, clean = (reports(save(audio * [1, sign, 1, 1]), *ARRAY) for sign in (-1, 1))
    assert [len(line["sources"]) for line in mended] == [len(line["sources"]) for line in clean]
    assert "every microphone is silent" in run("locate", save(0 * audio), *ARRAY).err
    assert "channel 3 is dead" in run("locate", save(as_streamed(USB, audio * [1, 1, 0, 1])), *ARRAY).err


def test_options_override_a_settings_file_which_may_name_the_array(save, tmp_path):
    settings = tmp_path / "params.yaml"
    settings.write_text("/**:\n  ros__parameters:\n    array: respeaker_usb\n    ignored_sectors_deg: [-180, 179]\n")
    assert "No source" in run("locate", save(AUDIO), "--settings", settings).out
    assert (
        gap(bearing(save(AUDIO), "respeaker_usb", "--settings", settings, "--ignored-sectors-deg", "-90,-80"), 40) < 5
    )


def test_channels_and_seconds_can_be_given(save):
    path = save(as_streamed(USB, AUDIO)[:, [0, 1, 4, 5, 2, 3]])
    assert gap(bearing(path, "respeaker_usb", "--channels", "1,4,5,2"), 40) < 5
    assert 0.95 < reports(path, *ARRAY, "--seconds", 1)[-1]["time"] <= 1


@pytest.mark.parametrize(
    ("name", "method"),
    [("respeaker_usb", "default"), ("playstation_eye", "default"), ("nao_v4", "default"), ("paper_square", "paper")],
)
def test_a_plot_is_drawn_and_overwrites_nothing_unasked(save, tmp_path, name, method):
    path = tmp_path / "plot.png"
    audio = speech(MicrophoneArray.load(name).positions, 40)
    words = "locate", save(audio, "$_$.wav"), "--array", name, "--method", method, "--plot", path
    path.write_text("mine")
    assert "--force" in refusal(*words) and path.read_text() == "mine"
    assert run(*words, "--force").code == 0
    coloured = np.ptp(imread(path)[:, :, :3], axis=2) > 0.2
    assert all(half.sum() > 100 for half in np.array_split(coloured, [coloured.shape[1] * 3 // 5], axis=1))


def test_a_plot_survives_a_microphone_that_dies(save, tmp_path):
    audio = speech(MicrophoneArray.load("kinect_v1").positions, 40, -20)
    audio[40_000:, 0] = 0
    assert run("locate", save(audio), "--array", "kinect_v1", "--plot", tmp_path / "plot.svg").code == 0
    assert "<svg" in (tmp_path / "plot.svg").read_text()


def test_neither_the_summary_nor_the_plot_grows_with_the_recording(tmp_path, monkeypatch):
    monkeypatch.setattr(plot, "MOST_POINTS", 500)
    summary, picture, sizes = Summary(USB), plot.Plot(tmp_path / "plot.png"), []
    tracemalloc.start()
    for number in range(20_000):
        source = Source(number, (np.cos(number), np.sin(number), 0), 0.9, 0.05, 1.0)
        summary.add(Report(number * 0.032, [source]))
        picture.add([Report(number * 0.032, [source._replace(activity=0.0)])], None)
        if number in (2_000, 19_999):
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] < sizes[0] + 150_000
    assert "other places" in str(summary)


def test_the_compass_has_forward_up_and_left_on_the_left():
    ahead, left = Source(1, (1, 0, 0), 0.9, 0.05, 1.0), Source(12, (0, 1, 0), 0.5, 0.05, 1.0)
    lines = compass.draw(Report(0, [ahead, left]))
    middle = lines[1 + compass.RADIUS]
    assert lines[1][middle.index("+")] == "1"
    assert re.search(r"90 2( \*)+ \+ ", middle)


def test_a_terminal_gets_a_progress_bar(save):
    path = save(np.tile(AUDIO, (10, 1)))
    assert "/30 s of audio" in on_terminal([*COMMAND, "locate", path, *ARRAY])
