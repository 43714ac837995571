import math
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from control_msgs.action import FollowJointTrajectory, PointHead
from geometry_msgs.msg import PointStamped
from rclpy.action import ActionServer
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from acoustic_localizer.ros.conversions import to_header, to_point, to_seconds
from tools.ros_graph import wait_for


@pytest.fixture
def commands(graph):
    return graph.listen(JointTrajectory, "/head_controller/joint_trajectory")


def show(graph, frame, point, until):
    """Publish a target until something comes of it."""
    targets = graph.node.create_publisher(PointStamped, "/acoustic_localizer/target", 1)
    wait_for(targets.get_subscription_count)
    time.sleep(0.5)
    wait_for(
        lambda: targets.publish(PointStamped(header=to_header(frame, time.time()), point=to_point(point))) or until()
    )


def test_a_target_becomes_a_trajectory_and_then_the_head_rests(graph, commands):
    process = graph.start(
        "head_turn_node",
        base_frame="ears",
        head_frame="ears",
        pan_joint="neck",
        invert_tilt=True,
        max_speed_deg=45,
        rest_after=1,
    )
    joints = graph.node.create_publisher(JointState, "/joint_states", 1)
    graph.node.create_timer(
        0.05, lambda: joints.publish(JointState(name=["head_tilt_joint", "neck"], position=[0.0, -math.pi / 4]))
    )
    show(graph, "ears", (1, 1, 0.5), lambda: commands)
    point = commands[0].points[0]
    assert commands[0].joint_names == ["neck", "head_tilt_joint"]
    assert np.degrees(point.positions) == pytest.approx([45, -19.47], abs=0.01)
    assert to_seconds(point.time_from_start) == pytest.approx(2)
    wait_for(lambda: not any(commands[-1].points[0].positions))
    assert process.interrupt() == 0


def test_a_target_that_cannot_be_placed_moves_nothing(graph, commands):
    process = graph.start("head_turn_node")
    show(graph, "ears", (0, 1, 0), lambda: "cannot place ears in base_link" in process.log)
    assert not commands


@pytest.mark.skipif(not find_spec("tf2_ros"), reason="needs tf2_ros")
def test_the_head_looks_from_its_own_height(graph, commands):
    mount = {"mount_frame": "base_link", "mount_xyz": [0, 0, 1], "mount_rpy_deg": [0, 0, 60]}
    graph.start("localizer_node", input="topic", array="respeaker_usb", **mount)
    graph.start("head_turn_node")
    show(graph, "microphone_array", (1, 0, 0), lambda: commands)
    assert np.degrees(commands[0].points[0].positions) == pytest.approx([60, 0], abs=1e-3)


def test_it_says_when_nothing_listens(graph):
    process = graph.start("head_turn_node")
    wait_for(lambda: "nothing listens on /head_controller/joint_trajectory" in process.log)


@pytest.mark.parametrize(
    ("joints", "pan_only", "degrees"),
    [(["head_tilt_joint", "head_pan_joint"], True, [10, 45]), (["head_pan_joint"], False, [45])],
    ids=["a tilt joint that is to stay still", "none at all"],
)
def test_a_stock_controller_is_given_all_its_joints_and_no_others(graph, commands, joints, pan_only, degrees):
    controller = graph.add_node("head_controller")
    controller.declare_parameter("joints", joints)
    states = controller.create_publisher(JointState, "/joint_states", 1)
    controller.create_timer(
        0.05, lambda: states.publish(JointState(name=joints, position=[math.radians(10)] * len(joints)))
    )
    graph.start("head_turn_node", head_frame="base_link", pan_only=pan_only)
    wait_for(states.get_subscription_count)
    time.sleep(1)
    show(graph, "base_link", (1, 1, 0.5), lambda: commands)
    assert commands[0].joint_names == joints
    assert np.degrees(commands[0].points[0].positions) == pytest.approx(degrees)


def serve(graph, kind, name):
    goals = []

    def execute(handle):
        goals.append(handle.request)
        handle.succeed()
        return kind.Result()

    ActionServer(graph.add_node("head_controller"), kind, f"/head_controller/{name}", execute)
    return goals


def test_fetch_is_driven_by_point_head_or_by_its_trajectory_action(graph):
    fetch = ("--params-file", str(Path(__file__).parents[2] / "config/fetch.yaml"))
    process = graph.start("head_turn_node", *fetch, head_frame="torso_lift_link")
    wait_for(lambda: "nothing listens on /head_controller/point_head" in process.log)
    goals = serve(graph, PointHead, "point_head")
    show(graph, "torso_lift_link", (1, 1, 0.5), lambda: goals)
    target = goals[0].target
    assert (target.header.frame_id, goals[0].pointing_axis.x) == ("torso_lift_link", 1) and goals[0].max_velocity > 0
    assert [target.point.x, target.point.y, target.point.z] == pytest.approx([1, 1, 0.5])
    assert process.interrupt() == 0
    goals = serve(graph, FollowJointTrajectory, "follow_joint_trajectory")
    graph.start("head_turn_node", *fetch, head_frame="torso_lift_link", command="follow_joint_trajectory")
    show(graph, "torso_lift_link", (1, 1, 0.5), lambda: goals)
    assert np.degrees(goals[0].trajectory.points[0].positions) == pytest.approx([45, -19.47], abs=0.01)


def test_tiago_gets_both_its_joints_within_their_limits(graph, commands):
    tiago = ("--params-file", str(Path(__file__).parents[2] / "config/tiago.yaml"))
    graph.start("head_turn_node", *tiago, head_frame="torso_lift_link")
    show(graph, "torso_lift_link", (0, 1, 0.5), lambda: commands)
    assert commands[0].joint_names == ["head_1_joint", "head_2_joint"]
    assert np.degrees(commands[0].points[0].positions) == pytest.approx([70, 26.57], abs=0.01)
