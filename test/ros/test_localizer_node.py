import json
import math
import time

import numpy as np
import pytest
import soundfile
from commands import run
from geometry_msgs.msg import PointStamped, PoseArray
from rcl_interfaces.srv import DescribeParameters
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Bool
from visualization_msgs.msg import Marker, MarkerArray

from acoustic_localizer import Localizer, MicrophoneArray
from acoustic_localizer.audio.pcm import StreamFormat
from acoustic_localizer.ros.conversions import to_seconds
from tools.live_scenes import ARRAY, RATE, azimuth_of, bearing_error, off, room, talker
from tools.ros_graph import Feeder, wait_for

NODE = "acoustic_localizer"


def listening(graph, *arguments, frame="", **parameters):
    process = graph.start("localizer_node", *arguments, input="topic", array="respeaker_usb", **parameters)
    feeder, sources = Feeder(graph, frame=frame), graph.listen(PoseArray, f"/{NODE}/sources")
    feeder.announce()
    feeder.connect()
    return process, feeder, sources


def rows(cloud):
    return np.frombuffer(cloud.data, "<f4").reshape(cloud.width, len(cloud.fields))


def test_every_output_from_a_topic(graph):
    kinds = {"tracks": PointCloud2, "map": PointCloud2, "markers": MarkerArray, "target": PointStamped}
    tracks, maps, markers, targets = (graph.listen(kind, f"/{NODE}/{name}") for name, kind in kinds.items())
    process, feeder, sources = listening(graph, frame="ears", radius=2)
    feeder.play(room(6, (130, 1, 3)))
    wait_for(lambda: to_seconds(sources[-1].header.stamp) > 1005.9)

    heard = [message for message in sources if message.poses]
    assert bearing_error(heard, 130) < 3
    assert {message.header.frame_id for message in heard} == {"ears"}
    assert 1001 < to_seconds(heard[0].header.stamp) < 1001.3
    assert to_seconds(heard[-1].header.stamp) < 1005
    point, turn = heard[30].poses[0].position, heard[30].poses[0].orientation
    forward = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).apply([2, 0, 0])
    assert forward == pytest.approx([point.x, point.y, point.z], abs=1e-4)

    track = next(cloud for cloud in tracks if cloud.header.stamp == heard[30].header.stamp)
    assert [field.name for field in track.fields] == [
        "x",
        "y",
        "z",
        "id",
        "confidence",
        "deviation",
        "activity",
        "voice",
        "target",
        "position_deviation",
    ]
    assert rows(track)[0, :3] == pytest.approx(forward, abs=1e-4)
    assert tracks[-1].width == 0

    peaks = [rows(m)[rows(m)[:, 3].argmax()] for m in maps if 1001.3 < to_seconds(m.header.stamp) < 1003]
    assert np.median([off(math.degrees(math.atan2(y, x)), 130) for x, y, *_ in peaks]) < 15

    assert off(azimuth_of(targets[-1].point), 130) < 3
    assert targets[-1].point.z == 0  # a flat array cannot tell above from below
    assert to_seconds(targets[0].header.stamp) > 1001
    assert to_seconds(targets[-1].header.stamp) < 1005.8

    drawn = [marker for message in markers for marker in message.markers]
    assert {marker.ns for marker in drawn} >= {"sources", "source_labels", "uncertainty", "microphones", "front"}
    assert {marker.header.frame_id for marker in {(m.ns, m.id): m for m in drawn}.values()} == {"ears"}
    assert all(len({(m.ns, m.id) for m in message.markers}) == len(message.markers) for message in markers)
    assert [marker for marker in drawn if marker.ns == "sources"][-1].action == Marker.DELETE
    assert process.interrupt() == 0


def test_the_node_python_and_the_command_line_agree_and_points_start_from_the_arrays_centre(graph, tmp_path):
    centre, samples = np.array([0.3, 0, 1.0]), np.round(room(3, (130, 0.5, 3))[:, 1:5] * 32768) / 32768
    (tmp_path / "array.yaml").write_text(f"microphones: {(ARRAY.positions + centre).tolist()}")
    soundfile.write(tmp_path / "take.wav", samples, RATE)
    tracks = graph.listen(PointCloud2, f"/{NODE}/tracks")
    graph.start("localizer_node", input="topic", array=tmp_path / "array.yaml")
    feeder = Feeder(graph)
    feeder.announce(StreamFormat(4, RATE))
    feeder.connect()
    wait_for(lambda: graph.node.count_publishers(f"/{NODE}/tracks"))
    feeder.play(samples)
    wait_for(lambda: tracks and to_seconds(tracks[-1].header.stamp) > 1002.99)
    published = np.array([[to_seconds(m.header.stamp) - 1000, *row[:5]] for m in tracks for row in rows(m)])

    reports = Localizer(MicrophoneArray.load(tmp_path / "array.yaml"), RATE).process(samples)
    expected = [[r.time, *(centre + s.direction), s.id, s.confidence] for r in reports for s in r.sources]
    assert len(expected) > 60
    np.testing.assert_allclose(published, expected, atol=1e-3)
    lines = run("locate", tmp_path / "take.wav", "--array", tmp_path / "array.yaml", "--format", "jsonl").out
    printed = [source["azimuth_deg"] for line in lines.splitlines() for source in json.loads(line)["sources"]]
    np.testing.assert_allclose(printed, [math.degrees(s.azimuth) for r in reports for s in r.sources], atol=0.02)


def test_a_file_plays_in_real_time_and_its_end_clears_the_outputs(graph, tmp_path):
    soundfile.write(tmp_path / "prise é 1.flac", talker(-70, 6), RATE)
    sources, started = graph.listen(PoseArray, f"/{NODE}/sources"), time.time()
    graph.start(
        "localizer_node", input="file", file=tmp_path / "prise é 1.flac", array="respeaker_usb", frame_id="head"
    )
    graph.says("file ended")
    wait_for(lambda: not sources[-1].poses)
    assert bearing_error(sources, -70) < 3
    assert sources[-1].header.frame_id == "head"
    assert started + 6 < to_seconds(sources[-2].header.stamp) < time.time()


def test_the_target_follows_talkers_who_take_turns(graph):
    targets = graph.listen(PointStamped, f"/{NODE}/target")
    _, feeder, _ = listening(graph)
    feeder.play(room(5, (20, 0.5, 2.5), (179, 2.6, 5)))
    wait_for(lambda: to_seconds(targets[-1].header.stamp) > 1004.8)
    for target in targets:
        stamp, azimuth = to_seconds(target.header.stamp) - 1000, azimuth_of(target.point)
        assert min(off(azimuth, 20) + 180 * (stamp > 3.2), off(azimuth, 179) + 180 * (stamp < 2.6)) < 10


def test_mute_and_live_parameters(graph):
    mute = graph.node.create_publisher(Bool, f"/{NODE}/mute", 1)
    _, feeder, sources = listening(graph)

    def hears(azimuth):
        start = feeder.time
        feeder.play(talker(azimuth, 1.5))
        recent = [message for message in list(sources) if to_seconds(message.header.stamp) > start]
        return any(off(azimuth_of(pose.position), azimuth) < 10 for message in recent for pose in message.poses)

    mute.publish(Bool(data=True))
    assert not hears(0)
    graph.says("muted")
    mute.publish(Bool(data=False))
    assert hears(60)
    assert all(result.successful for result in graph.set(NODE, ignored_sectors_deg=[150, -150], sensitivity=1))
    assert not hears(180)
    assert graph.set(NODE, ignored_sectors_deg="")[0].successful
    assert hears(180)

    refusals = graph.set(NODE, sensitivity=7, ignored_sectors_deg=[10.0], array="paper_square", max_sources="many")
    assert not any(result.successful for result in refusals)
    assert "from 0 to 1" in refusals[0].reason
    live, fixed = graph.call(
        DescribeParameters, f"/{NODE}/describe_parameters", names=["sensitivity", "array"]
    ).descriptors
    assert (live.read_only, fixed.read_only, live.floating_point_range[0].to_value) == (False, True, 1)
    assert live.description


def test_a_parameter_file_as_windows_saves_it(graph, tmp_path):
    text = "/**:\r\n ros__parameters:\r\n  radius: 5e-1\r\n  sensitivity: 1\r\n  frame_id: 7\r\n  channels: []\r\n"
    (tmp_path / "mes réglages.yaml").write_bytes(text.encode("utf-8-sig"))
    _, feeder, sources = listening(graph, "--params-file", tmp_path / "mes réglages.yaml")
    feeder.play(talker(0, 1.5))
    message = wait_for(lambda: [message for message in sources if message.poses])[-1]
    point = message.poses[0].position
    assert (message.header.frame_id, math.hypot(point.x, point.y, point.z)) == ("7", pytest.approx(0.5))


@pytest.mark.parametrize(
    ("arguments", "parameters", "words"),
    [
        ((), {"array": "respeaker_ubs"}, "respeaker_usb"),
        ((), {"sensitivty": 0.4}, "did you mean 'sensitivity'"),
        ((), {"radius": -1}, "radius must be a number from"),
        ((), {"input": "file", "file": "absent.wav", "array": "respeaker_usb"}, "absent.wav: no such file"),
        ((), {"qos_overrides./diagnostics.publisher.reliability": "good"}, "`reliability`: `good`"),
        ((), {"qos_overrides./diagnostics.publisher.dept": 3}, "did you mean 'depth'"),
        (("--params-file", "absent.yaml"), {}, "absent.yaml"),
    ],
)
def test_a_mistake_ends_it_with_a_line_that_names_the_cause(graph, arguments, parameters, words):
    process = graph.start("localizer_node", *arguments, **parameters)
    assert process.wait(30) == 1
    assert words in process.log.splitlines()[-1]
