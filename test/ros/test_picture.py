"""What RViz is given to draw."""

import math
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import yaml
from sensor_msgs.msg import PointCloud2
from sounds import LINE, TETRAHEDRON, USB, WALLS
from visualization_msgs.msg import Marker, MarkerArray

from acoustic_localizer import MicrophoneArray, Report, Source
from acoustic_localizer.ros import scenery
from acoustic_localizer.ros.audio_topics import LATCHED
from acoustic_localizer.ros.ears import Viewpoint
from acoustic_localizer.ros.markers import legible
from acoustic_localizer.ros.source_markers import SOUND, TALKER, TARGET, SourceMarkers
from acoustic_localizer.ros.view import Extent, configured
from tools.live_scenes import room
from tools.ros_graph import Feeder, wait_for

HERE = Viewpoint("ears", [0.0, 0.0, 0.0], np.eye(3), 1.0, False)
TEMPLATE = Path(__file__).parents[2] / "config" / "localizer.rviz"


def source(id, azimuth, **rest):
    direction = math.cos(math.radians(azimuth)), math.sin(math.radians(azimuth)), 0.0
    return Source(id, direction, 0.9, 0.05, 1.0)._replace(**rest)


def by_name(markers):
    return {(marker.ns, marker.id): marker for marker in markers}


def on_screen(messages):
    shown = by_name(marker for message in list(messages) for marker in message.markers)
    return {name: marker for name, marker in shown.items() if marker.action != Marker.DELETE}


def texts(messages, namespace):
    return [marker.text for (ns, _), marker in on_screen(messages).items() if ns == namespace]


def test_a_label_and_a_colour_say_who_is_a_voice_and_who_is_the_target():
    sources = [source(1, 40), source(2, -65), source(3, 180, voice=0.1, activity=0.0)]
    drawn = by_name(SourceMarkers()(Report(0, sources, sources[0]), HERE, 1.0))
    assert [drawn["source_labels", id].text for id in (1, 2, 3)] == [
        "TARGET\nvoice 1, 90% sure\n40 deg left",
        "voice 2, 90% sure\n65 deg right",
        "sound 3, silent\n180 deg left",
    ]
    colours = [drawn["sources", id].color for id in (1, 2, 3)]
    assert np.array([[each.r, each.g, each.b] for each in colours]) == pytest.approx(np.array([TARGET, TALKER, SOUND]))
    assert drawn["uncertainty", 1].scale.y == pytest.approx(2 * math.tan(0.1))


def test_a_bearing_is_from_the_arrays_own_front_and_a_position_has_its_distance():
    turned = Viewpoint("odom", [6.0, 0.0, 1.0], np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1.0]]), 1.0, False)
    placed = source(1, 90, position=(6.0, 2.5, 1.0), position_deviation=0.2)
    drawn = by_name(SourceMarkers()(Report(0, [placed]), turned, 1.0))
    assert drawn["source_labels", 1].text.endswith("straight ahead, 2.5 m")
    assert (drawn["uncertainty", 1].pose.position.y, drawn["uncertainty", 1].scale.x) == pytest.approx((2.5, 0.8))


def test_a_held_bearing_is_drawn_and_close_labels_are_kept_apart():
    drawn = by_name(SourceMarkers()(Report(0, [source(1, 10)], source(0, 0, activity=0.0)), HERE, 1.0))
    assert drawn["source_labels", 0].text == "TARGET\nheld\nstraight ahead"
    assert abs(drawn["source_labels", 0].pose.position.z - drawn["source_labels", 1].pose.position.z) > 0.5


@pytest.mark.parametrize(("microphones", "behind"), [(USB, True), (TETRAHEDRON, True), (LINE, False)])
def test_the_dial_spans_what_the_array_tells_apart(microphones, behind):
    array = MicrophoneArray(microphones)
    drawn = by_name(scenery.dial("ears", array, Extent.of(array, 2.0)))
    assert (min(point.x for point in drawn["dial", 0].points) < -1.9) == behind
    assert drawn["front", 0].pose.position.x == pytest.approx(array.centre[0] + 2)


def test_any_label_is_drawn_in_letters_that_rviz_has():
    assert legible("canapé\t<b> 厨", 40, 2) == "canape <b> \\u53a8"
    assert legible("word " * 200, 16, 2) == "word word word\nword word..."


def test_the_view_follows_the_array_and_takes_in_a_whole_room():
    def view(namespace, fixed_frame, array):
        text = configured(TEMPLATE, namespace, fixed_frame, Extent.of(array, 1.0).reach)
        manager = yaml.safe_load(text)["Visualization Manager"]
        return manager["Global Options"]["Fixed Frame"], manager["Views"]["Current"]

    assert yaml.safe_load(configured(TEMPLATE, "", "", 1.0)) == yaml.safe_load(TEMPLATE.read_text())
    fixed, camera = view("/robot/", "odom", MicrophoneArray(WALLS))
    assert (fixed, camera["Target Frame"]) == ("odom", "robot/acoustic_view")
    assert camera["Distance"] > 9


def test_two_talkers_are_two_peaks_and_the_state_is_in_words(graph):
    markers = graph.listen(MarkerArray, "/acoustic_localizer/markers")
    maps = graph.listen(PointCloud2, "/acoustic_localizer/heat_map")
    graph.start("localizer_node", input="topic", array="respeaker_usb")
    wait_for(lambda: any(text.startswith("no publisher") for text in texts(markers, "state")))
    assert on_screen(markers)["state", 0].color.g < 0.5
    feeder = Feeder(graph)
    feeder.announce()
    feeder.connect()
    feeder.play(room(4, (40, 0.5, 4), (-30, 1, 4)))
    assert texts(markers, "state") == ["working"]
    assert sorted(text.count("TARGET") for text in texts(markers, "source_labels")) == [0, 1]

    points = np.concatenate([np.frombuffer(cloud.data, np.uint8).reshape(-1, 16) for cloud in maps[-15:]])
    x, y, _ = points[points[:, 15] > 128, :12].copy().view("<f4").T  # those that are more than half opaque
    near = [np.sum(abs(np.degrees(np.arctan2(y, x)) - azimuth) < 8) for azimuth in (40, 5, -30)]
    assert min(near[0], near[2]) > 10 * (near[1] + 1)
    assert max(cloud.width for cloud in maps) < 500  # of 2,500 directions

    wait_for(lambda: any(text.startswith("no audio") for text in texts(markers, "state")))
    assert not texts(markers, "source_labels") and not maps[-1].width


@pytest.mark.skipif(not find_spec("tf2_ros"), reason="needs tf2_ros")
def test_the_views_frame_hangs_on_whatever_frame_the_audio_names(graph):
    from tf2_msgs.msg import TFMessage

    frames = []
    graph.node.create_subscription(TFMessage, "/tf_static", lambda message: frames.extend(message.transforms), LATCHED)
    graph.start(
        "localizer_node", "-r", "__ns:=/robot", input="topic", array="respeaker_usb", audio_topic="/audio/audio"
    )
    feeder = Feeder(graph, frame="ears")
    feeder.announce()
    feeder.connect()
    feeder.play(room(1))
    assert not frames  # Nobody looks yet.
    graph.listen(MarkerArray, "/robot/acoustic_localizer/markers")
    wait_for(lambda: frames)
    assert (frames[-1].header.frame_id, frames[-1].child_frame_id) == ("ears", "robot/acoustic_view")
