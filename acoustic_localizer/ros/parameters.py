"""ROS parameters, derived from the settings in `config`."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import Field, replace
from difflib import get_close_matches
from typing import Any, TypeVar

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor, SetParametersResult
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import QoSPolicyKind, QoSProfile
from rclpy.qos_overriding_options import QoSOverridingOptions

from ..config import SPECS, Settings, convert, offered
from ..errors import InputError, unknown

Group = TypeVar("Group", bound=Settings)


def _descriptor(spec: Field[Any]) -> ParameterDescriptor:
    about = spec.metadata
    descriptor = ParameterDescriptor(
        description=about["help"] + (f" Unit: {about['unit']}." if about["unit"] else ""),
        additional_constraints=f"one of: {', '.join(about['choices'])}" if about["choices"] else "",
        read_only=not about["live"],
        dynamic_typing=True,  # so that 1 serves for 1.0, and 7 for a label
    )
    if about["bounds"] and spec.type is float:
        low, high = map(float, about["bounds"])
        descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
    elif about["bounds"] and spec.type is int:
        low, high = about["bounds"]
        descriptor.integer_range = [IntegerRange(from_value=low, to_value=high)]
    elif about["bounds"]:
        descriptor.additional_constraints = "each from {:g} to {:g}".format(*about["bounds"])
    return descriptor


@contextmanager
def overridden_qos(node: Node, role: str, topic: str, qos: QoSProfile | int) -> Iterator[dict[str, Any]]:
    """The arguments with which a publisher or a subscription obeys `qos_overrides`, which rclpy otherwise ignores.

    Only the policies that are given become parameters. Any other would keep its first value for good.
    """
    names = [name for name in node._parameter_overrides if name.startswith("qos_overrides.")]
    prefix = f"qos_overrides.{node.resolve_topic_name(topic)}.{role}" if names else ""
    given = [name.rpartition(".")[2] for name in names if name.rpartition(".")[0] == prefix]
    if not given:
        yield {"qos_profile": qos}
        return
    kinds = {name.lower(): kind for name, kind in QoSPolicyKind.__members__.items()}
    for name in given:
        if name not in kinds:
            raise unknown("QoS policy", name, kinds)
    options = QoSOverridingOptions([kinds[name] for name in given])
    try:  # rclpy changes the profile in place, and ours are shared.
        yield {"qos_profile": copy(qos), "qos_overriding_options": options}
    except (ParameterException, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"{prefix}: {error}") from None


class Parameters:
    """Declares every setting of `groups` on a node. Index it by a group to get that group's current values."""

    def __init__(self, node: Node, groups: tuple[type[Settings], ...]) -> None:
        given = {name: parameter.value for name, parameter in node._parameter_overrides.items()}
        self._refuse_misspelt(node, given)
        self._values = {group: group(**self._converted(group, given)) for group in groups}
        for settings in self._values.values():
            for spec in offered(settings):
                value = getattr(settings, spec.name)
                if isinstance(value, tuple):
                    value = list(value) or ""  # ROS cannot give an empty list a type
                try:
                    node.declare_parameter(spec.name, value, _descriptor(spec), ignore_override=True)
                except ParameterException as error:
                    raise InputError(str(error)) from None
        node.add_on_set_parameters_callback(self._on_set)

    def __getitem__(self, group: type[Group]) -> Group:
        return self._values[group]  # type: ignore[return-value]

    @staticmethod
    def _converted(group: type[Settings], given: dict[str, Any]) -> dict[str, Any]:
        return {spec.name: convert(spec, given[spec.name]) for spec in offered(group) if spec.name in given}

    @staticmethod
    def _refuse_misspelt(node: Node, given: dict[str, Any]) -> None:
        """A file may hold other programs' parameters too, so only a near miss is an error."""
        for name in given:
            if name not in SPECS and not node.has_parameter(name) and not name.startswith("qos_overrides"):
                if get_close_matches(name.lower(), SPECS, cutoff=0.8):
                    raise unknown("parameter", name, SPECS)
                node.get_logger().warning(f"ignoring the {unknown('parameter', name, SPECS)}".split("; choose")[0])

    def _on_set(self, parameters: list[Parameter]) -> SetParametersResult:
        given = {parameter.name: parameter.value for parameter in parameters}
        try:
            changes = {group: self._converted(group, given) for group in self._values}
            self._values |= {group: replace(self._values[group], **new) for group, new in changes.items() if new}
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)
