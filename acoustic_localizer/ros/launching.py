"""What the launch files share. Their arguments derive from the settings in `config`."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from ament_index_python import get_package_share_directory
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration, TextSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext, LaunchDescription

from ..config import ARRAY_FRAME, NODE_SETTINGS, convert
from ..settings_file import read_settings

PACKAGE = "acoustic_localizer"


def node(executable: str, parameters: Mapping[str, Any], **options: Any) -> Node:
    """One of our nodes, which the launch does not outlive. Text reaches it as typed, not parsed as YAML."""
    values = {
        name: ParameterValue([TextSubstitution(text=value)], value_type=str) if isinstance(value, str) else value
        for name, value in parameters.items()
    }
    return Node(
        package=PACKAGE,
        executable=executable,
        namespace=LaunchConfiguration("namespace"),
        parameters=[values],
        output="screen",
        on_exit=Shutdown(),
        **options,
    )


def rviz(fixed_frame: str, use_sim_time: bool = False) -> Node:
    return Node(
        package="rviz2",
        executable="rviz2",
        namespace=LaunchConfiguration("namespace"),
        arguments=[
            "-d",
            str(Path(get_package_share_directory(PACKAGE), "config", "localizer.rviz")),
            "-f",
            fixed_frame,
        ],
        parameters=[{"use_sim_time": use_sim_time}],
        condition=IfCondition(LaunchConfiguration("rviz")),
    )


def describe(executable: str, name: str) -> LaunchDescription:
    """A listening node, with an argument for each of its parameters. Arguments win over the parameter file."""
    specs = [spec for group in NODE_SETTINGS[executable] for spec in fields(group)]

    def start(context: LaunchContext) -> list[Node]:
        typed = context.launch_configurations
        given: dict[str, Any] = {spec.name: typed[spec.name] for spec in specs if typed[spec.name]}
        if typed["topic"]:
            given["audio_topic"] = typed["topic"]
        for argument, implied in (("audio_topic", "topic"), ("file", "file")):
            if argument in given:
                given.setdefault("input", implied)
        saved = read_settings(typed["params_file"], name) if typed["params_file"] else {}
        values = {spec.name: convert(spec, saved[spec.name]) for spec in specs if spec.name in saved} | given
        simulated = str(typed["use_sim_time"] or saved.get("use_sim_time")).lower() == "true"
        frame = values.get("fixed_frame") or values.get("mount_frame") or values.get("frame_id") or ARRAY_FRAME
        texts = {key: str(value) for key, value in values.items()}  # Lists too: ROS has no empty or mixed ones.
        return [node(executable, texts | {"use_sim_time": simulated}), rviz(frame, simulated)]

    return LaunchDescription(
        [
            *(DeclareLaunchArgument(spec.name, default_value="", description=spec.metadata["help"]) for spec in specs),
            DeclareLaunchArgument("topic", default_value="", description="Short for input:=topic audio_topic:=NAME."),
            DeclareLaunchArgument("params_file", default_value="", description="A file like config/localizer.yaml."),
            DeclareLaunchArgument("namespace", default_value="", description="The namespace of the nodes."),
            DeclareLaunchArgument("use_sim_time", default_value="", description="Follow /clock."),
            DeclareLaunchArgument("rviz", default_value="false", description="Also start RViz."),
            OpaqueFunction(function=start),
        ]
    )
