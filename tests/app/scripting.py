"""Runs scripts that use the Python package."""

import os
import subprocess
import sys
import textwrap

from program import BINARY, CLIP, ROOT, SAMPLE, Program, finish

PRELUDE = f"""
import earful, io, json, numpy, pathlib, signal, wave
signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background ignores it.
CLIP, SAMPLE = {str(CLIP)!r}, {str(SAMPLE)!r}
SMALL = dict(model="whisper-tiny", vad="builtin")
def samples_of(path):
    with wave.open(path) as file:
        return numpy.frombuffer(file.readframes(file.getnframes()), "int16")
def error_of(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except Exception as error:
        return f"{{type(error).__name__}}: {{error}}"
"""


class Python:
    """Runs a script in a process of its own, in the environment that the program gets."""

    def __init__(self, earful: Program) -> None:
        self.earful = earful

    def start(self, script: str) -> "subprocess.Popen[bytes]":
        installed = os.environ.get("EARFUL_PYTHON")
        if not installed:
            folders = (BINARY.with_name("python"), ROOT / "build/clients/site")
            self.earful.environment["PYTHONPATH"] = os.pathsep.join(map(str, folders))
        command, self.earful.command = self.earful.command, [installed or sys.executable]
        process = self.earful.start("-c", PRELUDE + textwrap.dedent(script))
        self.earful.command = command
        return process

    def __call__(self, script: str) -> str:
        result = finish(self.start(script))
        assert (result.status, result.err) == (0, ""), result.err
        return result.out
