"""Talks to minicurun-batch, whose source describes the exchange."""

from __future__ import annotations

import os
import subprocess
import threading
from pathlib import Path

from tools import SECONDS_A_COMMAND, Result, Tools

_of_this_thread = threading.local()


def run(tools: Tools, command: list[str], folder: Path, scratch: Path) -> Result:
    """Like Tools.run for minicurun, but in a process that each thread keeps until a run fails."""
    server = getattr(_of_this_thread, "server", None)
    if server is None or server.returncode is not None:
        program = f"{tools.minicurun}-batch"
        server = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=tools.environment)
        _of_this_thread.server = server

    streams = [scratch / "stdout", scratch / "stderr"]
    for stream in streams:
        stream.write_bytes(b"")
    words = [folder, *streams, *command, f"--timeout={SECONDS_A_COMMAND}", ""]
    server.stdin.write(b"".join(os.fsencode(word) + b"\0" for word in words))
    server.stdin.flush()
    answer = server.stdout.readline()
    if answer != b"0\n":
        server.communicate()  # a fault leaves the GPU unusable until the process ends
    code = int(answer) if answer else server.returncode
    return Result(command, code, *(stream.read_text(errors="replace") for stream in streams))
