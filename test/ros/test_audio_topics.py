import os
import signal
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import rclpy.qos as qos
import soundfile
from audio_common_msgs.msg import AudioData, AudioDataStamped, AudioInfo
from geometry_msgs.msg import PointStamped, PoseArray
from rosgraph_msgs.msg import Clock

from acoustic_localizer import MicrophoneArray
from acoustic_localizer.audio.channels import SURROUND_ORDER
from acoustic_localizer.audio.pcm import StreamFormat
from acoustic_localizer.ros.conversions import to_header, to_seconds
from acoustic_localizer.simulation import Talker, talking_at
from tools.free_field import render
from tools.live_scenes import RATE, azimuth_of, bearing_error, off, room, talker
from tools.ros_graph import Feeder, wait_for


@pytest.fixture
def sources(graph):
    return graph.listen(PoseArray, "/acoustic_localizer/sources")


def localizer(graph, **parameters):
    return graph.start("localizer_node", input="topic", **{"array": "respeaker_usb"} | parameters)


def stamps(messages):
    return np.array([to_seconds(message.header.stamp) for message in list(messages)])


def assert_hears(feeder, sources, azimuth, order=slice(None), **pace):
    """Play a talker after a break, and check the bearing."""
    feeder.time += 20
    sources.clear()
    feeder.play(talker(azimuth, rate=feeder.format.sample_rate)[:, order], **pace)
    wait_for(lambda: sum(bool(message.poses) for message in sources) > 20)
    assert bearing_error(sources, azimuth) < 4


def test_our_messages_are_upstreams_on_the_wire(graph):
    hashes = {
        AudioData: "a9742fba1567e649bbdba6ae034a72c7ef129b97c7a4da50fd2f3e1bfd8ffa86",
        AudioDataStamped: "6fc679d5a868ed68e4d301f1ef42abecc86140afb57d255656ff2d9e476ea9e3",
        AudioInfo: "b3494d204e513d2cceefae1888e5be3da7c8c8ca31eb277f7b5b62f364bcb1fb",
    }
    for kind, expected in hashes.items():
        topic = f"/{kind.__name__}"
        graph.node.create_publisher(kind, topic, 1)
        offer = wait_for(lambda topic=topic: graph.node.get_publishers_info_by_topic(topic))[0]
        if not hasattr(offer, "topic_type_hash"):
            pytest.skip("Humble has no type hashes")
        assert bytes(offer.topic_type_hash.value).hex() == expected


def test_each_reason_for_silence_has_its_own_status_and_is_logged_once(graph, sources):
    process = localizer(graph)
    graph.says("no publisher")
    feeder = Feeder(graph, qos=qos.qos_profile_sensor_data, info_qos=1)  # best effort, and an old audio_capture's info
    feeder.connect()
    graph.says("no audio")
    feeder.play(room(1.5))
    graph.says("no format yet")
    feeder.announce(coding="mp3")
    feeder.play(room(1))
    assert graph.says("format:=wave").level == b"\2"
    feeder.announce(StreamFormat(2, RATE))
    feeder.play(room(1)[:, :2])
    graph.says("the audio has 2 channels")
    assert not any(message.poses for message in sources)

    feeder.announce(StreamFormat(6, RATE, "S32LE"))
    feeder.play(room(3) * [1, 0, 0, 0, 0, 0])
    graph.says("dead microphones")
    feeder.play(room(9) * 0.02, speed=2)
    graph.says("quiet room")
    assert -100 < float(graph.values()["level_dbfs"]) < -70
    sources.clear()
    feeder.play(talker(75) * 0.02)
    graph.says("working")
    assert bearing_error(sources, 75) < 4
    graph.says("no audio")
    assert not sources[-1].poses
    for words in ("no publisher", "no format yet", "format:=wave", "dead microphones"):
        assert sum(words in line and "no longer" not in line for line in process.log.splitlines()) == 1


def test_the_format_changes_in_mid_run(graph, sources):
    feeder = Feeder(graph)
    feeder.announce()  # latched, before the node starts
    localizer(graph)
    feeder.connect()
    assert_hears(feeder, sources, 10, seconds=0.01)
    for azimuth, stream in ((100, StreamFormat(6, 48_000, "S24LE")), (-120, StreamFormat(6, 8000, "F64BE"))):
        feeder.announce(stream)
        time.sleep(0.2)
        assert_hears(feeder, sources, azimuth)
    broken = feeder.message(room(0.1))
    broken.audio.data.pop()
    feeder.publisher.publish(broken)
    graph.says("does not hold whole frames")
    assert_hears(feeder, sources, 45)


def test_plain_audio_takes_arrival_times_until_a_stamped_topic_appears(graph, sources):
    localizer(graph, sample_rate=RATE, stream_channels=6)
    plain, started = Feeder(graph, stamped=False), time.time()
    plain.connect()
    assert_hears(plain, sources, -30)
    assert started < stamps(sources).min() < stamps(sources).max() < time.time()
    stamped = Feeder(graph)
    stamped.connect()
    wait_for(lambda: not plain.publisher.get_subscription_count())
    assert_hears(stamped, sources, 160)
    assert 1020 < stamps([message for message in sources if message.poses])[-1] < 1023


def test_a_wrong_channel_count_is_refused_even_when_the_bytes_divide(graph, sources):
    localizer(graph, sample_rate=RATE, stream_channels=4)
    feeder = Feeder(graph)
    feeder.connect()
    feeder.play(talker(40))
    graph.says("check `stream_channels`")
    assert not sources


@pytest.mark.parametrize(
    ("stream", "seconds", "stamped"),
    [
        (StreamFormat(4, RATE), 0.03, True),  # Its bytes divide into frames of six too.
        (StreamFormat(4, RATE), 0.032, True),
        (StreamFormat(6, 3 * RATE), 0.032, True),
        (StreamFormat(6, RATE, "S32LE"), 0.032, False),
    ],
    ids=str,
)
def test_a_stale_audio_info_is_refused_until_it_is_put_right(graph, sources, stream, seconds, stamped):
    feeder = Feeder(graph, stamped)
    feeder.announce()
    localizer(graph)
    feeder.connect()
    feeder.format, order = stream, slice(1, 5) if stream.channels == 4 else slice(None)
    feeder.play(talker(40, 2.5, rate=stream.sample_rate)[:, order], seconds)
    assert graph.says("the AudioInfo on /audio/audio_info may be stale").level == b"\2"
    assert not any(message.poses for message in sources)
    feeder.announce()
    feeder.play(room(1.2, rate=stream.sample_rate)[:, order])
    assert_hears(feeder, sources, 40, order)


def test_true_stamps_pass_at_any_speed_and_need_no_clock(graph, sources):
    feeder = Feeder(graph)
    feeder.announce()
    process = localizer(graph, use_sim_time=True)
    feeder.connect()
    assert_hears(feeder, sources, 40, speed=0.4)
    assert_hears(feeder, sources, -100, speed=3)
    assert "unusable audio" not in process.log and "no clock" not in graph.statuses()[-1].message


def test_a_stated_format_that_audio_info_contradicts_is_named_and_serves_once_that_is_gone(graph, sources):
    feeder = Feeder(graph)
    feeder.announce(StreamFormat(4, RATE))
    localizer(graph, sample_rate=RATE, stream_channels=6)
    feeder.connect()
    feeder.play(talker(40)[:, 1:5])
    status = graph.says("format conflict")
    assert status.level == b"\2" and "state 6 channels" in status.message and "says 4 channels" in status.message
    assert not sources
    feeder.announce(StreamFormat(6, RATE, "F32LE"))  # The sample format was left at its default, so it is not stated.
    assert_hears(feeder, sources, 40)
    graph.node.destroy_publisher(feeder.info)
    feeder.format = StreamFormat(6, RATE)
    feeder.play(room(1.5))
    assert_hears(feeder, sources, -70)


@pytest.mark.parametrize("parameters", [{}, {"channels": [1, 4, 5, 2]}])
def test_audio_captures_order_is_corrected_or_can_be_stated(graph, sources, parameters):
    feeder = Feeder(graph)
    feeder.announce()
    process = localizer(graph, **parameters)
    feeder.connect()
    assert_hears(feeder, sources, 40, SURROUND_ORDER[:6])
    assert all(off(azimuth_of(pose.position), 40) < 10 for message in sources for pose in message.poses)
    assert ("in surround order" in process.log) == (not parameters)


def test_sound_that_contradicts_the_geometry_stops_the_bearings_until_it_fits_again(graph, sources):
    targets = graph.listen(PointStamped, "/acoustic_localizer/target")
    localizer(graph)
    feeder = Feeder(graph)
    feeder.announce()
    feeder.connect()
    feeder.play(np.tile(talker(135, 3)[:, [0, 2, 1, 3, 4, 5]], (5, 1)), speed=3)
    status = graph.says("geometry contradicted")
    assert status.level == b"\2" and "swapped" in status.message
    refused = feeder.time - 5
    feeder.play(talker(135, 6), speed=3)
    assert not [
        m for m in [*targets, *(m for m in sources if m.poses)] if refused < to_seconds(m.header.stamp) < refused + 5
    ]
    assert_hears(feeder, sources, 20)
    graph.says("working")


def test_slots_that_rotate_at_each_start_are_put_right(graph, sources):
    samples = np.zeros((2 * RATE, 8))
    samples[:, :6] = render(MicrophoneArray.load("respeaker_6mic").positions, [Talker(np.radians(50), 0.3, 0.4, 2)], 2)
    localizer(graph, array="respeaker_6mic")
    feeder = Feeder(graph)
    feeder.announce(StreamFormat(8, RATE, "S32LE"))
    feeder.connect()
    for slots in (2, 6, 0, 4):
        feeder.time += 20
        sources.clear()
        feeder.play(np.roll(samples, slots, axis=1), speed=2)
        assert bearing_error(sources, 50) < 4
        assert all(off(azimuth_of(pose.position), 50) < 15 for message in list(sources) for pose in message.poses)


def test_lost_messages_and_a_looping_bag_are_gaps_that_no_window_spans(graph, sources):
    localizer(graph)
    feeder = Feeder(graph)
    feeder.announce()
    feeder.connect()
    for index, message in enumerate(feeder.paced(talker(40, 3), 0.01)):
        if index not in (150, 225):
            feeder.publisher.publish(message)
    graph.says("gaps")
    assert int(graph.values()["gaps"]) >= 2
    for lost in (1001.5, 1002.25):
        assert not ((stamps(sources) > lost + 1e-4) & (stamps(sources) < lost + 0.01 + 0.031)).any()
    assert bearing_error(sources, 40) < 4

    feeder.time = 900.0
    feeder.play(talker(-90))
    again = [message for message in sources if to_seconds(message.header.stamp) < 999]
    assert bearing_error(again, -90) < 4
    assert all(off(azimuth_of(pose.position), 40) > 30 for message in again for pose in message.poses)


def test_plain_audio_follows_simulated_time_through_a_jump(graph, sources):
    clock = graph.node.create_publisher(Clock, "/clock", 10)
    localizer(graph, use_sim_time=True)
    feeder = Feeder(graph, stamped=False)
    feeder.announce()
    feeder.connect()
    for start, azimuth in ((500.0, 40), (20.0, -90)):
        feeder.time = start
        for message in feeder.paced(talker(azimuth)):
            clock.publish(Clock(clock=to_header("", feeder.time).stamp))
            feeder.publisher.publish(message)
        assert bearing_error([m for m in sources if start < to_seconds(m.header.stamp) < start + 2.1], azimuth) < 4


def test_under_overload_old_audio_is_dropped_and_counted(graph, sources):
    process = localizer(graph, method="beamform")  # the slowest method
    feeder = Feeder(graph)
    feeder.announce()
    feeder.connect()
    feeder.play(np.tile(talker(40), (30, 1)), seconds=0.25, speed=1000)
    graph.says("overloaded")
    wait_for(lambda: float(graph.values()["dropped_s"]) > 1)  # The first report comes with the first loss.
    process.send_signal(signal.SIGSTOP)
    feeder.play(talker(40, 1), speed=10)
    process.send_signal(signal.SIGCONT)
    wait_for(lambda: (abs(stamps(sources) - feeder.time) < 0.2).any())


def test_bad_samples_and_bad_channels_are_named_and_survived(graph, sources):
    localizer(graph)
    feeder = Feeder(graph)
    feeder.announce(StreamFormat(6, RATE, "F32LE"))
    feeder.connect()
    samples = room(1)
    samples[::700, 2], samples[300::900, 4] = np.nan, np.inf
    feeder.play(samples)
    graph.says("invalid samples")
    feeder.play(np.clip(talker(40, 1.5) * 50, -1, 1))
    graph.says("clipping")

    samples = room(2, (40, 0, 2)) * (np.arange(2 * RATE) // 160 % 10 == 0)[:, None]
    feeder.time += 20
    feeder.play(samples)
    graph.says("dropouts")
    assert not any(message.poses for message in sources[-20:])
    feeder.play(np.full((RATE, 6), 0.3))

    samples = room(6, (-110, 4, 6))
    samples[:, 2] = np.random.default_rng(0).normal(0, 0.2, len(samples))
    feeder.play(samples[: 4 * RATE])
    graph.says("noisy microphone: channel 2 is noisy, so microphone 1")
    assert not sources[-1].poses
    sources.clear()
    feeder.play(samples[4 * RATE :])
    assert bearing_error(sources, -110) < 8
    feeder.play(talker(40, 4)[:, [0, 1, 2, 3, 1, 5]])
    graph.says("duplicated microphone")


@pytest.mark.parametrize("flavour", ["ros_drivers", "typed_arrays"])
def test_audio_node_feeds_the_localizer_with_either_message_package(graph, sources, flavour):
    env = {}
    if flavour == "typed_arrays":
        prefix = Path(sys.prefix, flavour)
        first = {
            "PYTHONPATH": next(prefix.rglob("audio_common_msgs/__init__.py")).parents[1],
            "LD_LIBRARY_PATH": prefix / "lib",
        }
        env = {name: f"{path}:{os.environ.get(name, '')}" for name, path in first.items()}
    source = graph.start("audio_node", input="simulation", array="respeaker_usb", frame_id="ears", env=env)
    localizer(graph, env=env)

    def judged():
        heard = [(message, talking_at(to_seconds(message.header.stamp))) for message in list(sources) if message.poses]
        return [off(azimuth_of(m.poses[0].position), np.degrees(talkers[0].azimuth)) for m, talkers in heard if talkers]

    wait_for(lambda: len(judged()) > 90)
    assert np.median(judged()) < 3
    assert sources[-1].header.frame_id == "ears"
    kinds = dict(graph.node.get_topic_names_and_types())["/audio/audio"]
    assert kinds == [f"audio_common_msgs/msg/{'AudioStamped' if env else 'AudioData'}"]
    assert source.interrupt() == 0
    graph.says("no publisher")
    wait_for(lambda: not sources[-1].poses)


def test_audio_node_publishes_a_file_exactly_and_needs_no_array(graph, tmp_path):
    samples = np.random.default_rng(0).integers(-32768, 32768, (512, 3)).astype("<i2")
    soundfile.write(tmp_path / "take.wav", samples, RATE)
    plain, infos = graph.listen(AudioData, "/ears/pcm"), graph.listen(AudioInfo, "/ears/audio_info")
    options = {"loop": True, "audio_topic": "/ears/pcm", "sample_format": "S16LE"}
    graph.start("audio_node", input="file", file=tmp_path / "take.wav", **options)
    assert wait_for(lambda: plain)[0].data.tobytes() == samples.tobytes()
    assert StreamFormat.from_info(wait_for(lambda: infos)[0]) == StreamFormat(3, RATE, "S16LE")
