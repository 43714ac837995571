"""A node's statuses, on /diagnostics and in its log."""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from ..robot.status import ERROR, WARN, Status
from .conversions import to_header
from .node import BaseNode

PERIOD = 1.0  # seconds between messages while nothing changes


class Diagnostics:
    """Publishes at each change and every second. It logs a status once, when it arises."""

    def __init__(self, node: BaseNode) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._name = f"{node.get_fully_qualified_name().lstrip('/')}: audio"
        self._statuses: list[Status] = []
        self._due = 0.0

    def is_due(self, statuses: list[Status]) -> bool:
        return statuses != self._statuses or time.monotonic() >= self._due

    def publish(self, statuses: list[Status], hardware: str, values: dict[str, str]) -> None:
        self._log(statuses)
        self._statuses, self._due = statuses, time.monotonic() + PERIOD
        worst_first = sorted(statuses, key=lambda status: -status.level)
        status = DiagnosticStatus(
            level=bytes([worst_first[0].level]),
            name=self._name,
            message=". ".join(map(str, worst_first)),
            hardware_id=hardware,
            values=[KeyValue(key=key, value=value) for key, value in {"state": worst_first[0].state, **values}.items()],
        )
        self._publisher.publish(DiagnosticArray(header=to_header("", self._node.now()), status=[status]))

    def _log(self, statuses: list[Status]) -> None:
        logger = self._node.get_logger()
        for status in statuses:  # rclpy wants a line of its own for each severity.
            if status in self._statuses:
                continue
            if status.level == ERROR:
                logger.error(str(status))
            elif status.level == WARN:
                logger.warning(str(status))
            else:
                logger.info(str(status))
        over = {old.state for old in self._statuses if old.level == WARN} - {status.state for status in statuses}
        if over and all(status.level < ERROR for status in statuses):
            logger.info(f"no longer: {', '.join(sorted(over))}")
