"""Find the directions of the sounds in a recording, or live."""

import argparse
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..config import LocalizerConfig
from ..report import Report
from . import formats
from .compass import Compass
from .options import add_array, add_force, add_input, add_output, add_settings, output_path, settings_from

if TYPE_CHECKING:
    from .voice_files import VoiceFiles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input(parser)
    add_array(parser)
    add_output(parser, "a compass", "report")
    parser.add_argument("--plot", metavar="FILE", help="draw bearing against time and the map, as .png, .svg or .pdf")
    add_force(parser)
    add_settings(parser, LocalizerConfig)


def _line_writer(name: str) -> Callable[[Report], object]:
    if name == "csv":
        print(formats.CSV_HEADER)
    line = formats.csv if name == "csv" else formats.jsonl
    return lambda report: sys.stdout.write(line(report))


def run(args: argparse.Namespace) -> None:
    hear(args, settings_from(args, LocalizerConfig))


def hear(args: argparse.Namespace, config: LocalizerConfig, files: "VoiceFiles | None" = None) -> None:
    """Print the reports, and hand them to any files of separated audio."""
    from .inputs import array_from, open_input, warn
    from .plot import BLOCK_SECONDS, Plot
    from .steady import SteadySound
    from .summary import Summary

    plot = Plot(output_path(args.plot, args.force)) if args.plot else None
    for_person, terminal = args.format == "summary", sys.stdout.isatty()
    size, steady = BLOCK_SECONDS if plot else None, SteadySound(config)
    with open_input(
        args, array_from(args), block_seconds=size, progress=for_person or not terminal, config=config
    ) as audio:
        summary, compass = Summary(audio.array), Compass() if audio.live and for_person and terminal else None
        readers = [summary.add if for_person else _line_writer(args.format), *([compass.add] if compass else [])]
        if files:
            files.pipeline = audio.pipeline
            readers.append(files.add)
        if audio.live and for_person:
            print(f"Listening to {audio.name}; Ctrl-C stops.", file=sys.stderr)
        audio.limit = args.seconds or audio.limit
        try:
            for result in audio.results():
                for report in result.reports:
                    for read in readers:
                        read(report)
                steady.add(result)
                if plot:
                    plot.add(result.reports, audio.pipeline)
        finally:
            if compass:
                compass.clear()
    if for_person:
        print(f"{audio}\n{summary}")
    if steady.advice:
        (print if for_person else warn)(steady.advice)
    if plot:
        plot.save(audio.array, audio.name)
