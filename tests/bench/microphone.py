"""Runs a live program on the virtual microphone, noting when each of its events arrives."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import soundfile
from corpus import DATA, SAMPLE_RATE, Audio
from delays import TimedEvent

BLOCK = SAMPLE_RATE // 50
STRETCH = 5 * SAMPLE_RATE
LONGEST_STALL = 2 * SAMPLE_RATE
CLEAR_PEAK = 40


def witness(server: str, stamp: Path, running: Callable[[], bool]) -> tuple[Audio, list[float]]:
    """What a second recorder hears once playback has begun, and when each block of it came."""
    while running() and not stamp.exists():
        time.sleep(0.02)
    command = ["parec", "-s", server, f"--rate={SAMPLE_RATE}", "--channels=1", "--latency-msec=20"]
    heard, times = bytearray(), []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as recorder:
        while recorder.stdout and len(block := recorder.stdout.read(2 * BLOCK)) == 2 * BLOCK:
            heard += block
            times.append(time.time())
    return np.frombuffer(heard, "<i2").astype(np.float32), times


def playback_clock(
    played: Audio, heard: Audio, times: list[float]
) -> tuple[list[float], list[float]]:
    """Moments on the wall clock, and the second of the recording that the microphone gave at each.

    A player that starts late or stalls shifts all that follows, and that is no program's delay.
    """
    moments: list[float] = []
    seconds, shift = [], 0
    for start in range(STRETCH, len(played) - STRETCH, STRETCH):
        first = max(0, start + shift - STRETCH)
        near, size = heard[first : first + 3 * STRETCH], 4 * STRETCH
        spectrum = (
            np.fft.rfft(near, size) * np.fft.rfft(played[start : start + STRETCH], size).conj()
        )
        match = np.fft.irfft(spectrum / (np.abs(spectrum) + 1e-9))[: 2 * STRETCH]
        if match.max() <= CLEAR_PEAK * match.std():  # A silence matches anywhere.
            continue
        found = first + int(match.argmax())
        if abs(found - start - shift) > LONGEST_STALL and moments:
            continue
        shift = found - start
        # Blocks come late and never early, so the promptest of a second's tells the time.
        blocks = range(found // BLOCK, min(found // BLOCK + 50, len(times)))
        moments.append(min(times[i] - ((i + 1) * BLOCK - found) / SAMPLE_RATE for i in blocks))
        seconds.append(start / SAMPLE_RATE)
    return moments, seconds


def listen(
    audio: Path, command: list[str | Path], started: Callable[[int], None] = lambda _: None
) -> list[TimedEvent]:
    """`audio` is 16 kHz mono. `started` gets the program's process id."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as threads:
        stamp = Path(folder) / "started"
        announce = ["sh", "-c", 'echo $$ "$PULSE_SERVER"; exec "$@"', "sh"]
        with subprocess.Popen(
            [DATA.parent / "virtual-mic", audio, *announce, *command],
            env=os.environ | {"MIC_STARTED": str(stamp)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            assert process.stdout
            program, server = process.stdout.readline().split()
            started(int(program))
            witnessed = threads.submit(witness, server, stamp, lambda: process.poll() is None)
            arrivals = [(time.time(), json.loads(line)) for line in process.stdout]
        if process.returncode != 0:
            sys.exit(f"{command[0]} ended with status {process.returncode}")
        began = float(stamp.read_text())
    moments, seconds = playback_clock(
        soundfile.read(audio, dtype="float32")[0], *witnessed.result()
    )
    origins = np.subtract(moments, seconds)
    print(
        f"Playback ran {min(origins) - began:.2f} to {max(origins) - began:.2f} s late.",
        file=sys.stderr,
    )
    return [(at - float(np.interp(at, moments, origins)), event) for at, event in arrivals]
