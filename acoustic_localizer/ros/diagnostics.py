"""A node's findings, on /diagnostics and in its log."""

import time
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from ..diagnostics.findings import ERROR, WARN, Finding
from .conversions import to_header
from .node import BaseNode

LOOK = 0.2  # Seconds between looks at the node's state.
PERIOD = 1.0  # Seconds between messages while it does not change.


class Diagnostics:
    """Publishes at each change and every second. It logs a finding once, when it arises."""

    def __init__(self, node: BaseNode) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._name = f"{node.get_fully_qualified_name().lstrip('/')}: audio"
        self.findings: list[Finding] = []
        self._looked_at = self._published_at = 0.0

    def is_due(self) -> bool:
        return time.monotonic() >= self._looked_at + LOOK

    def update(self, findings: list[Finding], hardware: str, values: Callable[[], dict[str, str]]) -> None:
        self._looked_at = time.monotonic()
        if findings == self.findings and self._looked_at < self._published_at + PERIOD:
            return
        self._log(findings)
        self.findings, self._published_at = findings, self._looked_at
        worst = max(findings, key=lambda finding: finding.level)
        status = DiagnosticStatus(
            level=bytes([worst.level]),
            name=self._name,
            message=". ".join(map(str, sorted(findings, key=lambda finding: -finding.level))),
            hardware_id=hardware,
            values=[KeyValue(key=key, value=value) for key, value in {"state": worst.state, **values()}.items()],
        )
        self._publisher.publish(DiagnosticArray(header=to_header("", self._node.now()), status=[status]))

    def _log(self, findings: list[Finding]) -> None:
        logger = self._node.get_logger()
        for finding in findings:  # rclpy wants a line of its own for each severity.
            if finding in self.findings:
                continue
            if finding.level == ERROR:
                logger.error(str(finding))
            elif finding.level == WARN:
                logger.warning(str(finding))
            else:
                logger.info(str(finding))
        over = {old.state for old in self.findings if old.level == WARN} - {finding.state for finding in findings}
        if over and all(finding.level < ERROR for finding in findings):
            logger.info(f"no longer: {', '.join(sorted(over))}")
