"""Audio from a ROS 2 bag, through the rosbags library and with no ROS."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import astuple
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import InputError
from .block import AudioBlock
from .decoding import Incomplete
from .mcap import Unclosed, is_unclosed
from .messages import Choppy, MessageReader, is_voice
from .pcm import StreamFormat, decode_typed

STORAGES = (".mcap", ".db3")
NOT_CLOSED = "it was never closed, or is cut short"
PACKAGE = "audio_common_msgs/msg/"
STAMPED, TYPED, PLAIN, INFO = (
    PACKAGE + name for name in ("AudioDataStamped", "AudioStamped", "AudioData", "AudioInfo")
)

# Humble's sqlite bags hold no definitions. Two packages go by one name, and AudioStamped tells them apart.
ROS_DRIVERS = {
    PLAIN: "uint8[] data",
    STAMPED: "std_msgs/Header header; AudioData audio",
    INFO: "uint8 channels; uint32 sample_rate; string sample_format; uint32 bitrate; string coding_format",
}
MGONZS13 = {
    PLAIN: "float32[] float32_data; int32[] int32_data; int16[] int16_data; int8[] int8_data; uint8[] uint8_data",
    INFO: "int32 format; int32 channels; int32 rate; int32 chunk",
    PACKAGE + "Audio": "AudioData audio_data; AudioInfo info",
    TYPED: "std_msgs/Header header; Audio audio",
}


def is_bag(path: "str | PathLike[str]") -> bool:
    path = Path(path).expanduser()
    return path.is_dir() or path.suffix in STORAGES or path.name == "metadata.yaml"


def typestore(definitions: dict[str, str]) -> Any:
    """What reads and writes the messages of one of the two packages."""
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    store = get_typestore(Stores.ROS2_HUMBLE)
    for name, text in definitions.items():
        store.register(get_types_from_msg(text.replace("; ", "\n"), name))
    return store


def _parts(path: Path) -> list[Path]:
    """The storage files of a bag, in the order in which they were written."""
    if not path.is_dir():
        return [path]
    files = [each for each in path.iterdir() if each.suffix in STORAGES and each.stat().st_size]
    return sorted(files, key=lambda each: (len(each.name), each.name))  # bag_9 comes before bag_10.


def _space(topic: str) -> str:
    return topic.rpartition("/")[0]


class AudioBag:
    """One audio topic of a bag: a folder, or one of its .mcap or .db3 files. Use it in a `with` statement.

    `pcm` is the format, such as "6,16000,S16LE", for a bag without an AudioInfo. A bag that has one must agree with it.
    """

    def __init__(self, path: "str | PathLike[str]", topic: str | None = None, pcm: str | None = None) -> None:
        try:
            from rosbags.rosbag2 import Reader
        except ImportError:
            raise InputError("reading bags needs the rosbags package: pip install rosbags") from None
        self.name, self._topic, self._stated = str(path), topic, StreamFormat.parse(pcm) if pcm else None
        path = Path(path).expanduser()
        path = path.parent if path.name == "metadata.yaml" else path
        with self._errors(), ExitStack() as stack:
            if not path.exists():
                raise InputError("no such file or directory")
            parts: list[Any] = [Unclosed(each) if is_unclosed(each) else each for each in _parts(path)]
            self._unclosed = any(isinstance(each, Unclosed) for each in parts)
            if (path / "metadata.yaml").exists() and not self._unclosed:
                parts = [path]
            if not parts:
                raise InputError("a folder without metadata.yaml or a bag's files; name an audio, .mcap or .db3 file")
            self._readers: list[Any] = [stack.enter_context(Reader(each)) for each in parts]
            self.close = stack.pop_all().close
        self.duration: float = sum(reader.duration for reader in self._readers) / 1e9  # seconds

    def __enter__(self) -> "AudioBag":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise type(error)(f"{self.name}: {error}") from None
        except Exception as error:  # A damaged bag raises whatever sqlite, a decompressor or the parser does.
            raise InputError(f"{self.name}: cannot read the bag ({' '.join(str(error).split())})") from None

    def _connections(self, *types: str) -> list[Any]:
        connections = (each for reader in self._readers for each in reader.connections)
        return [each for each in connections if each.msgtype in types and each.msgcount]

    def _audio(self) -> list[Any]:
        """The connections of the chosen topic. audio_capture sends its audio twice; the stamped copy is better."""
        stamped = self._connections(STAMPED, TYPED)
        everything = stamped + self._connections(PLAIN)
        if self._topic:
            found = [each for each in everything if each.topic.lstrip("/") == self._topic.lstrip("/")]
        else:
            spaces = {_space(each.topic) for each in stamped}
            found = [each for each in everything if each in stamped or _space(each.topic) not in spaces]
            found = [each for each in found if not is_voice(each.topic)]
        if len({each.topic for each in found}) == 1:
            return found
        if not everything:
            raise InputError("the bag has no audio_common_msgs audio" + f": {NOT_CLOSED}" * self._unclosed)
        raise InputError(f"choose with --topic from {', '.join(sorted({each.topic for each in everything}))}")

    def _infos(self, topic: str) -> list[Any]:
        """The AudioInfo beside the audio, or else, unless the format is stated, the only one that is no voice's."""
        infos = self._connections(INFO)
        voices = {_space(each.topic) for each in self._connections(STAMPED, PLAIN) if is_voice(each.topic)}
        found = [each for each in infos if _space(each.topic) == _space(topic)]
        found = found or [each for each in infos if not self._stated and _space(each.topic) not in voices]
        if len({each.topic for each in found}) == 1:
            return found
        if self._stated:
            return []
        raise InputError(f"no AudioInfo gives the format of {topic}; state it, as in --pcm 6,16000,S16LE")

    def _messages(self, connections: list[Any], definitions: dict[str, str]) -> Iterator[tuple[str, float, Any]]:
        """Each message's type, the time at which it was recorded, and the message."""
        read = typestore(definitions).deserialize_cdr
        for reader in self._readers:
            own = [each for each in reader.connections if any(each is wanted for wanted in connections)]
            # Without an index, `messages` refuses times that are out of order, and recorders write such.
            messages = reader.storage.messages_scan if isinstance(reader.path, Unclosed) else reader.messages
            for connection, recorded, raw in messages(own) if own else ():
                yield connection.msgtype, recorded / 1e9, read(raw, connection.msgtype)

    def _confirmed(self, stream: StreamFormat) -> StreamFormat:
        if self._stated:
            self._stated.confirm("its AudioInfo", *astuple(stream))
        return stream

    def blocks(self) -> Iterator[AudioBlock]:
        """One block for each message, timed by its stamp or else by when it was recorded. It may raise `Incomplete`."""
        with self._errors():
            audio = self._audio()
            typed, decoder, choppy = audio[0].msgtype == TYPED, MessageReader(self._stated), None
            infos, definitions = ([], MGONZS13) if typed else (self._infos(audio[0].topic), ROS_DRIVERS)
            first = islice(self._messages(infos, definitions), 1)  # It may come seconds after the audio begins.
            for kind, recorded, message in chain(first, self._messages(audio + infos, definitions)):
                if kind == INFO:
                    decoder.format = self._confirmed(StreamFormat.from_info(message))
                    continue
                if typed and self._stated:
                    self._confirmed(decode_typed(message.audio)[1])
                try:
                    if block := decoder.read(message, recorded, recorded):
                        yield block
                except Choppy as error:  # A bad spell must not cost the rest of the bag.
                    choppy = error
                    decoder.restart()
            if choppy:
                raise Incomplete(f"in places, {choppy}") if decoder.was_whole else choppy
            if self._unclosed:
                raise Incomplete(f"cannot read the bag past {self.duration:.1f} s: {NOT_CLOSED}")
