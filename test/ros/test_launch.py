"""The installed package, as colcon builds it and ros2 launch starts it."""

import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
import yaml
from geometry_msgs.msg import PoseArray
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger

from acoustic_localizer.ros.conversions import to_seconds
from acoustic_localizer.simulation import PERIOD, TALKERS
from tools.live_scenes import RATE, bearing_error, talker
from tools.ros_graph import wait_for

ROOT = Path(__file__).parents[2]
needs_launch = pytest.mark.skipif(not shutil.which("ros2"), reason="needs ros2 launch")


@pytest.fixture(scope="module", params=[[], ["--symlink-install"]], ids=["plain", "symlinks"])
def sourced(request, tmp_path_factory):
    """The start of a command that runs in a colcon workspace with a copy of the package."""
    workspace = tmp_path_factory.mktemp("workspace")
    shutil.copytree(
        ROOT, workspace / "src/package", ignore=shutil.ignore_patterns(".*", "*.egg-info", "build", "install")
    )
    subprocess.run([sys.executable, "-m", "colcon", "build", *request.param], cwd=workspace, check=True)
    return ["bash", "-c", 'source "$0"/install/local_setup.bash && exec "$@"', workspace]


@pytest.fixture
def take(tmp_path):
    soundfile.write(tmp_path / "take 1.wav", talker(100, 3), RATE)
    return tmp_path / "take 1.wav"


def launch(graph, sourced, *arguments, **options):
    return graph.run(*sourced, "ros2", "launch", "acoustic_localizer", *arguments, **options)


def stop(process):
    assert process.interrupt() == 0
    assert "process has died" not in process.log


def test_colcon_installs_the_nodes_the_command_and_the_data(graph, sourced, take):
    prefix = sourced[-1] / "install/acoustic_localizer"
    assert (prefix / "share/acoustic_localizer/launch/train.launch.py").exists()
    assert all(os.access(prefix / "lib/acoustic_localizer" / s.name, os.X_OK) for s in (ROOT / "scripts").iterdir())
    code = "import acoustic_localizer as a, shutil; print(a.__file__); print(shutil.which('acoustic-localizer'))"
    paths = subprocess.check_output([*sourced, "python3", "-c", code], cwd=take.parent, text=True).splitlines()
    assert all(path.startswith(str(sourced[-1])) for path in paths)
    sources = graph.listen(PoseArray, "/acoustic_localizer/sources")
    arguments = [
        "-p",
        "input:=file",
        "-p",
        f"file:={take}",
        "-p",
        "array:=respeaker_usb",
        "-p",
        "radius:=1",
        "-p",
        "loop:=true",
    ]
    graph.run(*sourced, prefix / "lib/acoustic_localizer/localizer_node", "--ros-args", *arguments)
    wait_for(lambda: sum(bool(message.poses) for message in sources) > 30)
    assert bearing_error(sources, 100) < 3


@needs_launch
def test_localize_with_no_arguments_finds_the_array(graph, sourced, microphone):
    microphone.plug_in(np.tile(talker(-20, 3), (10, 1)))
    sources = graph.listen(PoseArray, "/acoustic_localizer/sources")
    process = launch(graph, sourced, "localize.launch.py", env=microphone.env)
    wait_for(lambda: sum(bool(message.poses) for message in sources) > 30)
    assert bearing_error(sources, -20) < 3
    stop(process)


@needs_launch
def test_localize_arguments_win_over_the_parameter_file(graph, sourced, take):
    saved = "acoustic_localizer:\n ros__parameters:\n  array: respeaker_usb\n  radius: 3\n  mount_xyz: [0, 0, 0.5]\n"
    (take.parent / "robot.yaml").write_text(saved)
    sources = graph.listen(PoseArray, "/robot/acoustic_localizer/sources")
    arguments = [f"file:={take}", "loop:=true", "params_file:=robot.yaml", "namespace:=robot", "radius:=2"]
    mount = ["mount_frame:=base", "fixed_frame:=base", "mount_rpy_deg:=[0, 0, 30.5]"]
    process = launch(graph, sourced, "localize.launch.py", *arguments, *mount)
    wait_for(lambda: sum(bool(m.poses) for m in sources if m.header.frame_id == "base") > 30)
    assert bearing_error(sources, 130.5) < 3
    point = next(message for message in reversed(sources) if message.poses).poses[0].position
    assert math.hypot(point.x, point.y, point.z - 0.5) == pytest.approx(2)
    stop(process)


@needs_launch
def test_train(graph, sourced, take):
    arguments = [f"file:={take}", "loop:=true", "array:=respeaker_usb", "label:=007", "seconds:=2"]
    process = launch(graph, sourced, "train.launch.py", *arguments)
    assert graph.call(Trigger, "/acoustic_trainer/record").success
    wait_for((take.parent / "positions.npz").exists)
    assert "007" in graph.call(Trigger, "/acoustic_trainer/list").message
    stop(process)


@needs_launch
def test_the_demos_head_settles_on_a_talker_without_oscillating(graph, sourced):
    joints = graph.listen(JointState, "/simulated_head/joint_states")
    process = launch(graph, sourced, "demo.launch.py", "rviz:=false")
    wait_for(lambda: joints and joints[-1].position[0])  # Only then have all three nodes found each other.
    now = to_seconds(joints[-1].header.stamp) + 3  # after that first turn is over
    start, who = min((now + (talker.start - now) % PERIOD, talker) for talker in TALKERS)
    end = start + who.end - who.start
    wait_for(lambda: to_seconds(joints[-1].header.stamp) > end)
    pans = np.degrees([state.position[0] for state in joints if start < to_seconds(state.header.stamp) < end])
    assert np.abs(pans[-10:] - math.degrees(who.azimuth)).max() < 5
    assert np.abs(np.diff(pans)).sum() < abs(pans[-1] - pans[0]) + 10
    stop(process)


@needs_launch
def test_the_demo_without_a_head_offers_every_topic_that_rviz_shows(graph, sourced):
    process = launch(graph, sourced, "demo.launch.py", "rviz:=false", "head:=false")
    graph.says("working")
    offered = dict(graph.node.get_topic_names_and_types())
    displays = yaml.safe_load((ROOT / "config/localizer.rviz").read_text())["Visualization Manager"]["Displays"]
    shown = {f"/{d['Topic']['Value']}": d["Class"].split("/")[1] for d in displays if "Topic" in d}
    ours = {topic: kind for topic, kind in shown.items() if topic.startswith("/acoustic_localizer/")}
    assert len(ours) == 3
    assert {topic: offered[topic][0].split("/")[2] for topic in ours} == ours
    stop(process)
