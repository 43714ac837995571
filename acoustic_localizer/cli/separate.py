"""Write each source's own sound, and the target's, from a recording or live."""

import argparse
from dataclasses import replace

from ..config import LocalizerConfig
from . import locate
from .options import settings_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "a folder for source_ID.wav and target.wav, which are mono at 16 kHz"
    parser.add_argument("--output", required=True, metavar="DIR", help=about)
    locate.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from .voice_files import VoiceFiles

    config = replace(settings_from(args, LocalizerConfig), separate=True)
    with VoiceFiles(args.output, args.input, args.force) as files:
        locate.hear(args, config, files)
