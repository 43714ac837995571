"""Running the command line."""

import io
import json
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


def bearing(path, array, *options):
    """The median azimuth, in degrees, of the strongest source that `locate` reports."""
    code, out, err = run("locate", path, "--array", array, "--format", "jsonl", *options)
    assert code == 0, err
    azimuths = [
        report["sources"][0]["azimuth_deg"] for report in map(json.loads, out.splitlines()) if report["sources"]
    ]
    assert len(azimuths) > 10
    return min(azimuths, key=lambda one: sum(abs((one - other + 180) % 360 - 180) for other in azimuths))
