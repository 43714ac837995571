"""What every node shares: parameters, and a life that Ctrl-C ends cleanly."""

import faulthandler
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from threading import Thread
from typing import Any

import rclpy
from rclpy.exceptions import InvalidTopicNameException
from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from ..config import Settings
from ..errors import InputError
from .parameters import Parameters, overridden_qos


class BaseNode(Node):
    """ROS callbacks run in a background thread, and `work` in the main one."""

    def __init__(self, name: str, groups: tuple[type[Settings], ...]) -> None:
        super().__init__(name)
        self.settings, self.closing = Parameters(self, groups), ExitStack()  # The latter lets go of what is not ROS's.

    def create_publisher(self, msg_type: Any, topic: str, qos_profile: Any, **options: Any) -> Any:
        with overridden_qos(self, "publisher", topic, qos_profile) as qos:
            return super().create_publisher(msg_type, topic, **(options | qos))

    def create_subscription(self, msg_type: Any, topic: str, callback: Any, qos_profile: Any, **options: Any) -> Any:
        with overridden_qos(self, "subscription", topic, qos_profile) as qos:
            return super().create_subscription(msg_type, topic, callback, **(options | qos))

    def now(self) -> float:
        """ROS time in seconds."""
        return self.get_clock().now().nanoseconds * 1e-9

    def work(self) -> None:
        """Do a little, and return within a fraction of a second."""
        time.sleep(0.2)


def run(make_node: Callable[[], BaseNode]) -> None:
    """Run a node until SIGINT or SIGTERM. A user's mistake ends it with one line."""
    stops: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: stops.append(received))
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except (rclpy_implementation.RCLError, rclpy_implementation.UnknownROSArgsError) as error:
        sys.exit(f"error: {str(error).split(', at ')[0]}")
    try:
        _serve(make_node(), stops)
    except (InputError, InvalidTopicNameException) as error:
        sys.exit(f"error: {error}")
    finally:
        rclpy.try_shutdown()


def _serve(node: BaseNode, stops: list[int]) -> None:
    executor = SingleThreadedExecutor()
    executor.add_node(node)

    def spin() -> None:
        while not stops:
            executor.spin_once()

    alarm = node.create_guard_condition(lambda: None)
    callbacks = Thread(target=spin, daemon=True)
    callbacks.start()
    try:
        while not stops:
            node.work()
            if not callbacks.is_alive() and not stops:
                sys.exit(1)  # The thread has printed why.
    finally:
        faulthandler.dump_traceback_later(4, exit=True)  # Should DDS or a sound driver hang, say where and end anyway.
        stops.append(0)
        alarm.trigger()
        callbacks.join()
        executor.shutdown()  # Left to the garbage collector, it may find its parts gone and print a traceback.
        node.closing.close()
        node.destroy_node()
