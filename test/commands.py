"""Running the command line."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from acoustic_localizer.cli.main import main

COMMAND = [sys.executable, "-m", "acoustic_localizer.cli"]  # for a process of its own


class Result(NamedTuple):
    code: int
    out: str
    err: str


def run(*words):
    """Run a verb in this process."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
    return Result(code, out.getvalue(), err.getvalue())


def refusal(*words):
    """The message with which a verb fails, which must be a line or two."""
    code, _, err = run(*words)
    assert code != 0
    assert 1 <= len(err.splitlines()) <= 2, err
    return err
