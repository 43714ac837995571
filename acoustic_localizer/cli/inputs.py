"""One way to open a file, a bag or a device."""

import argparse
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from typing import Any

from ..array.geometry import MicrophoneArray
from ..audio.block import AudioBlock
from ..audio.decoding import Incomplete
from ..config import SPECS, convert
from ..diagnostics.findings import ERROR, OK, Finding, found
from ..errors import InputError
from ..pipeline import Pipeline, Result
from .recordings import open_recording

SCOUTED = 20.0  # So many seconds of a recording are checked before any of it is reported.
GRACE = 2.0  # Recordings often begin with digital silence, which is no fault for so many seconds.


def warn(message: str) -> None:
    print(f"\r\x1b[K{message}" if sys.stderr.isatty() else message, file=sys.stderr)


def _with_channels(array: MicrophoneArray, args: argparse.Namespace) -> MicrophoneArray:
    return array.on_channels(convert(SPECS["channels"], args.channels)) if vars(args).get("channels") else array


def array_from(args: argparse.Namespace) -> MicrophoneArray | None:
    return _with_channels(MicrophoneArray.load(args.array), args) if args.array else None


class Input:
    """A recording or a device, and the pipeline that hears it. Iterate over it for each block with its results."""

    def __init__(
        self, name: str, array: MicrophoneArray, blocks: Iterable[AudioBlock], live: bool, **options: Any
    ) -> None:
        self.name, self.array, self.live = name, array, live
        self.limit = math.inf  # It ends after so many seconds.
        self.warns = True  # It prints each of the pipeline's findings, once.
        blocks = iter(blocks)
        if (first := next(blocks, None)) is None:
            raise InputError(f"{name}: there is no audio in it")
        self.sample_rate, self.width, self._blocks = first.sample_rate, first.samples.shape[1], chain([first], blocks)
        self._said: set[Finding] = set()
        self._heard = False
        try:
            array.channels_in(self.width)
            self.pipeline = Pipeline(array, self.sample_rate, **options)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    def __str__(self) -> str:
        return f"{self.name}: {self.pipeline.time:.1f} s, {len(self.array)} microphones, {self.sample_rate} Hz"

    def __iter__(self) -> Iterator[tuple[AudioBlock, list[Result]]]:
        pipeline = self.pipeline
        if self.warns and not self.live and not pipeline.time:
            self._scout()
        for block in self._blocks:
            if (block.sample_rate, block.samples.shape[1]) != (self.sample_rate, self.width):
                raise InputError(
                    f"{self.name}: the sample rate or the channel count changes after {pipeline.time:.1f} s"
                )
            if (room := (self.limit - pipeline.time) * self.sample_rate) < len(block.samples):
                block = block._replace(samples=block.samples[: round(room)])
            results = list(pipeline.push(block))
            self._heard = self._heard or (bool(results) and len(pipeline.health.faults) < len(self.array))
            self._warn()
            self._refuse(results)
            yield block, results
            if (self.limit - pipeline.time) * self.sample_rate < 0.5:
                break
        if pipeline.channels.withholding and not self._heard:
            raise InputError(f"{self.name}: {found('channels rotated').detail}")

    def results(self) -> Iterator[Result]:
        """Until the audio ends or, live, until Ctrl-C."""
        with suppress(*[KeyboardInterrupt] * self.live):
            for _, results in self:
                yield from results
                if self.live:
                    sys.stdout.flush()

    def _refuse(self, results: list[Result]) -> None:
        refusals = [result.refusal for result in results] + [self.pipeline.refusal]
        if not self.pipeline.health.suffice and any(result.reports for result in results):
            refusals.append(found("too few microphones"))
        if self.warns and (refusal := next(filter(None, refusals), None)):
            raise InputError(f"{self.name}: {refusal.detail}")

    def _scout(self) -> None:
        """Hear the start of a recording beforehand, so that what it shows holds from the first report on."""
        scout, ahead = Pipeline(self.array, self.sample_rate, locate=False), []
        refusals: list[Finding | None] = []
        for block in self._blocks:
            ahead.append(block)
            if (block.sample_rate, block.samples.shape[1]) != (self.sample_rate, self.width):
                break
            refusals += [result.refusal for result in scout.push(block)] + [scout.refusal]
            if scout.time >= min(SCOUTED, self.limit):
                break
        for refusal in reversed(refusals):  # The latest has the most evidence.
            if refusal and refusal.state == "geometry contradicted":
                raise InputError(f"{self.name}: {refusal.detail}")
        self.pipeline.inverted = scout.inverted
        self._blocks = chain(ahead, self._blocks)

    def _warn(self) -> None:
        for finding in self.pipeline.findings() if self.warns else ():
            silence = finding.state == "dead microphones" and (self._heard or self.pipeline.time < GRACE)
            lasting = finding.state == "dead microphones" or (self.live and finding.state == "channels rotated")
            if finding not in self._said and not silence and (finding.level < ERROR or lasting):
                self._said.add(finding)
                warn(f"{'note' if finding.level == OK else 'warning'}: {finding.detail}")


def _with_progress(blocks: Iterable[AudioBlock], duration: float | None, stack: ExitStack) -> Iterator[AudioBlock]:
    from tqdm import tqdm

    shape = "{l_bar}{bar}| {n:.0f}/{total:.0f} s of audio, {remaining} left"
    bar = stack.enter_context(tqdm(total=duration, bar_format=shape, leave=False))
    for block in blocks:
        yield block
        bar.update(min(block.duration, bar.total - bar.n))


def _as_far_as_readable(blocks: Iterable[AudioBlock]) -> Iterator[AudioBlock]:
    try:
        yield from blocks
    except Incomplete as error:
        warn(f"warning: {error}")


@contextmanager
def open_input(
    args: argparse.Namespace,
    array: MicrophoneArray | None,
    paths: Sequence[str] = (),
    block_seconds: float | None = None,
    progress: bool = True,
    **options: Any,
) -> Iterator[Input]:
    """The recording in `paths` or `args.input`, or else the device, heard by a pipeline with these `options`."""
    paths = paths or getattr(args, "input", ())
    with ExitStack() as stack:
        if not paths:
            from ..audio.device import Capture

            if args.pcm or args.topic:
                raise InputError("--pcm and --topic describe a recording; name one, or - for standard input")
            capture = stack.enter_context(Capture(array, args.device or "", args.rate))
            if capture.array is None:
                raise InputError(f"{capture.name!r} is not a known array; say with --array where its microphones are")
            yield Input(capture.name, _with_channels(capture.array, args), capture, True, **options)
            return
        if getattr(args, "device", None) is not None or vars(args).get("rate"):
            raise InputError("--device and --rate are for listening live; leave them out, or the file")
        if array is None:
            raise InputError(
                f"say with --array which array recorded {paths[0]}: a preset (see --help) or an array file"
            )
        name, duration, blocks = open_recording(args, array, paths, block_seconds, stack)
        if progress and duration and sys.stderr.isatty():
            blocks = _with_progress(blocks, duration, stack)
        yield Input(name, array, _as_far_as_readable(blocks), "-" in paths, **options)
