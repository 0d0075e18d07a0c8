"""Runs the built program in a clean environment, and finds the files that tests give it."""

import json
import os
import re
import struct
import subprocess
import time
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("EARFUL_BINARY", ROOT / "build" / "earful"))
SHARED = Path(os.environ.get("EARFUL_SHARED", ROOT.parent / "shared"))
SAMPLE = ROOT / "assets" / "sample.flac"
SAMPLE_WORDS = (
    "this is a short recording to test speech recognition "
    "everything runs on your own computer and your voice never leaves it"
).split()
MODELS = ROOT / "tests" / "fixtures" / "models"
CLIP = MODELS.parent / "clip.wav"
TINY = MODELS / "whisper-80"
TIMEOUT = 300

Argument = str | Path


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str

    def json(self) -> Any:
        assert self.status == 0, self.err
        return json.loads(self.out)

    def assert_one_error(self, status: int, *mentions: Argument) -> None:
        """One line, naming the cause, and then a remedy after a semicolon."""
        lines = [line for line in self.err.splitlines() if "downloading " not in line]
        assert (self.status, self.out, len(lines)) == (status, "", 1), self.err
        assert lines[0].startswith("earful: error: ")
        assert "; " in lines[0]
        for text in mentions:
            assert str(text) in lines[0]


class Program:
    """Offline and with an empty cache, unless `environment` is changed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.command: list[Argument] = [BINARY]
        self.environment = {
            key: value
            for key, value in os.environ.items()
            if not key.lower().endswith("_proxy") and not key.startswith(("HF_", "EARFUL_"))
        }
        self.environment |= {"HF_HOME": str(folder / "hf"), "HF_HUB_OFFLINE": "1"}
        self.environment["XDG_STATE_HOME"] = str(folder / "state")

    def start(self, *arguments: Argument, **options: Any) -> "subprocess.Popen[bytes]":
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [*self.command, *arguments], env=self.environment, cwd=self.folder, **pipes | options
        )

    def __call__(self, *arguments: Argument, data: bytes = b"", **options: Any) -> Result:
        return finish(self.start(*arguments, **options), data)


def finish(process: "subprocess.Popen[bytes]", data: bytes = b"") -> Result:
    try:
        out, err = process.communicate(data, timeout=TIMEOUT)
    finally:
        process.kill()
    return Result(process.returncode, (out or b"").decode(), (err or b"").decode())


def wait_until(condition: Callable[[], object], interval: float = 0.05) -> None:
    deadline = time.monotonic() + TIMEOUT / 5
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(interval)


def files_in(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def words(text: str) -> list[str]:
    return re.findall(r"[a-z']+", text.lower())


def word_errors(reference: list[str], hypothesis: list[str]) -> int:
    row = list(range(len(hypothesis) + 1))
    for i, wanted in enumerate(reference, 1):
        previous, row = row, [i]
        for j, word in enumerate(hypothesis):
            row.append(min(previous[j] + (word != wanted), previous[j + 1] + 1, row[j] + 1))
    return row[-1]


def ffmpeg(*arguments: Argument) -> bytes:
    command: list[Argument] = ["ffmpeg", "-nostdin", "-v", "error", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def read_safetensors(path: Path) -> tuple[dict[str, Any], dict[str, "array[float]"]]:
    """The header, and each float32 tensor's values."""
    data = path.read_bytes()
    start = 8 + struct.unpack("<Q", data[:8])[0]
    header = json.loads(data[8:start])
    spans = {name: entry["data_offsets"] for name, entry in header.items() if name[0] != "_"}
    return header, {name: array("f", data[start + a : start + b]) for name, (a, b) in spans.items()}
