"""Earful's detectors and their peers, behind one interface."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import soundfile
import torch
import webrtcvad
from corpus import EARFUL, SAMPLE_RATE, Audio
from numpy.typing import NDArray
from silero_vad import get_speech_timestamps, get_speech_timestamps_sequence, load_silero_vad

HOP = SAMPLE_RATE // 100
Segments = list[tuple[float, float]]
Scores = NDArray[np.float64]


class Detector(Protocol):
    def segments(self, paths: list[Path]) -> list[Segments]: ...

    def scores(self, path: Path) -> Scores:
        """One for each 10 ms, before any smoothing."""


def read(path: Path) -> Audio:
    return np.asarray(soundfile.read(path, dtype="float32")[0], dtype=np.float32)


def run_vad(*arguments: str | Path) -> list[Any]:
    done = subprocess.run(
        [EARFUL, "vad", "-f", "json", *arguments], capture_output=True, text=True, check=False
    )
    if done.returncode != 0 or "warning" in done.stderr:
        raise RuntimeError(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


@dataclass(frozen=True)
class Earful:
    options: str
    label: str = "speech"

    def segments(self, paths: list[Path]) -> list[Segments]:
        found = run_vad(*self.options.split(), *paths)
        return [
            [(s["start"], s["end"]) for s in one["segments"] if s["label"] == self.label]
            for one in found
        ]

    def scores(self, path: Path) -> Scores:
        with tempfile.TemporaryDirectory() as folder:
            run_vad(*self.options.split(), path, "--probabilities", f"{folder}/p")
            return np.loadtxt(f"{folder}/p", ndmin=2)[:, 0]


@cache
def silero_model(sequence: bool) -> Any:
    return load_silero_vad(onnx=True, sequence=sequence)


@dataclass(frozen=True)
class Silero:
    """With its own post-processing. The sequence model takes 16 s a call, and the other 32 ms."""

    sequence: bool = True

    def segments_of(self, audio: Audio) -> Segments:
        find = get_speech_timestamps_sequence if self.sequence else get_speech_timestamps
        found = find(torch.from_numpy(audio), silero_model(self.sequence))
        return [(one["start"] / SAMPLE_RATE, one["end"] / SAMPLE_RATE) for one in found]

    def segments(self, paths: list[Path]) -> list[Segments]:
        return [self.segments_of(read(path)) for path in paths]

    def scores(self, path: Path) -> Scores:
        audio = read(path)
        middles = np.arange(HOP // 2, len(audio), HOP)
        return np.asarray(silero_model(True).audio_forward(audio)[middles // 512], dtype=np.float64)


@dataclass(frozen=True)
class WebRtc:
    """It gives only yes or no, so its score is how many of its four modes say yes."""

    mode: int

    @staticmethod
    def decisions(path: Path, mode: int) -> NDArray[np.bool_]:
        samples, detector = soundfile.read(path, dtype="int16")[0], webrtcvad.Vad(mode)
        frames = samples[: len(samples) // (3 * HOP) * 3 * HOP].reshape(-1, 3 * HOP)
        return np.repeat([detector.is_speech(frame.tobytes(), SAMPLE_RATE) for frame in frames], 3)

    def segments(self, paths: list[Path]) -> list[Segments]:
        edges = (
            np.flatnonzero(np.diff(self.decisions(path, self.mode), prepend=0, append=0))
            for path in paths
        )
        return [[(start / 100, end / 100) for start, end in own.reshape(-1, 2)] for own in edges]

    def scores(self, path: Path) -> Scores:
        votes = np.sum([self.decisions(path, mode) for mode in range(4)], axis=0)
        return np.asarray(votes, dtype=np.float64)
