"""An hour of faulty audio through the real localizer node, faster than real time, with every output on.

Each minute has 15 s with one fault and then a talker at a new bearing. It fails unless every bearing is right and
memory is flat.
"""

import argparse
import math
import signal
import sys
import tempfile
import time

import numpy as np
from geometry_msgs.msg import PoseArray

from acoustic_localizer import MicrophoneArray
from acoustic_localizer.audio.block import AudioBlock
from acoustic_localizer.audio.pcm import StreamFormat
from acoustic_localizer.classification import Trainer
from acoustic_localizer.ros.conversions import to_seconds
from acoustic_localizer.simulation import Talker
from benchmarks.node_speed import EVERYTHING
from tools.free_field import render
from tools.live_scenes import RATE, bearing_error
from tools.ros_graph import Feeder, Graph

SPOILERS = {
    "NaN": lambda x, rng: np.where(rng.random(x.shape) < 1e-3, np.nan, x),
    "infinity": lambda x, rng: np.where(rng.random(x.shape) < 1e-3, np.inf, x),
    "zeros": lambda x, rng: 0 * x,
    "DC": lambda x, rng: x + 0.5,
    "clipping": lambda x, rng: np.clip(100 * x, -1, 1),
    "dropouts": lambda x, rng: x * np.repeat(rng.random(len(x) // 160) < 0.1, 160)[:, None],
    "dead channel": lambda x, rng: np.column_stack([0 * x[:, 0], x[:, 1:]]),
    "duplicated channel": lambda x, rng: np.column_stack([x[:, 1], x[:, 1:]]),
    "noisy channel": lambda x, rng: np.column_stack([rng.normal(0, 0.3, len(x)), x[:, 1:]]),
}
FAULTS = [*SPOILERS, "lost messages", "looping bag", "mp3", "another rate", "overload"]


def inject(fault, audio, feeder, process, speed, rng):
    """Play audio with a fault, and then put things right."""
    normal = feeder.format
    if fault in SPOILERS:
        audio = SPOILERS[fault](audio, rng)
    elif fault == "looping bag":
        feeder.time -= 100
    elif fault == "mp3":
        feeder.announce(coding="mp3")
    elif fault == "another rate":
        feeder.announce(StreamFormat(normal.channels, 48_000, "S24LE"))
    elif fault == "overload":
        process.send_signal(signal.SIGSTOP)
    for message in feeder.paced(audio, speed=speed):
        if fault != "lost messages" or rng.random() > 0.2:
            feeder.publisher.publish(message)
    process.send_signal(signal.SIGCONT)
    time.sleep(0.2)
    feeder.announce(normal)


def soak(graph, preset, minutes, speed):
    """Yield each minute's fault, bearing error in degrees, and megabytes of the node's own data."""
    array, rng = MicrophoneArray.load(preset), np.random.default_rng(0)
    channels, model = list(range(len(array))), graph.folder / "places.npz"
    trainer = Trainer(model, array.on_channels(channels))
    trainer.start("here")
    trainer.push(AudioBlock(render(array.positions, [Talker(1, 0.3, 1, 5)], 5), RATE, 0.0))
    trainer.finish()
    process = graph.start("localizer_node", input="topic", array=preset, channels=channels, model=model, ros4hri=True)
    feeder, sources = Feeder(graph), graph.listen(PoseArray, "/acoustic_localizer/sources")
    for name, kind in EVERYTHING.items():
        graph.node.create_subscription(kind, f"/acoustic_localizer/{name}", lambda _: None, 10, raw=True)
    feeder.announce(StreamFormat(len(array), RATE, "F32LE"))
    feeder.connect()
    for minute in range(minutes):
        fault, azimuth = FAULTS[minute % len(FAULTS)], rng.uniform(-180, 180)
        audio = render(array.positions, [Talker(math.radians(azimuth), 0.3, 1, 5)], 5, seed=minute)
        inject(fault, np.tile(audio[:, ::-1], (3, 1)), feeder, process, speed, rng)
        sources.clear()
        feeder.play(np.tile(audio, (9, 1)), speed=speed)
        last = [message for message in list(sources) if to_seconds(message.header.stamp) > feeder.time - 20]
        yield fault, bearing_error(last, azimuth), process.memory("RssAnon", "VmSwap")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--array", default="respeaker_usb")
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--speed", type=float, default=8, help="times real time")
    options = parser.parse_args()
    errors, memory = [], []
    with tempfile.TemporaryDirectory() as folder, Graph(folder) as graph:
        for fault, error, megabytes in soak(graph, options.array, options.minutes, options.speed):
            errors.append(error)
            memory.append(megabytes)
            print(f"{len(errors):3d}  after {fault:20} {error:5.1f} degrees  {megabytes:6.1f} MB", flush=True)
        peak = graph.processes[0].memory()
    rounds = len(FAULTS)  # The allocator's state differs from fault to fault, so whole rounds are compared.
    early, late = np.median(memory[rounds : 2 * rounds] or memory), np.median(memory[-rounds:])
    print(f"Worst error {max(errors):.1f} degrees; data from {early:.1f} to {late:.1f} MB; peak {peak:.0f} MB")
    sys.exit(bool(max(errors) > 5 or late > early + 3))


if __name__ == "__main__":
    main()
