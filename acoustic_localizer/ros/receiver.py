"""Subscriptions that their reader waits on itself, bypassing the executor.

rclpy's executor spends about a millisecond on each message, more than localizing it takes. This is the way of
`rclpy.wait_for_message`, which has not changed since Humble.
"""

from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.subscription import Subscription


class _NotTheExecutors(ReentrantCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


class Receiver:
    """Holds up to `most` subscriptions. Use it from one thread."""

    def __init__(self, node: Node, most: int) -> None:
        self._node, self._group = node, _NotTheExecutors()
        self._subscriptions: dict[str, Subscription] = {}
        self._wait_set = rclpy_implementation.WaitSet(most, 1, 0, 0, 0, 0, node.context.handle)
        self._never = rclpy_implementation.GuardCondition(node.context.handle)  # An empty set cannot be waited on.

    def subscribe(self, role: str, kind: Any, topic: str, callback: Callable[[Any], None], qos: QoSProfile) -> None:
        """Subscribe, in place of whichever subscription had this role."""
        if role in self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.pop(role))
        self._subscriptions[role] = self._node.create_subscription(
            kind, topic, callback, qos, callback_group=self._group
        )

    def receive(self, timeout: float) -> None:
        """Wait for a message, then hand every waiting one to its callback."""
        self._wait_set.clear_entities()
        self._wait_set.add_guard_condition(self._never)
        slots = [(self._wait_set.add_subscription(each.handle), each) for each in self._subscriptions.values()]
        self._wait_set.wait(round(timeout * 1e9))
        for slot, subscription in slots:
            if self._wait_set.is_ready("subscription", slot):
                for _ in range(subscription.qos_profile.depth):
                    taken = subscription.handle.take_message(subscription.msg_type, False)
                    if taken is None:
                        break
                    subscription.callback(taken[0])
