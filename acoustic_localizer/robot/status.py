"""What a running node says about itself."""

from typing import NamedTuple

OK, WARN, ERROR = range(3)  # as in diagnostic_msgs


class Status(NamedTuple):
    """One condition: a few words that name it, then the cause and what to do."""

    level: int
    state: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.state}: {self.detail}" if self.detail else self.state
