"""`earful vad` beside Silero from file to segments, then its memory and its ear over ten hours."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
from corpus import EARFUL, SAMPLE_RATE, Audio, chapters, output_of
from detectors import Earful, Silero, read, silero_model
from segments import frames_in
from speed import Engine, measure

ROUNDS = 5
FFMPEG = ("ffmpeg", "-nostdin", "-v", "error", "-y")


def load(path: Path) -> Audio:
    if path.suffix == ".wav":
        return read(path)
    options = ("-ac", "1", "-ar", str(SAMPLE_RATE), "-f", "f32le", "-")
    raw = subprocess.check_output([*FFMPEG, "-i", str(path), *options])
    return np.frombuffer(bytearray(raw), np.float32)


def run_silero(sequence: bool, path: Path) -> None:
    Silero(sequence).segments_of(load(path))


def run_bare_silero(path: Path) -> None:
    """Only ONNX Runtime's calls, without the package's use of torch or its segments."""
    audio, state = load(path), np.zeros((2, 1, 128), np.float32)
    session, rate = silero_model(False).session, np.array(SAMPLE_RATE)
    for at in range(0, len(audio) - 576, 512):  # Each call also takes the 64 samples before.
        _, state = session.run(
            None, {"input": audio[None, at : at + 576], "state": state, "sr": rate}
        )


def run_earful(options: str, path: Path) -> None:
    Earful(options).segments([path])


def compare_speeds(paths: list[Path]) -> None:
    """Earful is timed as a whole process. Silero is already imported, loaded and warm."""
    runs: dict[tuple[str, int], Callable[[Path], None]] = {
        ("Earful", 1): partial(run_earful, "--threads 1"),
        ("Earful `--precision f32`", 1): partial(run_earful, "--threads 1 --precision f32"),
        ("Earful `--vad builtin`", 1): partial(run_earful, "--threads 1 --vad builtin"),
        ("Earful", 2): partial(run_earful, "--threads 2"),
        ("Silero, 32 ms a call", 1): partial(run_silero, False),
        ("Silero, 32 ms a call, bare", 1): run_bare_silero,
        ("Silero, sequence model", 1): partial(run_silero, True),
    }
    cores = sorted(os.sched_getaffinity(0))
    seconds: dict[tuple[tuple[str, int], Path], list[float]] = {
        (key, path): [] for key in runs for path in paths
    }
    for _ in range(1 + ROUNDS):
        for (key, path), taken in seconds.items():
            os.sched_setaffinity(0, cores[: key[1]])
            began = time.monotonic()
            runs[key](path)
            taken.append(time.monotonic() - began)
    os.sched_setaffinity(0, cores)
    print("| Program | Cores | 16 kHz WAV | 44.1 kHz stereo MP3 |\n|---|---|---|---|")
    duration = soundfile.info(paths[0]).duration
    for key in runs:
        speeds = (f"{duration / statistics.median(seconds[key, path][1:]):.0f}" for path in paths)
        print(f"| {key[0]} | {key[1]} | {' | '.join(speeds)} |", flush=True)


def measure_hours(folder: Path, minutes: int) -> None:
    minute, path = folder / "minute.wav", folder / "long.wav"
    soundfile.write(minute, read(chapters().path)[: 60 * SAMPLE_RATE], SAMPLE_RATE)
    output_of(*FFMPEG, "-stream_loop", str(minutes - 1), "-i", minute, "-c", "copy", path)
    print("\n| Outputs | x real time | Peak MB | Frames that differ |\n|---|---|---|---|")
    extras: list[str | Path] = [
        "--plot",
        folder / "p.svg",
        "--probabilities",
        folder / "p",
        "--trim",
    ]
    for name, options in {
        "Segments": [],
        "With plot, probabilities and trimmed audio": extras,
    }.items():
        command: list[str | Path] = [EARFUL, "vad", "--preset", "tight", "-f", "json", "-o", folder]
        run = measure(Engine(name, [*command, *options]), path)
        found = json.loads((folder / "long.json").read_text())["segments"]
        first, last = (
            frames_in([(s["start"] - start, s["end"] - start) for s in found], 6000)
            for start in (0, 60 * (minutes - 1))
        )
        differing = f"{(first != last).sum()} of 6000, {first.sum()} being speech"
        print(
            f"| {name} | {60 * minutes / run.seconds:.0f} | {run.megabytes:.0f} | {differing} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=600)
    minutes = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as folder:
        mp3 = Path(folder) / "chapters.mp3"
        output_of(*FFMPEG, "-i", chapters().path, "-ar", "44100", "-ac", "2", mp3)
        compare_speeds([chapters().path, mp3])
        measure_hours(Path(folder), minutes)


if __name__ == "__main__":
    main()
