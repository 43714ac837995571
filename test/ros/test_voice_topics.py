"""Voices through the real node."""

import array
import re
import time
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pytest
from audio_common_msgs.msg import AudioData, AudioDataStamped, AudioInfo
from geometry_msgs.msg import PoseArray
from hri_msgs.msg import IdsList
from scipy import signal
from sounds import RATE, talker
from std_msgs.msg import Bool, Float32MultiArray
from voices import Scene, likeness

from acoustic_localizer.audio.pcm import StreamFormat
from acoustic_localizer.ros.audio_topics import LATCHED
from acoustic_localizer.ros.conversions import to_header, to_seconds
from acoustic_localizer.simulation import voice
from tools.live_scenes import ARRAY, azimuth_of, off
from tools.ros_graph import Feeder, wait_for

NODE = "/acoustic_localizer"


def listening(graph, **parameters):
    process, feeder = graph.start("localizer_node", input="topic", array="respeaker_usb", **parameters), Feeder(graph)
    feeder.announce()
    feeder.connect()
    return process, feeder


def stream(scene):
    return np.pad(scene.audio, ((0, 0), (1, 1)))


def samples_of(messages):
    return np.concatenate([np.frombuffer(message.data, "<i2") for message in list(messages)]) / 32768


def found_in(dry, sound, near):
    """How like `dry` the sound is where it fits best, if it begins about `near` seconds into that."""
    padded = np.pad(sound, (0, len(dry)))
    lag = abs(signal.correlate(dry, sound))[len(sound) - 1 :][: round((near + 1) * RATE)].argmax()
    return likeness(
        dry * (np.arange(len(dry)) > lag) * (np.arange(len(dry)) < lag + len(sound)), np.roll(padded, lag)[: len(dry)]
    )


def test_the_targets_audio_and_utterances(graph):
    scene = Scene(ARRAY.positions, 8)
    said = [scene.say(talker(40, 10, 0.5, 3, 1.5)), scene.say(talker(-60, 10, 3.2, 6, 1.5))]
    plain, stamped = (
        graph.listen(AudioData, f"{NODE}/target_audio"),
        graph.listen(AudioDataStamped, f"{NODE}/target_audio_stamped"),
    )
    utterances, infos = graph.listen(Float32MultiArray, f"{NODE}/utterance"), []
    graph.node.create_subscription(AudioInfo, f"{NODE}/audio_info", lambda info: infos.append(info), LATCHED)
    listening(graph)[1].play(stream(scene))
    wait_for(lambda: len(utterances) == 2 and to_seconds(stamped[-1].header.stamp) > 1007.7)
    assert (infos[0].channels, infos[0].sample_rate, infos[0].sample_format) == (1, RATE, "S16LE")
    assert {len(message.data) for message in plain} == {1024}
    stamps = [to_seconds(message.header.stamp) for message in list(stamped)]
    np.testing.assert_allclose(stamps, 1000 + 0.032 * np.arange(len(stamps)), atol=1e-4)  # It goes on through silence.
    for dry, utterance, start in zip(said, utterances, (0.5, 3.2)):
        assert likeness(dry, samples_of(plain)) > 0.7
        assert found_in(dry, np.array(utterance.data), start) > 0.75 and 2.5 < len(utterance.data) / RATE < 4


def test_two_talkers_at_once_are_two_voices_and_an_alarm_is_none(graph):
    scene, seconds = Scene(ARRAY.positions, 9), np.arange(2 * RATE) / RATE
    scene.play(np.sign(np.sin(6000 * seconds)) * (seconds % 0.5 < 0.3), 0.5, talker(170).position)
    said = [scene.say(talker(40, 10, 2.5, 9, 1.5)), scene.say(talker(-60, 10, 3.5, 9, 1.5))]
    lists, audio, speaking = graph.listen(IdsList, "/humans/voices/tracked"), {}, {}
    frames = graph.listen(import_module("tf2_msgs.msg").TFMessage, "/tf") if find_spec("tf2_ros") else None
    process, feeder = listening(graph, ros4hri=True)
    for message in feeder.paced(stream(scene)):
        feeder.publisher.publish(message)
        for name in set(lists[-1].ids if lists else []) - audio.keys():
            audio[name] = graph.listen(AudioData, f"/humans/voices/{name}/audio")
            speaking[name] = graph.listen(Bool, f"/humans/voices/{name}/is_speaking")
    wait_for(lambda: not lists[-1].ids)  # The audio has stopped.
    assert len(audio) == 2 and all(re.fullmatch(r"[a-z]+\d+", name) for name in audio)
    for name, own, other, azimuth in zip(audio, said, said[::-1], (40, -60)):
        sound = samples_of(audio[name])
        assert found_in(own, sound, 5) > 0.65 > 0.4 > found_in(other, sound, 5)
        assert np.mean([message.data for message in speaking[name]]) > 0.7
        if frames is not None:
            placed = [
                each for message in frames for each in message.transforms if each.child_frame_id == f"voice_{name}"
            ]
            assert off(azimuth_of(placed[-1].transform.translation), azimuth) < 10
    assert process.interrupt() == 0


def test_without_hri_msgs_it_says_what_to_install(graph, tmp_path):
    (tmp_path / "hri_msgs.py").write_text("")  # The node runs in this folder, so this hides the package.
    process = graph.start("localizer_node", input="topic", array="respeaker_usb", ros4hri=True)
    assert process.wait(30) == 1 and "apt install ros-$ROS_DISTRO-hri-msgs" in process.log


@pytest.mark.parametrize("stamped", [True, False], ids=["stamped", "plain, in one burst"])
def test_the_echo_of_audio_on_a_topic_is_cancelled(graph, stamped):
    scene, sent = Scene(ARRAY.positions, 8), 0.1 * voice(7, RATE, np.random.default_rng(3))
    scene.play(sent, 0.7, talker(-120, -20, distance=0.2).position, 15)
    scene.say(talker(50, 15, 4.5, 8, 1.5))
    kind, sources = AudioDataStamped if stamped else AudioData, graph.listen(PoseArray, f"{NODE}/sources")
    publisher = graph.node.create_publisher(kind, "/speech", 1000)
    _, feeder = listening(graph, playback_topic="/speech", playback_format="1,24000,S16LE")
    wait_for(publisher.get_subscription_count)
    time.sleep(0.3)
    parts, start = np.split(signal.resample_poly(sent, 3, 2), 70), time.time()
    feeder.time = start
    for message in feeder.paced(stream(scene)):
        while parts and feeder.time - start > 0.45 + stamped * (70 - len(parts)) / 10:
            header = to_header("", start + 0.5 + (70 - len(parts)) / 10)
            audio = AudioData(data=array.array("B", StreamFormat(1, 24_000).encode(parts.pop(0))))
            publisher.publish(AudioDataStamped(header=header, audio=audio) if stamped else audio)
        feeder.publisher.publish(message)
    wait_for(lambda: to_seconds(sources[-1].header.stamp) > start + 7.9)
    assert max(off(azimuth_of(pose.position), 50) for message in sources for pose in message.poses) < 15
    assert np.mean([bool(each.poses) for each in sources if to_seconds(each.header.stamp) > start + 5.2]) > 0.9


def test_played_audio_without_a_format_is_reported(graph):
    publisher = graph.node.create_publisher(AudioData, "/speech", 10)
    _, feeder = listening(graph, playback_topic="/speech")
    wait_for(publisher.get_subscription_count)
    for message in feeder.paced(stream(Scene(ARRAY.positions, 1.5))):
        publisher.publish(AudioData(data=array.array("B", bytes(640))))
        feeder.publisher.publish(message)
    assert any("set `playback_format`" in status.message for status in graph.statuses())
