"""The localizer node's CPU, latency and memory at real-time pace, beside a bare rclpy node's."""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from audio_common_msgs.msg import AudioData
from geometry_msgs.msg import PointStamped, PoseArray, PoseWithCovarianceStamped
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Float32MultiArray
from visualization_msgs.msg import MarkerArray

from acoustic_localizer.config import ARRAY_FRAME
from acoustic_localizer.ros.conversions import to_seconds
from acoustic_localizer.ros.transforms import tf2, to_transform
from tools.live_scenes import RATE, room
from tools.ros_graph import Feeder, Graph, wait_for
from tools.virtual_microphone import VirtualMicrophone

WARM_UP = 3  # seconds
THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
# What is subscribed beside ~/sources.
HEAD = {"target": PointStamped}
RVIZ = HEAD | {"markers": MarkerArray, "heat_map": PointCloud2}
VOICE = HEAD | {"target_audio": AudioData, "utterance": Float32MultiArray}
EVERYTHING = RVIZ | VOICE | {"tracks": PointCloud2, "map": PointCloud2, "target_pose": PoseWithCovarianceStamped}
CASES = {
    "topic, bare": {"bare": True},
    "topic": {},
    "topic, RViz": {"outputs": RVIZ},
    "topic, voice": {"outputs": VOICE},
    "topic, every output": {"outputs": EVERYTHING},
    "topic, driving": {"driving": True},
    "topic of 10 ms, bare": {"bare": True, "message": 0.01},
    "topic of 10 ms": {"message": 0.01},
    "device, bare": {"source": "device", "bare": True},
    "device": {"source": "device"},
    "device, every output": {"source": "device", "outputs": EVERYTHING},
}


def driven(graph, driving):
    """The parameters for an array that drives and turns slowly, with its transform at 30 Hz. It needs tf2_ros."""
    if not driving:
        return {}
    frames, began = tf2().TransformBroadcaster(graph.node), time.time()

    def move():
        way = 0.02 * (time.time() - began)
        frames.sendTransform(to_transform("odom", ARRAY_FRAME, time.time(), (way, 0, 0), (0, 0, way)))

    graph.node.create_timer(1 / 30, move)
    return {"fixed_frame": "odom"}


def measure(audio, source="topic", bare=False, outputs=HEAD, message=0.032, driving=False):
    """Milliseconds of CPU for each second, the median milliseconds from audio to result, and megabytes."""
    with ExitStack() as stack:
        graph = stack.enter_context(Graph(stack.enter_context(tempfile.TemporaryDirectory())))
        env, received, sent = dict.fromkeys(THREADS), [], []
        if source == "device":
            microphone = stack.enter_context(VirtualMicrophone())
            microphone.plug_in(np.tile(audio, (2, 1)))
            env |= microphone.env
        if bare:
            process = graph.run(sys.executable, Path(__file__).resolve().with_name("node_bare.py"), source, env=env)
        else:
            process = graph.start(
                "localizer_node", input=source, array="respeaker_usb", env=env, **driven(graph, driving)
            )
        graph.node.create_subscription(
            PoseArray,
            "/acoustic_localizer/sources",
            lambda m: received.append((to_seconds(m.header.stamp), time.time())),
            100,
        )
        for name, kind in outputs.items():
            graph.node.create_subscription(kind, f"/acoustic_localizer/{name}", lambda _: None, 10, raw=True)
        if source == "topic":
            feeder = Feeder(graph)
            feeder.announce()
            feeder.connect()
            feeder.time = time.time()
            feeder.play(audio[: WARM_UP * RATE], message)
        else:
            wait_for(lambda: received)
            time.sleep(WARM_UP)
        received.clear()
        cpu, started = process.cpu, time.time()
        if source == "topic":
            for packet in feeder.paced(audio[WARM_UP * RATE :], message):
                sent.append((to_seconds(packet.header.stamp) + message, time.time()))
                feeder.publisher.publish(packet)
        else:
            time.sleep(len(audio) / RATE - WARM_UP)
        cpu = (process.cpu - cpu) / (time.time() - started)
        stamps, arrivals = np.transpose(received[1:])
        if sent:  # From the moment that the last audio behind each result was published.
            ends, times = np.transpose(sent)
            stamps = times[np.searchsorted(ends, stamps - 1e-5)]
        return 1000 * cpu, 1000 * np.median(arrivals - stamps), process.memory()


def recovery(audio):
    """Seconds from a device's return to the first result: after an unplug, and after a stall."""
    with tempfile.TemporaryDirectory() as folder, Graph(folder) as graph, VirtualMicrophone() as microphone:
        sources = graph.listen(PoseArray, "/acoustic_localizer/sources")
        microphone.plug_in(audio)
        graph.start("localizer_node", env=microphone.env)
        for fail, mend in (
            (microphone.unplug, lambda: microphone.plug_in(audio)),
            (microphone.stall, microphone.resume),
        ):
            wait_for(lambda: len(sources) > 30)
            fail()
            time.sleep(3)
            sources.clear()
            started = time.monotonic()
            mend()
            wait_for(lambda: sources)
            yield time.monotonic() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=12, help="of each run")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each case; the median is printed")
    parser.add_argument("cases", nargs="*", default=[*CASES, "recovery"])
    options = parser.parse_args()
    seconds = options.seconds + WARM_UP
    audio = room(seconds, *[(130 * k, 3 * k + 0.5, 3 * k + 3) for k in range(seconds // 3)])
    runs = {name: [] for name in options.cases if name != "recovery"}
    for _ in range(options.rounds):
        for name, results in runs.items():
            results.append(measure(audio, **CASES[name]))
    print("| case | CPU, ms/s | over bare | latency, ms | over bare | memory, MB |\n" + "| --- " * 6 + "|")
    bare = np.full(3, np.nan)
    for name, results in runs.items():
        cpu, latency, memory = figures = np.median(results, axis=0)
        bare = figures if "bare" in name else bare
        print(f"| {name} | {cpu:.1f} | {cpu / bare[0]:.2f} | {latency:.2f} | {latency / bare[1]:.2f} | {memory:.0f} |")
    if "recovery" in options.cases:
        worst = np.max([list(recovery(audio)) for _ in range(options.rounds)], axis=0)
        print("\nRecovery at worst: {:.1f} s after an unplug, {:.1f} s after a stall".format(*worst))


if __name__ == "__main__":
    main()
