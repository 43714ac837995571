"""What the launch files share. They run alone or within a robot's launch, which they neither change nor end."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, make_dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from ament_index_python import PackageNotFoundError, get_package_share_directory
from launch.actions import EmitEvent, OpaqueFunction, RegisterEventHandler
from launch.event_handlers import OnProcessExit
from launch.events.process import ShutdownProcess
from launch.logging import get_logger, launch_config
from launch.substitutions import SubstitutionFailure, TextSubstitution
from launch.utilities import perform_substitutions
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import ExecutableInPackage
from rclpy.exceptions import InvalidNamespaceException
from rclpy.validate_namespace import validate_namespace

from launch import Action, LaunchContext, LaunchDescription

from ..config import NODE_SETTINGS, FrameConfig, convert, offered
from ..errors import InputError
from ..settings_file import ROS_OWN, read_settings
from .launch_arguments import Argument, is_alone, meant_for_us

PACKAGE = "acoustic_localizer"
Typed = Mapping[str, str]  # Each argument's text, and `full_namespace`, which begins with any that was pushed.


def is_true(name: str, value: object) -> bool:
    """An argument that is no setting, read as a setting would be."""
    return convert(fields(make_dataclass("Switch", [(name, bool)]))[0], value)


def has_rviz() -> bool:
    try:
        return bool(ExecutableInPackage("rviz2", "rviz2").perform(LaunchContext()))
    except (PackageNotFoundError, SubstitutionFailure):
        return False


def _namespace(typed: Typed) -> str | None:
    try:
        validate_namespace("/" + typed["namespace"].strip("/"))
    except InvalidNamespaceException as error:
        raise InputError(str(error)) from None
    return typed["namespace"] or None


def node(typed: Typed, executable: str, parameters: Mapping[str, Any], **options: Any) -> Node:
    """One of our nodes. Text reaches it as typed, not parsed as YAML."""
    values = {
        name: ParameterValue([TextSubstitution(text=value)], value_type=str) if isinstance(value, str) else value
        for name, value in parameters.items()
    }
    namespace = _namespace(typed)
    return Node(
        package=PACKAGE, executable=executable, namespace=namespace, parameters=[values], output="screen", **options
    )


def _rviz(typed: Typed, settings: Mapping[str, Any], clock: Mapping[str, Any]) -> Node:
    """RViz, with a view of its own in the launch's log folder that suits the settings of the node which draws."""
    from ..array.geometry import MicrophoneArray  # Only a launch with RViz waits for numpy.
    from .view import Extent, configured

    if not has_rviz():
        raise InputError("rviz:=true needs rviz2: sudo apt install ros-$ROS_DISTRO-rviz2")
    array, frames = None, FrameConfig()
    with suppress(InputError):  # The node says what is wrong with them.
        given = [spec for spec in fields(frames) if spec.name in settings]
        frames = FrameConfig(**{spec.name: convert(spec, settings[spec.name]) for spec in given})
        array = MicrophoneArray.load(settings["array"]) if settings.get("array") else None
    template = Path(get_package_share_directory(PACKAGE), "config", "localizer.rviz")
    fixed_frame, reach = frames.fixed_frame or frames.mount_frame, Extent.of(array, frames.radius).reach
    with NamedTemporaryFile("w", suffix=".rviz", prefix="view_", dir=launch_config.log_dir, delete=False) as view:
        view.write(configured(template, typed["full_namespace"], fixed_frame, reach))
    arguments = ["-d", view.name]
    return Node(
        package="rviz2", executable="rviz2", namespace=_namespace(typed), arguments=arguments, parameters=[clock]
    )


def together(typed: Typed, nodes: Sequence[Node], settings: Mapping[str, Any], **clock: Any) -> list[Action]:
    """The nodes, and RViz if it is asked for. When a node ends, so do all of these, and nothing else."""
    processes = [*nodes, _rviz(typed, settings, clock)] if is_true("rviz", typed["rviz"]) else list(nodes)

    def stop_all(_: object, context: LaunchContext) -> EmitEvent | None:
        stop = ShutdownProcess(process_matcher=lambda process: process in processes)
        return None if context.is_shutdown else EmitEvent(event=stop)

    return [*(RegisterEventHandler(OnProcessExit(target_action=each, on_exit=stop_all)) for each in nodes), *processes]


def description(arguments: Sequence[Argument], start: Callable[[Typed], list[Action]]) -> LaunchDescription:
    """A launch file that starts what `start` makes of its arguments. After a mistake in them, it starts nothing."""

    def run(context: LaunchContext) -> list[Action]:
        logger, table, ours = get_logger(PACKAGE), context.launch_configurations, meant_for_us(context)
        defaults = {each.name: perform_substitutions(context, each.default_value) for each in arguments}
        if theirs := sorted(defaults.keys() & table.keys() - ours):
            logger.info(f"not using the including launch's {', '.join(theirs)}; pass the include what is meant for it")
        typed = defaults | {name: table[name] for name in defaults.keys() & ours if table.get(name)}
        try:
            return start(
                typed | {"full_namespace": posixpath.join(table.get("ros_namespace") or "", typed["namespace"])}
            )
        except InputError as error:
            if is_alone(context):
                raise
            logger.error(f"not started: {error}")
            return []

    return LaunchDescription([*arguments, OpaqueFunction(function=run)])


def describe(executable: str, name: str) -> LaunchDescription:
    """A listening node, with an argument for each of its parameters. Arguments win over the parameter file."""
    specs = [spec for group in NODE_SETTINGS[executable] for spec in offered(group)]

    def start(typed: Typed) -> list[Action]:
        given: dict[str, Any] = {spec.name: typed[spec.name] for spec in specs if typed[spec.name]}
        if typed["topic"]:
            given["audio_topic"] = typed["topic"]
        for argument, implied in (("audio_topic", "topic"), ("file", "file")):
            if argument in given:
                given.setdefault("input", implied)
        saved = read_settings(typed["params_file"], name) if typed["params_file"] else {}
        values = {spec.name: convert(spec, saved[spec.name]) for spec in specs if spec.name in saved} | given
        texts = {key: str(value) for key, value in values.items()}  # Lists too: ROS has no empty or mixed ones.
        own = {key: value for key, value in saved.items() if key.partition(".")[0] in ROS_OWN}
        simulated = typed["use_sim_time"] or saved.get("use_sim_time")  # If unset, a robot's SetParameter holds.
        clock = {} if simulated is None else {"use_sim_time": is_true("use_sim_time", simulated)}
        return together(typed, [node(typed, executable, texts | own | clock)], values, **clock)

    arguments = [
        *(Argument(spec.name, default_value="", description=spec.metadata["help"]) for spec in specs),
        Argument("topic", default_value="", description="Short for input:=topic audio_topic:=NAME."),
        Argument("params_file", default_value="", description="A file like config/localizer.yaml."),
        Argument("namespace", default_value="", description="The namespace of the nodes."),
        Argument("use_sim_time", default_value="", description="Follow /clock."),
        Argument("rviz", default_value="false", description="Also start RViz."),
    ]
    return description(arguments, start)
