"""Real nodes in other processes, and a node to talk to them: for the demo, the benchmarks and the tests."""

import array
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import rclpy
from audio_common_msgs.msg import AudioData, AudioDataStamped, AudioInfo
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

from acoustic_localizer.audio.pcm import StreamFormat
from acoustic_localizer.ros.audio_topics import LATCHED
from acoustic_localizer.ros.conversions import to_header

# Keep to this computer and to a domain of our own, so that nothing here can reach a real robot.
os.environ["ROS_DOMAIN_ID"] = str(1 + os.getpid() % 100)
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
for name in ("ROS_LOCALHOST_ONLY", "ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
    os.environ.pop(name, None)
if os.environ.get("ROS_DISTRO") == "humble":
    os.environ["ROS_LOCALHOST_ONLY"] = "1"


def wait_for(condition, timeout=30.0):
    """The condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {timeout:g} s")
        time.sleep(0.02)
    return value


class Process(subprocess.Popen):
    """A command in a process group of its own, whose output goes to a file."""

    def __init__(self, command, log_path, env):
        self._log_path = log_path
        with open(log_path, "w") as log:
            super().__init__(command, stdout=log, stderr=log, env=env, cwd=log_path.parent, start_new_session=True)

    @property
    def log(self):
        return self._log_path.read_text()

    @property
    def cpu(self):
        """Seconds on a processor so far, over all its threads."""
        return (
            sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{self.pid}/task").glob("*/schedstat")) / 1e9
        )

    def memory(self, *kinds):
        """Megabytes: the peak resident, or else the sum of these lines of /proc's status."""
        lines = dict(line.split(":") for line in Path(f"/proc/{self.pid}/status").read_text().splitlines())
        return sum(int(lines[kind].split()[0]) for kind in kinds or ["VmHWM"]) * 1024 / 1e6

    def interrupt(self):
        """Press Ctrl-C, and return the exit status."""
        if self.poll() is None:
            os.killpg(self.pid, signal.SIGCONT)
            os.killpg(self.pid, signal.SIGINT)
            try:
                self.wait(15)
            except subprocess.TimeoutExpired:
                os.killpg(self.pid, signal.SIGKILL)
        return self.wait()


class Graph:
    """Leaving its `with` statement stops everything that it started."""

    def __init__(self, folder):
        self.folder, self.processes = Path(folder), []
        os.environ["ROS_LOG_DIR"] = str(folder)
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self._executor = SingleThreadedExecutor(context=self._context)
        self.node = self.add_node("observer")
        self._open = True
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()
        self._diagnostics = self.listen(DiagnosticArray, "/diagnostics")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.interrupt()
        self._open = False
        self._thread.join()
        for node in self._executor.get_nodes():
            node.destroy_node()
        self._context.shutdown()

    def _spin(self):
        while self._open:
            self._executor.spin_once(timeout_sec=0.1)

    def add_node(self, name):
        """A node in this process."""
        self._executor.add_node(node := rclpy.create_node(name, context=self._context))
        return node

    def run(self, *command, env=None):
        """Start a command. None in `env` removes a variable."""
        environment = {name: value for name, value in (os.environ | (env or {})).items() if value is not None}
        self.processes.append(Process(command, self.folder / f"process{len(self.processes)}.log", environment))
        return self.processes[-1]

    def start(self, executable, *arguments, env=None, **parameters):
        """Start one of our nodes."""
        for name, value in parameters.items():
            text = json.dumps(str(value) if isinstance(value, Path) else value, ensure_ascii=False)
            arguments += ("-p", f"{name}:={text}")
        code = f"from acoustic_localizer.ros.{executable} import main; main()"
        return self.run(sys.executable, "-c", code, "--ros-args", *arguments, env=env)

    def listen(self, kind, topic):
        """A list that grows with each message on a topic."""
        messages = []
        self.node.create_subscription(kind, topic, lambda message: messages.append(message), 1000)
        return messages

    def call(self, kind, service, **request):
        client = self.node.create_client(kind, service)
        wait_for(client.service_is_ready)
        time.sleep(0.2)  # The reply's path is found separately from the request's.
        future = client.call_async(kind.Request(**request))
        wait_for(future.done)
        return future.result()

    def set(self, node, **values):
        """Set parameters, and return each one's result."""
        parameters = [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]
        return self.call(SetParameters, f"/{node}/set_parameters", parameters=parameters).results

    def statuses(self, node="acoustic_localizer"):
        return [status for m in list(self._diagnostics) for status in m.status if status.name == f"{node}: audio"]

    def values(self, node="acoustic_localizer"):
        return {item.key: item.value for item in self.statuses(node)[-1].values}

    def says(self, words, node="acoustic_localizer", timeout=30.0):
        """Wait until a node's newest diagnostic holds these words, and return it."""
        return wait_for(lambda: [s for s in self.statuses(node)[-1:] if words in s.message], timeout)[0]


class Feeder:
    """Publishes audio as audio_capture does. `time` is the next stamp."""

    def __init__(self, graph, stamped=True, qos=100, info_qos=LATCHED, frame=""):
        kind, topic = (AudioDataStamped, "/audio/audio_stamped") if stamped else (AudioData, "/audio/audio")
        self.publisher = graph.node.create_publisher(kind, topic, qos)
        self.info = graph.node.create_publisher(AudioInfo, "/audio/audio_info", info_qos)
        self.format, self.time, self._frame, self._stamped = StreamFormat(6, 16_000), 1000.0, frame, stamped

    def announce(self, stream=None, coding="wave"):
        self.format = stream = stream or self.format
        self.info.publish(
            AudioInfo(
                channels=stream.channels,
                sample_rate=stream.sample_rate,
                sample_format=stream.sample_format,
                bitrate=128,
                coding_format=coding,
            )
        )

    def connect(self):
        wait_for(self.publisher.get_subscription_count)
        time.sleep(0.3)  # for the other side to find us too

    def message(self, samples):
        """The next message, whether or not it is then published."""
        audio = AudioData(data=array.array("B", self.format.encode(samples)))
        message = AudioDataStamped(header=to_header(self._frame, self.time), audio=audio) if self._stamped else audio
        self.time += len(samples) / self.format.sample_rate
        return message

    def paced(self, samples, seconds=0.032, speed=1.0):
        """Yield each message at the moment when its last sample would have been heard."""
        size, due = round(seconds * self.format.sample_rate), time.monotonic()
        for first in range(0, len(samples), size):
            message = self.message(samples[first : first + size])
            due += seconds / speed
            time.sleep(max(0.0, due - time.monotonic()))
            yield message

    def play(self, samples, seconds=0.032, speed=1.0):
        for message in self.paced(samples, seconds, speed):
            self.publisher.publish(message)
