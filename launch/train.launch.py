"""Train labelled positions: set `label` on acoustic_trainer, then call its `record` service."""

from acoustic_localizer.ros.launching import describe
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return describe("trainer_node", "acoustic_trainer")
