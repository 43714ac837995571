"""Find the directions of sounds with a microphone array."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from .. import use_one_thread
from ..errors import InputError, unknown

PROGRAM = "acoustic-localizer"
VERBS = ("locate", "separate", "train", "classify", "devices", "record", "check", "calibrate")


class Parser(argparse.ArgumentParser):
    """Says what is wrong in one line, and takes `-90,20` for a value."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")

    def _split(self, word: str) -> list[str]:
        """argparse lets nothing follow `--at=-45`, though the option takes several values."""
        action = self._option_string_actions.get(word.partition("=")[0])
        return word.split("=", 1) if action and action.nargs == "+" else [word]

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        words = [part for word in (sys.argv[1:] if args is None else args) for part in self._split(word)]
        parsed, rest = super().parse_known_args(words, namespace)
        for word in rest:
            if word.startswith("--"):
                self.error(str(unknown("option", word.partition("=")[0], self._option_string_actions)))
        return parsed, rest


def build_parser() -> Parser:
    parser = Parser(prog=PROGRAM, description=__doc__)
    verbs = parser.add_subparsers(title="verbs", metavar="VERB")
    for name in VERBS:
        module = import_module(f".{name}", __package__)
        verb = verbs.add_parser(name, help=str(module.__doc__).splitlines()[0], description=module.__doc__)
        module.add_arguments(verb)
        verb.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    use_one_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the terminal cannot show must not end the run
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = build_parser()
    args = parser.parse_args(argv)
    if "run" not in args:
        parser.print_help(sys.stderr)
        return 2
    try:
        status = args.run(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return 0
    except (InputError, OSError) as error:
        print(f"{PROGRAM}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status
