"""Runs a live program on the virtual microphone, noting when each of its events arrives."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from corpus import DATA
from delays import TimedEvent


def listen(
    audio: Path, command: list[str | Path], started: Callable[[int], None] = lambda _: None
) -> list[TimedEvent]:
    """`started` gets the program's process id."""
    with tempfile.TemporaryDirectory() as folder:
        stamp = Path(folder) / "started"
        announce = ["sh", "-c", 'echo $$; exec "$@"', "sh"]
        with subprocess.Popen(
            [DATA.parent / "virtual-mic", audio, *announce, *command],
            env=os.environ | {"MIC_STARTED": str(stamp)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
        ) as process:
            assert process.stdout
            started(int(process.stdout.readline()))
            arrivals = [(time.time(), json.loads(line)) for line in process.stdout]
        if process.returncode != 0:
            sys.exit(f"{command[0]} ended with status {process.returncode}")
        origin = float(stamp.read_text())
    return [(at - origin, event) for at, event in arrivals]
