"""Simulated talkers, the real localizer, and a simulated head that turns to face them. It needs no microphone."""

from acoustic_localizer.ros.launch_arguments import Argument
from acoustic_localizer.ros.launching import Typed, description, has_rviz, is_true, node, together
from launch import Action, LaunchDescription

# Frames and topics of its own, so that the demo moves no real head on the same network.
ROOM, HEAD = "simulated_room", "simulated_head"
REMAPPINGS = [
    ("head_controller/joint_trajectory", "simulated_head/joint_trajectory"),
    ("joint_states", "simulated_head/joint_states"),
]


def start(typed: Typed) -> list[Action]:
    audio = {"array": typed["array"], "audio_topic": "simulated_audio/audio"}
    source, listener = audio | {"input": "simulation"}, audio | {"input": "topic"}
    if not is_true("head", typed["head"]):
        nodes = [node(typed, "audio_node", source), node(typed, "localizer_node", listener)]
        return together(typed, nodes, listener)
    head = {"base_frame": ROOM, "head_frame": HEAD, "pan_limits_deg": [-160.0, 160.0], "max_speed_deg": 120.0}
    listener |= {"fixed_frame": ROOM, "radius": "1.7"}
    nodes = [
        node(typed, "simulated_head_node", source | {"base_frame": ROOM, "frame_id": HEAD}, remappings=REMAPPINGS),
        node(typed, "localizer_node", listener),
        node(typed, "head_turn_node", head, remappings=REMAPPINGS),
    ]
    return together(typed, nodes, listener)


def generate_launch_description() -> LaunchDescription:
    arguments = [
        Argument("array", default_value="respeaker_usb", description="A preset or an array file."),
        Argument("head", default_value="true", description="Turn a head: true or false."),
        Argument("namespace", default_value="", description="The namespace of the nodes."),
        Argument("rviz", default_value=str(has_rviz()).lower(), description="Also start RViz."),
    ]
    return description(arguments, start)
