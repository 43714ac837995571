import pytest
from geometry_msgs.msg import PointStamped
from std_msgs.msg import Bool, Int32
from std_srvs.srv import Trigger

from acoustic_localizer.ros import mute
from acoustic_localizer.ros.audio_topics import LATCHED
from acoustic_localizer.ros.conversions import to_header, to_point, to_seconds
from tools.live_scenes import azimuth_of, talker
from tools.ros_graph import Feeder, wait_for

NODE = "/acoustic_localizer"


def listening(graph):
    targets, feeder = graph.listen(PointStamped, f"{NODE}/target"), Feeder(graph)
    graph.start("localizer_node", input="topic", array="respeaker_usb")
    feeder.announce()
    feeder.connect()
    return feeder, targets


def test_a_behaviour_holds_the_target_and_releases_it(graph):
    ids, points = (
        graph.node.create_publisher(k, f"{NODE}/hold_{n}", 1) for k, n in [(Int32, "id"), (PointStamped, "point")]
    )
    feeder, targets = listening(graph)

    def faced(azimuth):
        feeder.play(talker(azimuth, 1.6))
        wait_for(lambda: targets and to_seconds(targets[-1].header.stamp) > feeder.time - 0.1)
        return pytest.approx(azimuth_of(targets[-1].point), abs=5)

    assert faced(30) == 30
    ids.publish(Int32(data=1))
    assert faced(-100) == 30
    points.publish(PointStamped(header=to_header("microphone_array", 0), point=to_point([-2, 2, 0])))
    assert faced(-100) == 135
    assert graph.call(Trigger, f"{NODE}/release").success
    assert faced(-100) == -100


def test_a_mute_that_was_latched_before_the_node_started_is_obeyed(graph):
    graph.node.create_publisher(Bool, f"{NODE}/mute", LATCHED).publish(Bool(data=True))
    feeder, targets = listening(graph)
    feeder.play(talker(30, 1.5))
    assert any("muted" in status.message for status in graph.statuses()) and not targets


def test_a_mute_lapses_once_its_publisher_is_gone(graph, monkeypatch):
    monkeypatch.setattr(mute, "ORPHANED", 0.6)
    ear, publisher = mute.MuteInput(graph.add_node("ears")), graph.node.create_publisher(Bool, "/ears/mute", 1)
    wait_for(lambda: publisher.publish(Bool(data=True)) or ear.muted)
    with pytest.raises(TimeoutError):
        wait_for(lambda: ear.look() or not ear.muted, 1.5)
    graph.node.destroy_publisher(publisher)
    wait_for(lambda: ear.look() or not ear.muted)
    assert [finding.state for finding in ear.findings()] == ["mute lapsed"]
