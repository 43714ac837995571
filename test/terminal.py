"""Running a command on a pseudo-terminal."""

import os
import pty
import subprocess
import termios
from contextlib import suppress
from fcntl import ioctl
from struct import pack


def on_terminal(command, env=None):
    """Everything that it writes. It must exit with 0."""
    ours, theirs = pty.openpty()
    ioctl(theirs, termios.TIOCSWINSZ, pack("4H", 30, 100, 0, 0))
    chunks = []
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=env) as process, suppress(OSError):
        os.close(theirs)
        while chunk := os.read(ours, 1 << 16):  # Linux raises OSError at the end.
            chunks.append(chunk)
    os.close(ours)
    text = b"".join(chunks).decode()
    assert process.returncode == 0, text
    return text
