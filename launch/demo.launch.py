"""Simulated talkers, the real localizer, and a simulated head that turns to face them. It needs no microphone."""

import shutil

from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node

from acoustic_localizer.config import ARRAY_FRAME
from acoustic_localizer.ros.launching import node, rviz
from launch import LaunchContext, LaunchDescription

# Frames and topics of its own, so that the demo moves no real head on the same network.
ROOM, HEAD = "simulated_room", "simulated_head"
REMAPPINGS = [
    ("head_controller/joint_trajectory", "simulated_head/joint_trajectory"),
    ("joint_states", "simulated_head/joint_states"),
]


def start(context: LaunchContext) -> list[Node]:
    array = context.launch_configurations["array"]
    audio = {"array": array, "audio_topic": "simulated_audio/audio"}
    source, listener = audio | {"input": "simulation"}, audio | {"input": "topic"}
    if context.launch_configurations["head"] == "false":
        return [node("audio_node", source), node("localizer_node", listener), rviz(ARRAY_FRAME)]
    head = {"base_frame": ROOM, "head_frame": HEAD, "pan_limits_deg": [-160.0, 160.0], "max_speed_deg": 120.0}
    return [
        node("simulated_head_node", source | {"base_frame": ROOM, "frame_id": HEAD}, remappings=REMAPPINGS),
        node("localizer_node", listener | {"fixed_frame": ROOM}),
        node("head_turn_node", head, remappings=REMAPPINGS),
        rviz(ROOM),
    ]


def generate_launch_description() -> LaunchDescription:
    has_rviz = "true" if shutil.which("rviz2") else "false"
    return LaunchDescription(
        [
            DeclareLaunchArgument("array", default_value="respeaker_usb", description="A preset or an array file."),
            DeclareLaunchArgument("head", default_value="true", choices=["true", "false"], description="Turn a head."),
            DeclareLaunchArgument("namespace", default_value="", description="The namespace of the nodes."),
            DeclareLaunchArgument("rviz", default_value=has_rviz, description="Also start RViz."),
            OpaqueFunction(function=start),
        ]
    )
