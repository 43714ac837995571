"""A robot that drives and turns, through the real nodes and tf2."""

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped, PoseWithCovarianceStamped
from places import teach
from sensor_msgs.msg import PointCloud2
from trajectory_msgs.msg import JointTrajectory

from acoustic_localizer.classification import Pose, Trainer
from acoustic_localizer.ros.conversions import to_seconds
from acoustic_localizer.ros.transforms import to_transform
from acoustic_localizer.simulation import voice
from benchmarks.driving import drive
from tools.live_scenes import ARRAY, RATE, room, talker
from tools.ros_graph import Feeder, wait_for

tf2_ros = pytest.importorskip("tf2_ros", reason="needs tf2_ros")
NODE = "/acoustic_localizer"


def play(graph, samples, transforms, **parameters):
    """`transforms` gives the parent, child, xyz and rpy of each transform at a time from the start."""
    graph.start("localizer_node", input="topic", array="respeaker_usb", fixed_frame="odom", **parameters)
    broadcaster, feeder = tf2_ros.TransformBroadcaster(graph.node), Feeder(graph, frame="ears")
    feeder.announce()
    feeder.connect()
    for message in feeder.paced(samples):
        for parent, child, xyz, rpy in transforms(feeder.time - 1000):
            broadcaster.sendTransform(to_transform(parent, child, feeder.time, xyz, rpy))
        feeder.publisher.publish(message)


def columns(cloud):
    return dict(
        zip([field.name for field in cloud.fields], np.frombuffer(cloud.data, "<f4").reshape(cloud.width, -1).T)
    )


def test_driving_past_a_talker_puts_the_target_where_they_are(graph):
    rng, shift = np.random.default_rng(0), np.array([10, 5, 0.9])
    scene = drive(rng, ARRAY.positions, voice(9, RATE, rng), [0.2, 1.5, 0.4], step=0.1)
    targets, poses = (
        graph.listen(PointStamped, f"{NODE}/target"),
        graph.listen(PoseWithCovarianceStamped, f"{NODE}/target_pose"),
    )
    tracks = graph.listen(PointCloud2, f"{NODE}/tracks")
    play(
        graph,
        np.pad(scene.audio, ((0, 0), (1, 1))),
        lambda time: [("odom", "ears", shift + scene.robot(time), (0, 0, 0))],
    )
    wait_for(lambda: to_seconds(targets[-1].header.stamp) > 1008.5)
    first, last = (
        columns(cloud) for cloud in np.take(np.array([each for each in tracks if each.width], object), [0, -1])
    )
    assert first["id"][0] == last["id"][0] and last["target"][0] == 1 and last["voice"][0] > 0.8
    assert first["position_deviation"][0] == 0 < last["position_deviation"][0] < 0.3
    assert np.hypot(targets[-1].point.x - 10.2, targets[-1].point.y - 6.5) < 0.3
    assert sum(poses[0].pose.covariance[:15:7]) > 1e5 > 0.1 > poses[-1].pose.covariance[0]


def test_there_is_no_target_while_the_transform_is_missing(graph):
    targets = graph.listen(PointStamped, f"{NODE}/target")
    play(graph, talker(70, 5), lambda time: [("odom", "ears", (1, 0, 0), (0, 0, 1))] * (not 1.5 < time < 3.5))
    wait_for(lambda: to_seconds(targets[-1].header.stamp) > 1004.8)
    assert {target.header.frame_id for target in targets} == {"odom"}
    assert not [target for target in targets if 1002.3 < to_seconds(target.header.stamp) < 1003.3]


def test_a_head_above_a_flat_array_only_pans(graph):
    commands = graph.listen(JointTrajectory, "/head_controller/joint_trajectory")
    graph.start("head_turn_node", head_frame="head")
    links = [("odom", "base_link", (3, 0, 0), (0, 0, 1)), ("base_link", "ears", (0, 0, 0.8), (0, 0, 0))]
    play(graph, talker(40, 3), lambda _: [*links, ("base_link", "head", (0, 0, 1.3), (0, 0, 0))])
    angles = np.degrees([command.points[0].positions for command in wait_for(lambda: commands)])
    assert abs(angles - [40, 0]).max(axis=0) == pytest.approx([0, 0], abs=3)


def test_a_place_keeps_its_name_when_the_robot_has_turned_to_it(graph, tmp_path):
    trainer = Trainer(tmp_path / "m.npz", ARRAY)
    for label, azimuth in ("sofa", 40), ("door", -70):
        teach(trainer, label, talker(azimuth, 3), pose=Pose("odom", np.zeros(3), np.eye(3)))
    decisions = graph.listen(DiagnosticArray, f"{NODE}/position_decision")
    calls = room(6, (0, 0.5, 2.5), (120, 4, 6), seed=1)
    play(graph, calls, lambda _: [("odom", "ears", (0, 0, 0), (0, 0, np.radians(40)))], model=tmp_path / "m.npz")
    wait_for(lambda: to_seconds(decisions[-1].header.stamp) > 1005.8)
    named, silence, stranger = (
        min(decisions, key=lambda m: abs(to_seconds(m.header.stamp) - at)).status[0] for at in (1002, 1003.5, 1005)
    )
    assert [(each.name, each.message) for each in (named, silence, stranger)] == [
        ("sofa", "named"),
        ("", "silence"),
        ("", "unknown"),
    ]
    assert float(named.values[0].value) > 0.9
    assert any("away from training" in status.message for status in graph.statuses())
