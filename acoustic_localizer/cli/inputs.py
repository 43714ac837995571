"""One way to open a file, a bag or a device."""

import argparse
import math
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import fields, replace
from itertools import chain

from ..audio.bag import AudioBag, is_bag
from ..audio.block import AudioBlock
from ..audio.file import AudioFile
from ..calibration.slots import SlotAligner
from ..config import InputConfig, convert
from ..dsp.framing import check_rate
from ..errors import InputError
from ..geometry import MicrophoneArray
from ..localizer import Localizer
from ..report import Report

BLOCK_SAMPLES = 65_536
LIVE_BLOCK = 0.032  # seconds


def warn(message: str) -> None:
    print(f"\r\x1b[K{message}" if sys.stderr.isatty() else message, file=sys.stderr)


def _with_channels(array: MicrophoneArray, args: argparse.Namespace) -> MicrophoneArray:
    if not getattr(args, "channels", None):
        return array
    spec = next(spec for spec in fields(InputConfig) if spec.name == "channels")
    return replace(array, channels=convert(spec, args.channels))


def array_from(args: argparse.Namespace) -> MicrophoneArray | None:
    return _with_channels(MicrophoneArray.load(args.array), args) if args.array else None


class Input:
    """Blocks of the stream's whole width, timed from 0, with rotated slots put right."""

    def __init__(self, name: str, array: MicrophoneArray, blocks: Iterable[AudioBlock], live: bool) -> None:
        self.name, self.array, self.live = name, array, live
        self.aligner = SlotAligner(array)
        self.seconds = 0.0  # how far it has been read
        self.limit = math.inf  # seconds after which it ends
        blocks = iter(blocks)
        if (first := next(blocks, None)) is None:
            raise InputError(f"{name}: there is no audio in it")
        self.sample_rate, self.channels, self._start = first.sample_rate, first.samples.shape[1], first.time
        self._blocks = chain([first], blocks)
        try:
            check_rate(self.sample_rate)
            array.channels_in(self.channels)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    def __str__(self) -> str:
        return f"{self.name}: {self.seconds:.1f} s, {len(self.array)} microphones, {self.sample_rate} Hz"

    def _timed(self) -> Iterator[AudioBlock]:
        for block in self._blocks:
            if (block.sample_rate, block.samples.shape[1]) != (self.sample_rate, self.channels):
                raise InputError(
                    f"{self.name}: the sample rate or the channel count changes after {self.seconds:.1f} s"
                )
            time = max(block.time - self._start, self.seconds) if block.after_gap else self.seconds
            room = (self.limit - time) * self.sample_rate
            samples = block.samples[: round(max(0, min(room, len(block.samples))))]
            self.seconds = time + len(samples) / self.sample_rate
            if len(samples):
                yield block._replace(samples=samples, time=time)
            if room < len(block.samples) + 0.5:
                return

    def __iter__(self) -> Iterator[AudioBlock]:
        said = heard = False
        for raw in self._timed():
            if block := self.aligner.align_block(raw):
                heard = True
                yield block
            elif self.live and self.aligner.problem and not said:
                warn(self.aligner.problem)
                said = True
        if not heard and self.aligner.offset is None:
            raise InputError(f"{self.name}: this board's channels rotate, and no slots are silent to show by how much")


def locate_in(audio: Input, localizer: Localizer) -> Iterator[tuple[AudioBlock, list[Report]]]:
    """Each block with its reports, timed as the input is."""
    for block in audio:
        if block.after_gap:
            localizer.skip(max(block.time - localizer.time, 0.0))
        yield block, localizer.process(block.samples)


def _with_progress(blocks: Iterable[AudioBlock], duration: float | None, stack: ExitStack) -> Iterator[AudioBlock]:
    from tqdm import tqdm

    shape = "{l_bar}{bar}| {n:.0f}/{total:.0f} s of audio, {remaining} left"
    bar = stack.enter_context(tqdm(total=duration, bar_format=shape, leave=False))
    for block in blocks:
        yield block
        bar.update(min(block.duration, bar.total - bar.n))


@contextmanager
def open_input(
    args: argparse.Namespace,
    array: MicrophoneArray | None,
    path: str | None = None,
    *,
    block_seconds: float | None = None,
    progress: bool = True,
) -> Iterator[Input]:
    """The recording at `path` or `args.input`, or else the device, which may tell which array it is."""
    path = path or getattr(args, "input", None)
    with ExitStack() as stack:
        if not path:
            from ..audio.device import Capture

            capture = stack.enter_context(Capture(array, args.device or "", args.rate))
            if capture.array is None:
                raise InputError(f"{capture.name!r} is not a known array; say with --array where its microphones are")
            yield Input(capture.name, _with_channels(capture.array, args), capture, live=True)
            return
        if getattr(args, "device", None) is not None or vars(args).get("rate"):
            raise InputError("--device and --rate are for listening live; leave them out, or the file")
        if array is None:
            raise InputError(f"say with --array which array recorded {path}: a preset (see --help) or an array file")
        source: AudioBag | AudioFile
        if is_bag(path):
            source = stack.enter_context(AudioBag(path, args.topic, args.pcm))
            blocks = source.blocks()
        else:
            source = stack.enter_context(AudioFile(path))
            blocks = source.blocks(LIVE_BLOCK if path == "-" else block_seconds or BLOCK_SAMPLES / source.sample_rate)
        if progress and source.duration and sys.stderr.isatty():
            blocks = _with_progress(blocks, source.duration, stack)
        yield Input(str(path), array, blocks, live=path == "-")
