"""Localize what a microphone array hears. With no arguments, it finds a known array by its device name."""

from acoustic_localizer.ros.launching import describe
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return describe("localizer_node", "acoustic_localizer")
